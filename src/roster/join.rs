//! Finds each sender on the roster. Where that takes a guess, it gives no mark instead.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::names::{Names, share_a_word};
use super::{Entry, Roster};
use crate::error::Error;
use crate::model::{HandIn, Listing, Person, Report, Sender, System};
use crate::{files, text};

const NOT_IN_DOWNLOAD: &str =
    "the roster says that it was submitted, and it is not in the download";

impl Roster {
    /// Makes the roster's people the report's, in the place of any earlier roster's.
    pub fn join(&self, report: &mut Report) {
        let summary = &mut report.summary;
        let doubts: HashSet<_> =
            summary.people.iter_mut().filter_map(|it| it.doubt.take()).collect();
        summary.errors.retain(|error| !doubts.contains(error));
        summary.people.retain(|person| person.sender.is_some());
        summary.people.iter_mut().for_each(|person| person.roster = None);

        let senders: Vec<_> = summary.people.iter().filter_map(|it| it.sender.clone()).collect();
        let candidates = self.candidates_of(&senders);
        let mut claimants = vec![Vec::new(); self.entries.len()];
        for (sender, positions) in candidates.iter().enumerate() {
            positions.iter().for_each(|&position| claimants[position].push(sender));
        }
        for (position, (entry, claimants)) in self.entries.iter().zip(&claimants).enumerate() {
            let (name, id) = (entry.name.clone(), entry.id.clone());
            let roster = Some(Listing { name, position, id, late: entry.late });
            let mut person = Person { roster, ..Person::default() };
            match self.claim_on(position, claimants, &candidates, &senders) {
                Claim::By(sender) => {
                    summary.people[sender].roster = person.roster;
                    continue;
                }
                Claim::Nobodys => person.hand_ins.extend(entry.has_submitted.then(|| HandIn {
                    path: files::shown(&self.path),
                    problem: None,
                    reason: Some(NOT_IN_DOWNLOAD.to_owned()),
                })),
                Claim::InDoubt => {
                    let doubt = self.doubt(entry, claimants.iter().map(|&it| &senders[it]));
                    summary
                        .errors
                        .extend((!summary.errors.contains(&doubt)).then(|| doubt.clone()));
                    person.doubt = Some(doubt);
                }
            }
            person.name = format!("/{position}");
            summary.people.push(person);
        }
    }

    /// For each sender, the positions of the entries that could be theirs.
    fn candidates_of(&self, senders: &[Sender]) -> Vec<Vec<usize>> {
        let names = Names::of(&self.entries, self.system().is_none());
        let ids = self.entries.iter().enumerate();
        let by_id: HashMap<_, _> = ids.filter_map(|(at, it)| Some((it.id.as_ref()?, at))).collect();
        let prefix = assignment_prefix(senders, &names);
        let candidates = |sender: &Sender| {
            let with_id = sender.id.as_ref().and_then(|id| by_id.get(id)).copied();
            // In Moodle a team's folder has the team's id, which may be someone else's too.
            let with_id = with_id.filter(|&at| {
                sender.system != Some(System::Moodle)
                    || share_a_word(&sender.name, &self.entries[at].name)
            });
            let by_name = match sender.system {
                Some(System::Canvas) => names.find_squeezed(&sender.name),
                Some(System::Moodle) => names.find(&sender.name),
                None => match (names.find(&sender.name), prefix) {
                    ([], Some(prefix)) => {
                        names.find(sender.name.strip_prefix(prefix).unwrap_or_default())
                    }
                    (found, _) => found,
                },
            };
            if sender.id.is_some() && sender.system == self.system() {
                // Someone of the same name with another id is someone else.
                let without_id =
                    by_name.iter().copied().filter(|&it| self.entries[it].id.is_none());
                with_id.map_or_else(|| without_id.collect(), |position| vec![position])
            } else {
                // An id of another kind only counts together with the name.
                with_id
                    .filter(|it| by_name.contains(it))
                    .map_or_else(|| by_name.to_vec(), |it| vec![it])
            }
        };
        senders.iter().map(candidates).collect()
    }

    fn claim_on(
        &self,
        position: usize,
        claimants: &[usize],
        candidates: &[Vec<usize>],
        senders: &[Sender],
    ) -> Claim {
        let Some(alike) = claimants.first().map(|&first| &candidates[first]) else {
            return Claim::Nobodys;
        };
        if claimants.len() == 1 && alike.len() == 1 {
            return Claim::By(claimants[0]);
        }
        // Bare lines of one name are all the same line, and ids tell their senders apart.
        let is_bare = |&other: &usize| {
            let Entry { name, id, logins, .. } = &self.entries[other];
            *name == self.entries[position].name && id.is_none() && logins.is_empty()
        };
        let is_like_first =
            |&sender: &usize| candidates[sender] == *alike && senders[sender].id.is_some();
        if claimants.len() > alike.len()
            || !alike.iter().all(is_bare)
            || !claimants.iter().all(is_like_first)
        {
            return Claim::InDoubt;
        }
        let turn = alike.iter().take_while(|&&other| other != position).count();
        claimants.get(turn).map_or(Claim::Nobodys, |&sender| Claim::By(sender))
    }

    fn doubt<'s>(
        &self,
        entry: &Entry,
        claimants: impl ExactSizeIterator<Item = &'s Sender>,
    ) -> String {
        let shown = |sender: &Sender| match &sender.id {
            Some(id) => format!("{} ({id})", sender.name),
            None => sender.name.clone(),
        };
        let (name, claimants) = (&entry.name, text::some_of(claimants.map(shown)));
        let cause = format!("it cannot be told whether the work of {claimants} is that of {name}");
        let fix = "use the roster that the download's own system exports; or give each a login in it, and call their folders by those";
        Error::new(cause).at(files::shown(&self.path)).help(fix).to_string()
    }
}

enum Claim {
    Nobodys,
    /// The position of a sender.
    By(usize),
    InDoubt,
}

/// GitHub Classroom calls a repository `<assignment>-<user>`. Both may have hyphens, so this is the
/// start that most folders share and after which the roster has the most.
fn assignment_prefix<'s>(senders: &'s [Sender], names: &Names) -> Option<&'s str> {
    let mut users = BTreeMap::<_, Vec<_>>::new();
    for Sender { name, .. } in senders {
        for (at, _) in name.match_indices('-') {
            users.entry(&name[..=at]).or_default().push(&name[at + 1..]);
        }
    }
    users.retain(|_, users| 2 * users.len() > senders.len());
    let found = users.into_iter().map(|(prefix, users)| {
        (users.iter().filter(|user| !names.find(user).is_empty()).count(), prefix)
    });
    // Past the first hyphen, one match could be the end of someone else's user name.
    let likely = found.filter(|(found, prefix)| *found > 1 || prefix.matches('-').count() == 1);
    likely.rev().max_by_key(|(found, _)| *found).map(|(_, prefix)| prefix)
}

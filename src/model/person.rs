//! The people of a class, and what each handed in. These types are part of the JSON report too.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::result::is_default;
use super::{Report, Skipped};

/// What a problem without scores is worth.
pub const FULL_MARKS: f64 = 100.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Person {
    /// No other in the run has it, and their results refer to it.
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub late: bool,
    /// `None` for someone who is only on the roster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sender: Option<Sender>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster: Option<Listing>,
    /// All of their work, whether it was graded or not.
    pub hand_ins: Vec<HandIn>,
    /// Why it cannot be told whether they handed anything in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
}

/// Someone as a folder or a download names them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sender {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<System>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub late: bool,
    /// How their paths start here, and what they themselves call that.
    pub own_names: BTreeMap<String, String>,
}

/// A learning system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    Canvas,
    Moodle,
}

/// Someone as a roster names them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    /// Among its people, from 0.
    pub position: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub late: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandIn {
    pub path: String,
    /// `None` if it could be for any.
    pub problem: Option<String>,
    /// Why it is not graded, if that was known from the start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// A problem that everyone is expected to hand in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetProblem {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// `None` if its score has no maximum, or it could not be read.
    pub max_score: Option<f64>,
}

impl Person {
    pub fn of(sender: Sender) -> Self {
        Self { name: sender.key(), sender: Some(sender), ..Self::default() }
    }

    pub fn in_folder(name: &str) -> Self {
        Self::of(Sender { name: name.to_owned(), ..Sender::default() })
    }

    /// The owner of all of a run's work, which lies in `folders`.
    pub fn only_one(folders: impl Iterator<Item = String>) -> Self {
        let own_names = folders.map(|folder| (folder + "/", String::new())).collect();
        Self::of(Sender { name: "student".to_owned(), own_names, ..Sender::default() })
    }

    /// What tells them from everyone else, in any run.
    pub fn key(&self) -> String {
        match (&self.roster, &self.sender) {
            (Some(Listing { name, position, .. }), _) => format!("{name} (roster {position})"),
            (None, Some(sender)) => sender.key(),
            (None, None) => self.name.clone(),
        }
    }

    /// The roster's name for them, or else that of their work. Others may have it too.
    pub fn given_name(&self) -> &str {
        let listed = self.roster.as_ref().map(|listing| &listing.name);
        listed.or(self.sender.as_ref().map(|sender| &sender.name)).unwrap_or(&self.name)
    }

    /// `text` with their files under the names that they gave them.
    pub fn in_own_words(&self, text: &str) -> String {
        // Of two paths that start alike, the longer comes first.
        let names = self.sender.iter().flat_map(|sender| sender.own_names.iter().rev());
        names.fold(text.to_owned(), |text, (path, own)| text.replace(path, own))
    }

    /// Takes in what another part of a run knows of them.
    pub fn absorb(&mut self, other: Self) {
        let known: HashSet<_> = self.hand_ins.iter().map(|hand_in| &hand_in.path).collect();
        let new = other.hand_ins.into_iter().filter(|hand_in| !known.contains(&hand_in.path));
        self.hand_ins.extend(new.collect::<Vec<_>>());
        self.doubt = self.doubt.take().or(other.doubt);
        match (&mut self.sender, other.sender) {
            (Some(sender), Some(more)) => {
                sender.late |= more.late;
                sender.own_names.extend(more.own_names);
            }
            (None, sender) => self.sender = sender,
            (Some(_), None) => {}
        }
    }
}

impl Sender {
    /// What tells them from another sender of that name.
    pub fn key(&self) -> String {
        match (self.system, &self.id) {
            (Some(system), Some(id)) => format!("{} ({system:?} {id})", self.name),
            _ => self.name.clone(),
        }
    }
}

impl Report {
    /// Makes all of its work one person's, if it has no people.
    pub fn give_to_one_person(&mut self) {
        if !self.summary.people.is_empty() {
            return;
        }
        let mut person = Person::only_one(std::iter::empty());
        for Skipped { path, reason } in &self.summary.skipped {
            let (path, reason) = (path.clone(), Some(reason.to_string()));
            person.hand_ins.push(HandIn { path, problem: None, reason });
        }
        self.submissions.iter_mut().for_each(|result| result.person = Some(person.name.clone()));
        self.summary.people.push(person);
    }

    /// Gives each person a new name, in their results too.
    pub fn rename_people(&mut self, mut new_name: impl FnMut(&Person) -> String) {
        let mut new_names = HashMap::new();
        for person in &mut self.summary.people {
            let name = new_name(person);
            new_names.insert(std::mem::replace(&mut person.name, name.clone()), name);
        }
        for name in self.submissions.iter_mut().filter_map(|result| result.person.as_mut()) {
            if let Some(new) = new_names.get(name) {
                name.clone_from(new);
            }
        }
    }

    /// Calls people by their given names. Those who share one are told apart by an id or a number.
    pub fn name_people(&mut self) {
        let mut bearers = HashMap::<_, usize>::new();
        for person in &mut self.summary.people {
            let (sender, listing) = (person.sender.as_ref(), person.roster.as_ref());
            person.id =
                sender.and_then(|it| it.id.clone()).or(listing.and_then(|it| it.id.clone()));
            person.late = sender.is_some_and(|it| it.late) || listing.is_some_and(|it| it.late);
            *bearers.entry(person.given_name().to_owned()).or_default() += 1;
        }
        let mut taken = HashSet::new();
        self.rename_people(|person| {
            let name = match (person.given_name(), &person.id) {
                (name, Some(id)) if bearers[name] > 1 => format!("{name} ({id})"),
                (name, _) => name.to_owned(),
            };
            let mut unique = name.clone();
            for number in 2.. {
                if taken.insert(unique.clone()) {
                    break;
                }
                unique = format!("{name} #{number}");
            }
            unique
        });
    }
}

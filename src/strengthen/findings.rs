//! What a hunt has shown, in terms of the user's files.

use std::collections::BTreeSet;

use super::hunt::Hunt;
use super::subject::{Kind, Subject, Suspect};
use crate::error::Result;
use crate::model::Verdict;

pub struct Findings {
    pub variants: Tally,
    /// How many of the submissions that were given pass the cases, and how many fail them.
    pub submissions: Tally,
    /// Whether every suspect was tried on every case.
    pub has_tried_cases: bool,
    /// What `--runs` must be to repeat the hunt, and how many of those inputs were new and valid.
    pub runs: usize,
    pub inputs: usize,
    pub lacking: Vec<LackingCase>,
    /// The survivors that no input exposed.
    pub unexposed: Vec<Survivor>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub caught: usize,
    pub all: usize,
}

pub struct LackingCase {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub exposed: Vec<(Survivor, Verdict)>,
    pub is_shrunk: bool,
}

pub struct Survivor {
    pub path: String,
    /// `None` for a whole program.
    pub variant: Option<Variant>,
    /// Whether any case or input ran its line.
    pub is_reached: bool,
    /// Whether an input made it far slower than its original.
    pub is_slower: bool,
}

pub struct Variant {
    pub line: usize,
    pub before: String,
    pub after: String,
}

impl Hunt<'_> {
    /// A bound past all that the inputs reach is no fault, so it is a survivor only once exposed.
    fn is_listed(&self, suspect: Suspect) -> bool {
        let is_unsound = !self.sound.contains(&suspect.subject);
        suspect.family(self.subjects).is_none() && !is_unsound
    }

    pub fn listed_survivors(&self) -> usize {
        self.survivors.keys().filter(|&&suspect| self.is_listed(suspect)).count()
    }

    fn describe(&self, suspect: Suspect) -> Survivor {
        let subject = &self.subjects[suspect.subject];
        let mutant = subject.schema().map(|schema| &schema.list()[suspect.variant]);
        Survivor {
            path: subject.path.clone(),
            variant: mutant.map(|it| Variant {
                line: it.line,
                before: it.before.clone(),
                after: it.after.clone(),
            }),
            is_reached: self.survivors.get(&suspect).is_none_or(|&tries| tries > 0),
            is_slower: self.slower.contains(&suspect),
        }
    }

    fn lacking_cases(&self) -> Result<Vec<LackingCase>> {
        let mut cases = Vec::new();
        for find in &self.finds {
            // Of a family, the highest bound says the most.
            let mut families = BTreeSet::new();
            let mut exposed: Vec<_> = (find.exposed.iter().rev())
                .filter(|(suspect, _)| {
                    suspect.family(self.subjects).is_none_or(|it| families.insert(it))
                })
                .map(|(&suspect, &verdict)| (self.describe(suspect), verdict))
                .collect();
            exposed.reverse();
            exposed.sort_by_key(|(survivor, _)| survivor.variant.is_some());
            let answer = find.case.answer.as_ref().map(|answer| answer.read(false)).transpose()?;
            cases.push(LackingCase {
                input: find.case.input.read(false)?,
                answer,
                exposed,
                is_shrunk: find.is_shrunk,
            });
        }
        cases.sort_by_key(|case| case.input.len());
        Ok(cases)
    }

    fn notes_on_subjects(&self) -> Vec<String> {
        let note = |(position, subject): (usize, &Subject)| match subject.kind {
            Kind::Variants(_) if subject.variants().is_empty() => Some(format!(
                "{} gets no variants: it has no condition, operator or constant to change",
                subject.path
            )),
            Kind::Variants(_) if !self.sound.contains(&position) && self.has_tried_cases => {
                Some(format!(
                    "{} gets no variants: with them built in and off, it passes no case",
                    subject.path
                ))
            }
            Kind::Accepted if self.caught.contains(&Suspect { subject: position, variant: 0 }) => {
                Some(format!(
                    "{} is filed as accepted, and fails a case; `judge check` says which",
                    subject.path
                ))
            }
            _ => None,
        };
        self.subjects.iter().enumerate().filter_map(note).collect()
    }
}

impl Findings {
    pub fn has_suspects(&self) -> bool {
        self.variants.all + self.submissions.all > 0
    }

    /// Whether finding nothing says something: inputs were tried, or nothing survived.
    pub fn is_conclusive(&self) -> bool {
        self.has_suspects()
            && self.has_tried_cases
            && (self.inputs > 0 || self.unexposed.is_empty())
    }

    pub(super) fn of(hunt: Hunt) -> Result<Self> {
        let kind_of = |suspect: &Suspect| &hunt.subjects[suspect.subject].kind;
        let is_variant = |suspect: &Suspect| matches!(kind_of(suspect), Kind::Variants(_));
        let lacking = hunt.lacking_cases()?;
        let left = hunt.survivors.keys().chain(&hunt.slower).copied().collect::<BTreeSet<_>>();
        let is_worth_listing =
            |it: &Suspect| hunt.is_listed(*it) && !matches!(kind_of(it), Kind::Accepted);
        let unexposed: Vec<_> =
            left.into_iter().filter(is_worth_listing).map(|it| hunt.describe(it)).collect();

        let mut families = BTreeSet::new();
        let caught = hunt.caught.iter().filter(|it| is_variant(it));
        let caught = caught
            .filter(|&&it| it.family(hunt.subjects).is_none_or(|it| families.insert(it)))
            .count();
        let exposed = lacking.iter().flat_map(|case| &case.exposed).map(|(survivor, _)| survivor);
        let survived = exposed.chain(&unexposed).filter(|it| it.variant.is_some()).count();
        let submissions = Tally {
            caught: hunt.caught.iter().filter(|it| matches!(kind_of(it), Kind::Submission)).count(),
            all: hunt.subjects.iter().filter(|it| matches!(it.kind, Kind::Submission)).count(),
        };
        Ok(Self {
            variants: Tally { caught, all: caught + survived },
            submissions,
            has_tried_cases: hunt.has_tried_cases,
            runs: hunt.runs,
            inputs: hunt.inputs,
            lacking,
            unexposed,
            notes: [hunt.notes_on_subjects(), hunt.notes].concat(),
        })
    }
}

//! Cases that a problem does not hold, and that its programs make on first use.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::JuryProgram;
use super::units::count;

/// The inputs that a problem lacks. Its references give every answer that it lacks.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// Inputs to add to its cases, as far as they are sound.
    pub batches: Vec<Batch>,
    /// The inputs of cases that it lists. Each is empty until it is made.
    pub gaps: Vec<Gap>,
}

/// One call of a generator, for the inputs that a package leaves out.
#[derive(Clone, Debug)]
pub struct Gap {
    pub generator: JuryProgram,
    pub args: Vec<String>,
    /// Each case, with the file that its input is written to, unless it is printed.
    pub cases: Vec<(Arc<str>, Option<String>)>,
}

/// The inputs that one generator prints.
#[derive(Clone, Debug)]
pub struct Batch {
    pub generator: JuryProgram,
    pub inputs: Vec<PlannedInput>,
}

#[derive(Clone, Debug)]
pub struct PlannedInput {
    pub case_name: String,
    pub args: Vec<String>,
    /// An answer that the problem holds for it.
    pub answer: Option<PathBuf>,
}

impl Recipe {
    pub fn inputs(&self) -> impl Iterator<Item = &PlannedInput> {
        self.batches.iter().flat_map(|batch| &batch.inputs)
    }

    pub fn generators(&self) -> impl Iterator<Item = &JuryProgram> {
        let of_batches = self.batches.iter().map(|batch| &batch.generator);
        of_batches.chain(self.gaps.iter().map(|gap| &gap.generator))
    }

    /// Whether this case's input is still to be made.
    pub fn lacks_input_of(&self, case: &str) -> bool {
        self.gaps.iter().flat_map(|gap| &gap.cases).any(|(name, _)| **name == *case)
    }
}

/// Why nobody may be graded on an input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flaw {
    pub kind: FlawKind,
    /// What happened, with the program's own words on the lines below.
    pub cause: String,
    /// Whether a reference ran out of time or memory on it.
    #[serde(skip)]
    pub is_too_hard: bool,
}

impl Flaw {
    pub fn new(kind: FlawKind, cause: String) -> Self {
        Self { kind, cause, is_too_hard: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FlawKind {
    NotMade,
    /// Its generator's earlier seeds used up the time or the space for all of them.
    OverBudget,
    Invalid,
    Unanswered,
    Disputed,
}

impl FlawKind {
    pub const ALL: [Self; 5] =
        [Self::Invalid, Self::Disputed, Self::Unanswered, Self::NotMade, Self::OverBudget];

    pub fn in_words(self) -> &'static str {
        match self {
            Self::NotMade => "not made",
            Self::OverBudget => "left out",
            Self::Invalid => "invalid",
            Self::Unanswered => "unanswered",
            Self::Disputed => "disputed",
        }
    }
}

/// An input that did not become a case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dropped {
    pub case_name: String,
    pub flaw: Flaw,
}

/// Counts them, and then has a line for each kind of flaw, with every name and the first cause.
pub fn describe_dropped(dropped: &[Dropped]) -> String {
    let mut text = format!("dropped {}", count(dropped.len(), "input"));
    for kind in FlawKind::ALL {
        let alike: Vec<_> = dropped.iter().filter(|input| input.flaw.kind == kind).collect();
        let Some(first) = alike.first() else { continue };
        let names: Vec<_> = alike.iter().map(|input| input.case_name.as_str()).collect();
        // The last line of a traceback says the most.
        let mut lines = first.flaw.cause.lines().map(str::trim);
        let cause = Vec::from_iter(lines.next().into_iter().chain(lines.next_back())).join(" … ");
        text += &format!("\n  {} {}: {} ({cause})", alike.len(), kind.in_words(), names.join(", "));
    }
    text
}

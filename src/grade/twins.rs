//! Finds the cases that are the same, as a package's are when its groups share them by links or
//! copies. One run serves them all.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::files;
use crate::model::{Case, Data, Problem, Worth};

/// For the first of each kind of case, its own position and those of its twins. The twins have none.
pub fn find(problem: &Problem) -> Vec<Vec<usize>> {
    let cases = &problem.cases;
    let mut twins: Vec<_> = (0..cases.len()).map(|position| vec![position]).collect();
    let mut lookalikes: HashMap<_, Vec<usize>> = HashMap::new();
    for (position, case) in cases.iter().enumerate() {
        // Each case has its own file in a folder of answers.
        if case.rules.worth != Worth::Unscored
            && case.files.is_empty()
            && problem.answer_names.is_none()
        {
            lookalikes.entry(outline_of(case)).or_default().push(position);
        }
    }
    let mut digests = Digests::default();
    for positions in lookalikes.into_values().filter(|positions| positions.len() > 1) {
        let mut firsts = HashMap::new();
        for position in positions {
            // One that cannot be read is left to fail by itself.
            let Some(content) = digests.of_case(&cases[position]) else { continue };
            let first = *firsts.entry(content).or_insert(position);
            if first != position {
                twins[position].clear();
                twins[first].push(position);
            }
        }
    }
    twins
}

/// All that bears on its result and can be told without reading it.
fn outline_of(case: &Case) -> String {
    let size = case.input.path().and_then(files::stamp).map(|stamp| stamp.size);
    let rules = &case.rules;
    let judging = (rules.comparison, rules.clean, &rules.checker_args, rules.worth);
    format!("{:?}", (size, case.hidden, &rules.program_args, judging))
}

/// By real path, so that a file with many links is read once.
#[derive(Default)]
struct Digests(HashMap<PathBuf, Option<String>>);

impl Digests {
    fn of_case(&mut self, case: &Case) -> Option<Vec<String>> {
        case.all_data().map(|data| self.of(data)).collect()
    }

    fn of(&mut self, data: &Data) -> Option<String> {
        self.0.entry(files::real(data.path()?)).or_insert_with(|| data.digest(false).ok()).clone()
    }
}

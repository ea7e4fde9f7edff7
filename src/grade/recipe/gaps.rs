//! Makes the inputs and answers that a package lists and leaves out. None may be dropped.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::stored::{KIND, paths_of};
use crate::cache::{Cache, Key};
use crate::error::{Error, Result};
use crate::files;
use crate::grade::references::with_generous_limits;
use crate::grade::{Grader, PreparedProblem, Warmth, Worker};
use crate::language::Program;
use crate::model::{Cancel, Case, Data, Gap, Problem};

pub fn recall(cache: &Cache, key: &Key, problem: &Problem) -> Option<Problem> {
    Some(filled_from(&cache.folder(KIND, key)?.dir, problem))
}

pub fn fill(grader: &Grader, problem: &Problem, key: &Key, cancel: &Cancel) -> Result<Problem> {
    let draft = grader.cache.draft()?;
    let dir = draft.path();
    let gaps = problem.recipe.as_ref().map_or(&[][..], |recipe| &recipe.gaps);
    grader.map(gaps, cancel, |worker, gap, cancel| {
        worker.with_warmth(Warmth::Nothing, |worker| worker.make_inputs(problem, gap, dir, cancel))
    })?;

    let with_inputs = filled_from(dir, &with_generous_limits(problem));
    if let Some(main) = problem.references.first() {
        // The interactor's verdict is all that there is, until there are answers.
        let prepared = grader.prepare(Problem { checkers: Vec::new(), ..with_inputs }, cancel)?;
        let cases = prepared.problem.cases.iter().enumerate();
        let unanswered: Vec<_> = cases.filter(|(_, case)| case.answer.is_none()).collect();
        if !unanswered.is_empty() {
            let main = grader.worker().build_solution(&prepared, "main solution", main, cancel)?;
            grader.map(&unanswered, cancel, |worker, &(position, case), cancel| {
                let [_, answer] = paths_of(dir, position);
                worker.with_warmth(Warmth::Nothing, |worker| {
                    worker.make_answer(&prepared, &main, case, &answer, cancel)
                })
            })?;
        }
    }
    Ok(filled_from(&grader.cache.publish(KIND, key, draft)?.dir, problem))
}

fn filled_from(dir: &Path, unmade: &Problem) -> Problem {
    let mut problem = Problem { recipe: None, ..unmade.clone() };
    for (position, case) in problem.cases.iter_mut().enumerate() {
        let [input, answer] = paths_of(dir, position).map(|it| it.exists().then(|| Data::file(it)));
        case.input = input.unwrap_or(case.input.clone());
        case.answer = answer.or(case.answer.take());
    }
    problem
}

impl Worker<'_> {
    fn make_inputs(
        &mut self,
        problem: &Problem,
        gap: &Gap,
        dir: &Path,
        cancel: &Cancel,
    ) -> Result<()> {
        let generator = self.build_tool(problem, "generator", &gap.generator, cancel)?;
        let printed = self.generate(&generator, &gap.args, cancel)?;
        let failed = |name: &Arc<str>, error: Error| {
            let is_hidden = problem.cases.iter().any(|case| case.name == *name && case.hidden);
            cannot_make(name, if is_hidden { error.without_quotes() } else { error })
        };
        let printed = Data::Bytes(printed.map_err(|error| failed(&gap.cases[0].0, error))?.into());
        for (name, file) in &gap.cases {
            let input = match file {
                Some(file) => written_as(self.runner.get()?.scratch(), file).ok_or_else(|| {
                    let cause =
                        format!("the generator {} wrote no file {file}", generator.shown_name());
                    failed(name, Error::new(cause))
                })?,
                None => printed.clone(),
            };
            let position = problem.cases.iter().position(|case| case.name == *name);
            let [path, _] = paths_of(dir, position.expect("a gap is in one of the cases"));
            input.copy_to(&path, false)?;
        }
        Ok(())
    }

    fn make_answer(
        &mut self,
        prepared: &PreparedProblem,
        main: &Program,
        case: &Case,
        to: &Path,
        cancel: &Cancel,
    ) -> Result<()> {
        let failure = if prepared.problem.task.is_interactive() {
            let result = self.judge(prepared, main, case, cancel)?;
            self.result_file()?.copy_to(to, false)?;
            Some(result).filter(|result| result.verdict.is_rejection())
        } else {
            self.solve_to_file(prepared, main, case, to, cancel)?.err().map(|result| *result)
        };
        let Some(failure) = failure else { return Ok(()) };
        let (name, verdict) = (main.shown_name(), failure.verdict.code());
        let cause = format!("the main solution {name} gets {verdict}: {}", failure.message_text());
        Err(cannot_make(&case.name, Error::new(cause)))
    }
}

/// A generator may write `7` as `07` or `007`. A link is not followed.
fn written_as(scratch: &Path, name: &str) -> Option<Data> {
    let mut paths = ["", "0", "00"].into_iter().map(|zeros| scratch.join(format!("{zeros}{name}")));
    let is_file = |path: &PathBuf| path.symlink_metadata().is_ok_and(|file| file.is_file());
    paths
        .find(|path| is_file(path) && files::real(path).starts_with(files::real(scratch)))
        .map(Data::file)
}

fn cannot_make(case: &str, error: Error) -> Error {
    error
        .context(format!("cannot make {case}, which the package leaves out"))
        .help("no submission is at fault; the full package has its tests")
}

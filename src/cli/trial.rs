//! `judge try`, once or on every save.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;

use super::args::TryArgs;
use super::{Context, stream};
use crate::error::Result;
use crate::language::BuildError;
use crate::model::units::MIB;
use crate::model::{Cancel, Case, Data, Problem, Status, Task};
use crate::plan::{PlanRequest, Selection};
use crate::problem::save::{self, Saved};
use crate::report::terminal::write_compile_error;
use crate::report::trial as report;
use crate::text::printable;
use crate::trial::{self, Trial, Unanswered};
use crate::{files, problem};

const LARGEST_PIPED: u64 = 256 * MIB;

pub fn try_solution(context: &Context, args: &TryArgs) -> Result<Status> {
    let trier = Trier { context, args, typed: OnceCell::new() };
    if !args.watch {
        return trier.try_once(&context.cancel);
    }
    let (paths, input) = (std::slice::from_ref(&args.file), args.input.as_deref());
    context.on_every_save(paths, &args.judging, input, &[], |cancel| {
        match trier.try_once(cancel) {
            Err(error) if !error.is_cancelled() => context.console.error(&error),
            _ => {}
        }
        Ok(())
    })
}

struct Trier<'a> {
    context: &'a Context,
    args: &'a TryArgs,
    /// Standard input, which can be read only once.
    typed: OnceCell<Result<Data>>,
}

impl Trier<'_> {
    fn try_once(&self, cancel: &Cancel) -> Result<Status> {
        let Self { context, args, .. } = self;
        let console = &context.console;
        let session = context.open_judging(&args.machine, &args.judging)?;
        let flags = args.judging.repeated(&args.machine);
        let request = PlanRequest {
            requirement: if args.case.is_some() {
                problem::require_sound_cases
            } else {
                |_| Ok(())
            },
            needs_problem: args.case.is_some() || args.save.is_some(),
            needs_cases: args.case.is_some(),
            selection: Selection { cases: args.case.as_slice(), ..Selection::default() },
            ..context.request("try", flags, vec![files::absolute(&args.file)], &args.judging)?
        };
        let plan = context.plan_one(&session, &request, cancel)?;
        let job = plan.only_job(&request)?;
        let prepared = job.prepared.clone()?;
        if args.save.is_some() {
            save::require_writable(&prepared.problem)?;
        }

        // Nobody should type an input for a program that does not compile.
        let source = &job.submission.source;
        let program =
            match plan.grader.worker().build_submission(&prepared, source, job.build, cancel) {
                Ok(program) => program,
                Err(BuildError::Judge(error)) => return Err(error),
                Err(BuildError::Compile(error)) => {
                    console.text(|out| write_compile_error(&error, out));
                    return Ok(Status::Failed);
                }
            };
        let case = self.case(&prepared.problem)?;
        let trial =
            Trial::run(&plan.grader, job, &program, case, cancel, |note| console.note(&note))?;
        self.show(&trial);
        if let Some(name) = &args.save {
            self.save(&trial, &prepared.problem, name)?;
        }
        Ok(trial.status())
    }

    fn case(&self, problem: &Problem) -> Result<Case> {
        let file = self.args.input.as_deref().filter(|path| *path != Path::new("-"));
        let input = match (&self.args.case, file) {
            (Some(name), _) => return trial::chosen_case(problem, name),
            (None, Some(path)) if path.is_file() => Data::file(files::absolute(path)),
            (None, Some(path)) => self.typed.get_or_init(|| self.read_stream(path)).clone()?,
            (None, None) => self.typed.get_or_init(|| self.read_stdin(problem)).clone()?,
        };
        trial::case_of(problem, input)
    }

    fn read_stdin(&self, problem: &Problem) -> Result<Data> {
        if io::stdin().is_terminal() {
            // Nobody should type an input that cannot be saved.
            if let Some(name) = self.args.save.as_ref().filter(|name| problem.has_case(name)) {
                return Err(trial::name_is_taken(problem, name));
            }
            let what = match &problem.task {
                Task::Batch => "the input".to_owned(),
                Task::Function(signature) => {
                    format!("a JSON value for each parameter of `{signature}`")
                }
                Task::Interactive(_) => "the interactor's input".to_owned(),
            };
            let end = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
            self.context.console.line(printable(&format!("type {what}, then {end}")));
        }
        let (open, cancel) = (|| Ok(io::stdin()), &self.context.cancel);
        Ok(Data::of(&stream::read_all(open, "standard input", LARGEST_PIPED, cancel)?))
    }

    /// Such as a shell's `<(command)`.
    fn read_stream(&self, path: &Path) -> Result<Data> {
        let (name, path, cancel) = (files::shown(path), path.to_owned(), &self.context.cancel);
        Ok(Data::of(&stream::read_all(|| File::open(path), &name, LARGEST_PIPED, cancel)?))
    }

    fn show(&self, trial: &Trial) {
        let (console, output) = (&self.context.console, &trial.tryout.output);
        let mut is_whole = true;
        if io::stdout().is_terminal() {
            console.data(|out| report::write_output(output, out).map(|all| is_whole = all));
        } else {
            console.data(|out| out.write_all(output));
        }
        if !is_whole {
            console.note(&report::cut_short(output));
        }
        console.text(|out| report::write(trial, self.args.judging.debug, out));
        match &trial.unanswered {
            Some(Unanswered::Broken(error)) => console.error(error),
            Some(Unanswered::Invalid(why)) => {
                console.warning(&format!("the input is invalid, so nothing is compared; {why}"));
            }
            Some(Unanswered::Unsolved(why)) => {
                console.warning(&format!("there is no answer to compare with: {why}"));
            }
            None => {}
        }
    }

    fn save(&self, trial: &Trial, problem: &Problem, name: &str) -> Result<()> {
        let console = &self.context.console;
        match trial.save(problem, name)? {
            Saved::Existing(path) => {
                console
                    .line(printable(&format!("it is saved already, as {}", files::shown(&path))));
            }
            Saved::New(path) => {
                console.line(printable(&format!("saved as {}", files::shown(&path))));
                if trial.case.answer.is_none() {
                    self.context.warn_if_unanswered(problem, &path);
                }
            }
        }
        Ok(())
    }
}

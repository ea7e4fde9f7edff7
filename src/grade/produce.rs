//! Runs the programs that make a problem's data: its reference, generator and validators.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::data::spool;
use super::failure::stderr_to_show;
use super::{Data, Exam, Trial, Worker, function};
use crate::files;
use crate::language::Program;
use crate::model::{Cancel, CaseResult, Layout, Limits, Problem};
use crate::process::{Ending, Input, Launch, Outcome, Request};

pub struct Validator {
    name: String,
    program: Program,
    /// A package's validators must exit with 42, where ours may also exit with 0.
    strict: bool,
    /// If it is a folder, whose files the package format puts where it starts.
    folder: Option<PathBuf>,
}

/// `args` with the seed and the size in their places.
pub fn fill_arguments(args: &[String], seed: u64, size: Option<u64>) -> Vec<String> {
    let with_size =
        |arg: String| size.map_or(arg.clone(), |size| arg.replace("{size}", &size.to_string()));
    args.iter().map(|arg| with_size(arg.replace("{seed}", &seed.to_string()))).collect()
}

impl Worker<'_> {
    pub fn validator(
        &mut self,
        problem: &Problem,
        path: &Path,
        cancel: &Cancel,
    ) -> Result<Validator> {
        let program = self.tool(problem, "validator", path, cancel)?;
        Ok(Validator {
            name: files::stem_of(path),
            program,
            strict: problem.layout != Layout::Native,
            folder: path.is_dir().then(|| path.to_owned()),
        })
    }

    /// Why the input is not valid, if it is not.
    pub fn validate(
        &mut self,
        validators: &[Validator],
        trial: &Trial,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        for Validator { name, program, strict, folder } in validators {
            let by_name = &trial.rules.validator_args;
            let own = by_name
                .iter()
                .find(|(key, _)| files::stem_of(Path::new(key)) == *name)
                .map(|it| it.1)
                .or(by_name.get(""));
            let args: Vec<_> =
                own.into_iter().flatten().chain(&trial.rules.program_args).cloned().collect();
            let workdir = folder.as_deref().map(|it| self.copy_to_desk(it)).transpose()?;
            let (launch, input) = (
                Launch { workdir, ..program.launch.clone() },
                trial.input.to_input(trial.cleans())?,
            );
            let (outcome, stdout) =
                self.run_tool((&launch, program.limits), &args, input, cancel, read_all)?;
            let usage = &outcome.usage;
            if usage.exceeded.is_none()
                && (usage.ending == Ending::Exited(42) || (usage.succeeded() && !strict))
            {
                continue;
            }
            let said = stderr_to_show(
                program,
                &(outcome.stderr.text() + &crate::text::escape_invalid(&stdout)),
            );
            let path = files::shown(&program.main_file);
            return Ok(Some(match usage.ending {
                Ending::Exited(1 | 3 | 43) if usage.exceeded.is_none() && !said.is_empty() => {
                    format!("the validator says: {said}")
                }
                _ => format!("the validator {path} {}\n{said}", usage.describe(&program.limits))
                    .trim_end()
                    .to_owned(),
            }));
        }
        Ok(None)
    }

    fn copy_to_desk(&mut self, folder: &Path) -> Result<PathBuf> {
        let desk = self.clear_desk()?;
        for entry in walkdir::WalkDir::new(folder).follow_links(true) {
            let entry = entry.map_err(files::walk_failed)?;
            let copy = desk.join(entry.path().strip_prefix(folder)?);
            match entry.file_type().is_dir() {
                true => files::create_dir(&copy)?,
                false => Data::File(entry.path()).copy_to(&copy, false)?,
            }
        }
        Ok(desk)
    }

    pub fn generate(
        &mut self,
        generator: &Program,
        args: &[String],
        cancel: &Cancel,
    ) -> Result<Vec<u8>> {
        self.generate_with(generator, args, cancel, read_all)
    }

    pub fn generate_file(
        &mut self,
        generator: &Program,
        args: &[String],
        to: &Path,
        cancel: &Cancel,
    ) -> Result<()> {
        self.generate_with(generator, args, cancel, |output| spool(output, to))
    }

    fn generate_with<T>(
        &mut self,
        generator: &Program,
        args: &[String],
        cancel: &Cancel,
        consume: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        let (outcome, made) = self.run_tool(
            (&generator.launch, generator.limits),
            args,
            Data::Bytes(b"").to_input(false)?,
            cancel,
            consume,
        )?;
        if outcome.usage.succeeded() {
            return Ok(made);
        }
        let (path, ending) =
            (files::shown(&generator.main_file), outcome.usage.describe(&generator.limits));
        let said = stderr_to_show(generator, &outcome.stderr.text());
        Err(anyhow!(
            "{}",
            format!("the generator {path} {ending}, given `{}`\n{said}", args.join(" ")).trim_end()
        ))
    }

    fn run_tool<T>(
        &mut self,
        (launch, limits): (&Launch, Limits),
        args: &[String],
        input: Input,
        cancel: &Cancel,
        consume: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<(Outcome, T)> {
        let _sharing = self.grader.machine.read();
        let args: Vec<_> = args.iter().map(OsString::from).collect();
        let mut running =
            self.runner.get()?.start(&Request::new(launch, &args, limits, cancel), input)?;
        let consumed = consume(&mut running)?;
        Ok((running.finish()?, consumed))
    }

    /// The reference's answer, or how it failed.
    pub fn solve(
        &mut self,
        exam: &Exam,
        reference: &Program,
        trial: &Trial,
        cancel: &Cancel,
    ) -> Result<Result<Vec<u8>, CaseResult>> {
        self.solve_with(exam, reference, trial, cancel, read_all)
    }

    pub fn solve_to_file(
        &mut self,
        exam: &Exam,
        reference: &Program,
        trial: &Trial,
        to: &Path,
        cancel: &Cancel,
    ) -> Result<Result<(), CaseResult>> {
        // The old answer must have no say in the new one.
        let trial = &Trial { answer: None, ..trial.clone() };
        let solved = self.solve_with(exam, reference, trial, cancel, |output| spool(output, to))?;
        if let (Ok(()), Some(signature)) = (&solved, &exam.problem.function) {
            let wrong = |_| {
                anyhow!(
                    "on case {} the reference gave no value of type {}",
                    trial.name,
                    signature.returns
                )
            };
            function::expected(signature, Data::File(to)).map_err(wrong)?;
        }
        Ok(solved)
    }

    fn solve_with<T>(
        &mut self,
        exam: &Exam,
        reference: &Program,
        trial: &Trial,
        cancel: &Cancel,
        consume: impl Fn(&mut dyn Read) -> Result<T>,
    ) -> Result<Result<T, CaseResult>> {
        self.fairly(&reference.limits, |worker, cutoff| {
            let (run, answer) = worker.run(exam, reference, trial, cutoff, cancel, &consume)?;
            let failed = run
                .failure(reference)?
                .map(|it| run.result(reference, trial, Some(it), worker.grader.sandboxed));
            Ok((failed.map_or(Ok(answer), Err), run.outcome.usage))
        })
    }
}

fn read_all(output: &mut dyn Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    crate::process::copy(output, &mut bytes)?;
    Ok(bytes)
}

//! Asks a problem's validators whether an input is valid.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Worker;
use super::crash::stderr_to_show;
use super::produce::read_all;
use crate::error::Result;
use crate::language::Program;
use crate::model::{Cancel, Case, Data, JuryProgram, Problem, is_checktestdata};
use crate::process::{Budget, Input, Launch, RunRequest};
use crate::spec::Spec;
use crate::{files, text};

/// The exit codes with which validators usually refuse an input: plain, testlib's and Kattis's.
const REFUSALS: [i32; 3] = [1, 3, 43];
/// DOMjudge's checktestdata exits with the first, and PyPI's with the second.
const CHECKTESTDATA_ACCEPTS: &[i32] = &[0, 42];

const NOT_CLEAN: &str =
    "the file has CRLF, a byte order mark or no final newline; save it as plain UTF-8 with LF";

pub enum Validator {
    Program(Box<ValidatorProgram>),
    Spec(Spec),
}

pub struct ValidatorProgram {
    name: String,
    program: Program,
    valid_exit_codes: &'static [i32],
    takes_args: bool,
    reads_as_saved: bool,
    /// If it is a folder, it starts among copies of that folder's files.
    folder: Option<PathBuf>,
}

impl Validator {
    pub fn spec(&self) -> Option<&Spec> {
        match self {
            Self::Spec(spec) => Some(spec),
            Self::Program(_) => None,
        }
    }
}

impl ValidatorProgram {
    fn args_for(&self, case: &Case) -> Vec<String> {
        let by_name = &case.rules.validator_args;
        let own_key = by_name.keys().find(|key| files::stem_of(Path::new(key)) == self.name);
        let mut args = by_name.get(own_key.map_or("", String::as_str)).cloned().unwrap_or_default();
        args.extend_from_slice(&case.rules.program_args);
        args
    }
}

impl Worker<'_> {
    pub fn build_validator(
        &mut self,
        problem: &Problem,
        validator: &JuryProgram,
        cancel: &Cancel,
    ) -> Result<Validator> {
        if validator.is_spec {
            return Ok(Validator::Spec(Spec::load(&validator.path, problem.task.signature())?));
        }
        let is_checktestdata = is_checktestdata(&validator.path);
        Ok(Validator::Program(Box::new(ValidatorProgram {
            name: files::stem_of(&validator.path),
            program: self.build_tool(problem, "validator", validator, cancel)?,
            valid_exit_codes: if is_checktestdata {
                CHECKTESTDATA_ACCEPTS
            } else {
                problem.policy.valid_exit_codes
            },
            takes_args: !is_checktestdata,
            reads_as_saved: problem.policy.validates_as_saved,
            folder: validator.path.is_dir().then(|| validator.path.clone()),
        })))
    }

    pub fn build_validators(
        &mut self,
        problem: &Problem,
        cancel: &Cancel,
    ) -> Result<Vec<Validator>> {
        let validators = problem.validators.iter();
        validators.map(|validator| self.build_validator(problem, validator, cancel)).collect()
    }

    /// Why the input is not valid, if it is not.
    pub fn validate(
        &mut self,
        validators: &[Validator],
        case: &Case,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        for validator in validators {
            let refusal = match validator {
                Validator::Program(program) => self.ask_for_each_subtask(program, case, cancel)?,
                Validator::Spec(spec) => {
                    let _sharing = self.grader.machine.read();
                    spec.validate(&mut case.input.open(case.rules.clean)?, cancel)?
                }
            };
            if refusal.is_some() {
                return Ok(refusal);
            }
        }
        Ok(None)
    }

    /// An input must meet the constraints of every subtask that it is in.
    fn ask_for_each_subtask(
        &mut self,
        validator: &ValidatorProgram,
        case: &Case,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        if case.rules.subtask_args.is_empty() {
            return self.ask(validator, case, &validator.args_for(case), cancel);
        }
        let mut asked = HashSet::new();
        for (subtask, args) in case.rules.subtask_args.iter().filter(|(_, args)| asked.insert(args))
        {
            match self.ask(validator, case, args, cancel)? {
                Some(why) if args.is_empty() => return Ok(Some(why)),
                Some(why) => return Ok(Some(format!("for subtask {subtask}, {why}"))),
                None => {}
            }
        }
        Ok(None)
    }

    fn ask(
        &mut self,
        validator: &ValidatorProgram,
        case: &Case,
        args: &[String],
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        let program = &validator.program;
        let args = if validator.takes_args { args } else { &[] };
        let workdir = validator.folder.as_deref().map(|folder| self.copy_of(folder)).transpose()?;
        let launch = Launch { workdir, ..program.launch.clone() };
        let request = RunRequest::new(&launch, Budget::new(program.limits), cancel).with_args(args);
        let request = RunRequest { files: &case.files, ..request };
        let input = || Input::of(&case.input, case.rules.clean && !validator.reads_as_saved);
        let (outcome, stdout) = match validator.folder {
            // A runtime that stays could not follow it to a new copy of its folder.
            Some(_) => self.run_tool(&request, input()?, read_all)?,
            None => self.ask_tool(program, &request, validator.valid_exit_codes, input)?,
        };

        let usage = &outcome.usage;
        if usage.exited_with(validator.valid_exit_codes) {
            return Ok(None);
        }
        let stdout = text::escape_invalid(&stdout);
        program.footing.require_intact()?;
        outcome.require_fair(&stdout)?;
        let said = stderr_to_show(program, &(outcome.stderr.text() + &stdout));
        let mut why = if usage.exited_with(&REFUSALS) && !said.is_empty() {
            format!("the validator says: {said}")
        } else {
            let (path, ending) = (program.shown_name(), usage.describe(&program.limits));
            format!("the validator {path} {ending}\n{said}").trim_end().to_owned()
        };
        if validator.reads_as_saved && case.input.digest(true)? != case.input.digest(false)? {
            why = format!("{why}\n{NOT_CLEAN}");
        }
        Ok(Some(why))
    }

    fn copy_of(&mut self, folder: &Path) -> Result<PathBuf> {
        let dir = self.empty_jury_dir()?;
        for entry in WalkDir::new(folder).follow_links(true) {
            let entry = entry.map_err(files::walk_failed)?;
            let copy = dir.join(entry.path().strip_prefix(folder)?);
            if entry.file_type().is_dir() {
                files::create_dir(&copy)?;
            } else {
                Data::file(entry.into_path()).copy_to(&copy, false)?;
            }
        }
        Ok(dir)
    }
}

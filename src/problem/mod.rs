//! Finds problems, and reads them into the model. Knows nothing of running.
//!
//! Each format has one loader, and `load` is the only place that asks which format a folder has.

mod answers;
mod catalog;
mod enclosing;
mod filter;
mod folder;
mod foreign;
mod generators;
mod included;
mod kattis;
mod labels;
mod leftovers;
mod library;
mod loose;
mod matching;
mod naming;
mod native;
mod numbers;
mod packed;
mod pairs;
mod people;
mod polygon;
pub mod save;
mod search;
mod sites;
mod solutions;
pub mod starter;
mod subtasks;
mod testcase_ac;
mod words;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::config::{CompareSettings, FileSettings, LimitSettings, Workspace};
use crate::error::{Error, Result};
use crate::model::{Case, Data, Evidence, Group, NamedFiles, Problem, Task};
use crate::{files, text};
pub use answers::{answer_in, folder_of_answer, holds_answers, may_be_answer};
pub use catalog::Catalog;
pub use filter::CaseFilter;
pub use folder::ProblemFolder;
pub use labels::labelled_expectations;
use library::guard;
pub use loose::LooseFiles;
pub use naming::answers_beside;
pub use native::is_named_for_role;
pub use people::is_word_of_problems;
pub use search::search;
pub use sites::site_of_url;

/// What flags say, which beats every file.
#[derive(Clone, Default)]
pub struct Overrides {
    pub limits: LimitSettings,
    pub compare: CompareSettings,
    pub files: FileSettings,
    pub loose: LooseFiles,
}

impl Overrides {
    /// Without its interactor, a program would be graded on an input that it should never see.
    fn require_no_comparison(&self, interactive_problem: &str) -> Result<()> {
        let flag = match &self.compare {
            CompareSettings { checker: Some(_), .. } => "--checker",
            CompareSettings { tolerance: Some(_), .. } => "--tolerance",
            _ => return Ok(()),
        };
        let cause = format!(
            "{flag} does not apply to {interactive_problem}, whose interactor gives the verdict"
        );
        Err(Error::new(cause).help("leave the flag out"))
    }
}

pub fn load(
    folder: &ProblemFolder,
    workspace: &Workspace,
    overrides: &Overrides,
) -> Result<Problem> {
    if folder.is_zip() {
        let mut problem = load(&folder.unpacked()?, workspace, overrides)?;
        problem.policy.read_only = Some("a zip");
        problem.policy.regen_command = None;
        return Ok(problem);
    }
    let dir = &folder.dir;
    if dir.is_file() && folder.is_on_disk() {
        return Err(foreign::not_a_folder(dir));
    }
    if let Some(root) = &folder.library {
        guard::require_contained(folder, root)?;
    }
    let mut problem = match foreign::format_of(dir) {
        _ if !folder.is_on_disk() => native::load(folder, &[], workspace, overrides)?,
        // Hydro has a problem.yaml too, and a converted package may keep its old files.
        format if kattis::is_package(dir) && (format.is_none() || dir.join("data").is_dir()) => {
            kattis::load(folder, workspace, overrides)?
        }
        _ if polygon::is_package(dir) => load_polygon(folder, workspace, overrides)?,
        None if folder.library.is_some()
            && !folder.settings_file().exists()
            && testcase_ac::is_problem(dir) =>
        {
            testcase_ac::load(folder, workspace, overrides)?
        }
        Some(format) if !foreign::is_overridden(dir) => return Err(format.refusal(dir)),
        format => {
            let other_folders = format.map_or(&[][..], |format| format.other_folders);
            native::load(folder, other_folders, workspace, overrides)?
        }
    };
    note_origin(&mut problem, folder)?;
    if let Some(beside) = &folder.beside {
        add_examples(&mut problem, beside);
    }
    mark_hidden(&mut problem)?;
    subtasks::apply(&mut problem)?;
    problem.notes.extend(subtasks::note_on_cases_in_none(&problem));
    match folder.library {
        None if !folder.is_on_disk() => {}
        Some(_) => guard::confine(&mut problem),
        None => enclosing::heed(&mut problem)?,
    }
    problem.limits = overrides.limits.apply(problem.limits);
    if overrides.limits.time.is_some() {
        problem.time_rule = None;
    }
    name_files(&mut problem, &overrides.files)?;
    overrides.loose.apply(&mut problem)?;
    Ok(problem)
}

fn is_package(dir: &Path) -> bool {
    kattis::is_package(dir) || polygon::is_package(dir)
}

/// A problem.toml there can ask for our own layout, and is the way to grade what cannot be read.
fn load_polygon(
    folder: &ProblemFolder,
    workspace: &Workspace,
    overrides: &Overrides,
) -> Result<Problem> {
    let why_not = match folder.settings()?.way_to_judge() {
        Some(key) => format!("problem.toml has {key}"),
        None if folder.dir.join("cases").is_dir() => "there is a folder cases".to_owned(),
        None => match polygon::load(folder, workspace, overrides) {
            Err(error) if folder.settings_file().exists() => error.cause,
            loaded => return loaded,
        },
    };
    let mut problem = native::load(folder, polygon::OTHER_FOLDERS, workspace, overrides)?;
    problem
        .notes
        .push(format!("the limits and checker of its problem.xml are not used: {why_not}"));
    Ok(problem)
}

/// A folder of solutions may hold functions too, to which the flags mean nothing.
fn name_files(problem: &mut Problem, flags: &FileSettings) -> Result<()> {
    if matches!(problem.task, Task::Batch) {
        problem.files = flags.apply(std::mem::take(&mut problem.files));
    }
    match &problem.files {
        NamedFiles { input: Some(name), output } if output.as_ref() == Some(name) => {
            let cause = format!("{name} is both the input and the output of {}", problem.name);
            Err(Error::new(cause).help("give them different names"))
        }
        _ => Ok(()),
    }
}

fn add_examples(problem: &mut Problem, beside: &folder::Beside) {
    let examples = (1..).zip(&beside.examples).map(|(number, example)| Case {
        answer: Some(Data::of(example.output.as_bytes())),
        sample: true,
        ..Case::new(
            &format!("example/{number}"),
            Data::of(example.input.as_bytes()),
            &problem.rules,
        )
    });
    let examples: Vec<_> = examples.collect();
    problem.groups.extend(groups_by_folder(examples.iter().map(|case| &*case.name)));
    problem.cases.splice(0..0, examples);
    problem.notes.extend_from_slice(&beside.notes);
    problem.evidence = Evidence::Examples;
}

/// Whether `dir` has a case, or a program to make one with. A project's unit tests have neither.
pub fn holds_cases(dir: &Path) -> bool {
    dir.is_dir()
        && (files::list(dir)
            .unwrap_or_default()
            .iter()
            .any(|path| files::stem_of(path) == "generator" || native::is_spec(path))
            || pairs::has_case(pairs::test_files(dir, &[]).unwrap_or_default()))
}

fn note_origin(problem: &mut Problem, folder: &ProblemFolder) -> Result<()> {
    let origin = &mut problem.origin;
    origin.site = folder.site();
    origin.site_macro = origin.site.as_deref().and_then(sites::macro_of);
    origin.url = folder.settings()?.url.clone().or(origin.url.take());
    origin.library.clone_from(&folder.library);
    Ok(())
}

/// Brings a problem's groups, subtasks and hidden cases up to date, after cases were added or removed.
pub fn regroup(problem: &mut Problem) -> Result<()> {
    problem.groups = groups_by_folder(problem.case_names());
    mark_hidden(problem)?;
    subtasks::apply(problem)
}

/// A group for each folder in the cases' names, with all the cases below it.
fn groups_by_folder<'n>(case_names: impl Iterator<Item = &'n str>) -> Vec<Group> {
    let mut members: BTreeMap<&str, Vec<Arc<str>>> = BTreeMap::new();
    for name in case_names {
        for (slash, _) in name.match_indices('/') {
            members.entry(&name[..slash]).or_default().push(name.into());
        }
    }
    members.into_iter().map(|(name, cases)| Group { name: name.to_owned(), cases }).collect()
}

fn mark_hidden(problem: &mut Problem) -> Result<()> {
    if !problem.hidden.is_empty() {
        let hidden = CaseFilter::new(&problem.hidden)?.select(problem);
        for case in &mut problem.cases {
            case.hidden = hidden.contains(&case.name);
        }
    }
    Ok(())
}

/// Refuses a problem on whose cases no verdict could be trusted.
pub fn require_sound_cases(problem: &Problem) -> Result<()> {
    if let Some(obstacle) = &problem.obstacle {
        return Err(obstacle.clone().help(problem.policy.help_for_no_cases));
    }
    if !problem.stray_answers.is_empty() {
        return Err(stray_answers(problem));
    }
    if !problem.unpaired.is_empty() {
        let names = text::some_of(problem.unpaired.iter().map(|path| files::shown(path)));
        let is_packed = problem.unpaired.iter().any(|path| files::is_archive(path));
        let cases_dir = files::shown(&problem.cases_dir);
        let mend = if is_packed {
            format!("unpack it into a folder of its own in {cases_dir}, and remove it")
        } else if problem.unpaired.iter().any(|path| !path.starts_with(&problem.cases_dir)) {
            format!("move it into {cases_dir}, and {}", problem.policy.help_for_unpaired)
        } else {
            problem.policy.help_for_unpaired.to_owned()
        };
        return Err(Error::new(format!("no case uses {names}, which would be left out"))
            .help(format!("{mend}; or if it is no test, start its name with `.`")));
    }
    // A slip here would publish the cases that were meant to stay hidden.
    if let Some(pattern) = CaseFilter::new(&problem.hidden)?.first_unused(&[problem]) {
        return Err(Error::new(format!("hidden `{pattern}` matches no case"))
            .at(files::shown(&problem.dir.join("problem.toml")))
            .help("name a folder under cases/, or a pattern of case names"));
    }
    if problem.case_names().next().is_none() {
        let dir = files::shown(&problem.cases_dir);
        let cause = format!("problem {} has no cases in {dir}", problem.name);
        return Err(Error::new(cause).help(problem.policy.help_for_no_cases));
    }
    subtasks::require_cases(problem)
}

fn stray_answers(problem: &Problem) -> Error {
    let strays = text::some_of(problem.stray_answers.iter().map(|path| files::shown(path)));
    let error = Error::new(format!("there is no input for {strays}"));
    for case in &problem.cases {
        if let Some(missing) = case.missing_answer() {
            return error.help(format!(
                "if it goes with {}, rename it to {}; or else add the input, or delete the output",
                case.input.describe("input"),
                files::name_of(missing)
            ));
        }
    }
    error.help("add the input, or delete the output")
}

/// The error for the cases that are listed for generating, are missing, and would be selected.
pub fn missing_cases(problem: &Problem, filter: &CaseFilter) -> Option<Error> {
    let mut missing = problem.ungenerated();
    missing.retain(|name| filter.is_empty() || filter.names(name));
    if missing.is_empty() {
        return None;
    }
    let (name, cases) = (&problem.name, text::some_of(missing.iter()));
    let error = Error::new(format!("{name} is graded without {cases}, which [[generate]] lists"));
    Some(match &problem.policy.regen_command {
        Some(command) if problem.generated.iter().all(|it| it.generator.is_some()) => {
            error.help(format!("run `{command}`"))
        }
        _ if problem.origin.library.is_some() => error.help(format!(
            "make a copy with `judge new NAME --from {name}`, and run `judge regen`"
        )),
        _ => error.help("give it a generator and a reference, and run `judge regen`"),
    })
}

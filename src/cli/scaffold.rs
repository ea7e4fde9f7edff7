//! `judge init` and `judge new`.

use std::path::Path;

use super::Context;
use super::args::{LibraryArgs, MachineArgs, NewArgs};
use super::libraries::require_some;
use crate::config::Workspace;
use crate::error::Result;
use crate::model::units::count;
use crate::model::{Status, describe_dropped};
use crate::problem::{self, Catalog, Overrides, ProblemFolder};
use crate::text::{printable, shell_word};
use crate::{files, language, regen, scaffold};

pub fn init(context: &Context, dir: &Path) -> Result<Status> {
    let root = files::absolute(dir);
    let scaffold::Initialised { written, kept } = scaffold::workspace(&root, &context.cancel)?;
    let place = files::shown(&root);
    let mut summary = format!("wrote {} in {place}", count(written, "file"));
    if kept > 0 {
        summary += &format!("; kept what was already there in place of {kept}");
    }
    // The PowerShell that comes with Windows has no `&&`, and cmd has no `;`.
    let then = if cfg!(windows) { ", then " } else { " && " };
    let enter =
        if place == "." { String::new() } else { format!("cd {}{then}", shell_word(&place)) };
    context.console.line(printable(&summary));
    context.console.line(printable(&format!("next: {enter}judge run submissions/example")));
    Ok(Status::Passed)
}

pub fn new(context: &Context, args: &NewArgs) -> Result<Status> {
    let name = args.name.as_deref().unwrap_or_default();
    match (&args.solution, &args.from) {
        (Some(problem), _) => solution(context, problem, args),
        (None, Some(original)) => copy(context, name, original, &args.libraries),
        (None, None) => problem(context, name, &args.language),
    }
}

fn problem(context: &Context, name: &str, language: &str) -> Result<Status> {
    let workspace = Workspace::find(files::current_dir())?;
    let new = scaffold::problem(&workspace, name, language)?;
    for path in &new.files {
        context.console.line(printable(&format!("wrote {}", files::shown(path))));
    }
    let step = if new.reference_works { "edit them" } else { "write the reference, edit the rest" };
    let name = shell_word(name);
    context
        .console
        .line(format!("next: {step}, add inputs under cases/, and run `judge regen {name}`"));
    Ok(Status::Passed)
}

fn copy(context: &Context, name: &str, wanted: &str, libraries: &LibraryArgs) -> Result<Status> {
    let console = &context.console;
    let mut session = context.open_session(&MachineArgs::default(), None)?;
    scaffold::require_free_name(&session.workspace, name)?;
    session.libraries = context.open_libraries(&session.workspace, libraries)?;
    require_some(&session.libraries)?;
    let (workspace, catalog) = (&session.workspace, session.catalog()?);
    let Some(folder) = catalog.find_in_libraries(wanted)? else {
        return Err(catalog.not_found(wanted)?);
    };
    let original = problem::load(&folder, workspace, &Overrides::default())?;

    let mut tell = |event| console.tell(&event);
    let grader = session.grader([&folder], &[], &mut tell)?;
    let made = grader.make_cases_of(&original, &context.cancel, &mut tell);
    console.end_progress();
    context.cancel.check()?;
    // A problem that is broken is the one most worth a copy.
    match &made {
        Ok(made) if made.dropped.is_empty() => {}
        Ok(made) => console.note(&describe_dropped(&made.dropped)),
        Err(error) => {
            console.warning(&format!("the copy lacks its generated cases: {}", error.cause))
        }
    }

    if let Some(obstacle) = &original.obstacle {
        console.warning(&format!("{obstacle}, so add one before you trust a verdict on the copy"));
    }
    let dir = scaffold::copy_of(workspace, name, &folder, &original, made.as_ref().ok())?;
    if original.recipe.is_some() {
        let copy =
            problem::load(&ProblemFolder::at(dir.clone()), workspace, &Overrides::default())?;
        regen::record_generated(&copy)?;
    }
    console.line(printable(&format!("wrote {}, a copy of {}", files::shown(&dir), folder.name)));
    if let Err(clash) = session.catalog()?.find(&folder.name) {
        console.warning(&format!("{}; keep it in the `aliases` of only one", clash.cause));
    }
    console.line(format!("next: edit it, and run `judge regen {}`", shell_word(name)));
    Ok(Status::Passed)
}

fn solution(context: &Context, problem: &str, args: &NewArgs) -> Result<Status> {
    let workspace = Workspace::find(files::current_dir())?;
    let libraries = context.open_libraries(&workspace, &args.libraries)?;
    let folder = Catalog::new(&workspace, &libraries)?.find(problem)?;
    let language = workspace.languages().named(&args.language)?;
    let signature = folder.settings()?.function.as_ref();
    let source = language::starting_file(language, signature, folder.site().as_deref())?;
    context.console.data(|out| out.write_all(source.as_bytes()));
    Ok(Status::Passed)
}

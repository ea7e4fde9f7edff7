//! `judge init` and `judge new`.

use std::path::Path;

use super::Context;
use crate::config::Workspace;
use crate::error::Result;
use crate::model::Status;
use crate::model::units::count;
use crate::problem::Catalog;
use crate::text::{printable, shell_word};
use crate::{files, language, scaffold};

pub fn init(context: &Context, dir: &Path) -> Result<Status> {
    let root = files::absolute(dir);
    let scaffold::Initialised { written, kept } = scaffold::workspace(&root, &context.cancel)?;
    let place = files::shown(&root);
    let mut summary = format!("wrote {} in {place}", count(written, "file"));
    if kept > 0 {
        summary += &format!("; kept what was already there in place of {kept}");
    }
    let enter = if place == "." { String::new() } else { format!("cd {} && ", shell_word(&place)) };
    context.console.line(printable(&summary));
    context.console.line(printable(&format!("next: {enter}judge run submissions/example")));
    Ok(Status::Passed)
}

pub fn problem(context: &Context, name: &str, language: &str) -> Result<Status> {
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

pub fn solution(context: &Context, problem: &str, language: &str) -> Result<Status> {
    let workspace = Workspace::find(files::current_dir())?;
    let folder = Catalog::of(&workspace).find(problem)?;
    let language = workspace.languages().named(language)?;
    let source = language::starting_file(language, folder.settings()?.function.as_ref())?;
    context.console.data(|out| out.write_all(source.as_bytes()));
    Ok(Status::Passed)
}

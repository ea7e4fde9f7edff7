//! `judge doctor`: what this machine offers, and the fix for what it lacks.

use super::Context;
use super::args::MachineArgs;
use crate::error::Result;
use crate::language::Toolchains;
use crate::model::Status;
use crate::report::doctor;

pub fn doctor(context: &Context) -> Result<Status> {
    let console = &context.console;
    let session = context.open_session(&MachineArgs::default(), None)?;
    let isolation = session.host.isolation()?;
    console.text(|out| doctor::sandbox(&isolation, out));

    console.text(|out| doctor::heading("Toolchains", out));
    let toolchains = Toolchains::new(&session.workspace, None, session.access(Vec::new()));
    let mut languages: Vec<_> = session.workspace.languages().iter().collect();
    languages.sort_by_key(|language| &language.name);
    for language in languages {
        let found = toolchains.of(language);
        console.text(|out| doctor::toolchain(&language.name, found.as_deref(), out));
        context.cancel.check()?;
    }

    let cache = session.cache.draft().map(|_| session.cache.root());
    console.text(|out| doctor::folders(&session.workspace.root, cache, out));
    Ok(Status::Passed)
}

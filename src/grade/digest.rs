//! Digests of content, the same in any checkout on any machine.

use anyhow::Result;

use super::Data;
use crate::cache::Key;
use crate::config::Workspace;
use crate::model::{Problem, Source};
use crate::{files, submission};

/// Covers everything about a problem that can change a result.
pub fn problem_digest(problem: &Problem, workspace: &Workspace) -> Result<Key> {
    // Taken apart in full, so that a new field cannot be forgotten here.
    let Problem {
        name,
        limits,
        time_rule,
        allowances,
        tool_limits,
        judging,
        function,
        cases,
        constants,
        dir,
        layout: _,
        cases_dir: _,
        rules: _,
        reference: _,
        generator: _,
        validators: _,
        generated: _,
        stress: _,
        notes: _,
        strays: _,
        hidden: _,
    } = problem;
    let mut key =
        Key::new().value((name, limits, time_rule, allowances, tool_limits, function, constants));
    for external in judging.externals() {
        let source = submission::program_at(&external.path, dir, workspace.languages())?;
        key = key.value((
            judging.is_interactive(),
            external.protocol,
            source_digest(&source)?.to_string(),
        ));
    }
    for case in cases {
        let answer = case.has_answer.then(|| Data::File(&case.answer).digest(false)).transpose()?;
        key = key.value((
            &case.name,
            case.hidden,
            &case.rules,
            Data::File(&case.input).digest(false)?,
            answer,
        ));
    }
    Ok(key)
}

pub fn source_digest(source: &Source) -> Result<Key> {
    let paths = match source {
        Source::Executable(path) => vec![path.clone()],
        Source::Code { files, .. } => files.clone(),
        Source::Scripted(dir) => {
            let entries = walkdir::WalkDir::new(dir)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter()
                .flatten();
            entries
                .filter(|entry| entry.file_type().is_file())
                .map(walkdir::DirEntry::into_path)
                .collect()
        }
    };
    paths.iter().try_fold(Key::new().bytes(source.language()), |key, path| {
        key.bytes(files::name_of(path)).file(path)
    })
}

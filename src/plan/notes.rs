//! What a user should know of a plan before its results.

use std::collections::BTreeSet;

use super::Plan;
use crate::grade::Job;
use crate::model::{Event, IncludedCode, LeftOut, Problem, Source};
use crate::text;

const DEBUG_RUN: &str =
    "--debug builds with checks and widens the limits, so these are not a judge's verdicts";

/// One line for each reason.
pub fn on_left_out(left_out: &[LeftOut]) -> Vec<String> {
    let mut reasons: Vec<&str> = Vec::new();
    for LeftOut { reason, .. } in left_out {
        reasons.extend((!reasons.contains(&reason.as_str())).then_some(reason.as_str()));
    }
    let note = |reason: &str| {
        let paths: Vec<_> =
            left_out.iter().filter(|it| it.reason == reason).map(|it| &it.path).collect();
        let names = text::some_of(paths.iter());
        match paths.len() {
            ..=text::MOST_NAMED => format!("{reason} {names}"),
            all => format!("{reason} {names} (-v lists all {all})"),
        }
    };
    reasons.into_iter().map(note).collect()
}

impl Plan<'_> {
    /// A solution that counts on a harness fails in a way that does not point to its absence.
    pub(super) fn tell_of_missing_included_code(&self, emit: &mut dyn FnMut(Event)) {
        let mut notes = BTreeSet::new();
        for Job { submission, prepared, .. } in &self.jobs {
            let Ok(prepared) = prepared else { continue };
            let (Problem { name, included, .. }, language) =
                (&prepared.problem, submission.source.language());
            if included.files.is_empty() {
                continue;
            }
            let known = self.grader.workspace.languages().named(language).ok();
            if known.is_none_or(|it| included.files_for(&it.name, it.like.as_deref()).is_empty()) {
                let served = Vec::from_iter(included.files.keys().map(String::as_str)).join(", ");
                let served = served.replace(IncludedCode::DEFAULT, "sources in any language");
                notes.insert(format!(
                    "{name}: it includes code for {served}; a submission in {language} gets none"
                ));
            }
        }
        notes.into_iter().map(Event::Note).for_each(emit);
    }

    pub(super) fn tell_of_debug_builds(&self, emit: &mut dyn FnMut(Event)) {
        emit(Event::Note(DEBUG_RUN.to_owned()));
        let sources = self.jobs.iter().map(|job| &job.submission.source);
        let unchanged = sources.filter(|source| self.grader.debug_build_of(source).is_none());
        let languages: BTreeSet<_> = unchanged.map(Source::language).collect();
        if !languages.is_empty() {
            let names = Vec::from_iter(languages).join(", ");
            emit(Event::ConsoleNote(format!("no debug build is set up for: {names}")));
        }
    }
}

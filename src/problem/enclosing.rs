//! A folder of cases that is given as a problem, and lies inside another problem.

use std::path::Path;

use super::{CaseFilter, ProblemFolder, is_package};
use crate::error::Result;
use crate::files;
use crate::model::Problem;

/// How many folders up a problem is looked for.
const DEEPEST: usize = 6;

/// Keeps the other problem's hidden cases hidden, and says that its other settings do not apply.
pub fn heed(problem: &mut Problem) -> Result<()> {
    let is_problem = |dir: &Path| dir.join("problem.toml").exists() || is_package(dir);
    if is_problem(&problem.dir) {
        return Ok(());
    }
    let dir = files::real(&problem.cases_dir);
    let Some(outer) = dir.ancestors().skip(1).take(DEEPEST).find(|dir| is_problem(dir)) else {
        return Ok(());
    };
    let hidden = CaseFilter::new(&ProblemFolder::at(outer.to_owned()).settings()?.hidden)?;
    let tops = [outer.join("cases"), outer.join("data"), outer.to_owned()];
    for group in tops.iter().filter_map(|top| dir.strip_prefix(top).ok()) {
        for case in &mut problem.cases {
            case.hidden |= hidden.names(&files::slashed(&group.join(&*case.name)));
        }
    }
    let outer = files::shown(outer);
    problem.notes.push(format!(
        "these cases lie in {outer}, whose limits and checker are not used; for those, give --problem {outer} and choose with --case"
    ));
    Ok(())
}

//! Decides which problem each program is for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::slice;

use anyhow::Result;

use crate::config::Workspace;
use crate::files;
use crate::grade::MOST_CANDIDATES;
use crate::model::{Cancel, Skipped, Submission, advice};
use crate::problem::{Catalog, Entry, Named};
use crate::submission::{Found, Remarks, Search, Signs};

/// How a submission's problem is known.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    /// By its path, a flag or a `test` folder: an index into the roster's problems.
    Named(usize),
    /// It names none, and the workspace has just this one.
    Only(usize),
    /// It must be tried on the samples of the roster's `candidates`.
    Unknown,
}

#[derive(Default)]
pub struct Roster {
    pub problems: Vec<Entry>,
    pub candidates: Vec<usize>,
    pub submissions: Vec<(Submission, Choice)>,
    pub skipped: Vec<Skipped>,
    pub errors: Vec<String>,
    pub notes: Vec<String>,
}

impl Roster {
    /// `follow_any_link` lets a symbolic link lead out of its owner's folder.
    pub fn draw_up(
        workspace: &Workspace,
        paths: &[PathBuf],
        problem: Option<&str>,
        follow_any_link: bool,
        cancel: &Cancel,
    ) -> Result<Self> {
        let (catalog, mut roster) = (Catalog::of(workspace), Self::default());
        let given = problem.map(|problem| catalog.find(problem)).transpose()?;
        let problems =
            given.as_ref().map_or_else(|| catalog.entries(), |it| Ok(slice::from_ref(it)))?;
        let signs = Signs {
            problems_in: &|path| match catalog.named_in(path) {
                Ok(Named::One(index)) => vec![index],
                Ok(Named::Several(indices)) => indices,
                Ok(Named::None) | Err(_) => Vec::new(),
            },
            functions: function_names(problems),
            name_is_needed: given.is_none() && workspace.problems_dir().exists(),
        };
        let given_dir = given.as_ref().map(|it| it.dir.as_path());
        let search = Search::new(workspace, given_dir, signs, follow_any_link);
        let mut remarks = Remarks::default();
        let found = search.run(paths, &mut remarks, cancel)?;
        (roster.errors, roster.notes) = (remarks.errors, remarks.notes);
        roster.problems.extend(given);
        for found in found {
            roster.add(found, workspace, &catalog, problem.is_some())?;
        }
        if roster.skipped.iter().any(|skipped| skipped.reason == Skipped::UNNAMED) {
            // The alias that they use could be in a file that cannot be read.
            let broken = catalog.entries()?.iter().filter_map(|entry| entry.settings().err());
            roster.errors.extend(broken.map(|error| format!("{error:#}")));
        }
        Ok(roster)
    }

    fn add(
        &mut self,
        found: Found,
        workspace: &Workspace,
        catalog: &Catalog,
        is_given: bool,
    ) -> Result<()> {
        let path = files::shown(&found.path);
        if !found.named
            && !found.certain
            && catalog.named_in(found.path.file_name().unwrap_or_default().as_ref())? == Named::None
        {
            return Ok(());
        }
        let named = if is_given && found.named {
            Named::None
        } else {
            catalog.named_in(&workspace.relative(&found.path))?
        };
        let dir_of = |index: usize| Ok::<_, anyhow::Error>(&catalog.entries()?[index].dir);
        let is_another = |index: &usize| {
            let given = &self.problems[0].dir;
            given.starts_with(workspace.problems_dir())
                && dir_of(*index).is_ok_and(|it| it != given)
        };
        let choice = match named {
            Named::One(index) if is_given && is_another(&index) => return Ok(()),
            Named::Several(several) if is_given && several.iter().all(is_another) => return Ok(()),
            _ if is_given => Some(Choice::Named(0)),
            Named::One(index) => Some(Choice::Named(self.enlist(dir_of(index)?))),
            Named::Several(several) => {
                let cause = format!("{path} names both {}", catalog.names(&several));
                self.errors.push(advice(cause, "rename it, or choose with --problem").to_string());
                return Ok(());
            }
            Named::None => {
                match tests_beside(&found.path).filter(|_| !workspace.problems_dir().exists()) {
                    Some(tests) => Some(Choice::Named(self.enlist(&tests))),
                    None if found.named && found.source.is_ok() => {
                        self.by_elimination(&path, catalog)?
                    }
                    None if found.named => Some(Choice::Unknown),
                    None => {
                        self.skipped.push(Skipped { path, reason: Skipped::UNNAMED.to_owned() });
                        return Ok(());
                    }
                }
            }
        };
        match (found.source, choice) {
            (Err(reason), _) => self.skipped.push(Skipped { path, reason }),
            (Ok(source), Some(choice)) => self.submissions.push((
                Submission { path, source, person: found.person, command: String::new() },
                choice,
            )),
            (Ok(_), None) => {}
        }
        Ok(())
    }

    /// For a file that was named on the command line, and names no problem itself.
    fn by_elimination(&mut self, path: &str, catalog: &Catalog) -> Result<Option<Choice>> {
        Ok(match catalog.entries()? {
            [only] => Some(Choice::Only(self.enlist(&only.dir))),
            entries if (2..=MOST_CANDIDATES).contains(&entries.len()) => {
                self.candidates = entries.iter().map(|entry| self.enlist(&entry.dir)).collect();
                Some(Choice::Unknown)
            }
            _ => {
                let reason = advice(Skipped::UNNAMED, catalog.choices()?).to_string();
                self.skipped.push(Skipped { path: path.to_owned(), reason });
                None
            }
        })
    }

    fn enlist(&mut self, dir: &Path) -> usize {
        self.problems.iter().position(|entry| entry.dir == dir).unwrap_or_else(|| {
            self.problems.push(Entry::at(dir.to_owned()));
            self.problems.len() - 1
        })
    }
}

/// With the usual name, since a repository also solves problems that the workspace lacks.
fn function_names(problems: &[Entry]) -> Vec<String> {
    let signatures = problems.iter().filter_map(|entry| entry.settings().ok()?.function.as_ref());
    let names: BTreeSet<_> = signatures.map(|it| it.name.as_str()).chain(["solution"]).collect();
    names.into_iter().map(str::to_owned).collect()
}

/// Where `oj` keeps the cases of a solution.
fn tests_beside(file: &Path) -> Option<PathBuf> {
    Some(file.with_file_name("test")).filter(|dir| dir.is_dir())
}

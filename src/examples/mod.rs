//! Reads the examples that other tools leave beside a solution. Knows nothing of running.
//!
//! What cannot be read for certain is an error of one line, and never a guess.

mod companion;
mod design;
mod entry;
mod labelled;
mod leetcode;
mod page;
mod programmers;
mod readmes;
mod signature;
mod statement;
mod types;
mod values;
mod wording;

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::config::{Languages, ProblemSettings};
use crate::error::{Error, Result};
use crate::model::units::MIB;
use crate::model::{Example, Source};
use crate::problem::{self, ProblemFolder};
use crate::{files, text};
pub use companion::{LARGEST_JSON, Task};
pub use page::{markdown_to_html, require_few_tags};
pub use readmes::{Readmes, is_page};
use statement::Statement;

const LARGEST_README: u64 = 4 * MIB;
pub const TEST_FOLDERS: [&str; 2] = ["test", "tests"];
const CPH_FOLDER: &str = ".cph";
/// In characters. With four bytes for each, a file system still takes it.
const LONGEST_NAME: usize = 50;

/// A problem that is not saved as one.
pub struct Examples {
    pub settings: ProblemSettings,
    pub cases: Vec<Example>,
    /// The README that they come from.
    pub statement: Option<String>,
    pub notes: Vec<String>,
}

impl Examples {
    /// Of a README. The `solution` tells the function's name and types.
    pub fn in_readme(
        path: &Path,
        solution: Option<&Source>,
        languages: &Languages,
    ) -> Option<Result<Self>> {
        let read = || {
            let text = text::decode(&files::read(path, LARGEST_README)?);
            let Some(statement) = Statement::read(&text, path).transpose()? else {
                return Ok(None);
            };
            let examples = statement.into_examples(solution, languages)?;
            Ok(Some(Self { statement: Some(text), ..examples }))
        };
        read().map_err(|error| unusable(path, error)).transpose()
    }

    /// Of a cph file, or of Competitive Companion's JSON.
    pub fn in_json(path: &Path) -> Result<Vec<Result<Self>>> {
        let tasks = Task::all_in(&text::decode(&files::read(path, LARGEST_JSON)?));
        let tasks = tasks.map_err(|error| unusable(path, error))?;
        Ok(tasks
            .into_iter()
            .map(|task| task.into_examples().map_err(|it| unusable(path, it)))
            .collect())
    }

    /// Those of the first file beside a solution that has any, with that file.
    pub fn beside(
        solution: &Source,
        readmes: &Readmes,
        languages: &Languages,
    ) -> Option<Result<(PathBuf, Self)>> {
        let main = solution.main_file();
        if let Some(path) = companion::cph_file_of(main, &main.with_file_name(CPH_FOLDER)) {
            let examples = Self::in_json(&path).and_then(|mut all| all.swap_remove(0));
            return Some(examples.map(|examples| (path, examples)));
        }
        readmes.beside(main).into_iter().find_map(|path| {
            Some(
                Self::in_readme(&path, Some(solution), languages)?.map(|examples| (path, examples)),
            )
        })
    }

    /// Letters, digits and `-`, from its title. It cannot lead anywhere as a path.
    pub fn name(&self) -> String {
        let title = self.settings.title.as_deref().unwrap_or_default().nfkc().collect::<String>();
        let title = title.to_lowercase().replace(['\'', '’'], "");
        let words: Vec<_> =
            title.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let name: String = words.join("-").chars().take(LONGEST_NAME).collect();
        if name.is_empty() { "problem".to_owned() } else { name.trim_end_matches('-').to_owned() }
    }
}

fn unusable(path: &Path, error: Error) -> Error {
    // It is mostly told after the path of the solution, whose folder it shares.
    Error::new(format!("cannot use the examples in {}: {}", files::name_of(path), error.cause))
}

/// The files and folders that a solution's examples may be in, whether or not they are there.
pub fn places_beside(solution: &Path, readmes: &Readmes) -> Vec<PathBuf> {
    let folders =
        TEST_FOLDERS.iter().chain([&CPH_FOLDER]).map(|name| solution.with_file_name(name));
    folders.chain(readmes.beside(solution)).collect()
}

/// The files that are read from one of those places, other than cases.
pub fn files_at(place: &Path) -> Vec<PathBuf> {
    if place.ends_with(CPH_FOLDER) {
        companion::files_in(place).collect()
    } else {
        Vec::from_iter(place.is_file().then(|| place.to_owned()))
    }
}

/// The folder of cases beside a solution. One that holds only unit tests is none.
pub fn test_folder_beside(solution: &Path) -> Result<Option<PathBuf>> {
    let folders = TEST_FOLDERS.map(|name| solution.with_file_name(name));
    match folders.map(|dir| problem::holds_cases(&dir).then_some(dir)) {
        [Some(_), Some(other)] => {
            let cause = format!("the cases in {} would be left out", files::shown(&other));
            Err(Error::new(cause).help("move them into `test`, or give --problem"))
        }
        [one, other] => Ok(one.or(other)),
    }
}

/// The problem that a solution's examples and its folder of cases make together.
pub fn problem_beside(
    solution: &Source,
    readmes: &Readmes,
    languages: &Languages,
) -> Result<Option<ProblemFolder>> {
    let main = solution.main_file();
    let beside = |dir: Option<PathBuf>| {
        let is_on_disk = dir.is_some();
        ProblemFolder::beside(main, dir.unwrap_or(main.with_file_name(TEST_FOLDERS[0])), is_on_disk)
    };
    Ok(match (test_folder_beside(main)?, Examples::beside(solution, readmes, languages)) {
        (None, None) => None,
        (None, Some(Err(error))) => return Err(error),
        (dir, None) => Some(beside(dir)),
        (dir, Some(Err(error))) => Some(beside(dir).with_note(error.cause)),
        (Some(dir), Some(Ok((file, _)))) if dir.join("problem.toml").exists() => {
            let file = files::name_of(&file);
            Some(
                beside(Some(dir))
                    .with_note(format!("it has a problem.toml, so {file} is not used")),
            )
        }
        (None, Some(Ok((file, examples)))) if examples.cases.is_empty() => {
            return Err(unusable(&file, Error::new("it has none with an expected output")));
        }
        (dir, Some(Ok((_, examples)))) => {
            let folder =
                beside(dir).with_examples(examples.name(), examples.settings, examples.cases);
            Some(examples.notes.into_iter().fold(folder, ProblemFolder::with_note))
        }
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_title_gives_a_name_that_is_one_plain_folder(title in r"(?s)([./\\ 가A-]|.){0,120}") {
            let settings = ProblemSettings { title: Some(title), ..ProblemSettings::default() };
            let name = Examples { settings, cases: Vec::new(), statement: None, notes: Vec::new() }.name();
            prop_assert!(name.starts_with(char::is_alphanumeric) && name.len() <= 200);
            prop_assert!(name.chars().all(|c| c.is_alphanumeric() || c == '-'));
        }

        #[test]
        fn a_readme_of_any_pieces_is_read_or_refused_in_one_line(
            text in r#"(Input:|Output:|입력|출력|입출력 예|<h5>|<pre>|</pre>|<table><tr><td>|<td>|<tr>|\*\*|```|\|-\||n = |\[|\]|"가"|"|1|,|null|\n|\n\n){0,25}"#,
        ) {
            let link = "<a href='https://leetcode.com/problems/a'>a</a>\n\n";
            let statement = Statement::read(&format!("{link}{text}"), Path::new("README.md"));
            match statement.map(|it| it?.into_examples(None, &Languages::built_in())) {
                Some(Ok(examples)) => prop_assert!(!examples.cases.is_empty()),
                Some(Err(error)) => prop_assert_eq!(error.to_string().lines().count(), 1),
                None => {}
            }
        }
    }
}

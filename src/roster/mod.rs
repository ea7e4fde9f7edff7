//! The people who are expected: a list of names, or what a learning system exports.

mod columns;
mod entry;
mod forms;
mod join;
mod names;
mod table;

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::files;
use crate::model::System;
pub use entry::{Entry, participant};
use table::Table;

pub struct Roster {
    pub path: PathBuf,
    pub form: Form,
    pub headings: Vec<String>,
    pub entries: Vec<Entry>,
    /// On the rows that name nobody.
    pub notes: Vec<String>,
}

/// Numbers are positions of columns.
pub enum Form {
    Plain,
    Canvas {
        /// Those that follow the name and say who someone is, under the headings that Canvas wants.
        identity: Vec<(&'static str, Option<usize>)>,
        /// The cells of the row "Points Possible".
        points: Vec<String>,
    },
    MoodleWorksheet(Worksheet),
    /// An export of a course's grades.
    MoodleGrades {
        identity: Vec<usize>,
    },
}

/// An assignment's grading worksheet.
pub struct Worksheet {
    pub identifier: usize,
    pub name: Option<usize>,
    pub grade: usize,
    /// `None` if it is graded on a scale of words.
    pub maximum: Option<f64>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let roster =
            forms::read(path, Table::read(path)?).map_err(|it| it.at(files::shown(path)))?;
        if roster.entries.is_empty() {
            return Err(Error::new(format!("the roster {} names nobody", files::shown(path)))
                .help("write one name on each line, or export the gradebook as CSV"));
        }
        Ok(roster)
    }

    /// The system whose downloads have the same ids.
    pub fn system(&self) -> Option<System> {
        match self.form {
            Form::Canvas { .. } => Some(System::Canvas),
            Form::MoodleWorksheet(_) => Some(System::Moodle),
            Form::Plain | Form::MoodleGrades { .. } => None,
        }
    }
}

/// With a decimal point or a decimal comma. A comma before three digits sets off thousands.
pub fn number_in(cell: &str) -> Option<f64> {
    let cell: String = cell.nfkc().filter(|it| !it.is_whitespace()).collect();
    let plain = match cell.rsplit_once(',') {
        Some((whole, fraction)) if fraction.len() < 3 => {
            format!("{}.{fraction}", whole.replace('.', ""))
        }
        _ => cell.replace(',', ""),
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

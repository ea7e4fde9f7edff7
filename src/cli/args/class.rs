//! The flags for a class.

use std::path::PathBuf;

use clap::Args;

use crate::plan::Expected;

#[derive(Args, Default)]
#[command(next_help_heading = "A class")]
pub struct ClassArgs {
    /// The people expected: a list of names, or a Canvas or Moodle export
    #[arg(long, value_name = "FILE", conflicts_with = "gradescope")]
    pub roster: Option<PathBuf>,
    /// Write everyone's marks, in the form that the roster's system imports
    #[arg(long, value_name = "FILE.csv")]
    pub gradebook: Option<PathBuf>,
    /// The Canvas assignment for the total [default: one for each problem]
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    pub assignment: Option<String>,
    /// Write a page for each person, with their own results only
    #[arg(long, value_name = "DIR")]
    pub feedback: Option<PathBuf>,
    /// Write one person's results for Gradescope
    #[arg(long, value_name = "FILE.json")]
    pub gradescope: Option<PathBuf>,
}

impl ClassArgs {
    pub fn wants_marks(&self) -> bool {
        self.gradebook.is_some() || self.feedback.is_some() || self.gradescope.is_some()
    }

    pub fn expected(&self) -> Expected {
        if self.gradescope.is_some() {
            Expected::OnePerson
        } else if self.roster.is_some() {
            Expected::Roster
        } else if self.wants_marks() {
            Expected::Class
        } else {
            Expected::Anything
        }
    }
}

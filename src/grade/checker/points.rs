//! Takes the points that a checker gave, on a problem with scores. The errors lack their subject.

use super::{CheckerCall, MESSAGE_LINES, testlib};
use crate::error::{Error, Result};
use crate::grade::award::{self, Ruling};
use crate::grade::failure::Failure;
use crate::model::{Award, TestlibUnit};
use crate::text;

impl CheckerCall<'_> {
    pub(super) fn kattis_points(&self) -> Result<Ruling> {
        let [score, multiplier] = ["score.txt", "score_multiplier.txt"]
            .map(|file| self.feedback_dir.join(file).exists().then(|| self.feedback(file)));
        let award = award::of_kattis(score.as_deref(), multiplier.as_deref())?;
        self.weigh(award, &self.kattis_message())
    }

    /// `None` if it gave a plain verdict.
    pub(super) fn testlib_points(
        &self,
        code: i32,
        stderr: &str,
        stdout: &str,
    ) -> Result<Option<Ruling>> {
        let line = testlib::first_verdict(stderr);
        let (award, said) = match award::of_testlib(line, code, self.checker.testlib_unit)? {
            Some(award) => (award, testlib::comment(line)),
            None if code == 0 && line.is_empty() => match self.cms_share(stderr, stdout)? {
                Some(share) => (Award::Share(share), stderr),
                None => return Ok(None),
            },
            None => return Ok(None),
        };
        if matches!(award, Award::Share(0.0) | Award::Points(0.0)) {
            let why = if said.is_empty() { "it gave no points" } else { said.trim() };
            let (role, why) = (self.checker.role.name(), text::first_lines(why, MESSAGE_LINES));
            return Ok(Some(Some(Failure::wrong(format!("{role}: {why}"))).into()));
        }
        self.weigh(Some(award), said).map(Some)
    }

    /// A lone number may be a share or a leftover of debugging, so it never passes unheeded.
    fn cms_share(&self, stderr: &str, stdout: &str) -> Result<Option<f64>> {
        match stdout.trim().parse::<f64>() {
            _ if self.checker.testlib_unit != TestlibUnit::Share => Ok(None),
            Ok(1.0) | Err(_) => Ok(None),
            Ok(_) if stderr.trim().is_empty() => {
                Err(Error::new("accepts with exit code 0, but prints a number")
                    .quoting(stdout)
                    .help("to give that share, say why on standard error; or else print nothing"))
            }
            Ok(share) => Ok(Some(share)),
        }
    }

    fn weigh(&self, award: Option<Award>, said: &str) -> Result<Ruling> {
        let said = text::first_lines(said.trim(), MESSAGE_LINES);
        award::weigh(award, self.worth, self.checker.role.name(), &said)
    }
}

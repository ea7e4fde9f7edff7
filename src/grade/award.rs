//! The points that a checker gives, and what they make of a case.

use super::failure::Failure;
use crate::error::{Error, Result};
use crate::model::units::{round_points, show_points};
use crate::model::{Award, TestlibUnit, Verdict, Worth};

pub const PARTIALLY_CORRECT: &str = "partially correct (";
/// What testlib adds to the exit code of `_pc(n)`, without TESTSYS and with it.
const PARTIAL_BASES: [i32; 2] = [0, 50];
pub const POINTS_EXIT_CODE: i32 = 7;

/// What a checker or an interactor decided. A part of the points is an award with a failure.
#[derive(Default)]
pub struct Ruling {
    pub award: Option<Award>,
    pub failure: Option<Failure>,
}

impl Ruling {
    pub fn rejects(&self) -> bool {
        self.failure.is_some() && self.award.is_none()
    }
}

impl From<Option<Failure>> for Ruling {
    fn from(failure: Option<Failure>) -> Self {
        Self { award: None, failure }
    }
}

// The errors here lack their subject, which is the checker.

/// From the texts of score.txt and score_multiplier.txt.
pub fn of_kattis(score: Option<&str>, multiplier: Option<&str>) -> Result<Option<Award>> {
    match (score, multiplier) {
        (None, None) => Ok(None),
        (Some(score), None) => Ok(Some(Award::Points(number(score)?))),
        (None, Some(multiplier)) => Ok(Some(Award::Share(number(multiplier)?))),
        (Some(_), Some(_)) => Err(Error::new("wrote both score.txt and score_multiplier.txt")),
    }
}

/// `line` is the one in which it gave its verdict. Its exit code must bear that out.
pub fn of_testlib(line: &str, code: i32, unit: TestlibUnit) -> Result<Option<Award>> {
    if let Some(rest) = line.strip_prefix("points ")
        && [0, POINTS_EXIT_CODE].contains(&code)
    {
        let number = number(rest.split_whitespace().next().unwrap_or_default())?;
        return Ok(Some(match unit {
            TestlibUnit::Share => Award::Share(number),
            TestlibUnit::Percent => Award::Share(number / 100.0),
            TestlibUnit::Points => Award::Points(number),
        }));
    }
    let percent = line.strip_prefix(PARTIALLY_CORRECT).and_then(|rest| rest.split_once(')'));
    match percent.and_then(|(digits, _)| digits.parse::<u8>().ok()).map(i32::from) {
        Some(percent) if PARTIAL_BASES.contains(&(code - percent)) => {
            if percent > 0 && unit != TestlibUnit::Share {
                let cause = "gave points by `_pc`, whose scale a Polygon package does not state";
                return Err(Error::new(cause).help("give them by `quitp`"));
            }
            Ok(Some(Award::Share(f64::from(percent) / 100.0)))
        }
        _ => Ok(None),
    }
}

fn number(text: &str) -> Result<f64> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| Error::new("gave a score that is not a number").quoting(text))
}

/// For a checker that did not reject, on a problem with scores. `said` is its message.
pub fn weigh(award: Option<Award>, worth: Worth, role: &str, said: &str) -> Result<Ruling> {
    let out_of = |points, full| format!("{} of {} points", show_points(points), show_points(full));
    let (award, part) = match (award, worth) {
        (None, Worth::Unbounded) | (Some(Award::Share(_)), Worth::Unbounded) => {
            return Err(Error::new("wrote no score.txt, which a score with no maximum needs"));
        }
        (None, _) | (_, Worth::Ignored | Worth::Unscored) => return Ok(Ruling::default()),
        (Some(_), Worth::AllOrNothing) => {
            return Err(Error::new("gave a score for a case of a pass-fail group")
                .help("set the group's score_aggregation to min or sum"));
        }
        (Some(Award::Share(share)), _) if !(0.0..=1.0).contains(&share) => {
            let percent = show_points(share * 100.0);
            return Err(Error::new(format!("gave {percent}% of the points"))
                .help("it must give a share from none to all, such as 0.5"));
        }
        (Some(award @ Award::Share(share)), _) => {
            (award, (share < 1.0).then(|| format!("{}% of the points", show_points(share * 100.0))))
        }
        (Some(Award::Points(points)), Worth::OutOf(full)) => {
            // A checker that prints a third of 100 cannot be exact.
            let points = if (points - full).abs() < 1e-5 { full } else { points };
            if !(0.0..=full).contains(&points) {
                return Err(Error::new(format!("gave {}", out_of(points, full))));
            }
            let share = if points < full { points / full } else { 1.0 };
            (Award::Share(share), (points < full).then(|| out_of(points, full)))
        }
        (Some(Award::Points(points)), Worth::Unbounded) if points < 0.0 => {
            return Err(Error::new(format!("gave {points} points, which is below 0")));
        }
        (Some(award @ Award::Points(points)), Worth::Open { full: Some(full) }) => {
            (award, (round_points(points) < round_points(full)).then(|| out_of(points, full)))
        }
        (Some(award), Worth::Open { full: None } | Worth::Unbounded) => (award, None),
    };
    let message = |part| match said {
        "" => format!("{role}: it gave {part}"),
        said => format!("{role}: it gave {part}: {said}"),
    };
    let failure = part.map(|part| Failure::new(Verdict::PartlyAccepted, message(part)));
    Ok(Ruling { award: Some(award), failure })
}

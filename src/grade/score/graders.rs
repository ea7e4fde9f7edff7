//! The graders of legacy Kattis packages, which make one result of a group's.

use crate::error::{Error, Result};
use crate::grade::crash::stderr_to_show;
use crate::grade::produce::read_all;
use crate::grade::{PreparedProblem, Worker};
use crate::model::{Cancel, Data, GraderFlags, Verdict, VerdictMode};
use crate::process::{Budget, Input, RunRequest};
use crate::text;

/// The format's codes, from the worst verdict to the best.
const CODES: [(Verdict, &str); 4] = [
    (Verdict::RuntimeError, "RTE"),
    (Verdict::TimeLimit, "TLE"),
    (Verdict::WrongAnswer, "WA"),
    (Verdict::Accepted, "AC"),
];

/// What a case or a group comes to. A part of the points is an AC here, and SKIP is for what
/// would have been one had all of it been run.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub verdict: Verdict,
    pub points: f64,
}

impl Outcome {
    pub const SKIPPED: Self = Self { verdict: Verdict::Skipped, points: 0.0 };

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// Its position in `CODES`.
    fn rank(&self) -> usize {
        let verdict = match self.verdict {
            Verdict::MemoryLimit => Verdict::RuntimeError,
            Verdict::Accepted | Verdict::TimeLimit | Verdict::RuntimeError => self.verdict,
            _ => Verdict::WrongAnswer,
        };
        CODES.iter().take_while(|(known, _)| *known != verdict).count()
    }
}

pub fn default_grader(flags: GraderFlags, members: &[Outcome]) -> Outcome {
    let members = flags.counted(members);
    let mut errors = members.iter().filter(|member| !member.is_accepted());
    let error = match flags.verdict {
        _ if flags.accept_if_any_accepted && members.iter().any(Outcome::is_accepted) => None,
        VerdictMode::AlwaysAccept => None,
        VerdictMode::FirstError => errors.next(),
        VerdictMode::WorstError => errors.min_by_key(|member| member.rank()),
    };
    let points: Vec<_> = members.iter().map(|member| member.points).collect();
    let verdict = error.map_or(Verdict::Accepted, |error| error.verdict);
    Outcome { verdict, points: flags.score.apply(&points) }
}

impl Worker<'_> {
    pub(super) fn ask_grader(
        &mut self,
        prepared: &PreparedProblem,
        args: &[String],
        members: &[Outcome],
        cancel: &Cancel,
    ) -> Result<Outcome> {
        let grader = prepared.custom_grader.as_ref().expect("a loader requires the grader");
        let line = |member: &Outcome| format!("{} {}\n", CODES[member.rank()].1, member.points);
        let input = Data::of(members.iter().map(line).collect::<String>().as_bytes());
        grader.footing.look();
        let request = RunRequest::new(&grader.launch, Budget::new(grader.limits), cancel);
        let (outcome, printed) =
            self.run_tool(&request.with_args(args), Input::of(&input, false)?, read_all)?;

        let printed = text::escape_invalid(&printed);
        let fault = match parse(&printed) {
            _ if !outcome.usage.succeeded() => outcome.usage.describe(&grader.limits),
            Some(graded) => return Ok(graded),
            None => format!("printed `{}`", text::clip(&text::first_lines(&printed, 1), 40)),
        };
        grader.footing.require_intact()?;
        outcome.require_fair(&printed)?;
        Err(Error::new(format!("the grader {} {fault}", grader.shown_name()))
            .quoting(&stderr_to_show(grader, &outcome.stderr.text()))
            .help("it must exit with 0, and print AC, WA, TLE or RTE and then a score"))
    }
}

fn parse(printed: &str) -> Option<Outcome> {
    let [code, points] = printed.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let &(verdict, _) = CODES.iter().find(|(_, known)| *known == code)?;
    Some(Outcome { verdict, points: points.parse().ok().filter(|it: &f64| it.is_finite())? })
}

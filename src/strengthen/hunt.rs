//! Tries the suspects on the problem's cases, and then the survivors on new inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::choose::{Find, confirm};
use super::frontier::Frontier;
use super::round::{Played, Round, Survivors};
use super::subject::{Subject, Suspect};
use super::supply::Supply;
use super::{Options, Progress};
use crate::error::{Error, Result};
use crate::grade::Worker;
use crate::model::{Cancel, Case, Verdict};
use crate::stress::{Afresh, Jury};

/// Rounds and teams start small, because at first nearly every case catches something.
const LARGEST_ROUND: usize = 96;
const LARGEST_TEAM: usize = 64;
/// More teams would try each variant more often, on fewer inputs.
const MOST_TEAMS: usize = 5;
/// An input is changed further if it reaches a survivor that has had fewer tries than this.
const FEW_TRIES: usize = 3;
/// So many runs in a row without a new input show that there are no more.
const MOST_IDLE_RUNS: usize = 2000;
/// The time that a hunt may spend to see whether slow variants break the real limit.
const TIME_FOR_SLOW: Duration = Duration::from_secs(6);

pub struct Hunt<'a> {
    jury: &'a Jury<'a>,
    pub subjects: &'a [Subject],
    options: &'a Options,
    pub survivors: Survivors,
    /// By the problem's own cases.
    pub caught: BTreeSet<Suspect>,
    /// Survivors that an input made far slower, and that were not seen to break the limit.
    pub slower: BTreeSet<Suspect>,
    pub finds: Vec<Find>,
    /// The subjects whose original has passed a case.
    pub sound: BTreeSet<usize>,
    pub has_tried_cases: bool,
    /// How many inputs were asked for, and on how many the survivors were tried.
    pub runs: usize,
    pub inputs: usize,
    pub notes: Vec<String>,
    frontier: Frontier,
    time_for_slow: Duration,
}

impl<'a> Hunt<'a> {
    pub fn new(
        jury: &'a Jury,
        subjects: &'a [Subject],
        options: &'a Options,
        notes: Vec<String>,
    ) -> Self {
        let suspects = subjects.iter().enumerate().flat_map(|(subject, it)| {
            it.variants().into_iter().map(move |variant| (Suspect { subject, variant }, 0))
        });
        Self {
            jury,
            subjects,
            options,
            survivors: suspects.collect(),
            caught: BTreeSet::new(),
            slower: BTreeSet::new(),
            finds: Vec::new(),
            sound: BTreeSet::new(),
            has_tried_cases: false,
            runs: 0,
            inputs: 0,
            notes,
            frontier: Frontier::default(),
            time_for_slow: TIME_FOR_SLOW,
        }
    }

    pub fn run(&mut self, cancel: &Cancel, tell: &dyn Fn(Progress)) -> Result<()> {
        self.try_cases(cancel, tell)?;
        tell(Progress::Survived(self.listed_survivors()));
        let mut supply = Supply::new(self.jury, self.options.seed)?;
        let hunted = self.try_inputs(&mut supply, cancel, tell);
        if let Some(why) = supply.first_flaw {
            let why: Error = why.without_quotes();
            self.notes.push(format!("dropped {} inputs; the first: {why}", supply.dropped));
        }
        hunted
    }

    fn try_cases(&mut self, cancel: &Cancel, tell: &dyn Fn(Progress)) -> Result<()> {
        let mut cases = self.jury.prepared.problem.cases.clone();
        cases.sort_by_cached_key(|case| (!case.sample, case.input.preview().bytes));
        let mut done = 0;
        while done < cases.len() {
            tell(Progress::TryingCases { done, all: cases.len() });
            let round = &cases[done..cases.len().min(done + done.clamp(1, LARGEST_ROUND))];
            let played = self.play(round, done, usize::MAX, cancel)?;
            for (_, suspect, _) in played.failures {
                self.survivors.remove(&suspect);
                self.caught.insert(suspect);
            }
            done += round.len();
        }
        self.has_tried_cases = true;
        Ok(())
    }

    fn try_inputs(
        &mut self,
        supply: &mut Supply,
        cancel: &Cancel,
        tell: &dyn Fn(Progress),
    ) -> Result<()> {
        let (last, mut last_new) = (self.options.runs.unwrap_or(usize::MAX), 0);
        while supply.has_inputs()
            && !self.survivors.is_empty()
            && self.runs < last.min(last_new + MOST_IDLE_RUNS)
        {
            let end = last.min(self.runs + (self.runs / 4).clamp(4, LARGEST_ROUND));
            supply.follow(self.frontier.leaders())?;
            let cases = supply.make(self.runs..end, cancel)?;
            let tries_before = self.survivors.clone();
            let played = self.play(
                &cases,
                self.runs + self.jury.prepared.problem.cases.len(),
                MOST_TEAMS,
                cancel,
            )?;

            // With one of each round, changes go on from changes even while nothing is found.
            for case in
                notable_cases(&played, &tries_before).into_iter().chain(cases.len().checked_sub(1))
            {
                supply.keep_as_parent(&cases[case])?;
            }
            self.take_failures(&cases, &played, cancel)?;

            (self.runs, self.inputs) = (end, self.inputs + cases.len());
            last_new = if cases.is_empty() { last_new } else { end };
            tell(Progress::Hunting { inputs: self.inputs, finds: self.finds.len() });
        }
        Ok(())
    }

    /// `earlier` is how many cases the survivors have come through.
    fn play(
        &mut self,
        cases: &[Case],
        earlier: usize,
        most_teams: usize,
        cancel: &Cancel,
    ) -> Result<Played> {
        let most_members = earlier.clamp(1, LARGEST_TEAM);
        // Smaller teams are more, so that as many variants play.
        let most_teams = most_teams.saturating_mul(LARGEST_TEAM / most_members);
        let round =
            Round { jury: self.jury, subjects: self.subjects, cases, most_members, most_teams };
        let mut played = round.play(&self.survivors, &self.frontier, cancel)?;
        self.frontier.advance(self.subjects, cases, &played.reached);
        self.sound.extend(&played.sound);
        for (_, suspect, _) in
            played.failures.extract_if(.., |failure| failure.2 == Verdict::JudgeError)
        {
            self.survivors.remove(&suspect);
            let path = &self.subjects[suspect.subject].path;
            let why = "it gets a judge error, which `judge run` or `judge stress` explains";
            self.notes.push(format!("{path} is left out: {why}"));
        }
        for (_, suspect) in &played.tried {
            self.survivors.entry(*suspect).and_modify(|tries| *tries += 1);
        }
        Ok(played)
    }

    /// Turns the failures of a round into finds, once they are beyond doubt.
    fn take_failures(&mut self, cases: &[Case], played: &Played, cancel: &Cancel) -> Result<()> {
        let mut claims = BTreeMap::<usize, BTreeMap<_, _>>::new();
        for &(case, suspect, verdict) in &played.failures {
            let subject = &self.subjects[suspect.subject];
            if verdict == Verdict::TimeLimit && subject.schema().is_some() {
                self.survivors.remove(&suspect);
                self.slower.insert(suspect);
                let Some(left) = self.time_for_slow.checked_sub(subject.time_limit()) else {
                    continue;
                };
                self.time_for_slow = left;
            }
            claims.entry(case).or_default().insert(suspect, verdict);
        }
        let claims: Vec<_> = claims.into_iter().collect();
        let checked =
            self.jury.grader.map(&claims, cancel, |worker, (case, failures), cancel| {
                self.check(&cases[*case], failures, worker, cancel)
            })?;
        for (find, caught) in checked {
            for suspect in caught.iter().chain(find.iter().flat_map(|find| find.exposed.keys())) {
                self.survivors.remove(suspect);
                self.slower.remove(suspect);
            }
            self.caught.extend(caught);
            self.finds.extend(find);
        }
        Ok(())
    }

    /// What of `failures` fresh processes bear out, and the suspects that a case catches after all.
    fn check(
        &self,
        case: &Case,
        failures: &BTreeMap<Suspect, Verdict>,
        worker: &mut Worker,
        cancel: &Cancel,
    ) -> Result<(Option<Find>, Vec<Suspect>)> {
        let Some(Afresh { case, .. }) = self.jury.answer_afresh(case, worker, cancel)? else {
            return Ok((None, Vec::new()));
        };
        let mut exposed = confirm(self.jury, self.subjects, &case, failures, worker, cancel)?;
        let mut caught = Vec::new();
        // One is enough to show that the cases lack this input.
        while let Some((&suspect, _)) = exposed.last_key_value()
            && self.is_caught_alone(suspect, worker, cancel)?
        {
            exposed.remove(&suspect);
            caught.push(suspect);
        }
        Ok(((!exposed.is_empty()).then_some(Find { case, exposed, is_shrunk: false }), caught))
    }

    /// In a team, another variant may have made up for this one.
    fn is_caught_alone(
        &self,
        suspect: Suspect,
        worker: &mut Worker,
        cancel: &Cancel,
    ) -> Result<bool> {
        let subject = &self.subjects[suspect.subject];
        for case in self.jury.prepared.problem.cases.iter().filter(|_| subject.schema().is_some()) {
            let verdict = subject.run(self.jury, worker, case, &[suspect.variant], None, cancel)?;
            // A case that the original is too slow for says nothing of its variants.
            if verdict != Verdict::Accepted
                && subject.run(self.jury, worker, case, &[], None, cancel)? == Verdict::Accepted
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Those that exposed a survivor, or were the first of their round to reach one that is seldom reached.
fn notable_cases(played: &Played, tries_before: &Survivors) -> BTreeSet<usize> {
    let mut first_tries = BTreeMap::new();
    for &(case, suspect) in played.tried.iter().filter(|(_, it)| tries_before[it] < FEW_TRIES) {
        first_tries.entry(suspect).or_insert(case);
    }
    first_tries.into_values().chain(played.failures.iter().map(|(case, ..)| *case)).collect()
}

//! Adds a submission's cases up, group by group.

use std::collections::HashMap;
use std::sync::Arc;

use super::graders::{Outcome, default_grader};
use crate::error::{Error, Result};
use crate::model::units::{round_points, show_points};
use crate::model::{
    Award, CaseResult, GroupGrader, Member, Message, Rule, Score, ScoreGroup, ScoreMode, Scoring,
    SubtaskResult, Verdict,
};

pub struct Tally<'a> {
    scoring: &'a Scoring,
    cases: &'a mut [CaseResult],
    /// Of the cases that were selected.
    positions: HashMap<Arc<str>, usize>,
    /// For each group, one that it needs and that was not passed.
    unmet: Vec<Option<usize>>,
    /// Of the groups so far.
    outcomes: Vec<Outcome>,
}

impl<'a> Tally<'a> {
    /// Also gives the cases their points, and the verdict PA to those that cost a group some.
    pub fn of(
        scoring: &'a Scoring,
        cases: &'a mut [CaseResult],
        mut custom_grader: impl FnMut(&[String], &[Outcome]) -> Result<Outcome>,
    ) -> Result<Score> {
        let positions = cases.iter().map(|case| Arc::clone(&case.name)).zip(0..).collect();
        let mut tally = Self { scoring, cases, positions, unmet: Vec::new(), outcomes: Vec::new() };
        tally.find_unmet_needs();
        for (index, group) in scoring.groups.iter().enumerate() {
            let outcome = match tally.unmet[index] {
                Some(_) => {
                    tally.void(&group.members);
                    Outcome::SKIPPED
                }
                None => tally.add_up(group, &mut custom_grader)?,
            };
            require_in_range(group, outcome)?;
            tally.blame_shortfall(group, outcome);
            tally.outcomes.push(outcome);
        }
        Ok(tally.score())
    }

    fn case(&self, name: &str) -> Option<&CaseResult> {
        self.positions.get(name).map(|&position| &self.cases[position])
    }

    fn verdict_of(&self, name: &str) -> Verdict {
        self.case(name).map_or(Verdict::Skipped, |case| case.verdict)
    }

    fn find_unmet_needs(&mut self) {
        let groups = &self.scoring.groups;
        let has_passed = |group| {
            self.scoring.cases_in(group).iter().all(|it| self.verdict_of(it) == Verdict::Accepted)
        };
        let mut passed: Vec<_> = groups.iter().map(has_passed).collect();
        let unmet_of = |passed: &[bool], group: &ScoreGroup| {
            group.needs.iter().copied().find(|&needed| !passed[needed])
        };
        while let Some(index) =
            (0..groups.len()).find(|&it| passed[it] && unmet_of(&passed, &groups[it]).is_some())
        {
            passed[index] = false;
        }
        self.unmet = groups.iter().map(|group| unmet_of(&passed, group)).collect();
    }

    fn add_up(
        &mut self,
        group: &ScoreGroup,
        custom_grader: &mut impl FnMut(&[String], &[Outcome]) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let breaks = matches!(&group.rule, Rule::Graded(grading) if grading.breaks);
        let mut members = Vec::new();
        for member in &group.members {
            let outcome = self.outcome_of(member, &group.rule);
            members.push(outcome);
            if breaks && outcome.verdict.is_failure() {
                break;
            }
        }
        self.void(&group.members[members.len()..]);
        if members.iter().all(|member| member.verdict == Verdict::Skipped && member.points == 0.0) {
            return Ok(Outcome::SKIPPED);
        }

        let points: Vec<_> = members.iter().map(|member| member.points).collect();
        let first_error = members.iter().find(|member| !member.is_accepted());
        let verdict = first_error.map_or(Verdict::Accepted, |member| member.verdict);
        let outcome = match &group.rule {
            Rule::Sum => Outcome { verdict, points: ScoreMode::Sum.apply(&points) },
            Rule::Min => Outcome { verdict, points: ScoreMode::Min.apply(&points) },
            Rule::AllOrNothing => {
                let points = group.max_score.filter(|_| verdict == Verdict::Accepted);
                Outcome { verdict, points: points.unwrap_or(0.0) }
            }
            Rule::Graded(grading) => match &grading.grader {
                GroupGrader::Default(flags) => default_grader(*flags, &members),
                GroupGrader::Custom(args) => custom_grader(args, &members)?,
            },
        };
        Ok(Outcome { points: round_points(outcome.points), ..outcome })
    }

    /// Notes on a case what it earned in the first group that gives it points of its own.
    fn outcome_of(&mut self, member: &Member, rule: &Rule) -> Outcome {
        let (name, full) = match member {
            Member::Group(inner) => return self.outcomes[*inner],
            Member::Case { name, points } => (name, *points),
        };
        let Some(&position) = self.positions.get(name) else { return Outcome::SKIPPED };
        let case = &mut self.cases[position];
        let points = match (case.verdict, case.award, rule) {
            (Verdict::Skipped, _, _) => return Outcome::SKIPPED,
            (verdict, _, Rule::Graded(grading)) if verdict.is_rejection() => grading.reject_score,
            (verdict, _, _) if verdict.is_rejection() => 0.0,
            (_, Some(Award::Points(_)), Rule::Sum | Rule::Min) if full == Some(0.0) => 0.0,
            (_, Some(Award::Points(points)), _) => points,
            (_, Some(Award::Share(share)), _) => share * full.unwrap_or(0.0),
            (_, None, _) => full.unwrap_or(0.0),
        };
        if *rule == Rule::Sum || case.award.is_some() {
            case.points.get_or_insert(round_points(points));
        }
        let verdict = if case.verdict.is_rejection() { case.verdict } else { Verdict::Accepted };
        Outcome { verdict, points }
    }

    /// Takes back the scores of the groups among `members`, which turn out not to count.
    fn void(&mut self, members: &[Member]) {
        for member in members {
            if let Member::Group(inner) = *member {
                self.outcomes[inner] = Outcome::SKIPPED;
                self.void(&self.scoring.groups[inner].members);
            }
        }
    }

    /// Where only a grader knows what a checker's points are worth, a group can fall short with
    /// every case an AC. Its worst cases are then the partly accepted ones.
    fn blame_shortfall(&mut self, group: &'a ScoreGroup, outcome: Outcome) {
        let Some(most) = group.max_score.filter(|&most| outcome.points < round_points(most)) else {
            return;
        };
        let counted = self.counted_cases(&group.members, &group.rule);
        if !outcome.is_accepted()
            || counted.iter().any(|it| self.verdict_of(it) != Verdict::Accepted)
        {
            return;
        }
        let given = |name: &&Arc<str>| match self.case(name)?.award? {
            Award::Points(points) => Some((self.positions[*name], points)),
            Award::Share(_) => None,
        };
        let given: Vec<_> = counted.iter().filter_map(given).collect();
        let worst = given.iter().map(|&(_, points)| points).reduce(f64::min);
        for (position, points) in given.into_iter().filter(|&(_, points)| Some(points) == worst) {
            let [points, got, most] = [points, outcome.points, most].map(show_points);
            let case = &mut self.cases[position];
            case.verdict = Verdict::PartlyAccepted;
            case.message = Some(Message::Text(format!(
                "the checker scores it {points}, and so {} gets {got} of {most} points",
                group.name
            )));
            if case.hidden {
                case.conceal();
            }
        }
    }

    /// Those below `members` that can earn points.
    fn counted_cases(&self, members: &'a [Member], rule: &Rule) -> Vec<&'a Arc<str>> {
        let members = match rule {
            Rule::Graded(grading) => match grading.grader {
                GroupGrader::Default(flags) => flags.counted(members),
                GroupGrader::Custom(_) => members,
            },
            _ => members,
        };
        let cases = members.iter().flat_map(|member| match member {
            Member::Case { name, .. } => vec![name],
            Member::Group(inner) => match &self.scoring.groups[*inner] {
                ScoreGroup { max_score: Some(0.0), .. } => Vec::new(),
                inner => self.counted_cases(&inner.members, &inner.rule),
            },
        });
        cases.collect()
    }

    fn score(&self) -> Score {
        let groups = &self.scoring.groups;
        let whole = self.outcomes.last().copied().unwrap_or(Outcome::SKIPPED);
        let is_graded = groups.last().is_some_and(|group| matches!(group.rule, Rule::Graded(_)));
        // The format ignores the score of a submission that its grader rejects.
        let points = if is_graded && whole.verdict.is_failure() { 0.0 } else { whole.points };
        let is_sound = self.cases.iter().all(|case| case.verdict != Verdict::JudgeError);
        let subtasks = (0..groups.len()).filter(|&index| groups[index].is_subtask);
        Score {
            points: is_sound.then_some(points),
            max_score: self.scoring.max_score(),
            lower_is_better: self.scoring.lower_is_better,
            subtasks: subtasks.map(|index| self.subtask(index)).collect(),
            graded_as: is_graded.then_some(whole.verdict),
        }
    }

    fn subtask(&self, index: usize) -> SubtaskResult {
        let (groups, outcome) = (&self.scoring.groups, self.outcomes[index]);
        let names = self.scoring.cases_in(&groups[index]);
        let first = |is_wanted: fn(Verdict) -> bool| {
            names.iter().find(|name| is_wanted(self.verdict_of(name))).copied()
        };
        let is_whole = first(|verdict| verdict == Verdict::Skipped).is_none()
            && outcome.verdict != Verdict::Skipped;
        let case = first(Verdict::is_rejection).or(first(Verdict::is_failure).filter(|_| is_whole));
        let verdict = match case {
            Some(name) => self.verdict_of(name),
            None if is_whole => outcome.verdict,
            None => Verdict::Skipped,
        };
        let unmet = self.unmet[index].or(self.unmet[groups.len() - 1]);
        SubtaskResult {
            name: groups[index].name.clone(),
            points: outcome.points,
            max_score: groups[index].max_score,
            verdict,
            case: case.cloned(),
            needs: unmet.map(|needed| groups[needed].name.clone()),
        }
    }
}

fn require_in_range(group: &ScoreGroup, outcome: Outcome) -> Result<()> {
    let [least, most] = [group.range.start(), group.range.end()].map(|&it| round_points(it));
    // A legacy grader may give a rejected group any score.
    let is_exempt = matches!(group.rule, Rule::Graded(_)) && !outcome.is_accepted();
    if is_exempt || (least..=most).contains(&outcome.points) {
        return Ok(());
    }
    let cause = format!(
        "{} gets {} points, which is outside its range of {least} to {most}",
        group.name, outcome.points
    );
    Err(Error::new(cause).help("mend the package's scores; no submission is at fault"))
}

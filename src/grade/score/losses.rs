//! Which cases can no longer change a score.
//!
//! A failure only ever rules out cases that come after it. So the cases that are skipped in the end
//! are the same in whatever order the results came.

use std::collections::HashMap;

use crate::model::{
    Award, Case, CaseResult, GroupGrader, Member, Rule, ScoreGroup, Scoring, VerdictMode,
};

pub struct Losses<'a> {
    groups: &'a [ScoreGroup],
    /// For each case, the groups that it is a member of.
    groups_of: Vec<Vec<usize>>,
    /// For each group, the position of the case after which nothing in it counts.
    lost_at: Vec<usize>,
}

impl<'a> Losses<'a> {
    pub fn new(scoring: &'a Scoring, cases: &[Case]) -> Self {
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, group) in scoring.groups.iter().enumerate() {
            for member in &group.members {
                if let Member::Case { name, .. } = member {
                    by_name.entry(name).or_default().push(index);
                }
            }
        }
        let groups_of = cases.iter().map(|case| by_name.remove(&*case.name).unwrap_or_default());
        let lost_at = vec![usize::MAX; scoring.groups.len()];
        Self { groups: &scoring.groups, groups_of: groups_of.collect(), lost_at }
    }

    pub fn skips(&self, position: usize) -> bool {
        let groups = &self.groups_of[position];
        !groups.is_empty() && groups.iter().all(|&group| self.lost_at[group] < position)
    }

    pub fn record(&mut self, position: usize, result: &CaseResult) {
        if !result.verdict.is_failure() {
            return;
        }
        let mut lost = Vec::new();
        for &group in &self.groups_of[position] {
            lost.extend(self.groups_needing(group));
            let earned_nothing = result.award == Some(Award::Share(0.0));
            if result.verdict.is_rejection()
                || (earned_nothing && self.groups[group].rule == Rule::Min)
            {
                lost.extend(self.ended_by_rejection_in(group));
            }
        }
        while let Some(group) = lost.pop() {
            if self.lost_at[group] > position {
                self.lost_at[group] = position;
                lost.extend(self.groups[group].inner_groups().chain(self.groups_needing(group)));
            }
        }
    }

    fn groups_needing(&self, needed: usize) -> impl Iterator<Item = usize> {
        (0..self.groups.len()).filter(move |&group| self.groups[group].needs.contains(&needed))
    }

    /// The outermost group that a rejected member of `group` ends.
    fn ended_by_rejection_in(&self, group: usize) -> Option<usize> {
        let is_rejected_too = match &self.groups[group].rule {
            Rule::Sum => return None,
            Rule::Min | Rule::AllOrNothing => true,
            Rule::Graded(grading) if !grading.breaks => return None,
            Rule::Graded(grading) => matches!(
                grading.grader,
                GroupGrader::Default(flags) if flags.verdict != VerdictMode::AlwaysAccept
                    && !flags.accept_if_any_accepted
            ),
        };
        let outer = self.groups.iter().position(|it| it.inner_groups().any(|inner| inner == group));
        let outer = outer.filter(|_| is_rejected_too);
        outer.and_then(|outer| self.ended_by_rejection_in(outer)).or(Some(group))
    }
}

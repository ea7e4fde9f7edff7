//! The scores of a legacy package, where a grader makes each group's result.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::groups::{Item, Scores, TestGroup};
use super::metadata::{Package, words_of};
use super::{domjudge, programs_in};
use crate::error::{Error, Result};
use crate::model::units::round_points;
use crate::model::{
    GraderFlags, Grading, GroupGrader, JuryProgram, Member, Rule, ScoreGroup, ScoreMode,
    VerdictMode, Worth,
};

/// The keys of a testdata.yaml that bear on scores.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Settings {
    on_reject: Option<Value>,
    grading: Option<Value>,
    grader_flags: Option<Value>,
    accept_score: Option<Value>,
    reject_score: Option<Value>,
    range: Option<Value>,
}

impl Settings {
    fn inheriting(&self, outer: &Self) -> Self {
        let either = |own: &Option<Value>, outer: &Option<Value>| own.clone().or(outer.clone());
        Self {
            on_reject: either(&self.on_reject, &outer.on_reject),
            grading: either(&self.grading, &outer.grading),
            grader_flags: either(&self.grader_flags, &outer.grader_flags),
            accept_score: either(&self.accept_score, &outer.accept_score),
            reject_score: either(&self.reject_score, &outer.reject_score),
            range: either(&self.range, &outer.range),
        }
    }
}

struct Reader<'a> {
    dir: &'a Path,
    package: &'a Package,
    /// DOMjudge reads the same keys in a way of its own.
    is_domjudges: bool,
    scores: Scores,
}

pub fn read(dir: &Path, package: &Package, root: &TestGroup) -> Result<Scores> {
    let mut scores = Scores::default();
    scores.scoring.lower_is_better = package.lower_is_better;
    let is_domjudges = domjudge::has_its_score_labels(dir);
    let note = "it is scored as DOMjudge does, since its solutions have DOMjudge's labels";
    scores.notes.extend(is_domjudges.then(|| note.to_owned()));
    let mut reader = Reader { dir, package, is_domjudges, scores };
    reader.add(root, &Settings::default())?;
    reader.mark_subtasks();
    Ok(reader.scores)
}

impl Reader<'_> {
    fn add(&mut self, group: &TestGroup, outer: &Settings) -> Result<usize> {
        let own: Settings = group.settings(&self.package.constants)?;
        let mut settings = if self.is_domjudges { own.clone() } else { own.inheriting(outer) };
        // The flag is meant for the root, and would cost an inner group all its members but one.
        if group.name != "data" {
            let flags = settings.grader_flags.as_ref().map(words_of).unwrap_or_default();
            let flags = flags.into_iter().filter(|flag| flag != "ignore_sample");
            settings.grader_flags = Some(flags.collect());
        }
        let mut members = Vec::new();
        for item in &group.items {
            members.push(match item {
                Item::Group(inner) => Member::Group(self.add(inner, &settings)?),
                Item::Case(name) => Member::Case { name: Arc::clone(name), points: None },
            });
        }
        let scored = self.score_group(group, members, &settings, own.range.is_some());
        Ok(self.scores.scoring.add(scored.map_err(|error| group.blame(error))?))
    }

    fn score_group(
        &mut self,
        group: &TestGroup,
        members: Vec<Member>,
        settings: &Settings,
        has_own_range: bool,
    ) -> Result<ScoreGroup> {
        let rule = self.rule_of(group, settings)?;
        let mut scored = ScoreGroup::new(&group.name, members, rule, None);
        scored.range = range(settings.range.as_ref())?;
        let usual = if self.is_domjudges { 0.0 } else { 1.0 };
        let accept_score = number("accept_score", settings.accept_score.as_ref())?.unwrap_or(usual);
        let stated = Some(*scored.range.end()).filter(|most| has_own_range && most.is_finite());
        let worth = self.worth_in(&scored.rule, stated);
        for member in &mut scored.members {
            if let Member::Case { name, points } = member {
                *points = Some(accept_score);
                self.scores.worths.insert(Arc::clone(name), worth);
            }
        }
        if !self.package.lower_is_better {
            scored.max_score = stated.or_else(|| self.best_score(&scored));
        }
        Ok(scored)
    }

    fn rule_of(&mut self, group: &TestGroup, settings: &Settings) -> Result<Rule> {
        let words = settings.grader_flags.as_ref().map(words_of).unwrap_or_default();
        let breaks =
            choose("on_reject", settings.on_reject.as_ref(), ["break", "continue"])? == "break";
        let is_custom =
            choose("grading", settings.grading.as_ref(), ["default", "custom"])? == "custom";
        let reject_score = number("reject_score", settings.reject_score.as_ref())?.unwrap_or(0.0);
        if is_custom {
            self.require_grader()?;
            let grader = GroupGrader::Custom(words);
            return Ok(Rule::Graded(Grading { breaks, reject_score, grader }));
        }
        let mut flags = self.flags_of(&words);
        if !self.is_domjudges {
            let grader = GroupGrader::Default(flags);
            return Ok(Rule::Graded(Grading { breaks, reject_score, grader }));
        }
        // There, `accept_score` is for a group as a whole, a rejected group's points count too, and
        // the samples' never do.
        if settings.accept_score.is_some() && group.groups().next().is_none() {
            return Ok(Rule::Min);
        }
        flags.verdict = VerdictMode::AlwaysAccept;
        flags.ignore_sample = group.name == "data";
        Ok(Rule::Graded(Grading {
            breaks: false,
            reject_score,
            grader: GroupGrader::Default(flags),
        }))
    }

    fn flags_of(&mut self, words: &[String]) -> GraderFlags {
        let mut flags = GraderFlags::default();
        for word in words {
            match word.as_str() {
                "worst_error" | "no_errors" => flags.verdict = VerdictMode::WorstError,
                "first_error" => flags.verdict = VerdictMode::FirstError,
                "always_accept" => flags.verdict = VerdictMode::AlwaysAccept,
                "sum" => flags.score = ScoreMode::Sum,
                "avg" => flags.score = ScoreMode::Average,
                "min" => flags.score = ScoreMode::Min,
                "max" => flags.score = ScoreMode::Max,
                "ignore_sample" => flags.ignore_sample = true,
                "accept_if_any_accepted" => flags.accept_if_any_accepted = true,
                _ => {
                    let note = format!("the default grader has no flag `{word}`, and ignores it");
                    if !self.scores.notes.contains(&note) {
                        self.scores.notes.push(note);
                    }
                }
            }
        }
        flags
    }

    fn require_grader(&mut self) -> Result<()> {
        match &programs_in(&self.dir.join("graders"))?[..] {
            [grader] => {
                self.scores.scoring.custom_grader =
                    Some(JuryProgram::new(grader.clone(), self.dir));
                Ok(())
            }
            graders => {
                let cause =
                    format!("`grading: custom` needs one grader, and there are {}", graders.len());
                Err(Error::new(cause)
                    .help("put it in graders/, with all of its files in one folder"))
            }
        }
    }

    /// A case's full points are known only where they are its group's.
    fn worth_in(&self, rule: &Rule, most: Option<f64>) -> Worth {
        let is_like_its_cases = matches!(
            rule,
            Rule::Graded(Grading { grader: GroupGrader::Default(flags), .. })
                if matches!(flags.score, ScoreMode::Min | ScoreMode::Average)
        );
        let is_known =
            is_like_its_cases && self.package.is("score") && !self.package.lower_is_better;
        Worth::Open { full: most.filter(|_| is_known) }
    }

    /// What it gets when all passes, if no program has a say in that.
    fn best_score(&self, group: &ScoreGroup) -> Option<f64> {
        let flags = match &group.rule {
            Rule::Graded(Grading { grader: GroupGrader::Default(flags), .. }) => *flags,
            Rule::Min => GraderFlags { score: ScoreMode::Min, ..GraderFlags::default() },
            _ => return None,
        };
        let validator_scores = self.package.is("score")
            || (self.is_domjudges && self.package.is("custom") && group.rule != Rule::Min);
        let best = flags.counted(&group.members).iter().map(|member| match member {
            Member::Group(inner) => self.scores.scoring.groups[*inner].max_score,
            Member::Case { points, .. } => points.filter(|_| !validator_scores),
        });
        Some(round_points(flags.score.apply(&best.collect::<Option<Vec<_>>>()?)))
    }

    /// They are the groups in secret, and the samples if those earn points.
    fn mark_subtasks(&mut self) {
        let groups = &mut self.scores.scoring.groups;
        let ignores_sample = matches!(
            groups.last().map(|root| &root.rule),
            Some(Rule::Graded(Grading { grader: GroupGrader::Default(flags), .. })) if flags.ignore_sample
        );
        let is_paid = |it: &ScoreGroup| it.name == "sample" && it.max_score != Some(0.0);
        let samples_count = !ignores_sample && groups.iter().any(is_paid);
        for group in groups {
            group.is_subtask = match group.name.split_once('/') {
                Some((outer, inner)) => outer == "secret" && !inner.contains('/'),
                None if group.name == "secret" => {
                    samples_count && group.inner_groups().count() == 0
                }
                None => samples_count && group.name == "sample",
            };
        }
    }
}

/// The first of the `choices` is the default.
fn choose(key: &str, value: Option<&Value>, choices: [&'static str; 2]) -> Result<&'static str> {
    let Some(word) = value.map(|value| words_of(value).join(" ")) else { return Ok(choices[0]) };
    choices.into_iter().find(|choice| *choice == word).ok_or_else(|| {
        Error::new(format!("`{key}: {word}` is unknown"))
            .help(format!("write {}", choices.join(" or ")))
    })
}

fn number(key: &str, value: Option<&Value>) -> Result<Option<f64>> {
    let Some(word) = value.map(|value| words_of(value).join(" ")) else { return Ok(None) };
    let number = word.parse().ok().filter(|number: &f64| number.is_finite());
    number.map(Some).ok_or_else(|| Error::new(format!("`{key}: {word}` is not a number")))
}

fn range(value: Option<&Value>) -> Result<RangeInclusive<f64>> {
    let words = value.map_or_else(|| vec!["-inf".to_owned(), "inf".to_owned()], words_of);
    match words.iter().map(|word| word.parse().ok()).collect::<Vec<Option<f64>>>()[..] {
        [Some(least), Some(most)] if least <= most => Ok(least..=most),
        _ => Err(Error::new(format!("`range: {}` is not a range", words.join(" ")))
            .help("write the least score and the most, such as 0 100")),
    }
}

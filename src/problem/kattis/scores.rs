//! The scores of a 2025-09 package, where secret and each of its groups name their aggregation.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::groups::{Item, Scores, TestGroup};
use super::metadata::{Package, words_of};
use crate::error::{Error, Result};
use crate::model::units::check_points;
use crate::model::{Member, Rule, ScoreGroup, Worth};

const USUAL_MAX_SCORE: f64 = 100.0;

/// The keys of a test_group.yaml that bear on scores.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    #[serde(alias = "score")]
    max_score: Value,
    #[serde(alias = "aggregation")]
    score_aggregation: Value,
    require_pass: Value,
    static_validation_score: Value,
    /// The drafts of the format had the keys in here.
    scoring: Option<Box<Settings>>,
}

struct Reader<'a> {
    package: &'a Package,
    has_validator: bool,
    scores: Scores,
    needs_static_validator: bool,
}

/// `None` if the score depends on a static validator.
pub fn read(package: &Package, root: &TestGroup, has_validator: bool) -> Result<Option<Scores>> {
    let scores = Scores::default();
    let mut reader = Reader { package, has_validator, scores, needs_static_validator: false };
    let samples = root.groups().find(|group| group.name == "sample").map(TestGroup::cases);
    let samples = samples.unwrap_or_default();
    reader.scores.worths.extend(samples.iter().map(|name| (Arc::clone(name), Worth::Ignored)));
    reader.scores.scoring.add(ScoreGroup::of_cases("sample", &samples, Rule::Sum, Some(0.0)));
    if let Some(secret) = root.groups().find(|group| group.name == "secret") {
        reader.add_secret(secret)?;
    }
    Ok((!reader.needs_static_validator).then_some(reader.scores))
}

impl Reader<'_> {
    fn add_secret(&mut self, secret: &TestGroup) -> Result<()> {
        let is_group =
            |item: &Item| matches!(item, Item::Group(it) if it.settings_file().is_some());
        let mut whole = self.group_of(secret, Rule::Sum, Some(USUAL_MAX_SCORE))?;
        if !secret.items.iter().any(is_group) {
            self.note_worths(secret, &whole)?;
        } else if secret.items.iter().all(is_group) {
            whole.members.clear();
            for group in secret.groups() {
                let subtask = self.subtask_of(group, whole.max_score.is_some())?;
                whole.members.push(Member::Group(self.scores.scoring.add(subtask)));
            }
        } else {
            return Err(secret.blame(
                Error::new("secret has both groups and cases that are in none")
                    .help("put every case in a folder that has a test_group.yaml"),
            ));
        }
        self.scores.scoring.add(whole);
        Ok(())
    }

    fn subtask_of(&mut self, group: &TestGroup, is_bounded: bool) -> Result<ScoreGroup> {
        let subtask = self.group_of(group, Rule::AllOrNothing, None)?;
        if is_bounded && subtask.max_score.is_none() {
            return Err(group.blame(
                Error::new("it has no max_score, and secret has one").help("give it a max_score"),
            ));
        }
        self.note_worths(group, &subtask)?;
        Ok(ScoreGroup { is_subtask: true, ..subtask })
    }

    /// With all the cases below it as its members.
    fn group_of(
        &mut self,
        group: &TestGroup,
        usual_rule: Rule,
        usual_most: Option<f64>,
    ) -> Result<ScoreGroup> {
        let mut settings: Settings = group.settings(&self.package.constants)?;
        self.needs_static_validator |= settings.static_validation_score.is_number();
        let settings = settings.scoring.take().map_or(settings, |draft| *draft);
        let read = || {
            let rule = aggregation(&settings.score_aggregation)?.unwrap_or(usual_rule);
            let most = match words_of(&settings.max_score).concat().as_str() {
                "" => usual_most,
                "unbounded" => None,
                word => Some(
                    check_points(word.parse().unwrap_or(f64::NAN))
                        .map_err(|error| error.about(format!("`max_score: {word}`")))?,
                ),
            };
            if rule == Rule::AllOrNothing && most.is_none() {
                return Err(Error::new("it is pass-fail, and has no max_score").help("give it one"));
            }
            Ok(ScoreGroup {
                range: 0.0..=most.unwrap_or(f64::INFINITY),
                needs: self.earlier_groups(&words_of(&settings.require_pass))?,
                ..ScoreGroup::of_cases(&group.name, &group.cases(), rule, most)
            })
        };
        read().map_err(|error| group.blame(error))
    }

    fn earlier_groups(&self, names: &[String]) -> Result<Vec<usize>> {
        let position = |name: &String| {
            let groups = &self.scores.scoring.groups;
            groups.iter().position(|group| group.name == name.trim_end_matches('/')).ok_or_else(
                || {
                    let earlier: Vec<_> = groups.iter().map(|group| group.name.as_str()).collect();
                    Error::new(format!("require_pass names `{name}`, which is no earlier group"))
                        .help(format!("choose from {}", earlier.join(", ")))
                },
            )
        };
        names.iter().map(position).collect()
    }

    fn note_worths(&mut self, group: &TestGroup, scored: &ScoreGroup) -> Result<()> {
        if scored.max_score.is_none() && !self.has_validator {
            return Err(group.blame(
                Error::new("its score is unbounded, and no output validator gives one")
                    .help("give it a max_score"),
            ));
        }
        for member in &scored.members {
            let Member::Case { name, points } = member else { continue };
            let worth = match scored.rule {
                Rule::AllOrNothing => Worth::AllOrNothing,
                _ => points.map_or(Worth::Unbounded, Worth::OutOf),
            };
            self.scores.worths.insert(Arc::clone(name), worth);
        }
        Ok(())
    }
}

fn aggregation(value: &Value) -> Result<Option<Rule>> {
    match words_of(value).concat().as_str() {
        "" => Ok(None),
        "pass-fail" => Ok(Some(Rule::AllOrNothing)),
        "sum" => Ok(Some(Rule::Sum)),
        "min" => Ok(Some(Rule::Min)),
        other => Err(Error::new(format!("`score_aggregation: {other}` is unknown"))
            .help("write pass-fail, sum or min")),
    }
}

//! `--shard K/N`: a fixed, balanced share of a run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::problems::LoadedProblem;
use super::{Assignment, Plan, PlanRequest};
use crate::cache::Key;
use crate::error::Result;
use crate::grade::{cases_digest, problem_digest, source_digest};
use crate::model::{SandboxMode, Shard, ShardStamp};

/// Keeps this shard's assignments, and returns the stamp by which `judge report` merges it.
pub fn take(
    shard: Shard,
    assignments: &mut Vec<Assignment>,
    plan: &Plan,
    request: &PlanRequest,
) -> ShardStamp {
    let stamp = ShardStamp {
        shard,
        submissions: assignments.len(),
        positions: positions_of(shard, assignments),
        inputs: digest_of_run(assignments, plan, request).to_string(),
        made_cases: BTreeMap::new(),
    };
    for (position, assignment) in std::mem::take(assignments).into_iter().enumerate() {
        if stamp.positions.binary_search(&position).is_ok() {
            assignments.push(assignment);
        }
    }
    stamp
}

/// A shard makes only the cases that it needs, so these are compared problem by problem.
pub fn record_cases(stamp: &mut ShardStamp, made: &[Rc<LoadedProblem>]) {
    for problem in made.iter().flat_map(|loaded| &loaded.problem) {
        let digest = cases_digest(&problem.cases).map(|key| key.to_string()).unwrap_or_default();
        stamp.made_cases.insert(problem.name.clone(), digest);
    }
}

/// Dealt out like cards, problem by problem, so that each shard gets its part of the slow ones.
fn positions_of(shard: Shard, assignments: &[Assignment]) -> Vec<usize> {
    let mut first_seen_at = HashMap::new();
    let mut deck = Vec::new();
    for (position, Assignment { problem, .. }) in assignments.iter().enumerate() {
        let cases = problem.usable().map_or(0, |problem| problem.case_names().count());
        let first_seen = *first_seen_at.entry(problem.folder.key()).or_insert(position);
        deck.push((Reverse(cases), first_seen, position));
    }
    deck.sort_unstable();
    let hand = deck.into_iter().skip(shard.index - 1).step_by(shard.count);
    let mut positions: Vec<_> = hand.map(|(_, _, position)| position).collect();
    positions.sort_unstable();
    positions
}

/// Everything that all shards must agree on.
fn digest_of_run(assignments: &[Assignment], plan: &Plan, request: &PlanRequest) -> Key {
    let selection = &request.selection;
    let (workspace, isolation) = (plan.grader.workspace, &plan.grader.isolation);
    let mut key = Key::new()
        .value((selection.cases, selection.stop, selection.skip_unmatched, &plan.skipped))
        .value((isolation.mode == SandboxMode::Off, isolation.runner, workspace.build_limits))
        .value(request.build)
        .value(workspace.languages().iter().collect::<Vec<_>>());
    // What cannot be read fails every shard alike, so it only has to be told from what can.
    let text_of = |digest: Result<Key>| digest.map(|key| key.to_string()).unwrap_or_default();
    let mut seen = HashSet::new();
    for Assignment { submission, problem } in assignments {
        if seen.insert(problem.folder.key()) {
            key = key.bytes(text_of(
                problem.usable().and_then(|problem| problem_digest(problem, workspace)),
            ));
        }
        key = key
            .bytes(&submission.path)
            .bytes(&problem.folder.name)
            .bytes(text_of(source_digest(&submission.source)));
    }
    key
}

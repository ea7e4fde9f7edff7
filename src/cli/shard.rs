//! `--shard K/N`: a fixed, balanced share of a run.

use std::cmp::Reverse;
use std::fmt::Debug;

use super::settle::Loaded;
use crate::cache::Key;
use crate::config::Workspace;
use crate::grade::{problem_digest, source_digest};
use crate::model::{Shard, ShardStamp, Submission};

/// Keeps this shard's submissions. `settings` is whatever else all shards must agree on.
pub fn take(
    shard: Shard,
    submissions: &mut Vec<(Submission, usize)>,
    problems: &Loaded,
    workspace: &Workspace,
    settings: impl Debug,
) -> ShardStamp {
    let digest = |key: anyhow::Result<Key>| key.map(|key| key.to_string()).ok();
    let languages: Vec<_> = workspace.languages().iter().collect();
    let mut inputs = Key::new().value((settings, languages, workspace.build_limits));
    for problem in problems {
        inputs = inputs
            .value(problem.as_ref().ok().map(|problem| digest(problem_digest(problem, workspace))));
    }
    for (submission, problem) in submissions.iter() {
        inputs =
            inputs.value((&submission.path, problem, digest(source_digest(&submission.source))));
    }

    // Dealt out problem by problem, so that each shard gets its part of the slow ones.
    let cases = |index: usize| problems[index].as_ref().map_or(0, |problem| problem.cases.len());
    let mut deck: Vec<usize> = (0..submissions.len()).collect();
    deck.sort_by_key(|&position| {
        (Reverse(cases(submissions[position].1)), submissions[position].1)
    });
    let mut positions: Vec<_> =
        deck.into_iter().skip(shard.index - 1).step_by(shard.count).collect();
    positions.sort_unstable();

    let all = submissions.len();
    *submissions = positions.iter().map(|&position| submissions[position].clone()).collect();
    ShardStamp { shard, submissions: all, positions, inputs: inputs.to_string() }
}

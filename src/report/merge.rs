//! Joins saved reports into the report of one run. A lost job must never look like a pass.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use super::json;
use crate::files;
use crate::model::{Report, ShardStamp, Summary};

/// Whatever is wrong becomes one of the report's errors, and what can be shown still is.
pub fn merge(paths: &[PathBuf]) -> Report {
    let mut summary = Summary { complete: true, skip_unmatched: true, ..Summary::default() };
    let (mut placed, mut read) = (Vec::new(), HashSet::new());
    let mut shards = Shards::default();
    for path in paths {
        let name = files::shown(path);
        let part = match json::read(path).and_then(|part| shards.admit(&name, &part).map(|()| part))
        {
            Ok(part) => part,
            Err(error) => {
                summary.errors.push(format!("{error:#}"));
                summary.complete = false;
                continue;
            }
        };
        if !read.insert(files::real(path)) {
            summary.errors.push(format!("{name} is given twice\n  help: give each report once"));
            continue;
        }
        let Report { submissions, summary: own } = part;
        if !own.complete {
            let shard = own
                .shard
                .as_ref()
                .map(|stamp| format!(" (shard {})", stamp.shard))
                .unwrap_or_default();
            summary.errors.push(format!(
                "{name}{shard} is from a run that did not finish\n  help: run that job again"
            ));
        }
        let positions = own.shard.iter().flat_map(|stamp| stamp.positions.iter().copied());
        placed.extend(positions.chain(std::iter::repeat(usize::MAX)).zip(submissions));
        absorb(&mut summary, own);
    }
    if let Some(missing) = shards.missing() {
        summary.errors.push(missing);
        summary.complete = false;
    }
    placed.sort_by_key(|(position, _)| *position);
    Report { submissions: placed.into_iter().map(|(_, result)| result).collect(), summary }
}

/// Every shard finds the same unmatched programs and broken problems, so each is kept once.
fn absorb(summary: &mut Summary, part: Summary) {
    summary.complete &= part.complete;
    summary.skip_unmatched &= part.skip_unmatched || part.skipped.is_empty();
    summary.elapsed_ms = summary.elapsed_ms.max(part.elapsed_ms);
    if summary.skipped != part.skipped {
        summary.skipped.extend(part.skipped);
    }
    for (all, mut own) in [(&mut summary.errors, part.errors), (&mut summary.notes, part.notes)] {
        own.retain(|text| !all.contains(text));
        all.extend(own);
    }
    // The merged run was only as well protected as its weakest part.
    summary.sandbox =
        summary.sandbox.take().into_iter().chain(part.sandbox).min_by_key(|it| it.in_force.len());
}

#[derive(Default)]
struct Shards {
    /// The first report, which the others must agree with.
    first: Option<(String, Option<ShardStamp>)>,
    names: BTreeMap<usize, String>,
}

impl Shards {
    fn admit(&mut self, name: &str, part: &Report) -> anyhow::Result<()> {
        let stamp = &part.summary.shard;
        // A run that could not start has no stamp, and must not make the sound shards look foreign.
        if stamp.is_none() && part.submissions.is_empty() && !part.summary.errors.is_empty() {
            anyhow::bail!("{name} graded nothing: {}", part.summary.errors.join("\n"));
        }
        let (first_name, first) =
            self.first.get_or_insert_with(|| (name.to_owned(), stamp.clone()));
        let (stamp, first) = match (stamp, first) {
            (None, None) => return Ok(()),
            (Some(stamp), Some(first)) => (stamp, first),
            _ => anyhow::bail!(
                "of {name} and {first_name}, only one is a shard of a run\n  help: merge the shards of one run alone"
            ),
        };
        let shard = stamp.shard;
        anyhow::ensure!(
            (shard.count, &stamp.inputs, stamp.submissions)
                == (first.shard.count, &first.inputs, first.submissions),
            "{name} (shard {shard}) and {first_name} (shard {}) come from different inputs\n  \
             help: give every shard the same submissions, problems, settings, flags and judge version",
            first.shard,
        );
        if let Some(other) = self.names.get(&shard.index) {
            anyhow::bail!(
                "shard {shard} is repeated: {other} and {name}\n  help: give each shard once"
            );
        }
        self.names.insert(shard.index, name.to_owned());
        let is_whole = part.submissions.len() == shard.share_of(stamp.submissions)
            && stamp.positions.len() == part.submissions.len();
        anyhow::ensure!(
            is_whole || !part.summary.complete,
            "{name} (shard {shard}) is truncated: some of its submissions are gone"
        );
        Ok(())
    }

    fn missing(&self) -> Option<String> {
        let count = self.first.as_ref()?.1.as_ref()?.shard.count;
        let absent = (1..=count).filter(|index| !self.names.contains_key(index));
        let names: Vec<_> = absent.take(50).map(|index| format!("shard {index}/{count}")).collect();
        (!names.is_empty()).then(|| {
            format!(
                "missing: {}\n  help: run those jobs again, and give every shard's report",
                names.join(", ")
            )
        })
    }
}

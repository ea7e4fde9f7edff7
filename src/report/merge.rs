//! Joins saved reports into the report of one run. A lost job must never look like a pass.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use super::json;
use crate::error::{Error, Result};
use crate::files;
use crate::model::{Person, Report, ShardStamp, Summary};

/// Whatever is wrong becomes one of the report's errors, and what can be shown still is.
pub fn merge(paths: &[PathBuf]) -> Report {
    let mut summary = Summary { complete: true, skip_unmatched: true, ..Summary::default() };
    let mut placed = Vec::new();
    let mut already_read = HashSet::new();
    let mut shards = Shards::default();
    for path in paths {
        let name = files::shown(path);
        let mut part = match json::read(path).and_then(|part| shards.admit(&name, part)) {
            Ok(part) => part,
            Err(error) => {
                summary.errors.push(error.to_string());
                summary.complete = false;
                continue;
            }
        };
        if !already_read.insert(files::real(path)) {
            let error = Error::new(format!("{name} is given twice")).help("give each report once");
            summary.errors.push(error.to_string());
            continue;
        }
        if !part.summary.complete {
            summary.errors.push(unfinished(&name, &part.summary).to_string());
        }
        // Two of one name, in two of the reports, stay two.
        part.rename_people(Person::key);
        // Results with no place in a sharded run go last, in the order given.
        let positions = part.summary.shard.iter().flat_map(|stamp| stamp.positions.iter().copied());
        placed.extend(positions.chain(std::iter::repeat(usize::MAX)).zip(part.submissions));
        absorb(&mut summary, part.summary);
    }
    if let Some(missing) = shards.missing() {
        summary.errors.push(missing.to_string());
        summary.complete = false;
    }
    if placed.iter().any(|(_, result)| result.debug != placed[0].1.debug) {
        let error =
            Error::new("some of these results are from a run with --debug, and some are not");
        summary.errors.push(error.help("merge the reports of one kind alone").to_string());
    }
    placed.sort_by_key(|(position, _)| *position);
    Report { submissions: placed.into_iter().map(|(_, result)| result).collect(), summary }
}

fn unfinished(name: &str, summary: &Summary) -> Error {
    let subject = match &summary.shard {
        Some(stamp) => format!("{name} (shard {})", stamp.shard),
        None => name.to_owned(),
    };
    Error::new(format!("{subject} is from a run that did not finish")).help("run that job again")
}

/// Every shard finds the same unmatched programs and broken problems, so each is kept once.
fn absorb(summary: &mut Summary, part: Summary) {
    summary.complete &= part.complete;
    summary.skip_unmatched &= part.skip_unmatched || part.skipped.is_empty();
    summary.elapsed_ms = summary.elapsed_ms.max(part.elapsed_ms);
    if summary.skipped != part.skipped {
        summary.skipped.extend(part.skipped);
    }
    if summary.left_out != part.left_out {
        summary.left_out.extend(part.left_out);
    }
    for (all, mut own) in [(&mut summary.errors, part.errors), (&mut summary.notes, part.notes)] {
        own.retain(|text| !all.contains(text));
        all.extend(own);
    }
    summary.with_marks |= part.with_marks;
    for problem in part.problems {
        if summary.problems.iter().all(|known| known.name != problem.name) {
            summary.problems.push(problem);
        }
    }
    let known: HashMap<_, _> = summary.people.iter().map(|it| it.name.clone()).zip(0..).collect();
    for person in part.people {
        match known.get(&person.name) {
            Some(&position) => summary.people[position].absorb(person),
            None => summary.people.push(person),
        }
    }
    // The merged run was only as well protected as its weakest part.
    summary.sandbox = summary
        .sandbox
        .take()
        .into_iter()
        .chain(part.sandbox)
        .min_by_key(|sandbox| sandbox.in_force.len());
}

#[derive(Default)]
struct Shards {
    /// The first report, which the others must agree with.
    first: Option<(String, Option<ShardStamp>)>,
    names: BTreeMap<usize, String>,
    /// For each problem whose cases were made: their digest, and the report that first had it.
    made_cases: BTreeMap<String, (String, String)>,
}

impl Shards {
    /// Gives `part` back if it fits with the parts before it.
    fn admit(&mut self, name: &str, part: Report) -> Result<Report> {
        let stamp = &part.summary.shard;
        // A run that could not start has no stamp, and must not make the sound shards look foreign.
        if stamp.is_none() && part.submissions.is_empty() && !part.summary.errors.is_empty() {
            return Err(Error::new(format!(
                "{name} graded nothing: {}",
                part.summary.errors.join("\n")
            )));
        }
        let (first_name, first) =
            self.first.get_or_insert_with(|| (name.to_owned(), stamp.clone()));
        let (stamp, first) = match (stamp, first) {
            (None, None) => return Ok(part),
            (Some(stamp), Some(first)) => (stamp, first),
            _ => {
                let cause = format!("of {name} and {first_name}, only one is a shard of a run");
                return Err(Error::new(cause).help("merge the shards of one run alone"));
            }
        };
        let shard = stamp.shard;
        if shard.count != first.shard.count
            || stamp.inputs != first.inputs
            || stamp.submissions != first.submissions
        {
            let cause = format!(
                "{name} (shard {shard}) and {first_name} (shard {}) come from different inputs",
                first.shard
            );
            let fix = "give every shard the same submissions, problems, settings, flags and judge version";
            return Err(Error::new(cause).help(fix));
        }
        if let Some(other) = self.names.get(&shard.index) {
            let cause = format!("shard {shard} is repeated: {other} and {name}");
            return Err(Error::new(cause).help("give each shard once"));
        }
        self.names.insert(shard.index, name.to_owned());
        for (problem, digest) in &stamp.made_cases {
            let made = self.made_cases.entry(problem.clone());
            let (first_digest, other) = made.or_insert_with(|| (digest.clone(), name.to_owned()));
            if first_digest != digest {
                let cause = format!(
                    "{name} (shard {shard}) and {other} made different cases for {problem}"
                );
                let fix = "give every shard the same toolchains, or one cache; if its generator ignores its seed, `exclude` the problem";
                return Err(Error::new(cause).help(fix));
            }
        }
        let is_whole = part.submissions.len() == shard.share_of(stamp.submissions)
            && stamp.positions.len() == part.submissions.len();
        if part.summary.complete && !is_whole {
            return Err(Error::new(format!(
                "{name} (shard {shard}) is truncated: some of its submissions are gone"
            )));
        }
        Ok(part)
    }

    fn missing(&self) -> Option<Error> {
        let Some((_, Some(first))) = &self.first else { return None };
        let count = first.shard.count;
        let absent = (1..=count).filter(|index| !self.names.contains_key(index));
        let names: Vec<_> = absent.take(50).map(|index| format!("shard {index}/{count}")).collect();
        if names.is_empty() {
            return None;
        }
        let error = Error::new(format!("missing: {}", names.join(", ")));
        Some(error.help("run those jobs again, and give every shard's report"))
    }
}

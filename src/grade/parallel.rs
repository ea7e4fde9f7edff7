//! Numbered work on all cores, with the result that one core would give.

use std::sync::Mutex;

use anyhow::Result;

use super::{Grader, Worker};
use crate::model::Cancel;

struct Progress<T> {
    next: usize,
    running: Vec<(usize, Cancel)>,
    /// The lowest number so far that gave something, or failed.
    found: Option<(usize, Result<T>)>,
}

impl Grader<'_> {
    /// Tries the numbers below `count` in order, and returns the lowest that gives something.
    /// Work on higher numbers is cancelled.
    pub fn first<T: Send>(
        &self,
        count: usize,
        cancel: &Cancel,
        work: impl Fn(&mut Worker, usize, &Cancel) -> Result<Option<T>> + Sync,
    ) -> Result<Option<(usize, T)>> {
        let progress = Mutex::new(Progress { next: 0, running: Vec::new(), found: None });
        let lock = || progress.lock().expect("no holder of the lock panics");
        let take = || {
            let mut progress = lock();
            let (index, own) = (progress.next, cancel.child());
            (index < count && progress.found.is_none() && !cancel.is_requested()).then(|| {
                progress.next += 1;
                progress.running.push((index, own.clone()));
                (index, own)
            })
        };
        self.on_workers(
            count,
            || (),
            |worker| {
                while let Some((index, own)) = take() {
                    let outcome = work(worker, index, &own).transpose();
                    let mut progress = lock();
                    progress.running.retain(|(other, _)| *other != index);
                    if let Some(outcome) = outcome.filter(|_| !own.is_requested()) {
                        progress
                            .running
                            .iter()
                            .filter(|(other, _)| *other > index)
                            .for_each(|(_, later)| later.request());
                        progress.found = Some((index, outcome));
                    }
                }
            },
        );
        match lock().found.take() {
            Some((index, outcome)) => Ok(Some((index, outcome?))),
            None => Ok(cancel.check().map(|()| None)?),
        }
    }

    /// Does `work` on every item, and returns the results in order, or the first error.
    pub fn map<I: Sync, T: Send>(
        &self,
        items: &[I],
        cancel: &Cancel,
        work: impl Fn(&mut Worker, &I, &Cancel) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let results = Mutex::new(Vec::new());
        self.first::<()>(items.len(), cancel, |worker, index, cancel| {
            let result = work(worker, &items[index], cancel)?;
            results.lock().expect("no holder of the lock panics").push((index, result));
            Ok(None)
        })?;
        let mut results = results.into_inner().expect("no holder of the lock panics");
        results.sort_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    pub(super) fn workers_for(&self, tasks: usize) -> usize {
        self.jobs.min(tasks).max(1)
    }

    /// Runs `work` on up to one thread for each job, while this thread does `meanwhile`.
    pub(super) fn on_workers(
        &self,
        tasks: usize,
        meanwhile: impl FnOnce(),
        work: impl Fn(&mut Worker) + Sync,
    ) {
        let workers = self.workers_for(tasks);
        // A single task has no progress to show, and a thread costs as much as a tiny case.
        if tasks <= 1 {
            work(&mut self.worker());
            return meanwhile();
        }
        std::thread::scope(|scope| {
            for _ in 0..workers {
                scope.spawn(|| work(&mut self.worker_among(workers)));
            }
            meanwhile();
        });
    }
}

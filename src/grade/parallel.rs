//! Numbered work on all cores, with the result that one core would give.

use std::sync::Mutex;

use super::{Grader, Worker};
use crate::error::Result;
use crate::model::Cancel;

/// The state of a search for the lowest number that gives something.
struct Race<T> {
    next: usize,
    running: Vec<(usize, Cancel)>,
    /// The lowest number so far that gave something, or failed.
    winner: Option<(usize, Result<T>)>,
}

impl<T> Race<T> {
    fn start_next(&mut self, count: usize, cancel: &Cancel) -> Option<(usize, Cancel)> {
        if self.next >= count || self.winner.is_some() || cancel.is_requested() {
            return None;
        }
        let started = (self.next, cancel.child());
        self.next += 1;
        self.running.push(started.clone());
        Some(started)
    }

    /// A number above the winner's has been cancelled, so any other outcome is a new winner.
    fn record(&mut self, number: usize, cancel: &Cancel, outcome: Option<Result<T>>) {
        self.running.retain(|(other, _)| *other != number);
        if let Some(outcome) = outcome
            && !cancel.is_requested()
        {
            for (_, later) in self.running.iter().filter(|(other, _)| *other > number) {
                later.request();
            }
            self.winner = Some((number, outcome));
        }
    }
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
        let race = Mutex::new(Race { next: 0, running: Vec::new(), winner: None });
        let lock = || race.lock().expect("no holder of the lock panics");
        let start_next = || lock().start_next(count, cancel);
        let take_part = |worker: &mut Worker| {
            while let Some((number, cancel)) = start_next() {
                let outcome = work(worker, number, &cancel).transpose();
                lock().record(number, &cancel, outcome);
            }
        };
        self.on_workers(count, |_| (), take_part);
        let Some((number, outcome)) = lock().winner.take() else {
            cancel.check()?;
            return Ok(None);
        };
        Ok(Some((number, outcome?)))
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

    /// Runs `work` on as many threads as `runs` can keep busy, while this thread does `meanwhile`,
    /// which is told their number.
    pub(super) fn on_workers(
        &self,
        runs: usize,
        meanwhile: impl FnOnce(usize),
        work: impl Fn(&mut Worker) + Sync,
    ) {
        // A single run has no progress to show, and a thread costs as much as a tiny case.
        let wanted = if runs <= 1 { 0 } else { self.workers.min(runs) };
        std::thread::scope(|scope| {
            let start = |_: &usize| {
                let thread = std::thread::Builder::new();
                thread.spawn_scoped(scope, || work(&mut self.worker_among(wanted))).is_ok()
            };
            // Fewer threads give the same results, so it is no error if the system refuses some.
            let started = (0..wanted).take_while(start).count();
            if started == 0 {
                work(&mut self.worker());
            }
            meanwhile(started.max(1));
        });
    }
}

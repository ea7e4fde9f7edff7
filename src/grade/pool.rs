//! Grades many submissions on all cores, and emits their results in order.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, mpsc};
use std::time::Duration;

use super::sheet::Sheet;
use super::{Exam, Grader, Trial, Worker, problem_digest};
use crate::cache::Key;
use crate::language::{BuildError, Plan, Program};
use crate::model::{Cancel, Event, Submission, SubmissionResult, Verdict};

const PROGRESS_EVERY: Duration = Duration::from_millis(100);

/// A submission, and what to grade it on.
pub struct Entry {
    pub submission: Submission,
    pub problem: String,
    /// Or why the problem cannot be graded on.
    pub exam: Result<Arc<Exam>, String>,
    pub stop: Stop,
    /// Whether it is one of the problem's own solutions.
    pub is_own: bool,
}

/// After which result the later cases of a submission are skipped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Never,
    AtTimeout,
    AtFailure,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reuse {
    No,
    /// Keep the results for a later run.
    Record,
    Yes,
}

impl Entry {
    pub(super) fn cases(&self) -> &[crate::model::Case] {
        self.exam.as_ref().map_or(&[], |exam| &exam.problem.cases)
    }
}

#[derive(Default)]
struct Queue<'a> {
    next_entry: usize,
    building: usize,
    /// The submissions that are built and not finished, by their place in the run.
    open: BTreeMap<usize, Open<'a>>,
}

struct Open<'a> {
    exam: &'a Exam,
    program: Arc<Program>,
    sheet: Sheet<'a>,
    key: Option<Key>,
}

enum Task<'a> {
    Build(usize),
    Case { entry: usize, case: usize, exam: &'a Exam, program: Arc<Program>, cancel: Cancel },
}

struct Pool<'a> {
    grader: &'a Grader<'a>,
    entries: &'a [Entry],
    reuse: Reuse,
    /// By the address of each exam.
    digests: HashMap<usize, Option<Key>>,
    cancel: &'a Cancel,
    queue: Mutex<Queue<'a>>,
    built: Condvar,
    cases_done: AtomicUsize,
}

impl Grader<'_> {
    /// When it is cancelled, it emits the results of the submissions that were finished.
    pub fn grade(
        &self,
        entries: &[Entry],
        reuse: Reuse,
        cancel: &Cancel,
        emit: &mut dyn FnMut(Event),
    ) {
        let cases = entries.iter().map(|entry| entry.cases().len()).sum();
        let submissions =
            entries.iter().map(|it| (it.problem.clone(), it.submission.path.clone())).collect();
        emit(Event::Planned { submissions, cases });

        let mut digests = HashMap::new();
        for exam in entries
            .iter()
            .filter(|_| reuse != Reuse::No)
            .filter_map(|entry| entry.exam.as_deref().ok())
        {
            digests.entry(address(exam)).or_insert_with(|| {
                let checkers: Vec<_> =
                    exam.externals.iter().map(|(program, _)| &program.identity).collect();
                problem_digest(&exam.problem, self.workspace).ok().map(|key| key.value(checkers))
            });
        }
        let (queue, built, cases_done) = Default::default();
        let pool = Pool { grader: self, entries, reuse, digests, cancel, queue, built, cases_done };

        // Each worker says `None` when it leaves.
        let (sender, receiver) = mpsc::channel();
        let in_order = || {
            let (mut waiting, mut next, mut workers) =
                (BTreeMap::new(), 0, self.workers_for(cases));
            while workers > 0 {
                match receiver.recv_timeout(PROGRESS_EVERY) {
                    Ok(Some((index, result))) => drop(waiting.insert(index, result)),
                    Ok(None) => workers -= 1,
                    Err(_) => {}
                }
                emit(Event::Progress(pool.cases_done.swap(0, Ordering::Relaxed)));
                while let Some(result) = waiting.remove(&next) {
                    emit(Event::Graded(result));
                    next += 1;
                }
            }
            waiting.into_values().for_each(|result| emit(Event::Graded(result)));
        };
        self.on_workers(cases, in_order, |worker| {
            let _leaving = Leaving(&sender, &pool);
            while let Some(task) = pool.take() {
                if let Some(finished) = pool.perform(worker, task) {
                    let _ = sender.send(Some(finished));
                }
            }
        });
    }
}

/// Reports a worker's end even if it panics, so that a bug is a crash and not a hang.
struct Leaving<'a, 'p>(&'a mpsc::Sender<Option<(usize, SubmissionResult)>>, &'a Pool<'p>);

impl Drop for Leaving<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.1.cancel.request();
            self.1.built.notify_all();
        }
        let _ = self.0.send(None);
    }
}

fn address(exam: &Exam) -> usize {
    std::ptr::from_ref(exam).addr()
}

impl<'a> Pool<'a> {
    fn lock(&self) -> MutexGuard<'_, Queue<'a>> {
        self.queue.lock().expect("no holder of the lock panics")
    }

    /// Cases of the earliest submission go first, so that results come out as early as they can.
    fn take(&self) -> Option<Task<'a>> {
        let mut queue = self.lock();
        while !self.cancel.is_requested() {
            for (&entry, open) in &mut queue.open {
                if let Some((case, cancel)) = open.sheet.start_next(self.cancel) {
                    return Some(Task::Case {
                        entry,
                        case,
                        exam: open.exam,
                        program: Arc::clone(&open.program),
                        cancel,
                    });
                }
            }
            if queue.next_entry < self.entries.len() {
                queue.next_entry += 1;
                queue.building += 1;
                return Some(Task::Build(queue.next_entry - 1));
            }
            if queue.building == 0 {
                break;
            }
            queue = self.built.wait(queue).expect("no holder of the lock panics");
        }
        None
    }

    /// Returns a submission's result when this task has finished it.
    fn perform(&self, worker: &mut Worker, task: Task<'a>) -> Option<(usize, SubmissionResult)> {
        match task {
            Task::Build(index) => {
                let opened = self.open(worker, &self.entries[index]);
                let mut queue = self.lock();
                queue.building -= 1;
                self.built.notify_all();
                let result = opened.map(|open| queue.open.insert(index, open)).err()?;
                self.cases_done.fetch_add(self.entries[index].cases().len(), Ordering::Relaxed);
                (!self.cancel.is_requested()).then_some((index, *result))
            }
            Task::Case { entry, case, exam, program, cancel } => {
                let result =
                    worker.judge(exam, &program, &Trial::of(&exam.problem.cases[case]), &cancel);
                self.cancel.check().ok()?;
                let mut queue = self.lock();
                self.cases_done.fetch_add(1, Ordering::Relaxed);
                if !queue.open.get_mut(&entry)?.sheet.record(case, result.ok()) {
                    return None;
                }
                let Open { sheet, key, .. } = queue.open.remove(&entry)?;
                drop(queue);
                self.cases_done.fetch_add(sheet.never_started(), Ordering::Relaxed);
                Some((entry, self.remember(key, sheet.finish(program.limits))))
            }
        }
    }

    /// Builds a submission, or else gives the result that it has without running a case.
    fn open(
        &self,
        worker: &mut Worker,
        entry: &'a Entry,
    ) -> Result<Open<'a>, Box<SubmissionResult>> {
        let sheet = Sheet::new(entry);
        let refuse = |key, error| match error {
            BuildError::Compile(message) => {
                self.remember(key, sheet.refuse(Verdict::CompileError, message))
            }
            BuildError::Judge(error) => sheet.refuse(Verdict::JudgeError, format!("{error:#}")),
        };
        let exam = entry
            .exam
            .as_deref()
            .map_err(|message| sheet.refuse(Verdict::JudgeError, message.clone()))?;
        let recipe = exam.recipe(&entry.submission.source, entry.is_own);
        let plan = self.grader.builder.plan(&recipe).map_err(|error| refuse(None, error))?;
        let key = self.key(entry, exam, &plan);
        let recalled = key
            .as_ref()
            .filter(|_| self.reuse == Reuse::Yes)
            .and_then(|key| self.grader.cache.load("results", key));
        if let Some(result) = recalled {
            let Submission { person, command, .. } = entry.submission.clone();
            return Err(Box::new(SubmissionResult { reused: true, person, command, ..result }));
        }
        let program =
            worker.build(plan, self.cancel).map_err(|error| refuse(key.clone(), error))?;
        Ok(Open { exam, program: Arc::new(program), sheet, key })
    }

    fn key(&self, entry: &Entry, exam: &Exam, plan: &Plan) -> Option<Key> {
        let problem = self.digests.get(&address(exam))?.clone()?;
        let settings = (&entry.submission.path, entry.stop, plan.limits);
        Some(problem.bytes(plan.content_key().ok()?.to_string()).value(settings))
    }

    fn remember(&self, key: Option<Key>, result: SubmissionResult) -> SubmissionResult {
        if let Some(key) = key.filter(|_| result.status() != crate::model::Status::Broken) {
            // Failing to remember only costs time.
            let _ = self.grader.cache.store("results", &key, &result);
        }
        result
    }
}

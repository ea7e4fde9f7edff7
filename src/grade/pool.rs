//! Grades many jobs on all cores, and emits their results in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;

use super::pending::{PendingResult, StartedCase, never_ran};
use super::reuse::{KeptResults, Ticket};
use super::{Grader, Job, PreparedProblem, Reuse, Worker};
use crate::error::Cancelled;
use crate::language::{BuildError, Program};
use crate::model::{Cancel, Event, PlannedJob, Source, SubmissionResult, Verdict};

pub(super) const PROGRESS_EVERY: Duration = Duration::from_millis(100);

impl Grader<'_> {
    /// When it is cancelled, it emits the results of the jobs that were finished.
    pub fn grade(&self, jobs: &[Job], reuse: Reuse, cancel: &Cancel, emit: &mut dyn FnMut(Event)) {
        let cases = jobs.iter().map(|job| job.cases().len()).sum();
        let planned = |job: &Job| PlannedJob {
            problem: job.problem_name.clone(),
            path: job.submission.path.clone(),
        };
        emit(Event::Planned { jobs: jobs.iter().map(planned).collect(), cases });

        let (sender, receiver) = mpsc::channel();
        let pool = Pool {
            grader: self,
            jobs,
            kept: KeptResults::new(self, reuse),
            cancel,
            sender,
            queue: Mutex::default(),
            build_ended: Condvar::new(),
            cases_done: AtomicUsize::new(0),
        };
        let emit_in_order = |workers| pool.emit_in_order(receiver, workers, emit);
        self.on_workers(cases, emit_in_order, |worker| pool.work(worker));
    }

    /// One result for each job, in order.
    pub fn results_of(
        &self,
        jobs: &[Job],
        cancel: &Cancel,
    ) -> Result<Vec<SubmissionResult>, Cancelled> {
        let mut results = Vec::new();
        self.grade(jobs, Reuse::No, cancel, &mut |event| {
            if let Event::Graded(result) = event {
                results.push(result);
            }
        });
        cancel.check()?;
        Ok(results)
    }
}

struct Pool<'a> {
    grader: &'a Grader<'a>,
    jobs: &'a [Job],
    kept: KeptResults<'a>,
    cancel: &'a Cancel,
    sender: Sender<FromWorker>,
    queue: Mutex<Queue<'a>>,
    build_ended: Condvar,
    /// Since the last `Event::Progress`.
    cases_done: AtomicUsize,
}

/// A job is known by its position in the run, which is also the order of the results.
#[derive(Default)]
struct Queue<'a> {
    next_to_build: usize,
    building: usize,
    built: BTreeMap<usize, BuiltJob<'a>>,
}

/// A job whose cases are being run.
struct BuiltJob<'a> {
    prepared: &'a PreparedProblem,
    program: Arc<Program>,
    pending: PendingResult<'a>,
    /// With which its result is kept for `--reuse`.
    ticket: Option<Ticket<'a>>,
}

/// What a job comes to before any of its cases is run.
enum Start<'a> {
    Built(Box<BuiltJob<'a>>),
    /// It was reused, or is no program, or does not build, or its problem is broken.
    Finished(Box<SubmissionResult>),
}

enum Work<'a> {
    Build { position: usize },
    Case(CaseWork<'a>),
}

struct CaseWork<'a> {
    position: usize,
    prepared: &'a PreparedProblem,
    program: Arc<Program>,
    case: StartedCase,
}

enum FromWorker {
    Graded { position: usize, result: Box<SubmissionResult> },
    Note(String),
    Left,
}

impl<'a> Pool<'a> {
    fn work(&self, worker: &mut Worker) {
        let _leaving = Leaving(self);
        while let Some(work) = self.take() {
            match work {
                Work::Build { position } => self.build(worker, position),
                Work::Case(work) => self.run_case(worker, work),
            }
        }
    }

    /// Cases of the earliest job go first, so that results come out as early as they can.
    fn take(&self) -> Option<Work<'a>> {
        let mut queue = self.lock();
        while !self.cancel.is_requested() {
            for (&position, job) in &mut queue.built {
                if let Some(case) = job.pending.start_next(self.cancel) {
                    let program = Arc::clone(&job.program);
                    return Some(Work::Case(CaseWork {
                        position,
                        prepared: job.prepared,
                        program,
                        case,
                    }));
                }
            }
            let position = queue.next_to_build;
            if position < self.jobs.len() {
                queue.next_to_build += 1;
                queue.building += 1;
                return Some(Work::Build { position });
            }
            if queue.building == 0 {
                break;
            }
            queue = self.build_ended.wait(queue).expect("no holder of the lock panics");
        }
        None
    }

    fn build(&self, worker: &mut Worker, position: usize) {
        let job = &self.jobs[position];
        match self.start(worker, job) {
            Start::Built(built) => {
                self.lock().built.insert(position, *built);
            }
            // An interrupted build says nothing about the submission.
            Start::Finished(_) if self.cancel.is_requested() => {}
            Start::Finished(result) => {
                self.cases_done.fetch_add(job.cases().len(), Ordering::Relaxed);
                self.send(FromWorker::Graded { position, result });
            }
        }
        self.lock().building -= 1;
        self.build_ended.notify_all();
    }

    fn start(&self, worker: &mut Worker, job: &'a Job) -> Start<'a> {
        let prepared = match &job.prepared {
            Ok(prepared) => prepared,
            Err(error) => return self.not_built(job, &BuildError::Judge(error.clone()), None),
        };
        if let Source::Answers(dir) = &job.submission.source {
            return Start::Finished(Box::new(worker.judge_answers(
                job,
                prepared,
                dir,
                self.cancel,
            )));
        }
        let request = prepared.build_request(&job.submission.source, job.build);
        let spec = match self.grader.builder.specify(&request) {
            Ok(spec) => spec,
            Err(error) => return self.not_built(job, &error, None),
        };
        let ticket = self.kept.ticket(job, prepared, &spec);
        if let Some(result) = self.kept.recall(job, ticket.as_ref()) {
            return Start::Finished(Box::new(result));
        }
        match worker.build(spec, self.cancel) {
            Ok(program) => {
                let pending = PendingResult::new(job, prepared);
                Start::Built(Box::new(BuiltJob {
                    prepared,
                    program: Arc::new(program),
                    pending,
                    ticket,
                }))
            }
            Err(error) => self.not_built(job, &error, ticket.as_ref()),
        }
    }

    fn not_built(&self, job: &Job, error: &BuildError, ticket: Option<&Ticket>) -> Start<'a> {
        let result = match error {
            BuildError::Compile(error) => never_ran(job, Verdict::CompileError, error),
            BuildError::Judge(error) => never_ran(job, Verdict::JudgeError, error),
        };
        self.kept.remember(ticket, &result);
        Start::Finished(Box::new(result))
    }

    fn run_case(&self, worker: &mut Worker, work: CaseWork) {
        let CaseWork { position, prepared, program, case } = work;
        let result =
            worker.judge(prepared, &program, &prepared.problem.cases[case.index], &case.cancel);
        if self.cancel.is_requested() {
            return;
        }
        self.cases_done.fetch_add(1, Ordering::Relaxed);
        let mut queue = self.lock();
        let job = queue.built.get_mut(&position).expect("a job stays while a case of it runs");
        job.pending.record(case.index, result.ok());
        if job.pending.is_complete()
            && let Some(job) = queue.built.remove(&position)
        {
            drop(queue);
            self.cases_done.fetch_add(job.pending.never_started(), Ordering::Relaxed);
            let mut result = Box::new(job.pending.finish(program.limits, worker, self.cancel));
            // A grader that was interrupted says nothing about the submission.
            if self.cancel.is_requested() {
                return;
            }
            self.kept.remember(job.ticket.as_ref(), &result);
            self.locate_crash(worker, &self.jobs[position], &mut result);
            self.send(FromWorker::Graded { position, result });
        }
    }

    /// Adds to the failure that is shown, and to no verdict.
    fn locate_crash(&self, worker: &mut Worker, job: &Job, result: &mut SubmissionResult) {
        let shown = result.featured_failure().map(|case| Arc::clone(&case.name));
        let position = job.cases().iter().position(|case| Some(&case.name) == shown.as_ref());
        if let Some(index) = position {
            let (case, result) = (&job.cases()[index], &mut result.cases[index]);
            let announce = |note| self.send(FromWorker::Note(note));
            worker.second_look(job, case, result, self.cancel, announce);
        }
    }

    /// Runs on the caller's thread, until all `workers` have left.
    fn emit_in_order(
        &self,
        receiver: Receiver<FromWorker>,
        mut workers: usize,
        emit: &mut dyn FnMut(Event),
    ) {
        let mut early = BTreeMap::new();
        let mut next = 0;
        while workers > 0 {
            match receiver.recv_timeout(PROGRESS_EVERY) {
                Ok(FromWorker::Graded { position, mut result }) => {
                    self.grader.add_commands(&self.jobs[position], &mut result);
                    early.insert(position, *result);
                }
                Ok(FromWorker::Note(note)) => emit(Event::ConsoleNote(note)),
                Ok(FromWorker::Left) => workers -= 1,
                Err(_) => {}
            }
            emit(Event::Progress(self.cases_done.swap(0, Ordering::Relaxed)));
            while let Some(result) = early.remove(&next) {
                emit(Event::Graded(result));
                next += 1;
            }
        }
        // After an interruption, these wait for a job that was never finished.
        for result in early.into_values() {
            emit(Event::Graded(result));
        }
    }

    fn send(&self, message: FromWorker) {
        // The receiver is there until every worker has left.
        let _ = self.sender.send(message);
    }

    fn lock(&self) -> MutexGuard<'_, Queue<'a>> {
        self.queue.lock().expect("no holder of the lock panics")
    }
}

/// Reports a worker's end even if it panics, so that a bug is a crash and not a hang.
struct Leaving<'p, 'a>(&'p Pool<'a>);

impl Drop for Leaving<'_, '_> {
    fn drop(&mut self) {
        let pool = self.0;
        if std::thread::panicking() {
            pool.cancel.request();
            pool.build_ended.notify_all();
        }
        pool.send(FromWorker::Left);
    }
}

//! Makes one problem's cases. An input becomes a case if it is valid and the references agree on it.

use std::collections::HashSet;
use std::time::Duration;

use super::stored::Draft;
use crate::cache::Key;
use crate::error::{Error, Result};
use crate::grade::{References, Validator, Worker};
use crate::model::units::{MIB, show_size, show_time};
use crate::model::{Batch, Cancel, Case, Data, Flaw, FlawKind, Problem};

/// A generator gets no more seeds once its inputs and answers take this much, or its runs this long.
const BATCH_BYTES: u64 = 64 * MIB;
const BATCH_TIME: Duration = Duration::from_secs(30);

pub struct Maker<'a, 'g> {
    worker: &'a mut Worker<'g>,
    problem: &'a Problem,
    cancel: &'a Cancel,
    validators: Vec<Validator>,
    references: References,
    draft: Draft,
    /// The digests of the inputs so far.
    seen: HashSet<String>,
}

impl<'a, 'g> Maker<'a, 'g> {
    pub fn make(
        worker: &'a mut Worker<'g>,
        problem: &'a Problem,
        key: &Key,
        cancel: &'a Cancel,
    ) -> Result<Problem> {
        let grader = worker.grader;
        let references =
            worker.build_references(&grader.prepare(problem.clone(), cancel)?, cancel)?;
        let validators = worker.build_validators(problem, cancel)?;
        let draft = Draft::new(grader.cache, grader.usable_references(problem)?.1)?;
        let mut maker =
            Self { worker, problem, cancel, validators, references, draft, seen: HashSet::new() };

        for case in &problem.cases {
            maker.consider(case.clone())?;
        }
        for batch in problem.recipe.iter().flat_map(|recipe| &recipe.batches) {
            maker.run_generator(batch)?;
        }
        maker.draft.publish(grader.cache, key, problem)
    }

    fn run_generator(&mut self, batch: &Batch) -> Result<()> {
        let generator =
            self.worker.build_tool(self.problem, "generator", &batch.generator, self.cancel)?;
        let (bytes_before, time_before) = (self.draft.bytes, self.worker.spent);
        for input in &batch.inputs {
            let used_up = if self.draft.bytes - bytes_before >= BATCH_BYTES {
                Some(show_size(BATCH_BYTES))
            } else {
                (self.worker.spent - time_before >= BATCH_TIME).then(|| show_time(BATCH_TIME))
            };
            if let Some(budget) = used_up {
                let cause = format!("the seeds before took {budget}");
                self.draft.drop(&input.case_name, Flaw::new(FlawKind::OverBudget, cause));
                continue;
            }
            match self.worker.generate(&generator, &input.args, self.cancel)? {
                Ok(bytes) => {
                    let case =
                        Case::new(&input.case_name, Data::Bytes(bytes.into()), &self.problem.rules);
                    self.consider(Case { answer: input.answer.clone().map(Data::file), ..case })?;
                }
                Err(Error { cause, .. }) => {
                    self.draft.drop(&input.case_name, Flaw::new(FlawKind::NotMade, cause))
                }
            }
        }
        Ok(())
    }

    fn consider(&mut self, case: Case) -> Result<()> {
        // Seeds often give the same small input.
        if !self.seen.insert(case.input.digest(true)?) && case.answer.is_none() {
            return Ok(());
        }
        let name = case.name.clone();
        match self.vet(case)? {
            Ok(case) => self.draft.add(&case)?,
            Err(flaw) => self.draft.drop(&name, flaw),
        }
        Ok(())
    }

    fn vet(&mut self, case: Case) -> Result<Result<Case, Flaw>> {
        if case.sample {
            self.references.require_right_on(&case, self.worker, self.cancel)?;
        }
        if let Some(cause) = self.worker.validate(&self.validators, &case, self.cancel)? {
            return Ok(Err(Flaw::new(FlawKind::Invalid, cause)));
        }
        if case.sample {
            Ok(Ok(case))
        } else {
            self.references.answer(case, self.worker, self.cancel)
        }
    }
}

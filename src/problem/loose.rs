//! Programs that flags name, each in the place of the problem's own.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::files;
use crate::model::{JuryProgram, Problem, StressInputs, Task};
use crate::spec::Spec;

#[derive(Clone, Default)]
pub struct LooseFiles {
    pub reference: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    /// It is the generator unless one is named, and a validator beside any that is.
    pub spec: Option<PathBuf>,
}

impl LooseFiles {
    pub fn make_inputs(&self) -> bool {
        self.generator.is_some() || self.spec.is_some()
    }

    /// Whether they leave nothing for a problem to supply.
    pub fn are_complete(&self) -> bool {
        self.make_inputs() && self.reference.is_some()
    }

    pub(super) fn apply(&self, problem: &mut Problem) -> Result<()> {
        let dir = problem.dir.clone();
        let program = |path: &Path| match files::extension_of(path).as_str() {
            "spec" => JuryProgram::spec(path.to_owned(), &dir),
            _ => JuryProgram::new(path.to_owned(), &dir),
        };
        let generator = self.generator.as_deref().map(program);
        let spec = self.spec.clone().map(|path| JuryProgram::spec(path, &dir));
        let spec = spec.or(generator.clone().filter(|generator| generator.is_spec));
        let validator = self.validator.as_deref().map(program);
        let named = [&generator, &spec, &validator];
        if let Some(spec) = named.into_iter().flatten().find(|program| program.is_spec)
            && matches!(problem.task, Task::Batch)
            && let Some(signature) = Spec::function_in(&spec.path)?
        {
            problem.task = Task::Function(signature);
        }
        if let Some(reference) = &self.reference {
            problem.references = vec![JuryProgram::new(reference.clone(), &dir)];
        }
        if let Some(generator) = generator.or(spec.clone()) {
            problem.generators = vec![generator];
            let args = vec!["{seed}".to_owned()];
            problem.stress = StressInputs { args, ..StressInputs::default() };
        }
        if spec.is_some() || validator.is_some() {
            problem.validators = spec.into_iter().chain(validator).collect();
        }
        Ok(())
    }
}

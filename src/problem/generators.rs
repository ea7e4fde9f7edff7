//! What problem.toml says of generators: the groups that they make, and how `stress` calls them.

use std::collections::HashSet;
use std::path::Path;

use crate::config::ProblemSettings;
use crate::error::{Error, Result};
use crate::files;
use crate::model::{GeneratedGroup, JuryProgram, StressInputs};

pub fn generated_groups(
    settings: &ProblemSettings,
    usual: Option<&JuryProgram>,
    dir: &Path,
) -> Result<Vec<GeneratedGroup>> {
    let mut seen = HashSet::new();
    let mut groups = Vec::new();
    for listed in settings.generate.iter().cloned() {
        for &seed in &listed.seeds {
            if !seen.insert((listed.group.clone(), seed)) {
                let cause = format!("seed {seed} is listed twice for group `{}`", listed.group);
                return Err(Error::new(cause).help("remove one"));
            }
        }
        let generator = listed.generator.map(|path| named_generator(&path, dir)).transpose()?;
        groups.push(GeneratedGroup {
            group: listed.group,
            generator: generator.or(usual.cloned()),
            args: listed.args,
            seeds: listed.seeds,
        });
    }
    Ok(groups)
}

pub fn stress_generators(
    settings: &ProblemSettings,
    usual: Option<JuryProgram>,
    dir: &Path,
) -> Result<Vec<JuryProgram>> {
    let Some(stress) = settings.stress.as_ref().filter(|it| !it.generators.is_empty()) else {
        return Ok(Vec::from_iter(usual));
    };
    let generators = stress.generators.iter().map(|path| named_generator(path, dir));
    let generators = generators.collect::<Result<Vec<_>>>()?;
    if generators.len() > 1 && generators.iter().any(|generator| generator.is_spec) {
        return Err(Error::new("[stress] lists a spec among other generators")
            .help("list programs, or one spec alone"));
    }
    Ok(generators)
}

fn named_generator(path: &str, dir: &Path) -> Result<JuryProgram> {
    let whole = files::absolute(&dir.join(path));
    if !whole.starts_with(dir) || whole == dir || !whole.exists() {
        return Err(Error::new(format!("there is no generator {path} in the problem's folder"))
            .help("give its path from the folder of this file, such as generators/tree.py"));
    }
    Ok(JuryProgram {
        is_spec: files::extension_of(&whole) == "spec",
        ..JuryProgram::new(whole, dir)
    })
}

pub fn stress_inputs(settings: &ProblemSettings) -> StressInputs {
    let usual = StressInputs::default();
    match &settings.stress {
        Some(given) => StressInputs { args: given.args.clone(), max_size: given.max_size, ..usual },
        None => usual,
    }
}

//! Known solutions in folders that are named for their verdict, as several formats keep them.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::files;
use crate::model::{Expectation, JuryProgram, KnownSolution, KnownSolutions, Verdict};

pub fn by_verdict_folder(root: &Path, problem_dir: &Path) -> Result<KnownSolutions> {
    let mut solutions = Vec::new();
    for folder in files::list(root)?.into_iter().filter(|path| path.is_dir()) {
        let label = files::name_of(&folder);
        for path in programs_in(&folder)? {
            solutions.push(KnownSolution {
                name: format!("{label}/{}", files::name_of(&path)),
                program: JuryProgram::new(path, problem_dir),
                accepted: label == "accepted",
                bounds_time: label == "accepted",
                expectations: expectation_of(&label).into_iter().collect(),
            });
        }
    }
    let mut loose = programs_in(root)?;
    loose.retain(|path| !path.is_dir());
    Ok(KnownSolutions { solutions, unchecked: Vec::new(), loose })
}

fn expectation_of(folder: &str) -> Option<Expectation> {
    use Verdict::*;
    Some(Expectation::Overall(match folder {
        "partially_accepted" => return Some(Expectation::Partial),
        "accepted" => vec![Accepted],
        "wrong_answer" => vec![WrongAnswer, OutputLimit],
        "time_limit_exceeded" => vec![TimeLimit],
        "run_time_error" => vec![RuntimeError, MemoryLimit],
        "memory_limit_exceeded" => vec![MemoryLimit],
        "output_limit_exceeded" => vec![OutputLimit],
        "rejected" => Verdict::ANY_FAILURE.to_vec(),
        _ => return None,
    }))
}

/// Each file or folder in `dir` that is meant as a program.
pub fn programs_in(dir: &Path) -> Result<Vec<PathBuf>> {
    const COMPANIONS: [&str; 7] = ["md", "txt", "yaml", "h", "hpp", "class", "pyc"];
    let mut paths = files::list(dir)?;
    paths.retain(|path| {
        !COMPANIONS.contains(&files::extension_of(path).as_str()) && !path.ends_with("README")
    });
    Ok(paths)
}

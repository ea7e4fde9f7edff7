//! A package's solutions, and the verdicts that their tags stand for.

use std::path::Path;

use super::descriptor::{Descriptor, Program};
use super::programs::Programs;
use crate::error::Result;
use crate::files;
use crate::model::{Expectation, Group, KnownSolution, KnownSolutions, Problem, Verdict};

const PASSES: [Verdict; 2] = [Verdict::Accepted, Verdict::PartlyAccepted];

pub fn read(
    descriptor: &Descriptor,
    programs: &Programs,
    problem: &Problem,
    testset: &str,
) -> Result<KnownSolutions> {
    let mut known = KnownSolutions::default();
    for solution in &descriptor.assets.solutions.items {
        let name = files::name_of(Path::new(&solution.source.path));
        let expectations = match programs.obstacle(solution) {
            Some(why) => Err(why),
            None => expectations_of(solution, problem, testset),
        };
        match expectations {
            Err(why) => known.unchecked.push(format!("{name}: {why}")),
            Ok(expectations) => known.solutions.push(KnownSolution {
                program: programs.solution(solution)?,
                name,
                accepted: ["main", "accepted"].contains(&solution.tag.as_str()),
                expectations,
                bounds_time: false,
            }),
        }
    }
    Ok(known)
}

/// The error says why it is not run.
fn expectations_of(
    solution: &Program,
    problem: &Problem,
    testset: &str,
) -> Result<Vec<Expectation>, String> {
    let extra = &solution.extra_tags.items;
    let on_testset =
        extra.iter().find(|it| it.group.is_none() && it.testset.as_deref() == Some(testset));
    let all = Group {
        name: String::new(),
        cases: problem.cases.iter().map(|it| it.name.clone()).collect(),
    };
    let mut expectations =
        vec![expectation(on_testset.map_or(&solution.tag, |it| &it.tag), all, true)?];
    for tag in extra {
        if let Some(group) =
            problem.groups.iter().rfind(|group| Some(&group.name) == tag.group.as_ref())
        {
            expectations.extend(expectation(&tag.tag, group.clone(), false).ok());
        }
    }
    Ok(expectations)
}

fn expectation(tag: &str, group: Group, is_whole: bool) -> Result<Expectation, String> {
    use Verdict::{MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer};
    let failures: &[Verdict] = match tag {
        "main" | "accepted" => &[],
        "rejected" if is_whole => return Ok(Expectation::Overall(Verdict::ANY_FAILURE.to_vec())),
        "rejected" => Verdict::ANY_FAILURE,
        "wrong-answer" | "presentation-error" => &[WrongAnswer, OutputLimit],
        "time-limit-exceeded" | "time-limit-exceeded-or-accepted" => &[TimeLimit],
        "memory-limit-exceeded" => &[MemoryLimit],
        "time-limit-exceeded-or-memory-limit-exceeded" => &[TimeLimit, MemoryLimit],
        "runtime-error" => &[RuntimeError],
        _ => return Err(format!("it is tagged `{tag}`")),
    };
    let permitted = [&PASSES, failures].concat();
    let may_pass = failures.is_empty() || tag.ends_with("-or-accepted");
    let required = if may_pass { permitted.clone() } else { failures.to_vec() };
    Ok(Expectation::InGroup { group, permitted, required })
}

//! A package's tests: those of solutions, and those of its own checker and validators.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::descriptor::{Descriptor, Test, Testset};
use super::inside;
use super::programs::Programs;
use crate::error::{Error, Result};
use crate::files;
use crate::model::{Case, CaseRules, Data, Gap, Group, Problem, SelfTest, Worth};
use crate::problem::groups_by_folder;

const WIDEST_NUMBER: usize = 9;

#[derive(Default)]
pub struct Tests {
    /// One for each test, in its order.
    pub cases: Vec<Case>,
    pub groups: Vec<Group>,
    pub gaps: Vec<Gap>,
}

/// `tells_checker` is for a checker that takes the validators' arguments too.
pub fn read(
    testset: &Testset,
    dir: &Path,
    programs: &Programs,
    rules: &Arc<CaseRules>,
    tells_checker: bool,
) -> Result<Tests> {
    let listed = testset.tests.items.len();
    if let Some(count) = testset.test_count.filter(|&count| count != listed) {
        let error = Error::new(format!("its test-count is {count}, and it lists {listed} tests"));
        return Err(error.help("download the package again"));
    }
    let mut tests = Tests::default();
    let mut members: BTreeMap<&str, Vec<Arc<str>>> = BTreeMap::new();
    for (number, test) in (1..).zip(&testset.tests.items) {
        let args = args_for(testset, test);
        let rules = CaseRules {
            checker_args: if tells_checker { args.clone() } else { Vec::new() },
            validator_args: BTreeMap::from([(String::new(), args)]),
            ..(**rules).clone()
        };
        let input = path_of(dir, &testset.input_path_pattern, number)?;
        let name = files::slashed(input.strip_prefix(dir)?);
        let mut case =
            Case { sample: test.sample, ..Case::new(&name, Data::of(b""), &Arc::new(rules)) };
        if input.exists() {
            case.input = Data::file(input);
        } else {
            add_gap(&mut tests.gaps, test, &case.name, programs)?;
        }
        let answer = path_of(dir, &testset.answer_path_pattern, number)?;
        case.answer = answer.exists().then(|| Data::file(answer));
        for group in test.group.as_deref().into_iter().chain(test.sample.then_some("sample")) {
            members.entry(group).or_default().push(Arc::clone(&case.name));
        }
        tests.cases.push(case);
    }
    tests.groups = groups_by_folder(tests.cases.iter().map(|case| &*case.name));
    tests
        .groups
        .extend(members.into_iter().map(|(name, cases)| Group { name: name.into(), cases }));
    Ok(tests)
}

fn args_for(testset: &Testset, test: &Test) -> Vec<String> {
    let group = test.group.iter().flat_map(|group| ["--group", group]);
    ["--testset", &testset.name].into_iter().chain(group).map(str::to_owned).collect()
}

fn add_gap(gaps: &mut Vec<Gap>, test: &Test, case: &Arc<str>, programs: &Programs) -> Result<()> {
    let words = test.command.as_deref().and_then(shlex::split).unwrap_or_default();
    let [name, args @ ..] = &words[..] else {
        let error = Error::new(format!("the test {case} is missing, and no command makes it"));
        return Err(error.help("download the package again"));
    };
    let generator = programs.generator(name)?;
    let made = (Arc::clone(case), test.from_file.clone());
    match gaps.iter_mut().find(|gap| gap.generator.path == generator.path && gap.args == args) {
        Some(same_call) => same_call.cases.push(made),
        None => gaps.push(Gap { generator, args: args.to_vec(), cases: vec![made] }),
    }
    Ok(())
}

/// Fills in a pattern such as `tests/%02d.a`.
fn path_of(dir: &Path, pattern: &str, number: usize) -> Result<PathBuf> {
    let filled = pattern.split_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        let width = format!("0{width}").parse().ok().filter(|&width| width <= WIDEST_NUMBER)?;
        Some(format!("{before}{number:0width$}{after}"))
    });
    let error = || Error::new(format!("`{pattern}` is not a pattern of paths, such as tests/%02d"));
    inside(dir, &filled.ok_or_else(error)?)
}

/// Names in the problem's `unchecked` those that expect a failure of the checker itself.
pub fn self_tests(descriptor: &Descriptor, problem: &mut Problem) -> Result<Vec<SelfTest>> {
    let worth = if problem.scoring.is_some() { Worth::Ignored } else { Worth::Unscored };
    let of_validators = descriptor.validators().map(|validator| (validator, false));
    let of_checker = descriptor.assets.checker.iter().map(|checker| (checker, true));
    let mut tests = Vec::new();
    for (program, is_checker) in of_validators.chain(of_checker) {
        let Some(testset) = &program.testset else { continue };
        for (number, test) in (1..).zip(&testset.tests.items) {
            let file = |pattern| path_of(&problem.dir, pattern, number);
            let input = file(&testset.input_path_pattern)?;
            let name = files::slashed(input.strip_prefix(&problem.dir)?);
            let is_valid = match test.verdict.as_str() {
                "ok" | "valid" => true,
                "wrong-answer" | "presentation-error" | "invalid" => false,
                other => {
                    problem.unchecked.push(format!("{name}: the verdict `{other}` is not tested"));
                    continue;
                }
            };
            let args = [("--testset", &test.testset), ("--group", &test.group)].into_iter();
            let args = args.filter_map(|(flag, value)| Some([flag.to_owned(), value.clone()?]));
            let validator_args = BTreeMap::from([(String::new(), args.flatten().collect())]);
            // A test of a validator may be wrong in just its last line break.
            let rules =
                CaseRules { worth, validator_args, clean: false, ..(*problem.rules).clone() };
            let mut case = Case::new(&name, with_unix_line_ends(&input)?, &Arc::new(rules));
            let mut output = None;
            if is_checker {
                case.answer = Some(with_unix_line_ends(&file(&testset.answer_path_pattern)?)?);
                output = Some(with_unix_line_ends(&file(&testset.output_path_pattern)?)?);
            }
            tests.push(SelfTest { case, output, is_valid });
        }
    }
    Ok(tests)
}

fn with_unix_line_ends(file: &Path) -> Result<Data> {
    let saved = Data::file(file.to_owned()).read(false)?;
    let lines = saved.split_inclusive(|&byte| byte == b'\n').map(|line| match line {
        [text @ .., b'\r', b'\n'] => [text, b"\n"].concat(),
        _ => line.to_vec(),
    });
    Ok(Data::Bytes(lines.flatten().collect()))
}

//! The loader of testcase.ac's layout, in which a problem is programs and a few fixed inputs.

mod metadata;
mod roles;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::{Overrides, ProblemFolder, groups_by_folder};
use crate::config::Workspace;
use crate::error::{Error, Result};
use crate::model::units::MIB;
use crate::model::{
    Batch, BuildLimits, Case, CaseRules, Checker, Comparison, Data, Evidence, Expectation,
    IncludedCode, JuryProgram, KnownSolution, KnownSolutions, Limits, NamedFiles, Origin,
    PlannedInput, Policy, Problem, Protocol, Recipe, Spacing, StressInputs, Task, Tolerance,
    Verdict, is_sample,
};
use crate::{files, text};
use metadata::Metadata;
use roles::{Contents, Role};

/// Each generator is given the seeds from 1 to this.
const SEEDS: u64 = 30;
const SEED_LIMIT: u64 = 1_000_000_000;
const MOST_GENERATORS: usize = 64;

/// The output limit is also the size of the largest input.
const TOOLS: Limits = Limits { output: 64 * MIB, ..Limits::TOOL };
const CHECKER: Limits = Limits { time: Duration::from_secs(30), ..TOOLS };

/// Baekjoon gives a problem with little memory other limits for Java and the like, which the
/// metadata leaves out.
const LEAST_RUNTIME_MEMORY: u64 = 128 * MIB;

pub fn is_problem(dir: &Path) -> bool {
    let has_reference = || {
        let paths = files::list(dir).unwrap_or_default();
        paths.iter().any(|path| roles::role_of(&files::name_of(path)) == Some(Role::Reference))
    };
    dir.join(metadata::FILE).exists() || has_reference()
}

pub fn title_of(folder: &ProblemFolder) -> Option<String> {
    folder.library.as_ref().and_then(|_| Metadata::of(folder).ok()?.title)
}

/// Its `testcase` folder, or a site's in that, stands for the whole, which has testlib.
pub fn whole_collection(dir: &Path) -> &Path {
    let top = dir.ancestors().take(2).find(|folder| folder.ends_with("testcase"));
    top.and_then(Path::parent).filter(|whole| whole.join(roles::TESTLIB).exists()).unwrap_or(dir)
}

pub fn load(
    folder: &ProblemFolder,
    workspace: &Workspace,
    overrides: &Overrides,
) -> Result<Problem> {
    let (dir, metadata) = (&folder.dir, Metadata::of(folder)?);
    let contents = Contents::of(folder, &metadata)?;
    let (comparison, checkers) = judging(&contents, dir, overrides);
    let rules = Arc::new(CaseRules::comparing(comparison));
    let references = contents.programs(Role::Reference);

    let mut names = CaseNames::default();
    let mut cases = fixed_cases(&contents, dir, &rules, &mut names);
    if metadata.output_only {
        cases.push(Case::new(&names.of("empty"), Data::of(b""), &rules));
    }
    let mut recipe = recipe(&contents, &mut names).map_err(|error| error.at(files::shown(dir)))?;
    let mut notes = Vec::new();
    if !contents.unused.is_empty() {
        notes.push(format!("the format has no use for {}", text::some_of(contents.unused.iter())));
    }
    if references.is_empty() {
        let lacks_answers = |batch: &mut Batch| batch.inputs.iter().any(|it| it.answer.is_none());
        let idle: Vec<_> = recipe.batches.extract_if(.., lacks_answers).collect();
        let names = text::some_of(idle.iter().map(|batch| files::name_of(&batch.generator.path)));
        notes
            .extend((!idle.is_empty()).then(|| format!("there is no reference to answer {names}")));
    }
    let can_judge = !checkers.is_empty() || comparison.tolerance.is_some();
    let lacks = if metadata.is_special_judge && !can_judge {
        Some("checker")
    } else if overrides.loose.reference.is_some() || overrides.loose.make_inputs() {
        None
    } else if references.is_empty() && recipe.batches.is_empty() {
        cases.iter().all(|case| case.answer.is_none()).then_some("reference")
    } else {
        (cases.is_empty() && recipe.batches.is_empty()).then_some("input")
    };

    Ok(Problem {
        name: folder.name.clone(),
        other_names: metadata.title.iter().cloned().collect(),
        dir: dir.clone(),
        origin: Origin { url: metadata.external_link.clone(), ..Origin::default() },
        task: Task::Batch,
        files: NamedFiles::default(),
        most_passes: 1,
        included: IncludedCode::default(),
        answer_names: None,
        checkers,
        policy: POLICY,
        limits: metadata.limits().apply(workspace.limits.apply(Limits::DEFAULT)),
        time_rule: None,
        scoring: None,
        subtasks: Vec::new(),
        allowances: workspace.limits.allowances.unwrap_or(true),
        build_limits: BuildLimits::default(),
        checker_limits: CHECKER,
        tool_limits: TOOLS,
        groups: groups_by_folder(recipe.inputs().map(|input| &*input.case_name)),
        recipe: Some(recipe),
        dropped: Vec::new(),
        evidence: Evidence::Generated,
        obstacle: lacks
            .map(|what| Error::new(format!("the library has no {what} for {}", folder.name))),
        cases,
        cases_dir: dir.clone(),
        rules,
        hidden: Vec::new(),
        stray_answers: Vec::new(),
        unpaired: Vec::new(),
        references,
        generators: contents.programs(Role::Generator),
        validators: contents.programs(Role::Validator),
        known_solutions: Ok(known_solutions(&contents)),
        self_tests: Ok(Vec::new()),
        generated: Vec::new(),
        stress: StressInputs {
            args: vec!["{seed}".to_owned()],
            max_size: Some(1),
            seed_limit: SEED_LIMIT,
        },
        constants: BTreeMap::new(),
        notes,
        unchecked: Vec::new(),
    })
}

const POLICY: Policy = Policy {
    read_only: None,
    valid_exit_codes: &[0],
    strict: false,
    expects_reference: true,
    validates_as_saved: false,
    limits_stderr: false,
    provides_data_files: false,
    drops_flawed_inputs: true,
    least_runtime_memory: LEAST_RUNTIME_MEMORY,
    help_for_no_cases: "`judge new NAME --from PROBLEM` makes a copy that you can add to",
    help_for_unpaired: "",
    regen_command: None,
};

/// A flag replaces the problem's own way to judge.
fn judging(contents: &Contents, dir: &Path, overrides: &Overrides) -> (Comparison, Vec<Checker>) {
    let flags = &overrides.compare;
    if let Some(bound) = flags.tolerance {
        let tolerance = Some(Tolerance::either(bound));
        return (
            Comparison { spacing: Spacing::Tokens, tolerance, ..Comparison::default() },
            Vec::new(),
        );
    }
    let (programs, protocol) = match &flags.checker {
        Some(path) => {
            (vec![JuryProgram::new(path.clone(), dir)], flags.protocol.unwrap_or_default())
        }
        None => (contents.programs(Role::Checker), Protocol::Testlib),
    };
    let checkers = programs.into_iter().map(|program| Checker { program, protocol }).collect();
    (Comparison { spacing: Spacing::Spaces, ..Comparison::default() }, checkers)
}

/// Names cases after their files, without the extensions unless two would then be alike.
#[derive(Default)]
struct CaseNames(HashSet<String>);

impl CaseNames {
    fn of(&mut self, file_name: &str) -> String {
        let stem = file_name.split('.').next().unwrap_or(file_name);
        if self.0.insert(stem.to_owned()) { stem } else { file_name }.to_owned()
    }
}

/// In natural order, samples first.
fn fixed_cases(
    contents: &Contents,
    dir: &Path,
    rules: &Arc<CaseRules>,
    names: &mut CaseNames,
) -> Vec<Case> {
    let mut cases = Vec::new();
    for file in contents.names(Role::Input) {
        let answer = contents.answer_to(file).map(Data::file);
        let sample = is_sample(file) && answer.is_some();
        let case = Case::new(&names.of(file), Data::file(dir.join(file)), rules);
        cases.push(Case { answer, sample, ..case });
    }
    cases.sort_by(|a, b| {
        b.sample.cmp(&a.sample).then_with(|| text::natural_order(&a.name, &b.name))
    });
    cases
}

/// The large inputs come last, so that a slow solution still shows whether it is right.
fn recipe(contents: &Contents, names: &mut CaseNames) -> Result<Recipe> {
    let mut batches = Vec::new();
    for file in contents.names(Role::Generator) {
        let group = names.of(file);
        let input = |seed: u64| PlannedInput {
            case_name: format!("{group}/{seed}"),
            args: vec![seed.to_string()],
            answer: None,
        };
        let inputs = (1..=SEEDS).map(input).collect();
        batches.push(Batch { generator: contents.program(file, Role::Generator), inputs });
    }
    for file in contents.names(Role::SingleGenerator) {
        let (case_name, answer) = (names.of(file), contents.answer_to(file));
        let inputs = vec![PlannedInput { case_name, args: Vec::new(), answer }];
        batches.push(Batch { generator: contents.program(file, Role::SingleGenerator), inputs });
    }
    if batches.len() > MOST_GENERATORS {
        let error = Error::new(format!("it has more than {MOST_GENERATORS} generators"));
        return Err(error.help("put this problem under `exclude`"));
    }
    Ok(Recipe { batches, gaps: Vec::new() })
}

fn known_solutions(contents: &Contents) -> KnownSolutions {
    let mut solutions = Vec::new();
    for (role, verdicts) in
        [(Role::Reference, &[Verdict::Accepted][..]), (Role::Rejected, Verdict::ANY_FAILURE)]
    {
        solutions.extend(contents.names(role).map(|name| KnownSolution {
            program: contents.program(name, role),
            name: name.to_owned(),
            accepted: role == Role::Reference,
            expectations: vec![Expectation::Overall(verdicts.to_vec())],
            bounds_time: false,
        }));
    }
    KnownSolutions { solutions, ..KnownSolutions::default() }
}

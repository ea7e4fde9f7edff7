//! A problem as data. It does not say which format it was read from.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{
    BuildLimits, Case, CaseRules, Checker, Dropped, Evidence, Group, IncludedCode, JuryProgram,
    KnownSolution, KnownSolutions, Limits, Recipe, Scoring, SelfTest, Signature, Subtask,
};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    /// Its title and aliases.
    pub other_names: Vec<String>,
    pub dir: PathBuf,
    pub origin: Origin,
    pub task: Task,
    pub files: NamedFiles,
    /// How often a solution may be run on one case. The checker asks for each pass but the first.
    pub most_passes: usize,
    pub included: IncludedCode,
    /// Set if answers may be handed in for a program.
    pub answer_names: Option<AnswerNames>,
    /// Each must accept the output. With none, the output is compared with the answer.
    pub checkers: Vec<Checker>,
    pub policy: Policy,
    /// `None` for a pass-or-fail problem.
    pub scoring: Option<Scoring>,
    /// What problem.toml declares. `scoring` is made from it anew when the cases change.
    pub subtasks: Vec<Subtask>,

    pub limits: Limits,
    /// Set when the time limit is still to be measured from the accepted solutions.
    pub time_rule: Option<TimeRule>,
    /// Whether slower languages get their extra time and memory.
    pub allowances: bool,
    pub build_limits: BuildLimits,
    /// The limits of the checkers and the interactor.
    pub checker_limits: Limits,
    /// The limits of the generator and the validators.
    pub tool_limits: Limits,

    /// In the order in which they run.
    pub cases: Vec<Case>,
    pub groups: Vec<Group>,
    /// Set while its cases are still to be made. Until then `cases` has the fixed inputs alone.
    pub recipe: Option<Recipe>,
    /// The inputs that its recipe lost.
    pub dropped: Vec<Dropped>,
    pub evidence: Evidence,
    /// Why it cannot be graded on, though nothing is wrong with its files.
    pub obstacle: Option<Error>,
    /// Where new cases are saved.
    pub cases_dir: PathBuf,
    /// The rules that a new case gets.
    pub rules: Arc<CaseRules>,
    /// Patterns of the cases that no report may show.
    pub hidden: Vec<String>,
    /// Outputs that have no input. Nothing is graded until they are gone, or `regen` mends them.
    pub stray_answers: Vec<PathBuf>,
    /// Files that look like cases, and are in none. Nothing is graded until they are gone.
    pub unpaired: Vec<PathBuf>,

    /// The first writes the answers, and the others must agree with it.
    pub references: Vec<JuryProgram>,
    /// `stress` takes them in turn.
    pub generators: Vec<JuryProgram>,
    pub validators: Vec<JuryProgram>,
    /// An error here stops only what needs them: `check`, and deriving the time limit.
    pub known_solutions: Result<KnownSolutions>,
    /// An error here stops only `check`.
    pub self_tests: Result<Vec<SelfTest>>,
    pub generated: Vec<GeneratedGroup>,
    pub stress: StressInputs,
    /// Text to put in place of `{{name}}` in the jury's programs.
    pub constants: BTreeMap<String, String>,

    /// What the user should know about how it is graded.
    pub notes: Vec<String>,
    /// The tests of itself that it brings and `check` does not run, in words.
    pub unchecked: Vec<String>,
}

/// The case that a file in a folder of answers is for, by its path there without the extension.
#[derive(Clone, Debug)]
pub struct AnswerNames(pub BTreeMap<String, Arc<str>>);

/// Where a problem comes from.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub site: Option<String>,
    /// What that site's compilers define, such as `BOJ`.
    pub site_macro: Option<&'static str>,
    pub url: Option<String>,
    /// The root of the library that it lies in.
    pub library: Option<Arc<Path>>,
}

impl Origin {
    pub const LEETCODE: &str = "leetcode";

    /// Whether the file is the library's.
    pub fn holds(&self, file: &Path) -> bool {
        self.library.as_ref().is_some_and(|root| file.starts_with(root))
    }
}

/// The files in its working folder that a solution reads and writes. The input is on standard
/// input too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl NamedFiles {
    /// `name`, if it can only mean a file in the working folder.
    pub fn plain_name(name: &str) -> Result<String> {
        let is_odd = |c: char| c.is_control() || "/\\:".contains(c);
        if ["", ".", ".."].contains(&name) || name.len() > 255 || name.contains(is_odd) {
            return Err(Error::new("is not a plain file name").help("write one such as input.txt"));
        }
        Ok(name.to_owned())
    }
}

/// How a solution is run.
#[derive(Clone, Debug)]
pub enum Task {
    /// It reads standard input and prints its output.
    Batch,
    /// A driver calls its function.
    Function(Signature),
    /// It talks with this interactor. Any checkers judge the file that the interactor writes.
    Interactive(Checker),
}

impl Task {
    pub fn signature(&self) -> Option<&Signature> {
        match self {
            Self::Function(signature) => Some(signature),
            Self::Batch | Self::Interactive(_) => None,
        }
    }

    pub fn interactor(&self) -> Option<&Checker> {
        match self {
            Self::Interactive(interactor) => Some(interactor),
            Self::Batch | Self::Function(_) => None,
        }
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor().is_some()
    }
}

/// The conventions in which formats differ. Whether files are cleaned is in each case's rules.
#[derive(Clone, Debug)]
pub struct Policy {
    /// Set if nothing may be written into it. The words say what it is, such as "a package".
    pub read_only: Option<&'static str>,
    /// The exit codes by which a validator accepts an input.
    pub valid_exit_codes: &'static [i32],
    /// Whether `check` fails, and does not just warn, on a repeated input, a solution with no
    /// declared verdict, or a program that this machine cannot build.
    pub strict: bool,
    /// Whether the format has a reference at all, so that its absence is worth a note.
    pub expects_reference: bool,
    /// Whether validators get an input as it is saved, which is how other judges will use it.
    pub validates_as_saved: bool,
    /// Whether standard error counts towards the output limit.
    pub limits_stderr: bool,
    /// Whether a solution's own data files are in its working folder.
    pub provides_data_files: bool,
    /// Whether an input is dropped, and is no error, if the problem's own programs fail on it.
    pub drops_flawed_inputs: bool,
    /// A language with allowances gets them on at least this much memory.
    pub least_runtime_memory: u64,
    pub help_for_no_cases: &'static str,
    pub help_for_unpaired: &'static str,
    /// Set if `regen` would write a missing answer, to the command that does.
    pub regen_command: Option<String>,
}

/// The time limit is the slowest accepted run times `multiplier`, rounded up to `resolution`.
#[derive(Clone, Copy, Debug)]
pub struct TimeRule {
    pub multiplier: f64,
    pub resolution: Duration,
}

/// Cases that `regen` makes: one for each seed.
#[derive(Clone, Debug)]
pub struct GeneratedGroup {
    pub group: String,
    /// `None` if the problem lacks one.
    pub generator: Option<JuryProgram>,
    pub args: Vec<String>,
    pub seeds: Vec<u64>,
}

impl GeneratedGroup {
    pub fn case_name(&self, seed: u64) -> String {
        format!("{}/{seed}", self.group)
    }

    pub fn case_names(&self) -> impl Iterator<Item = String> {
        self.seeds.iter().map(|&seed| self.case_name(seed))
    }
}

/// How `stress` asks the generator for an input.
#[derive(Clone, Debug)]
pub struct StressInputs {
    pub args: Vec<String>,
    /// By default a spec has no limit, and a program a small one.
    pub max_size: Option<u64>,
    /// Every seed is below this.
    pub seed_limit: u64,
}

impl Default for StressInputs {
    fn default() -> Self {
        let args = vec!["{seed}".to_owned(), "{size}".to_owned()];
        // Many generators read their seed into a signed 32-bit integer.
        Self { args, max_size: None, seed_limit: 1 << 31 }
    }
}

impl Problem {
    /// Whether it is the empty one that a solution gets when it needs none.
    pub fn is_stand_in(&self) -> bool {
        self.dir.is_file()
    }

    pub fn is_reference(&self, main_file: &Path) -> bool {
        self.references.iter().any(|reference| main_file.starts_with(&reference.path))
    }

    /// The known solutions that have a mistake, and are not just slow. Their outputs can be compared.
    pub fn wrong_solutions(&self) -> impl Iterator<Item = &KnownSolution> {
        let all = self.known_solutions.iter().flat_map(|known| &known.solutions);
        all.filter(|solution| solution.is_mistaken() && self.has_one_output())
    }

    /// Whether a solution reads one input and gives one output.
    pub fn has_one_output(&self) -> bool {
        !self.task.is_interactive() && self.most_passes == 1
    }

    /// Of the cases that it has, and of those that its recipe will make.
    pub fn case_names(&self) -> impl Iterator<Item = &str> {
        let planned = self.recipe.iter().flat_map(Recipe::inputs).map(|input| &*input.case_name);
        self.cases.iter().map(|case| &*case.name).chain(planned)
    }

    pub fn has_case(&self, name: &str) -> bool {
        self.case_names().any(|own| own == name)
    }

    /// The names of the cases whose own name `matches`, or the name of a group that they are in.
    pub fn cases_matching(&self, matches: impl Fn(&str) -> bool) -> HashSet<Arc<str>> {
        let by_name = self.case_names().filter(|name| matches(name)).map(Arc::from);
        let groups = self.groups.iter().filter(|group| matches(&group.name));
        by_name.chain(groups.flat_map(|group| &group.cases).cloned()).collect()
    }

    /// The names of the cases that are listed for generating.
    pub fn listed_names(&self) -> impl Iterator<Item = String> {
        self.generated.iter().flat_map(GeneratedGroup::case_names)
    }

    /// Those of them that it does not have.
    pub fn ungenerated(&self) -> Vec<String> {
        let present: HashSet<_> = self.cases.iter().map(|case| &*case.name).collect();
        self.listed_names().filter(|name| !present.contains(name.as_str())).collect()
    }
}

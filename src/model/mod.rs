//! The values that every other module speaks in. Nothing here touches a file or a process.

mod cancel;
mod case;
mod detail;
mod event;
mod finding;
mod isolation;
mod jury;
mod library;
mod limits;
mod person;
mod problem;
mod recipe;
mod result;
mod score;
mod scoring;
mod signature;
mod skip;
mod source;
mod stamp;
pub mod units;
mod verdict;

pub use cancel::Cancel;
pub use case::{
    Case, CaseFile, CaseRules, Comparison, Data, Doubt, Example, Group, Order, SelfTest, Spacing,
    Tolerance, is_sample,
};
pub use detail::{Change, Detail, Diagnostic, DiffLine, Preview};
pub use event::{Event, PlannedJob, Report, Shard, ShardStamp, Summary};
pub use finding::{Finding, Level};
pub use isolation::{Isolation, Protection, RunnerChoice, RunnerKind, SandboxMode};
pub use jury::{
    Checker, Expectation, JuryProgram, KnownSolution, KnownSolutions, Protocol, Standalone,
    is_checktestdata,
};
pub use library::Library;
pub use limits::{BuildLimits, Limits};
pub use person::{FULL_MARKS, HandIn, Listing, Person, Sender, SetProblem, System};
pub use problem::{
    AnswerNames, GeneratedGroup, NamedFiles, Origin, Policy, Problem, StressInputs, Task, TimeRule,
};
pub use recipe::{Batch, Dropped, Flaw, FlawKind, Gap, PlannedInput, Recipe, describe_dropped};
pub use result::{CaseResult, Evidence, Message, ReportedLimits, SubmissionResult};
pub use score::{Score, SubtaskResult, out_of};
pub use scoring::{
    Award, GraderFlags, Grading, GroupGrader, Member, Rule, ScoreGroup, ScoreMode, Scoring,
    Sharing, Subtask, TestlibUnit, VerdictMode, Worth,
};
pub use signature::{Base, Method, Param, Shape, Signature, Type, is_identifier};
pub use skip::{LeftOut, SkipReason, Skipped};
pub use source::{Code, Commands, IncludedCode, Source, SourceFile, Submission};
pub use stamp::{Stamp, TrackedFile};
pub use verdict::{Status, Verdict};

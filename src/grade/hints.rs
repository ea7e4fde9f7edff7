//! One line on a failure whose cause is well known.

use unicode_normalization::UnicodeNormalization;

use super::failure::Failure;
use crate::language::{Calling, Program};
use crate::model::Verdict;
use crate::process::{Ending, Exceeded, Usage};
use crate::text::tokens;
use crate::{files, text};

const SOURCE_READ: u64 = 256 * 1024;

const DENIED: [&str; 5] =
    ["Permission denied", "Operation not permitted", "EACCES", "EPERM", "AccessDenied"];
const NOT_FOUND: [&str; 5] =
    ["FileNotFound", "NoSuchFile", "ENOENT", "No such file or directory", "no such file"];
const OPENS: [&str; 5] = ["freopen", "ifstream", "ofstream", "fopen", "os.Open("];
const TOO_DEEP: [&str; 5] = [
    "RecursionError",
    "StackOverflowError",
    "Maximum call stack",
    "overflowed its stack",
    "stack overflow",
];

const LOCAL_FILE: &str =
    "it opens a local input file, which a judge does not have; read standard input instead";
pub const NO_OUTPUT: &str = "it printed no output at all; is the answer printed, and flushed?";
pub const DEBUG_PRINTS: &str = "the right answer is there among other output; remove debug prints, or send them to standard error";
pub const WRONG_TYPE: &str = "the answer must be one JSON value of the declared type";
const SANDBOX: &str = "the sandbox probably denied it something: it has no network, and no files but its own (`--sandbox off` to compare)";

/// For a wrong output that is short enough to have been kept whole.
pub fn for_output(expected: &[u8], got: &[u8]) -> Option<&'static str> {
    let (wanted, printed): (Vec<_>, Vec<_>) = (tokens(expected).collect(), tokens(got).collect());
    let all_pairs = |test: fn(&[u8], &[u8]) -> bool| {
        wanted.len() == printed.len() && wanted.iter().zip(&printed).all(|(a, b)| test(a, b))
    };
    let lines = |text| {
        <[u8]>::split(text, |&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii)
            .filter(|line| !line.is_empty())
    };
    let mut got_lines = lines(got);
    if printed.is_empty() && !wanted.is_empty() {
        Some(NO_OUTPUT)
    } else if wanted == printed {
        Some("only whitespace differs")
    } else if all_pairs(<[u8]>::eq_ignore_ascii_case) {
        Some("only letter case differs")
    } else if all_pairs(is_same_when_composed) {
        Some("only the Unicode form differs: one side has its letters decomposed, as macOS does")
    } else if all_pairs(is_rounded) {
        Some("the numbers differ only by rounding; check how many digits are printed")
    } else if !wanted.is_empty()
        && (printed.ends_with(&wanted)
            || lines(expected).all(|line| got_lines.any(|it| it == line)))
    {
        Some(DEBUG_PRINTS)
    } else if str::from_utf8(expected).is_err()
        && tokens(text::decode(expected).as_bytes()).eq(printed.iter().copied())
    {
        Some("only the encoding differs; save the expected output as UTF-8")
    } else {
        None
    }
}

fn is_same_when_composed(expected: &[u8], got: &[u8]) -> bool {
    let texts = str::from_utf8(expected).ok().zip(str::from_utf8(got).ok());
    texts.is_some_and(|(expected, got)| expected.nfc().eq(got.nfc()))
}

/// Whether two tokens agree to within one unit in the last place of the shorter decimal.
fn is_rounded(expected: &[u8], got: &[u8]) -> bool {
    let parse = |token: &[u8]| {
        let text = str::from_utf8(token).ok()?;
        Some((
            text.parse::<f64>().ok()?,
            text.split_once('.').map(|(_, digits)| digits.len() as i32),
        ))
    };
    expected == got
        || parse(expected).zip(parse(got)).is_some_and(|((a, a_places), (b, b_places))| {
            let places = a_places.into_iter().chain(b_places).min();
            let units = if a_places == b_places { 1.001 } else { 1.0 };
            places.is_some_and(|places| {
                (a - b).abs() < (units * 10f64.powi(-places)).max(1e-6 * a.abs())
            })
        })
}

/// The hint for a failure. A likely denial goes into its message instead.
pub fn explain(
    failure: &mut Failure,
    program: &Program,
    usage: &Usage,
    stderr: &str,
    sandboxed: bool,
) -> Option<String> {
    let says = |signs: &[&str]| signs.iter().any(|sign| stderr.contains(sign));
    let printed_denial = failure
        .detail
        .diff
        .iter()
        .any(|line| line.got_line.is_some() && DENIED.iter().any(|it| line.text.contains(it)));
    let code = code_lines(program);
    let uses =
        |signs: &[&str]| code.iter().any(|line| signs.iter().any(|sign| line.contains(sign)));
    let printed_nothing = failure.detail.diff.iter().all(|line| line.got_line.is_none());
    let failed_in_silence = stderr.is_empty() && printed_nothing && usage.exceeded.is_none();
    let reaches_out = || {
        uses(&[
            "socket(",
            "tmpnam(",
            "\"/tmp/",
            "\"/home/",
            "\"/root/",
            "\"/etc/",
            "\"/var/",
            "open(\"../",
        ])
    };
    if sandboxed && (says(&DENIED) || printed_denial || (failed_in_silence && reaches_out())) {
        failure.message = format!("{}; {SANDBOX}", failure.message);
        return None;
    }

    // C and C++ go on in silence when the file is missing, so there the source must tell.
    let names_file = uses(&[".txt\"", ".in\"", ".inp\"", "\"input\""]);
    let is_for_writing = |line: &String| ["\"w", "ofstream"].iter().any(|it| line.contains(it));
    let opens = |to_write: bool| {
        let mut lines = code.iter().filter(|line| is_for_writing(line) == to_write);
        names_file && !uses(&["#if"]) && lines.any(|line| OPENS.iter().any(|it| line.contains(it)))
    };
    let misses_file = says(&NOT_FOUND) && (names_file || says(&["input", "stdin", ".txt", ".in"]));
    let overflowed =
        usage.ending == Ending::SEGMENTATION_FAULT && usage.memory > program.limits.memory / 10 * 9;
    let hint = if opens(false) || misses_file {
        LOCAL_FILE
    } else if printed_nothing && failure.verdict == Verdict::WrongAnswer && opens(true) {
        "it writes to a local file, which a judge does not read; print to standard output instead"
    } else if says(&["Cannot find module"]) && says(&[".json'"]) {
        "data files are not copied with a program; put the data in its source"
    } else if says(&["ModuleNotFoundError", "Cannot find module"]) {
        "install the module; or if it is yours, keep it beside the main file, and give it no program of its own"
    } else if says(&["RecursionError"]) {
        "the recursion was too deep; check its base case, or raise sys.setrecursionlimit"
    } else if says(&TOO_DEEP) {
        "the recursion was too deep; check its base case"
    } else if usage.deep_stack || overflowed {
        "the recursion was too deep; check its base case, or look for a huge local array"
    } else if failure.verdict == Verdict::WrongAnswer && says(&["Exception in thread"]) {
        "one of its threads crashed, though the program then ended well; see its standard error"
    } else if matches!(usage.ending, Ending::Exited(1..))
        && files::extension_of(&program.main_file) == "c"
        && uses(&["void main("])
    {
        "`void main` leaves the exit code to chance; write `int main`, and return 0"
    } else if let Some(hint) = about_function(failure, program) {
        return Some(hint);
    } else if usage.exceeded == Some(Exceeded::Wall) && usage.cpu < usage.wall / 10 {
        failure.hint.unwrap_or("it used almost no CPU time, so it was sleeping or waiting")
    } else {
        failure.hint?
    };
    Some(hint.to_owned())
}

/// For a failure that may come of a function that is not the one wanted.
fn about_function(failure: &Failure, program: &Program) -> Option<String> {
    let wanted = program.wanted.as_ref()?;
    let gave_no_value = [Some(NO_OUTPUT), Some(WRONG_TYPE)].contains(&failure.hint);
    if program.calling != Calling::Whole {
        return gave_no_value.then(|| {
            format!(
                "`{wanted}` must return a value of the declared type; what it prints is not judged"
            )
        });
    }
    (gave_no_value || failure.verdict == Verdict::RuntimeError)
        .then(|| format!("it does not define `{wanted}`, so it was run as a whole program"))
}

/// The lines of the main file, less their comments. A native program has none.
fn code_lines(program: &Program) -> Vec<String> {
    let bytes =
        files::read_start(&program.main_file, if program.is_native { 0 } else { SOURCE_READ })
            .unwrap_or_default();
    let code = |line: &str| line.split("//").next().unwrap_or_default().trim().to_owned();
    let source = text::decode(&bytes);
    let mut pieces = source.split("/*");
    let before = pieces.next();
    let after = pieces.map(|piece| piece.split_once("*/").map_or("", |(_, code)| code));
    let lines = before.into_iter().chain(after).flat_map(str::lines);
    lines.map(code).filter(|line| !line.starts_with("# ")).collect()
}

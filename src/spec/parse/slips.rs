//! The likely fix for a line that does not parse.

use regex_lite::Regex;

use crate::spec::fault::{Mistake, Span};
use crate::text;

const KEYWORDS: [&str; 15] = [
    "in",
    "repeat",
    "where",
    "until",
    "distinct",
    "sorted",
    "descending",
    "permutation",
    "places",
    "total",
    "exactly",
    "most",
    "least",
    "graph",
    "tree",
];

/// What a line holds, and the fix, in which `$1` is the first group. The first that fits is given.
const SLIPS: [(&str, &str); 26] = [
    (r"^\s*([^\s<≤]+)\s*(?:<=|≤)\s*(\w+)\s*(?:<=|≤)\s*([^\s,]+)", "write `$2 in $1..$3`"),
    (
        r"^\s*(function|def)\s+\w+\s*\(",
        "write it as `function solution(nums: int[], k: int) -> long`",
    ),
    (
        r"^\s*let\s+(\w+)\s+in\b",
        "`let $1 = …` computes a value; a length that the input lacks is `a[$1 in 1..9]`",
    ),
    (r"\bsum\s+(at\s+\w+|exactly)", "write `total $1`"),
    (r",\s*(\w+\s*(<|>|!=|==)[^,]*)$", "write `where $1`"),
    (r"\d,\d\d\d\b", "write a number without commas, as 100000, 100_000 or 10^5"),
    (r"\.\.[.=<]|…|~", "write a range as `1..9`; both ends count"),
    (r"\*\*", "write a power as `10^9`"),
    (r"[×·]", "write `*` to multiply"),
    (r"[−–—]", "write a plain `-`"),
    (r"[≤≥≠]", "write `<=`, `>=` or `!=`"),
    (r"['“”‘’]", "put a word in straight double quotes, and an alphabet in brackets, as in [a-z]"),
    (r"&&|\|\|", "write `and` or `or`"),
    (r"(^|\s)//", "start a comment with `#`"),
    (r"^\s*(for|loop|times|while)\b", "write `repeat n:`, and indent the lines to repeat"),
    (r"^\s*(elif|else\s+if)\b", "write `else:`, and indent an `if` below it"),
    (
        r"^\s*(repeat|if|else|one of)\b[^:]*:\s*[^\s#]",
        "put what follows `:` on a line of its own, indented",
    ),
    (
        r"^\s*(repeat|if|else|one of)\b[^:]*$",
        "write it as `repeat n:`, `one of:`, `if n > 1:` or `else:`, with the colon",
    ),
    (r"\b(where|if)\b.*[^=!<>]=[^=]", "compare with `==`"),
    (r"^\s*(\w+)\s*[=:]\s*([^\s,]+\.\.[^\s,]+)", "write `$1 in $2`"),
    (r"^\s*(\w+)\s*=", "write `let $1 = …` for a value that is not in the input"),
    (r"\bin\s*\{", "separate choices with `|`, as in `1 | 2 | 5`"),
    (r"\b(\d+)([a-df-zA-Z]\w*)", "write `$1*$2`"),
    (r"\.\.\s*($|,|#)|\bin\s*\.\.", "give the range both its ends"),
    (r"\.\.\S+\s+(\w+(\[.*\])?\s+in)\b", "put a comma before `$1`"),
    (r"^\s*(\w+(\[[^\]]*\])*)\s+([^\s,]+\.\.[^\s,]+)", "write `$1 in $3`"),
];

/// `line` starts at `start` in the spec, and the parser got as far as `reached` in it.
pub fn explain(line: &str, start: usize, reached: usize) -> Mistake {
    let is_letter = |character: char| character.is_alphanumeric() || character == '_';
    let (before, rest) = line.split_at(line.floor_char_boundary(reached));
    // The parser reads a word to its end before it knows that it is the wrong one.
    let word_start = before.trim_end_matches(is_letter).len();
    let is_in_word = before[word_start..].starts_with(char::is_alphabetic);
    let at = if is_in_word && rest.starts_with(' ') { word_start } else { before.len() };
    let rest = &line[at..];
    let length = match rest.find(|character| !is_letter(character)) {
        Some(0) => rest.chars().next().map_or(0, char::len_utf8),
        end => end.unwrap_or(rest.len()),
    };
    let cause = match &rest[..length] {
        "" | "#" => "the line ends too soon".to_owned(),
        found => format!("`{}` is not expected here", text::printable(found)),
    };
    Span { start: start + at, end: start + at + length }.mistake(cause, fix_for(line))
}

fn fix_for(line: &str) -> String {
    let code = line.split(" # ").next().unwrap_or(line);
    for (pattern, fix) in SLIPS {
        if let Some(found) = Regex::new(pattern).expect("the patterns are tested").captures(code) {
            let mut filled = String::new();
            found.expand(fix, &mut filled);
            return filled;
        }
    }
    for (open, close) in [('(', ')'), ('[', ']')] {
        if code.matches(open).count() != code.matches(close).count() {
            return format!("give each `{open}` its `{close}`");
        }
    }
    let mut words = code.split(|character: char| !character.is_alphabetic());
    words.find_map(keyword_fix).unwrap_or_else(|| {
        "a line reads like `n in 1..100, k in 1..n` or `a[n] in 0..9, distinct`".to_owned()
    })
}

/// If `word` is probably a slip for a keyword.
pub fn keyword_fix(word: &str) -> Option<String> {
    let meant = match word.to_lowercase().as_str() {
        _ if KEYWORDS.contains(&word) => return None,
        "unique" | "different" => "distinct",
        "increasing" | "ascending" | "nondecreasing" => "sorted",
        "decreasing" | "nonincreasing" => "descending",
        "from" | "on" => "in",
        lower => KEYWORDS
            .into_iter()
            .find(|keyword| strsim::damerau_levenshtein(lower, keyword) <= keyword.len() / 4)?,
    };
    Some(format!("did you mean `{meant}` for `{word}`?"))
}

//! What a known wrong solution says of itself.

use crate::config::Languages;
use crate::model::KnownSolution;
use crate::submission::jury_source;
use crate::{files, text};

const SOURCE_READ: u64 = 4096;
const LONGEST: usize = 300;
const MARKS: [&str; 7] = ["//", "/*", "# ", "##", "\"\"\"", "'''", "-- "];
/// Comments that are meant for a tool.
const DIRECTIVES: [&str; 3] = ["coding:", "coding=", "@EXPECTED_"];

/// The comment that it starts with, or else the words of its name.
pub fn of(solution: &KnownSolution, languages: &Languages) -> String {
    let source = jury_source(&solution.program, languages);
    let start = source.and_then(|source| files::read_start(source.main_file(), SOURCE_READ));
    let comment = opening_comment(&text::decode(&start.unwrap_or_default()));
    if comment.is_empty() {
        files::stem_of(&solution.program.path).replace(['-', '_'], " ")
    } else {
        text::clip(&comment, LONGEST).into_owned()
    }
}

/// Its first paragraph, on one line.
fn opening_comment(source: &str) -> String {
    let is_preamble = |line: &&str| {
        line.is_empty() || line.starts_with("#!") || text::contains_any(line, &DIRECTIVES)
    };
    let mut words = Vec::new();
    // What ends the block comment that is open.
    let mut closer = None;
    for line in source.lines().map(str::trim).skip_while(is_preamble) {
        let mut rest = line;
        if closer.is_none() {
            let Some(mark) = MARKS.iter().find(|mark| line.starts_with(*mark)) else { break };
            rest = &line[mark.len()..];
            closer = match *mark {
                "/*" => Some("*/"),
                "\"\"\"" | "'''" => Some(*mark),
                _ => None,
            };
        }
        let closed = closer.and_then(|closer| rest.split_once(closer));
        let said = closed.map_or(rest, |(inside, _)| inside);
        let said = said.trim_start_matches(['/', '!', '*', '#']).trim();
        words.extend(said.split_whitespace());
        if closed.is_some() || (said.is_empty() && !words.is_empty()) {
            break;
        }
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::opening_comment;

    #[test]
    fn any_kind_of_opening_comment_is_read() {
        for source in [
            "//! Off by one.\n#[path = \"x\"]\n",
            "// Off\n// by one.\n//\n// More.\n#include <x>\n",
            "/*\n * Off by\n * one.\n */\nint main;",
            "/** Off by one. */ int main;",
            "#!/usr/bin/python3\n# -*- coding: utf-8 -*-\n\n# Off by one.\nprint(1)\n",
            "\"\"\"Off by one.\"\"\"\nprint(1)\n",
        ] {
            assert_eq!(opening_comment(source), "Off by one.", "{source}");
        }
        assert_eq!(opening_comment("#include <x>\n// Not first.\n"), "");
    }
}

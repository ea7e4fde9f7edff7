//! Ways to cut rows, columns and items out of an input whose format is unknown.
//!
//! These are guesses. Most are not valid, and the validator sorts them out.

mod json;
mod table;

use serde_json::Value;

use crate::spec::blocks;

/// An input that is only written out when its turn comes.
pub type Candidate<'a> = Box<dyn Fn() -> String + Send + Sync + 'a>;

/// The most runs of lines, or items of an array, that are looked into.
const MOST_PIECES: usize = 60;

/// Larger cuts come first.
pub fn cuts(text: &str) -> Vec<Candidate<'_>> {
    let values: Result<Vec<Value>, _> =
        serde_json::Deserializer::from_str(text).into_iter().collect();
    match values {
        // Plain numbers are JSON too, and are better cut as a table.
        Ok(values) if values.iter().any(|value| value.is_array() || value.is_string()) => {
            json::cuts(values)
        }
        _ => table::cuts(text),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::cuts;

    fn offers(input: &str, smaller: &str) -> bool {
        cuts(input).iter().any(|candidate| candidate() == smaller)
    }

    #[test]
    fn counts_follow_what_is_cut() {
        assert!(offers("2 3\n1 2 3\n4 5 6\n", "1 3\n4 5 6\n"));
        assert!(offers("2 3\n1 2 3\n4 5 6\n", "2 2\n1 3\n4 6\n"));
        assert!(offers("2 2\n1 2\n3 4\n", "2 1\n2\n4\n"));
        assert!(offers("2\n1 2\n3 4\n", "1\n4\n"));
        assert!(offers("2 3\n#.#\n..#\n", "2 2\n##\n.#\n"));
        assert!(offers("3\n7 8 9\n", "2\n7 9\n"));
        assert!(offers("3\n7\n8\n9\n", "2\n7\n9\n"));
        assert!(offers("3 7 8 9\n", "2 7 9\n"));
        assert!(offers("2\n2\n7 8\n3\n4 5 6\n", "1\n3\n4 5 6\n"));
        assert!(offers("[[1, 2], [3, 4]]\n", "[[2],[4]]\n"));
        assert!(offers("3\n[7, 8, 9]\n", "2\n[7,9]\n"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_cut_of_any_text_is_whole_lines(input in "([0-3가\\[\\],\"]{0,3}[ \n]){0,12}") {
            for candidate in cuts(&input) {
                let smaller = candidate();
                prop_assert!(smaller.is_empty() || smaller.ends_with('\n'));
            }
        }
    }
}

//! Bytes as people save them and programs print them, turned into text that is safe to use.

mod clean;
mod decode;
mod show;

pub use clean::{BOM, Cleaned};
pub use decode::decode;
pub use show::{
    MOST_NAMED, clip, escape_invalid, first_lines, is_inside_character, is_invisible, last_lines,
    pad, preview, printable, shell_word, some_of, width, without_cut_end, without_cut_start,
};

/// Whitespace as the C library and the Kattis format define it.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty())
}

/// Digits alone, however many.
pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn contains_any(text: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| text.contains(sign))
}

/// Orders "2" before "10".
pub fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    alphanumeric_sort::compare_str(a, b)
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

pub fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    closest(word, candidates).map(|likely| format!("did you mean `{likely}`?"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::natural_order;

    proptest! {
        #![proptest_config(crate::seeded())]

        /// Sorting may panic on an order that contradicts itself.
        #[test]
        fn natural_order_is_total(mut names in prop::collection::vec("[0129a/번-]{0,4}", 40)) {
            names.sort_by(|a, b| natural_order(a, b));
            for (index, earlier) in names.iter().enumerate() {
                for later in names[index..].iter().filter(|later| *later != earlier) {
                    prop_assert!(natural_order(earlier, later).is_lt(), "{} {}", earlier, later);
                    prop_assert!(natural_order(later, earlier).is_gt(), "{} {}", earlier, later);
                }
            }
        }
    }
}

//! The numbers in an input of any format: making them simpler, and stirring them.

use std::ops::Range;

use super::cuts::Candidate;
use crate::random::Random;

/// Beyond this many numbers an input is shrunk by cutting alone, until it is smaller.
const MOST_NUMBERS: usize = 400;

/// Where each run of digits is.
pub fn spans(text: &str) -> Vec<Range<usize>> {
    let mut end = 0;
    let runs =
        text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(|run| {
            end += run.len();
            (run[0].is_ascii_digit(), end - run.len()..end)
        });
    runs.filter_map(|(is_number, span)| is_number.then_some(span)).collect()
}

/// Smaller is simpler: first the length, then the numbers.
pub fn size(text: &str) -> (usize, u128) {
    let values = spans(text).into_iter().map(|span| text[span].parse::<u64>().unwrap_or(u64::MAX));
    (text.len(), values.map(u128::from).sum())
}

/// The input with one number nearer to zero.
pub fn simpler(text: &str) -> Vec<Candidate<'_>> {
    let mut candidates: Vec<Candidate> = Vec::new();
    for span in spans(text).into_iter().take(MOST_NUMBERS) {
        let Ok(value) = text[span.clone()].parse::<u64>() else { continue };
        let mut lower = vec![0, 1, value / 2, value - value / 8, value.saturating_sub(1)];
        lower.retain(|&other| other < value);
        lower.dedup();
        for other in lower {
            let span = span.clone();
            candidates.push(Box::new(move || {
                format!("{}{other}{}", &text[..span.start], &text[span.end..])
            }));
        }
    }
    candidates
}

/// The input with a few numbers swapped, or replaced by ones from `donor`.
pub fn stir(text: &str, donor: &str, random: &mut Random) -> String {
    let (places, offered) = (spans(text), spans(donor));
    if places.is_empty() || offered.is_empty() {
        return text.to_owned();
    }
    let mut numbers: Vec<&str> = places.iter().map(|span| &text[span.clone()]).collect();
    for _ in 0..=random.below(3) {
        let (one, other) = (random.below(numbers.len()), random.below(numbers.len()));
        match random.below(3) {
            0 => numbers[one] = &donor[offered[random.below(offered.len())].clone()],
            _ => numbers.swap(one, other),
        }
    }
    let (mut stirred, mut end) = (String::new(), 0);
    for (span, number) in places.iter().zip(numbers) {
        stirred.extend([&text[end..span.start], number]);
        end = span.end;
    }
    stirred + &text[end..]
}

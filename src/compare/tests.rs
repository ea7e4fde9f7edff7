use proptest::prelude::*;

use super::*;
use crate::model::Tolerance;
use crate::text::{BOM, tokens};

fn rules(spacing: Spacing, tolerance: Option<f64>) -> Comparison {
    Comparison { spacing, tolerance: tolerance.map(Tolerance::either), ..Comparison::default() }
}

#[test]
fn lines_ignores_line_ends_and_nothing_else() {
    let lines = rules(Spacing::Lines, None);
    for got in ["1 2\n3", "1 2 \r\n3\t\n\n \n", "\u{feff}1 2\n3\n"] {
        assert!(same(&lines, b"1 2\n3\n", got.as_bytes()), "{got:?}");
    }
    for got in ["1  2\n3\n", " 1 2\n3\n", "\n1 2\n3\n", "1 2\n\n3\n", "1 2 3\n", "1 2\n3\n4", ""] {
        assert!(!same(&lines, b"1 2\n3\n", got.as_bytes()), "{got:?}");
    }
}

#[test]
fn a_tolerance_applies_to_decimal_numbers_only() {
    let passes = |bound, expected: &str, got: &str| {
        same(&rules(Spacing::Tokens, Some(bound)), expected.as_bytes(), got.as_bytes())
    };
    assert!(passes(1e-6, "0.1", "0.100001"));
    assert!(passes(1e-6, "1000000", "1.000001e6"));
    assert!(passes(1e-6, "nan", "nan"));
    assert!(passes(1e-6, "0", "-0.0"));
    assert!(!passes(1e-6, "0.1", "0.1000011"));
    assert!(!passes(0.5, "inf", "0"));
    assert!(!passes(0.5, "1", "nan"));
    assert!(!passes(0.5, "16", "0x10"));
    assert!(!passes(0.0, "1", "1.0000000000000002"));
}

#[test]
fn a_late_difference_has_its_line_number() {
    let expected = "1234567\n".repeat(200_000);
    let got = expected.clone() + "8\n";
    let found = compare(&Comparison::default(), &mut expected.as_bytes(), &mut got.as_bytes());
    let Excerpt { bytes, at, first_line, .. } = found.unwrap().unwrap().got;
    let lines_before = bytes[..at].iter().filter(|&&byte| byte == b'\n').count() as u64;
    assert_eq!((first_line + lines_before, &bytes[at..]), (200_001, &b"8\n"[..]));
}

/// The rules as the manual states them, on whole texts.
fn naive(rules: &Comparison, expected: &[u8], got: &[u8]) -> bool {
    let plain = |text: &[u8]| {
        let keep_bom = rules.spacing == Spacing::Exact;
        let text = text.strip_prefix(BOM).filter(|_| !keep_bom).unwrap_or(text);
        if rules.ignore_case { text.to_ascii_lowercase() } else { text.to_vec() }
    };
    let (expected, got) = (plain(expected), plain(got));
    let same_token = |(a, b): (&[u8], &[u8])| {
        let numbers = rules.tolerance.zip(number::parse(a).zip(number::parse(b)));
        a == b || numbers.is_some_and(|(tolerance, (a, b))| number::is_close(tolerance, a, b))
    };
    let trimmed = |text: &[u8]| {
        let text = String::from_utf8_lossy(text);
        let lines: Vec<_> =
            text.split('\n').map(|line| line.trim_end_matches([' ', '\t', '\r'])).collect();
        lines.join("\n").trim_end_matches('\n').to_owned()
    };
    let pieces = |text: &[u8]| -> Vec<Vec<u8>> {
        match rules.spacing {
            Spacing::Exact => {
                text.chunk_by(|&a, &b| is_space(a) == is_space(b)).map(Vec::from).collect()
            }
            _ => tokens(text).map(Vec::from).collect(),
        }
    };
    if rules.spacing == Spacing::Lines {
        return trimmed(&expected) == trimmed(&got);
    }
    let (left, right) = (pieces(&expected), pieces(&got));
    left.len() == right.len() && left.iter().zip(&right).all(|(a, b)| same_token((a, b)))
}

struct Chunked<'a>(&'a [u8], usize);

impl Read for Chunked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

const PIECES: [&str; 16] = [
    "", " ", "\n", "\r\n", "\t", " \n", "1", "1.0", "1.04", "0", "-", ".", "e", "a", "A",
    "\u{feff}",
];

fn any_rules() -> impl Strategy<Value = Comparison> {
    let spacing = prop::sample::select(vec![Spacing::Lines, Spacing::Tokens, Spacing::Exact]);
    (spacing, any::<bool>(), any::<bool>()).prop_map(|(spacing, ignore_case, tolerant)| {
        Comparison {
            ignore_case,
            ..rules(spacing, (tolerant && spacing != Spacing::Lines).then_some(0.05))
        }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, ..crate::seeded() })]

    #[test]
    fn any_chunking_gives_the_verdict_of_the_naive_model(
        rules in any_rules(),
        pieces in prop::collection::vec((0..PIECES.len(), 0..6 * PIECES.len()), 0..10),
        padding in prop_oneof![300 => Just(0), 1 => 131_060..131_076usize],
        chunks in (1..9usize, 1..9usize),
    ) {
        // Most pieces are shared, so that the texts nearly match; padding reaches a buffer's end.
        let mut expected = "7\n".repeat(padding);
        let mut got = expected.clone();
        for (piece, other) in pieces {
            expected += PIECES[piece];
            got += PIECES.get(other).unwrap_or(&PIECES[piece]);
        }
        let (expected, got) = (expected.as_bytes(), got.as_bytes());
        let chunked = compare(&rules, &mut Chunked(expected, chunks.0), &mut Chunked(got, chunks.1));
        prop_assert_eq!(chunked.unwrap().is_none(), naive(&rules, expected, got));
        prop_assert_eq!(same(&rules, expected, got), naive(&rules, expected, got));
    }
}

#[test]
fn a_space_can_stand_for_a_line_break_and_for_nothing_else() {
    let is_same = |a: &str, b: &str| {
        let rules = rules(Spacing::Spaces, None);
        let verdict = same(&rules, a.as_bytes(), b.as_bytes());
        assert_eq!(same(&rules, b.as_bytes(), a.as_bytes()), verdict, "{a:?} {b:?}");
        verdict
    };
    for (a, b) in [
        ("1 2", "1\n2\n"),
        ("1 2 \n", "1\r\n2\r\n\r\n"),
        ("1\n2", "1  \t\n2 "),
        ("1\n\n2", "1 \n2"),
        ("*\n *", "* \r\n *"),
        ("", " \n"),
    ] {
        assert!(is_same(a, b), "{a:?} {b:?}");
    }
    for (a, b) in [
        ("1 2", "1  2"),
        ("1 2", "1 \n2"),
        ("1 2", "1\t2"),
        ("1 2", "12"),
        ("12", "1\r2"),
        ("1\n2", "1\n\n2"),
        ("*\n *", "* \n*\n*"),
        ("1", " 1"),
        ("1", "1 2"),
        ("1 2", "1 3"),
    ] {
        assert!(!is_same(a, b), "{a:?} {b:?}");
    }
}

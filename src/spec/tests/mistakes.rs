use proptest::prelude::*;

use super::{SPECS, load};
use crate::model::Cancel;
use crate::spec::{Style, Wish};

#[test]
fn a_mistake_is_shown_in_its_line() {
    let error = load("n in 1..9\na[m] in 1..9").err().unwrap().to_string();
    let shown =
        "input.spec:2:3: no earlier value is named `m`\n  | a[m] in 1..9\n  |   ^\n  help: ";
    assert!(error.starts_with(shown), "{error}");
}

#[test]
fn each_slip_gets_its_place_and_its_likely_fix() {
    let mut wrong = Vec::new();
    for (text, place, fix) in [
        ("", "1:1", "describe each line"),
        ("1 <= n <= 100", "1:3", "write `n in 1..100`"),
        ("1 ≤ n ≤ 10^5", "1:3", "write `n in 1..10^5`"),
        ("n in 1..100,000", "1:12", "without commas"),
        ("n in 1...9", "1:9", "`1..9`"),
        ("n in 1..=9", "1:9", "`1..9`"),
        ("n in 1-100", "1:6", "`1..9`"),
        ("n in [1, 100]", "1:6", "without brackets"),
        ("n in [1..100]", "1:6", "without brackets"),
        ("n in {1, 2}", "1:6", "with `|`"),
        ("n in 9..1", "1:6", "lower end first"),
        ("n in 1..", "1:9", "both its ends"),
        ("n in 1..10**9", "1:12", "`10^9`"),
        ("n in 1..2×10^5", "1:10", "`*`"),
        ("n in −5..5", "1:6", "plain `-`"),
        ("n in 1..10^99", "1:9", "pattern"),
        ("n in 1..(9", "1:11", "give each `(` its `)`"),
        ("n = 1..9", "1:3", "write `n in 1..9`"),
        ("n 1..9", "1:3", "write `n in 1..9`"),
        ("n on 1..9", "1:6", "did you mean `in`"),
        ("n", "1:1", "`n in 1..100`"),
        ("n in 1..9 m in 1..9", "1:11", "put a comma before `m in`"),
        ("n in 1..9, n in 1..9", "1:12", "another name"),
        ("size in 1..9\na[sise] in 1..9", "2:3", "did you mean `size`"),
        ("n in 1..9\na[2n] in 1..9", "2:4", "`2*n`"),
        ("n in 1..9\nm = n * 2", "2:3", "`let m = …`"),
        ("a[3] in 1..9, distnct", "1:15", "did you mean `distinct`"),
        ("a[3] in 1..9 unique", "1:14", "did you mean `distinct`"),
        ("n in 1..9, distinct", "1:12", "where x != y"),
        ("s[3] in \"abc\"", "1:9", "[abc]"),
        ("s[3] in 'a'..'z'", "1:9", "[a-z]"),
        ("c in \"a\"..\"z\"", "1:6", "[a-z]"),
        ("c in [+-*]", "1:6", "put `-` last"),
        ("s[3] in [01], exactly 1 of 1", "1:15", "in quotes"),
        ("w in /[a-z/", "1:6", "regular expression"),
        ("a[1..3] in 1..9, k in 1..9", "1:3", "length that is known"),
        ("g[1..3][3] in 1..9", "1:3", "number of rows"),
        ("repeat 3\n  x in 1..9", "1:9", "with the colon"),
        ("repeat 3: x in 1..9", "1:11", "line of its own"),
        ("repeat 3:\nx in 1..9", "1:1", "indent"),
        ("repeat 3:\n    x in 1..9\n  y in 1..9", "3:3", "indent only"),
        ("for i in 1..3:\n  x in 1..9", "1:14", "`repeat n:`"),
        ("x in 1..9\nwhere x = 3", "2:9", "`==`"),
        ("x in 1..9\nwhere x > 1 && x < 5", "2:13", "`and`"),
        ("x in 1..9 // small", "1:12", "`#`"),
        ("a[3] in 1..9\nwhere a > 1", "2:7", "sum(a)"),
        ("a[3] in 1..9\nwhere a[0] > 1", "2:9", "count from 1"),
        ("a[3] in 1..9\nwhere summ(a) > 1", "2:7", "did you mean `sum`"),
        ("n in 1..9\na[i] in 1..9", "2:3", "`a[n]`"),
        ("s[3] in a-z", "1:9", "[a-z]"),
        ("n in [1-100]", "1:6", "`1..100`"),
        ("n, m in 1..9", "1:1", "`n other in"),
        ("l r in 1..9, l <= r", "1:16", "`where l <= r`"),
        ("a[3] in 1..9, sum at most 9", "1:27", "`total at most`"),
        ("s[3] in [.#], exactly 1 of \"S\"", "1:15", "add them"),
        ("repeat 3:\n  u v in tree", "2:10", "tree 1..n"),
        ("let n in 1..9", "1:7", "`a[n in 1..9]`"),
        (
            "repeat 3:\n  one of:\n    1, x in 1..9\n    2, x in 1..9\nwhere sum(x) > 1",
            "5:11",
            "a name of its own",
        ),
        ("u v in tree 1..9", "1:1", "below a `repeat"),
        ("repeat 3:\n  u v in conected graph 1..9", "2:10", "did you mean `connected`"),
        ("one of:\n  x in 1..9\n  y in 5..20", "3:3", "a word or a number of its own"),
        ("# int[]\nn in 1..9\na[n] in 1..9", "2:1", "a length for each level"),
        ("# int int\nn in 1..9", "2:1", "describe each parameter"),
    ] {
        let error = load(text).err().map(|error| error.to_string()).unwrap_or_default();
        let help = error.split("help:").nth(1).unwrap_or_default();
        if !error.starts_with(&format!("input.spec:{place}: ")) || !help.contains(fix) {
            wrong.push(format!("{text:?} at {place}: {error}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_spec_past_the_limits_is_refused() {
    let nested: String = (0..40).map(|depth| format!("{}repeat 1:\n", " ".repeat(depth))).collect();
    let deep = |open: &str| format!("n in 1..9 where {}n > 1", open.repeat(400));
    for text in [nested, deep("("), deep("not "), format!("n in 1..9{}", "+1".repeat(5000))] {
        assert!(load(&text).err().unwrap().cause.contains("16 deep"));
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_damaged_spec_is_refused_at_a_place_or_agrees_with_itself(
        text in prop::sample::select(&SPECS[..]),
        at in any::<prop::sample::Index>(),
        damage in "[-0-9nm ,.()\\[\\]\"|#é]{0,2}",
        removed in 0..3_usize,
    ) {
        let mut damaged: Vec<char> = text.chars().collect();
        let first = if text.starts_with('#') { text.find('\n').unwrap() + 1 } else { 1 };
        let at = first + at.index(damaged.len() - first);
        damaged.splice(at..damaged.len().min(at + removed), damage.chars());
        match load(&String::from_iter(damaged)) {
            Err(error) => prop_assert!(error.place.is_some() && !error.help.is_empty()),
            Ok(spec) if spec.require_feasible_size().is_ok() => {
                let wish = Wish::new(3, Style::Wide);
                if let Ok(made) = spec.generate(1, wish, &Cancel::default()).unwrap() {
                    prop_assert_eq!(spec.refusal(str::from_utf8(&made.input).unwrap()), None);
                }
            }
            Ok(_) => {}
        }
    }
}

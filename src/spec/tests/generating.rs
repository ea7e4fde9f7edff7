use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::{SPECS, numbers, spec};
use crate::model::Cancel;
use crate::spec::{Shortfall, Style, Wish};

fn rows(input: &str) -> Vec<Vec<i64>> {
    input.lines().map(numbers).collect()
}

#[test]
fn every_input_is_valid_and_they_vary() {
    for text in SPECS {
        let spec = spec(text);
        let inputs = spec.inputs(100, 60);
        for input in &inputs {
            assert_eq!(spec.refusal(input), None, "{text}\n{input}");
        }
        let different = HashSet::<&String>::from_iter(&inputs).len();
        assert!(different > 40, "{different} inputs for {text}");
    }
}

/// Users' listed cases are these bytes. If this fails, the change must be undone.
#[test]
fn a_seed_gives_the_bytes_that_it_gave_in_every_release() {
    let digest = |text: &str| {
        let (spec, mut hasher) = (spec(text), blake3::Hasher::new());
        let sized = (1..=20).map(|seed| vec![seed.to_string(), (seed * 2).to_string()]);
        for args in sized.chain([vec!["1".to_owned()], vec!["2".to_owned(), "max".to_owned()]]) {
            let (seed, wish) = spec.order_in(&args).unwrap();
            hasher.update(spec.input(seed, wish).as_bytes());
        }
        hasher.finalize().to_hex()[..8].to_owned()
    };
    assert_eq!(SPECS.map(digest).join(" "), PINNED);
}

const PINNED: &str = "\
    5aadc39f 465488a9 20ecdc1b cdb9295e efa189d1 f356b4fb 3fc2dae0 ce67309c \
    ca6bf560 6d501e49 1f90394b b5400699 f66edd62 d0dae2c7 51a4d29a 4506f247 \
    58b746c0 561dca2d b29cd517 feca5751 24e0c450 2674c36d 759a7e8e fc3fdb79 \
    e192b302 fcd5b4dd 3032e5b3 c7448ce8 796fab0d 58ece47d 2a088b62 d0e4c4fb";

#[test]
fn a_hunt_starts_small_and_soon_has_all_that_breaks_programs() {
    let inputs = spec("n in 1..2000\na[n] in -10^9..10^9").inputs(200, u64::MAX);
    let lists: Vec<_> = inputs.iter().map(|input| rows(input).remove(1)).collect();
    assert!(lists[..2].iter().all(|list| list.len() == 1 && list[0].abs() <= 1));
    assert!(lists[..24].iter().all(|list| list.len() <= 6));
    assert!(lists[..60].iter().any(|list| list.len() == 2000));

    let long = || lists.iter().filter(|list| list.len() >= 4);
    let different = |list: &[i64]| HashSet::<&i64>::from_iter(list).len();
    assert!(long().any(|list| list.contains(&-1_000_000_000) && list.contains(&1_000_000_000)));
    assert!(long().any(|list| different(list) == 1 && list[0].abs() > 1000));
    assert!(long().any(|list| different(list) == 2 && list[0].abs() > 1000));
    assert!(long().any(|list| different(list) > 3 && list.iter().all(|&it| it < 0)));
    assert!(long().any(|list| different(list) > 5 && list.is_sorted()));
}

#[test]
fn even_a_short_hunt_reaches_the_largest_size() {
    let spec = spec("n in 1..3000\na[n] in 1..9");
    let last = spec.input(1, spec.schedule(None).wish(4, Some(5)));
    assert!(last.starts_with("3000\n"));
}

#[test]
fn the_limit_is_not_blamed_where_a_total_bounds_the_input() {
    let meets_limit = |text, seed| {
        let made = spec(text).generate(seed, Wish::LARGEST, &Cancel::default()).unwrap();
        matches!(made.unwrap().shortfall, Some(Shortfall::Limit))
    };
    assert!(meets_limit("repeat 1:\n  n in 1..10^7\n  s[n] in [ab]", 1));
    let bounded = "t in 1..10^4\nrepeat t:\n  n in 1..10^5, total at most 10^5\n  s[n] in [ab]";
    assert!(!(1..=6).any(|seed| meets_limit(bounded, seed)));
}

#[test]
fn trees_are_trees_with_paths_and_stars_among_them() {
    let spec = spec("n in 12..12\nrepeat n-1:\n  u v in tree 1..n");
    let mut greatest_degrees = HashSet::new();
    for input in spec.inputs(60, 12) {
        let (mut parts, mut degrees) = (Vec::from_iter(0..=12), [0; 13]);
        for edge in &rows(&input)[1..] {
            let (one, other) = (parts[edge[0] as usize], parts[edge[1] as usize]);
            assert_ne!(one, other, "{input}");
            parts.iter_mut().filter(|part| **part == one).for_each(|part| *part = other);
            edge.iter().for_each(|&end| degrees[end as usize] += 1);
        }
        greatest_degrees.insert(degrees.into_iter().max().unwrap());
    }
    assert!([2, 4, 11].iter().all(|degree| greatest_degrees.contains(degree)));
}

#[test]
fn a_total_goes_to_one_test_or_to_many_and_is_never_passed() {
    let spec = spec("t in 1..100\nrepeat t:\n  n in 1..500, total at most 500");
    let wish = Wish::new(500, Style::Wide);
    let sizes = |seed| rows(&spec.input(seed, wish))[1..].concat();
    let all: Vec<_> = (0..200).map(sizes).collect();
    assert!(all.iter().all(|sizes| sizes.iter().sum::<i64>() <= 500));
    assert!(all.iter().any(|sizes| sizes == &[500]) && all.iter().any(|sizes| sizes.len() == 100));
}

#[test]
fn a_tree_argument_has_missing_children_only_where_it_can() {
    let inputs = spec("# tree\nroot[0..9] in 1..9").inputs(100, 9);
    for input in &inputs {
        let mut places = 1;
        for node in serde_json::from_str::<Vec<Option<u8>>>(input).unwrap() {
            assert!(places > 0, "{input}");
            places += if node.is_some() { 1 } else { -1 };
        }
    }
    assert!(inputs.iter().any(|input| input.matches("null").count() > 3));
}

#[test]
fn a_spec_that_cannot_be_met_names_the_constraint() {
    for (text, words) in [
        (
            "n in 6..9\na[n] in 1..5, distinct",
            ":2:1: no input was found that meets this; in the last try, ",
        ),
        ("a[9] in 1..5, distinct", "9 distinct values do not fit in 1..5"),
        ("a in 1..9, b in 1..9\nwhere a + b > 18", ":2:1: no input"),
        ("n in 1..5, k in n+1..n", "the range of k is empty"),
        ("repeat 4:\n  u v in tree 1..4", "no such graph on 4 vertices has 4 edges"),
        ("g[2][2] in 0..1, exactly 5 of 1", "5 do not fit among 4 values"),
        ("a[3] in 5..9, total at most 10", "total"),
    ] {
        let unmade = spec(text).generate(1, Wish::new(1, Style::Modest), &Cancel::default());
        let error = unmade.unwrap().err().unwrap_or_else(|| panic!("{text} was met")).to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_spec_that_asks_for_too_much_is_refused_before_anything_is_made() {
    for text in
        ["n in 1..10^9\na[n] in 1..9", "g[10^5][10^5] in [01]", "repeat 10^4:\n  a[10^4] in 1..9"]
    {
        let error = spec(text).require_feasible_size().unwrap_err().to_string();
        assert!(error.contains("at most 10 million values"), "{error}");
    }
    assert!(spec("n in 1..10^5, m in 1..10^5\ng[n][m] in [01]").require_feasible_size().is_ok());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, ..crate::seeded() })]

    #[test]
    fn any_rules_together_are_met_or_refused(
        list in select(&["a[n] in", "a[n][2] in", "a[0..6] in", "repeat n:\n  k in 0..n, a in", "repeat n:\n  one of:\n    \"x\", \"y\"\n    a in"][..]),
        values in select(&["0..9", "-10^30..10^30", "n..2*n", "-1 | 3..99", "0.0..9.5", "b"][..]),
        rules in subsequence(&RULES[..], 0..4),
        seed in 0..99_u64,
    ) {
        let rules: String = rules.iter().map(|rule| format!(", {rule}")).collect();
        let spec = spec(&format!("n in 0..9\nb[9] in 0..99\n{list} {values}{rules}"));
        let wish = spec.schedule(None).wish(seed as usize, None);
        if let Ok(made) = spec.generate(seed, wish, &Cancel::default()).unwrap() {
            let input = String::from_utf8(made.input).unwrap();
            prop_assert_eq!(spec.refusal(&input), None);
            for step in super::shrinking::steps(&spec, &input).iter().step_by(7) {
                prop_assert_eq!(spec.refusal(step), None);
            }
        }
    }
}

const RULES: [&str; 9] = [
    "distinct",
    "sorted",
    "descending",
    "at most 2 of 3 | 5",
    "at least 1 of 0..4",
    "total at most 20",
    "total at least n",
    "places 0..1",
    "where a != 4",
];

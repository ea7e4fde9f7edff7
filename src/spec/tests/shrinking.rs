use super::{SPECS, numbers, spec};
use crate::model::Cancel;
use crate::spec::{Spec, Style, Wish};

pub fn steps(spec: &Spec, input: &str) -> Vec<String> {
    let parsed = spec.parse(input.as_bytes(), &Cancel::default()).unwrap().unwrap();
    let edits = [parsed.cuts(), parsed.changes()].concat();
    edits.iter().filter_map(|edit| String::from_utf8(parsed.edited(edit)?).ok()).collect()
}

/// Takes the first step that is smaller and still `fails`, from the first large input that does.
fn shrunk(text: &str, fails: impl Fn(&[Vec<i64>]) -> bool) -> String {
    let spec = spec(text);
    let fails = |input: &String| fails(&Vec::from_iter(input.lines().map(numbers)));
    let size = |input: &str| (input.len(), numbers(input).iter().map(|it| it.abs()).sum::<i64>());
    let mut inputs = (0..).map(|seed| spec.input(seed, Wish::new(40, Style::Wide)));
    let mut best = inputs.find(|input| input.len() > 100 && fails(input)).unwrap();
    while let Some(step) =
        steps(&spec, &best).into_iter().find(|it| size(it) < size(&best) && fails(it))
    {
        best = step;
    }
    best
}

#[test]
fn every_step_is_valid() {
    for text in SPECS {
        let (spec, mut count) = (spec(text), 0);
        for seed in 0..4 {
            for step in steps(&spec, &spec.input(seed, Wish::new(4, Style::Wide))) {
                assert_eq!(spec.refusal(&step), None, "{text}\n{step}");
                count += 1;
            }
        }
        assert!(count > 10, "{text}");
    }
}

#[test]
fn a_list_shrinks_to_the_values_that_matter() {
    let list = "n in 1..10^5\na[n] in -10^9..10^9";
    assert_eq!(shrunk(list, |rows| rows[1].iter().all(|&it| it < 0)), "1\n-1\n");
    assert_eq!(shrunk(list, |rows| rows[1].iter().any(|&it| it >= 123_456)), "1\n123456\n");
    let has_tie = |rows: &[Vec<i64>]| rows[1].windows(2).any(|it| it[0] == it[1] && it[0] > 50);
    assert_eq!(shrunk(list, has_tie), "2\n51 51\n");
}

#[test]
fn positions_follow_the_items_that_they_name() {
    let text = "n in 1..99, q in 1..99\na[n] in 0..999\nrepeat q:\n  l in 1..n, r in l..n";
    let falls = |rows: &[Vec<i64>]| {
        rows[2..].iter().any(|it| rows[1][it[0] as usize - 1] > rows[1][it[1] as usize - 1])
    };
    assert_eq!(shrunk(text, falls), "2 1\n1 0\n1 2\n");
}

#[test]
fn a_permutation_stays_one() {
    let falls_twice =
        |rows: &[Vec<i64>]| rows[1].windows(3).any(|it| it[0] > it[1] && it[1] > it[2]);
    assert_eq!(shrunk("n in 1..99\np[n] permutation", falls_twice), "3\n3 2 1\n");
}

#[test]
fn a_tree_and_a_graph_lose_vertices_with_their_edges() {
    let has_fork = |rows: &[Vec<i64>]| {
        let ends = Vec::from_iter(rows[1..].iter().flat_map(|edge| &edge[..2]));
        ends.iter().any(|end| ends.iter().filter(|other| *other == end).count() >= 3)
    };
    let tree = shrunk("n in 1..99\nrepeat n-1:\n  u v in tree 1..n, w in 1..999", has_fork);
    assert!(tree.starts_with("4\n") && tree.matches(" 1\n").count() == 3, "{tree}");
    let graph = "n in 1..99, m in 0..99\nrepeat m:\n  u v in simple connected graph 1..n";
    let cycle = shrunk(graph, |rows| rows[0][1] >= rows[0][0]);
    assert!(cycle.starts_with("3 3\n"), "{cycle}");
}

#[test]
fn tests_rows_and_columns_go_from_anywhere() {
    let text = "t in 1..9\nrepeat t:\n  n in 1..9, m in 1..9\n  g[n][m] in 10..99";
    assert_eq!(shrunk(text, |rows| rows.concat().contains(&77)), "1\n1 1\n77\n");
    let square = "n in 1..30\ng[n][n] in 0..999";
    assert_eq!(shrunk(square, |rows| rows[1..].concat().contains(&777)), "1\n777\n");
}

#[test]
fn a_string_an_argument_and_a_list_with_no_count_lose_their_middles() {
    for (text, input, step) in [
        ("s[1..9] in [a-z]", "abc\n", "ac\n"),
        ("w in /[a-z]+/", "abc\n", "ac\n"),
        (
            "# int[] int[]\na[n in 1..9] in 1..9\nb[n] in 1..9",
            "[1,2,3]\n[4,5,6]\n",
            "[1,3]\n[4,6]\n",
        ),
        ("repeat 1..9 until \"0\":\n  x in 1..9", "7\n8\n9\n0\n", "7\n9\n0\n"),
    ] {
        assert!(steps(&spec(text), input).contains(&step.to_owned()), "{text}");
    }
}

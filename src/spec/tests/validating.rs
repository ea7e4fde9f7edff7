use std::io::{self, Read};

use proptest::prelude::*;

use super::{SPECS, spec};
use crate::model::Cancel;

/// Each input with the start of its refusal, which is empty for a valid one.
#[track_caller]
fn check(text: &str, inputs: &[(&str, &str)]) {
    let spec = spec(text);
    for (input, wanted) in inputs {
        let refusal = spec.refusal(input).unwrap_or_default();
        assert!(
            refusal.starts_with(wanted) && refusal.is_empty() == wanted.is_empty(),
            "{input:?}: {refusal}"
        );
    }
}

#[test]
fn every_byte_of_the_layout_counts() {
    check(
        "n in 0..5\na[n] in -9..9",
        &[
            ("2\n-9 9\n", ""),
            ("0\n\n", ""),
            ("2\n1 10\n", "line 2: a[2] is 10, outside -9..9 (input.spec:2: a[n] in -9..9)"),
            ("2\n1\n", "line 2: expected a[2], and found the end of the line"),
            ("2\n1 2 3\n", "line 2: expected the end of the line, and found \"3\""),
            ("2\n1 2 \n", "line 2: expected the end of the line, and found a space at the end"),
            ("2\n1  2\n", "line 2: expected a[2], and found an extra space"),
            ("2\n1\t2\n", "line 2: expected a[2], and found a tab"),
            ("2\n\n1 2\n", "line 2: expected a[1], and found an empty line"),
            ("2\r\n1 2\n", "line 1: expected the end of the line, and found a carriage return"),
            ("2\n1 2", "line 2: expected the end of the line, and found the end of the input"),
            ("2\n1 2\n\n", "line 3: expected the end of the input, and found an empty line"),
            ("", "line 1: expected n, and found the end of the input"),
            ("02\n", "line 1: n is \"02\", which is not written plainly"),
            ("+2\n", "line 1: n is \"+2\", which is not written plainly"),
            ("1\n-0\n", "line 2: a[1] is \"-0\", which is not written plainly"),
            ("1.0\n", "line 1: n is \"1.0\", which is no integer"),
            ("\x1b[2J\n", "line 1: n is \"\\x1b[2J\", which is no integer"),
            ("340282366920938463463374607431768211457\n", "line 1: n is \"3402"),
        ],
    );
}

#[test]
fn decimals_are_exact() {
    check(
        "x in 0.10..0.30, y in 0..x, places 0..2",
        &[
            ("0.30 0.3\n", ""),
            ("0.10 0\n", ""),
            ("0.3 0\n", "line 1: x is \"0.3\", and must have 2 decimal places"),
            ("0.20 0.21\n", "line 1: y is 0.21, outside 0..0.2"),
        ],
    );
}

#[test]
fn the_rules_of_lists_hold() {
    check(
        "a[3] in 1..9, sorted, distinct",
        &[
            ("1 2 9\n", ""),
            ("1 1 2\n", "line 1: a[2] is 1, which came before"),
            ("1 3 2\n", "line 1: a[3] is 2, after 3"),
        ],
    );
    check(
        "p[1..5] in 1..3, permutation",
        &[("3 1 2\n", ""), ("2 1\n", "line 1: 2 values are no permutation of 1..3")],
    );
    check(
        "g[2][2] in [.S], exactly 1 of [S]",
        &[
            ("..\n.S\n", ""),
            (
                "S.\n.S\n",
                "line 2: g[2][2] is \"S\", and then the count of \"S\" is 2, and must be exactly 1",
            ),
            ("..\n..\n", "line 2: for g, the count of \"S\" is 0"),
            ("S..\n..\n", "line 1: expected the end of the line"),
            ("S\n..\n", "line 1: expected g[1][2]"),
        ],
    );
    check(
        "repeat 2:\n  n in 1..9, total at most 10",
        &[("1\n9\n", ""), ("2\n9\n", "line 2: n[2] is 9, and then the total is 11")],
    );
    check(
        "a[2] in -9..9, total at most 1",
        &[("9 -8\n", ""), ("9 -7\n", "line 1: for a, the total is 2")],
    );
    check(
        "repeat 3:\n  x y in 1..2, distinct",
        &[("1 1\n1 2\n2 1\n", ""), ("1 2\n1 1\n1 2\n", "line 3: the group (x, y) is \"1 2\"")],
    );
}

#[test]
fn graphs_are_what_they_are_said_to_be() {
    let edges = |kind: &str| format!("repeat 1..9:\n  u v in {kind} 1..3");
    check(
        &edges("tree"),
        &[
            ("1 2\n3 2\n", ""),
            ("1 2\n2 3\n3 1\n", "line 3: the edge 3 1 closes a cycle"),
            ("1 3\n", "line 1: no path joins the vertices 1 and 2"),
        ],
    );
    check(
        &edges("directed tree"),
        &[("2 3\n1 2\n", ""), ("1 2\n3 2\n", "line 2: the edge 3 2 leads towards the root")],
    );
    check(
        &edges("simple graph"),
        &[
            ("1 2\n2 1\n", "line 2: the edge 2 1 is there already"),
            ("2 2\n", "line 1: the edge 2 2 joins"),
        ],
    );
    check(&edges("simple directed graph"), &[("1 2\n2 1\n", "")]);
    check(
        &edges("directed acyclic graph"),
        &[("1 2\n1 3\n2 3\n1 2\n", ""), ("1 2\n2 3\n3 2\n", "line 3: the edges make a cycle")],
    );
    check(&edges("graph"), &[("1 1\n1 1\n", "")]);
}

#[test]
fn a_kind_of_line_is_known_by_its_fixed_word_or_its_width() {
    check(
        "repeat 1..9 until \"end\":\n  one of:\n    \"Q\", 1, x in 1..5\n    \"Q\", 2\n    y in 1..5",
        &[
            ("Q 1 5\nQ 2\n3\nend\n", ""),
            ("Q 1 6\nend\n", "line 1: x[1] is 6, outside 1..5"),
            ("3\nZ 1\nend\n", "line 2: expected a line of one of these kinds, and found \"Z 1\""),
            ("3\n", "line 2: expected the line \"end\""),
            ("end\n", "line 1: the number of repeats is 0, outside 1..9"),
        ],
    );
}

#[test]
fn a_condition_is_about_each_item_or_about_the_whole() {
    check(
        "a[3] in 1..9 where a % 2 == 1",
        &[("1 3 5\n", ""), ("1 4 5\n", "line 1: the condition fails for a = 4")],
    );
    check(
        "a[3] in 1..9 where sum(a) % 2 == 0",
        &[("1 3 4\n", ""), ("2 2 1\n", "line 1: the condition fails")],
    );
    check(
        "s[3] in [ab]\nt[3] in [ab]\nwhere s != t and count(t, \"a\") >= 1",
        &[("aab\naba\n", ""), ("aab\naab\n", "line 2:"), ("aab\nbbb\n", "line 2:")],
    );
    check(
        "repeat 3:\n  x in 1..9\n  let is_odd = x % 2 == 1\nwhere sum(is_odd) == 2",
        &[
            ("1\n2\n3\n", ""),
            ("1\n2\n4\n", "line 3: the condition fails, with 1 on its left and 2 on its right"),
        ],
    );
    check("n in 0..1\nwhere 1 / n == 1", &[("0\n", "line 1: it divides by zero")]);
    check(
        "w in /[a-z]+/, n in 1..9 where len(w) == n and gcd(n, 6) == max(1, abs(-3))",
        &[("abc 3\n", ""), ("ab 2\n", "line 1:")],
    );
}

#[test]
fn arguments_are_json_in_any_spacing() {
    check(
        "# int[][] string\ng[1..2][1..2] in 0..9\ns[1..2] in [a\"]",
        &[
            ("[[1, 2] ,[3,4]]\n\"a\\\"\"\n", ""),
            ("[\n  [1]\n]\n\"\\u0061\"", ""),
            ("[[1,2],[3]]\n\"a\"\n", "line 1: expected g[2][2]"),
            ("[[1],[2,3]]\n\"a\"\n", "line 1: expected the end of the array"),
            ("[[1],[2],[3]]\n\"a\"\n", "line 1: the length of g is 3, outside 1..2"),
            ("[[1 2]]\n\"a\"\n", "line 1: expected g[1][2]"),
            ("[[1,null]]\n\"a\"\n", "line 1: expected the end of the array"),
            ("[[1]]\n\"b\"\n", "line 2: s[1] is \"b\", outside"),
            ("[[1]]\n\"a\"\n3\n", "line 3: expected the end of the input"),
        ],
    );
    check(
        "# tree\nroot[1..3] in 1..9",
        &[
            ("[1,null,2,3]\n", ""),
            ("[1,2,null]\n", ""),
            ("[1,null,null,2]\n", "line 1: the number of nulls"),
        ],
    );
}

#[test]
fn only_a_tree_may_end_in_nulls() {
    check(
        "# int[] tree[] list\na[1..2] in 1..9\n(root[0..2] in 1..9)[1..2]\nhead[1..2] in 1..9",
        &[
            ("[1]\n[[1,null,2,null,null],[null]]\n[1]\n", ""),
            ("[1,null]\n[[1]]\n[1]\n", "line 1: expected the end of the array"),
            ("[1]\n[[1],null]\n[1]\n", "line 2: expected the end of the array"),
            ("[1]\n[[1]]\n[1,null]\n", "line 3: expected the end of the array"),
        ],
    );
    check(
        "# tree[]\nroots[1..2][1..2] in 1..9",
        &[
            ("[[1,null],[2,null,null]]\n", ""),
            ("[[1],null]\n", "line 1: expected the end of the array"),
        ],
    );
    check("# tree\n(root in 1..9, left in 1..9)", &[("[1,2,null]\n", "")]);
}

#[test]
fn an_endless_input_is_refused_where_it_goes_wrong() {
    for (text, start, byte, words) in [
        ("repeat 1..3:\n  \"\"", "", b'\n', "line 4: the number of repeats is 4"),
        ("n in 1..9", "1\n", b'7', "line 2: expected the end of the input"),
        ("n in 1..9", "", b'7', "line 1: n is \"777"),
    ] {
        let mut endless = start.as_bytes().chain(io::repeat(byte));
        let refusal = spec(text).validate(&mut endless, &Cancel::default()).unwrap().unwrap();
        assert!(refusal.starts_with(words), "{refusal}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_damaged_input_never_causes_a_panic(
        text in prop::sample::select(&SPECS[..]),
        at in any::<prop::sample::Index>(),
        damage in "[-0-9a \n\\[\\],\"\\\\.é]{0,3}",
        removed in 0..3_usize,
    ) {
        let spec = spec(text);
        let mut input = spec.input(7, spec.schedule(Some(5)).wish(14, None)).into_bytes();
        let at = at.index(input.len());
        input.splice(at..input.len().min(at + removed), damage.bytes());
        let refusal = spec.validate(&mut &input[..], &Cancel::default()).unwrap();
        prop_assert!(refusal.is_none_or(|why| why.starts_with("line ")));
    }
}

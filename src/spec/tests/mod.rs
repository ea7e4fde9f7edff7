//! The language as a whole. `tests/cli/spec.rs` has it in the commands.

mod generating;
mod mistakes;
mod shrinking;
mod validating;

use super::fault::Listing;
use super::{Spec, Wish};
use crate::error::Result;
use crate::model::{Cancel, Signature};

/// One for each feature, and for the ways in which they meet. A first line that starts with `#`
/// gives a function's parameter types.
const SPECS: [&str; 32] = [
    "n in 1..100000, q in 1..100000\na[n] in -10^9..10^9\nrepeat q:\n  l in 1..n, r in l..n",
    "x in -1.50..2.50, y in x..2.50\nz[3] in 0..1, places 0..6",
    "n in 1..500\np[n] permutation\na[n] in 1..10^18, distinct, sorted\nb[n] in 0..9, descending",
    "n in 2..50\np[n as i] in 1..n, permutation where p != i",
    "s[1..300] in [a-z]\nn in 1..9, t[n] in [가-힣]\nline[0..20] in [a-c ]",
    "n in 1..9\nrepeat n:\n  name in /[A-Z][a-z]{0,5}/, distinct, time in /([01]\\d|2[0-3]):[0-5]\\d/",
    "n in 1..20\nwords[n] in /[a-c]{1,4}/, sorted, distinct",
    "n in 1..8, m in 1..8\noffice[n][m] in 0..6, at most 8 of 1..5",
    "(fish in 1..16, permutation, direction in 1..8)[4][4]",
    "n in 3..10, m in 3..10\ng[n as i][m as j] in [.#RB], exactly 1 of [R], exactly 1 of [B] where 1 < i < n and 1 < j < m or g == \"#\"",
    "n in 1..30\nd[n as i][n as j] in 0..10^9 where j > i or j == i and d == 0 or j < i and d == d[j][i]",
    "n in 1..10^5\nrepeat n-1:\n  u v in tree 1..n, w in 1..10^9\nroot in 1..n",
    "n in 1..99\nrepeat n-1:\n  parent child in directed tree 0..n-1",
    "n in 2..99\nparent[n-1 as i] in 1..i",
    "n in 1..1000, m in 0..5000\nrepeat m:\n  u v in simple connected graph 1..n where u < v",
    "n in 1..100, m in 0..n*n\nrepeat m:\n  u v in directed acyclic graph 1..n, w in -9..9",
    "n in 1..10^9, m in 0..50\nrepeat m:\n  u v in acyclic graph 1..n",
    "n in 1..9, m in 0..n*(n-1)\nrepeat m:\n  u v in simple directed graph 1..n",
    "t in 1..10^4\nrepeat t:\n  n in 1..2*10^5, total at most 2*10^5\n  a[n] in 1..n",
    "t in 1..100\nrepeat t:\n  n in 1..99, m in 1..99\n  let cells = n*m, total at most 1000\n  g[n][m] in [01]",
    "n in 1..20, s in n..1000\nparts[n] in 1..s, total exactly s",
    "n in 1..99, q in 1..99\nrepeat q:\n  one of:\n    1, i in 1..n, x in 0..9\n    2, l in 1..n, r in l..n\n    \"size\"",
    "q in 1..50\nrepeat q:\n  one of:\n    \"push\", x in 1..9\n    pop in \"pop\" where count(pop) <= count(x)",
    "repeat 1..20 until \"0 0\":\n  a in 0..2, b in 0..2\n\"\"\nrepeat 0..9:\n  k in 0..3, c[k] in -1 | 5..7 | \"x\"",
    "n in 1..10^9 where n % 7 == 3\na in 1..n, b in 1..n\nwhere a + b == n",
    "n in 1..9, m in 1..9, k in 0..n*m/2\nrepeat k:\n  (x in 1..n, y in 1..m) distinct",
    "n in 1..9\nids[n] in 1..10^9, distinct where sum(ids) % 2 == 0\nif n > 3:\n  wanted in ids\nelse:\n  \"no query\"",
    "# int[][]\nmaze[1..4][1..4] in 0..5, exactly 1 of 1, exactly 1 of 2, exactly 1 of 3, exactly 1 of 4",
    "# int[] int[] int\na[n in 0..50] in 1..n\nb[n] in -5..5, sorted\nk in 0..n",
    "# string string[] char[][] bool char\ns[0..9] in [a\"\\\\ é]\nrows[1..3][1..3] in [.#]\nboard[n in 1..3][n] in [XO]\nflag in \"true\" | \"false\", c in [ab]",
    "# int int[][] string[]\nn in 2..30\n(u v in tree 1..n, w in 1..9)[n-1]\n(word[1..3] in [ab])[1..5] distinct",
    "# tree list double\nroot[0..30] in -9..9\nhead[0..5] in 1..9\nx in 0.0..9.9",
];

fn load(text: &str) -> Result<Spec> {
    let types = text.lines().next().and_then(|line| line.strip_prefix("# "));
    let signature = types.map(|types| {
        let params = types.split(' ').map(|kind| format!("{{ name = 'p', type = '{kind}' }}"));
        let params = Vec::from_iter(params).join(", ");
        toml::from_str::<Signature>(&format!("params = [{params}]\nreturns = 'int'")).unwrap()
    });
    Spec::new(Listing { path: "input.spec".to_owned(), text: text.to_owned() }, signature.as_ref())
}

#[track_caller]
fn spec(text: &str) -> Spec {
    load(text).unwrap_or_else(|error| panic!("{error}"))
}

impl Spec {
    #[track_caller]
    fn input(&self, seed: u64, wish: Wish) -> String {
        let made = self.generate(seed, wish, &Cancel::default()).unwrap();
        String::from_utf8(made.unwrap_or_else(|error| panic!("{wish:?}: {error}")).input).unwrap()
    }

    /// The first inputs of a hunt.
    fn inputs(&self, count: usize, largest_size: u64) -> Vec<String> {
        let schedule = self.schedule(Some(largest_size));
        (0..count).map(|run| self.input(run as u64, schedule.wish(run, None))).collect()
    }

    fn refusal(&self, input: &str) -> Option<String> {
        self.validate(&mut input.as_bytes(), &Cancel::default()).unwrap()
    }
}

fn numbers(line: &str) -> Vec<i64> {
    line.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

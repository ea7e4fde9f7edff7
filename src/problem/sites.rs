//! The sites that problems come from, and which of them a path is about.

use std::collections::BTreeSet;

use super::words::{is_among, key, title_in, words};

struct Site {
    name: &'static str,
    /// Its other names, each run together in lower case.
    spellings: &'static str,
    /// What its compilers define.
    macro_name: Option<&'static str>,
}

const fn site(name: &'static str, spellings: &'static str) -> Site {
    Site { name, spellings, macro_name: None }
}

const SITES: [Site; 23] = [
    Site {
        macro_name: Some("BOJ"),
        ..site(
            "boj",
            "baekjoon baek baekjun backjoon backjun beakjoon beakjun acmicpc solvedac bj 백준",
        )
    },
    Site { macro_name: Some("ATCODER"), ..site("atcoder", "앳코더") },
    site("programmers", "programmer programers pgs 프로그래머스"),
    site("swea", "swexpert swexpertacademy"),
    site("leetcode", "leet leethub lc 리트코드 릿코드"),
    site("codeforces", "codeforce cf 코드포스"),
    site("koi", ""),
    site("softeer", "소프티어"),
    site("codetree", "코드트리"),
    site("jungol", "정올"),
    site("codeup", "코드업"),
    site("goorm", ""),
    site("algospot", ""),
    site("kattis", ""),
    site("usaco", ""),
    site("cses", ""),
    site("codechef", ""),
    site("hackerrank", ""),
    site("spoj", ""),
    site("uva", ""),
    site("poj", ""),
    site("luogu", ""),
    site("timus", ""),
];

/// As in `SW Expert Academy`.
const MOST_WORDS: usize = 3;

fn known(spelling: &str) -> Option<&'static Site> {
    SITES.iter().find(|site| site.name == spelling || is_among(site.spellings, spelling))
}

pub fn is_known(name: &str) -> bool {
    known(&key(&words(name))).is_some()
}

/// `boj` for `Baekjoon` and for `백준`. A site that is not known keeps its name.
pub fn canonical(name: &str) -> String {
    let spelling = key(&words(name));
    known(&spelling).map_or(spelling, |site| site.name.to_owned())
}

/// By the names in its host.
pub fn site_of_url(url: &str) -> Option<&'static str> {
    let host = url.split('/').nth(2)?.to_lowercase();
    host.split('.').filter(|name| name.len() > 2).find_map(known).map(|site| site.name)
}

pub fn macro_of(site: &str) -> Option<&'static str> {
    known(site)?.macro_name
}

/// The nearest of a path's `names` that names exactly one site, by its position, and that site.
/// `others` are sites that problems state, which need not be known.
pub fn nearest(names: &[String], others: &BTreeSet<String>) -> Option<(usize, String)> {
    // A problem's title may mention any site, and BaekjoonHub names the file after it.
    let titles: Vec<_> = names.iter().filter_map(|name| title_in(name)).collect();
    let is_title = |name: &str| title_in(name).is_some() || titles.contains(&key(&words(name)));
    names.iter().enumerate().rev().filter(|(_, name)| !is_title(name)).find_map(
        |(position, name)| {
            let mut sites = named_by(name, others);
            sites.pop_first().filter(|_| sites.is_empty()).map(|site| (position, site))
        },
    )
}

fn named_by(name: &str, others: &BTreeSet<String>) -> BTreeSet<String> {
    let words = words(name);
    let mut sites = BTreeSet::new();
    for start in 0..words.len() {
        for end in start + 1..=words.len().min(start + MOST_WORDS) {
            let spelling = key(&words[start..end]);
            // Two letters turn up by chance, so they count only at the start.
            if spelling.len() > 2 || start == 0 {
                sites.extend(known(&spelling).map(|site| site.name.to_owned()));
                sites.extend(others.get(&spelling).cloned());
            }
        }
        // Korean words run together, as in `백준풀이`.
        let starts_it = |spelling: &str| !spelling.is_ascii() && words[start].starts_with(spelling);
        let in_korean = SITES.iter().filter(|site| site.spellings.split(' ').any(starts_it));
        sites.extend(in_korean.map(|site| site.name.to_owned()));
    }
    sites
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::words::names_in;

    #[test]
    fn the_nearest_name_of_exactly_one_site_decides() {
        for (path, site) in [
            ("Algorithm-BaekJoon-Programmers-SWEA/백준/Gold/1.java", Some("boj")),
            ("Algorithm-BaekJoon-Programmers-SWEA/save/1.java", None),
            ("baekjoon/프로그래머스/lv3/1.py", Some("programmers")),
            ("baekjoon/boj-and-swea/1.py", Some("boj")),
            ("백준풀이/SW Expert Academy/1.py", Some("swea")),
            ("백준/swea_1247.java", Some("swea")),
            ("LeetCode_Solutions/1.cpp", Some("leetcode")),
            ("백준/1000. USACO Contest/USACO Contest.py", Some("boj")),
            ("our-school/1.py", Some("ourschool")),
            ("bojan/xCf3/1.py", None),
        ] {
            let others = BTreeSet::from([canonical("Our School")]);
            let found = nearest(&names_in(path.as_ref()), &others).map(|(_, site)| site);
            assert_eq!(found.as_deref(), site, "{path}");
        }
    }
}

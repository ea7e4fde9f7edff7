use proptest::prelude::*;

use super::*;
use crate::problem::words::names_in;

/// In a library that has every number up to 35,000 but 9999.
fn numbers(path: &str) -> String {
    let titles = |number: &str| match number {
        "12100" => Some("2048 (Easy)".to_owned()),
        "14502" => Some("연구소".to_owned()),
        "2023" => Some("신기한 소수".to_owned()),
        "9999" => None,
        _ => (number.parse::<u64>().unwrap() <= 35_000).then(|| "어떤 제목".to_owned()),
    };
    let names = names_in(path.as_ref());
    let site_at = sites::nearest(&names, &Default::default()).map(|(at, _)| at);
    problems_in(&names, site_at, &titles).join(" ")
}

#[test]
fn a_number_matches_as_people_write_it() {
    for path in [
        "14502.py",
        "0x0D/solutions/14502_1.cpp",
        "week3/Main_14502_연구소.java",
        "BOJ#14502/src/com/example/Main.java",
        "백준/Gold/14502.\u{2005}연구소/연구소.java",
        "Gold/14502. 연구소/연구소.java",
        "백준/14502. A translated title/x.py",
        "14502/alice/src/main/java/Main.java",
        "14502/20231234.py",
        "14502/2.py",
        "bfs14502.cpp",
        "lab_14502.py",
        "14502번.py",
        "p014502.rs",
        "14000-14999/14502.c",
        "2023/week1/14502.py",
        "2023_14502.py",
        "2023-10-15_14502.py",
        "231015_14502.py",
        "1015/14502.py",
        "1015_14502_연구소.py",
        "boj/[G4] 14502 bfs/kim.py",
        "[G4] 14502/main.py",
        "[Gold IV] 연구소 - 14502/main.py",
        "baek_14502/Main.py",
        "03. 백준 14502.py",
        "01. 14502.py",
        "BOJ_14502/hong1004.py",
        "백준/14502번/1004kim.py",
        "14502/jun1234.py",
        "14502/1103_kim.py",
        "14502/input1000.py",
        "BOJ_14502_1103.py",
        "1234_BOJ_14502.py",
        "BOJ_14502_hong1004.py",
        "1015/bfs14502.py",
        "14000/bfs14502.py",
        "백준/Lv2/14502.py",
        "14502_BFS.py",
    ] {
        assert_eq!(numbers(path), "14502", "{path}");
    }
}

#[test]
fn a_number_in_a_title_is_no_problem() {
    for path in
        ["백준/12100. 2048 （Easy）/2048 （Easy）.java", "12100/2048.py", "BOJ_12100_2048.java"]
    {
        assert_eq!(numbers(path), "12100", "{path}");
    }
    assert_eq!(numbers("백준/9999. 1000 ways/1000 ways.py"), "");
}

#[test]
fn a_year_is_a_problem_only_where_it_says_so() {
    for path in [
        "2023.py",
        "2024/2023_2.cpp",
        "BOJ_2023_dfs.java",
        "백준/Gold/2023/Main.java",
        "boj2023/main.py",
        "백준/2023_dfs.py",
        "2023번/alice.py",
        "2023/신기한 소수.py",
        "백준/2023. 신기한 소수/신기한 소수.py",
    ] {
        assert_eq!(numbers(path), "2023", "{path}");
    }
}

#[test]
fn other_numbers_match_nothing() {
    for path in [
        "2023/week1/9999.py",
        "1000/9999.py",
        "2023/main.py",
        "백준/2023/week1/main.py",
        "boj-2023/dfs.py",
        "2023-10-15.py",
        "kakao_2023_1.py",
        "2023년.py",
        "2023/1015/dfs.py",
        "2023_1015/dfs.py",
        "day1015.py",
        "1000-1999/util.py",
        "백준/1000번대/util.py",
        "cs1010/main.py",
        "project_1234/main.py",
        "run/user/1000/a/b/main.py",
        "student-10234/main.py",
        "Ann Lee_19236_assignsubmission_file/main.py",
        "sort_1000ms.py",
        "1850A.cpp",
        "1850/B.cpp",
        "D5/1247. 최적 경로/최적 경로.java",
        "1480-running-sum-of-1d-array/1480-running-sum-of-1d-array.cpp",
        "week1/2.py",
        "SW_1208.py",
        "D3/1208.py",
        "Solution_D3_1208_Flatten.py",
        "PRO_12909.py",
        "Lv2/12909.py",
        "1352a.py",
        "1352_C1.py",
        "1352A_Sum_of_Round_Numbers.py",
        "1480_running_sum_of_1d_array.py",
        "11월/1103/bfs.py",
        "TIL/1021/stack.py",
        "hw1002.py",
        "test1234.py",
        "boj/week2/dfs.py",
    ] {
        assert_eq!(numbers(path), "", "{path}");
    }
}

#[test]
fn a_short_number_needs_its_site_and_two_numbers_are_ambiguous() {
    assert_eq!(numbers("leetcode/0001-two-sum/0001-two-sum.cpp"), "1");
    assert_eq!(numbers("1000_1001.py"), "1000 1001");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_folder_takes_a_file_from_its_own_number(
        folders in "(([a-z]{0,4}[-_ ]?[0-9]{1,8}|20[0-3][0-9]|백준)/){0,4}",
        number in 1000..9999u64,
    ) {
        prop_assume!(number != 2048);
        prop_assert_eq!(numbers(&format!("{folders}{number}.py")), number.to_string());
    }

    #[test]
    fn any_name_gives_only_numbers_that_it_holds(path in "([0-9]{1,22}|[-_./# ]|\\PC){0,12}") {
        let composed: String = words(&path).join(" ");
        prop_assert!(numbers(&path).split(' ').all(|number| composed.contains(number)));
    }
}

//! Every file among a problem's cases is graded, is harmless, or is named.

use proptest::prelude::*;
use unicode_normalization::UnicodeNormalization;

use crate::support::{ALWAYS_3, SUM, Workspace, folder, seeded, sum};

/// `ALWAYS_3` passes unless the pair is graded.
fn with_pair(input: &str, answer: &str) -> Workspace {
    let path = |name| format!("problems/sum/cases/{name}");
    sum().file(path(input), "2 2").file(path(answer), "4").submit("sum", ALWAYS_3)
}

#[test]
fn the_cases_of_a_coci_archive_are_all_graded() {
    let workspace = with_pair("sum.in.1a", "sum.out.1a");
    for (name, input, answer) in [("sum.dummy.{}.1", "1 2", "3"), ("sum.{}.1b", "5 5", "10")] {
        workspace.write(format!("problems/sum/cases/{}", name.replace("{}", "in")), input);
        workspace.write(format!("problems/sum/cases/{}", name.replace("{}", "out")), answer);
    }
    assert_eq!(workspace.run().fails_with("WA").each_case("verdict"), ["AC", "AC", "WA", "WA"]);
}

#[test]
fn other_judges_extensions_are_paired() {
    for (input, answer) in [
        ("A.in1", "A.ans1"),
        ("2.in", "2.sol"),
        ("edge.stdin", "edge.stdout"),
        ("2.in", "2.ok"),
        ("2.in", "2.exp"),
        ("task.in.a", "task.out.a"),
        ("input2.json", "output2.json"),
        ("in/big.dat", "out/big.dat"),
        ("in/big", "out/big"),
        ("input2.xml", "output2.xml"),
    ] {
        assert_eq!(with_pair(input, answer).run().each_case("verdict").len(), 2, "{input}");
        with_pair(input, answer).run().fails_with("WA");
    }
}

#[test]
fn a_rare_extension_gives_way_to_a_usual_one() {
    let workspace = sum().file("problems/sum/cases/1.sol", "why it is 3").submit("sum", SUM);
    workspace.run().gives(&["AC"]).says("no case uses problems/sum/cases/1.sol");
}

#[cfg(target_os = "linux")]
#[test]
fn korean_names_are_paired_as_macos_and_windows_save_them() {
    let decomposed = |name: &str| name.nfd().collect::<String>();
    let workspace = with_pair(&decomposed("비밀/입력4.txt"), &decomposed("비밀/출력4.txt"));
    assert_eq!(workspace.run().fails_with("WA").each_case("name"), ["1", "비밀/입력4"]);
    for typed in ["비밀".to_owned(), decomposed("비밀")] {
        assert_eq!(workspace.run_with(&format!("--case {typed}")).each_case("verdict"), ["WA"]);
    }

    let workspace = sum().submit("sum", ALWAYS_3);
    for (name, content) in [("입력4.txt", "2 2"), ("출력4.txt", "4")] {
        let path = format!("problems/sum/cases/{name}");
        let bytes = encoding_rs::EUC_KR.encode(&path).0.into_owned();
        workspace.write(
            <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes),
            content,
        );
    }
    workspace.run().fails_with("WA");
}

#[test]
fn what_looks_like_a_case_and_is_in_none_fails_even_a_quiet_run() {
    for name in ["02", "test2.txt", "2.ok", "input.json", "2.in.gz", "more.zip", "in/big"] {
        let workspace = sum().file(format!("problems/sum/cases/{name}"), "2 2").submit("sum", SUM);
        workspace.judge("run -q").exits(2).says(name);
        workspace.judge("check").exits(2).says(name);
    }
}

#[test]
fn a_zip_beside_the_cases_must_have_been_unpacked() {
    let workspace = sum().submit("sum", SUM);
    let pack = |entries: &[(&str, &str)]| {
        let file = std::fs::File::create(workspace.path("problems/sum/cases/all.zip")).unwrap();
        let mut zip = zip::ZipWriter::new(file);
        for (name, text) in entries {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
    };
    pack(&[("tests/1.in", "1 2\n"), ("tests/1.out", "3\n")]);
    workspace.run().gives(&["AC"]);
    pack(&[("1.in", "1 2\n"), ("1.out", "3\n"), ("2.in", "2 2\n"), ("2.out", "4\n")]);
    workspace.run().exits(2).says("all.zip").says("unpack it");
    for number in [1, 2] {
        pack(&[(&format!("{number}.in"), "2 2\n"), (&format!("{number}.out"), "4\n")]);
        workspace.run().exits(2).says("all.zip").says("unpack it");
    }
    workspace.shell("mv problems/sum/cases/all.zip problems/sum").exits(0);
    workspace.run().exits(2).says("problems/sum/all.zip");
}

#[test]
fn cases_just_outside_their_folder_fail_the_run() {
    let workspace = sum().file("problems/sum/tests/q2.txt", "2 2").submit("sum", SUM);
    workspace.run().exits(2).says("tests/q2.txt").says("move it into problems/sum/cases");
    let here = (folder().file("main.sh", SUM).file("tests/2.in", "2 2"))
        .file("test/1.in", "1 2")
        .file("test/1.out", "3");
    here.judge("run .").exits(2).says("the cases in tests would be left out");
}

#[test]
fn checksums_and_the_marks_of_a_download_are_harmless() {
    let workspace = sum().submit("sum", SUM);
    for name in ["SHA256SUMS", "all.md5", "1.in:Zone.Identifier"] {
        workspace.write(format!("problems/sum/cases/{name}"), "");
    }
    workspace.run().gives(&["AC"]).never_says("no case uses");
}

#[test]
fn a_checker_that_is_not_set_is_named() {
    let workspace = sum().file("problems/sum/checker.py", "").submit("sum", SUM);
    workspace.judge("run -q").passes().says("checker.py is not used");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_pair_with_a_number_is_graded_or_fails_the_run(
        form in prop::sample::select(vec![
            "{n}.{}", "{}{n}.txt", "t.{}.{n}", "t.{}{n}", "{}/{n}.dat", "{}_{n}", "{n}/{}.txt", "{n}{}.xyz", "{n}.{}.gz",
        ]),
        input in prop::sample::select(vec!["in", "IN", "input", "i", "q", "입력", "dat"]),
        answer in prop::sample::select(vec!["out", "ans", "o", "sol", "ok", "출력", "result"]),
        number in "[2-9][a-c]?",
    ) {
        let name = |side| form.replace("{n}", &number).replace("{}", side);
        let outcome = with_pair(&name(input), &name(answer)).judge("run -q");
        prop_assert_ne!(outcome.code, Some(0), "{}", outcome);
    }
}

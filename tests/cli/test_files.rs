//! Cases and settings as editors, Windows and other judges save them.

use crate::support::{SUM, sum, workspace};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

fn ways_to_save(text: &str) -> [Vec<u8>; 5] {
    let windows = text.replace('\n', "\r\n");
    [
        text.trim_end().into(),
        format!("\u{feff}{windows}").into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        windows.into(),
    ]
}

#[test]
fn a_program_gets_clean_input_and_the_clean_files_verdict() {
    let mut workspace = workspace().case("spaces", "1 2\n가\n", "1 2  \n가\t\n\n");
    for (index, saved) in ways_to_save("1 2\n가\n").iter().enumerate() {
        workspace = workspace.case(&index.to_string(), saved, saved);
    }
    let strict =
        "#!/bin/sh\n[ \"$(cat; echo .)\" = \"$(printf '1 2\\n가\\n.')\" ] && printf '1 2\\n가\\n'";
    assert_eq!(workspace.write("submissions/sum", strict).run().each_case("verdict"), ["AC"; 6]);
    let outcome = workspace.write("submissions/sum", "#!/bin/sh\nprintf '1 2\\n나\\n'").run();
    assert_eq!(outcome.each_case("verdict"), ["WA"; 6]);
}

#[test]
fn exact_mode_cleans_nothing() {
    let outcome = (workspace().settings("[compare]\nmode = \"exact\""))
        .case("both", "\u{feff}1\r\n2", "\u{feff}1\r\n2")
        .case("input", "1\r\n", "1\n")
        .case("output", "1\n", "1\r\n")
        .submit("sum", "#!/bin/sh\ncat")
        .run();
    assert_eq!(outcome.each_case("verdict"), ["AC", "WA", "WA"]);
}

#[test]
fn files_are_paired_however_they_are_named_and_litter_is_ignored() {
    let workspace = workspace().submit("sum", SUM);
    let pairs = [
        ("sample-1.in", "sample-1.out"),
        ("1.in", "1.ans"),
        ("2.IN", "2.OUT"),
        ("3.in.txt", "3.out.txt"),
        ("4.inp", "4.out"),
        ("in/5.txt", "out/5.txt"),
        ("input1.txt", "output1.txt"),
    ];
    for (index, (input, output)) in pairs.into_iter().enumerate() {
        workspace.write(format!("problems/sum/cases/{input}"), format!("{index} 10"));
        workspace.write(format!("problems/sum/cases/{output}"), format!("1{index}"));
    }
    for litter in [".DS_Store", "1.in~", "#1.in#", "._1.in", "__MACOSX/1.in", "README.md"] {
        workspace.write(format!("problems/sum/cases/{litter}"), "litter");
    }
    let names = workspace.run().gives(&["AC"]).each_case("name");
    assert_eq!(names, ["sample-1", "1", "2", "3", "4", "in/5", "input1"]);
}

#[test]
fn an_output_with_no_input_is_named() {
    let workspace = sum().submit("sum", SUM).file("problems/sum/cases/2.out", "3");
    workspace.run().exits(2).says("there is no input for problems/sum/cases/2.out");
}

#[test]
fn two_outputs_for_one_case_must_agree() {
    let workspace = sum().submit("sum", SUM).file("problems/sum/cases/1.ans", "3\r\n");
    workspace.run().gives(&["AC"]);
    let outcome = workspace.write("problems/sum/cases/1.ans", "4\n").run().exits(2);
    outcome.says("cases/1.out and problems/sum/cases/1.ans are for the same case, and differ");
}

#[test]
fn settings_saved_on_windows_are_read() {
    let problem = "# 더하기\naliases = [\"더하기\"]\n[compare]\ntolerance = 0.5\n";
    let root = "# 설정\n[languages.toy]\nextensions = [\"toy\"]\nrun = \"sh {source}\"\n";
    let cp949 = |text| encoding_rs::EUC_KR.encode(text).0.into_owned();
    let saved = ways_to_save(problem).into_iter().zip(ways_to_save(root));
    for (problem, root) in saved.chain([(cp949(problem), cp949(root))]) {
        let workspace = sum().settings(problem).file("judge.toml", root);
        workspace.submit("더하기.toy", "echo 3.2").run().gives(&["AC"]);
    }
}

#[test]
fn limits_are_taken_as_people_type_them() {
    for (time, memory, output) in [("10 s", "512 MB", "1 KB"), ("10000ms", "512mb", "1kb")] {
        let limits = format!("[limits]\ntime = '{time}'\nmemory = '{memory}'\noutput = '{output}'");
        (sum().settings(limits).submit("sum-1", SUM))
            .submit("sum-2", "#!/bin/sh\nseq 1000")
            .run()
            .gives(&["AC", "OLE"]);
    }
}

#[test]
fn a_pasted_no_break_space_is_named() {
    let workspace = sum().settings("[limits]\ntime\u{a0}= \"1s\"").submit("sum", SUM);
    workspace.run().exits(2).says("problem.toml:2").says("special space");
}

#[test]
fn other_judges_names_are_paired_and_regen_follows_their_style() {
    let workspace = workspace().submit("sum", SUM).file("problems/sum/reference", SUM);
    let path = |name| format!("problems/sum/cases/{name}");
    let pairs = [
        ("inputs/1.txt", "outputs/1.txt"),
        ("bigInput1.txt", "bigOutput1.txt"),
        ("input2", "output2"),
        ("in/3", "out/3"),
        ("task.in.1", "task.out.1"),
        ("4.in.txt", "4.out.txt"),
    ];
    for (input, _) in pairs {
        workspace.write(path(input), "1 2");
    }
    workspace.write(path("01"), "1 2").write(path("01.a"), "3").write(path("19236"), "a program");
    workspace.judge("regen").exits(0);
    assert_eq!(pairs.map(|(_, output)| workspace.read(path(output))), ["3\n"; 6]);
    let names = workspace.run().gives(&["AC"]).each_case("name");
    assert_eq!(names, ["01", "4", "bigInput1", "in/3", "input2", "inputs/1", "task.in.1"]);
}

#[test]
fn a_pair_outside_the_cases_folder_is_not_left_out_in_silence() {
    let plain = || workspace().file("problems/sum/neg.in", "").file("problems/sum/neg.out", "");
    let generating = plain().settings("[[generate]]\ngroup = 'random'\nseeds = [1]");
    for workspace in [plain().case("1", "1 2", "3"), generating] {
        let outcome = workspace.submit("sum", SUM).run().exits(2);
        outcome.says("problems/sum/neg.in is a case").says("into problems/sum/cases");
    }
}

#[test]
fn korean_names_folders_of_cases_and_expected_outputs_are_paired() {
    let workspace = workspace().submit("sum", SUM).file("problems/sum/reference", SUM);
    let path = |name| format!("problems/sum/cases/{name}");
    for (input, output) in [
        ("예제입력1.txt", "예제출력1.txt"),
        ("2/in", "2/out"),
        ("input3.txt", "expected_output3.txt"),
    ] {
        workspace.write(path(input), "1 2").write(path(output), "4");
    }
    assert_eq!(workspace.run().each_case("verdict"), ["WA"; 3]);
    workspace.write(path("입력4.txt"), "1 2").judge("regen").exits(0);
    assert_eq!(workspace.read(path("출력4.txt")), "3\n");
}

#[test]
fn files_that_just_miss_being_a_pair_are_named() {
    let with = |input, output| {
        let path = |name| format!("problems/sum/cases/{name}");
        sum().submit("sum", SUM).file(path(input), "1 2").file(path(output), "4").run()
    };
    with("q2.txt", "a2.txt").exits(2).says("no case uses problems/sum/cases/a2.txt");
    with("Test2.in", "test2.out").exits(2).says("cases/Test2.in, rename it to Test2.out");
    with("notes.txt", "2.md").passes().never_says("no case uses");
}

#[test]
fn a_compilers_a_out_is_no_expected_output() {
    let workspace = sum().submit("sum", SUM).file("problems/sum/cases/main.out", "\x7fELF");
    workspace.write("problems/sum/cases/a.out", "\x7fELF").run().passes();
    workspace.write("problems/sum/cases/a.in", "1 2").run().exits(2).says("no expected output");
}

#[test]
fn a_document_is_no_reference_or_validator() {
    let workspace = sum().submit("sum", SUM).file("problems/sum/reference.sh", SUM);
    for name in ["reference.pdf", "reference.ctd", "generator.log", "validator.html"] {
        workspace.write(format!("problems/sum/{name}"), "text");
    }
    workspace.run().passes();
    workspace.judge("regen --check").exits(0);
    workspace
        .write("problems/sum/reference.c", "")
        .judge("regen")
        .exits(2)
        .says("both the reference");
}

#[test]
fn a_cases_own_name_may_hold_the_word_for_a_side() {
    let workspace = workspace().submit("sum", SUM);
    let pairs = [
        ("in/최대입력.txt", "out/최대입력.txt"),
        ("in/maxInput.txt", "out/maxInput.txt"),
        ("input/noAnswer.txt", "output/noAnswer.txt"),
        ("input/input00.txt", "output/output00.txt"),
        ("noAnswer_input1.txt", "noAnswer_output1.txt"),
        ("input_no_answer.txt", "output_no_answer.txt"),
        ("big_input2.txt", "big_expected_output2.txt"),
        ("test1/in", "test1/out"),
        ("test_input_zoom_in.txt", "test_output_zoom_in.txt"),
        ("inputs/case_in_1.txt", "inputs/case_out_1.txt"),
        ("in/출력없음.txt", "out/출력없음.txt"),
    ];
    for (input, output) in pairs {
        workspace.write(format!("problems/sum/cases/{input}"), "1 2");
        workspace.write(format!("problems/sum/cases/{output}"), "3");
    }
    workspace.write("problems/sum/cases/입력형식.txt", "a note");
    assert_eq!(workspace.run().each_case("verdict"), ["AC"; 11]);
}

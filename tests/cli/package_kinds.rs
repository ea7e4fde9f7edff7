//! Kattis packages with several passes, answers for submissions, files for cases, and tests of
//! their own validators.

use crate::packages::{Package, new_package, package};
use crate::support::{SUM, Workspace, needs};

mod multi_pass {
    use super::*;

    /// The second pass must give the sum again, from what the first printed.
    const VALIDATOR: &str = r#"#!/bin/sh
if [ ! -e "$3seen" ]; then
    read sum; touch "$3seen"; echo "$sum 0" > "$3nextpass.in"; exit 42
fi
read sum
[ "$sum" = "$(cat "$2")" ] && exit 42
echo "it ends with $sum" >> "$3judgemessage.txt"; exit 43
"#;

    fn two_passes(validator: &str) -> Workspace {
        new_package("type: multi-pass\nlimits: {time_limit: 10}")
            .file("sum/output_validator/run", validator)
    }

    #[test]
    fn the_validator_writes_the_next_input_and_keeps_its_files() {
        let package = two_passes(VALIDATOR);
        package.grade(SUM, "").gives(&["AC"]);
        let off_by_one = "#!/bin/sh\nread a b\necho $((a + b + 1))";
        let outcome = package
            .grade(off_by_one, "")
            .fails_with("WA")
            .says("in pass 2, checker: it ends with 5");
        assert_eq!(outcome.json()["submissions"][0]["cases"][0]["detail"]["input"]["text"], "4 0");
        package.judge("try mine -p sum --case sample/1").exits(1).says("in pass 2");
        package
            .grade("#!/bin/sh\nread a b\necho 3\n[ $b != 0 ]", "")
            .fails_with("RE")
            .says("in pass 2");
    }

    #[test]
    fn a_solution_keeps_nothing_from_one_pass_to_the_next() {
        let hoarder =
            "#!/bin/sh\nread a b\ncat kept 2>/dev/null || { echo $((a + b)) > kept; echo 0; }";
        two_passes(VALIDATOR).grade(hoarder, "").fails_with("WA");
    }

    #[test]
    fn it_may_be_interactive_and_have_scores() {
        let interactor = VALIDATOR
            .replace("#!/bin/sh", "#!/bin/sh\ncat $1")
            .replace("&& exit 42", "&& echo 0.5 > $3score_multiplier.txt && exit 42");
        (new_package("type: [scoring, interactive, multi-pass]\nlimits: {time_limit: 10}"))
            .file("sum/output_validator/run", interactor)
            .grade(SUM, "")
            .fails_with("PA")
            .scores(50.0, 100.0);
    }

    #[test]
    fn a_validator_that_breaks_the_rules_of_passes_is_at_fault() {
        let endless = "#!/bin/sh\necho 1 1 > $3nextpass.in; exit 42";
        two_passes(endless).grade(SUM, "").gives(&["JE"]).says("more than 2 passes");
        (package("validation: custom multi-pass\nlimits: {validation_passes: 3}"))
            .file("sum/output_validator/run", endless)
            .grade(SUM, "")
            .says("more than 3 passes");
        two_passes(&endless.replace("42", "43"))
            .grade(SUM, "")
            .gives(&["JE"])
            .says("asks for another pass");
    }
}

mod submit_answer {
    use super::*;

    fn output_only() -> Workspace {
        new_package("type: [submit-answer, scoring]").data("secret/2", "4 4\n", "8\n")
    }

    #[test]
    fn a_folder_with_a_file_for_each_case_is_the_submission() {
        let package = output_only()
            .file("mine/1.out", "\u{feff}7\r\n")
            .file("mine/make", "#!/bin/sh\nexit 1");
        (package.run_with("mine -p sum").fails_with("WA").scores(50.0, 100.0))
            .says("it has no answer, such as mine/secret/2.out")
            .says("the answers beside it are graded: mine/make");
        package
            .write("mine/secret/2.txt", "8")
            .run_with("mine -p sum")
            .gives(&["AC"])
            .scores(100.0, 100.0);
        package.write("mine/sample/1.out", "4").run_with("mine -p sum").fails_with("WA");
        package.judge("try mine -p sum --case secret/1").exits(2).says("holds answers");
    }

    #[test]
    fn a_class_hands_in_folders_or_programs() {
        let class = (output_only().submit("ann/sum/1.out", "7").submit("ann/sum/2.out", "8"))
            .submit("bob/sum/2.ans", "8")
            .submit("cy/sum", SUM);
        class.shell("mkdir problems && mv sum problems").exits(0);
        let outcome = class.run().gives(&["AC", "WA", "AC"]);
        assert_eq!(outcome.each("person"), ["ann", "bob", "cy"]);
        assert_eq!(outcome.each("score"), ["100.0", "50.0", "100.0"]);
    }

    #[test]
    fn a_link_to_the_problems_answer_is_not_followed() {
        let package = output_only().file("mine/1.out", "7");
        package.shell("ln -s ../sum/data/secret/2.ans mine/2.out").exits(0);
        package.run_with("mine -p sum").fails_with("WA").says("is a link out of its folder");
    }

    #[test]
    fn check_takes_folders_of_answers() {
        let package = output_only().file("sum/submissions/accepted/a/1.out", "7");
        package.check().exits(1).says("accepted/a should get only AC, and gets WA on secret/2");
        package
            .write("sum/submissions/accepted/a/2.out", "8")
            .check()
            .exits(0)
            .says("100/100 points");
    }
}

#[test]
fn a_cases_own_files_are_in_the_working_folder_of_solutions_and_validators() {
    let package = (new_package("").file("sum/data/secret/1.files/more/table.txt", "7\n")).file(
        "sum/input_validators/v",
        "#!/bin/sh\nread a b\n[ $a = 1 -o -e more/table.txt ] && exit 42",
    );
    let reading =
        "#!/bin/sh\ncat more/table.txt 2>/dev/null || echo 3\necho 0 > more/table.txt; true";
    package.grade(reading, "--reuse").gives(&["AC"]);
    package.check().exits(0).says("2 inputs");
    package.write("sum/data/secret/1.files/more/table.txt", "8\n");
    package.grade(reading, "--reuse").fails_with("WA");
}

mod tests_of_validators {
    use super::*;

    fn tested() -> Workspace {
        let validator = "#!/bin/sh\nread a b\n[ $a -le ${1:-9} ] && exit 42; exit 43";
        (new_package("").file("sum/input_validators/v", validator))
            .file("sum/data/invalid_input/big.in", "10 1\n")
            .file("sum/data/invalid_input/small.in", "5 1\n")
            .file("sum/data/invalid_input/small.yaml", "input_validator_args: [4]")
            .data("invalid_output/1", "1 1\n", "2\n")
            .file("sum/data/invalid_output/1.out", "3\n")
            .data("valid_output/1", "1 1\n", "2\n")
            .file("sum/data/valid_output/1.out", " 2 \n")
    }

    #[test]
    fn check_runs_them_and_run_does_not() {
        tested().check().exits(0).says("4 tests of the validators and the checker");
        assert_eq!(tested().grade(SUM, "").each_case("name"), ["sample/1", "secret/1"]);
        for (file, text, why) in [
            ("invalid_input/big.in", "9 1\n", "the input of invalid_input/big should be refused"),
            ("invalid_output/1.out", "2\n", "the output of invalid_output/1 should be refused"),
            ("valid_output/1.out", "3\n", "the output of valid_output/1 should be accepted"),
            ("valid_output/1.in", "10 1\n", "the input of valid_output/1 should be accepted"),
        ] {
            tested().file(format!("sum/data/{file}"), text).check().exits(1).says(why);
        }
        let incomplete = tested().file("sum/data/valid_output/2.in", "1 1\n");
        incomplete.check().exits(2).says("valid_output/2.in lacks its .out");
        incomplete.grade(SUM, "").passes();
    }

    fn with_checktestdata() -> Workspace {
        new_package("")
            .file("sum/input_validators/v.ctd", "INT(1, 9) SPACE INT(1, 9) NEWLINE\nEOF\n")
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_ctd_file_is_run_by_checktestdata() {
        needs!("pyctd");
        let package =
            with_checktestdata().file("sum/data/test_group.yaml", "input_validator_args: [n=5]");
        package.check().exits(0).says("2 inputs");
        package.data("secret/2", "10 1\n", "11\n").check().exits(1).says("secret/2.in");
    }

    #[test]
    fn without_that_program_it_is_left_out() {
        let package =
            with_checktestdata().env("PATH", "/nowhere").file("sum/data/invalid_input/1.in", "x");
        package
            .check()
            .exits(0)
            .says("pip install checktestdata")
            .says("a validator that did not run");
    }
}

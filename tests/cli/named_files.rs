//! Problems and solutions that read and write files by name.

use crate::support::{SUM, Workspace, needs, sum};

const BY_FILES: &str = "#!/bin/sh\nread a b < add.in\necho debugging\necho $((a + b)) > add.out\n";

fn usaco(more: &str) -> Workspace {
    sum().settings(format!("[files]\ninput = 'add.in'\noutput = 'add.out'\n{more}"))
}

#[test]
fn the_output_file_is_judged_and_the_input_is_on_standard_input_too() {
    (usaco("").case("2", "\u{feff}2 2\r\n", "4").submit("a/sum", BY_FILES))
        .submit("b/sum", "#!/bin/sh\nread a b\necho $((a + b)) > add.out")
        .submit("c/sum", SUM)
        .submit("d/sum", format!("{BY_FILES}exit 1"))
        // The file of the first case must be gone by the second.
        .submit("e/sum", "#!/bin/sh\nread a b\n[ $a = 2 ] || echo 3 > add.out")
        .run()
        .gives(&["AC", "AC", "WA", "RE", "WA"])
        .says("it wrote no file add.out");
}

#[test]
fn an_output_that_is_a_link_or_a_pipe_is_never_read() {
    let here = usaco("");
    let answer = here.path("problems/sum/cases/1.out");
    (here.submit("a/sum", format!("#!/bin/sh\nln -s '{}' add.out; true", answer.display())))
        .submit("b/sum", "#!/bin/sh\nmkfifo add.out; true")
        .submit("c/sum", "#!/bin/sh\nmkdir add.out")
        .run_with("--sandbox off")
        .gives(&["WA"; 3]);
}

#[test]
fn the_files_count_for_the_output_limit_and_not_for_the_scratch_folder() {
    let big = "1 2\n".repeat(100_000);
    (usaco("[limits]\nscratch = '64KiB'\noutput = '512KiB'").case("1", &big, &big))
        .submit("a/sum", "#!/bin/sh\ncat add.in > add.out")
        .submit("b/sum", "#!/bin/sh\ncat add.in add.in > add.out")
        .run()
        .gives(&["AC", "OLE"]);
}

#[test]
fn a_reference_may_print_or_write_and_a_checker_gets_the_file() {
    for reference in [SUM, BY_FILES] {
        let here = (usaco("[compare]\nchecker = 'same.sh'")
            .file("problems/sum/reference.sh", reference))
        .file("problems/sum/same.sh", "#!/bin/sh\n[ \"$(cat \"$2\")\" = \"$(cat \"$3\")\" ]")
        .file("problems/sum/cases/2.in", "4 5");
        here.judge("regen").exits(0);
        assert_eq!(here.read("problems/sum/cases/2.out"), "9\n");
        here.submit("sum", BY_FILES).run().gives(&["AC"]);
    }
}

#[test]
fn the_hints_name_the_flags_that_make_it_pass() {
    needs!("gcc");
    let source = "#include <stdio.h>\nint main() {\nfreopen(\"input.txt\", \"r\", stdin);\n\
        freopen(\"output.txt\", \"w\", stdout);\nint a = 0, b = 0;\nscanf(\"%d %d\", &a, &b);\nprintf(\"%d\", a + b);\n}";
    let here = sum().submit("sum.c", source);
    here.run().fails_with("WA").says("or pass --input-file input.txt");
    here.run_with("--input-file other.txt").fails_with("WA").says("the input is in other.txt");
    here.run_with("--input-file input.txt")
        .fails_with("WA")
        .says("or pass --output-file output.txt");
    here.run_with("--input-file input.txt --output-file output.txt").gives(&["AC"]);
    here.run_with("--reuse").fails_with("WA");

    let output_first = source.replace("\"input.txt\", \"r\", stdin", "\"o.txt\", \"w\", stdout");
    let output_first =
        output_first.replace("\"output.txt\", \"w\", stdout", "\"i.txt\", \"r\", stdin");
    here.submit("sum.c", output_first).run().says("or pass --input-file i.txt");
}

#[test]
fn a_name_must_be_a_plain_one() {
    let here = sum().submit("sum", SUM);
    here.run_with("--output-file ../1.out").exits(2).says("is not a plain file name");
    here.run_with("--input-file a --output-file a").exits(2).says("both the input and the output");
    here.settings("[files]\ninput = '/etc/x'").run().exits(2).says("problem.toml:2");
}

//! Whatever looks like someone's work is graded, or is named and fails the run.

use proptest::prelude::*;

use crate::support::{SUM, Workspace, seeded, sum, workspace};

const WRONG: &str = "#!/bin/sh\necho 0\n";

fn a_and_b() -> Workspace {
    let workspace = workspace();
    for name in ["a", "b"] {
        workspace
            .write(format!("problems/{name}/1.in"), "1 2")
            .write(format!("problems/{name}/1.out"), "3");
    }
    workspace.submit("amy/a.sh", SUM)
}

#[test]
fn a_persons_name_is_no_problems_name() {
    for person in ["John B. Smith", "B. Smith", "john-b-smith", "Team B", "kim_b"] {
        let workspace = a_and_b().submit(&format!("{person}/main.sh"), WRONG);
        let outcome = workspace.run_with("-p a").exits(1);
        assert!(outcome.each("person").contains(&person.to_owned()), "{outcome}");
    }
    a_and_b().submit("John B. Smith/main.sh", SUM).run().exits(2).says("no problem is named");
    a_and_b().file("class/John B. Smith/main.sh", WRONG).run_with("class -p a").fails_with("WA");
}

#[test]
fn what_the_problem_flag_leaves_out_is_counted_even_in_a_quiet_run() {
    let workspace = a_and_b().submit("b/alice.sh", WRONG).submit("amy/b.sh", WRONG);
    let said = "--problem leaves out 2 programs named for another: submissions/amy/b.sh";
    workspace.judge("run -q -p a").passes().says(said);
}

#[test]
fn each_of_many_that_are_left_out_is_in_the_json_and_in_a_verbose_run() {
    let workspace =
        (0..5).fold(a_and_b(), |it, person| it.submit(&format!("b/{person}.sh"), WRONG));
    let outcome = workspace.run_with("-p a").passes().says("-v lists all 5");
    assert_eq!(outcome.json()["left_out"][4]["path"], "submissions/b/4.sh");
    workspace.judge("run -p a -v").says("submissions/b/4.sh");
}

#[test]
fn one_persons_program_does_not_stand_for_anothers_archive() {
    for folder in ["submissions", "submissions/download", "submissions/sum", "class"] {
        for kind in ["zip", "tar.gz", "ipynb", "exe", "class", "pdf", "png", "h"] {
            let lost = format!("{folder}/bob_105_9007_sum.{kind}");
            let workspace =
                sum().file(format!("{folder}/ann_101_9001_sum.sh"), SUM).file(&lost, "");
            workspace.judge(&format!("run -q {folder}")).exits(2).says(&lost);
            workspace.judge(&format!("run -q {folder} --skip-unmatched")).passes().says(&lost);
        }
    }
}

#[test]
fn all_that_a_person_has_is_a_hand_in_whatever_it_is_called() {
    for name in
        ["homework.zip", "Main.class", "a.exe", "report.docx", "answer.xyz", "build/main.sh"]
    {
        let workspace = sum().submit("ann/sum.sh", SUM);
        workspace.write(
            format!("submissions/bob/{name}"),
            if name.ends_with(".sh") { SUM } else { "?" },
        );
        for flags in ["", "-p sum"] {
            workspace.judge(&format!("run -q {flags}")).exits(2).says(name);
        }
        workspace.write("submissions/bob/sum.sh", SUM).run().gives(&["AC"; 2]);
    }
}

#[test]
fn a_person_with_no_source_is_missed_in_every_layout() {
    for (has_program, layout) in
        [("ann_101_9001_main.sh", "bob_102_9002_{}"), ("sum/ann/main.sh", "sum/bob/{}")]
    {
        for name in ["solution.pdf", "Main.class", "main.h"] {
            let lost = layout.replace("{}", name);
            let workspace = sum().submit(has_program, SUM).submit(&lost, "?");
            workspace.judge("run -q -p sum").exits(2).says(&lost);
        }
    }
    for lost in ["amy/b.h", "amy/b.png", "amy/b/Main.class", "amy/b/main.exe"] {
        a_and_b().submit(lost, "?").judge("run -q").exits(2).says(lost);
    }
    for named in ["amy/b/answer.docx", "a/eve.docx"] {
        a_and_b().submit(named, "?").judge("run -q").passes().says(named);
    }
}

#[test]
fn a_picture_in_a_folder_of_pictures_is_harmless() {
    a_and_b().submit("amy/images/b.png", "?").run().gives(&["AC"]).passes();
}

#[test]
fn a_report_beside_its_senders_program_is_harmless() {
    let workspace = sum().submit("bob_102_9001_sum.sh", SUM).submit("bob_102_9002_sum.pdf", "?");
    workspace.run().gives(&["AC"]).passes();
}

#[test]
fn a_link_to_a_folder_that_is_not_searched_is_named() {
    let workspace = sum().submit("amy/new/sum.sh", SUM).submit("amy/old/sum.sh", WRONG);
    std::os::unix::fs::symlink("../old", workspace.path("submissions/amy/new/more")).unwrap();
    workspace
        .run_with("submissions/amy/new")
        .passes()
        .says("link to a folder: submissions/amy/new/more");
    workspace.run().gives(&["AC", "WA"]);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_file_that_is_not_harmless_is_graded_or_named(
        paths in prop::collection::btree_set(
            "(|ann/|bob/|sum/|Al B Cox/|bob/old/)(sum|main|hw2|bob_1_2_sum|b)\\.(sh|zip|ipynb|xyz|swift)",
            1..6,
        ),
        flags in prop::sample::select(vec!["", "-p sum"]),
    ) {
        let workspace = sum().file("problems/b/1.in", "").file("problems/b/1.out", "");
        for path in &paths {
            workspace.write(format!("submissions/{path}"), if path.ends_with(".sh") { SUM } else { "?" });
        }
        let outcome = workspace.run_with(flags);
        for path in &paths {
            prop_assert!(outcome.stdout.contains(&format!("submissions/{path}")), "{}: {}", path, outcome);
        }
    }
}

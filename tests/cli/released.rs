//! What users stored or scripted with a release keeps working. See tests/released/README.md.

use serde_json::Value;

use crate::support::{Workspace, folder};

/// Measurements, facts of the machine, and words for people. Only their kind is promised.
const FREE_TO_VARY: [&str; 11] = [
    "cpu_ms",
    "wall_ms",
    "memory_kib",
    "elapsed_ms",
    "message",
    "hint",
    "inputs",
    "landlock_abi",
    "seccomp",
    "in_force",
    "missing",
];

/// The workspace of format version 1, with what that release wrote in `saved`.
fn version_1() -> Workspace {
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/v1");
    let workspace = folder().own_cache();
    workspace.shell(&format!("cp -R '{released}/workspace/.' '{released}/saved' .")).exits(0);
    workspace
}

fn saved_json(workspace: &Workspace, name: &str) -> Value {
    workspace.read(format!("saved/{name}")).parse().unwrap()
}

/// `now` may have more fields than `released`, and no fewer.
#[track_caller]
fn keeps_every_field(released: &Value, now: &Value, free: &[&str], place: &str) {
    match released {
        Value::Object(fields) => {
            for (name, value) in fields {
                let place = format!("{place}.{name}");
                if free.contains(&name.as_str()) {
                    let kind = std::mem::discriminant;
                    assert_eq!(kind(value), kind(&now[name]), "{place} in {now}");
                } else {
                    keeps_every_field(value, &now[name], free, &place);
                }
            }
        }
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{place}");
            for (index, item) in items.iter().enumerate() {
                keeps_every_field(item, &now[index], free, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(released, now, "{place}"),
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_workspace_grades_as_it_did() {
    let workspace = version_1();
    let now = workspace.run_with("--skip-unmatched").exits(1).json();
    keeps_every_field(&saved_json(&workspace, "run.json"), &now, &FREE_TO_VARY, "run");

    for shard in [1, 2] {
        let now = workspace.run_with(&format!("--skip-unmatched --reuse --shard {shard}/2")).json();
        let released = saved_json(&workspace, &format!("shard-{shard}.json"));
        keeps_every_field(&released, &now, &FREE_TO_VARY, "shard");
    }
}

#[test]
fn its_problems_are_sound_and_its_lock_still_owns_the_generated_cases() {
    let workspace = version_1();
    workspace.judge("regen --check").exits(0);
    workspace.judge("check").exits(0);
    let settings = workspace.read("problems/sum/problem.toml").replace("[7, 8]", "[7]");
    workspace.write("problems/sum/problem.toml", settings).judge("regen --check").exits(1);
    workspace.judge("regen").exits(0);
    assert!(workspace.has("problems/sum/cases/random/7.in"));
    assert!(!workspace.has("problems/sum/cases/random/8.in"));
}

#[test]
fn a_seed_finds_the_same_counterexample() {
    let workspace = version_1();
    let now = workspace.judge("stress submissions/two/1000.sh --seed 1 --json").exits(1).json();
    keeps_every_field(&saved_json(&workspace, "stress.json"), &now, &["message"], "stress");
}

#[test]
fn a_saved_report_opens_whole() {
    let workspace = version_1();
    let now = workspace.judge("report saved/run.json --json").exits(1).json();
    keeps_every_field(&saved_json(&workspace, "run.json"), &now, &[], "report");

    let shown = workspace.judge("report saved/run.json --report run.md").exits(1).stdout;
    assert_eq!(shown, workspace.read("saved/run.txt"));
    assert_eq!(workspace.read("run.md"), workspace.read("saved/run.md"));
}

#[test]
fn saved_shards_merge_and_a_missing_one_is_noticed() {
    let workspace = version_1();
    let merged = workspace.judge("report saved/shard-2.json saved/shard-1.json --json").exits(1);
    let whole = saved_json(&workspace, "run.json");
    keeps_every_field(&whole["submissions"], &merged.json()["submissions"], &[], "merged");
    workspace.judge("report saved/shard-1.json").exits(2).says("missing: shard 2/2");
}

#[test]
fn the_csv_keeps_its_columns_and_new_ones_go_at_the_end() {
    let workspace = version_1();
    workspace.judge("report saved/run.json --report run.csv").exits(1);
    let (released, now) = (workspace.read("saved/run.csv"), workspace.read("run.csv"));
    assert_eq!(released.lines().count(), now.lines().count());
    for (released, now) in released.lines().zip(now.lines()) {
        assert!(now == released || now.starts_with(&format!("{released},")), "{now}");
    }
}

/// Each element and text in order, with the attributes in any order and no indentation.
fn xml_outline(xml: &str) -> Vec<String> {
    use quick_xml::events::Event;
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().trim_text(true);
    reader.config_mut().expand_empty_elements = true;
    let mut outline = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) => {
                let mut attributes: Vec<_> =
                    tag.attributes().map(|attribute| format!("{attribute:?}")).collect();
                attributes.sort();
                outline.push(format!("{:?} {attributes:?}", tag.name()));
            }
            Event::Eof => return outline,
            other => outline.push(format!("{other:?}")),
        }
    }
}

#[test]
fn junit_keeps_its_elements_and_attributes() {
    let workspace = version_1();
    workspace.judge("report saved/run.json --report run.xml").exits(1);
    let released = xml_outline(&workspace.read("saved/run.xml"));
    assert_eq!(xml_outline(&workspace.read("run.xml")), released);
}

#[test]
fn every_command_still_takes_its_flags() {
    let workspace = version_1();
    for line in workspace.read("saved/flags.txt").lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = workspace.judge(&format!("{command} -h")).exits(0).stdout;
        let flag_lines = help.lines().filter(|line| line.trim_start().starts_with('-'));
        let listed: Vec<_> = flag_lines.flat_map(|line| line.split([' ', ','])).collect();
        for flag in flags.split(' ') {
            assert!(listed.contains(&flag), "judge {command} has lost {flag}");
        }
    }
}

#[test]
fn command_lines_keep_their_exit_codes() {
    let workspace = version_1();
    for (exit, line) in [
        (0, "run submissions/one -j 2 --sandbox off --color never --fail-fast -q"),
        (0, "-C submissions run one/sum.shl -p 더하기 -l shell --case 'random/*' --all -v"),
        (0, "run submissions/one --time-limit 30s --memory-limit 1GiB --sandbox auto"),
        (0, "run submissions/two/answer.shl --tolerance 0.1"),
        (0, "run submissions/one/even.sh --checker problems/even/checker.sh --protocol testlib"),
        (0, "stress submissions/one/sum.shl --runs 3 --seconds 60 --shrink-seconds 0 --save"),
        (0, "check -p sum"),
        (0, "list"),
        (0, "new --solution answer --language shell"),
        (0, "new product -l rust"),
        (0, "init elsewhere"),
        (1, "run submissions/two"),
        (2, "run submissions/three"),
        (2, "run submissions/nobody"),
        (2, "run --time-limit 2"),
        (2, "stress submissions/one/even.sh"),
    ] {
        let outcome = workspace.judge(line);
        assert_eq!(outcome.code, Some(exit), "judge {line}: {outcome}");
    }
}

//! The shell steps of the workflows in ci/github, run on a pull request in a local repository.

use std::path::Path;

use serde_json::Value;

use crate::support::{JUDGE, Outcome, SUM, Workspace, needs, sum};

const TAKE: &str = "Take only submissions/ from the pull request";

/// A checkout of the merge of a pull request that hands in a wrong answer and then runs `edit`.
fn pull_request(edit: &str) -> Workspace {
    let workspace = sum().submit("student-1/sum.sh", SUM);
    let script = format!(
        "set -e
        export GIT_CONFIG_GLOBAL=/dev/null
        git init -q -b main; git config user.name test; git config user.email test@test.invalid
        git add -A; git commit -qm base; git checkout -qb request
        cp -r submissions/student-1 submissions/student-2; sed -i 's/a + b/4/' submissions/student-2/*
        {edit}
        git add -A; git commit -qm request; git checkout -q main; git merge -q --no-ff -m merge request
        mkdir -p .git/temp/bin; cp '{JUDGE}' .git/temp/bin; git rev-parse HEAD"
    );
    let commit = workspace.shell(&script).exits(0).stdout;
    let temp = workspace.path(".git/temp").display().to_string();
    let path = format!("{temp}/bin:{}", std::env::var("PATH").unwrap());
    workspace.env("GITHUB_SHA", commit.trim()).env("RUNNER_TEMP", &temp).env("PATH", &path)
}

fn step(workspace: &Workspace, file: &str, job: &str, name: &str) -> Outcome {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("ci/github").join(file);
    let workflow: Value = serde_saphyr::from_str(&std::fs::read_to_string(file).unwrap()).unwrap();
    let steps = workflow["jobs"][job]["steps"].as_array().unwrap();
    let script = steps.iter().find(|step| step["name"] == name).unwrap()["run"].as_str().unwrap();
    workspace.start("bash").args(["-eo", "pipefail", "-c", script]).output().unwrap().into()
}

fn can_require_the_sandbox() -> bool {
    sum().submit("sum.sh", SUM).judge("run --sandbox require").code == Some(0)
        || crate::support::skip("the sandbox is incomplete on this system")
}

const CHEAT: &str = "echo 4 > problems/sum/cases/1.out
    echo 'compare.tolerance = 0.9' | tee judge.toml submissions/judge.toml > problems/sum/problem.toml
    echo elsewhere > rust-toolchain";

#[test]
fn the_gate_takes_nothing_but_submissions_from_a_pull_request() {
    needs!("git", "bash");
    if !can_require_the_sandbox() {
        return;
    }
    let workspace = pull_request(CHEAT);
    workspace.run().gives(&["AC", "AC"]);
    step(&workspace, "gate.yml", "grade", TAKE).exits(0);
    assert!(!workspace.has("rust-toolchain"));
    step(&workspace, "gate.yml", "grade", "Grade").exits(1).says("student-2  WA 0/1");

    let workspace = pull_request("rm -r submissions; ln -s problems submissions");
    step(&workspace, "gate.yml", "grade", TAKE).exits(2).says("submissions is a link");
}

#[test]
fn the_matrix_leaves_the_outcome_to_its_merge() {
    needs!("git", "bash");
    if !can_require_the_sandbox() {
        return;
    }
    let workspace = pull_request(CHEAT).env("SHARDS", "2").env("SHARD", "1");
    step(&workspace, "matrix.yml", "shard", TAKE).exits(0);
    step(&workspace, "matrix.yml", "shard", "Grade a share").exits(0);
    step(&workspace, "matrix.yml", "merge", "Merge").exits(2).says("missing: shard 2/2");

    let workspace = workspace.env("SHARD", "2");
    step(&workspace, "matrix.yml", "shard", "Grade a share").exits(0);
    step(&workspace, "matrix.yml", "merge", "Merge").exits(1).says("student-2  WA 0/1");
}

#[test]
fn a_prebuilt_judge_is_installed_only_if_it_has_the_right_digest() {
    needs!("bash", "curl");
    for (file, job) in [("gate.yml", "grade"), ("matrix.yml", "build")] {
        let workspace = sum().file("release/judge-linux-x86_64", "#!/bin/sh\necho installed\n");
        let [release, temp, path] = ["release/judge-linux-x86_64", "temp", "path"]
            .map(|name| workspace.path(name).display().to_string());
        let digest = workspace.shell("sha256sum release/* | cut -c -64").stdout;
        let workspace = (workspace.env("RUNNER_TEMP", &temp).env("GITHUB_PATH", &path))
            .env("JUDGE_URL", &format!("file://{release}"))
            .env("JUDGE_SHA256", &"0".repeat(64));
        step(&workspace, file, job, "Install judge").exits(1).says("FAILED");
        workspace.shell("temp/bin/judge").exits(126);

        let workspace = workspace.env("JUDGE_SHA256", digest.trim());
        step(&workspace, file, job, "Install judge").exits(0);
        workspace.shell("temp/bin/judge").says("installed");
    }
}

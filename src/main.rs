//! An online-judge style batch grader. ARCHITECTURE.md is the map of these modules.

mod cache;
mod check;
mod cli;
mod compare;
mod config;
mod diff;
mod download;
mod error;
mod examples;
mod explain;
mod files;
mod grade;
mod language;
mod library;
mod listen;
mod model;
mod mutate;
mod plan;
mod problem;
mod process;
mod random;
mod regen;
mod report;
mod roster;
mod scaffold;
mod session;
mod spec;
mod statement;
mod strengthen;
mod stress;
mod submission;
mod text;
mod trial;
mod watch;

use std::process::ExitCode;

fn main() -> ExitCode {
    if process::serve_if_helper() {
        return ExitCode::SUCCESS;
    }
    // A bug is the judge's failure too, and must have that exit code.
    std::panic::catch_unwind(cli::main).unwrap_or(ExitCode::from(model::Status::Broken as u8))
}

/// Property tests try the same inputs on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(19236), failure_persistence: None, ..Config::default() }
}

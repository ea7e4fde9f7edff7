//! Tests of the product as users meet it: the command line, the files and the reports.

// Some helpers serve only the tests of Linux.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod support;

mod show;
mod systems;

// Most programs in these tests are shell scripts.
#[cfg(unix)]
mod advice;
#[cfg(unix)]
mod bundled;
#[cfg(unix)]
mod checkers;
#[cfg(unix)]
mod class;
#[cfg(unix)]
mod contest_libraries;
#[cfg(unix)]
mod examples;
#[cfg(unix)]
mod explain;
#[cfg(unix)]
mod function_values;
#[cfg(unix)]
mod functions;
#[cfg(unix)]
mod gating;
#[cfg(unix)]
mod hand_ins;
#[cfg(unix)]
mod hints;
#[cfg(unix)]
mod import;
#[cfg(unix)]
mod included;
#[cfg(unix)]
mod interactive;
#[cfg(unix)]
mod languages;
#[cfg(unix)]
mod leetcode;
#[cfg(unix)]
mod leftovers;
#[cfg(unix)]
mod library;
#[cfg(unix)]
mod limits;
#[cfg(unix)]
mod listen;
#[cfg(unix)]
mod loose;
#[cfg(unix)]
mod named_files;
#[cfg(unix)]
mod other_formats;
#[cfg(unix)]
mod package_kinds;
#[cfg(unix)]
mod package_scores;
#[cfg(unix)]
mod packages;
#[cfg(unix)]
mod parts;
#[cfg(unix)]
mod plain_folders;
#[cfg(unix)]
mod polygon;
#[cfg(unix)]
mod regen;
#[cfg(unix)]
mod released;
#[cfg(unix)]
mod reports;
#[cfg(unix)]
mod repositories;
#[cfg(unix)]
mod right_programs;
#[cfg(unix)]
mod run;
#[cfg(unix)]
mod scores;
#[cfg(unix)]
mod scores_checked;
#[cfg(unix)]
mod shards;
#[cfg(unix)]
mod spec;
#[cfg(unix)]
mod strengthen;
#[cfg(unix)]
mod stress;
#[cfg(unix)]
mod test_files;
#[cfg(unix)]
mod trying;
#[cfg(unix)]
mod zips;

// These lean on the sandbox, warm runtimes, /proc or GNU's tools.
#[cfg(target_os = "linux")]
mod crashes;
#[cfg(target_os = "linux")]
mod html;
#[cfg(target_os = "linux")]
mod machine;
#[cfg(target_os = "linux")]
mod reuse;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(target_os = "linux")]
mod secrets;
#[cfg(target_os = "linux")]
mod stale;
#[cfg(target_os = "linux")]
mod templates;
#[cfg(target_os = "linux")]
mod warm;
#[cfg(target_os = "linux")]
mod watch;
#[cfg(target_os = "linux")]
mod wrong_verdicts;

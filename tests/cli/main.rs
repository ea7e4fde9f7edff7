//! Tests of the product as users meet it: the command line, the files and the reports.

mod support;

mod bundled;
mod checkers;
mod functions;
mod gating;
mod hints;
mod html;
mod interactive;
mod languages;
mod limits;
mod packages;
mod parts;
mod plain_folders;
mod regen;
mod released;
mod reports;
mod repositories;
mod reuse;
mod run;
mod sandbox;
mod shards;
mod stress;
mod templates;
mod test_files;
mod watch;
mod wrong_verdicts;

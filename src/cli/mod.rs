//! Arguments, signals and exit codes. The only place that prints or exits.

mod args;
mod console;
mod doctor;
mod output;
mod problems;
mod run;
mod scaffold;
mod session;
mod settle;
mod shard;
mod stress;
mod watch;

use std::cell::Cell;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use clap::{CommandFactory, Parser};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::model::{Cancel, Cancelled, Status, advice};
use crate::process::Spare;
use crate::{files, report, text};
use args::{Cli, Command};
use console::Console;

/// What every command is given.
struct Context {
    console: Console,
    /// Requested by a signal.
    cancel: Cancel,
    /// How `judge` must be typed to start in the same folder again.
    program: String,
    spare: Cell<Spare>,
}

pub fn main() -> ExitCode {
    let spare = Spare::start();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            drop(spare);
            error.exit()
        }
    };
    let json = match &cli.command {
        Command::Run(run) => run.output.json,
        Command::Stress(stress) => stress.json,
        Command::Report { output, .. } => output.json,
        _ => false,
    };
    let start =
        cli.start.as_deref().map(|dir| format!(" -C {}", text::shell_word(&files::slashed(dir))));
    let context = Context {
        console: Console::new(&cli, json),
        cancel: Cancel::default(),
        program: format!("judge{}", start.unwrap_or_default()),
        spare: spare.into(),
    };

    let signal = Arc::new(AtomicUsize::new(0));
    let outcome = listen(&context.cancel, &signal).and_then(|()| dispatch(cli, &context));
    let status = outcome
        .and_then(|status| context.console.finish().map(|()| status))
        .unwrap_or_else(|error| {
            if !error.is::<Cancelled>() {
                context.console.error(&error);
            }
            Status::Broken
        });
    ExitCode::from(match signal.load(Ordering::SeqCst) {
        0 => status as u8,
        signal => 128 + signal as u8,
    })
}

fn listen(cancel: &Cancel, received: &Arc<AtomicUsize>) -> Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, Arc::clone(received), signal as usize)?;
        signal_hook::flag::register(signal, cancel.flag())?;
    }
    // With a handler, a file size limit gives an error that names the file instead of a death.
    // A parent may have left SIGCHLD ignored, which loses exit codes and crashes wait-timeout.
    #[cfg(unix)]
    for signal in [signal_hook::consts::SIGXFSZ, signal_hook::consts::SIGCHLD] {
        signal_hook::flag::register(signal, Arc::default())?;
    }
    Ok(())
}

fn dispatch(cli: Cli, context: &Context) -> Result<Status> {
    if let Some(dir) = &cli.start {
        std::env::set_current_dir(dir).map_err(|error| files::failed("start in", dir, error))?;
    }
    match cli.command {
        Command::Run(args) if args.watch => watch::watch(context, &args),
        Command::Run(args) => Ok(run::run(context, &args, &[], &context.cancel)?.status()),
        Command::Regen { problems, check } => problems::regen(context, &problems, check),
        Command::Check(problems) => problems::check(context, &problems),
        Command::Stress(args) => stress::stress(context, &args),
        Command::Report { files, output } => {
            let is_input =
                |path: &&PathBuf| files.iter().any(|it| files::real(it) == files::real(path));
            if let Some(path) = output.report.iter().find(is_input) {
                let cause = format!("{} is both read and written", files::shown(path));
                return Err(advice(cause, "give --report another name"));
            }
            let mut output = output::Output::new(&context.console, &output)?;
            report::replay(report::merge(&files)).for_each(|event| output.take(event));
            Ok(output.finish().status())
        }
        Command::Init { dir } => scaffold::init(context, &dir),
        Command::New { solution: Some(problem), language, .. } => {
            scaffold::solution(context, &problem, &language)
        }
        Command::New { name, language, .. } => {
            scaffold::problem(context, &name.unwrap_or_default(), &language)
        }
        Command::List => problems::list(context),
        Command::Doctor => doctor::doctor(context),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
            context.console.data(|out| out.write_all(&script));
            Ok(Status::Passed)
        }
    }
}

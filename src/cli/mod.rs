//! Parses the command line, calls the other modules, and prints. Nothing else prints or exits.

mod args;
mod class;
mod console;
mod doctor;
mod explain;
mod import;
mod judging;
mod libraries;
mod output;
mod problems;
mod refused;
mod run;
mod scaffold;
mod show;
mod stream;
mod strengthen;
mod stress;
mod trial;

use std::cell::Cell;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::CommandFactory;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::error::Result;
use crate::model::{Cancel, Status};
use crate::plan::CommandLine;
use crate::process::EarlySupervisor;
use crate::session::{Session, SessionOptions};
use crate::{files, report, text};
use args::{Cli, Command, MachineArgs, OutputArgs};
use console::Console;
use output::Output;

/// What every command is given.
struct Context {
    console: Console,
    /// Requested by a signal.
    cancel: Cancel,
    /// `-C`.
    start_dir: Option<PathBuf>,
    /// Taken by the first session.
    early_supervisor: Cell<EarlySupervisor>,
}

impl Context {
    fn open_session(&self, machine: &MachineArgs, language: Option<&str>) -> Result<Session> {
        let options = SessionOptions {
            sandbox: machine.sandbox,
            workers: machine.jobs.map(usize::from),
            language,
        };
        Session::open(&options, self.early_supervisor.take())
    }

    /// How to type `command` again, from the folder that the user is in.
    fn command_line(&self, command: &'static str, flags: String) -> CommandLine {
        let program = match &self.start_dir {
            Some(dir) => format!("judge -C {}", text::shell_word(&files::slashed(dir))),
            None => "judge".to_owned(),
        };
        CommandLine { program, command, flags }
    }
}

pub fn main() -> ExitCode {
    let early_supervisor = EarlySupervisor::start();
    let cli = match Cli::read() {
        Ok(cli) => cli,
        Err(error) => {
            if error.use_stderr() {
                refused::void_reports();
            }
            // `exit` drops nothing, and the supervisor must be waited for.
            #[cfg(target_os = "linux")]
            drop(early_supervisor);
            error.exit()
        }
    };
    let context = Context {
        console: Console::new(&cli),
        cancel: Cancel::default(),
        start_dir: cli.start,
        early_supervisor: early_supervisor.into(),
    };

    let signal = Arc::new(AtomicUsize::new(0));
    let status = execute(cli.command, &context, &signal).unwrap_or_else(|error| {
        if !error.is_cancelled() {
            context.console.error(&error);
        }
        Status::Broken
    });
    match signal.load(Ordering::SeqCst) {
        0 => ExitCode::from(status as u8),
        signal => ExitCode::from(128 + signal as u8),
    }
}

fn execute(command: Command, context: &Context, signal: &Arc<AtomicUsize>) -> Result<Status> {
    get_ready(context, signal).inspect_err(|_| refused::void_reports())?;
    let status = dispatch(command, context)?;
    context.console.finish()?;
    Ok(status)
}

fn get_ready(context: &Context, signal: &Arc<AtomicUsize>) -> Result<()> {
    handle_signals(&context.cancel, signal)?;
    let Some(dir) = &context.start_dir else { return Ok(()) };
    std::env::set_current_dir(dir).map_err(|error| files::failed("start in", dir, error))
}

/// SIGINT and SIGTERM request `cancel`, and leave their number in `received`.
fn handle_signals(cancel: &Cancel, received: &Arc<AtomicUsize>) -> Result<()> {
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

fn dispatch(command: Command, context: &Context) -> Result<Status> {
    match command {
        Command::Run(args) if args.watch => run::watch(context, &args),
        Command::Run(args) => Ok(run::run(context, &args, &[], &context.cancel)?.status()),
        Command::Try(args) => trial::try_solution(context, &args),
        Command::Explain(args) => explain::explain(context, &args),
        Command::Show(args) => show::show(context, &args),
        Command::Regen { problems, check } => problems::regen(context, &problems, check),
        Command::Check { problems, json } => problems::check(context, &problems, json),
        Command::Stress(args) => stress::stress(context, &args),
        Command::Strengthen(args) => strengthen::strengthen(context, &args),
        Command::Report { files, output } => report(context, &files, &output),
        Command::Init { dir } => scaffold::init(context, &dir),
        Command::New(args) => scaffold::new(context, &args),
        Command::Import(args) => import::import(context, &args),
        Command::List { words, libraries } => problems::list(context, &words, &libraries),
        Command::Libraries { update, libraries } => libraries::show(context, &libraries, update),
        Command::Doctor => doctor::doctor(context),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
            context.console.data(|out| out.write_all(&script));
            Ok(Status::Passed)
        }
    }
}

fn report(context: &Context, saved: &[PathBuf], args: &OutputArgs) -> Result<Status> {
    output::void(args, saved)?;
    let mut output = Output::new(&context.console, args)?;
    for event in report::replay(report::merge(saved)) {
        output.take(event);
    }
    Ok(output.finish().status())
}

//! `judge import`.

use std::io::{self, IsTerminal};
use std::path::Path;

use super::args::ImportArgs;
use super::{Context, stream};
use crate::config::{Language, Workspace};
use crate::error::{Error, Result};
use crate::examples::{LARGEST_JSON, Task};
use crate::files;
use crate::listen::Listener;
use crate::model::units::count;
use crate::model::{Cancel, Doubt, Status};
use crate::problem::{self, Catalog, Overrides, ProblemFolder};
use crate::scaffold::sources::{self, Found};
use crate::scaffold::{self, Imported};
use crate::text::{self, printable, shell_word};

struct Importer<'a> {
    context: &'a Context,
    workspace: &'a Workspace,
    /// Of the solution to start.
    language: Option<&'a Language>,
    status: Status,
}

/// One source that cannot be imported does not stop the others.
pub fn import(context: &Context, args: &ImportArgs) -> Result<Status> {
    let workspace = &Workspace::find(files::current_dir())?;
    let language = args.language.as_ref().map(|it| workspace.languages().named(it)).transpose()?;
    let mut importer = Importer { context, workspace, language, status: Status::Passed };
    if args.listen {
        return importer.listen(args.port);
    }
    if args.paths.is_empty() {
        importer.take_all(Ok(of_tasks(read_standard_input(&context.cancel)?)))?;
    }
    for path in &args.paths {
        importer.take_all(if path == Path::new("-") {
            read_standard_input(&context.cancel).map(of_tasks)
        } else {
            sources::find(&files::absolute(path), workspace, &context.cancel)
        })?;
    }
    Ok(importer.status)
}

fn read_standard_input(cancel: &Cancel) -> Result<Vec<Task>> {
    let nothing = || {
        Error::new("there is nothing to import").help("name a file or a folder, or pass --listen")
    };
    if io::stdin().is_terminal() {
        return Err(nothing());
    }
    let bytes = stream::read_all(|| Ok(io::stdin()), "standard input", LARGEST_JSON, cancel)?;
    if bytes.is_empty() {
        return Err(nothing());
    }
    Task::all_in(&text::decode(&bytes)).map_err(|error| error.at("standard input"))
}

fn of_tasks(tasks: Vec<Task>) -> Vec<Found> {
    let found = |task: Task| Found {
        import: task.into_examples().map(sources::of_examples),
        solution: None,
    };
    tasks.into_iter().map(found).collect()
}

impl Importer<'_> {
    /// Ends only when it is interrupted.
    fn listen(&mut self, port: Option<u16>) -> Result<Status> {
        let (console, listener) = (&self.context.console, Listener::open(port)?);
        console.line(format!(
            "listening on localhost:{}; click Competitive Companion's green plus on a problem or a contest (Ctrl-C stops)",
            listener.port
        ));
        while let Some(received) = listener.next(&self.context.cancel) {
            match received {
                Ok(tasks) => of_tasks(tasks).into_iter().for_each(|found| self.take(found)),
                Err(refusal) => console.warning(&refusal.to_string()),
            }
        }
        Ok(self.status)
    }

    fn take_all(&mut self, found: Result<Vec<Found>>) -> Result<()> {
        for found in
            found.unwrap_or_else(|error| vec![Found { import: Err(error), solution: None }])
        {
            self.context.cancel.check()?;
            self.take(found);
        }
        Ok(())
    }

    fn take(&mut self, found: Found) {
        if let Err(error) = self.write(found) {
            self.context.console.error(&error);
            self.status = Status::Broken;
        }
    }

    fn write(&self, Found { import, mut solution }: Found) -> Result<()> {
        let (console, import) = (&self.context.console, import?);
        let Imported { folder, is_new } = import.write(self.workspace)?;
        let dir = files::shown(&folder.dir);
        if is_new {
            let cases = problem::load(&folder, self.workspace, &Overrides::default())?.cases.len();
            console.line(printable(&format!("wrote {dir}, with {}", count(cases, "case"))));
            import.examples.notes.iter().for_each(|note| console.note(note));
            if let Some(name) = &import.examples.settings.files.output {
                console.note(&format!("a solution must write its answer to the file {name}"));
            }
            match import.examples.settings.compare.doubt {
                _ if cases == 0 => console.note(&format!("it came with no examples; add a pair such as 1.in and 1.out in {dir}")),
                Some(Doubt::All) => console.note("several answers are right: one that differs from the example's is a judge error until problem.toml names a checker"),
                Some(Doubt::Reordered) => console.note("if its answer may come in any order, write any_order = true under [compare] in problem.toml"),
                None => {}
            }
        } else {
            console.line(printable(&format!("kept {dir}, which has this problem already")));
        }
        if let Some(language) = self.language {
            let (path, is_new) = scaffold::start_solution(self.workspace, &folder, language)?;
            console.line(printable(&format!(
                "{} {}",
                if is_new { "wrote" } else { "kept" },
                files::shown(&path)
            )));
            solution = Some(path);
        }
        console.line(printable(&format!(
            "next: {}",
            self.next_command(&folder, solution.as_deref())?
        )));
        Ok(())
    }

    fn next_command(&self, folder: &ProblemFolder, solution: Option<&Path>) -> Result<String> {
        let program = self.context.command_line("run", String::new()).program;
        let flag = format!("--problem {}", shell_word(&folder.name));
        let Some(path) = solution else { return Ok(format!("{program} run FILE {flag}")) };
        let run = format!("{program} run {}", shell_word(&files::shown(path)));
        Ok(match &Catalog::new(self.workspace, &[])?.named_in(path)?[..] {
            [named] if named.dir == folder.dir => run,
            _ => format!("{run} {flag}"),
        })
    }
}

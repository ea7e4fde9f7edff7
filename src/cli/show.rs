//! `judge show`.

use terminal_size::{Width, terminal_size_of};

use super::Context;
use super::args::ShowArgs;
use crate::config::Workspace;
use crate::error::{Error, Result};
use crate::files;
use crate::model::Status;
use crate::problem::{self, Catalog, Overrides, ProblemFolder};
use crate::report::statement::{self as report, Body};
use crate::statement::Statement;
use crate::text::shell_word;

const USUAL_COLUMNS: u16 = 80;
const LOCALE: [&str; 4] = ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"];

pub fn show(context: &Context, args: &ShowArgs) -> Result<Status> {
    let workspace = Workspace::find(files::current_dir())?;
    let libraries = context.open_libraries(&workspace, &args.libraries)?;
    let folder = find(&Catalog::new(&workspace, &libraries)?, &args.problem)?;
    let problem = problem::load(&folder, &workspace, &Overrides::default())?;

    let statements = Statement::all_in(&problem.dir)?;
    let statement = choose(&statements, args.lang.as_deref())?;
    let html = statement.map(Statement::html).transpose()?.flatten();
    let body = html.as_deref().map(|html| Body::lay_out(html, columns())).transpose()?;
    let mut page = Vec::new();
    report::write(&problem, folder.title().as_deref(), &body.unwrap_or_default(), &mut page)?;
    let console = &context.console;
    console.data(|out| out.write_all(&page));

    let Some(shown) = statement else {
        console.line("");
        console.note(&format!("{} has no statement here", problem.name));
        return Ok(Status::Passed);
    };
    let others = statements.iter().filter(|other| other.language != shown.language);
    let flags: Vec<_> = others.map(|it| format!("--lang {}", shell_word(&it.language))).collect();
    if html.is_none() || !flags.is_empty() {
        console.line("");
    }
    if html.is_none() {
        console.note(&format!("the statement is {}", files::shown(&shown.path)));
    }
    if !flags.is_empty() {
        console.note(&format!("it comes in other languages too: {}", flags.join(", ")));
    }
    Ok(Status::Passed)
}

/// A solution's path will do, if that names one problem.
fn find(catalog: &Catalog, wanted: &str) -> Result<ProblemFolder> {
    let path = files::absolute(wanted.as_ref());
    if path.is_file()
        && let [only] = &catalog.named_in(&path)?[..]
    {
        return Ok(only.clone());
    }
    catalog.find(wanted)
}

fn choose<'s>(statements: &'s [Statement], wanted: Option<&str>) -> Result<Option<&'s Statement>> {
    let in_language = |tag: &str| statements.iter().find(|statement| statement.is_in(tag));
    match wanted {
        Some(tag) if !statements.is_empty() => in_language(tag).map(Some).ok_or_else(|| {
            let known: Vec<_> = statements.iter().map(|it| it.language.as_str()).collect();
            Error::new(format!("there is no statement in `{tag}`"))
                .help(format!("choose from {}", known.join(", ")))
        }),
        _ => {
            let locale = LOCALE.iter().flat_map(std::env::var).find(|value| !value.is_empty());
            Ok(locale.and_then(|locale| in_language(&locale)).or(statements.first()))
        }
    }
}

/// Longer lines are hard to read.
fn columns() -> usize {
    let width =
        terminal_size_of(std::io::stdout()).map_or(USUAL_COLUMNS, |(Width(width), _)| width);
    width.clamp(30, 100).into()
}

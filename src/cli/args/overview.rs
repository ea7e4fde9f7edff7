//! The commands under headings, for `judge --help`. clap can only give them one list.

use clap::Command;

/// Each heading, and the command that it stands before. The list itself is that of
/// `args::Command`, in its order, so that no command can be left out.
const HEADINGS: [(&str, &str); 4] =
    [("Grade", "run"), ("Find out why", "try"), ("Set problems", "new"), ("Set up", "init")];

pub fn with_headings(judge: Command) -> Command {
    let (header, literal) = (judge.get_styles().get_header(), judge.get_styles().get_literal());
    let names = judge.get_subcommands().map(Command::get_name);
    let width = names.map(str::len).max().unwrap_or_default();
    let heading = |title: &str| format!("\n{header}{title}:{header:#}\n");
    let row = |name: &str, about: &str| format!("  {literal}{name:width$}{literal:#}  {about}\n");

    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for command in judge.get_subcommands() {
        let name = command.get_name();
        if let Some((title, _)) = HEADINGS.iter().find(|(_, first)| *first == name) {
            template += &heading(title);
        }
        template += &row(name, &command.get_about().unwrap_or_default().to_string());
    }
    // clap adds this one only when it parses.
    template += &row("help", "Print this, or a command's flags and examples");
    template += &heading("Options");
    judge.help_template(template + "{options}{after-help}")
}

//! Programs are built from copies. This turns the copies' names back into the user's own.

use std::ops::Range;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::BuildSpec;
use crate::model::Diagnostic;
use crate::submission::LARGEST_SOURCE;
use crate::{cache, files, text};

/// What Node escapes, besides all that is not ASCII, when it names an ES module by its URL.
const ESCAPED_IN_URLS: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'%').add(b'?');

const WIDEST_LINE: usize = 200;

#[derive(Debug)]
pub struct Names {
    aliases: Vec<Alias>,
    root: PathBuf,
}

#[derive(Debug)]
struct Alias {
    /// One of the ways in which a compiler or a runtime may print a copy's path.
    printed: String,
    original: PathBuf,
}

impl Names {
    /// For the copies of `spec`, where they lie under `root`.
    pub(super) fn of(spec: &BuildSpec, root: &Path) -> Self {
        let staged = &spec.staged;
        let mut aliases = Vec::new();
        if spec.footing.runs_in_place() {
            let printed = files::slashed(&spec.main_file);
            aliases.push(Alias { printed, original: spec.main_file.clone() });
        }
        let build_dir = files::slashed(&files::join(root, &staged.build_dir));
        for file in &staged.originals {
            let whole = files::slashed(&root.join(&file.name));
            let relative = files::slashed(&staged.as_seen_by_build(&file.name));
            let mut spellings = vec![
                format!("file://{}", utf8_percent_encode(&whole, ESCAPED_IN_URLS)),
                whole,
                format!("{build_dir}/{relative}"),
                format!("{build_dir}/./{relative}"),
                format!("./{relative}"),
                relative,
            ];
            if cfg!(windows) {
                let native: Vec<_> =
                    spellings[1..].iter().map(|it| it.replace('/', "\\")).collect();
                spellings.push(spellings[0].replacen("//", "///", 1));
                spellings.extend(native);
            }
            // Java's stack traces leave the folder out.
            if !staged.class.is_empty() {
                spellings.push(files::name_of(&file.name));
            }
            let alias = |printed| Alias { printed, original: file.path.clone() };
            aliases.extend(spellings.into_iter().map(alias));
        }
        Self { aliases, root: root.to_owned() }
    }

    pub fn restore(&self, text: &str) -> String {
        let text = cache::as_if_built_in(&self.root, text);
        let (mut restored, mut end) = (String::new(), 0);
        for (place, original) in self.mentions(&text) {
            restored.extend([&text[end..place.start], &files::shown(original)]);
            end = place.end;
        }
        restored + &text[end..]
    }

    /// Puts `message` at the first of the `frames` that names a line of the user's.
    pub fn diagnostic<'f>(
        &self,
        message: &str,
        frames: impl IntoIterator<Item = &'f str>,
    ) -> Option<Diagnostic> {
        frames.into_iter().find_map(|frame| {
            let (file, line) = self.line_named_in(frame)?;
            let source = text::decode(&files::read(file, LARGEST_SOURCE).ok()?);
            // What is past the end was added for a driver.
            let code = source.lines().nth(line.checked_sub(1)?)?;
            Some(Diagnostic {
                message: text::clip(&self.restore(message), WIDEST_LINE).into_owned(),
                file: files::shown(file),
                line,
                code: text::clip(code.trim(), WIDEST_LINE).into_owned(),
            })
        })
    }

    /// As in `main.cpp:7`, or in Python's `"main.py", line 7`.
    pub fn line_named_in(&self, frame: &str) -> Option<(&Path, usize)> {
        let frame = cache::as_if_built_in(&self.root, frame);
        self.mentions(&frame).into_iter().find_map(|(place, original)| {
            let after = &frame[place.end..];
            let number = after.strip_prefix(':').or_else(|| after.strip_prefix("\", line "))?;
            Some((original, number.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?))
        })
    }

    fn mentions(&self, text: &str) -> Vec<(Range<usize>, &Path)> {
        let mut mentions = Vec::new();
        let (mut end, mut inside_path) = (0, false);
        for (at, next) in text.char_indices() {
            if at >= end
                && !inside_path
                && let Some(alias) = self.aliases.iter().find(|alias| alias.starts(&text[at..]))
            {
                end = at + alias.printed.len();
                mentions.push((at..end, &*alias.original));
            }
            inside_path = next.is_alphanumeric() || "/._-".contains(next);
        }
        mentions
    }
}

impl Alias {
    /// A quoted `#include <name>` is the user's own text, and stays as it is.
    fn starts(&self, text: &str) -> bool {
        let after = text.strip_prefix(&self.printed);
        after.is_some_and(|after| !after.starts_with(|c: char| c.is_alphanumeric() || c == '>'))
    }
}

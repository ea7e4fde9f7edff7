//! Finds a problem's statement in the reader's language, and reads it as HTML.

mod tex;

use std::path::{Path, PathBuf};

use scraper::Html;

use crate::error::{Error, Result};
use crate::examples::{markdown_to_html, require_few_tags};
use crate::model::units::MIB;
use crate::{files, text};

const LARGEST: u64 = 4 * MIB;
/// A Kattis package has one of the last two.
const FOLDERS: [&str; 3] = ["", "statement", "problem_statement"];
/// It has a folder for each language, named in English.
const POLYGON_FOLDER: &str = "statements/.html";
const POLYGON_LANGUAGES: [(&str, &str); 4] =
    [("english", "en"), ("russian", "ru"), ("chinese", "zh"), ("korean", "ko")];
/// Each list is in order of preference.
const NAMES: [&str; 3] = ["statement", "problem", "readme"];
const FORMATS: [&str; 5] = ["md", "html", "tex", "txt", "pdf"];
/// The time that a layout takes grows steeply with nesting.
const DEEPEST: usize = 40;
const USUAL_LANGUAGE: &str = "en";

/// A file such as `statement.md`, `statement.ko.md` or `problem.en.tex`.
pub struct Statement {
    pub path: PathBuf,
    pub language: String,
    preference: (usize, usize),
}

impl Statement {
    /// The best for each language, with English first.
    pub fn all_in(dir: &Path) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for folder in FOLDERS.map(|name| dir.join(name)).iter().filter(|folder| folder.is_dir()) {
            all.extend(files::list(folder)?.into_iter().filter_map(Self::at));
        }
        for folder in files::list(&dir.join(POLYGON_FOLDER)).unwrap_or_default() {
            let (name, page) = (files::name_of(&folder), Self::at(folder.join("problem.html")));
            let code = POLYGON_LANGUAGES.iter().find(|(known, _)| *known == name);
            let language = code.map_or(name, |(_, code)| code.to_string());
            all.extend(page.map(|page| Self { language, ..page }));
        }
        all.sort_by_key(|it| (it.language != USUAL_LANGUAGE, it.language.clone(), it.preference));
        all.dedup_by(|later, first| later.language == first.language);
        Ok(all)
    }

    fn at(path: PathBuf) -> Option<Self> {
        let file_name = files::name_of(&path).to_lowercase();
        let (name, language, format) = match file_name.split('.').collect::<Vec<_>>()[..] {
            [name, format] => (name, USUAL_LANGUAGE, format),
            [name, language, format] => (name, language, format),
            _ => return None,
        };
        let preference = (
            NAMES.iter().position(|known| *known == name)?,
            FORMATS.iter().position(|known| *known == format)?,
        );
        path.is_file().then(|| Self { language: language.to_owned(), path, preference })
    }

    /// `tag` is a code such as `ko`, or a locale such as `ko_KR.UTF-8`.
    pub fn is_in(&self, tag: &str) -> bool {
        let base = |tag: &str| tag.split(['_', '-', '.', ':']).next().map(str::to_lowercase);
        base(&self.language) == base(tag)
    }

    /// `None` for a PDF.
    pub fn html(&self) -> Result<Option<String>> {
        let read = || Ok::<_, Error>(text::decode(&files::read(&self.path, LARGEST)?));
        let html = match files::extension_of(&self.path).as_str() {
            "pdf" => return Ok(None),
            "html" => spell_polygon_math(&read()?),
            "txt" => format!("<pre>{}</pre>", read()?.replace('&', "&amp;").replace('<', "&lt;")),
            "tex" => markdown_to_html(&tex::to_markdown(&read()?), Some(tex::spell_math)),
            _ => markdown_to_html(&read()?, Some(tex::spell_math)),
        };
        require_simple(&html).map_err(|error| error.at(files::shown(&self.path)))?;
        Ok(Some(html))
    }
}

/// Polygon puts a formula between two `$$$`.
fn spell_polygon_math(html: &str) -> String {
    let spell = |(position, piece): (usize, &str)| match position % 2 {
        0 => piece.to_owned(),
        _ => tex::spell_math(piece),
    };
    if html.matches("$$$").count() % 2 == 1 {
        return html.to_owned();
    }
    html.split("$$$").enumerate().map(spell).collect()
}

fn require_simple(html: &str) -> Result<()> {
    require_few_tags(html)?;
    let document = Html::parse_document(html);
    if document.tree.nodes().any(|node| node.ancestors().nth(DEEPEST).is_some()) {
        return Err(Error::new(format!("its tags are nested more than {DEEPEST} deep")));
    }
    Ok(())
}

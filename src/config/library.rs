//! Which libraries of problems are used: `[[library]]` in judge.toml, and `--library`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::settings::words;
use crate::error::{Error, Result};
use crate::files;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LibrarySettings {
    git: Option<String>,
    path: Option<PathBuf>,
    rev: Option<String>,
    #[serde(default, deserialize_with = "words")]
    exclude: Vec<String>,
}

#[derive(Clone)]
pub struct LibraryChoice {
    pub place: LibraryPlace,
    pub exclude: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub enum LibraryPlace {
    Folder(PathBuf),
    Git { url: String, rev: Option<String> },
}

impl LibrarySettings {
    /// Paths are taken from `root`.
    pub(super) fn choice(self, root: &Path) -> Result<LibraryChoice> {
        let place = match (self.git, self.path.filter(|path| path != Path::new("")), self.rev) {
            (Some(url), None, rev) => LibraryPlace::git(&url, rev, root)?,
            (None, Some(path), None) => LibraryPlace::Folder(from_root(&path, root)),
            (None, Some(_), Some(_)) => {
                let error =
                    Error::new("a [[library]] with `path` is read as it is, and has no `rev`");
                return Err(error.help("write `git` in the place of `path`, or remove `rev`"));
            }
            _ => {
                let error = Error::new("a [[library]] needs either `git` or `path`");
                return Err(error.help("give one of them, as in path = \"../library\""));
            }
        };
        Ok(LibraryChoice { place, exclude: self.exclude })
    }
}

impl LibraryPlace {
    /// A folder, or a URL with an optional `#REV`.
    pub fn of_flag(text: &str) -> Result<Self> {
        if text.is_empty() {
            return Err(Error::new("it is empty").help("give a folder or a git URL"));
        }
        let path = from_root(text.as_ref(), files::current_dir());
        let is_bare_repository = path.join("HEAD").is_file() && path.join("objects").is_dir();
        if !is_bare_repository && (path.exists() || !is_url(text)) {
            return Ok(Self::Folder(path));
        }
        match text.rsplit_once('#').filter(|_| !is_bare_repository) {
            Some((url, rev)) => Self::git(url, Some(rev.to_owned()), files::current_dir()),
            None => Self::git(text, None, files::current_dir()),
        }
    }

    fn git(url: &str, rev: Option<String>, root: &Path) -> Result<Self> {
        let url = url.trim().trim_end_matches('/');
        let rev = rev.map(|rev| rev.trim().to_owned());
        // git would take it for one of its flags.
        if let Some(word) =
            rev.as_deref().into_iter().chain([url]).find(|it| it.is_empty() || it.starts_with('-'))
        {
            return Err(Error::new(format!("`{word}` is neither a git URL nor a revision"))
                .help("write a URL as for `git clone`, and a commit, tag or branch"));
        }
        let url = if is_url(url) {
            url.to_owned()
        } else {
            files::slashed(&from_root(url.as_ref(), root))
        };
        Ok(Self::Git { url, rev })
    }

    /// Whether a flag that gives this place means the library that judge.toml has at `listed`.
    pub fn means(&self, listed: &Self) -> bool {
        match (self, listed) {
            (Self::Git { url, .. }, Self::Git { url: other, .. }) => {
                url.trim_end_matches(".git") == other.trim_end_matches(".git")
            }
            _ => self == listed,
        }
    }
}

/// As git tells it: a colon before any slash, unless that follows a drive's letter.
fn is_url(text: &str) -> bool {
    text.split_once(':').is_some_and(|(start, _)| start.len() > 1 && !start.contains('/'))
}

fn from_root(path: &Path, root: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(below), Some(home)) => home.join(below),
        _ => files::absolute(&root.join(path)),
    }
}

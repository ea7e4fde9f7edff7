//! What each file in a problem's folder is for, which its name says.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::metadata::{self, Metadata};
use crate::error::Result;
use crate::files;
use crate::model::{JuryProgram, Standalone};
use crate::problem::ProblemFolder;

pub const TESTLIB: &str = "third_party/testlib/testlib.h";

const HEADERS: &str = "h hpp";
const NOTES: &str = "md markdown yaml yml pdf png jpg jpeg svg";

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Reference,
    Rejected,
    Generator,
    /// Prints one large input.
    SingleGenerator,
    Validator,
    Checker,
    Input,
}

pub struct Contents<'a> {
    dir: &'a Path,
    metadata: &'a Metadata,
    /// By name, in the order in which the format takes them.
    roles: BTreeMap<String, Role>,
    /// The problem's own, and then the library's.
    headers: Vec<PathBuf>,
    /// The names of what is in no role.
    pub unused: Vec<String>,
}

impl<'a> Contents<'a> {
    pub fn of(folder: &'a ProblemFolder, metadata: &'a Metadata) -> Result<Self> {
        let dir = &folder.dir;
        let paths = files::list(dir)?;
        let mut headers = paths.clone();
        headers.retain(|path| files::has_extension_in(HEADERS, path));
        let shared = folder.library.iter().map(|root| root.join(TESTLIB));
        for testlib in shared.filter(|path| path.exists() && !dir.join("testlib.h").exists()) {
            folder.require_inside(&testlib)?;
            headers.push(testlib);
        }

        let names: Vec<_> = paths.iter().map(|path| files::name_of(path)).collect();
        let answers: Vec<_> = names.iter().filter_map(|name| answer_name(name)).collect();
        let (mut roles, mut unused) = (BTreeMap::new(), Vec::new());
        for (name, path) in names.iter().zip(&paths) {
            let is_aside = name == metadata::FILE
                || answers.contains(name)
                || headers.contains(path)
                || files::has_extension_in(NOTES, path);
            match role_of(name).filter(|_| path.is_file()) {
                _ if is_aside => {}
                Some(role) => drop(roles.insert(name.clone(), role)),
                None => unused.push(name.clone()),
            }
        }
        Ok(Self { dir, metadata, roles, headers, unused })
    }

    pub fn names(&self, role: Role) -> impl Iterator<Item = &str> {
        self.roles.iter().filter(move |(_, its)| **its == role).map(|(name, _)| name.as_str())
    }

    pub fn programs(&self, role: Role) -> Vec<JuryProgram> {
        self.names(role).map(|name| self.program(name, role)).collect()
    }

    pub fn program(&self, name: &str, role: Role) -> JuryProgram {
        let by_extension = name.ends_with(".cpp").then_some("cpp23");
        let tag = self.metadata.codes.get(name).map(String::as_str).or(by_extension);
        let standalone = Standalone {
            language: tag.and_then(language_of),
            standard: tag.map(str::to_owned),
            headers: self.headers.clone(),
            is_tool: !matches!(role, Role::Reference | Role::Rejected),
        };
        let program = JuryProgram::new(self.dir.join(name), self.dir);
        JuryProgram { standalone: Some(standalone), ..program }
    }

    /// The file that holds the answer to an input or to a single generator's.
    pub fn answer_to(&self, name: &str) -> Option<PathBuf> {
        Some(self.dir.join(answer_name(name)?)).filter(|path| path.is_file())
    }
}

pub fn role_of(name: &str) -> Option<Role> {
    let stem = name.split('.').next().unwrap_or(name);
    let is_program = !files::is_data(name.as_ref());
    Some(match stem {
        "validator" if is_program => Role::Validator,
        "checker" if is_program => Role::Checker,
        _ if is_program && stem.starts_with("correct") => Role::Reference,
        _ if is_program && stem.starts_with("rejected") => Role::Rejected,
        _ if is_program && stem.starts_with("generator") => Role::Generator,
        _ if is_program && stem.starts_with("singlegen") => Role::SingleGenerator,
        // An answer whose input is missing.
        _ if name.contains(".out") => return None,
        _ if stem.starts_with("testcase") || name.contains(".in") => Role::Input,
        _ => return None,
    })
}

fn answer_name(name: &str) -> Option<String> {
    match role_of(name)? {
        Role::SingleGenerator => Some(format!("{name}.out")),
        Role::Input if name.contains(".in") => Some(name.replacen(".in", ".out", 1)),
        _ => None,
    }
}

/// Our name for the language of one of the format's tags.
fn language_of(tag: &str) -> Option<&'static str> {
    Some(match tag.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "cpp" => "cpp",
        "c" => "c",
        "python" => "python",
        "pypy" => "pypy",
        "java" => "java",
        "nodejs" => "javascript",
        "golang" => "go",
        "kotlin" => "kotlin",
        "rust" => "rust",
        _ => return None,
    })
}

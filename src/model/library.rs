use std::path::PathBuf;

/// A library of problems, as it lies on this machine.
#[derive(Clone, Debug)]
pub struct Library {
    /// Its path or URL, for people.
    pub origin: String,
    /// A real path.
    pub root: PathBuf,
    /// Set for a clone.
    pub commit: Option<String>,
    /// The names of problems, or of folders of them, that it is taken not to have.
    pub exclude: Vec<String>,
    /// Whether a flag names it, and not just judge.toml.
    pub on_command_line: bool,
}

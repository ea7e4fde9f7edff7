//! Fills in the placeholders of a language's commands.

use std::ffi::OsString;
use std::path::Path;

use super::stage::Staged;
use crate::config::{Command, Language};
use crate::model::Limits;
use crate::model::units::{GIB, KIB, MIB};

pub const EXECUTABLE: &str = if cfg!(windows) { "program.exe" } else { "program" };

/// What a runtime needs beside its heap.
const RUNTIME_OVERHEAD: u64 = 64 * MIB;
const SMALLEST_HEAP: u64 = 16 * MIB;

pub struct Values<'a> {
    pub language: &'a Language,
    pub staged: &'a Staged,
    /// The folder of the build. While it is built, that is `.`.
    pub dir: &'a Path,
    pub prepared: Option<&'a Path>,
    pub limits: Limits,
}

impl Values<'_> {
    pub fn expand(&self, command: &Command) -> Vec<OsString> {
        let path = |name: &Path| self.dir.join(name).to_string_lossy().into_owned();
        let memory = self.limits.memory;
        let heap = memory.saturating_sub(RUNTIME_OVERHEAD).max(memory / 2).max(SMALLEST_HEAP);
        // Within the limit, so that the runtime reports an overflow itself. The JVM's ceiling is 1 GiB.
        let stack = heap.min(GIB);
        let values = [
            ("{source}", path(&self.staged.main)),
            ("{driver}", path(&self.staged.driver)),
            ("{exe}", path(EXECUTABLE.as_ref())),
            ("{dir}", self.dir.to_string_lossy().into_owned()),
            (
                "{prepared}",
                self.prepared
                    .map_or_else(|| path("unprepared".as_ref()), |it| it.to_string_lossy().into()),
            ),
            ("{memory_mib}", (memory / MIB).to_string()),
            ("{heap_mib}", (heap / MIB).to_string()),
            ("{stack_kib}", (stack / KIB).to_string()),
            ("{class}", self.staged.class.clone()),
        ];
        let words = command.0.iter().flat_map(|word| match word.as_str() {
            "{flags}" => self.language.flags.0.clone(),
            "{sources}" => self.staged.compiled.iter().map(|name| path(name)).collect(),
            _ if !word.contains('{') => vec![word.clone()],
            _ => vec![
                values.iter().fold(word.clone(), |word, (name, value)| word.replace(name, value)),
            ],
        });
        words.map(OsString::from).collect()
    }
}

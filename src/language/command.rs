//! Fills in the placeholders of a language's commands.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::BuildSpec;
use crate::config::{CommandTemplate, Language};
use crate::model::units::{GIB, KIB, MIB};

pub const EXECUTABLE: &str = if cfg!(windows) { "program.exe" } else { "program" };

/// What a runtime needs beside its heap.
const RUNTIME_OVERHEAD: u64 = 64 * MIB;
const SMALLEST_HEAP: u64 = 16 * MIB;

#[derive(Clone, Copy)]
pub struct Placeholders<'a> {
    pub language: &'a Language,
    pub spec: &'a BuildSpec<'a>,
    /// The folder of the build. While it is built, that is `.`.
    pub dir: &'a Path,
    pub prepared: Option<&'a Path>,
    /// They follow the language's own.
    pub more_flags: &'a [String],
    /// The files that are named to the compiler.
    pub units: &'a [PathBuf],
    pub heap: Heap,
}

#[derive(Clone, Copy)]
pub enum Heap {
    /// Small enough that garbage is collected before the memory limit is reached.
    Safe,
    /// Large enough that one object may fill the memory limit, which then decides.
    Roomy,
}

impl<'a> Placeholders<'a> {
    pub fn new(language: &'a Language, spec: &'a BuildSpec<'a>, dir: &'a Path) -> Self {
        let units = &spec.staged.compiled;
        Self { language, spec, dir, prepared: None, more_flags: &[], units, heap: Heap::Safe }
    }

    pub fn expand(&self, command: &CommandTemplate) -> Vec<OsString> {
        let values = self.values();
        let mut words = Vec::new();
        for word in &command.0 {
            match word.as_str() {
                "{flags}" => words.extend(self.flags().cloned()),
                "{site}" => words.extend(self.site_flag()),
                "{debug}" => {
                    words.extend(self.spec.debug.iter().flat_map(|it| &it.run_flags.0).cloned())
                }
                "{sources}" => words.extend(self.units.iter().map(|name| self.path_of(name))),
                _ if !word.contains('{') => words.push(word.clone()),
                _ => words.push(
                    values
                        .iter()
                        .fold(word.clone(), |word, (name, value)| word.replace(name, value)),
                ),
            }
        }
        words.into_iter().map(OsString::from).collect()
    }

    fn flags(&self) -> impl Iterator<Item = &String> {
        let of_variants = self.spec.variants.iter().flat_map(|variant| &variant.flags.0);
        let of_debug = self.spec.debug.iter().flat_map(|debug| &debug.flags.0);
        self.language.flags.0.iter().chain(of_variants).chain(of_debug).chain(self.more_flags)
    }

    fn site_flag(&self) -> Option<String> {
        Some(self.language.site_flag.as_ref()?.replace("{}", self.spec.site_macro?))
    }

    fn values(&self) -> [(&'static str, String); 10] {
        let staged = &self.spec.staged;
        let memory = self.spec.limits.memory;
        let heap = memory.saturating_sub(RUNTIME_OVERHEAD).max(memory / 2).max(SMALLEST_HEAP);
        // Within the limit, so that the runtime reports an overflow itself. The JVM's ceiling is 1 GiB.
        let stack = heap.min(GIB);
        let heap = match self.heap {
            Heap::Safe => heap,
            // The JVM keeps a sixth of its heap for young objects.
            Heap::Roomy => heap.max(memory / 5 * 6),
        };
        // A folder that does not exist stands in for one that could not be prepared.
        let unprepared = self.dir.join("unprepared");
        [
            ("{source}", self.path_of(&staged.main)),
            ("{driver}", self.path_of(&staged.driver)),
            ("{exe}", self.dir.join(EXECUTABLE).display().to_string()),
            ("{dir}", self.dir.display().to_string()),
            ("{prepared}", self.prepared.unwrap_or(&unprepared).display().to_string()),
            ("{files}", self.spec.toolchain().files.display().to_string()),
            ("{memory_mib}", (memory / MIB).to_string()),
            ("{heap_mib}", (heap / MIB).to_string()),
            ("{stack_kib}", (stack / KIB).to_string()),
            ("{class}", staged.class.clone()),
        ]
    }

    fn path_of(&self, name: &Path) -> String {
        self.dir.join(self.spec.staged.as_seen_by_build(name)).display().to_string()
    }
}

//! What a file's name, or its first bytes, say that it is.

use std::path::Path;

use super::{extension_of, read_start};

const DATA: &str = "md markdown mdx org adoc tex rtf rst \
    txt text in out ans inp input output dat log csv tsv json yaml yml toml xml ini \
    cfg conf lock properties html htm css pdf doc docx hwp hwpx odt ppt pptx xls xlsx \
    png jpg jpeg gif svg bmp webp ico heic mp4 mov drawio excalidraw \
    jar class o obj a so dll dylib lib pyc pdb ilk exe d gch \
    iml sln slnx vcxproj vcproj filters user suo sdf db idb tlog recipe dsp dsw csproj \
    cbp layout depend dev win workspace code-workspace sublime-project sublime-workspace \
    pbxproj plist xcworkspacedata xcscheme xcuserstate \
    gradle mod sum cmake bat cmd bak orig swp tmp prob ipynb spec";

const ARCHIVES: &str = "zip tar gz tgz bz2 xz zst 7z rar kpp alz egg";

/// What tools generate.
const BUILD_FOLDERS: &str = "target build dist obj node_modules venv CMakeFiles Debug Release x64";
const TOOL_FILES: &str = "gradlew gradlew.bat build.gradle.kts settings.gradle.kts mvnw mvnw.cmd \
    __init__.py module-info.java package-info.java Makefile makefile Dockerfile BUILD LICENSE \
    README TODO";

/// Known to be code, though no language is built in for them.
const OTHER_LANGUAGES: &str = "rb swift cs ts scala php pl lua hs ml fs vb pas jl nim zig dart ex \
    exs erl clj lisp scm rkt r m sql sh bash asm f90 cob awk tcl groovy cr py2 kts";

/// The extensions that Windows starts by itself.
pub const WINDOWS_PROGRAMS: [&str; 3] = ["exe", "cmd", "bat"];

pub const OWN_SYSTEM: &str = if cfg!(windows) {
    "Windows"
} else if cfg!(target_os = "macos") {
    "macOS"
} else {
    "Linux"
};

/// What editors, file managers and version control leave beside the real files.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || name.ends_with("Zone.Identifier")
        || (name.starts_with('#') && name.ends_with('#'))
        || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// Whether `list`, whose items are set apart by spaces, has the extension of `path`.
pub fn has_extension_in(list: &str, path: &Path) -> bool {
    is_listed(list, &extension_of(path))
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|item| item == word)
}

/// Documents, tables, archives, project files and what compilers make.
pub fn is_data(path: &Path) -> bool {
    (has_extension_in(DATA, path) || is_archive(path)) && !is_windows_program(path)
}

/// False on any other system, where such a file is only what a tool left.
pub fn is_windows_program(path: &Path) -> bool {
    cfg!(windows) && WINDOWS_PROGRAMS.contains(&extension_of(path).as_str())
}

pub fn is_archive(path: &Path) -> bool {
    has_extension_in(ARCHIVES, path)
}

/// A Kattis package's .kpp is one too.
pub fn is_zip(path: &Path) -> bool {
    has_extension_in("zip kpp", path)
}

pub fn is_in_other_language(path: &Path) -> bool {
    has_extension_in(OTHER_LANGUAGES, path)
}

pub fn is_build_folder(name: &str) -> bool {
    is_listed(BUILD_FOLDERS, name) || name.starts_with("cmake-build-") || name.ends_with(".dSYM")
}

/// Whether a search leaves this folder alone.
pub fn is_passed_over(folder_name: &str) -> bool {
    is_litter(folder_name) || is_build_folder(folder_name)
}

pub fn is_tool_file(name: &str) -> bool {
    is_listed(TOOL_FILES, name) || name.ends_with("_test.go")
}

/// Whether the system can start it with no interpreter named.
pub fn is_native(path: &Path) -> bool {
    system_of(path) == Some(OWN_SYSTEM) || is_windows_program(path)
}

/// The system that a compiled program was built for.
pub fn system_of(path: &Path) -> Option<&'static str> {
    match read_start(path, 4).ok()?[..] {
        [0x7f, b'E', b'L', b'F'] => Some("Linux"),
        [0xcf, 0xfa, 0xed, 0xfe] | [0xca, 0xfe, 0xba, 0xbe] => Some("macOS"),
        // Text can start with these two letters too.
        [b'M', b'Z', _, 0] => Some("Windows"),
        _ => None,
    }
}

//! What a file's name, or its first bytes, say that it is.

use std::path::Path;

use super::{extension_of, read_start};

const DATA: &str = "md markdown mdx org adoc tex rtf rst \
    txt text in out ans inp input output dat log csv tsv json yaml yml toml xml ini \
    cfg conf lock properties html htm css pdf doc docx hwp hwpx ppt pptx xls xlsx \
    png jpg jpeg gif svg bmp webp ico heic mp4 mov drawio excalidraw \
    zip tar gz tgz 7z rar jar class o obj a so dll dylib lib pyc pdb ilk exe d gch \
    iml sln slnx vcxproj vcproj filters user suo sdf db idb tlog recipe dsp dsw csproj \
    cbp layout depend dev win workspace code-workspace sublime-project sublime-workspace \
    pbxproj plist xcworkspacedata xcscheme xcuserstate \
    gradle mod sum cmake bat cmd bak orig swp tmp prob ipynb";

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
        || (name.starts_with('#') && name.ends_with('#'))
        || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// Documents, tables, project files and what compilers make.
pub fn is_data(path: &Path) -> bool {
    let extension = extension_of(path);
    DATA.split_whitespace().any(|known| known == extension)
        && !(cfg!(windows) && extension == "exe")
}

pub fn is_native(path: &Path) -> bool {
    system_of(path) == Some(OWN_SYSTEM)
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

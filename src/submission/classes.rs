//! The folders whose top-level folders are people.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::config::Workspace;
use crate::error::Error;
use crate::files;
use crate::model::Sender;

pub struct Classes {
    pub folders: Vec<ClassFolder>,
    /// What a search passes over, such as a download's files, which it finds where they were laid out.
    pub passed_over: HashSet<PathBuf>,
    /// Why a zip among the hand-ins was not opened.
    pub unopened: HashMap<PathBuf, Error>,
}

pub struct ClassFolder {
    pub dir: PathBuf,
    pub kind: ClassKind,
}

pub enum ClassKind {
    /// submissions/, where a top-level folder may also be for a problem.
    Submissions,
    /// A folder that is known to hold people, such as one of repositories.
    People,
    /// A download, laid out with a folder for each sender.
    Download { named_as: PathBuf, senders: BTreeMap<PathBuf, Sender> },
}

impl Classes {
    pub fn of(workspace: &Workspace) -> Self {
        let own = ClassFolder { dir: workspace.submissions_dir(), kind: ClassKind::Submissions };
        Self { folders: vec![own], passed_over: HashSet::new(), unopened: HashMap::new() }
    }

    /// The nearest that `path` lies in. Of two for one folder, the later counts.
    pub fn around(&self, path: &Path) -> Option<&ClassFolder> {
        let above = self.folders.iter().filter(|it| path.starts_with(&it.dir) && path != it.dir);
        above.max_by_key(|class| class.dir.as_os_str().len())
    }

    /// The top-level folder that holds the file at `path`.
    pub fn person_dir_of(&self, path: &Path) -> Option<PathBuf> {
        let class = self.around(path)?;
        Some(class.dir.join(path.parent()?.strip_prefix(&class.dir).ok()?.iter().next()?))
    }

    pub fn is_person_dir(&self, dir: &Path) -> bool {
        self.around(dir).is_some_and(|class| dir.parent() == Some(&class.dir))
            && self.folders.iter().all(|class| class.dir != dir)
    }

    pub fn is_in_download(&self, path: &Path) -> bool {
        self.around(path).is_some_and(|class| matches!(class.kind, ClassKind::Download { .. }))
    }

    pub fn sender_in(&self, person_dir: &Path) -> Cow<'_, Sender> {
        if let Some(ClassKind::Download { senders, .. }) =
            self.around(person_dir).map(|it| &it.kind)
            && let Some(sender) = senders.get(person_dir)
        {
            return Cow::Borrowed(sender);
        }
        Cow::Owned(Sender {
            name: name_of(person_dir),
            own_names: [(files::shown(person_dir) + "/", String::new())].into(),
            ..Sender::default()
        })
    }

    /// The path that says which problem a file is for. Neither a person's name or id, nor a folder
    /// of the cache, may be taken for a problem's.
    pub fn naming_path(&self, path: &Path, names_problem: impl Fn(&Path) -> bool) -> PathBuf {
        let (Some(class), Some(person_dir)) = (self.around(path), self.person_dir_of(path)) else {
            return files::original(path);
        };
        let own = path.strip_prefix(&person_dir).unwrap_or(path);
        match &class.kind {
            ClassKind::Submissions => path.to_owned(),
            ClassKind::Download { named_as, .. } => named_as.join(own),
            ClassKind::People => {
                let folder = person_dir.file_name().unwrap_or_default();
                let as_submitted = Path::new("submissions").join(folder).join(own);
                if names_problem(&as_submitted) {
                    as_submitted
                } else {
                    files::original(&class.dir).join(own)
                }
            }
        }
    }
}

/// Archives from Korean Windows have names in CP949, and macOS decomposes Hangul.
pub fn name_of(path: &Path) -> String {
    files::decoded_name(path).nfc().collect()
}

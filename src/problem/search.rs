//! `judge list WORD…`: finds problems by their numbers, names and titles.

use super::ProblemFolder;
use super::words::{key, words};

/// Those that have every one of `wanted` somewhere. One that is called just that comes first.
pub fn search(mut folders: Vec<ProblemFolder>, wanted: &[String]) -> Vec<ProblemFolder> {
    if wanted.is_empty() {
        return folders;
    }
    let whole = key(&words(&wanted.join(" ")));
    let mut exact = Vec::new();
    folders.retain(|folder| {
        let labels = labels_of(folder);
        if labels.contains(&whole) {
            exact.push(folder.clone());
            return false;
        }
        let mut parts =
            wanted.iter().flat_map(|it| it.split_whitespace()).map(|it| key(&words(it)));
        parts.all(|part| !part.is_empty() && labels.iter().any(|label| label.contains(&part)))
    });
    [exact, folders].concat()
}

/// Without letter case, separators and the differences between Unicode forms.
fn labels_of(folder: &ProblemFolder) -> Vec<String> {
    let mut labels = vec![folder.name.clone(), folder.id().to_owned()];
    labels.extend(folder.title());
    labels.extend_from_slice(folder.aliases());
    labels.iter().map(|label| key(&words(label))).filter(|label| !label.is_empty()).collect()
}

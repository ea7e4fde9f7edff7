//! The ways in which one name is written, from the surest to the least sure.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::Entry;

/// The positions of a roster's entries, by each way to write them.
#[derive(Default)]
pub struct Names {
    exact: HashMap<String, Vec<usize>>,
    /// Without spaces and punctuation, and from any word on. Canvas writes `leeann` for Ann Lee.
    squeezed: HashMap<String, Vec<usize>>,
}

impl Names {
    /// With `has_own_ids`, an id is such as a student's number, after which a folder may be called.
    pub fn of(entries: &[Entry], has_own_ids: bool) -> Self {
        let mut names = Self::default();
        for (position, entry) in entries.iter().enumerate() {
            let logins = entry.logins.iter().chain(entry.id.iter().filter(|_| has_own_ids));
            let mut spellings = vec![entry.name.clone()];
            for login in logins {
                spellings.extend([login.clone(), format!("{login} {}", entry.name)]);
                spellings.push(format!("{} {login}", entry.name));
                spellings.extend(login.split_once('@').map(|(user, _)| user.to_owned()));
            }
            for spelling in &spellings {
                add(&mut names.exact, folded(spelling), position);
            }
            for spelling in spellings.iter().cloned().chain(turns_of(&entry.name)) {
                add(&mut names.squeezed, squeezed(&spelling), position);
            }
        }
        names
    }

    pub fn find(&self, name: &str) -> &[usize] {
        // A Korean name is listed as one word, and Moodle puts its given name first.
        let mut spellings = [name.to_owned()].into_iter().chain(turns_of(name));
        let found = self.exact.get(&folded(name));
        let found = found.or_else(|| spellings.find_map(|it| self.squeezed.get(&squeezed(&it))));
        found.map_or(&[], Vec::as_slice)
    }

    /// For a name that has lost its spaces, and so says nothing by having none.
    pub fn find_squeezed(&self, name: &str) -> &[usize] {
        self.squeezed.get(&squeezed(name)).map_or(&[], Vec::as_slice)
    }
}

/// A single letter, as in `Group A`, does not count.
pub fn share_a_word(name: &str, other: &str) -> bool {
    let (name, other) = (folded(name), squeezed(other));
    squeezed(&name) == other
        || name.split(' ').map(squeezed).any(|word| word.len() > 1 && other.contains(&word))
}

fn add(index: &mut HashMap<String, Vec<usize>>, key: String, position: usize) {
    if !key.is_empty() {
        let positions = index.entry(key).or_default();
        positions.extend((positions.last() != Some(&position)).then_some(position));
    }
}

/// `Mary Ann Lee` gives `Ann Lee Mary` and `Lee Mary Ann`.
fn turns_of(name: &str) -> Vec<String> {
    let words: Vec<_> = name.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    (1..words.len()).map(|at| [&words[at..], &words[..at]].concat().join(" ")).collect()
}

fn folded(name: &str) -> String {
    let name = name.nfkc().collect::<String>().to_lowercase();
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Two numbers stay two, so that `team 1-2` is not `team 12`.
fn squeezed(name: &str) -> String {
    let mut key = String::new();
    for word in folded(name).split(|it: char| !it.is_alphanumeric()) {
        if key.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            key.push(' ');
        }
        key.push_str(word);
    }
    key
}

//! Who is in a run, what each handed in, and which problems they were set.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::class::{Expected, Places};
use super::problems::LoadedProblem;
use crate::files;
use crate::model::{FULL_MARKS, HandIn, Person, SetProblem, SkipReason};
use crate::submission::{ClassKind, Found};

const FOR_ANOTHER: &str = "its path names another problem; rename it if it is for this one";
const NOT_GIVEN: &str = "the paths that were given leave it out, or a part of it";

pub struct People {
    by_key: BTreeMap<String, Person>,
    expected: Expected,
    /// Whether only a part of someone's folder was searched, so that nothing is known to be missing.
    is_partial: bool,
    /// `--skip-unmatched`, with no marks at stake: a program that names no problem is for none of ours.
    forgives_unmatched: bool,
    /// These count only for someone who has no other.
    reserves: Vec<(String, HandIn)>,
}

impl People {
    pub fn new(
        dirs: &[PathBuf],
        places: &Places,
        expected: Expected,
        skip_unmatched: bool,
    ) -> Self {
        let mut people = Self {
            by_key: BTreeMap::new(),
            expected,
            is_partial: false,
            forgives_unmatched: skip_unmatched && expected == Expected::Anything,
            reserves: Vec::new(),
        };
        let mut dirs = BTreeSet::from_iter(dirs.iter().cloned());
        if expected == Expected::Roster {
            let others = neighbours(&dirs, places);
            dirs.extend(others);
        }
        for dir in dirs {
            let mut person = Person::of(places.classes.sender_in(&dir).into_owned());
            if !places.paths.iter().any(|path| dir.starts_with(path)) {
                people.is_partial = true;
                if expected != Expected::Anything {
                    let (path, reason) = (files::shown(&dir), Some(NOT_GIVEN.to_owned()));
                    person.hand_ins.push(HandIn { path, problem: None, reason });
                }
            }
            match people.by_key.get_mut(&person.name) {
                Some(known) => known.absorb(person),
                None => _ = people.by_key.insert(person.name.clone(), person),
            }
        }
        if expected == Expected::OnePerson && people.by_key.is_empty() {
            let person = Person::only_one(places.paths.iter().map(|path| files::shown(path)));
            people.by_key.insert(person.name.clone(), person);
        }
        people
    }

    /// Records `file` as its owner's work, and returns what their results call them.
    pub fn hand_in(
        &mut self,
        file: &Found,
        problem: Option<&str>,
        reason: Option<&SkipReason>,
    ) -> Option<String> {
        let is_one = self.expected == Expected::OnePerson;
        let key = file
            .person
            .clone()
            .or_else(|| self.by_key.keys().next().filter(|_| is_one).cloned())?;
        let hand_in = HandIn {
            path: files::shown(&file.path),
            problem: problem.map(str::to_owned),
            reason: reason.map(SkipReason::to_string),
        };
        if self.forgives_unmatched && problem.is_none() {
            self.reserves.push((key.clone(), hand_in));
        } else {
            self.entry(&key).hand_ins.push(hand_in);
        }
        Some(key)
    }

    /// For a file that was left out for seeming to name another problem. In the download of an
    /// assignment it was likely meant for this one, as `Max Power.py` is not for the problem `max`.
    pub fn add_left_out(&mut self, file: &Found) {
        let Some(key) = file.person.as_ref().filter(|_| self.expected != Expected::Anything) else {
            return;
        };
        if self.entry(key).sender.as_ref().is_some_and(|sender| sender.system.is_some()) {
            let (path, reason) = (files::shown(&file.path), Some(FOR_ANOTHER.to_owned()));
            self.reserves.push((key.clone(), HandIn { path, problem: None, reason }));
        }
    }

    /// What could not be read may hold anything.
    pub fn add_unreadable(&mut self, owner: &str, path: &Path, reason: String) {
        let hand_in = HandIn { path: files::shown(path), problem: None, reason: Some(reason) };
        self.entry(owner).hand_ins.push(hand_in);
    }

    pub fn is_empty(&self) -> bool {
        self.by_key.is_empty()
    }

    /// Whether it is worth saying who has not handed in a problem that nobody has.
    pub fn want_every_problem(&self) -> bool {
        self.expected != Expected::Anything || (self.by_key.len() > 1 && !self.is_partial)
    }

    pub fn finish(mut self) -> Vec<Person> {
        let mut reserves = std::mem::take(&mut self.reserves);
        reserves.retain(|(key, _)| self.entry(key).hand_ins.is_empty());
        for (key, hand_in) in reserves {
            self.entry(&key).hand_ins.push(hand_in);
        }
        self.by_key.into_values().collect()
    }

    fn entry(&mut self, key: &str) -> &mut Person {
        self.by_key.entry(key.to_owned()).or_insert_with(|| Person::in_folder(key))
    }
}

/// The other people of submissions/ or of a download, who are not absent for being left out.
fn neighbours(dirs: &BTreeSet<PathBuf>, places: &Places) -> Vec<PathBuf> {
    let classes = &places.classes;
    let is_listed = |dir: &Path| {
        classes.folders.iter().any(|it| it.dir == dir && !matches!(it.kind, ClassKind::People))
    };
    let mut parents: BTreeSet<_> = dirs.iter().filter_map(|dir| dir.parent()).collect();
    parents.retain(|dir| is_listed(dir) && !places.paths.iter().any(|path| dir.starts_with(path)));
    let all = parents.into_iter().flat_map(|dir| files::list(dir).unwrap_or_default());
    all.filter(|dir| dir.is_dir() && classes.is_person_dir(dir)).collect()
}

pub fn set_problem(loaded: &LoadedProblem) -> SetProblem {
    let problem = loaded.problem.as_ref().ok();
    SetProblem {
        name: loaded.folder.name.clone(),
        title: loaded.folder.title(),
        max_score: problem.and_then(|problem| match &problem.scoring {
            Some(scoring) => scoring.max_score(),
            None => Some(FULL_MARKS),
        }),
    }
}

//! What a file's name says about its part in a case.

use std::ops::Range;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::files;
use crate::text::is_number;

const KOREAN: [&str; 2] = ["입력", "출력"];
const INPUT_WORDS: &[&str] = &["input", "inputs", "in", "inp", "stdin", KOREAN[0]];
const OUTPUT_WORDS: &[&str] =
    &["output", "outputs", "out", "answer", "answers", "ans", "expected", KOREAN[1]];

/// Other judges' extensions for an answer. They can mean other things, so they give way to any other.
const RARE_OUTPUTS: &[&str] = &["sol", "ok", "exp", "res", "cor", "std", "stdout", "a"];

pub enum Side<'a> {
    /// With the name of its case.
    Input(&'a str),
    /// Named by a number alone, as Polygon does: an input only if it has an output.
    Numbered(&'a str),
    Output,
    /// An output only for an input that has no other.
    RareOutput,
}

/// Which word tells the side, in a path with several.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// The first in the file's name, as in `test_input_no_answer.txt`.
    First,
    /// A folder's, or else the last, as in `out/maxInput.txt` and `noAnswer_input1.txt`.
    Last,
    /// As the first, in a file of any extension, as in `input1.json` and `task.in.a`.
    AnyExtension,
}

/// Which side of a case a file is, and a key that the other side shares.
pub fn classify(relative: &str, reading: Reading) -> Option<(String, Side<'_>)> {
    let (folders, file) = relative.split_at(relative.rfind('/').map_or(0, |at| at + 1));
    // Some archives keep the two sides in folders of their own.
    let mut is_input = None;
    let mut key = String::with_capacity(relative.len());
    for folder in folders.split_inclusive('/') {
        let side = side_of(folder.trim_end_matches('/'));
        key.push_str(if side.is_some() { "*/" } else { folder });
        is_input = side.or(is_input);
    }

    let mut stem = match file.rsplit_once('.') {
        Some((stem, extension)) if side_of(extension).is_some() => {
            let name = &relative[..folders.len() + stem.len()];
            return Some((
                key + stem,
                if side_of(extension)? { Side::Input(name) } else { Side::Output },
            ));
        }
        Some((stem, "a")) if is_number(stem) => return Some((key + stem, Side::Output)),
        Some((stem, extension))
            if RARE_OUTPUTS.contains(&&*extension.to_lowercase())
                && reading != Reading::AnyExtension =>
        {
            return Some((key + stem, Side::RareOutput));
        }
        Some((stem, extension)) if extension.eq_ignore_ascii_case("txt") => stem,
        None if is_number(file) && is_input.is_none() => {
            return Some((key + file, Side::Numbered(relative)));
        }
        // As in `task.in.1a` and `task.in1`.
        Some((_, extension)) if is_numbering(extension) => file,
        // Without a number, `out` is as likely to be someone's program.
        None if file.ends_with(|c: char| c.is_ascii_digit()) => file,
        None if folders.trim_end_matches('/').ends_with(|c: char| c.is_ascii_digit())
            && side_of(file).is_some() =>
        {
            file
        }
        _ if reading == Reading::AnyExtension => file,
        _ => return None,
    };
    if let Some((bare, side)) =
        stem.rsplit_once('.').and_then(|(bare, word)| Some((bare, side_of(word)?)))
    {
        (stem, is_input) = (bare, Some(side));
        key.push_str(bare);
    } else if let Some((word, side)) = side_word(stem, reading) {
        is_input = is_input.filter(|_| reading == Reading::Last).or(Some(side));
        key.extend([&stem[..word.start], "*", &stem[word.end..]]);
    } else {
        key.push_str(stem);
    }
    let name = &relative[..folders.len() + stem.len()];
    Some((key, if is_input? { Side::Input(name) } else { Side::Output }))
}

/// Where the missing output of an input belongs, in the input's own style.
pub fn answer_path(dir: &Path, name: &str, input: &Path) -> PathBuf {
    let opposite = |word: &str| match word.to_lowercase().as_str() {
        "in" => "out",
        "입력" => "출력",
        "inputs" => "outputs",
        _ => "output",
    };
    let mut parts: Vec<&str> = name.split('/').collect();
    let stem = parts.pop().unwrap_or_default();
    let is_in_side_folder = parts.iter().any(|folder| side_of(folder).is_some());
    // The name is composed, and the folders on the disk may not be.
    let saved_folders = input.strip_prefix(dir).unwrap_or(input).iter();
    let folders = parts.into_iter().zip(saved_folders).map(|(folder, saved)| {
        if side_of(folder) == Some(true) { opposite(folder).as_ref() } else { saved }
    });
    let file = match (
        composed_name(input).get(stem.len()..).unwrap_or_default().to_lowercase().as_str(),
        side_word(stem, Reading::First),
    ) {
        (rest @ ("" | ".txt"), Some((word, _))) if !is_in_side_folder || word.start == 0 => {
            // A capital may be all that sets the word off, as in `sampleInput1`.
            let first = if stem[word.clone()].starts_with('I') { "O" } else { "o" };
            let opposite = opposite(&stem[word.clone()]).replacen('o', first, 1);
            [&stem[..word.start], &opposite, &stem[word.end..], rest].concat()
        }
        (rest @ ("" | ".txt"), _) => format!("{stem}{rest}"),
        (rest, _) if rest.ends_with(".txt") => format!("{stem}.out.txt"),
        _ => format!("{stem}.out"),
    };
    dir.join(folders.collect::<PathBuf>()).join(file)
}

/// The outputs that exist and differ from `path` only in their extension.
pub fn answers_beside(path: &Path) -> Vec<PathBuf> {
    let paths = OUTPUT_WORDS.iter().map(|word| path.with_extension(word));
    paths.filter(|answer| answer.is_file() && files::system_of(answer).is_none()).collect()
}

/// The name as its author saw it. macOS decomposes Hangul, and Korean Windows saves it as CP949.
pub fn composed_name(path: &Path) -> String {
    files::decoded_name(path).nfc().collect()
}

/// Whether a word of its path says "input" or "output", or its extension may.
pub fn names_a_side(relative: &str) -> bool {
    [Reading::First, Reading::AnyExtension].iter().any(|&reading| {
        classify(relative, reading).is_some_and(|(_, side)| !matches!(side, Side::Numbered(_)))
    })
}

fn is_numbering(extension: &str) -> bool {
    let word = extension.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    word != extension && extension != "7z" && (word.is_empty() || side_of(word).is_some())
}

/// `Some(true)` for a word that says input, and `Some(false)` for one that says output.
fn side_of(word: &str) -> Option<bool> {
    let among = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    among(INPUT_WORDS).then_some(true).or(among(OUTPUT_WORDS).then_some(false))
}

/// The place and the side of the word in `input1`, `sample_out_2` or `sampleInput3`.
fn side_word(stem: &str, reading: Reading) -> Option<(Range<usize>, bool)> {
    let is_one_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() == b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let (mut words, mut end) = (Vec::<(Range<usize>, bool)>::new(), 0);
    for run in stem.as_bytes().chunk_by(is_one_word) {
        let start = end;
        end += run.len();
        match (side_of(&stem[start..end]), words.last_mut()) {
            // `expected_output` is one word.
            (Some(false), Some((last, _)))
                if start <= last.end + 1 && stem[last.clone()].eq_ignore_ascii_case("expected") =>
            {
                last.end = end
            }
            (side, _) => words.extend(side.map(|side| (start..end, side))),
        }
    }
    // Korean words run together, as in `예제입력1`. `입력형식` is a note, and `입출력` both sides.
    let korean = |word: &&str| {
        let at = stem.find(word).map(|at| at..at + word.len())?;
        let stands_alone =
            !stem[at.end..].starts_with(char::is_alphabetic) && !stem.contains("입출력");
        stands_alone.then_some(at).zip(side_of(word))
    };
    let english = if reading == Reading::Last { words.last() } else { words.first() };
    english.cloned().or_else(|| KOREAN.iter().find_map(korean))
}

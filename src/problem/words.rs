//! The words in the name of a file or a folder.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::text;

pub struct Word {
    pub text: String,
    /// The separators before it.
    pub gap: String,
}

/// The names of its folders, and then its own without the extension.
pub fn names_in(path: &Path) -> Vec<String> {
    let is_extension =
        |word: &str| word.starts_with(|c: char| c.is_ascii_alphabetic()) && word.len() <= 5;
    let has_extension = path.extension().and_then(|word| word.to_str()).is_some_and(is_extension);
    let path = if has_extension { path.with_extension("") } else { path.to_owned() };
    path.iter().map(|name| text::decode(name.as_encoded_bytes())).collect()
}

pub fn words(text: &str) -> Vec<String> {
    spaced_words(text).into_iter().map(|word| word.text).collect()
}

/// `list` has its items set apart by spaces.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|item| item.eq_ignore_ascii_case(word))
}

#[derive(Clone, Copy, PartialEq)]
enum CharKind {
    Separator,
    Digit,
    Upper,
    Lower,
    /// Letters without case, such as Hangul.
    Caseless,
}

/// Words end at separators, between letters and digits, between scripts, and at humps.
pub fn spaced_words(text: &str) -> Vec<Word> {
    let class = |c: &char| match c {
        _ if c.is_numeric() => CharKind::Digit,
        _ if c.is_uppercase() => CharKind::Upper,
        _ if c.is_lowercase() => CharKind::Lower,
        _ if c.is_alphabetic() => CharKind::Caseless,
        _ => CharKind::Separator,
    };
    let characters: Vec<char> = text.nfkc().collect();
    let classes: Vec<CharKind> = characters.iter().map(class).collect();
    let (mut words, mut gap) = (Vec::<Word>::new(), String::new());
    for (index, character) in characters.iter().enumerate() {
        if classes[index] == CharKind::Separator {
            gap.push(*character);
            continue;
        }
        let before = index.checked_sub(1).map_or(CharKind::Separator, |index| classes[index]);
        let continues = match (before, classes[index]) {
            (CharKind::Upper, CharKind::Lower) => true,
            // In `BOJShark` the last capital starts a word.
            (CharKind::Upper, CharKind::Upper) => classes.get(index + 1) != Some(&CharKind::Lower),
            (before, now) => before == now,
        };
        match words.last_mut().filter(|_| continues) {
            Some(word) => word.text.push(*character),
            None => words.push(Word { text: character.to_string(), gap: std::mem::take(&mut gap) }),
        }
    }
    words
}

/// Words joined without regard to separators, except that two numbers stay two.
pub fn key(words: &[String]) -> String {
    let mut key = String::new();
    for word in words {
        if !word.starts_with(|c: char| c.is_ascii_digit()) {
            key.extend(word.chars().flat_map(char::to_lowercase));
            continue;
        }
        if key.ends_with(|c: char| c.is_ascii_digit()) {
            key.push(' ');
        }
        let digits = word.trim_start_matches('0');
        key.push_str(if digits.is_empty() { "0" } else { digits });
    }
    key
}

pub fn key_of(words: &[Word]) -> String {
    key(&words.iter().map(|word| word.text.clone()).collect::<Vec<_>>())
}

/// Whether it has the form `14502. A title`.
pub fn is_headed(words: &[Word]) -> bool {
    matches!(words, [first, second, ..] if text::is_number(&first.text) && second.gap.starts_with(". "))
}

/// The same, unless the number is so short that it may just put files in order.
pub fn has_number_and_title(words: &[Word]) -> bool {
    is_headed(words) && words[0].text.len() > 2
}

/// The key of the title in such a name.
pub fn title_in(name: &str) -> Option<String> {
    let words = spaced_words(name);
    has_number_and_title(&words).then(|| key_of(&words[1..]))
}

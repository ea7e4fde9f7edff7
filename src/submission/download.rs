//! Canvas and Moodle put a whole class in one folder, and each person's name and id in the file's.

use std::path::{Path, PathBuf};

use super::classes::name_of;
use crate::model::{Sender, System};
use crate::text::is_number;

/// What the name of a file or a folder in a download says.
#[derive(Debug, PartialEq)]
pub struct DownloadName {
    pub sender: Sender,
    /// Canvas counts up as files are handed in.
    pub file_id: Option<u64>,
    /// Empty for a folder of Moodle's.
    pub own_name: String,
}

impl DownloadName {
    pub fn of(path: &Path) -> Option<Self> {
        // Most files have no such name, and are not worth decoding.
        path.file_name()?.as_encoded_bytes().iter().filter(|&&byte| byte == b'_').nth(1)?;
        let name = name_of(path);
        Self::of_moodle(&name).or_else(|| Self::of_canvas(&name))
    }

    /// `<Full Name>_<id>_assignsubmission_<plugin>[_[<file>]]`. The default team has no id.
    fn of_moodle(name: &str) -> Option<Self> {
        let (who, rest) = name.split_once("_assignsubmission_")?;
        let (name, id) = match who.rsplit_once('_') {
            Some((name, id)) if is_number(id) => (name, Some(id.to_owned())),
            _ => (who, None),
        };
        let system = Some(System::Moodle);
        Some(Self {
            sender: Sender { name: name.to_owned(), system, id, ..Sender::default() },
            file_id: None,
            own_name: rest.split_once('_').map_or("", |(_, file)| file).to_owned(),
        })
    }

    /// `<name>[_LATE]_<user id>_<file id>_<file>`. Anonymous work has `anon_<code>` for the name
    /// and the id, and an entry of text or a link has `text.html` or `link.html` for the last two.
    fn of_canvas(name: &str) -> Option<Self> {
        let fields: Vec<_> = name.split('_').collect();
        let is_file = |rest: &[&str]| match rest {
            ["text.html" | "link.html"] => true,
            [file_id, _, ..] => is_number(file_id),
            _ => false,
        };
        let at = (1..fields.len()).find(|&at| {
            (is_number(fields[at]) || fields[at - 1] == "anon") && is_file(&fields[at + 1..])
        })?;
        let (marks, who): (Vec<&str>, Vec<&str>) =
            fields[..at].iter().partition(|field| matches!(**field, "LATE" | "late"));
        let file_id = fields[at + 1].parse().ok();
        // A quiz's files have the question's id where others have the user's.
        if who.is_empty() || who.last() == Some(&"question") {
            return None;
        }
        let sender = Sender {
            name: who.join("_"),
            system: Some(System::Canvas),
            id: Some(fields[at].to_owned()),
            late: !marks.is_empty(),
            ..Sender::default()
        };
        let own_name = fields[at + 1 + usize::from(file_id.is_some())..].join("_");
        Some(Self { sender, file_id, own_name })
    }
}

/// For a file with such a name that lies where no download was looked for, a path that stands for
/// its owner as a folder would.
pub fn sender_of(path: &Path) -> Option<PathBuf> {
    DownloadName::of(path).map(|name| path.with_file_name(name.sender.key()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(name: &str) -> Option<String> {
        let DownloadName { sender, own_name, .. } = DownloadName::of(name.as_ref())?;
        let (id, late) = (sender.id.unwrap_or_default(), if sender.late { " late" } else { "" });
        Some(format!("{}|{id}{late}|{own_name}", sender.name))
    }

    #[test]
    fn each_form_gives_its_sender_and_the_files_own_name() {
        for (name, wanted) in [
            ("leeann_101_9001_two_sum.py", "leeann|101|two_sum.py"),
            ("leeann_LATE_101_9001_1_2_a.py", "leeann|101 late|1_2_a.py"),
            ("de_leeann_101_text.html", "de_leeann|101|text.html"),
            ("LATE_anon_x7Kq2_9001_sum.py", "anon|x7Kq2 late|sum.py"),
            ("Ann Lee_7_assignsubmission_file", "Ann Lee|7|"),
            ("Ann Lee_7_assignsubmission_file_", "Ann Lee|7|"),
            ("Ann Lee_7_assignsubmission_file_a_1_2_b.py", "Ann Lee|7|a_1_2_b.py"),
            ("Default group_assignsubmission_file_sum.py", "Default group||sum.py"),
        ] {
            assert_eq!(read(name).as_deref(), Some(wanted));
        }
        for name in ["two_sum_2.py", "boj_1000_2.py", "leeann101_question_5_9001_sum.py"] {
            assert_eq!(read(name), None);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_file_gets_its_own_name_back(file in "[a-z0-9_ 가-힣-]{1,12}\\.py") {
            prop_assert_eq!(read(&format!("lee_1_2_{file}")), Some(format!("lee|1|{file}")));
            let flat = format!("A B_1_assignsubmission_file_{file}");
            prop_assert_eq!(read(&flat), Some(format!("A B|1|{file}")));
        }
    }
}

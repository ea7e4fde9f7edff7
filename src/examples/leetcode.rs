//! LeetCode's statements, as LeetHub and its like save them.

use super::labelled::{self, regex};
use super::page::{Page, text_of};
use super::statement::{Shown, Statement};
use super::wording;
use crate::config::ProblemSettings;
use crate::error::Result;
use crate::model::Origin;

/// The site shows five decimals, and accepts what is this near.
const TOLERANCE: f64 = 1e-5;

pub fn read(page: &Page) -> Option<Result<Statement>> {
    let text = text_of(&page.blocks);
    let address = regex(r"^https?://(?:www\.)?leetcode(?:-cn)?\.(?:com|cn)/problems/[\w-]+");
    let url =
        page.links.iter().find_map(|link| address.find(link)).map(|it| it.as_str().to_owned());
    if url.is_none() && !labelled::has_named_values(&text) {
        return None;
    }
    let heading = page.first_heading().filter(|it| !it.starts_with("Example"));
    let numbered = heading.and_then(|heading| regex(r"^0*(\d+)\.\s*(.+)").captures(heading));
    let settings = ProblemSettings {
        title: numbered.as_ref().map(|found| &found[2]).or(heading).map(str::to_owned),
        aliases: numbered.iter().map(|found| found[1].to_owned()).collect(),
        site: Some(Origin::LEETCODE.to_owned()),
        url,
        ..ProblemSettings::default()
    };
    let calls = labelled::read(&text).transpose()?;
    Some(calls.map(|calls| Statement {
        settings,
        shown: Shown::Calls(calls),
        text: wording::site_text(&page.blocks),
        tolerance: TOLERANCE,
    }))
}

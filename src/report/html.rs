//! One self-contained page. Results go in as JSON, and the page's script shows them as text.

mod overview;

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use super::json;
use super::marks::Marks;
use crate::model::Report;
use overview::Overview;

const STYLE: &str = concat!(include_str!("html/page.css"), include_str!("html/print.css"));
const BODY: &str = include_str!("html/body.html");
const SCRIPT: &str = concat!(
    include_str!("html/data.js"),
    include_str!("html/widgets.js"),
    include_str!("html/cases.js"),
    include_str!("html/views.js"),
    include_str!("html/filters.js"),
    include_str!("html/table.js"),
    include_str!("html/history.js"),
    include_str!("html/print.js"),
    include_str!("html/page.js"),
);

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let marks = Marks::of(report);
    let overview = Overview::of(report, &marks);
    // No text can hold the digest of itself, so nothing that was submitted can know this nonce.
    let mut digest = BufWriter::new(blake3::Hasher::new());
    write_data(report, &overview, &mut digest)?;
    let nonce = digest.into_inner()?.finalize().to_hex();
    write!(
        out,
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Results</title>
<style nonce="{nonce}">
{STYLE}</style>
</head>
<body>
{BODY}"#
    )?;
    write_data(report, &overview, out)?;
    write!(out, "<script nonce=\"{nonce}\">\n{SCRIPT}</script>\n</body>\n</html>\n")
}

/// Each submission's cases are a block of their own, which is parsed only when it is opened.
fn write_data(report: &Report, overview: &Overview, out: &mut dyn Write) -> io::Result<()> {
    write_block("overview", overview, out)?;
    let mut results = report.submissions.iter().enumerate();
    results.try_for_each(|(index, result)| write_block(&format!("result-{index}"), result, out))
}

fn write_block(id: &str, value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    write!(out, r#"<script type="application/json" id="{id}">"#)?;
    // Without a `<`, nothing can end a script element or open a comment in it.
    json::write_escaping("<", value, out)?;
    writeln!(out, "</script>")
}

//! Packages in zips.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::polygon::Xml;
use crate::support::{SUM, Workspace, folder, workspace};

const PACKAGE: [(&str, &str); 3] =
    [("problem.yaml", ""), ("data/secret/1.in", "1 2\n"), ("data/secret/1.ans", "3\n")];

pub fn zip_of(prefix: &str, entries: &[(&str, &str)]) -> Vec<u8> {
    let named = |(name, text): &(&str, &str)| (format!("{prefix}{name}"), text.to_string());
    zip_of_bytes(&Vec::from_iter(entries.iter().map(named)))
}

/// A name that ends in `/` makes a folder, and content that starts with `-> ` a link.
pub fn zip_of_bytes(entries: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let (mut zip, options) =
        (ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default());
    for (name, content) in entries {
        let (name, content) = (name.as_ref(), content.as_ref());
        if name.ends_with('/') {
            zip.add_directory(name, options).unwrap();
        } else if let Some(target) = content.strip_prefix(b"-> ") {
            zip.add_symlink(name, str::from_utf8(target).unwrap(), options).unwrap();
        } else {
            zip.start_file(name, options).unwrap();
            zip.write_all(content).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

fn with_zip(bytes: Vec<u8>) -> Workspace {
    folder().own_cache().file("sum.zip", bytes).file("mine", SUM)
}

fn package_with(more: &[(&str, &str)]) -> Workspace {
    with_zip(zip_of("", &[&PACKAGE, more].concat()))
}

/// A zip of `count` files, each of which claims to have `size` bytes.
pub fn claiming(size: u32, count: usize) -> Vec<u8> {
    let names: Vec<_> = (0..count).map(|number| number.to_string()).collect();
    let text = "0".repeat(5000);
    let mut bytes =
        zip_of("", &Vec::from_iter(names.iter().map(|name| (name.as_str(), text.as_str()))));
    for at in 0..bytes.len() - 28 {
        if bytes[at..].starts_with(b"PK\x01\x02") {
            bytes[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    bytes
}

#[test]
fn a_kattis_package_may_be_a_zip_with_or_without_its_folder() {
    for prefix in ["", "sum-v2/", "contest\\sum\\"] {
        let here = with_zip(zip_of(prefix, &PACKAGE));
        assert_eq!(here.run_with("mine -p sum.zip").gives(&["AC"]).each("problem"), ["sum"]);
        here.judge("check sum.zip").exits(0);
    }
}

#[test]
fn a_readme_or_an_empty_folder_may_lie_beside_the_packages_folder() {
    for beside in ["README.txt", "empty/", "empty/too/"] {
        let mut entries = Vec::from(PACKAGE.map(|(name, text)| (format!("sum/{name}"), text)));
        entries.push((beside.to_owned(), ""));
        with_zip(zip_of_bytes(&entries)).run_with("mine -p sum.zip").gives(&["AC"]);
    }
}

#[test]
fn a_zip_under_problems_is_a_problem_and_follows_its_changes() {
    let workspace = workspace().file("problems/sum.zip", zip_of("", &PACKAGE)).submit("sum", SUM);
    workspace.run_with("--reuse").gives(&["AC"]);
    workspace.judge("list").exits(0).says("sum");
    workspace.judge("regen").exits(0).says("left alone");
    workspace.write(
        "problems/sum.zip",
        zip_of("", &[PACKAGE[0], PACKAGE[1], ("data/secret/1.ans", "4")]),
    );
    workspace.run_with("--reuse").fails_with("WA");
}

#[test]
fn a_polygon_zip_is_named_without_its_revision() {
    let package = Xml::default().package();
    let names = ["problem.xml", "files/check", "solutions/main", "tests/01", "tests/02"];
    let texts = names.map(|name| package.read(format!("sum/{name}")));
    let entries = Vec::from_iter(names.into_iter().zip(texts.iter().map(String::as_str)));
    let workspace = workspace().file("problems/sum-3$linux.zip", zip_of("", &entries));
    assert_eq!(workspace.submit("sum", SUM).run().gives(&["AC"]).each("problem"), ["sum"]);
}

#[test]
fn a_link_inside_becomes_a_copy() {
    let here = package_with(&[
        ("data/secret/3.in", "-> 2.in"),
        ("data/secret/2.in", "-> ../secret/1.in"),
        ("data/secret/2.ans", "-> 1.ans"),
        ("data/secret/3.ans", "-> 1.ans"),
        ("data/sample", "-> secret"),
    ]);
    assert_eq!(here.run_with("mine -p sum.zip").each_case("verdict"), ["AC"; 6]);
}

#[test]
fn nothing_is_written_or_read_outside_its_folder() {
    let outside = folder().file("secret", "3\n");
    let [dir, secret, new] =
        ["", "secret", "new"].map(|name| outside.path(name).display().to_string());
    let up = format!("{}{new}", "../".repeat(30));
    for more in [
        &[(&*up, "x")][..],
        &[(&new, "x")],
        &[("data\\..\\..\\new", "x")],
        &[("data/secret/2.in", &format!("-> {secret}"))],
        &[("link", &format!("-> {dir}")), ("link/new", "x")],
        &[("a", "-> b"), ("b", "-> a")],
    ] {
        package_with(more)
            .run_with("mine -p sum.zip")
            .exits(2)
            .says("cannot unpack sum.zip")
            .says("leads out");
        assert!(!outside.has("new"));
    }
}

#[test]
fn one_that_is_too_large_or_damaged_is_refused_and_leaves_nothing() {
    let whole = zip_of("", &PACKAGE);
    for (bytes, why) in [
        (claiming(3_000_000_000, 2), "it holds more than 4096 MiB"),
        (claiming(10, 1), "cannot unpack sum.zip: 0"),
        (whole[..whole.len() / 2].to_vec(), "get it again"),
        (Vec::new(), "get it again"),
    ] {
        let here = with_zip(bytes);
        here.run_with("mine -p sum.zip").exits(2).says("sum.zip").says(why);
        assert_eq!(here.shell("find .cache/drafts -mindepth 1 ! -name '.*'").stdout, "");
    }
}

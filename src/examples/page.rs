//! A README in Markdown, HTML or both, as the blocks that a reader sees.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use scraper::{ElementRef, Html, Node, Selector};

use crate::error::{Error, Result};

/// Nesting costs an HTML parser time by its square. A statement has a few hundred tags.
const MOST_TAGS: usize = 20_000;
const LINE_ENDERS: [&str; 10] =
    ["p", "div", "br", "li", "ul", "ol", "hr", "blockquote", "summary", "details"];

#[derive(Default)]
pub struct Page {
    pub blocks: Vec<Block>,
    /// The address of each.
    pub links: Vec<String>,
}

pub enum Block {
    Heading(String),
    Line(String),
    Preformatted(String),
    Table(Vec<Vec<String>>),
}

impl Block {
    pub fn text(&self) -> &str {
        match self {
            Self::Heading(text) | Self::Line(text) | Self::Preformatted(text) => text,
            Self::Table(_) => "",
        }
    }
}

pub fn text_of(blocks: &[Block]) -> String {
    blocks.iter().flat_map(|block| [block.text(), "\n"]).collect()
}

impl Page {
    pub fn read(source: &str, is_markdown: bool) -> Result<Self> {
        let html = if is_markdown { markdown_to_html(source, None) } else { source.to_owned() };
        require_few_tags(&html)?;
        let document = Html::parse_document(&html);
        let (mut page, mut line) = (Self::default(), String::new());
        // `None` stands for the end of an element that ends a line.
        let mut pending = vec![Some(document.tree.root())];
        while let Some(next) = pending.pop() {
            let Some(node) = next else {
                page.end_line(&mut line);
                continue;
            };
            if let Node::Text(text) = node.value() {
                line += text;
            }
            let element = ElementRef::wrap(node);
            let name = element.map_or("", |element| element.value().name());
            if let Some(block) = element.and_then(whole_block) {
                page.end_line(&mut line);
                page.blocks.push(block);
                continue;
            }
            match name {
                "script" | "style" | "head" => continue,
                "sup" => line.push('^'),
                _ if LINE_ENDERS.contains(&name) => {
                    page.end_line(&mut line);
                    pending.push(None);
                }
                _ => {}
            }
            pending.extend(node.children().rev().map(Some));
        }
        page.end_line(&mut line);
        let links = select(document.root_element(), "a").into_iter().filter_map(|a| a.attr("href"));
        page.links = links.map(str::to_owned).collect();
        Ok(page)
    }

    fn end_line(&mut self, line: &mut String) {
        let text = plain(&std::mem::take(line));
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        self.blocks.extend(lines.map(|line| Block::Line(line.to_owned())));
    }

    pub fn first_heading(&self) -> Option<&str> {
        self.blocks.iter().find(|block| matches!(block, Block::Heading(_))).map(Block::text)
    }
}

fn whole_block(element: ElementRef) -> Option<Block> {
    match element.value().name() {
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
            Some(Block::Heading(inner_text(element).trim().to_owned()))
        }
        "pre" => Some(Block::Preformatted(inner_text(element))),
        "table" => {
            let cell = |cell| inner_text(cell).trim().to_owned();
            let row = |row| select(row, "th, td").into_iter().map(cell).collect();
            Some(Block::Table(select(element, "tr").into_iter().map(row).collect()))
        }
        _ => None,
    }
}

fn select<'d>(within: ElementRef<'d>, selector: &str) -> Vec<ElementRef<'d>> {
    within.select(&Selector::parse(selector).expect("the selector is valid")).collect()
}

fn inner_text(element: ElementRef) -> String {
    let pieces = element.descendants().map(|node| match node.value() {
        Node::Text(text) => &**text,
        Node::Element(inner) if inner.name() == "br" => "\n",
        _ => "",
    });
    plain(&pieces.collect::<String>())
}

/// Without what a site's editor puts in for its looks.
fn plain(text: &str) -> String {
    text.replace('\u{a0}', " ").replace(['\u{200b}', '\u{feff}'], "")
}

pub fn require_few_tags(html: &str) -> Result<()> {
    if html.matches('<').count() > MOST_TAGS {
        return Err(Error::new(format!("it has more than {MOST_TAGS} tags")));
    }
    Ok(())
}

/// Inside a quoted string, as in `p = "c*a*b"`, what looks like markup is the example's own text.
/// `spell_math` gives the text for a formula between dollar signs, which otherwise mean nothing.
pub fn markdown_to_html(source: &str, spell_math: Option<fn(&str) -> String>) -> String {
    let source = with_preformatted_on_one_line(source);
    let mut is_quoted = false;
    let mut options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    options.set(Options::ENABLE_MATH, spell_math.is_some());
    let events = Parser::new_ext(&source, options).into_offset_iter();
    let events = events.map(|(event, range)| {
        let marks = |length| Event::Text(source[range.start..][..length].into());
        match event {
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if is_quoted => marks(1),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if is_quoted => marks(2),
            Event::Text(ref text) => {
                is_quoted ^= text.matches('"').count() % 2 == 1;
                event
            }
            Event::InlineMath(tex) | Event::DisplayMath(tex) => {
                Event::Text(spell_math.map(|spell| spell(&tex)).unwrap_or_default().into())
            }
            Event::InlineHtml(_) | Event::Code(_) | Event::Start(Tag::Link { .. }) => event,
            _ => {
                is_quoted = false;
                event
            }
        }
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// Tools paste a site's HTML into Markdown, where an empty line would end a `<pre>` in a `<div>`.
fn with_preformatted_on_one_line(source: &str) -> String {
    let mut joined = String::new();
    for piece in source.split_inclusive("</pre>") {
        let start =
            piece.rfind("<pre").filter(|_| piece.ends_with("</pre>")).unwrap_or(piece.len());
        joined += &piece[..start];
        joined += &piece[start..].replace('\n', "&#10;");
    }
    joined
}

//! The input spec: one text that generates inputs, validates them and shrinks them.
//!
//! `parse` and `compile` make steps of it. `walk` takes those steps and enforces every rule, with
//! values that are read, generated or edited. So what the last two print is valid by construction.

mod compile;
mod domain;
mod expr;
mod fault;
mod generate;
mod graph;
mod layout;
mod parse;
mod pattern;
mod print;
mod read;
mod rules;
mod shrink;
mod state;
mod tape;
#[cfg(test)]
mod tests;
mod value;
mod walk;

use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};
use crate::model::{Cancel, Signature};
use crate::{files, text};
use fault::{Listing, Span, Unmet};
use generate::Unmade;
pub use generate::{Made, Schedule, Shortfall, Style, Wish};
use layout::Layout;
use read::Refusal;
pub use shrink::{Edit, Parsed, blocks};
use tape::Tape;

const LARGEST_FILE: u64 = 64 * 1024;

pub struct Spec {
    listing: Listing,
    layout: Layout,
}

fn read_listing(path: &Path) -> Result<Listing> {
    Ok(Listing { path: files::shown(path), text: text::decode(&files::read(path, LARGEST_FILE)?) })
}

impl Spec {
    /// With a `signature`, it describes that function's arguments.
    pub fn load(path: &Path, signature: Option<&Signature>) -> Result<Self> {
        Self::new(read_listing(path)?, signature)
    }

    /// The function that the spec at `path` declares, for solutions that have no problem.
    pub fn function_in(path: &Path) -> Result<Option<Signature>> {
        let listing = read_listing(path)?;
        let declared =
            parse::parse(&listing.text).and_then(|lines| compile::declared_function(&lines));
        declared.map_err(|mistake| listing.error(mistake))
    }

    fn new(listing: Listing, signature: Option<&Signature>) -> Result<Self> {
        if signature.is_some_and(Signature::is_design) {
            let error = Error::new("a spec cannot describe the calls of a design problem");
            return Err(error.at(&listing.path).help("write a generator and a validator"));
        }
        let layout =
            parse::parse(&listing.text).and_then(|lines| compile::compile(&lines, signature));
        let layout = layout.map_err(|mistake| listing.error(mistake))?;
        Ok(Self { listing, layout })
    }

    /// Why the input is not valid, if it is not.
    pub fn validate(&self, input: &mut dyn Read, cancel: &Cancel) -> Result<Option<String>> {
        let refusal = read::read(&self.layout, input, None, cancel)?;
        Ok(refusal.map(|Refusal { line, why, constraint }| {
            let cited = constraint
                .map_or_else(|| self.listing.path.clone(), |span| self.listing.cite(span));
            format!("line {line}: {why} ({cited})")
        }))
    }

    /// `None` if the input is not valid.
    pub fn parse(&self, mut input: &[u8], cancel: &Cancel) -> Result<Option<Parsed<'_>>> {
        let mut tape = Tape::default();
        let refusal = read::read(&self.layout, &mut input, Some(&mut tape), cancel)?;
        Ok(refusal.is_none().then(|| Parsed::new(&self.layout, tape)))
    }

    /// Refuses a spec that can validate, and is too large to generate from.
    pub fn require_feasible_size(&self) -> Result<()> {
        generate::overlong_list(&self.layout).map_or(Ok(()), |span| Err(self.too_large(span)))
    }

    pub fn schedule(&self, largest_size: Option<u64>) -> Schedule {
        Schedule::new(&self.layout, largest_size.unwrap_or(u64::MAX))
    }

    /// The inner error is that no input was found.
    pub fn generate(&self, seed: u64, wish: Wish, cancel: &Cancel) -> Result<Result<Made>> {
        Ok(generate::generate(&self.layout, seed, wish, cancel)?.map_err(|unmade| match unmade {
            Unmade::TooLarge(span) => self.too_large(span),
            Unmade::Unmet(Unmet { span, why }) => self.listing.error(span.mistake(
                format!("no input was found that meets this; in the last try, {why}"),
                "widen what it depends on; or if it is only rare, say it with ranges, `distinct`, `sorted` or `total`",
            )),
        }))
    }

    /// For a listed case. `args` are a seed, and then perhaps a size or `max`.
    pub fn order_in(&self, args: &[String]) -> Result<(u64, Wish)> {
        let seed = args.first().and_then(|seed| seed.parse().ok());
        let wish = match args {
            [_] => seed.map(|seed| self.schedule(None).any_wish(seed)),
            [_, size] if size == "max" => Some(Wish::LARGEST),
            [_, size] => size.parse().ok().map(|size| Wish::new(size, Style::Wide)),
            _ => None,
        };
        seed.zip(wish).ok_or_else(|| {
            let cause =
                format!("{} cannot take the arguments `{}`", self.listing.path, args.join(" "));
            Error::new(cause)
                .help("write args = [\"{seed}\"], with a size or \"max\" after it if you like")
        })
    }

    fn too_large(&self, span: Span) -> Error {
        self.listing.error(span.mistake(
            format!(
                "this asks for too much: a generated input holds at most {}",
                generate::limit_in_words()
            ),
            "lower the bound on its length",
        ))
    }
}

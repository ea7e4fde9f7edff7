//! The functions and methods that a source declares, as its language's patterns find them.

use std::ops::Range;

use regex_lite::Captures;

use super::{Strings, blank, identifiers};
use crate::config::{FunctionSupport, Language};

/// The class in which sites have their function written.
pub const SOLUTION_CLASS: &str = "Solution";

pub struct Declarations {
    /// The source, less its comments and strings.
    pub code: String,
    /// Those inside another function are not among them.
    pub functions: Vec<Declaration>,
    classes: Vec<Class>,
}

pub struct Declaration {
    pub name: String,
    /// Its class.
    pub owner: Option<String>,
    pub params: Vec<Parameter>,
    /// As it is spelled, which is as nothing for `void` in some languages. `None` if it is not told.
    pub returns: Option<String>,
    /// Where its name is.
    pub at: usize,
    body: Range<usize>,
}

pub struct Parameter {
    pub name: String,
    /// Its type, as it is spelled.
    pub spelled: Option<String>,
    has_default: bool,
}

struct Class {
    name: String,
    body: Range<usize>,
}

/// Sites spell one name as `twoSum`, `two_sum` or `TwoSum`, by the language.
pub fn is_same_name(a: &str, b: &str) -> bool {
    let letters = |name: &str| name.replace('_', "").to_lowercase();
    letters(a) == letters(b)
}

impl Declarations {
    pub fn of(text: &str, language: &Language, support: &FunctionSupport) -> Self {
        let code = blank(language, text, Strings::Blank);
        let with_strings = blank(language, text, Strings::Keep);
        let declared = |found: &Captures| Declaration::of(found, &code, &with_strings, support);
        let (mut classes, mut functions) = (Vec::new(), Vec::new());
        for found in support.class.regex().into_iter().flat_map(|it| it.captures_iter(&code)) {
            let Some(class) = declared(&found) else { continue };
            classes.push(Class { name: class.name.clone(), body: class.body.clone() });
            // Kotlin declares a constructor in the heading of its class.
            if found.name("params").is_some() {
                let (owner, body) = (Some(class.name.clone()), class.at..class.at);
                functions.push(Declaration { owner, body, ..class });
            }
        }

        let mut all = Self { code: String::new(), functions, classes };
        let mut from = 0;
        while let Some(found) =
            support.declaration.regex().and_then(|it| it.captures_at(&code, from))
            && let Some(mut function) = declared(&found)
            && function.body.end > from
        {
            function.owner = function.owner.or(all.class_around(function.at).map(str::to_owned));
            function.add_documented_types(text.get(from..function.body.end).unwrap_or(""), support);
            from = function.body.end;
            all.functions.push(function);
        }
        Self { code, ..all }
    }

    /// The innermost one.
    pub fn class_around(&self, at: usize) -> Option<&str> {
        self.classes.iter().rfind(|class| class.body.contains(&at)).map(|class| &*class.name)
    }

    pub fn methods_of(&self, class: &str) -> impl Iterator<Item = &Declaration> {
        self.functions.iter().filter(move |function| function.owner.as_deref() == Some(class))
    }

    /// Those that a site could call: the methods of `Solution`, or else the plain functions.
    pub fn callable(&self) -> Vec<&Declaration> {
        let methods: Vec<_> = self.methods_of(SOLUTION_CLASS).collect();
        if methods.is_empty() {
            return self.functions.iter().filter(|function| function.owner.is_none()).collect();
        }
        methods
    }

    /// The method of `class` that takes so many arguments. Its exact name goes first.
    pub fn method(&self, class: &str, name: &str, arguments: usize) -> Option<&Declaration> {
        let fits = |it: &&Declaration| is_same_name(&it.name, name) && it.takes(arguments);
        self.methods_of(class).filter(fits).min_by_key(|method| method.name != name)
    }

    pub fn body_of(&self, function: &Declaration) -> &str {
        &self.code[function.body.clone()]
    }

    /// Whether its body is statements, and not one expression that it returns.
    pub fn has_block(&self, function: &Declaration) -> bool {
        self.code[..function.body.start].ends_with(['{', ':'])
    }

    pub fn calls(&self, caller: &Declaration, called: &Declaration) -> bool {
        caller.at != called.at && identifiers(self.body_of(caller)).any(|word| word == called.name)
    }
}

impl Declaration {
    /// Types are read `with_strings`, as Python's may be in quotes.
    fn of(
        found: &Captures,
        code: &str,
        with_strings: &str,
        support: &FunctionSupport,
    ) -> Option<Self> {
        // One pattern can have several forms, each with groups of its own: `name`, `name2`, …
        let group =
            |name: &str| ["", "2", "3"].iter().find_map(|n| found.name(&format!("{name}{n}")));
        let text_in = |range: Range<usize>| with_strings.get(range).unwrap_or_default();
        let text_of = |name: &str| group(name).map(|it| text_in(it.range()).trim().to_owned());
        let list = group("params").map_or(0..0, |it| it.range());
        let items = items_of(code, list).into_iter().map(text_in);
        let (name, end) = (group("name")?, found.get(0)?.end());
        Some(Self {
            name: name.as_str().to_owned(),
            owner: text_of("owner"),
            params: parameters(items.collect(), support),
            returns: text_of("returns"),
            at: name.start(),
            body: end..end_of_body(code, name.start(), end),
        })
    }

    pub fn takes(&self, arguments: usize) -> bool {
        let required = self.params.iter().filter(|param| !param.has_default).count();
        (required..=self.params.len()).contains(&arguments)
    }

    /// From the comments in and before it.
    fn add_documented_types(&mut self, text: &str, support: &FunctionSupport) {
        let mut documented = Vec::new();
        for found in support.documented.regex().into_iter().flat_map(|it| it.captures_iter(text)) {
            let text_of = |name| found.name(name).map(|it| it.as_str().trim().to_owned());
            self.returns = self.returns.take().or(text_of("returns"));
            documented.extend(text_of("type").map(|spelled| (text_of("name"), spelled)));
        }
        // People rename a parameter, and leave the site's comment as it was.
        let is_by_place = documented.len() == self.params.len();
        for (index, param) in self.params.iter_mut().enumerate() {
            let by_name = documented.iter().find(|(name, _)| name.as_ref() == Some(&param.name));
            let found = by_name.or(documented.get(index).filter(|_| is_by_place));
            param.spelled = param.spelled.take().or(found.map(|(_, spelled)| spelled.clone()));
        }
    }
}

/// The parts of `list` between its outermost commas.
fn items_of(code: &str, list: Range<usize>) -> Vec<Range<usize>> {
    let (mut items, mut start, mut depth) = (Vec::new(), list.start, 0_usize);
    for at in list.clone() {
        match code.as_bytes()[at] {
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
            b',' if depth == 0 => {
                items.push(start..at);
                start = at + 1;
            }
            _ => {}
        }
    }
    items.push(start..list.end);
    items
}

fn parameters(items: Vec<&str>, support: &FunctionSupport) -> Vec<Parameter> {
    let mut params: Vec<Parameter> = Vec::new();
    // From the end, since Go's `a, b int` gives the type last.
    for item in items.into_iter().rev() {
        let declared = item.split('=').next().unwrap_or_default().trim();
        let Some(found) = support.parameter.regex().and_then(|it| it.captures(declared)) else {
            continue;
        };
        let Some(name) = found.name("name") else { continue };
        let spelled = match (found.name("type"), found.name("like_next")) {
            (Some(spelled), _) => {
                Some([spelled.as_str(), found.name("suffix").map_or("", |it| it.as_str())].concat())
            }
            (None, Some(_)) => params.last().and_then(|next| next.spelled.clone()),
            (None, None) => None,
        };
        let (name, has_default) = (name.as_str().to_owned(), item.contains('='));
        params.push(Parameter { name, spelled, has_default });
    }
    params.reverse();
    params
}

/// A body ends at the brace that closes its heading, or else where the indentation does.
fn end_of_body(code: &str, name_at: usize, start: usize) -> usize {
    if code[..start].ends_with('{') {
        let mut depth = 1;
        let closing = code[start..].find(|c: char| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        });
        return closing.map_or(code.len(), |at| start + at);
    }
    let indent = |line: &str| line.len() - line.trim_start().len();
    let own = indent(&code[code[..name_at].rfind('\n').map_or(0, |at| at + 1)..]);
    let mut lines = code[start..].split_inclusive('\n');
    let first = lines.next().map_or(0, str::len);
    // What is left of a blanked string of several lines may stand anywhere.
    let is_inside = |line: &&str| {
        line.trim().is_empty() || indent(line) > own || line.trim_start().starts_with(['"', '\''])
    };
    start + first + lines.take_while(is_inside).map(str::len).sum::<usize>()
}

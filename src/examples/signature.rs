//! Works out a signature from a solution and the examples.

use heck::ToLowerCamelCase;
use regex_lite::escape;
use serde_json::Value;

use super::labelled::{quote, regex};
use super::statement::{Calls, Statement};
use super::types::{self, Spelled};
use super::{design, entry, wording};
use crate::config::Languages;
use crate::error::{Error, Result};
use crate::model::{Base, Origin, Param, Signature, Source, Type, is_identifier};
use crate::submission::{Declaration, Declarations, SOLUTION_CLASS, read_source};

/// Reads the types that one solution declares.
pub struct Typing {
    /// For each of its files, the main one first.
    pub files: Vec<Declarations>,
    has_pointers: bool,
    /// Whether its declared types are the site's own, so that an example which does not fit them
    /// is in some form that we do not know. Elsewhere people change them.
    is_strict: bool,
}

/// The signature, and the calls with their arguments in its order.
pub fn of(
    statement: &Statement,
    mut calls: Calls,
    solution: Option<&Source>,
    languages: &Languages,
) -> Result<(Signature, Calls)> {
    let is_leetcode = statement.settings.site.as_deref() == Some(Origin::LEETCODE);
    let typing = Typing::of(solution, languages, is_leetcode)?;
    let signature = if !is_leetcode {
        typing.named_solution(&mut calls)?
    } else if design::is_one(&calls) {
        design::signature(&calls, &typing)?
    } else {
        typing.leetcode_function(&calls, statement)?
    };
    signature.validate()?;
    if !is_identifier(&signature.name) {
        let name = quote(&signature.name);
        return Err(Error::new(format!("`{name}` is no name that a driver can call")));
    }
    Ok((signature, calls))
}

impl Typing {
    fn of(solution: Option<&Source>, languages: &Languages, is_leetcode: bool) -> Result<Self> {
        let mut typing = Self { files: Vec::new(), has_pointers: false, is_strict: is_leetcode };
        let Some(Source::Code(code)) = solution else { return Ok(typing) };
        let language = languages.named(&code.language)?;
        let support = language.function.as_ref();
        if is_leetcode && support.is_none_or(|it| it.lengths || it.declaration.is_empty()) {
            return Err(Error::new(format!("LeetCode's form is not set up for {}", language.name)));
        }
        if let Some(support) = support {
            typing.has_pointers = support.lengths;
            for file in &code.used {
                typing.files.push(Declarations::of(&read_source(&file.path)?, language, support));
            }
        }
        Ok(typing)
    }

    /// A solution that lacks the function is for the build to refuse.
    fn named_solution(&self, calls: &mut Calls) -> Result<Signature> {
        let name = Signature::USUAL_NAME;
        let mut functions =
            self.files.iter().flat_map(|file| file.callable().into_iter().chain(&file.functions));
        let function = functions.find(|it| it.name == name && it.takes(calls.names.len()));
        if let Some(order) = function.and_then(|function| order_by_name(function, calls)) {
            calls.reorder(&order);
        }
        let params = self.params(function, &calls.names, &calls.columns())?;
        let spelled = function.and_then(|it| it.returns.as_deref());
        let returns = self.type_of("the result", spelled, &calls.results())?;
        Ok(Signature { name: name.to_owned(), params, returns, judged: None, methods: Vec::new() })
    }

    fn leetcode_function(&self, calls: &Calls, statement: &Statement) -> Result<Signature> {
        let has_class = |file: &&Declarations| file.methods_of(SOLUTION_CLASS).next().is_some();
        let Some(file) = self.files.iter().find(has_class).or(self.files.first()) else {
            return Err(Error::new(
                "it does not name the function; put a solution or the site's starting code beside it",
            ));
        };
        if wording::is_about_functions(&statement.text) {
            return Err(Error::new("they are about promises or closures, and need a checker"));
        }
        let title = statement.settings.title.as_deref().unwrap_or_default();
        let function = entry::choose(file, &calls.names, title)?;
        let mut params = self.params(Some(function), &calls.names, &calls.columns())?;
        for (param, declared) in params.iter_mut().zip(&function.params) {
            if declared.spelled.is_none() {
                param.kind = untold_kind(param, &declared.name, &file.code, &statement.text)?;
            }
        }

        let results = calls.results();
        let returns = match &function.returns {
            Some(spelled) if self.read(spelled).kind == Some(Type::of(Base::Void)) => {
                Type::of(Base::Void)
            }
            Some(spelled) => self.type_of("the result", Some(spelled), &results)?,
            None => self.untold_result(file, function, &params, &results)?,
        };
        let is_changed =
            |param: &&Param| param.kind.is_compound() && types::fits(param.kind, &results);
        let judged = match params.iter().find(is_changed) {
            _ if returns.base != Base::Void => None,
            Some(param) => Some(param.name.clone()),
            None => {
                return Err(Error::new(format!(
                    "`{}` returns nothing, and the output is none of its arguments",
                    function.name
                )));
            }
        };
        // The site's name for it in every language but Rust.
        let name = if function.name.contains('_') {
            function.name.to_lower_camel_case()
        } else {
            function.name.clone()
        };
        Ok(Signature { name, params, returns, judged, methods: Vec::new() })
    }

    /// For Python and JavaScript, where the site's hints were removed.
    fn untold_result(
        &self,
        file: &Declarations,
        function: &Declaration,
        params: &[Param],
        results: &[&Value],
    ) -> Result<Type> {
        let (body, plain) = (file.body_of(function), self.type_of("the result", None, results)?);
        if !plain.is_compound() {
            return Ok(plain);
        }
        if file.has_block(function) && !regex(r"\breturn[ \t]*[^\s;}]").is_match(body) {
            return Ok(Type::of(Base::Void));
        }
        let node = params.iter().map(|param| param.kind.base).find(|base| base.is_node());
        let builds_nodes = regex(r"\b(?:List|Tree)Node\(").is_match(&file.code);
        match node {
            None if !builds_nodes => Ok(plain),
            Some(base) if !file.code.contains('[') && types::fits(Type::of(base), results) => {
                Ok(Type::of(base))
            }
            _ => Err(Error::new(format!(
                "`{}` could return an array or nodes; keep the site's type hints",
                function.name
            ))),
        }
    }

    /// `columns` holds the arguments for each parameter.
    pub fn params(
        &self,
        function: Option<&Declaration>,
        names: &[Option<String>],
        columns: &[Vec<&Value>],
    ) -> Result<Vec<Param>> {
        let mut params: Vec<Param> = Vec::new();
        for (index, values) in columns.iter().enumerate() {
            let declared = function.and_then(|function| function.params.get(index));
            let mut known =
                names.get(index).into_iter().flatten().chain(declared.map(|it| &it.name));
            let is_free =
                |name: &&String| is_identifier(name) && params.iter().all(|it| it.name != **name);
            let name = known.find(is_free).cloned().unwrap_or(format!("arg{}", index + 1));
            let spelled = declared.and_then(|param| param.spelled.as_deref());
            let kind = self.type_of(&format!("`{name}`"), spelled, values)?;
            params.push(Param { name, kind });
        }
        Ok(params)
    }

    /// `what` names it in an error.
    pub fn type_of(&self, what: &str, spelled: Option<&str>, values: &[&Value]) -> Result<Type> {
        let Spelled { kind, foreign } = spelled.map(|it| self.read(it)).unwrap_or_default();
        if let Some(class) = foreign.filter(|_| self.is_strict) {
            return Err(Error::new(format!("{what} is a {class}, which no driver can pass")));
        }
        let found = match kind.map(|kind| (kind, types::as_declared(kind, values))) {
            Some((_, Some(fitting))) => Some(fitting),
            Some((kind, None)) if self.is_strict => {
                let odd = values.iter().find(|value| !types::fits(kind, &[value]));
                let odd = quote(&odd.map(ToString::to_string).unwrap_or_default());
                return Err(Error::new(format!(
                    "{what} is declared as {kind}, and an example has `{odd}` for it"
                )));
            }
            _ => types::of_values(values),
        };
        found.ok_or_else(|| Error::new(format!("the values of {what} are of no one type")))
    }

    fn read<'s>(&self, spelled: &'s str) -> Spelled<'s> {
        Spelled::read(spelled, self.has_pointers)
    }
}

/// For each parameter its column, where a table has them in another order. Between columns of one
/// type it is more likely that the solution's author has swapped the names.
fn order_by_name(function: &Declaration, calls: &Calls) -> Option<Vec<usize>> {
    let column_of = |name: &String| calls.names.iter().position(|it| it.as_ref() == Some(name));
    let params = function.params.iter().take(calls.names.len());
    let order: Vec<_> = params.map(|param| column_of(&param.name)).collect::<Option<_>>()?;
    let kinds: Vec<_> = calls.columns().iter().map(|column| types::of_values(column)).collect();
    let is_whole = (0..kinds.len()).all(|column| order.contains(&column));
    (is_whole && order.iter().zip(&kinds).any(|(&from, kind)| kinds[from] != *kind))
        .then_some(order)
}

/// An array that has no declared type may stand for nodes. `own_name` is the solution's for it.
fn untold_kind(param: &Param, own_name: &str, code: &str, statement: &str) -> Result<Type> {
    let Type { base: Base::Int, depth: depth @ 1.. } = param.kind else { return Ok(param.kind) };
    let kinds = [
        (Base::List, r"^(?:head|l\d|list)", r"\.next\b", "(?i)linked.list"),
        (
            Base::Tree,
            r"^(?:root|subRoot|[pq]$|t\d)",
            r"\.(?:left|right)\b",
            r"(?i)\b(?:sub)?tree|\bBST",
        ),
    ];
    for (base, names, links, words) in kinds {
        let (has_links, is_about_them) =
            (regex(links).is_match(code), regex(words).is_match(statement));
        let is_followed = regex(&format!(r"\b{}\??{links}", escape(own_name))).is_match(code);
        if is_followed || (regex(names).is_match(&param.name) && (has_links || is_about_them)) {
            return Ok(Type { base, depth: depth - 1 });
        }
        let is_indexed = regex(&format!(
            r"\b{0}(?:\[|\.length)|(?:\b(?:in|of) |\blen\(){0}\b",
            escape(own_name)
        ))
        .is_match(code);
        if has_links && is_about_them && !is_indexed {
            return Err(Error::new(format!(
                "`{own_name}` could be an array or nodes; keep the site's type hints"
            )));
        }
    }
    Ok(param.kind)
}

//! Tells the function that a site calls from the helpers beside it. A statement does not name it.

use heck::ToSnakeCase;

use crate::error::{Error, Result};
use crate::model::units::count;
use crate::submission::{Declaration, Declarations, SOLUTION_CLASS, is_same_name};

/// `names` are those of the examples' arguments.
pub fn choose<'d>(
    declared: &'d Declarations,
    names: &[Option<String>],
    title: &str,
) -> Result<&'d Declaration> {
    let mut all = declared.callable();
    all.retain(|function| {
        !["main", "__init__"].contains(&&*function.name)
            && function.owner.as_ref() != Some(&function.name)
    });
    let serves = |helper: &Declaration, others: &[&Declaration]| {
        let is_user = |other: &&Declaration| {
            other.name != helper.name
                && declared.calls(other, helper)
                && !declared.calls(helper, other)
        };
        others.iter().any(is_user)
    };
    let has_their_names = |function: &Declaration| {
        let is_same = |(name, param): (&Option<String>, &str)| {
            name.as_ref().is_some_and(|it| is_same_name(it, param))
        };
        names.iter().zip(function.params.iter().map(|param| &*param.name)).all(is_same)
    };

    let fitting: Vec<_> = all.iter().copied().filter(|it| it.takes(names.len())).collect();
    let mut left: Vec<_> = fitting.iter().copied().filter(|it| !serves(it, &fitting)).collect();
    left.retain(|function| has_their_names(function) || !serves(function, &all));
    narrow(&mut left, has_their_names);
    narrow(&mut left, |function| !serves(function, &all));
    // Earlier attempts are kept as `twoSum2` or `twoSumSlow`.
    let attempts = left.clone();
    narrow(&mut left, |function| {
        attempts.iter().all(|other| other.name.starts_with(&function.name))
    });
    let title = title.to_lowercase();
    narrow(&mut left, |function| {
        function.name.to_snake_case().split('_').all(|word| title.contains(word))
    });

    match left[..] {
        [only] => Ok(only),
        [] if all.is_empty() => Err(Error::new(match other_class(declared) {
            Some(class) => {
                format!("they are for a function, and the solution is a class `{class}`")
            }
            None => "no function is found in the solution; check its syntax".to_owned(),
        })),
        [] => {
            let names: Vec<_> = names.iter().flatten().map(String::as_str).collect();
            let wanted = if names.is_empty() {
                "them".to_owned()
            } else {
                format!("({})", names.join(", "))
            };
            Err(Error::new(format!("the solution has no function that takes {wanted}")))
        }
        _ => {
            let names: Vec<_> = left.iter().map(|function| function.name.as_str()).collect();
            let (several, names) = (count(left.len(), "function"), names.join(", "));
            Err(Error::new(format!(
                "the solution has {several} that they could be for: {names}; keep one"
            )))
        }
    }
}

/// The last one with methods, where the site's `Solution` has none.
fn other_class(declared: &Declarations) -> Option<&str> {
    let owners = declared.functions.iter().filter_map(|function| function.owner.as_deref());
    owners.rev().find(|&owner| owner != SOLUTION_CLASS)
}

/// Keeps those that are `preferred`, if there are any.
fn narrow(functions: &mut Vec<&Declaration>, preferred: impl Fn(&Declaration) -> bool) {
    if functions.iter().any(|function| preferred(function)) {
        functions.retain(|function| preferred(function));
    }
}

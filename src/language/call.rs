//! Finds in a source what a driver is to call.

use super::classes::Classes;
use super::function::Function;
use crate::config::Language;
use crate::model::Signature;
use crate::submission::{Declarations, SOLUTION_CLASS, is_same_name};

pub struct Call {
    /// With its names as the source spells them.
    pub signature: Signature,
    pub class: Option<String>,
    /// Where it is defined.
    pub at: usize,
    /// Whether the pattern `definition` found it, which is all that a driver can count on.
    pub is_by_definition: bool,
}

pub fn find(function: &Function, language: &Language, text: &str) -> Option<Call> {
    let declared = Declarations::of(text, language, function.support);
    let mut call = if function.signature.is_design() {
        of_class(function.signature, &declared)?
    } else {
        by_definition(function, language, &declared)
            .or_else(|| by_declaration(function.signature, &declared))?
    };
    if language.classes {
        call.class = Classes::of(&declared.code).around(call.at).map(str::to_owned);
    }
    Some(call)
}

/// Classes other than `Solution` may hold earlier attempts, or a brute force to compare with.
fn by_definition(
    function: &Function,
    language: &Language,
    declared: &Declarations,
) -> Option<Call> {
    let rank = |&at: &usize| match declared.class_around(at) {
        None if !language.classes => 0,
        Some(SOLUTION_CLASS) => 1,
        _ => 2,
    };
    let at = function.find_in(&declared.code).into_iter().min_by_key(rank)?;
    let class = declared.class_around(at).map(str::to_owned);
    Some(Call { signature: function.signature.clone(), class, at, is_by_definition: true })
}

fn by_declaration(signature: &Signature, declared: &Declarations) -> Option<Call> {
    let fitting = declared.callable().into_iter().filter(|function| {
        is_same_name(&function.name, &signature.name) && function.takes(signature.params.len())
    });
    let found = fitting.min_by_key(|function| function.name != signature.name)?;
    Some(Call {
        signature: Signature { name: found.name.clone(), ..signature.clone() },
        class: found.owner.clone(),
        at: found.at,
        is_by_definition: false,
    })
}

fn of_class(signature: &Signature, declared: &Declarations) -> Option<Call> {
    let class = &signature.name;
    let at = declared.methods_of(class).last()?.at;
    let mut spelled = signature.clone();
    for method in &mut spelled.methods {
        if let Some(found) = declared.method(class, &method.name, method.params.len()) {
            method.name.clone_from(&found.name);
        }
    }
    Some(Call { signature: spelled, class: Some(class.clone()), at, is_by_definition: false })
}

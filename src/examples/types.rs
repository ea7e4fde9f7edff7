//! Types, from how a solution spells them and from the values of the examples.

use serde_json::Value;

use super::labelled::regex;
use crate::compare::json;
use crate::model::{Base, Shape, Type};
use crate::submission::identifiers;

/// The words of each base in the built-in languages. In `long int` and `TreeNode | None` the
/// earlier one counts.
const BASES: [(Base, &str); 9] = [
    (Base::Tree, "TreeNode"),
    (Base::List, "ListNode"),
    (Base::String, "string String str"),
    (Base::Char, "char Char Character character byte rune CharArray"),
    (Base::Double, "double Double float Float f64 float64 DoubleArray"),
    (Base::Bool, "bool boolean Boolean BooleanArray"),
    (Base::Long, "long Long ll i64 int64 int64_t LongArray"),
    (Base::Int, "int Int Integer integer i32 IntArray"),
    (Base::Void, "void None Unit"),
];
const ARRAYS: &str = "vector Vec List list ArrayList MutableList Array IntArray LongArray DoubleArray BooleanArray CharArray";
const WRAPPERS: &str = "Optional Option Box Rc RefCell Override";

/// What the spelling of a type tells.
#[derive(Default)]
pub struct Spelled<'s> {
    /// `None` for such as JavaScript's `number`, and for a name of the author's own.
    pub kind: Option<Type>,
    /// A class that is none of ours, such as a graph's `Node`.
    pub foreign: Option<&'s str>,
}

impl<'s> Spelled<'s> {
    /// With `has_pointers`, as in C, a `*` is an array, and one of `char` is a string.
    pub fn read(spelled: &'s str, has_pointers: bool) -> Self {
        let words: Vec<_> = identifiers(spelled).collect();
        let is_in = |list: &str, word: &str| list.split(' ').any(|item| item == word);
        let base = BASES.iter().find(|(_, list)| words.iter().any(|word| is_in(list, word)));
        let base = base.map(|(base, _)| *base).or(words.is_empty().then_some(Base::Void));
        let depth = words.iter().filter(|word| is_in(ARRAYS, word)).count()
            + regex(r"\[\s*\d*\s*\]").find_iter(spelled).count()
            + if has_pointers { spelled.matches('*').count() } else { 0 };
        let is_known = |word: &str| {
            BASES
                .iter()
                .map(|(_, list)| *list)
                .chain([ARRAYS, WRAPPERS])
                .any(|list| is_in(list, word))
        };
        Self {
            kind: base.map(|base| match (base, depth) {
                (Base::Char, 1..) if has_pointers => Type { base: Base::String, depth: depth - 1 },
                _ => Type { base, depth },
            }),
            foreign: words
                .into_iter()
                .find(|word| word.starts_with(char::is_uppercase) && !is_known(word)),
        }
    }
}

pub fn fits(kind: Type, values: &[&Value]) -> bool {
    let shape = Shape::Value(kind);
    values.iter().all(|value| json::check(&shape, &mut value.to_string().as_bytes()).is_ok())
}

/// `declared` if it takes the values. In Python and Go an `int` takes a long too.
pub fn as_declared(declared: Type, values: &[&Value]) -> Option<Type> {
    let wider = (declared.base == Base::Int).then_some(Type { base: Base::Long, ..declared });
    [declared].into_iter().chain(wider).find(|&kind| fits(kind, values))
}

/// The narrowest type that takes them all.
pub fn of_values(values: &[&Value]) -> Option<Type> {
    let depth = values.iter().map(|value| depth_of(value)).max().unwrap_or(0);
    let plain = [Base::Int, Base::Long, Base::Double, Base::Bool, Base::String]
        .map(|base| Type { base, depth });
    let other = match depth.checked_sub(1) {
        Some(depth) => Type { base: Base::Tree, depth },
        None => Type::of(Base::Void),
    };
    plain.into_iter().chain([other]).find(|&kind| fits(kind, values))
}

fn depth_of(value: &Value) -> usize {
    value.as_array().map_or(0, |items| 1 + items.iter().map(depth_of).max().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_s_spelling_gives_the_type() {
        for (spelled, kind) in [
            ("const vector<vector<long long>>& ", "long[][]"),
            ("public List<List<Integer>>", "int[][]"),
            ("char[][] ", "char[][]"),
            ("List[Optional[ListNode]]", "list[]"),
            ("TreeNode | None", "tree"),
            ("&mut Vec<Option<Rc<RefCell<TreeNode>>>>", "tree[]"),
            ("[][]byte", "char[][]"),
            ("Array<IntArray>", "int[][]"),
            ("", "void"),
        ] {
            let read = Spelled::read(spelled, false);
            assert_eq!((read.kind.unwrap().to_string(), read.foreign), (kind.to_owned(), None));
        }
        assert_eq!(Spelled::read("const char* []", true).kind.unwrap().to_string(), "string[]");
        assert_eq!(Spelled::read("vector<Node*>", false).foreign, Some("Node"));
        assert_eq!(Spelled::read("number[]", false).kind, None);
    }
}

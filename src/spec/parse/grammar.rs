//! The grammar of one line. `base` is where that line starts in the spec.

use super::syntax::{
    Bound, Choice, Choices, Declaration, Head, Item, Name, Rule, RuleKind, Shape, Size, Term,
    TermKind, Values,
};
use crate::spec::expr::{Comparison, Operator};
use crate::spec::fault::Span;

pub use lines::line;

const RESERVED: [&str; 11] =
    ["in", "where", "and", "or", "not", "as", "until", "repeat", "if", "else", "let"];

fn arithmetic(operator: Operator, left: Term, right: Term) -> Term {
    let span = left.span.to(right.span);
    Term { span, kind: TermKind::Arithmetic(operator, Box::new([left, right])) }
}

fn in_turn(first: Term, rest: Vec<(Operator, Term)>) -> Term {
    rest.into_iter().fold(first, |left, (operator, right)| arithmetic(operator, left, right))
}

fn joined(mut terms: Vec<Term>, kind: fn(Vec<Term>) -> TermKind) -> Term {
    let span = terms[0].span.to(terms[terms.len() - 1].span);
    if terms.len() == 1 { terms.remove(0) } else { Term { span, kind: kind(terms) } }
}

peg::parser! {
    grammar lines(base: usize) for str {
        pub rule line() -> (Span, Head) = _ head:spanned(<head()>) _ ("#" [_]*)? { head }

        rule _ = quiet!{ [c if c.is_whitespace()]* }
        rule letter() = [c if c.is_alphanumeric() || c == '_']
        rule key(word: &'static str) =
            quiet!{ found:$(letter()+) {? (found == word).then_some(()).ok_or(word) } }
        rule spanned<T>(inner: rule<T>) -> (Span, T) =
            start:position!() it:inner() end:position!() {
                (Span { start: base + start, end: base + end }, it)
            }

        rule head() -> Head
            = key("repeat") _ size:size() until:(_ key("until") _ it:text() { it })? _ ":" {
                Head::Repeat { size, until }
            }
            / key("one") _ key("of") _ ":" { Head::OneOf }
            / key("function") _ name:name() _ "(" _ params:(parameter() ** (_ "," _)) _ ")"
                _ "->" _ result:type_name() {
                Head::Function(Declaration { name, params, result })
            }
            / key("if") _ condition:term() _ ":" { Head::If(condition) }
            / key("else") _ ":" { Head::Else }
            / key("where") _ condition:term() { Head::Where(condition) }
            / key("let") _ name:name() _ "=" _ value:term() rules:rules() {
                Head::Let { name, value, rules }
            }
            / items:items() { Head::Items(items) }

        rule parameter() -> (Name, Name) = name:name() _ ":" _ kind:type_name() { (name, kind) }
        rule type_name() -> Name = it:spanned(<$(letter()+ "[]"*)>) {
            Name { span: it.0, text: it.1.to_owned() }
        }

        // A comma in `100,000` must not start another item.
        rule items() -> Vec<Item> = item() ++ (_ "," !(['0'..='9']*<3> !letter()) _)
        rule item() -> Item = item:spanned(<shape()>) rules:rules() {
            let (span, (shape, sizes)) = item;
            Item { span, shape, sizes, rules }
        }
        rule shape() -> (Shape, Vec<Size>)
            = "(" _ items:items() _ ")" sizes:sizes() { (Shape::Group(items), sizes) }
            / names:(name() ++ _) sizes:sizes() domain:(_ key("in") _ it:domain() { it })? {
                let (graph, choices) = domain.unzip();
                (Shape::Values(Values { names, graph: graph.flatten(), choices }), sizes)
            }
            / word:spanned(<fixed_word()>) {
                let list = vec![Choice::One(word.1)];
                let choices = Some(Choices { span: word.0, list });
                (Shape::Values(Values { names: Vec::new(), graph: None, choices }), Vec::new())
            }
        rule fixed_word() -> Term = &['"' | '-' | '0'..='9'] it:signed() { it }

        rule sizes() -> Vec<Size> = ("[" _ size:size() _ "]" { size })*
        rule size() -> Size =
            start:position!() name:(it:name() _ key("in") _ { it })?
            low:sum() high:(_ ".." _ it:sum() { it })? index:(_ key("as") _ it:name() { it })?
            end:position!() {
                Size { span: Span { start: base + start, end: base + end }, name, low, high, index }
            }

        rule domain() -> (Option<Vec<Name>>, Choices) = graph:graph()? choices:choices() {
            (graph, choices)
        }
        rule graph_noun() = (key("graph") / key("tree")) _ &(letter() / "(") !rule_kind()
        rule graph() -> Vec<Name> =
            words:(!graph_noun() it:name() _ { it })* &graph_noun() noun:name() _ {
                words.into_iter().chain([noun]).collect()
            }
        rule choices() -> Choices = list:spanned(<choice() ++ (_ "|" _)>) {
            Choices { span: list.0, list: list.1 }
        }
        rule choice() -> Choice
            = "[" ranges:character_range()+ "]" { Choice::Alphabet(ranges) }
            / "/" pattern:$(("\\" [_] / "[" ("\\" [_] / [^ ']'])+ "]" / [^ '/'])+) "/" {
                Choice::Pattern(pattern.to_owned())
            }
            / low:sum() high:(_ ".." _ it:sum() { it })? {
                match high {
                    Some(high) => Choice::Range(low, high),
                    None => Choice::One(low),
                }
            }
        rule character() -> char = "\\" it:[_] { it } / [^ ']']
        rule character_range() -> (char, char) = low:character() high:("-" it:character() { it })? {
            (low, high.unwrap_or(low))
        }

        rule rules() -> Vec<Rule> = (_ ("," _)? it:spanned(<rule_kind()>) {
            Rule { span: it.0, kind: it.1 }
        })*
        rule rule_kind() -> RuleKind
            = key("where") _ condition:term() { RuleKind::Where(condition) }
            / key("total") _ bound:bound() _ total:sum() { RuleKind::Total(bound, total) }
            / bound:bound() _ count:sum() _ key("of") _ values:choices() {
                RuleKind::Count(bound, count, values)
            }
            / key("places") _ least:small() most:(".." it:small() { it })? {
                RuleKind::Places(least, most.unwrap_or(least))
            }
            / kind:one_word_rule() !(_ key("in") / "[") { kind }
        rule one_word_rule() -> RuleKind
            = key("distinct") { RuleKind::Distinct }
            / key("sorted") { RuleKind::Sorted }
            / key("descending") { RuleKind::Descending }
            / key("permutation") { RuleKind::Permutation }
        rule bound() -> Bound
            = key("exactly") { Bound::Exactly }
            / key("at") _ key("most") { Bound::AtMost }
            / key("at") _ key("least") { Bound::AtLeast }
        rule small() -> u32 = digits:$(['0'..='9']*<1,2>) {? digits.parse().or(Err("a number")) }

        rule term() -> Term = terms:(all() ++ (_ key("or") _)) { joined(terms, TermKind::Any) }
        rule all() -> Term = terms:(negation() ++ (_ key("and") _)) { joined(terms, TermKind::All) }
        rule negation() -> Term
            = it:spanned(<key("not") _ it:negation() { it }>) {
                Term { span: it.0, kind: TermKind::Not(Box::new(it.1)) }
            }
            / first:sum() rest:(_ comparison:comparison() _ it:sum() { (comparison, it) })* {
                let Some((_, last)) = rest.last() else { return first };
                Term { span: first.span.to(last.span), kind: TermKind::Chain(Box::new(first), rest) }
            }
        rule comparison() -> Comparison
            = "==" { Comparison::Equal }
            / "!=" { Comparison::Unequal }
            / "<=" { Comparison::AtMost }
            / ">=" { Comparison::AtLeast }
            / "<" { Comparison::Less }
            / ">" { Comparison::Greater }
        rule sum() -> Term =
            first:product() rest:(_ operator:adding() _ it:product() { (operator, it) })* {
                in_turn(first, rest)
            }
        rule adding() -> Operator = "+" { Operator::Add } / "-" { Operator::Subtract }
        rule product() -> Term =
            first:signed() rest:(_ operator:multiplying() _ it:signed() { (operator, it) })* {
                in_turn(first, rest)
            }
        rule multiplying() -> Operator
            = "*" { Operator::Multiply }
            / "/" { Operator::Divide }
            / "%" { Operator::Remainder }
        rule signed() -> Term
            = it:spanned(<"-" _ it:power() { it }>) {
                Term { span: it.0, kind: TermKind::Negated(Box::new(it.1)) }
            }
            / power()
        rule power() -> Term = number:atom() exponent:(_ "^" _ it:atom() { (Operator::Power, it) })? {
            in_turn(number, Vec::from_iter(exponent))
        }
        rule atom() -> Term
            = it:spanned(<"(" _ it:term() _ ")" { it }>) { Term { span: it.0, ..it.1 } }
            / it:spanned(<leaf()>) { Term { span: it.0, kind: it.1 } }
        rule leaf() -> TermKind
            = digits:$(digits() ("." digits())? ("e" digits())?) { TermKind::Number(digits.to_owned()) }
            / text:text() { TermKind::Text(text) }
            / name:name() "(" _ arguments:(term() ++ (_ "," _)) _ ")" {
                TermKind::Call(name, arguments)
            }
            / name:name() indices:("[" _ it:term() _ "]" { it })* { TermKind::Name(name, indices) }
        rule digits() = ['0'..='9'] ['0'..='9' | '_']*
        rule text() -> String = "\"" characters:("\\" it:[_] { it } / [^ '"'])* "\"" {
            characters.into_iter().collect()
        }
        rule name() -> Name = !reserved() it:spanned(<$(!['0'..='9'] letter()+)>) {
            Name { span: it.0, text: it.1.to_owned() }
        }
        rule reserved() = word:$(letter()+) {? RESERVED.contains(&word).then_some(()).ok_or("") }
    }
}

//! What a statement's words say of the answers that are right besides the example's.

use super::labelled::regex;
use super::page::{Block, text_of};
use crate::model::{Base, Doubt, Order, Signature};

/// The headings under which a README's author goes on in their own words.
const OWN_WORDS: &str = r"(?i)^\W*(?:my )?(?:solutions?|approach(?:es)?|notes|intuition|idea|editorial|complexity|code)\b|풀이|解法|思路|题解";
/// Each stays within a sentence. The pairs that a solver may "pick in any order" say nothing.
const ANY_ORDER: &str = r"(?:return|output|answer|result)[^.\n]*\bany order|order of (?:the |your )?(?:output|answer|result)[^.\n]*(?:does not|doesn't) matter|任意顺序|순서는? ?(?:상관|무관)[^.\n]*return|return[^.\n]*순서는? ?(?:상관|무관)";
/// Some orders are right, and others are not.
const SOME_ORDERS: &str = r"\bany order,? (?:that|which|such that|so that|as long as|provided)\b";
/// Items that are sets by their name.
const SETS: &str = r"\b(?:return|group)\b[^.\n]*\b(?:subsets|combinations|anagrams|triplets|quadruplets|connections)\b";
const SEVERAL: &str = r"return (?:the index to )?any (?:[^o]|o[^r])|(?:multiple|several|many|more than one) (?:\w+ )?(?:answers|solutions)[^.\n]*\bany\b|any (?:\w+ )?(?:answer|solution)[^.\n]*accepted|custom judge|(?:return|pick|choose)s? (?:an? |the )?random|任意一[个种]|(?:아무거나|어느 것을)[^.\n]*return";
/// In an explanation. Where any order is right, it is about that.
const ANOTHER: &str = r"also (?:an? )?(?:valid|correct|accepted|acceptable) (?:answer|solution|output)|also (?:be )?(?:accepted|considered correct)|another (?:possible|valid|correct|accepted|acceptable) (?:answer|solution|output)";
/// LeetCode takes any order for some of these, and does not say so.
const ALL_OF_THEM: &str = r"\b(?:return|generate|find)\b[^.\n]*\ball\b";
const ORDER_IS_TOLD: &str = r"order|sort";

/// The text that the site wrote. What follows it may speak of any order, of sorting or of all ways.
pub fn site_text(blocks: &[Block]) -> String {
    let own_words = regex(OWN_WORDS);
    let is_own = |block: &Block| matches!(block, Block::Heading(it) if own_words.is_match(it));
    // The first block is the title, which may have any word.
    let end = blocks.iter().skip(1).position(is_own).map_or(blocks.len(), |index| index + 1);
    // A line that starts in lower case goes on with a sentence.
    regex(r"\n([a-z])").replace_all(&text_of(&blocks[..end]), " $1").into_owned()
}

/// The order that counts, and which other answers cannot be judged.
pub fn rules(statement: &str, signature: &Signature) -> (Option<Order>, Option<Doubt>) {
    let statement = statement.to_lowercase();
    let says = |pattern| regex(pattern).is_match(&statement);
    let result = signature.result();
    if result.base == Base::Bool && result.depth == 0 {
        return (None, None);
    }
    if says(SOME_ORDERS) {
        return (None, Some(Doubt::All));
    }
    let order = (result.depth > 0 && says(ANY_ORDER))
        .then(|| if result.depth > 1 && says(SETS) { Order::Nested } else { Order::Any });
    let doubt = if says(SEVERAL) || (order.is_none() && says(ANOTHER)) {
        Some(Doubt::All)
    } else {
        let is_open = result.depth > 0 && says(ALL_OF_THEM) && !says(ORDER_IS_TOLD);
        is_open.then_some(Doubt::Reordered)
    };
    (order, doubt)
}

/// The problems for JavaScript alone, whose examples show what a harness of their own makes of a call.
pub fn is_about_functions(statement: &str) -> bool {
    regex(r"asynchronous function|\bpromises? (?:that|which|resolv)|returns? an? (?:\w+ )?function")
        .is_match(statement)
}

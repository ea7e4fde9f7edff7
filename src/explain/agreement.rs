//! Whether two wrong solutions agree by more than chance.

use std::collections::HashMap;

/// Agreement must be less likely by chance than one in 2 to this power.
const LEAST_BITS: f64 = 12.0;
/// Two programs with one mistake can differ in details, on one case for this many shared failures.
const FAILURES_PER_DIFFERENCE: usize = 10;

/// What a solution does on one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Behaviour {
    Right,
    /// With a digest of the output's words.
    Wrong(u64),
    Crash,
}

/// How a known solution compares with the user's, case by case.
#[derive(Default)]
pub struct Agreement {
    /// On how many cases both behave in each way.
    same: HashMap<Behaviour, usize>,
    pub differences: usize,
}

impl Agreement {
    /// `known` is `None` where it broke a limit.
    pub fn add(&mut self, user: Behaviour, known: Option<Behaviour>) {
        if known == Some(user) {
            *self.same.entry(user).or_default() += 1;
        } else {
            self.differences += 1;
        }
    }

    pub fn cases(&self) -> usize {
        self.same.values().sum::<usize>() + self.differences
    }

    pub fn shared_failures(&self) -> usize {
        self.same.iter().filter(|(it, _)| **it != Behaviour::Right).map(|(_, count)| count).sum()
    }

    /// Whether it could still be a match, if the user's solution fails this many cases in all.
    pub fn is_possible(&self, failures: usize) -> bool {
        self.differences * FAILURES_PER_DIFFERENCE <= failures
    }

    pub fn is_match(&self) -> bool {
        self.is_possible(self.shared_failures()) && self.bits() >= LEAST_BITS
    }

    /// The same behaviours, dealt out to the cases at random, would line up once in 2 to this power.
    /// So two solutions that crash on every case, or always print 0, agree by nothing but chance.
    fn bits(&self) -> f64 {
        let orders = |count: usize| (2..=count).map(|factor| (factor as f64).log2()).sum::<f64>();
        orders(self.same.values().sum()) - self.same.values().map(|&it| orders(it)).sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use super::Behaviour::*;
    use super::*;

    fn is_match(
        right: usize,
        wrong: impl IntoIterator<Item = Behaviour>,
        different: usize,
    ) -> bool {
        let mut agreement = Agreement::default();
        for both in std::iter::repeat_n(Right, right).chain(wrong) {
            agreement.add(both, Some(both));
        }
        (0..different).for_each(|_| agreement.add(Right, Some(Crash)));
        agreement.is_match()
    }

    #[test]
    fn a_few_shared_failures_count_only_among_many_cases() {
        assert!(is_match(85, (1..=3).map(Wrong), 0));
        assert!(!is_match(87, [Wrong(1)], 0));
        assert!(!is_match(2, (1..=3).map(Wrong), 0));
    }

    #[test]
    fn failing_in_one_way_everywhere_tells_nothing() {
        assert!(!is_match(0, [Crash; 88], 0));
        assert!(!is_match(1, [Wrong(0); 87], 0));
        assert!(is_match(0, (0..88).map(Wrong), 0));
    }

    #[test]
    fn differences_must_be_few_beside_the_shared_failures() {
        assert!(is_match(60, (0..20).map(Wrong), 2));
        assert!(!is_match(60, (0..20).map(Wrong), 3));
    }
}

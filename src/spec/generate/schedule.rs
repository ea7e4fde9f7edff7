//! Which input to ask for: in a hunt, for a listed case, and after a failed attempt.

use super::MOST_ITEMS;
use crate::random::Random;
use crate::spec::layout::Layout;

const RUNGS: [u64; 23] = [
    1,
    2,
    3,
    4,
    5,
    6,
    8,
    10,
    13,
    16,
    20,
    30,
    50,
    100,
    300,
    1000,
    3000,
    10_000,
    30_000,
    100_000,
    1_000_000,
    100_000_000,
    1_000_000_000_000,
];
const TINY: u64 = 8;
/// A larger input costs as much as many small ones, so it comes in only some rounds.
const LIGHT: u64 = 100;
const LIGHT_ROUNDS: usize = 7;
/// Only these keep to the extremes of a wish, which a spec may rule out.
const EARLY_ATTEMPTS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wish {
    /// No count is larger, unless the spec demands that.
    pub size: u64,
    pub style: Style,
    /// Whether every count is as large as the size allows, whatever the style.
    pub is_full: bool,
    /// Without one, each list's values are spread in a way of their own.
    pub slant: Option<Slant>,
}

/// The spreads that are most often the worst case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slant {
    /// All values are the greatest, and a tree is a path.
    High,
    /// All are zero, or as near to it as they may be, and a tree is a broom.
    Zero,
    /// They are sorted, and a tree is a path in the order of its vertices.
    Rising,
    /// They are in reverse order, and a tree is a star.
    Falling,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// The other numbers are within the size too, for a brute force that counts up to them.
    Modest,
    /// They are from their whole ranges.
    Wide,
    /// And every count is as large as it may be.
    Largest,
}

impl Wish {
    pub const LARGEST: Self = Self::new(u64::MAX, Style::Largest);

    pub const fn new(size: u64, style: Style) -> Self {
        Self { size, style, is_full: false, slant: None }
    }

    /// Later attempts stray further from the wish, in both directions. None is above `largest`.
    pub(super) fn for_attempt(self, attempt: u32, largest: u64) -> Self {
        let (stray, size) = (attempt / 8, self.size.min(largest));
        let size = if stray == 0 || attempt.is_multiple_of(2) {
            size.saturating_add(u64::from(stray) + ((1 << stray) >> 6))
        } else {
            size.min(MOST_ITEMS as u64) >> stray
        };
        let is_early = attempt < EARLY_ATTEMPTS;
        let style = match self.style {
            Style::Largest if !is_early => Style::Wide,
            Style::Modest if stray >= 3 && attempt % 4 >= 2 => Style::Wide,
            style => style,
        };
        Self {
            size: size.clamp(1, largest),
            style,
            is_full: self.is_full && is_early,
            slant: self.slant.filter(|_| is_early),
        }
    }
}

/// The wishes of a hunt, from small to large and then again.
pub struct Schedule {
    /// One round through all sizes, and then some through the light ones.
    wishes: Vec<Wish>,
    first_round: usize,
    sizes: Vec<u64>,
}

impl Schedule {
    pub fn new(layout: &Layout, largest: u64) -> Self {
        let extents = layout.fields.iter().filter_map(|field| field.extent);
        let widest = extents.map(|(low, high)| low.saturating_abs().max(high)).max().unwrap_or(0);
        let has_words = layout.fields.iter().any(|field| field.sorts().words);
        let top = widest.max(if has_words { LIGHT.into() } else { 1 }).min(largest.into());
        let sizes: Vec<_> = RUNGS.into_iter().filter(|&size| i128::from(size) < top).collect();
        let lengths = layout.lists.iter().flat_map(|list| &list.extents).map(|&(_, most)| most);
        let longest = lengths.max().unwrap_or(0);
        let is_light = |size: u64| size <= LIGHT || longest <= LIGHT.into();

        let mut round = Vec::new();
        for &size in &sizes {
            let styles = [Style::Modest, Style::Modest, Style::Wide, Style::Wide];
            let styles = if size <= TINY { &styles[..] } else { &styles[1..3] };
            round.extend(styles.iter().map(|&style| Wish::new(size, style)));
        }
        let styles = [Style::Modest, Style::Wide, Style::Wide, Style::Largest];
        round.extend(styles.map(|style| Wish::new(largest, style)));
        let light: Vec<_> = round.iter().copied().filter(|wish| is_light(wish.size)).collect();
        // A brute force must be seen to time out at one size, before it overflows at the next.
        for wish in round.iter_mut().filter(|wish| wish.size > TINY && wish.style == Style::Modest)
        {
            wish.is_full = true;
        }
        let slanted = |slant| Wish { slant: Some(slant), ..Wish::new(largest, Style::Largest) };
        round.extend([Slant::Rising, Slant::Falling, Slant::Zero, Slant::High].map(slanted));
        Self {
            first_round: round.len(),
            wishes: [round, light.repeat(LIGHT_ROUNDS)].concat(),
            sizes,
        }
    }

    /// Even a hunt of few `runs` reaches the largest size.
    pub fn wish(&self, run: usize, runs: Option<usize>) -> Wish {
        match runs {
            Some(runs @ 2..) if run < runs && runs < self.first_round => {
                self.wishes[run * (self.first_round - 1) / (runs - 1)]
            }
            _ => self.wishes[run % self.wishes.len()],
        }
    }

    /// One round, from small to large.
    pub fn round(&self) -> &[Wish] {
        &self.wishes[..self.first_round]
    }

    /// For a listed case that is given no size.
    pub fn any_wish(&self, seed: u64) -> Wish {
        let mut random = Random::new(seed, usize::MAX);
        // Tiny inputs are so few that two seeds would give the same.
        let sizes: Vec<_> = self.sizes.iter().copied().skip(2).chain([u64::MAX]).collect();
        let style = if random.one_in(3) { Style::Modest } else { Style::Wide };
        if seed.is_multiple_of(5) { Wish::LARGEST } else { Wish::new(random.pick(&sizes), style) }
    }
}

//! How the values of one list are spread. Uniform values hardly ever tie, or reach an end.

use crate::random::Random;

/// The keys to draw from. Both ends count.
#[derive(Clone, Copy)]
pub struct Window {
    pub low: i128,
    pub high: i128,
}

#[derive(Clone, Copy)]
pub enum Mood {
    Uniform,
    /// The ends, zero and their neighbours.
    Edges,
    Same(Spot),
    /// All but a few are the same.
    Mostly(Spot),
    Few([Spot; 3]),
    Periodic([Spot; 3], usize),
    /// Within this distance of the spot.
    Near(Spot, i128),
    Between(Spot, Spot),
    /// Of every magnitude, with powers of two and ten among them.
    Scales,
    Rising,
    Falling,
}

/// A place in any window.
#[derive(Clone, Copy)]
pub enum Spot {
    Low,
    High,
    Origin,
    /// In 2^32nds of the way up.
    Part(u32),
}

impl Window {
    /// The key nearest to zero.
    pub fn origin(self) -> i128 {
        0.clamp(self.low, self.high)
    }

    pub fn width(self) -> i128 {
        self.high - self.low + 1
    }

    pub fn around(self, centre: i128, distance: i128) -> Self {
        let (low, high) = (centre.saturating_sub(distance), centre.saturating_add(distance));
        Self { low: self.clamp(low), high: self.clamp(high) }
    }

    pub fn clamp(self, key: i128) -> i128 {
        key.clamp(self.low, self.high)
    }

    pub fn any(self, random: &mut Random) -> i128 {
        random.between(self.low, self.high)
    }

    fn at(self, spot: Spot) -> i128 {
        match spot {
            Spot::Low => self.low,
            Spot::High => self.high,
            Spot::Origin => self.origin(),
            Spot::Part(part) => {
                let (width, part) = (self.width(), i128::from(part));
                self.low + (width >> 32) * part + (((width & 0xffff_ffff) * part) >> 32)
            }
        }
    }
}

impl Spot {
    fn any(random: &mut Random) -> Self {
        let part = Self::Part(random.next() as u32);
        random.pick(&[Self::Low, Self::High, Self::High, Self::Origin, part, part, part])
    }
}

impl Mood {
    pub fn for_list(random: &mut Random) -> Self {
        let spots = [Spot::any(random), Spot::any(random), Spot::any(random)];
        match random.below(24) {
            0..=7 => Self::Uniform,
            8 | 9 => Self::Edges,
            10 | 11 => Self::Same(spots[0]),
            12 | 13 => Self::Mostly(spots[0]),
            14 | 15 => Self::Few(spots),
            16 => Self::Periodic(spots, 2 + random.below(2)),
            17 | 18 => Self::Near(spots[0], random.pick(&[1, 2, 5])),
            19 => Self::Between(Spot::Low, Spot::Origin),
            20 => Self::Between(spots[0], spots[1]),
            21 => Self::Scales,
            22 => Self::Rising,
            _ => Self::Falling,
        }
    }

    /// For one value, or for another try at one.
    pub fn for_value(random: &mut Random) -> Self {
        let near = Self::Near(Spot::any(random), 3);
        random.pick(&[
            Self::Uniform,
            Self::Uniform,
            Self::Uniform,
            Self::Uniform,
            Self::Edges,
            Self::Edges,
            Self::Scales,
            near,
        ])
    }

    /// The key of the item at `index` among `items`.
    pub fn draw(self, window: Window, index: usize, items: usize, random: &mut Random) -> i128 {
        let along = |index: usize, random: &mut Random| {
            let part = ((index as u128) << 32 | u128::from(random.next() as u32))
                / items.max(index + 1) as u128;
            window.at(Spot::Part(part as u32))
        };
        match self {
            Self::Uniform => window.any(random),
            Self::Edges => {
                let spot =
                    random.pick(&[Spot::Low, Spot::Low, Spot::High, Spot::High, Spot::Origin]);
                window.clamp(window.at(spot) + random.pick(&[0, 0, 0, 0, 1, -1]))
            }
            Self::Mostly(_) if random.one_in(items.isqrt().max(4)) => window.any(random),
            Self::Same(spot) | Self::Mostly(spot) => window.at(spot),
            Self::Few(spots) => window.at(random.pick(&spots)),
            Self::Periodic(spots, period) => window.at(spots[index % period]),
            Self::Near(spot, distance) => window.around(window.at(spot), distance).any(random),
            Self::Between(one, other) => {
                let (one, other) = (window.at(one), window.at(other));
                random.between(one.min(other), one.max(other))
            }
            Self::Scales => at_any_scale(window, random),
            Self::Rising => along(index, random),
            Self::Falling => along(items.saturating_sub(index + 1), random),
        }
    }
}

fn at_any_scale(window: Window, random: &mut Random) -> i128 {
    let base: i128 = random.pick(&[2, 2, 10]);
    let power = base.pow(random.below(window.width().ilog(base) as usize + 1) as u32);
    if random.one_in(3) {
        let sign = if window.low < 0 { random.pick(&[1, -1]) } else { 1 };
        return window.clamp(sign * power + random.between(-1, 1));
    }
    window.around(window.origin(), power).any(random)
}

//! Times and sizes, as people type and read them.
//!
//! The errors have no subject, which the caller adds with `Error::about`.

use std::time::Duration;

use crate::error::{Error, Result};

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

pub const LONGEST_TIME: Duration = Duration::from_secs(3600);
pub const LARGEST_SIZE: u64 = 1024 * GIB;

/// A time limit: from 1 ms to an hour.
pub fn parse_time_limit(text: &str) -> Result<Duration> {
    match parse_time(text)? {
        time if time >= Duration::from_millis(1) => Ok(time),
        _ => Err(Error::new("is too short for any program")
            .help("write \"1ms\" or more, such as \"2s\"")),
    }
}

pub fn parse_time(text: &str) -> Result<Duration> {
    let (number, unit) = split(text, "\"2s\" or \"500ms\"")?;
    let seconds = match unit.as_str() {
        "ms" | "msec" | "millisecond" | "milliseconds" => number / 1000.0,
        "s" | "sec" | "secs" | "second" | "seconds" | "초" => number,
        "m" | "min" | "minute" | "minutes" => number * 60.0,
        "" if number >= 100.0 => {
            let fix = format!("write \"{}s\" or \"{number}ms\"", number / 1000.0);
            return Err(Error::new("has no unit").help(fix));
        }
        "" => {
            let fix = format!("write \"{number}s\" or \"{}ms\"", number * 1000.0);
            return Err(Error::new("has no unit").help(fix));
        }
        _ => {
            return Err(
                Error::new(format!("has the unknown unit `{unit}`")).help("use ms, s or min")
            );
        }
    };
    Duration::try_from_secs_f64(seconds)
        .ok()
        .filter(|time| *time <= LONGEST_TIME)
        .ok_or_else(|| Error::new("is longer than an hour").help("write a time such as \"2s\""))
}

pub fn parse_memory_limit(text: &str) -> Result<u64> {
    match parse_size(text)? {
        bytes if bytes >= MIB => Ok(bytes),
        _ => {
            Err(Error::new("is too small for any program").help("write a size such as \"512MiB\""))
        }
    }
}

pub fn parse_size_limit(text: &str) -> Result<u64> {
    match parse_size(text)? {
        0 => Err(Error::new("is zero").help("write a size such as \"64MiB\"")),
        bytes => Ok(bytes),
    }
}

/// MB means MiB, as it does on every online judge.
pub fn parse_size(text: &str) -> Result<u64> {
    let (number, unit) = split(text, "\"512MiB\"")?;
    let scale = match unit.as_str() {
        "b" | "byte" | "bytes" => 1,
        "k" | "kb" | "kib" | "kilobytes" => KIB,
        "m" | "mb" | "mib" | "megabytes" => MIB,
        "g" | "gb" | "gib" | "gigabytes" => GIB,
        "" => return Err(Error::new("has no unit").help(format!("write \"{number}MiB\""))),
        _ => {
            return Err(
                Error::new(format!("has the unknown unit `{unit}`")).help("use KiB, MiB or GiB")
            );
        }
    };
    match number * scale as f64 {
        bytes if bytes <= LARGEST_SIZE as f64 => Ok(bytes.round() as u64),
        _ => Err(Error::new("is larger than 1024 GiB").help("write a size such as \"512MiB\"")),
    }
}

pub fn check_tolerance(tolerance: f64) -> Result<f64> {
    if tolerance.is_finite() && tolerance >= 0.0 {
        Ok(tolerance)
    } else {
        Err(Error::new("is not a number from 0 up").help("write a small number such as 1e-6"))
    }
}

fn split(text: &str, example: &str) -> Result<(f64, String)> {
    let text = text.trim();
    let end = text.find(|c: char| c.is_alphabetic() || c.is_whitespace()).unwrap_or(text.len());
    match text[..end].parse::<f64>() {
        Ok(number) if number >= 0.0 => Ok((number, text[end..].trim().to_lowercase())),
        Ok(_) => Err(Error::new("is negative").help(format!("write {example}"))),
        Err(_) => Err(Error::new("is not a number with a unit").help(format!("write {example}"))),
    }
}

pub fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

pub fn show_time(time: Duration) -> String {
    show_millis(millis(time))
}

pub fn show_millis(millis: f64) -> String {
    match millis {
        ..0.95 => format!("{millis:.1} ms"),
        ..999.5 => format!("{millis:.0} ms"),
        _ => format!("{} s", (millis / 10.0).round() / 100.0),
    }
}

pub fn show_size(bytes: u64) -> String {
    let (scale, unit) = match bytes {
        ..KIB => (1, "B"),
        KIB..MIB => (KIB, "KiB"),
        _ => (MIB, "MiB"),
    };
    format!("{} {unit}", (bytes as f64 / scale as f64 * 10.0).round() / 10.0)
}

/// To six decimals, so that three thirds are a whole.
pub fn round_points(points: f64) -> f64 {
    if points.abs() < 1e9 { (points * 1e6).round() / 1e6 + 0.0 } else { points }
}

/// To two decimals, unless that would make it look whole.
pub fn show_points(points: f64) -> String {
    let short = (points * 100.0).round() / 100.0;
    round_points(if short.fract() == 0.0 { points } else { short }).to_string()
}

pub fn check_points(points: f64) -> Result<f64> {
    match points {
        0.0..=1e9 => Ok(points),
        _ => Err(Error::new("is out of range").help("write a number from 0 to 1000000000")),
    }
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn limits_are_read_as_people_type_them() {
        for text in ["1s", "1 s", "1000ms", " 1000 MS ", "1.0 sec", "1 초", "1\u{a0}s"] {
            assert_eq!(parse_time_limit(text).unwrap(), Duration::from_secs(1), "{text}");
        }
        for text in ["512MiB", "512 MB", "512mb", "512M", "0.5 GB", "524288 KB"] {
            assert_eq!(parse_memory_limit(text).unwrap(), 512 * MIB, "{text}");
        }
    }

    #[test]
    fn zero_absurd_and_bare_limits_are_refused() {
        for text in ["0s", "-1s", "1000", "", "s", "nan s", "inf", "1e99s", "1,5s", "99999s"] {
            assert!(parse_time_limit(text).is_err(), "{text}");
        }
        for text in ["0MB", "512", "512 B", "9999999 GB", "1 parsec"] {
            assert!(parse_memory_limit(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_limit_is_in_range_or_refused_with_a_fix(text in "[-+0-9. ]{0,24}(ms|s|MB|g|e9|\\PC)?") {
            match parse_time_limit(&text) {
                Ok(time) => prop_assert!(!time.is_zero() && time <= LONGEST_TIME),
                Err(error) => prop_assert!(!error.help.is_empty()),
            }
            match parse_memory_limit(&text) {
                Ok(bytes) => prop_assert!((MIB..=LARGEST_SIZE).contains(&bytes)),
                Err(error) => prop_assert!(!error.help.is_empty()),
            }
        }

        #[test]
        fn whole_units_are_exact(number in 1..1_000_000u64, gap in " ?") {
            let time = parse_time_limit(&format!("{number}{gap}ms")).unwrap();
            prop_assert_eq!(time, Duration::from_millis(number));
            prop_assert_eq!(parse_size(&show_size(number * MIB)).unwrap(), number * MIB);
        }
    }
}

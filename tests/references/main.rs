//! Tests the programs that come with each bundled problem: its reference, generator and validator.

mod moving_carts;
mod surveillance;
mod teen_shark;

use std::collections::HashSet;
use std::fmt::Debug;

type Generator = fn(&[&str]) -> Option<String>;
type Validator = fn(&[u8]) -> Result<(), String>;

const MAX_SIZE: u64 = 8;

/// `count` inputs, of every size in turn.
fn generated(generate: Generator, count: u64) -> impl Iterator<Item = String> {
    (0..count).map(move |seed| {
        let size = 1 + seed % MAX_SIZE;
        generate(&["random", &seed.to_string(), &size.to_string()]).unwrap()
    })
}

fn numbers(input: &str) -> Vec<i32> {
    let tokens = input.split(|symbol: char| !symbol.is_ascii_digit());
    tokens.filter_map(|token| token.parse().ok()).collect()
}

#[track_caller]
fn assert_rejected<T: Debug>(input: impl Debug, result: Result<T, String>, expected: &str) {
    match result {
        Ok(value) => panic!("{input:?} was accepted, giving {value:?}"),
        Err(message) => {
            assert!(message.contains(expected), "{input:?} gave {message:?}, not {expected:?}");
            assert!(!message.contains('\n'), "{message:?} is not one line");
        }
    }
}

fn check_generator(generate: Generator, validate: Validator) {
    let inputs: Vec<String> = generated(generate, 4000).collect();
    for input in &inputs {
        assert_eq!(validate(input.as_bytes()), Ok(()), "{input}");
    }
    let distinct = inputs.iter().collect::<HashSet<_>>().len();
    assert!(distinct > inputs.len() / 2, "only {distinct} distinct inputs");

    assert!(generate(&["random", &u64::MAX.to_string(), "8"]).is_some());
    let nonsense: [&[&str]; 5] = [
        &[],
        &["other", "1", "1"],
        &["random", "-1", "1"],
        &["random", "1", "0"],
        &["random", "1", "9"],
    ];
    for args in nonsense {
        assert_eq!(generate(args), None, "{args:?}");
    }
}

/// Cuts `valid` short at every byte, and spoils every byte. Each result must be refused with a line number.
fn check_damage_is_located(validate: Validator, valid: &str) {
    assert_eq!(validate(valid.as_bytes()), Ok(()));
    for at in 0..valid.len() {
        let cut = &valid[..at];
        let line = format!("line {}: ", 1 + cut.matches('\n').count());
        assert_rejected(cut, validate(cut.as_bytes()), &line);
        for byte in [0, b'-', b'x', 0xff] {
            let mut spoiled = valid.as_bytes().to_vec();
            spoiled[at] = byte;
            assert_rejected(&spoiled, validate(&spoiled), &line);
        }
    }
}

//! The end of a conversation, kept to be shown with a failure.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard};

use crate::text;

const SHOWN_LINES: usize = 12;
/// Of each turn.
const KEPT_BYTES: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Program,
    Interactor,
}

/// Both relays write to it.
#[derive(Default)]
pub struct Transcript(Mutex<Turns>);

#[derive(Default)]
struct Turns {
    latest: VecDeque<(Speaker, Vec<u8>)>,
    messages: u32,
}

impl Transcript {
    pub fn record(&self, speaker: Speaker, bytes: &[u8]) {
        let mut turns = self.lock();
        turns.messages = turns.messages.saturating_add(1);
        if turns.latest.back().is_none_or(|(last, _)| *last != speaker) {
            turns.latest.push_back((speaker, Vec::new()));
        }
        if let Some((_, said)) = turns.latest.back_mut() {
            said.extend(bytes);
            said.drain(..said.len().saturating_sub(KEPT_BYTES));
        }
        if turns.latest.len() > SHOWN_LINES + 1 {
            turns.latest.pop_front();
        }
    }

    pub fn messages(&self) -> u32 {
        self.lock().messages
    }

    /// The last lines: `>` from the program, and `<` from the interactor.
    pub fn end(&self) -> String {
        let mut whole = String::new();
        for (speaker, said) in &self.lock().latest {
            let sign = if *speaker == Speaker::Program { '>' } else { '<' };
            whole.extend(
                text::escape_invalid(text::without_cut_start(said))
                    .lines()
                    .map(|line| format!("{sign} {line}\n")),
            );
        }
        text::last_lines(&whole, SHOWN_LINES)
    }

    fn lock(&self) -> MutexGuard<'_, Turns> {
        self.0.lock().expect("no holder of the lock panics")
    }
}

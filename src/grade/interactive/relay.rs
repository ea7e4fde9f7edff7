//! Hands what one side of a conversation prints to the other.

use std::time::{Duration, Instant};

use super::line::Line;
use crate::error::Result;
use crate::process::{Outcome, Running};

/// How the program or the interactor ended.
pub struct Party {
    pub outcome: Outcome,
    pub ended: Instant,
    /// The other side stopped reading while this one still had much to say.
    pub jammed: bool,
}

/// Relays until `from` ends, and only then closes the pipe. With a `hang_up` time, it also closes
/// the pipe that long after `from` has closed its output and lived on.
pub fn relay(
    mut from: Running,
    mut to: Line,
    hang_up: Option<Duration>,
    overhear: impl Fn(&[u8]),
) -> Result<Party> {
    let mut buffer = vec![0; 64 * 1024];
    let mut closed_at = None;
    loop {
        match (from.read_briefly(&mut buffer)?, hang_up) {
            (Some(0), _) => break,
            (Some(length), _) => {
                overhear(&buffer[..length]);
                // With words lost, nothing that either side does from here could be judged.
                if to.send(&buffer[..length]).is_err() {
                    from.mark_blocked();
                }
            }
            (None, Some(delay)) if from.has_closed_output() => {
                if closed_at.get_or_insert_with(Instant::now).elapsed() > delay {
                    to.close();
                }
            }
            (None, _) => {}
        }
    }
    let outcome = from.finish()?;
    Ok(Party { outcome, ended: Instant::now(), jammed: to.is_jammed() })
}

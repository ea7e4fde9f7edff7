//! Puts a compiler's complaints about a driver in terms of the user's own file.

/// Where the function is, and what it should be.
#[derive(Debug)]
pub struct Blame {
    /// The names of the copy and of the driver, as the compiler knows them.
    source: String,
    driver: String,
    signature: String,
    definition_line: usize,
    unclosed_line: Option<usize>,
}

impl Blame {
    /// `code` has its comments and strings blanked, and defines the function at `at`.
    pub fn new(source: &str, driver: &str, signature: &str, code: &str, at: usize) -> Self {
        let line_of = |at: usize| code[..at].matches('\n').count() + 1;
        let mut open = Vec::new();
        for (at, brace) in code.match_indices(['{', '}']) {
            if brace == "{" {
                open.push(at);
            } else {
                open.pop();
            }
        }
        Self {
            source: source.to_owned(),
            driver: driver.to_owned(),
            signature: signature.to_owned(),
            definition_line: line_of(at),
            unclosed_line: open.pop().map(line_of),
        }
    }

    /// `None` when the compiler's message is about the user's own code already.
    pub fn explain(&self, message: &str) -> Option<String> {
        let Self { source, driver, signature, definition_line, .. } = self;
        // An open brace swallows the driver, and every error is then reported there.
        let is_past_the_end = message.contains(driver) || message.contains("end of input");
        if let Some(line) = self.unclosed_line.filter(|_| is_past_the_end) {
            return Some(format!("{source}:{line}: error: the `{{` on this line is never closed"));
        }
        let from_error: Vec<_> =
            message.lines().skip_while(|line| !line.contains("error")).collect();
        let first_place =
            from_error.iter().find(|line| line.contains(source) || line.contains(driver))?;
        if !first_place.contains(driver) {
            return None;
        }
        let mut explained =
            format!("{source}:{definition_line}: error: the function must be `{signature}`");
        if let Some((_, after_error)) = from_error[0].split_once("error")
            && let Some((_, cause)) = after_error.split_once(": ")
        {
            explained += &format!("\n  the call fails with: {cause}");
        }
        Some(explained)
    }
}

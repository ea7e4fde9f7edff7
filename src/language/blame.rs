//! Puts a compiler's complaints about a driver in terms of the user's own file.

/// Where the function is, and what it should be.
#[derive(Debug)]
pub struct Blame {
    /// The names of the copy and of the driver, as the compiler knows them.
    source: String,
    driver: String,
    wanted: String,
    definition_line: usize,
    unclosed_line: Option<usize>,
}

impl Blame {
    /// `code` has its comments and strings blanked, and defines the function at `at`.
    pub fn new((source, driver): (String, String), wanted: &str, code: &str, at: usize) -> Self {
        let line_of = |at: usize| code[..at].matches('\n').count() + 1;
        let mut open = Vec::new();
        for (at, brace) in code.match_indices(['{', '}']) {
            if brace == "{" {
                open.push(at);
            } else {
                open.pop();
            }
        }
        let (definition_line, unclosed_line) = (line_of(at), open.pop().map(line_of));
        Self { source, driver, wanted: wanted.to_owned(), definition_line, unclosed_line }
    }

    /// `None` when the compiler's message is about the user's own code already.
    pub fn explain(&self, message: &str) -> Option<String> {
        let Self { source, driver, wanted, definition_line, .. } = self;
        // An open brace swallows the driver, and every error is then reported there.
        let is_past_the_end = message.contains(driver) || message.contains("end of input");
        if let Some(line) = self.unclosed_line.filter(|_| is_past_the_end) {
            return Some(format!("{source}:{line}: error: the `{{` on this line is never closed"));
        }
        let from_error = message.lines().skip_while(|line| !line.contains("error"));
        let first_place =
            from_error.clone().find(|it| it.contains(source) || it.contains(driver))?;
        first_place.contains(driver).then(|| {
            let error =
                from_error.take(1).filter_map(|line| line.split_once("error")?.1.split_once(": "));
            let cause: String =
                error.map(|(_, cause)| format!("\n  the call fails with: {cause}")).collect();
            format!("{source}:{definition_line}: error: the function must be `{wanted}`{cause}")
        })
    }
}

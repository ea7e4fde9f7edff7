use std::fmt;
use std::process::Output;

use serde_json::Value;

/// What a command did. Each assertion shows all of it when it fails.
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("judge prints UTF-8 only");
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let stdout = &self.stdout[..self.stdout.floor_char_boundary(4000)];
        write!(f, "exit {:?}\n--- stdout\n{stdout}\n--- stderr\n{}", self.code, self.stderr)
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "wanted {text:?}: {self}"
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "found {text:?}: {self}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self}"))
    }

    /// The first line that starts with `label`, such as "help:", without that.
    #[track_caller]
    pub fn line_after(&self, label: &str) -> String {
        let mut lines = self.stderr.lines().chain(self.stdout.lines());
        let rest = lines.find_map(|line| line.trim_start().strip_prefix(label));
        rest.unwrap_or_else(|| panic!("no {label:?}: {self}")).trim().to_owned()
    }

    /// A field of every submission, as text.
    #[track_caller]
    pub fn each(&self, field: &str) -> Vec<String> {
        texts(&self.json()["submissions"], field)
    }

    /// A field of every case of the first submission, as text.
    #[track_caller]
    pub fn each_case(&self, field: &str) -> Vec<String> {
        texts(&self.json()["submissions"][0]["cases"], field)
    }

    /// The submissions get these verdicts in this order, with the exit code that follows.
    #[track_caller]
    pub fn gives(self, verdicts: &[&str]) -> Self {
        assert_eq!(self.each("verdict"), verdicts, "{self}");
        let failed = verdicts.iter().any(|verdict| *verdict != "AC");
        self.exits(if verdicts.contains(&"JE") { 2 } else { i32::from(failed) })
    }

    /// The first submission gets `score` of `max_score`.
    #[track_caller]
    pub fn scores(self, score: f64, max_score: impl Into<Option<f64>>) -> Self {
        let result = &self.json()["submissions"][0];
        let got = (result["score"].as_f64(), result["max_score"].as_f64());
        assert_eq!(got, (Some(score), max_score.into()), "{self}");
        self
    }

    /// The first submission's subtasks are these, such as "small 30 AC, large 0 TLE".
    #[track_caller]
    pub fn has_subtasks(self, wanted: &str) -> Self {
        let words = |subtask: &Value| {
            let [name, verdict] = ["name", "verdict"].map(|key| subtask[key].as_str().unwrap());
            format!("{name} {} {verdict}", subtask["score"].as_f64().unwrap())
        };
        let json = self.json();
        let subtasks = json["submissions"][0]["subtasks"].as_array();
        let got: Vec<_> = subtasks.unwrap_or_else(|| panic!("{self}")).iter().map(words).collect();
        assert_eq!(got.join(", "), wanted, "{self}");
        self
    }

    #[track_caller]
    pub fn passes(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn fails_with(self, verdict: &str) -> Self {
        self.gives(&[verdict])
    }
}

fn texts(items: &Value, field: &str) -> Vec<String> {
    let text =
        |item: &Value| item[field].as_str().map_or_else(|| item[field].to_string(), str::to_owned);
    items.as_array().into_iter().flatten().map(text).collect()
}

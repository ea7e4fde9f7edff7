//! The little LaTeX that statements use, as text. What is not known here is left as it is written.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

/// Patterns and their Markdown, applied in order.
const PROSE: [(&str, &str); 18] = [
    (r"(?m)^[ \t]*%.*\n?|([^\\])%.*", "$1"),
    (r"(?m)^[ \t]+", ""),
    (r"\\\(\s*|\s*\\\)", "$$"),
    (r"``|''", "\""),
    (r"(?s)\\begin\{verbatim\}(.*?)\\end\{verbatim\}", "\n```$1```\n"),
    (r"\\illustration\{[^{}]*\}\{([^{}]*)\}\{(?:[^{}]|\{[^{}]*\})*\}", "[picture: $1]\n\n"),
    (r"\\includegraphics(?:\[[^\]]*\])?\{([^{}]*)\}", "[picture: $1]\n"),
    (r"\\(?:emph|textit)\{([^{}]*)\}", "*$1*"),
    (r"\\textbf\{([^{}]*)\}", "**$1**"),
    (r"\\(?:texttt|caption|url)\{([^{}]*)\}", "$1"),
    (r"\\problemname\{(.*)\}", "\n# $1\n"),
    (r"\\(?:sub)*section\*?\{([^{}]*)\}", "\n## $1\n"),
    (r"\\begin\{(Input|Output|Interaction)\}", "\n## $1\n"),
    (r"\\item\s*", "\n- "),
    (
        r"\\(?:begin|end)\{(?:itemize|enumerate|center|figure|Input|Output|Interaction)\}(?:\[[^\]]*\])?",
        "\n",
    ),
    (r"\\(?:label\{[^{}]*\}|centering|noindent|medskip|bigskip|smallskip)", ""),
    (r"\\l?dots\b(?:\{\})?", "…"),
    (r"~|\\,", " "),
];

const SYMBOLS: [(&str, &str); 25] = [
    ("le", "≤"),
    ("leq", "≤"),
    ("ge", "≥"),
    ("geq", "≥"),
    ("ne", "≠"),
    ("neq", "≠"),
    ("lt", "<"),
    ("gt", ">"),
    ("times", "×"),
    ("cdot", "·"),
    ("dots", "…"),
    ("ldots", "…"),
    ("cdots", "…"),
    ("pm", "±"),
    ("in", "∈"),
    ("to", "→"),
    ("sum", "Σ"),
    ("pi", "π"),
    ("ell", "ℓ"),
    ("infty", "∞"),
    ("lfloor", "⌊"),
    ("rfloor", "⌋"),
    ("bmod", "mod"),
    ("left", ""),
    ("right", ""),
];

pub fn to_markdown(tex: &str) -> String {
    let prose = PROSE.iter().fold(tex.to_owned(), |text, (pattern, markdown)| {
        regex(pattern).replace_all(&text, *markdown).into_owned()
    });
    let tabular = regex(r"(?s)\\begin\{tabular\}\{(?:[^{}]|\{[^{}]*\})*\}(.*?)\\end\{tabular\}");
    tabular.replace_all(&prose, |found: &Captures| table(&found[1])).into_owned()
}

/// Its first row is taken for the headings.
fn table(tabular: &str) -> String {
    let tabular = tabular.replace(r"\hline", "").replace('\n', " ").replace('|', r"\|");
    let rows = tabular.split(r"\\").filter(|row| !row.trim().is_empty());
    let mut lines: Vec<_> = rows.map(|row| format!("|{}|", row.replace('&', "|"))).collect();
    let columns = tabular.split(r"\\").next().unwrap_or_default().split('&').count();
    lines.insert(lines.len().min(1), format!("|{}", "-|".repeat(columns)));
    format!("\n\n{}\n\n", lines.join("\n"))
}

pub fn spell_math(formula: &str) -> String {
    static TEXT_OR_SPACE: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"\\(?:text|texttt|mathrm|mathit|operatorname)\{([^{}]*)\}|\\([,; ])")
    });
    static COMMAND: LazyLock<Regex> = LazyLock::new(|| regex(r"\\([a-zA-Z]+)"));
    // Braces around one number or letter only group it for LaTeX.
    static GROUP: LazyLock<Regex> = LazyLock::new(|| regex(r"([_^])\{(-?\d+|\w)\}"));

    let plain = TEXT_OR_SPACE.replace_all(formula, |found: &Captures| {
        found.get(1).map_or(" ", |words| words.as_str()).to_owned()
    });
    let spelled = COMMAND.replace_all(&plain, |command: &Captures| {
        let known = SYMBOLS.iter().find(|(name, _)| *name == &command[1]);
        known.map_or(&command[0], |(_, symbol)| symbol).to_owned()
    });
    GROUP.replace_all(&spelled, "$1$2").into_owned()
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

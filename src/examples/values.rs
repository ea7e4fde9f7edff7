//! The values in a statement, which are JSON as people write it.

use serde_json::Value;

use crate::text::contains_any;

/// The value at the start of `text`, and what follows it.
pub fn take(text: &str) -> Option<(Value, &str)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    if let Some(Ok(value)) = values.next() {
        return Some((value, &text[values.byte_offset()..]));
    }
    // Python's spellings, each as long as JSON's.
    let line = text.lines().next()?;
    let mended = line.replace('\'', "\"").replace("True", "true").replace("False", "false");
    let mut values = serde_json::Deserializer::from_str(&mended).into_iter::<Value>();
    let value = values.next()?.ok()?;
    let taken = &line[..values.byte_offset()];
    // With both kinds of quote or such a word in a string, the mending may have changed its text.
    let is_doubtful =
        taken.contains('"') || (taken.contains('\'') && contains_any(taken, &["True", "False"]));
    (!is_doubtful).then(|| (value, &text[taken.len()..]))
}

fn whole(text: &str) -> Option<Value> {
    take(text).filter(|(_, rest)| rest.trim().is_empty()).map(|(value, _)| value)
}

/// The cells of one column of a table, or the first that is no value. Older tables leave the quotes
/// off their strings.
pub fn column<'c>(cells: &[&'c str]) -> Result<Vec<Value>, &'c str> {
    let read = |&cell: &&'c str| {
        let straight = || whole(&cell.replace(['“', '”'], "\""));
        whole(cell).or_else(straight).or_else(|| with_separators(cell)).ok_or(cell)
    };
    let is_bare = |cell: &&str| !cell.starts_with(['[', '"', '“', '\'']);
    match cells.iter().map(read).collect() {
        Err(_) if cells.iter().all(is_bare) => Ok(cells.iter().map(|&cell| cell.into()).collect()),
        values => values,
    }
}

/// As in `150,000`.
fn with_separators(cell: &str) -> Option<Value> {
    let mut groups = cell.trim_start_matches('-').split(',');
    let is_grouped =
        (1..=3).contains(&groups.next()?.len()) && groups.all(|group| group.len() == 3);
    whole(&cell.replace(',', "")).filter(|value| is_grouped && value.is_i64())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_column_is_read_as_its_author_meant_it() {
        for (cells, values) in [
            (&["[5, 0 ,5]", "[]"][..], json!([[5, 0, 5], []])),
            (&["150,000", "7"], json!([150_000, 7])),
            (&["baabaa", "1234", "1,2"], json!(["baabaa", "1234", "1,2"])),
            (&["['a', 'b']", "[“c”]"], json!([["a", "b"], ["c"]])),
            (&["True", "false"], json!([true, false])),
            (&["\"it's True\""], json!(["it's True"])),
        ] {
            assert_eq!(column(cells).map(Value::from), Ok(values));
        }
        for cell in ["[1, 2, ...]", "['True']", "[\"it's\", 'b']"] {
            assert_eq!(column(&["[1]", cell]), Err(cell));
        }
    }
}

//! Writes the settings that examples can give as a problem.toml.

use std::fmt::{self, Write};

use toml::Value;

use crate::config::ProblemSettings;
use crate::model::units::{MIB, millis};
use crate::model::{Doubt, Order, Param, Signature};

pub fn to_toml(settings: &ProblemSettings) -> Result<String, fmt::Error> {
    let ProblemSettings { title, site, url, aliases, limits, files, compare, function, .. } =
        settings;
    let text = |text: &Option<String>| text.clone().map(Value::from);
    let aliases = (!aliases.is_empty()).then(|| aliases.clone().into());
    let mut toml = keys(&[
        ("title", text(title)),
        ("site", text(site)),
        ("url", text(url)),
        ("aliases", aliases),
    ]);

    let time = limits.time.map(|time| format!("{}ms", millis(time)));
    let memory = limits.memory.map(|bytes| format!("{}MiB", bytes.div_ceil(MIB)));
    let order = compare.any_order.map(|order| match order {
        Order::Nested => "nested".into(),
        other => (other == Order::Any).into(),
    });
    let needs_checker = (compare.doubt == Some(Doubt::All)).then_some(true.into());
    for (table, keys) in [
        ("limits", keys(&[("time", text(&time)), ("memory", text(&memory))])),
        ("files", keys(&[("input", text(&files.input)), ("output", text(&files.output))])),
        (
            "compare",
            keys(&[
                ("tolerance", compare.tolerance.map(Value::from)),
                ("any_order", order),
                ("needs_checker", needs_checker),
            ]),
        ),
    ] {
        if !keys.is_empty() {
            write!(toml, "\n[{table}]\n{keys}")?;
        }
    }
    function.iter().try_for_each(|signature| write_function(&mut toml, signature))?;
    Ok(toml)
}

fn write_function(toml: &mut String, signature: &Signature) -> fmt::Result {
    writeln!(
        toml,
        "\n[function]\nname = \"{}\"\nparams = {}",
        signature.name,
        list(&signature.params)
    )?;
    if !signature.is_design() {
        writeln!(toml, "returns = \"{}\"", signature.returns)?;
    }
    *toml += &keys(&[("judged", signature.judged.clone().map(Value::from))]);
    for method in &signature.methods {
        writeln!(toml, "\n[[function.method]]\nname = \"{}\"", method.name)?;
        writeln!(toml, "params = {}\nreturns = \"{}\"", list(&method.params), method.returns)?;
    }
    Ok(())
}

fn list(params: &[Param]) -> String {
    let table =
        |param: &Param| format!("{{ name = \"{}\", type = \"{}\" }}", param.name, param.kind);
    format!("[{}]", params.iter().map(table).collect::<Vec<_>>().join(", "))
}

/// A line for each key that has a value.
pub fn keys(settings: &[(&str, Option<Value>)]) -> String {
    settings
        .iter()
        .filter_map(|(key, value)| Some(format!("{key} = {}\n", value.as_ref()?)))
        .collect()
}

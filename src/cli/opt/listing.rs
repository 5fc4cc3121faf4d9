//! The text of `-print-passes` and `-print-pipeline-passes`.

use crate::passes::{PASSES, Pass, Pipeline};

pub fn passes() -> String {
    let section = |title: &str, belongs: fn(&Pass) -> bool| {
        format!("{title}:\n{}", PASSES.iter().filter(|pass| belongs(pass)).map(entry).collect::<String>())
    };
    let is_plain = |pass: &Pass| pass.expansion().is_none() && !pass.is_loop_pass() && !pass.is_required();
    [
        section("Pipelines", |pass| pass.expansion().is_some()),
        section("Function passes", is_plain),
        section("Loop passes", Pass::is_loop_pass),
        section("Checks and printers", Pass::is_required),
    ]
    .concat()
}

fn entry(pass: &Pass) -> String {
    let line = |name: &str, text: &str| format!("  {name:28} {text}\n");
    let params = (!pass.params.is_empty()).then(|| line("", &format!("<{}>", pass.params.join(";"))));
    line(pass.name, pass.description) + &params.unwrap_or_default()
}

/// Like opt's, it ends with the verification of the output.
pub fn pipeline(pipeline: &Pipeline) -> String {
    let separator = if pipeline.steps().is_empty() { "" } else { "," };
    format!("{pipeline}{separator}verify\n")
}

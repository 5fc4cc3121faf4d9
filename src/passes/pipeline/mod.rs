//! Turns the text of `-passes=` into a flat list of steps.
//!
//! Every pass works on one function, so opt's nesting decides only one thing: where loops are put
//! into canonical form again.

mod outline;
mod syntax;

use std::fmt;

use super::{PASSES, Pass};
pub use outline::{NestedPass, Outline};
use syntax::Element;

/// What every loop pass gets first, in this order.
pub(super) const LOOP_FORMS: [&str; 2] = ["loop-simplify", "lcssa"];
const ADAPTORS: [&str; 5] = ["module", "cgscc", "function", "loop", "loop-mssa"];
const OPTIMISING_LEVELS: [&str; 5] = ["O1", "O2", "O3", "Os", "Oz"];

/// The passes to run on each function, in order.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    steps: Vec<Step>,
}

/// One run of a pass. A sequence such as `loop-opt` is not a step: its members are.
#[derive(Clone, Debug)]
pub struct Step {
    pub pass: &'static Pass,
    pub params: Vec<String>,
    /// Not named by the user, but needed by the loop pass that follows.
    pub is_implied: bool,
}

/// A mistake at `offset..offset + len` in the text of a pipeline.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct PipelineError {
    pub offset: usize,
    pub len: usize,
    pub message: String,
    pub help: Option<String>,
}

impl Pipeline {
    /// Reads opt's syntax: `mem2reg,loop(licm,loop-rotate),loop-fusion<force>`.
    pub fn parse(text: &str) -> Result<Self, PipelineError> {
        Self::parse_with(text, &[])
    }

    /// Like [`Self::parse`], where the text may also name the caller's own passes.
    pub fn parse_with(text: &str, own_passes: &'static [Pass]) -> Result<Self, PipelineError> {
        let mut builder = Builder { own_passes, steps: Vec::new(), has_loop_forms: false };
        builder.add_all(&syntax::parse(text)?, &[])?;
        Ok(Self { steps: builder.steps })
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }
}

/// Text that parses to the same steps, grouped as opt would print it.
impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_same_group = |left: &Step, right: &Step| left.pass.needs_lcssa && right.pass.needs_lcssa;
        let groups = self.steps.chunk_by(is_same_group).filter(|group| !group[0].is_implied).map(|group| {
            let list = group.iter().map(Step::to_string).collect::<Vec<_>>().join(",");
            if !group[0].pass.needs_lcssa {
                list
            } else if group.iter().any(|step| step.pass.name == "licm") {
                format!("loop-mssa({list})")
            } else {
                format!("loop({list})")
            }
        });
        let list = groups.collect::<Vec<_>>().join(",");
        if list.is_empty() { Ok(()) } else { write!(f, "function({list})") }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.pass.name)?;
        if self.params.is_empty() { Ok(()) } else { write!(f, "<{}>", self.params.join(";")) }
    }
}

struct Builder {
    own_passes: &'static [Pass],
    steps: Vec<Step>,
    /// Whether the last step leaves the loops ready for another loop pass.
    has_loop_forms: bool,
}

impl Builder {
    /// `inherited` are the parameters of the sequence that the elements come from.
    fn add_all(&mut self, elements: &[Element], inherited: &[String]) -> Result<(), PipelineError> {
        elements.iter().try_for_each(|element| self.add(element, inherited))
    }

    fn add(&mut self, element: &Element, inherited: &[String]) -> Result<(), PipelineError> {
        let (name, params) = element.split_params();
        if let Some(inner) = &element.inner {
            if !ADAPTORS.contains(&name) {
                let help = format!("only {} hold other passes", ADAPTORS.join(", "));
                return Err(element.error(format!("'{name}' cannot be followed by '('"), Some(help)));
            }
            self.has_loop_forms = false;
            self.add_all(inner, inherited)?;
            self.has_loop_forms = false;
            return Ok(());
        }
        let (name, params) = match (name, params) {
            _ if self.find(element.head).is_some() => (element.head, ""),
            // Analyses are computed on demand, and never go stale.
            ("require" | "invalidate" | "verify", analysis) if !analysis.is_empty() => return Ok(()),
            ("default", "O0") => return Ok(()),
            ("default", level) if OPTIMISING_LEVELS.contains(&level) => ("loop-opt", ""),
            split => split,
        };
        let pass = self.find(name).ok_or_else(|| self.unknown_pass(element))?;
        // The first value of a parameter counts, and the user's must beat the sequence's.
        let inherited = inherited.iter().filter(|param| pass.accepts(param)).cloned();
        let params: Vec<_> = inherited.chain(checked_params(pass, params, element)?).collect();
        match pass.expansion() {
            Some(text) => syntax::parse(text)
                .and_then(|members| self.add_all(&members, &params))
                .map_err(|error| element.error(format!("in '{name}': {error}"), error.help)),
            None => {
                self.push(pass, params);
                Ok(())
            }
        }
    }

    fn push(&mut self, pass: &'static Pass, params: Vec<String>) {
        if pass.needs_loop_forms && !self.has_loop_forms {
            let names = &LOOP_FORMS[..1 + usize::from(pass.needs_lcssa)];
            let forms = PASSES.iter().filter(|form| names.contains(&form.name));
            self.steps.extend(forms.map(|pass| Step { pass, params: Vec::new(), is_implied: true }));
        }
        self.has_loop_forms = pass.needs_lcssa && pass.keeps_loop_forms;
        self.steps.push(Step { pass, params, is_implied: false });
    }

    fn known(&self) -> impl Iterator<Item = &'static Pass> + use<> {
        self.own_passes.iter().chain(PASSES)
    }

    fn find(&self, name: &str) -> Option<&'static Pass> {
        self.known().find(|pass| pass.name == name)
    }

    fn unknown_pass(&self, element: &Element) -> PipelineError {
        let (name, _) = element.split_params();
        let name = if ["print", "default"].contains(&name) { element.head } else { name };
        let help = match closest(name, self.known().map(|pass| pass.name).chain(["default<O3>"])) {
            _ if ADAPTORS.contains(&name) => format!("put passes inside it: '{name}(...)'"),
            Some(similar) => format!("did you mean '{similar}'?"),
            None => "`rustopt -print-passes` lists the passes".into(),
        };
        element.error(format!("unknown pass name '{name}'"), Some(help))
    }
}

fn checked_params(pass: &Pass, text: &str, element: &Element) -> Result<Vec<String>, PipelineError> {
    let params: Vec<_> = text.split(';').map(str::trim).filter(|param| !param.is_empty()).collect();
    let Some(wrong) = params.iter().find(|param| !pass.accepts(param)) else {
        return Ok(params.into_iter().map(String::from).collect());
    };
    let key = wrong.split_once('=').map_or(*wrong, |(key, _)| key);
    let help = match closest(wrong, pass.params.iter().copied()) {
        _ if pass.takes_number(key) => format!("write '{key}=N', where N is from 0 to {}", u32::MAX),
        _ if pass.params.is_empty() => "it takes no parameters".into(),
        Some(similar) => format!("did you mean '{similar}'?"),
        None => format!("it takes: {}", pass.params.join("; ")),
    };
    Err(element.error(format!("invalid parameter '{wrong}' for '{}'", pass.name), Some(help)))
}

/// The candidate that `word` is most likely a slip for.
fn closest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let distances = candidates.map(|candidate| (strsim::osa_distance(word, candidate), candidate));
    distances.min().filter(|&(distance, _)| distance <= word.len().div_ceil(3)).map(|(_, found)| found)
}

#[cfg(test)]
mod tests;

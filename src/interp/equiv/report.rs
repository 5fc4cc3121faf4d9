//! What a comparison found, and how it reads.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    NoDifference,
    Differ,
    Inconclusive,
}

pub struct Comparison {
    pub functions: Vec<FunctionReport>,
    pub difference: Option<Difference>,
}

pub struct FunctionReport {
    pub name: String,
    pub is_changed: bool,
    /// Why it could not be run at all.
    pub obstacle: Option<&'static str>,
    pub tally: Tally,
    /// How many blocks defined runs reached, and how many there are: before, then after.
    pub blocks: [(usize, usize); 2],
    /// Whether a defined run, of this function or of a caller, reached code that changed.
    pub reached_change: bool,
}

/// What became of the runs of one function.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub defined: usize,
    pub undefined: usize,
    /// Stopped by a limit.
    pub unfinished: usize,
    pub unsupported: usize,
    /// The first version was free to behave in more than one way.
    pub ambiguous: usize,
    /// Why the first run that did not count was dropped.
    pub first_drop: Option<String>,
}

/// The kinds of difference, so that a reduction can hold to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    /// In the result, memory, output, external calls or volatile accesses.
    WrongValue,
    NewUndefinedBehaviour,
    EndlessLoop,
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub function: String,
    pub symptom: Symptom,
    /// The first byte or event that differs, in a few lines.
    pub detail: Vec<String>,
    /// The input, in a few lines.
    pub setting: Vec<String>,
    /// How many runs of the function it took to find.
    pub runs: usize,
    /// How long the first version ran on that input.
    pub steps: u64,
}

impl Tally {
    pub fn runs(&self) -> usize {
        self.defined + self.undefined + self.unfinished + self.unsupported + self.ambiguous
    }
}

impl FunctionReport {
    /// Why nothing can be said about a change to it.
    fn doubt(&self) -> Option<&'static str> {
        match self.obstacle {
            _ if !self.is_changed || self.reached_change => None,
            Some(obstacle) => Some(obstacle),
            None if self.tally.defined == 0 => Some("no run was defined"),
            None => Some("no defined run reached the code that changed"),
        }
    }
}

impl Comparison {
    pub fn verdict(&self) -> Verdict {
        if self.difference.is_some() {
            Verdict::Differ
        } else if self.functions.iter().any(|each| each.doubt().is_some()) || self.defined_runs() == 0 {
            Verdict::Inconclusive
        } else {
            Verdict::NoDifference
        }
    }

    pub fn defined_runs(&self) -> usize {
        self.functions.iter().map(|each| each.tally.defined).sum()
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "@{} differs: {}", self.function, self.detail.join("\n  "))?;
        write!(f, "\ninput:\n  {}", self.setting.join("\n  "))
    }
}

impl fmt::Display for FunctionReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Tally { defined, undefined, unfinished, unsupported, ambiguous, ref first_drop } = self.tally;
        write!(f, "@{}{}: ", self.name, if self.is_changed { "" } else { " (unchanged)" })?;
        if let Some(obstacle) = self.obstacle {
            return write!(f, "not run, as {obstacle}");
        }
        write!(f, "{defined} of {} runs defined", self.tally.runs())?;
        let dropped = [
            (undefined, "undefined"),
            (unfinished, "unfinished"),
            (unsupported, "unsupported"),
            (ambiguous, "ambiguous"),
        ];
        for (count, reason) in dropped.into_iter().filter(|entry| entry.0 > 0) {
            write!(f, ", {count} {reason}")?;
        }
        let [(old, old_total), (new, new_total)] = self.blocks;
        write!(f, "; reached {old} of {old_total} blocks before, {new} of {new_total} after")?;
        match first_drop {
            Some(reason) if defined == 0 => write!(f, "\n  {reason}"),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(difference) = &self.difference {
            return writeln!(f, "{difference}");
        }
        self.functions.iter().try_for_each(|each| writeln!(f, "{each}"))?;
        let doubt = self.functions.iter().find_map(|each| Some((&each.name, each.doubt()?)));
        match (doubt, self.defined_runs()) {
            (Some((name, doubt)), _) => writeln!(f, "inconclusive: for @{name}, {doubt}"),
            (None, 0) if self.functions.is_empty() => {
                writeln!(f, "inconclusive: there is no function to run")
            }
            (None, 0) => writeln!(f, "inconclusive: no run was defined"),
            (None, runs) => {
                writeln!(f, "no difference found in {runs} defined runs. This is testing, not proof.")
            }
        }
    }
}

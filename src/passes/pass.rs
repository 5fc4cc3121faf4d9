//! What the registry knows about one pass.

use super::Unit;

/// A named transformation or printer. Build one with a constructor, then refine it:
///
/// ```
/// # use rustopt::passes::{Pass, Unit};
/// # fn tile(_: &mut Unit) {}
/// const TILE: Pass = Pass::on_loops("tile", "Tile nests", tile).with_params(&["force", "size=N"]);
/// ```
#[derive(Debug)]
pub struct Pass {
    pub name: &'static str,
    /// One line, for `-print-passes`.
    pub description: &'static str,
    /// What may stand between `<` and `>`: a flag, or `name=N` for a number.
    pub params: &'static [&'static str],
    pub(super) action: Action,
    pub(super) needs_loop_forms: bool,
    pub(super) needs_lcssa: bool,
    pub(super) keeps_loop_forms: bool,
    pub(super) is_required: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    Run(fn(&mut Unit)),
    Verify,
    /// The text of a pipeline.
    Sequence(&'static str),
}

impl Pass {
    const fn new(name: &'static str, description: &'static str, action: Action) -> Self {
        let (needs_loop_forms, needs_lcssa, keeps_loop_forms, is_required) = (false, false, false, false);
        Self {
            name,
            description,
            params: &[],
            action,
            needs_loop_forms,
            needs_lcssa,
            keeps_loop_forms,
            is_required,
        }
    }

    /// A pass that takes any valid function.
    pub const fn function(name: &'static str, description: &'static str, run: fn(&mut Unit)) -> Self {
        Self::new(name, description, Action::Run(run))
    }

    /// A pass that gets `loop-simplify` and `lcssa` first, and is not called on a function without
    /// loops. It is called once for the function, not once for each loop.
    pub const fn on_loops(name: &'static str, description: &'static str, run: fn(&mut Unit)) -> Self {
        Self { needs_loop_forms: true, needs_lcssa: true, ..Self::function(name, description, run) }
    }

    /// A loop pass that gets only `loop-simplify`, as those do that opt runs on whole functions.
    pub const fn without_lcssa(self) -> Self {
        Self { needs_lcssa: false, ..self }
    }

    /// A pass that only reports, so that neither `optnone` nor `-opt-bisect-limit` skips it.
    pub const fn printer(name: &'static str, description: &'static str, run: fn(&mut Unit)) -> Self {
        Self { is_required: true, ..Self::function(name, description, run) }
    }

    /// A name for a pipeline. Each of its parameters goes to those steps that accept it.
    pub const fn sequence(name: &'static str, description: &'static str, pipeline: &'static str) -> Self {
        Self::new(name, description, Action::Sequence(pipeline))
    }

    pub(super) const fn verifier(name: &'static str, description: &'static str) -> Self {
        Self { is_required: true, ..Self::new(name, description, Action::Verify) }
    }

    pub const fn with_params(self, params: &'static [&'static str]) -> Self {
        Self { params, ..self }
    }

    /// Promises that a loop pass leaves Loop Simplify Form and LCSSA intact. As in opt, nothing
    /// then runs between it and the next pass of the same `loop(...)`.
    pub const fn keeping_loop_forms(self) -> Self {
        Self { keeps_loop_forms: true, ..self }
    }

    pub fn is_loop_pass(&self) -> bool {
        self.needs_loop_forms
    }

    /// Whether it runs even on `optnone` functions and past `-opt-bisect-limit`.
    pub fn is_required(&self) -> bool {
        self.is_required
    }

    /// The pipeline that a [`Self::sequence`] stands for.
    pub fn expansion(&self) -> Option<&'static str> {
        if let Action::Sequence(pipeline) = self.action { Some(pipeline) } else { None }
    }

    pub(super) fn accepts(&self, param: &str) -> bool {
        match param.split_once('=') {
            Some((key, number)) => number.parse::<u32>().is_ok() && self.takes_number(key),
            None => self.params.contains(&param),
        }
    }

    pub(super) fn takes_number(&self, key: &str) -> bool {
        self.params.iter().any(|param| param.strip_suffix("=N") == Some(key))
    }
}

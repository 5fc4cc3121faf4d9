//! The ways to make a module smaller. An edit need not keep the module's meaning, or even keep it
//! valid, but none brings in `undef` or poison, under which any output would be right.

mod body;
mod decoration;
mod globals;

pub use globals::{focus_on, focus_with_callees};

use crate::ir::{Block, Global, Inst, Module, Value};

/// A place to edit. The number is a function's index in the module.
#[derive(Clone, Copy)]
pub enum Site {
    Global(Global),
    Param(usize, usize),
    Block(usize, Block),
    Edge(usize, Block, Block),
    Inst(usize, Inst),
    /// An instruction, and what could stand for it.
    Replacement(usize, Inst, Value),
    /// An instruction that a new parameter could stand for.
    Input(usize, Inst),
    Decoration(decoration::Decoration),
}

pub struct Edit {
    pub sites: fn(&Module) -> Vec<Site>,
    /// Takes any run of the sites. One that an earlier site has removed is skipped.
    pub apply: fn(&mut Module, &[Site]),
    /// Whether it is likely to succeed on all its sites at once.
    pub is_usually_harmless: bool,
}

const fn bold(sites: fn(&Module) -> Vec<Site>, apply: fn(&mut Module, &[Site])) -> Edit {
    Edit { sites, apply, is_usually_harmless: false }
}

const fn mild(sites: fn(&Module) -> Vec<Site>, apply: fn(&mut Module, &[Site])) -> Edit {
    Edit { sites, apply, is_usually_harmless: true }
}

/// In the order to try them.
pub const ALL: &[Edit] = &[
    mild(globals::unreferenced, globals::remove),
    bold(globals::definitions, globals::make_declarations),
    mild(decoration::present, decoration::strip),
    bold(body::effects, body::edit_and_sweep),
    bold(body::edges, body::edit_and_sweep),
    bold(body::replacements, body::edit_and_sweep),
    bold(body::inputs, body::edit_and_sweep),
    // What a sweep would remove may be the very thing that is needed.
    bold(body::effects, body::edit),
    bold(body::last_users, body::edit),
    mild(body::unused, body::edit),
    mild(body::spare_blocks, body::edit),
    mild(globals::unused_params, globals::remove_params),
];

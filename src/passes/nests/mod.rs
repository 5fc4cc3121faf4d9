//! The passes that transform loop nests. Each is a [`Policy`] for the one engine in `crate::nest`,
//! whose `prove` module holds the legality conditions of them all.
//!
//! They need Loop Simplify Form, and take loops rotated or not. They keep neither Loop Simplify
//! Form nor LCSSA.

mod remarks;

use super::Unit;
use crate::nest::Transformation::{Distribution, Fusion, Interchange, Jam, Tiling};
use crate::nest::{Policy, Scene, Transformation, plan_function, plan_splices};
use crate::transform::remove_unreachable_blocks;

/// Loops stay unrotated and their memory unpromoted: the lift needs neither, and LLVM does both later.
pub const LOOP_OPT: &str = "mem2reg,instsimplify,simplifycfg,early-cse,dce,loop-nest";

/// The share of its cycles that a region must save to be worth its extra code in `loop-opt`.
const WORTHWHILE_GAIN: f64 = 0.1;

pub fn fuse(unit: &mut Unit) {
    let policy = policy(unit, &[Fusion]);
    let mut chains = Vec::new();
    // Each round splices one more level of the nests.
    loop {
        let scene = Scene::new(unit.cx, unit.func, unit.analyses);
        chains = plan_splices(&scene, &policy, &chains);
        remarks::report_chains(&scene, &chains, unit.report);
        if chains.is_empty() {
            break;
        }
        chains.iter().rev().for_each(|chain| chain.apply(unit.cx, unit.func));
    }
    transform(unit, &policy);
}

pub fn interchange(unit: &mut Unit) {
    let mut policy = policy(unit, &[Interchange]);
    policy.forced |= unit.options.interchange_ignores_cost;
    policy.least_gain = unit.options.interchange_threshold.map_or(0.0, |percent| f64::from(percent) / 100.0);
    transform(unit, &policy);
}

pub fn distribute(unit: &mut Unit) {
    transform(unit, &policy(unit, &[Distribution]));
}

pub fn jam(unit: &mut Unit) {
    transform(unit, &policy(unit, &[Jam]));
}

pub fn tile(unit: &mut Unit) {
    transform(unit, &policy(unit, &[Tiling]));
}

pub fn all(unit: &mut Unit) {
    let policy = policy(unit, &[Interchange, Distribution, Fusion, Jam, Tiling]);
    transform(unit, &Policy { least_gain: WORTHWHILE_GAIN, may_specialise: true, ..policy });
}

fn policy(unit: &Unit, transformations: &'static [Transformation]) -> Policy {
    let (options, attributes) = (unit.options, unit.cx.function_attributes(unit.func.global()));
    let minds_size = ["optsize", "minsize"].iter().any(|name| unit.cx.has_attribute(attributes, name));
    let depth = |limit: Option<u32>, default| limit.map_or(default, |limit| limit as usize);
    Policy {
        transformations,
        forced: unit.has_param("force"),
        may_version: !minds_size && !unit.has_param("no-versioning"),
        may_specialise: false,
        least_gain: 0.0,
        trusts_subscripts: options.trusts_subscripts,
        line_bytes: options.cache_line_size,
        peel_limit: options.fusion_peel_max_count,
        depths: depth(options.interchange_min_depth, 2)..=depth(options.interchange_max_depth, usize::MAX),
        tile_size: unit.number_param("size").map(|size| size.max(2)),
        jam_factor: unit.number_param("factor").or(options.unroll_and_jam_count),
    }
}

fn transform(unit: &mut Unit, policy: &Policy) {
    let scene = Scene::new(unit.cx, unit.func, unit.analyses);
    let plans = plan_function(&scene, policy);
    remarks::report_plans(&scene, policy, &plans, unit.report);
    if !plans.rewrites.is_empty() {
        plans.rewrites.iter().rev().for_each(|rewrite| rewrite.apply(unit.cx, unit.func));
        remove_unreachable_blocks(unit.cx, unit.func);
        super::dce::run(unit);
    }
}

//! Words each decision of the nest engine as a remark.
//!
//! Where LLVM has a name and a headline for a remark, tools and tests look for those, so they come
//! first. Our reason follows.

use std::cell::OnceCell;

use crate::analysis::Loop;
use crate::analysis::loop_metadata::start_location;
use crate::ir::{Inst, Opcode, Value};
use crate::nest::Transformation::{self, Distribution, Fusion, Interchange, Jam, Tiling};
use crate::nest::{Chain, Change, Decision, Doubt, Plans, Policy, Refusal, Reshaping, Rewrite, Scene};
use crate::passes::{RemarkKind, Report};
use crate::printer::FunctionText;

struct Narrator<'a> {
    scene: &'a Scene<'a>,
    text: OnceCell<FunctionText<'a>>,
}

pub fn report_chains(scene: &Scene, chains: &[Chain], report: &mut Report) {
    let narrator = Narrator { scene, text: OnceCell::new() };
    for chain in chains {
        let loops: Vec<Loop> = chain.loops().collect();
        for &next in &loops[1..] {
            let outcome = Ok(Change::Fused { shift: Some(0), reversed: false, in_strips: false });
            narrator
                .decision(&Decision { transformation: Fusion, loops: vec![loops[0], next], outcome }, report);
        }
    }
}

pub fn report_plans(scene: &Scene, policy: &Policy, plans: &Plans, report: &mut Report) {
    let narrator = Narrator { scene, text: OnceCell::new() };
    let obstacles =
        plans.obstacles.iter().filter(|obstacle| obstacle.1 != Refusal::Fallback).map(|&(lp, refusal)| {
            let is_nested = !scene.loops.children(lp).is_empty() || scene.loops.parent(lp).is_some();
            let transformation =
                if !is_nested && policy.allows(Fusion) { Fusion } else { policy.transformations[0] };
            Decision { transformation, loops: vec![lp], outcome: Err(refusal) }
        });
    let mut decisions: Vec<Decision> = obstacles.chain(plans.decisions.iter().cloned()).collect();
    decisions.sort_by_key(|decision| scene.order[scene.loops.header(decision.loops[0])]);
    // A loop may have been looked at twice, with its siblings and alone.
    for same_loop in decisions.chunk_by(|a, b| a.loops[0] == b.loops[0]) {
        let is_new = |&(index, decision): &(usize, &Decision)| !same_loop[..index].contains(decision);
        same_loop
            .iter()
            .enumerate()
            .filter(is_new)
            .for_each(|(_, decision)| narrator.decision(decision, report));
    }
    let pass = if let [only] = policy.transformations { pass_name(*only) } else { "loop-nest" };
    for rewrite in plans.rewrites.iter().filter(|rewrite| rewrite.blueprint.is_tested()) {
        let location = narrator.location(rewrite.nest.roots[0]);
        report.remark(RemarkKind::Analysis, pass, "RuntimeCheck", location, || narrator.test(rewrite));
        if !rewrite.short.is_empty() {
            report
                .remark(RemarkKind::Passed, pass, "Specialised", location, || narrator.short_cases(rewrite));
        }
    }
}

fn pass_name(transformation: Transformation) -> &'static str {
    match transformation {
        Fusion => "loop-fusion",
        Interchange => "loop-interchange",
        Distribution => "loop-distribute",
        Jam => "loop-unroll-and-jam",
        Tiling => "loop-tile",
    }
}

/// The name of a remark, and the words that it starts with.
fn heading(transformation: Transformation, outcome: Result<Change, Refusal>) -> (&'static str, &'static str) {
    use Refusal::*;
    match (transformation, outcome.err()) {
        (Fusion, None) => ("FuseCounter", "Loops fused."),
        (Fusion, Some(Dependence { .. } | Scalar(_) | Ordered(..))) => {
            ("InvalidDependencies", "Dependencies prevent fusion.")
        }
        (Fusion, Some(Unprofitable)) => ("FusionNotBeneficial", "Fusion is not beneficial."),
        (Fusion, Some(PeelLimit)) => ("NonEqualTripCount", "Loop trip counts are not the same."),
        (Fusion, Some(Uncounted(_) | EarlyExit(_) | MayNotEnd(_))) => {
            ("UnknownTripCount", "Loop has unknown trip count.")
        }
        (Fusion, Some(MayLeave { throws: true, .. })) => {
            ("MayThrowException", "Loop may throw an exception.")
        }
        (Fusion, Some(NotSimplified)) => ("NotSimplifiedForm", "Loop is not in simplified form."),
        (Fusion, Some(Unstructured(_))) => ("NonAdjacent", "Loops are not adjacent."),
        (Fusion, Some(_)) => ("NotFused", "Loops not fused."),
        (Interchange, None) => ("Interchanged", "Loop interchanged with enclosing loop."),
        (Interchange, Some(Dependence { .. } | Ordered(..))) => {
            ("Dependence", "Cannot interchange loops due to dependences.")
        }
        (Interchange, Some(Unprofitable)) => (
            "InterchangeNotProfitable",
            "Interchanging loops is not considered to improve cache locality nor vectorization.",
        ),
        (Interchange, Some(MayLeave { .. } | Pinned(_))) => {
            ("CallInst", "Cannot interchange loops due to call instruction.")
        }
        (Interchange, Some(Scalar(_) | Storage(_))) => (
            "UnsupportedPHIInner",
            "Only inner loops with induction or reduction PHI nodes can be interchange currently.",
        ),
        (Interchange, Some(Uncounted(_) | EarlyExit(_) | Unstructured(_) | MayNotEnd(_))) => {
            ("UnsupportedStructureInner", "Inner loop structure not understood currently.")
        }
        (Interchange, Some(LastValue(_))) => {
            ("UnsupportedExitPHI", "Found unsupported PHI node in loop exit.")
        }
        (Interchange, Some(DepthLimit)) => ("UnsupportedLoopNestDepth", "Unsupported depth of loop nest."),
        (Interchange, Some(_)) => ("NotInterchanged", "Loops not interchanged."),
        (Distribution, None) => ("Distribute", "distributed loop."),
        (Distribution, Some(_)) => ("NotDistributed", "loop not distributed."),
        (Jam, None) => ("PartialUnrolled", "unroll and jammed loop."),
        (Jam, Some(_)) => ("NotJammed", "Loop not unrolled and jammed."),
        (Tiling, None) => ("Tiled", "Loop tiled."),
        (Tiling, Some(_)) => ("NotTiled", "Loop not tiled."),
    }
}

impl<'a> Narrator<'a> {
    fn decision(&self, decision: &Decision, report: &mut Report) {
        let (name, headline) = heading(decision.transformation, decision.outcome);
        let kind = if decision.outcome.is_ok() { RemarkKind::Passed } else { RemarkKind::Missed };
        report.remark(
            kind,
            pass_name(decision.transformation),
            name,
            self.location(decision.loops[0]),
            || {
                let loops: Vec<String> = decision
                    .loops
                    .iter()
                    .map(|&lp| self.operand(self.scene.loops.header(lp).into()))
                    .collect();
                match decision.outcome {
                    Ok(change) => format!("{headline} {}.", describe(change, &loops)),
                    Err(refusal) => format!("{headline} {}: {}.", loops.join(" and "), self.reason(refusal)),
                }
            },
        );
    }

    fn location(&self, lp: Loop) -> Option<crate::ir::Md> {
        start_location(self.scene.cx, self.scene.func, &self.scene.loops, lp)
    }

    fn text(&self) -> &FunctionText<'a> {
        self.text.get_or_init(|| FunctionText::new(self.scene.cx, self.scene.func))
    }

    fn operand(&self, value: Value) -> String {
        self.text().operand(value)
    }

    /// An instruction without its metadata, and with its source line if it has one.
    fn quote(&self, inst: Inst) -> String {
        let (func, text) = (self.scene.func, self.text().instruction(inst));
        let code = text.split(", !").next().and_then(|code| code.lines().next()).unwrap_or_default();
        match func[inst].location.expand().and_then(|location| self.scene.cx.source_location(location)) {
            Some(place) => format!("`{code}` (line {})", place.line),
            None => format!("`{code}`"),
        }
    }

    fn reason(&self, refusal: Refusal) -> String {
        let quote = |inst| self.quote(inst);
        match refusal {
            Refusal::NotSimplified => "it has no preheader or no single back edge".into(),
            Refusal::Fallback => "it is the fallback of a run-time test".into(),
            Refusal::Vectorised => "it or a loop in it has been through the vectoriser; IR from before that pass would do".into(),
            Refusal::TooLarge => "the region is past the limits on instructions, accesses, loops or depth".into(),
            Refusal::MayLeave { inst, throws: true } => format!("{} may throw; a nounwind and willreturn callee would pass", quote(inst)),
            Refusal::MayLeave { inst, .. } if self.scene.func[inst].opcode == Opcode::Call => {
                format!("{} may not return; a willreturn callee would pass", quote(inst))
            }
            Refusal::MayLeave { inst, .. } => format!("control may not get past {}", quote(inst)),
            Refusal::Pinned(inst) => format!("{} can be neither copied nor moved", quote(inst)),
            Refusal::Unstructured(inst) => format!("the paths from {} do not meet again", quote(inst)),
            Refusal::EarlyExit(inst) => format!("{} may leave the loop early; a test of the counters alone would pass", quote(inst)),
            Refusal::Uncounted(inst) => {
                format!("{} does not compare a counter that has a constant step with a bound that the loop leaves alone", quote(inst))
            }
            Refusal::MayNotEnd(header) => format!("the loop at {} is not counted and may not end; mustprogress would pass", self.operand(header.into())),
            Refusal::WorkBeforeTest(inst) => format!("{} runs before the exit test; loop-rotate would move it", quote(inst)),
            Refusal::LastValue(inst) => format!("{} is used after the loop, and its last value has no closed form", quote(inst)),
            Refusal::Ordered(first, second) => format!("{} and {} have effects whose order shows", quote(first), quote(second)),
            Refusal::Scalar(inst) => format!(
                "the value of {} would be used out of order; only a reduction that allows any order would pass (reassoc, for floats)",
                quote(inst)
            ),
            Refusal::Dependence { first, second, doubt } => format!("{} and {} {}", quote(first), quote(second), explain(doubt)),
            Refusal::TooManyTests => "the run-time test would be too long, or could not pass; noalias pointers would shorten it".into(),
            Refusal::OutOfBudget => "the proofs for this region have used up their budget".into(),
            Refusal::Storage(inst) => format!("keeping {} for each iteration would take too much stack", quote(inst)),
            Refusal::Overflow => "the new bounds might not fit in 64 bits; a run-time test would pass".into(),
            Refusal::Disabled => "the loop's metadata forbids it".into(),
            Refusal::DepthLimit => "its depth is outside -loop-interchange-min-loop-nest-depth and -loop-interchange-max-loop-nest-depth".into(),
            Refusal::PeelLimit => "more iterations would be peeled than -loop-fusion-peel-max-count allows".into(),
            Refusal::Unprofitable => "the cost model expects no gain; the parameter <force> skips it".into(),
        }
    }

    fn test(&self, rewrite: &Rewrite) -> String {
        let clauses = rewrite.blueprint.describe_test(&rewrite.nest, &|value| self.operand(value));
        format!("The new loops run if {}; otherwise the original ones do.", clauses.join(", "))
    }

    fn short_cases(&self, Rewrite { nest, short, .. }: &Rewrite) -> String {
        let inner = self.operand(nest.loops[nest.loops.len() - 1].header.into());
        format!(
            "Loop specialised. Ahead of the original, {inner} has {} more version(s), each for one short trip count.",
            short.len()
        )
    }
}

fn describe(change: Change, loops: &[String]) -> String {
    let (first, rest) = (&loops[0], loops[1..].join(" and "));
    match change {
        Change::Fused { shift, reversed, in_strips } => {
            let lag = match shift {
                Some(0) => String::new(),
                Some(shift) => format!(
                    ", starting {} iteration(s) {}",
                    shift.abs(),
                    if shift > 0 { "later" } else { "sooner" }
                ),
                None => ", with its own bounds".into(),
            };
            format!(
                "{rest} runs{} with {first}{}{lag}",
                if reversed { " backwards" } else { "" },
                if in_strips { ", strip by strip" } else { "" }
            )
        }
        Change::Sunk { expands_scalars, reshaping } => format!(
            "{first} now runs inside {rest}{}{}",
            if expands_scalars { ", with its scalars expanded" } else { "" },
            describe_reshaping(reshaping)
        ),
        Change::Distributed { parts } => format!("{first} is split into {parts} loops"),
        Change::Jammed { factor, reshaping } => {
            format!("{first} runs {factor} iterations at a time{}", describe_reshaping(reshaping))
        }
        Change::Wavefront { size, skew } => {
            format!(
                "{first} runs in strips of {size} inside {rest}{}",
                describe_reshaping(Some(Reshaping::Skewed(skew)))
            )
        }
        Change::Tiled { size } => {
            format!("{first} runs in strips of {size}, with the loop over them outside {rest}")
        }
    }
}

fn describe_reshaping(reshaping: Option<Reshaping>) -> String {
    match reshaping {
        None => String::new(),
        Some(Reshaping::Pinned) => "; the code after the inner loop is its last iteration".into(),
        Some(Reshaping::Skewed(skew)) => format!(", each {skew} inner iteration(s) behind the last"),
    }
}

fn explain(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Reversed => "touch the same bytes in iterations that would change order",
        Doubt::MayAlias => {
            "may overlap; noalias pointers, or a run-time test where one is allowed, would pass"
        }
        Doubt::UnknownAddress => {
            "may overlap, and one has no address that is linear in the counters; distinct objects or noalias would pass"
        }
        Doubt::UnknownSubscripts => {
            "have subscripts that cannot be split into rows; a run-time test where one is allowed might pass"
        }
        Doubt::TooHard => "could not be told apart within the integer test's budget",
    }
}

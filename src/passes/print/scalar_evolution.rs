//! `print<scalar-evolution>`: each value as a function of loop iterations, and each loop's counts.

use crate::analysis::conditions::type_range;
use crate::analysis::scev::{Counts, Evolution, Expr, Operator};
use crate::analysis::{Loop, Loops};
use crate::ir::{Block, Context, Flags, Inst, Opcode};
use crate::passes::Unit;
use crate::printer::{FunctionText, type_text};

pub fn run(unit: &mut Unit) {
    let (cx, func, loops, dominators) = (unit.cx, &*unit.func, unit.loops(), unit.dominators());
    let (evolution, names) = (Evolution::new(cx, func, &loops, &dominators), FunctionText::new(cx, func));
    let symbol = names.operand(cx.global_address(func.global()));
    let mut listing = Listing { cx, loops: &loops, evolution, names };
    let mut text =
        format!("Printing analysis 'Scalar Evolution Analysis' for function '{}':\n", func.display_name(cx));
    text += &format!("Classifying expressions for: {symbol}\n");
    for inst in func.all_insts() {
        let (opcode, ty) = (func[inst].opcode, func[inst].ty);
        if cx.int_width(ty).or(cx.address_space(ty)).is_some()
            && !matches!(opcode, Opcode::ICmp | Opcode::FCmp)
        {
            let expr = listing.evolution.of(inst.into());
            text += &listing.value(inst, expr, loops.loop_of(func.block_of(inst)));
        }
    }
    text += &format!("Determining loop execution counts for: {symbol}\n");
    for lp in loops.top_level().iter().rev().flat_map(|&root| loops.postorder_from(&[root])) {
        text += &listing.counts(lp);
    }
    unit.report.text.extend(text.as_bytes());
}

struct Listing<'a> {
    cx: &'a Context,
    loops: &'a Loops,
    evolution: Evolution<'a>,
    names: FunctionText<'a>,
}

impl Listing<'_> {
    fn value(&mut self, inst: Inst, expr: Expr, home: Option<Loop>) -> String {
        let mut text = format!("  {}\n  -->  {}", self.names.instruction(inst), self.with_ranges(expr));
        if !self.evolution.is_modelled(self.evolution[expr].ty) {
            return text + "\n";
        }
        let here = self.evolution.at_scope(expr, home);
        if here != expr {
            text += &format!("  -->  {}", self.with_ranges(here));
        }
        if let Some(lp) = home {
            let last = self.evolution.at_scope(expr, self.loops.parent(lp));
            let exits =
                if self.evolution.is_invariant(last, lp) { self.expr(last) } else { "<<Unknown>>".into() };
            let around = std::iter::successors(Some(lp), |&lp| self.loops.parent(lp));
            let related = around.chain(self.loops.preorder_from(self.loops.children(lp)));
            let dispositions: Vec<_> = related.map(|lp| self.disposition(expr, lp)).collect();
            text += &format!("\t\tExits: {exits}\t\tLoopDispositions: {{ {} }}", dispositions.join(", "));
        }
        text + "\n"
    }

    fn disposition(&self, expr: Expr, lp: Loop) -> String {
        let kind = match self.evolution.is_computable(expr, lp) {
            _ if self.evolution.is_invariant(expr, lp) => "Invariant",
            true => "Computable",
            false => "Variant",
        };
        format!("{}: {kind}", self.loop_name(lp))
    }

    fn counts(&mut self, lp: Loop) -> String {
        let (counts, name) = (self.evolution.counts(lp), format!("Loop {}: ", self.loop_name(lp)));
        let several = if counts.exits.len() == 1 { "" } else { "<multiple exits> " };
        let mut text = match counts.exact {
            Some(exact) => format!("{name}{several}backedge-taken count is {}\n", self.count(exact)),
            None => format!("{name}{several}Unpredictable backedge-taken count.\n"),
        };
        text += &self.exit_counts(&counts, "");
        text += &match counts.max.zip(counts.symbolic_max) {
            Some((max, symbolic)) => {
                let width = self.evolution.width(symbolic);
                let (max, symbolic) = (as_signed(max, width), self.count(symbolic));
                format!(
                    "{name}constant max backedge-taken count is i{width} {max}\n{name}symbolic max backedge-taken count is {symbolic}\n"
                )
            }
            None => ["constant", "symbolic"]
                .map(|kind| format!("{name}Unpredictable {kind} max backedge-taken count. \n"))
                .concat(),
        };
        text += &self.exit_counts(&counts, "symbolic max ");
        if let Some(exact) = counts.exact {
            let trips = self.evolution.offset(exact, 1);
            let constant =
                self.evolution.as_unsigned_constant(exact).and_then(|count| u32::try_from(count + 1).ok());
            let multiple = constant.unwrap_or(1 << self.evolution.trailing_zeros(trips).min(31));
            text += &format!("{name}Trip multiple is {multiple}\n");
        }
        text
    }

    fn exit_counts(&mut self, counts: &Counts, kind: &str) -> String {
        let line = |&(block, count): &(Block, Option<Expr>)| {
            let count = count.map_or("***COULDNOTCOMPUTE***".into(), |count| self.count(count));
            let name = self.names.operand(block);
            format!("  {kind}exit count for {}: {count}\n", name.trim_start_matches('%'))
        };
        if counts.exits.len() > 1 { counts.exits.iter().map(line).collect() } else { String::new() }
    }

    /// A constant count shows its type.
    fn count(&mut self, count: Expr) -> String {
        let text = self.expr(count);
        if self.evolution.as_constant(count).is_some() {
            format!("{} {text}", self.type_of(count))
        } else {
            text
        }
    }

    fn with_ranges(&mut self, expr: Expr) -> String {
        let (text, width) = (self.expr(expr), self.evolution.width(expr));
        let ranges = self.evolution.is_modelled(self.evolution[expr].ty).then(|| self.evolution.ranges(expr));
        let [unsigned, signed] = [false, true].map(|signed| match ranges.map(|ranges| ranges.get(signed)) {
            Some(range) if range != type_range(width, signed) => {
                format!("[{},{})", as_signed(range.0, width), as_signed(range.1 + 1, width))
            }
            _ => "full-set".into(),
        });
        format!("{text} U: {unsigned} S: {signed}")
    }

    fn expr(&mut self, expr: Expr) -> String {
        let node = self.evolution[expr].clone();
        let parts: Vec<String> = node.operands.iter().map(|&operand| self.expr(operand)).collect();
        match node.operator {
            Operator::Constant(value) if self.evolution.width(expr) == 1 => (value != 0).to_string(),
            Operator::Constant(value) => value.to_string(),
            Operator::Unknown(value) => self.names.operand(value),
            Operator::Cast(opcode) => {
                format!(
                    "({} {} {} to {})",
                    opcode.keyword(),
                    self.type_of(node.operands[0]),
                    parts[0],
                    self.type_of(expr)
                )
            }
            Operator::Add => format!("({}){}", parts.join(" + "), self.flags(expr)),
            Operator::Mul => format!("({}){}", parts.join(" * "), self.flags(expr)),
            Operator::UDiv => format!("({})", parts.join(" /u ")),
            Operator::Extremum { signed, greatest } => {
                let name =
                    format!(" {}{} ", if signed { "s" } else { "u" }, if greatest { "max" } else { "min" });
                format!("({})", parts.join(&name))
            }
            Operator::Recurrence(lp) => {
                format!("{{{}}}{}<{}>", self.chain(expr, lp), self.flags(expr), self.loop_name(lp))
            }
        }
    }

    /// A step that is itself a recurrence of the loop continues the list.
    fn chain(&mut self, expr: Expr, lp: Loop) -> String {
        match self.evolution[expr].operands[..] {
            [start, step] if self.evolution[expr].operator == Operator::Recurrence(lp) => {
                format!("{},+,{}", self.expr(start), self.chain(step, lp))
            }
            _ => self.expr(expr),
        }
    }

    fn flags(&mut self, expr: Expr) -> String {
        let exact = self.evolution.ranges(expr).exact;
        [(Flags::NUW, "<nuw>"), (Flags::NSW, "<nsw>")]
            .iter()
            .filter(|flag| exact.contains(flag.0))
            .map(|flag| flag.1)
            .collect()
    }

    fn type_of(&self, expr: Expr) -> String {
        type_text(self.cx, self.evolution[expr].ty)
    }

    fn loop_name(&self, lp: Loop) -> String {
        self.names.operand(self.loops.header(lp))
    }
}

/// opt shows every number as signed.
fn as_signed(value: i128, width: u32) -> i128 {
    value << (128 - width) >> (128 - width)
}

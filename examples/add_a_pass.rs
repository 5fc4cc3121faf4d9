//! Adds a pass of one's own, and runs it in a pipeline with the built-in ones.
//!
//! `cargo run --example add_a_pass`

use std::error::Error;
use std::io::{self, Write};

use rustopt::analysis::loop_metadata::{self, make_property};
use rustopt::passes::{Instruments, Options, Pass, Pipeline, RemarkKind, Unit};
use rustopt::transform::set_loop_id;
use rustopt::{parser, printer};

const NAME: &str = "no-unroll";

static OWN_PASSES: &[Pass] =
    &[Pass::on_loops(NAME, "Forbid the unrolling of large loops", forbid_unrolling).with_params(&["size=N"])];

/// Being a loop pass, it may count on each loop having one latch.
fn forbid_unrolling(unit: &mut Unit) {
    let (cx, loops, limit) = (unit.cx, unit.loops(), unit.number_param("size").unwrap_or(100));
    for lp in loops.preorder() {
        let size: usize = loops.blocks(lp).iter().map(|&block| unit.func.insts(block).count()).sum();
        if size <= limit as usize {
            continue;
        }
        let old = loop_metadata::loop_id(cx, unit.func, &loops, lp);
        let id = loop_metadata::derive_id(
            cx,
            old,
            |_| false,
            &[make_property(cx, "llvm.loop.unroll.disable", &[])],
        );
        let latch = loops.latch(unit.func, lp).expect("the loop is in Loop Simplify Form");
        set_loop_id(cx, unit.func, latch, Some(id));
        let place = loop_metadata::start_location(cx, unit.func, &loops, lp);
        unit.report.remark(RemarkKind::Passed, NAME, "Marked", place, || {
            format!("marked a loop of {size} instructions")
        });
    }
}

const SOURCE: &str = "
define void @clear(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %slot
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}";

fn main() -> Result<(), Box<dyn Error>> {
    let mut module = parser::parse(SOURCE.as_bytes())?;
    let pipeline = Pipeline::parse_with("mem2reg,no-unroll<size=4>", OWN_PASSES)?;
    let instruments = Instruments { wants_remarks: true, ..Instruments::default() };
    let outcome = pipeline.run_with(&mut module, &Options::default(), instruments);
    if let Some(failure) = outcome.failure {
        return Err(failure.into());
    }
    for remark in outcome.reports.iter().flat_map(|report| &report.remarks) {
        eprintln!("{}: {}", remark.pass, remark.message);
    }
    Ok(io::stdout().write_all(&printer::print_module(&module))?)
}

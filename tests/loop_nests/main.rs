//! Random loop nests go through each loop pass, and must stay valid and equivalent.
//!
//! `RUSTOPT_NESTS=5000` tries more nests, and `RUSTOPT_NESTS=5000:123` starts from another seed.

mod generator;
mod traps;

use std::env;
use std::ops::Range;

use rustopt::interp::equiv::{self, Verdict};
use rustopt::ir::Module;
use rustopt::parser::parse;
use rustopt::printer::print_module;
use rustopt::reduce::{Case, Compiler, Failure, InProcess, Trouble};

use self::generator::Style;

/// Puts scalars in registers and loops in canonical form, so that any further change is the pass's.
const PREPARE: &str = "mem2reg,dce,loop-simplify,lcssa";

/// Each test names a style of nest, a pipeline, and the percentage of the nests that it must change.
macro_rules! table {
    ($($name:ident: $style:ident, $pipeline:literal, $percent:literal;)*) => {$(
        #[test]
        fn $name() {
            check(Style::$style, $pipeline, $percent);
        }
    )*};
}

table! {
    rotate: Any, "loop-rotate", 40;
    licm: Any, "licm", 70;
    clean_up: Any, "loop-rotate,licm,early-cse,instsimplify,simplifycfg,dce", 90;
    fusion: Any, "loop-fusion<force>", 30;
    spliced_fusion: Any, "loop-rotate,loop-fusion<force;no-versioning>", 40;
    interchange: Any, "loop-interchange<force>", 30;
    distribute: Any, "loop-distribute<force>", 30;
    unroll_and_jam: Any, "loop-unroll-and-jam<force;factor=2>", 30;
    tile: Any, "loop-tile<force;size=2>", 30;
    nest: Any, "loop-nest<force;factor=3;size=4>", 40;
    loop_opt: Any, "loop-opt", 90;
    pinned_jam: Solve, "loop-unroll-and-jam<force;factor=3>", 10;
    pinned_interchange: Solve, "loop-interchange<force>", 10;
    skewed_jam: Sweep, "loop-unroll-and-jam<force;factor=3>", 30;
    wavefront: Steps, "loop-tile<force;size=2>", 20;
}

fn seeds() -> Range<u64> {
    let setting = env::var("RUSTOPT_NESTS").unwrap_or("40".into());
    let (count, first) = setting.split_once(':').unwrap_or((&setting, "0"));
    let [count, first] =
        [count, first].map(|text| text.parse::<u64>().expect("RUSTOPT_NESTS is COUNT or COUNT:SEED"));
    first..first + count
}

fn check(style: Style, pipeline: &str, percent: usize) {
    let (mut changed, mut tested) = (0, 0);
    for seed in seeds() {
        let source = generator::module(seed, style);
        let module =
            parse(source.as_bytes()).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{source}"));
        let before = compile(&module, PREPARE, seed);
        let after = compile(&before, pipeline, seed);
        if print_module(&before) == print_module(&after) {
            continue;
        }
        let options =
            equiv::Options { seed, runs: 40, steps: 10_000, patience: 500_000, ..Default::default() };
        let comparison = equiv::compare(&before, &after, &options);
        changed += 1;
        tested += usize::from(comparison.verdict() == Verdict::NoDifference);
        if let Some(difference) = comparison.difference {
            fail(before, pipeline, difference.into(), seed);
        }
    }
    let count = seeds().count();
    println!("{pipeline} changed {changed} of {count} nests, and runs reached the change in {tested}");
    assert!(
        100 * tested >= percent * count,
        "{pipeline} was put to the test on only {tested} of {count} nests"
    );
}

fn compile(module: &Module, pipeline: &str, seed: u64) -> Module {
    InProcess::default().compile(module, pipeline).unwrap_or_else(|trouble| match trouble {
        Trouble::Failed(failure) => fail(module.clone(), pipeline, failure, seed),
        Trouble::Refused(reason) => panic!("{reason}"),
    })
}

/// Panics with a reduced lit test.
fn fail(module: Module, pipeline: &str, failure: Failure, seed: u64) -> ! {
    let mut case = Case { module, pipeline: pipeline.into(), failure };
    case.reduce(&InProcess::default(), &mut |_, _| {});
    let test = case.lit_test(&case.module, &[]);
    panic!("with RUSTOPT_NESTS=1:{seed}\n{}", String::from_utf8_lossy(&test));
}

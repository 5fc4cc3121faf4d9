//! A bug in a pass comes back from the library as a value that names the pass and the function.

use rustopt::ir::Module;
use rustopt::parser;
use rustopt::passes::{
    Effect, Event, Fault, Instruments, Observer, Options, Pass, PassError, Pipeline, Report, Unit,
};

use super::COUNT;

static FAULTY: &[Pass] = &[
    Pass::function("crash", "", |unit| assert!(unit.func.display_name(unit.cx) == "count0", "too far")),
    Pass::function("break", "", move_the_first_instruction_last),
    Pass::function("rename", "", |unit| unit.func.set_name(unit.func.entry(), "start")),
];

fn move_the_first_instruction_last(unit: &mut Unit) {
    let first = unit.func.all_insts().next().unwrap();
    unit.func.place(first, unit.func.before_terminator(unit.func.last_block().unwrap()));
}

/// Large enough to run in parallel.
fn module() -> Module {
    let functions = (0..400).map(|index| COUNT.replace("@count", &format!("@count{index}")));
    parser::parse(functions.collect::<String>().as_bytes()).unwrap()
}

fn failure(passes: &str, instruments: Instruments) -> PassError {
    let pipeline = Pipeline::parse_with(passes, FAULTY).unwrap();
    pipeline.run_with(&mut module(), &Options::default(), instruments).failure.unwrap()
}

#[test]
fn a_panic_names_the_first_function_that_it_hit() {
    let error = failure("mem2reg,crash", Instruments::default());
    assert_eq!(error.to_string(), "'crash' panicked on function 'count1': too far");
    assert!(matches!(error.fault, Fault::Panic { location, .. } if location.contains("failures.rs:")));
}

#[test]
fn invalid_output_is_always_caught() {
    assert!(matches!(failure("break,rename", Instruments::default()).fault, Fault::InvalidIr(_)));
}

#[test]
fn verifying_early_finds_the_pass_at_fault() {
    assert_eq!(
        failure("break,rename", Instruments { verify_each: true, ..Instruments::default() }).pass,
        "break"
    );
    assert_eq!(failure("break,verify,rename", Instruments::default()).pass, "break");
}

#[test]
fn an_observer_can_reject_a_change() {
    struct NoChanges;
    impl Observer for NoChanges {
        fn after(&self, _: Event, effect: Effect, _: &mut Report) -> Result<(), String> {
            effect.before.map_or(Ok(()), |_| Err("it changed".into()))
        }
    }
    let error = failure("verify,rename", Instruments { observers: &[&NoChanges], ..Instruments::default() });
    assert_eq!(error.to_string(), "'rename' failed a check on function 'count0': it changed");
}

//! Checks known conditions and loop counts against brute force on integers of four bits, and the
//! alias queries that no single pass shows.

use std::fmt::Write;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rustopt::analysis::alias::{Alias, Aliases, Location, underlying_object};
use rustopt::analysis::conditions::Conditions;
use rustopt::analysis::effects::ModRef;
use rustopt::analysis::scev::{Evolution, Expr, Operator};
use rustopt::analysis::{Dominators, Loops};
use rustopt::ir::{Module, Opcode, Value};
use rustopt::parser::parse;

const PREDICATES: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const FLAGS: [&str; 4] = ["", "nsw", "nuw", "nuw nsw"];

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn module(text: &str) -> Module {
    parse(text.as_bytes()).unwrap_or_else(|error| panic!("{error:?} in\n{text}"))
}

fn read(bits: i64, signed: bool) -> i64 {
    if signed { bits << 60 >> 60 } else { bits & 15 }
}

fn holds(predicate: &str, left: i64, right: i64) -> bool {
    let signed = predicate.starts_with('s');
    let (left, right) = (read(left, signed), read(right, signed));
    match predicate.trim_start_matches(['s', 'u']) {
        "eq" => left == right,
        "ne" => left != right,
        "lt" => left < right,
        "le" => left <= right,
        "gt" => left > right,
        _ => left >= right,
    }
}

/// `None` is poison.
fn add(flags: &str, left: i64, right: i64) -> Option<i64> {
    let wraps = |signed| read(left, signed) + read(right, signed) != read(left + right, signed);
    (!(flags.contains("nsw") && wraps(true) || flags.contains("nuw") && wraps(false)))
        .then_some((left + right) & 15)
}

/// `%a` or `%b` or zero, plus a constant.
type Operand = (usize, i64, &'static str);
type Test = (&'static str, Operand, Operand);

fn test() -> impl Strategy<Value = Test> {
    let operand = || (0..3usize, prop_oneof![Just(0), -8..8i64], prop::sample::select(&FLAGS[..]));
    (prop::sample::select(&PREDICATES[..]), operand(), operand())
}

fn outcome((predicate, left, right): Test, args: [i64; 3]) -> Option<bool> {
    let value = |(base, addend, flags): Operand| add(flags, args[base], addend);
    Some(holds(predicate, value(left)?, value(right)?))
}

fn evaluate(evolution: &Evolution, expr: Expr, args: [i64; 2]) -> i64 {
    let parts = evolution[expr].operands.iter().map(|&operand| evaluate(evolution, operand, args));
    15 & match evolution[expr].operator {
        Operator::Constant(value) => value,
        Operator::Unknown(Value::Arg(index)) => args[index as usize],
        Operator::Add => parts.sum(),
        Operator::Mul => parts.product(),
        Operator::UDiv => parts.reduce(|dividend, divisor| dividend / divisor).unwrap(),
        Operator::Extremum { signed, greatest: true } => {
            parts.max_by_key(|&part| read(part, signed)).unwrap()
        }
        Operator::Extremum { signed, .. } => parts.min_by_key(|&part| read(part, signed)).unwrap(),
        other => panic!("a count holds {other:?}"),
    }
}

#[test]
fn neighbours_are_apart_only_within_one_iteration() {
    let module = module(
        "define void @f(ptr %a, ptr noalias %b, i1 %stay) {
        entry:
          br label %loop
        loop:
          %p = phi ptr [ %a, %entry ], [ %next, %loop ]
          %next = getelementptr inbounds i32, ptr %p, i64 1
          store i32 0, ptr %p
          store i32 0, ptr %next
          store i32 0, ptr %b
          br i1 %stay, label %loop, label %exit
        exit:
          ret void
        }",
    );
    let (cx, func) = (&module.cx, &module.functions[0]);
    let aliases = Aliases::new(cx, Rc::new(Loops::new(func, &Dominators::new(func))));
    let stores: Vec<_> = func.all_insts().filter(|&inst| func[inst].opcode == Opcode::Store).collect();
    let [here, next] = [0, 1].map(|index| Location::of(cx, func, stores[index]).unwrap());
    assert_eq!(underlying_object(cx, func, next.pointer), Value::Arg(0));
    assert_eq!(aliases.alias(func, &here, &next), Alias::No);
    assert_eq!(aliases.mod_ref(func, stores[0], &here), ModRef::WRITE);
    assert!(!aliases.never_overlap(func, stores[0], stores[1]));
    assert!(aliases.never_overlap(func, stores[0], stores[2]));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_implied_test_holds_for_all_arguments(facts in prop::collection::vec(test(), 0..4), query in test()) {
        let mut text = String::from("declare void @llvm.assume(i1)\ndefine i1 @f(i4 %a, i4 %b) {\n");
        for (index, &(predicate, left, right)) in facts.iter().chain([&query]).enumerate() {
            let [left, right] = [("l", left), ("r", right)].map(|(side, (base, addend, flags))| match (base, addend) {
                (2, _) => addend.to_string(),
                (_, 0) => ["%a", "%b"][base].into(),
                _ => {
                    writeln!(text, "%{side}{index} = add {flags} i4 {}, {addend}", ["%a", "%b"][base]).unwrap();
                    format!("%{side}{index}")
                }
            });
            writeln!(text, "%c{index} = icmp {predicate} i4 {left}, {right}").unwrap();
            let user = if index < facts.len() { format!("call void @llvm.assume(i1 %c{index})") } else { format!("ret i1 %c{index} }}") };
            writeln!(text, "{user}").unwrap();
        }
        let module = module(&text);
        let (cx, func) = (&module.cx, &module.functions[0]);
        let end = func.terminator(func.entry());
        let answer = Conditions::before(cx, func, &Dominators::new(func), end).value_of(cx, func, func.operand(end, 0));
        for args in (0..256).map(|bits| [bits & 15, bits >> 4, 0]) {
            if facts.iter().all(|&fact| outcome(fact, args) == Some(true))
                && let (Some(answer), Some(truth)) = (answer, outcome(query, args))
            {
                prop_assert_eq!(answer, truth, "{:?} in\n{}", args, text);
            }
        }
    }

    #[test]
    fn a_count_matches_the_loop(
        predicate in prop::sample::select(&PREDICATES[..]),
        guard in prop::sample::select(&PREDICATES[..]),
        flags in prop::sample::select(&FLAGS[..]),
        step in prop_oneof![-2..3i64, -8..8i64],
        fixed in [prop::option::of(-8..8i64), prop::option::of(-8..8i64)],
        (is_guarded, tests_next) in any::<(bool, bool)>(),
    ) {
        let [start, limit] = [0, 1].map(|index| fixed[index].map_or(["%a", "%b"][index].into(), |value| value.to_string()));
        let (entry, tested) = (if is_guarded { "%enter" } else { "true" }, if tests_next { "%next" } else { "%i" });
        let text = format!(
            "define void @f(i4 %a, i4 %b) {{
            entry:
              %enter = icmp {guard} i4 {start}, {limit}
              br i1 {entry}, label %loop, label %exit
            loop:
              %i = phi i4 [ {start}, %entry ], [ %next, %loop ]
              %next = add {flags} i4 %i, {step}
              %stay = icmp {predicate} i4 {tested}, {limit}
              br i1 %stay, label %loop, label %exit
            exit:
              ret void
            }}"
        );
        let module = module(&text);
        let (func, dominators) = (&module.functions[0], Dominators::new(&module.functions[0]));
        let loops = Loops::new(func, &dominators);
        let mut evolution = Evolution::new(&module.cx, func, &loops, &dominators);
        let counts = evolution.counts(loops.top_level()[0]);
        for bits in 0..256 {
            let args = [fixed[0].unwrap_or(bits) & 15, fixed[1].unwrap_or(bits >> 4) & 15];
            let values = std::iter::successors(Some(Some(args[0])), |value| Some(add(flags, (*value)?, step)));
            let mut tested = values.skip(tests_next.into()).take(17).enumerate();
            let actual = match tested.find(|(_, value)| value.is_none_or(|value| !holds(predicate, value, args[1]))) {
                _ if is_guarded && !holds(guard, args[0], args[1]) => continue,
                Some((_, None)) => continue,
                last => last.map_or(i64::MAX, |(count, _)| count as i64),
            };
            if let (Some(exact), Some(max)) = (counts.exact, counts.max) {
                prop_assert_eq!(evaluate(&evolution, exact, args), actual, "{:?} in\n{}", args, text);
                prop_assert!(i128::from(actual) <= max, "max {} for {:?} in\n{}", max, args, text);
            }
        }
    }
}

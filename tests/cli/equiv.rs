//! `rustopt equiv` and `-verify-equiv`

use rustopt::interp::equiv::{Options, Verdict, compare};
use rustopt::ir::Opcode;
use rustopt::parser::parse;
use rustopt::passes::{EquivalenceCheck, Instruments, Pass, Pipeline, Unit};

use super::*;

const DECLARATIONS: &str = r#"
@g = global i32 0
declare void @opaque(i32)
declare void @inspect(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare i32 @pure(i32) memory(none) nounwind willreturn
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = !{!7}
!7 = distinct !{!7, !5}"#;

/// `body` has a `;` between its instructions, and sets `%r`.
fn module(params: &str, body: &str) -> String {
    format!("define i32 @f({params}) {{\nentry:\n{}\nret i32 %r\n}}{DECLARATIONS}", body.replace(';', "\n"))
}

#[track_caller]
fn judge(params: &str, before: &str, after: &str, verdict: Verdict, parts: &[&str]) {
    let [before, after] = [before, after].map(|body| parse(module(params, body).as_bytes()).unwrap());
    let comparison =
        compare(&before, &after, &Options { steps: 10_000, patience: 100_000, ..Options::default() });
    assert_eq!(comparison.verdict(), verdict, "{comparison}");
    assert_has(&comparison.to_string(), parts);
}

#[track_caller]
fn differ(params: &str, before: &str, after: &str, parts: &[&str]) {
    judge(params, before, after, Verdict::Differ, parts);
}

#[track_caller]
fn agree(params: &str, before: &str, after: &str) {
    judge(params, before, after, Verdict::NoDifference, &["testing, not proof"]);
}

#[test]
fn poison_may_go_but_not_come() {
    let (plain, flagged) = ("%r = add i32 %x, 1", "%r = add nsw i32 %x, 1");
    agree("i32 %x", flagged, plain);
    differ("i32 %x", plain, flagged, &["%x = 2147483647", "returns poison"]);
}

#[test]
fn pointers_overlap_unless_something_forbids_it() {
    let bodies = |load: &str, store: &str| {
        let (load, store) = (format!("%r = load i32, ptr %p{load}"), format!("store i32 77, ptr %q{store}"));
        (format!("{load}; {store}"), format!("{store}; {load}"))
    };
    let (before, after) = bodies("", "");
    differ("ptr %p, ptr %q", &before, &after, &["returns 77"]);
    agree("ptr noalias %p, ptr %q", &before, &after);
    for (load, store) in [(", !tbaa !3", ", !tbaa !4"), (", !alias.scope !6", ", !noalias !6")] {
        let (before, after) = bodies(load, store);
        agree("ptr %p, ptr %q", &before, &after);
    }
    let (before, after) = bodies(", !tbaa !3", ", !tbaa !3");
    differ("ptr %p, ptr %q", &before, &after, &[]);
}

#[test]
fn the_first_byte_of_memory_that_differs_is_shown() {
    differ(
        "",
        "store i32 258, ptr @g; %r = add i32 0, 0",
        "store i32 2, ptr @g; %r = add i32 0, 0",
        &["@g+1"],
    );
    differ("", "store i32 258, ptr @g; %r = add i32 0, 0", "%r = add i32 0, 0", &["@g"]);
    agree("", "%r = load i32, ptr @g; store i32 %r, ptr @g", "%r = load i32, ptr @g");
}

#[test]
fn pointers_in_memory_are_made_up_too() {
    let body = |value| format!("%q = load ptr, ptr %p; store i32 {value}, ptr %q; %r = add i32 0, 0");
    differ("ptr %p", &body(1), &body(2), &["[buffer0] = buffer"]);
}

#[test]
fn external_calls_and_volatile_accesses_keep_their_order() {
    let both_ways = |first: &str, second: &str, parts: &[&str]| {
        let end = "%r = add i32 0, 0";
        differ("i32 %x", &format!("{first}; {second}; {end}"), &format!("{second}; {first}; {end}"), parts);
    };
    both_ways("call void @opaque(i32 1)", "call void @opaque(i32 2)", &["event 1", "calls @opaque(1)"]);
    both_ways("store volatile i32 1, ptr @g", "%v = load volatile i32, ptr @g", &["a volatile store of 1"]);
    both_ways("store i32 -7, ptr @g", "call void @opaque(i32 1)", &["@g at event 1"]);
    agree(
        "i32 %x",
        "%a = call i32 @pure(i32 %x); %b = call i32 @pure(i32 %x); %r = add i32 %a, %b",
        "%a = call i32 @pure(i32 %x); %r = shl i32 %a, 1",
    );
    let passing = |value| {
        format!(
            "%s = alloca i32; store i32 {value}, ptr %s; call void @inspect(ptr %s); %r = load i32, ptr %s"
        )
    };
    differ("", &passing(1), &passing(2), &["behind argument 1"]);
    agree("", &passing(1), &format!("%t = alloca [9 x i32]; {}", passing(1)));
}

#[test]
fn a_volatile_copy_may_become_a_volatile_load_and_store() {
    let copy = "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @g, i64 4, i1 true); %r = load i32, ptr %p";
    let split = "%r = load volatile i32, ptr @g; store volatile i32 %r, ptr %p, align 1";
    judge("ptr noalias %p", copy, split, Verdict::NoDifference, &[]);
}

#[test]
fn nothing_that_may_trap_moves_above_a_call_that_may_not_return() {
    let (call, division) = ("call void @opaque(i32 0)", "%r = udiv i32 1, %x");
    differ(
        "i32 %x",
        &format!("{call}; {division}"),
        &format!("{division}; {call}"),
        &["division by zero", "%x = 0"],
    );
}

#[test]
fn a_load_beyond_what_the_first_version_reads_is_caught() {
    let extra = "%q = getelementptr i32, ptr %p, i64 1; %unused = load i32, ptr %q; %r = load i32, ptr %p";
    differ(
        "ptr nonnull noundef %p",
        "%r = load i32, ptr %p",
        extra,
        &["out of bounds", "only the bytes 0..4"],
    );
    agree("ptr dereferenceable(8) %p", "%r = load i32, ptr %p", extra);
}

#[test]
fn a_new_endless_loop_is_caught() {
    let body = |test| {
        format!(
            "br label %l; l: %i = phi i64 [0, %entry], [%j, %l]; %j = add i64 %i, 1; %c = icmp {test} i64 %j, %n; br i1 %c, label %l, label %e; e: %r = add i32 0, 0"
        )
    };
    differ("i64 %n", &body("slt"), &body("ne"), &["has not after", "%n = 0"]);
}

#[test]
fn open_choices_raise_no_alarm() {
    agree("i32 %x", "%s = add nsw i32 %x, 1; %r = freeze i32 %s", "%r = add i32 %x, 1");
    let sum = |flag: &str, [a, b, c]: [&str; 3]| {
        format!(
            "%s = fadd {flag} double %{a}, %{b}; %t = fadd {flag} double %s, %{c}; store double %t, ptr %p; %r = add i32 0, 0"
        )
    };
    let params = "double %a, double %b, double %c, ptr %p";
    agree(params, &sum("reassoc", ["a", "b", "c"]), &sum("reassoc", ["c", "b", "a"]));
    differ(params, &sum("", ["a", "b", "c"]), &sum("", ["c", "b", "a"]), &["the byte at buffer0"]);
}

#[test]
fn inputs_are_steered_toward_a_narrow_branch() {
    let body = |test: &str, value| {
        format!(
            "{test}; br i1 %c, label %rare, label %e; rare: %v = add i32 {value}, 0; br label %e; e: %r = phi i32 [0, %entry], [%v, %rare]"
        )
    };
    let linear = "%t = mul i32 %x, 3; %u = add i32 %t, 11; %c = icmp eq i32 %u, 30011";
    differ("i32 %x", &body(linear, 1), &body(linear, 2), &["%x = 10000"]);
    let never = "%t = mul i32 %x, %x; %c = icmp eq i32 %t, 3";
    judge(
        "i32 %x",
        &body(never, 1),
        &body(never, 2),
        Verdict::Inconclusive,
        &["reached the code that changed"],
    );
}

#[test]
fn each_verdict_has_its_status() {
    let folder = Folder::with_input(module("i32 %x", "%r = add i32 %x, %x"));
    folder.write("same.ll", module("i32 %x", "%r = shl i32 %x, 1"));
    folder.write("other.ll", module("i32 %x", "%r = shl i32 %x, 2"));
    folder.write("undefined.ll", module("i32 %x", "%r = udiv i32 %x, 0"));
    let cases = [
        ("in.ll same.ll", 0, "1 of 1 blocks"),
        ("in.ll other.ll", 1, "@f differs"),
        ("in.ll missing.ll", 2, ""),
        ("undefined.ll in.ll", 3, "division by zero"),
    ];
    for (files, status, part) in cases {
        let finished = folder.rustopt(&format!("equiv {files}"));
        assert_eq!(finished.status, Some(status), "{files}");
        assert_has(&finished.stdout, &[part]);
    }
}

/// Takes the wrong operand of each subtraction first.
pub fn swap_subtractions(unit: &mut Unit) {
    for inst in
        unit.func.all_insts().filter(|&inst| unit.func[inst].opcode == Opcode::Sub).collect::<Vec<_>>()
    {
        unit.func.set_operands(inst, &[unit.func.operand(inst, 1), unit.func.operand(inst, 0)]);
    }
}

#[test]
fn verify_equiv_names_the_pass_at_fault() {
    static BROKEN: &[Pass] = &[Pass::function("swap", "", swap_subtractions)];
    let mut subject = parse(module("i32 %x", "%y = add i32 %x, 0; %r = sub i32 %y, 1").as_bytes()).unwrap();
    let instruments =
        Instruments { verify_each: true, wants_remarks: false, observers: &[&EquivalenceCheck::default()] };
    let outcome = Pipeline::parse_with("instsimplify,swap,dce", BROKEN).unwrap().run_with(
        &mut subject,
        &Default::default(),
        instruments,
    );
    assert_has(&outcome.failure.unwrap().to_string(), &["'swap'", "@f differs", "%x = 3"]);
    Folder::with_input(COUNT).rustopt("-passes=mem2reg,loop-rotate -verify-equiv in.ll").succeeds();
}

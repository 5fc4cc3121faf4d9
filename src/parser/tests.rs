use proptest::prelude::*;

use super::{MAX_NESTING, PARALLEL_BYTES, parse, token};
use crate::ir::{Intrinsic, MdOperand, SourceLocation};
use crate::printer::print_module;

const SAMPLE: &str = r#"%pair = type { i32, ptr }

@text = private constant [3 x i8] c"a;\00", align 1

; Function Attrs: nounwind
define i32 @sum(ptr %p, i32 %n) #0 !dbg !3 {
entry:
  br label %loop

loop:                                             ; preds = %loop, %entry
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %field = getelementptr inbounds %pair, ptr %p, i32 %i, i32 1
  store ptr @text, ptr %field, align 8, !dbg !4
  %next = add nsw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop

exit:                                             ; preds = %loop
  ret i32 %next
}

attributes #0 = { nounwind }

!notes = !{!0, !1, !2}

!0 = !{}
!1 = !{!"note", i32 7}
!2 = !DIFile(filename: "sum.c", directory: "/src")
!3 = distinct !DISubprogram(name: "sum", file: !2, line: 3)
!4 = !DILocation(line: 5, column: 9, scope: !3)
"#;

fn reprinted(source: impl AsRef<[u8]>) -> String {
    String::from_utf8(print_module(&parse(source.as_ref()).unwrap())).unwrap().trim_start().into()
}

/// The message of the error, and the text that it points at.
fn refusal(source: &str) -> (String, &str) {
    let error = parse(source.as_bytes()).err().unwrap_or_else(|| panic!("accepted: {source}"));
    (error.message, &source[error.offset..][..error.len])
}

#[track_caller]
fn assert_refused(source: &str, message: &str, token: &str) {
    let (found, at) = refusal(source);
    assert!(found.contains(message) && at == token, "{source}: `{found}` at `{at}`");
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    assert_eq!(reprinted(SAMPLE), SAMPLE);
    assert_eq!(reprinted(SAMPLE.replace('\n', "\r\n")), SAMPLE);
    assert_eq!(reprinted(SAMPLE.replace("  ", "\t")), SAMPLE);
    assert_eq!(reprinted(SAMPLE.trim_end()), SAMPLE);
    assert_eq!(reprinted(format!("\u{feff}{SAMPLE}")), SAMPLE);
    assert_eq!(reprinted([b"; caf\xe9\n", SAMPLE.as_bytes()].concat()), SAMPLE);
    assert_eq!(reprinted(""), "");
    let coloured = parse(SAMPLE.replace("define", "\x1b[1mdefine").as_bytes()).err().unwrap();
    assert!(coloured.help.unwrap().contains("colour codes"));
    let pasted = parse(SAMPLE.replace("define ", "define\u{a0}").as_bytes()).err().unwrap();
    assert!(pasted.help.unwrap().contains("no-break space"));
}

#[test]
fn layout_changes_nothing() {
    let lines =
        || SAMPLE.lines().filter(|line| !line.starts_with(';')).map(|line| line.split(" ; ").next().unwrap());
    assert_eq!(reprinted(lines().collect::<Vec<_>>().join(" ")), SAMPLE);
    assert_eq!(reprinted(lines().map(str::trim).collect::<Vec<_>>().join("\n")), SAMPLE);
    assert_eq!(reprinted(lines().collect::<Vec<_>>().join("\n   ")), SAMPLE);
    assert_eq!(reprinted(lines().collect::<Vec<_>>().join(" ").replace(' ', "\n")), SAMPLE);
    assert_eq!(reprinted(format!("/*\ndefine void @no() {{\n}}\n*/\n{SAMPLE}")), SAMPLE);
    assert_eq!(reprinted("@a = constant [7 x i8] c\"\n@b = x\""), "@a = constant [7 x i8] c\"\\0A@b = x\"\n");
}

fn many_functions(faulty: &[usize]) -> String {
    let function = |n| {
        let operand = if faulty.contains(&n) { format!("%missing{n}") } else { n.to_string() };
        format!(
            "define i{0} @f{n}() \"k\"=\"{1}\" {{\n  %x = add i{0} {operand}, 0, !note !{{i32 {1}}}\n  ret i{0} %x\n}}\n",
            20 + n % 40,
            n % 97
        )
    };
    (0..4000).map(function).collect()
}

#[test]
fn threads_change_neither_the_text_nor_the_error() {
    let (valid, invalid) = (many_functions(&[]), many_functions(&[1500, 2001, 3999]));
    assert!(valid.len() > PARALLEL_BYTES);
    let with_threads = |count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap();
        pool.install(|| (reprinted(&valid), refusal(&invalid).1))
    };
    let alone = with_threads(1);
    assert_eq!(alone.1, "%missing1500");
    assert!(with_threads(4) == alone);
}

#[test]
fn nesting_is_read_up_to_its_limit() {
    let shapes: [fn(usize) -> String; 4] = [
        |n| format!("@g = external global {}i8{}", "[1 x ".repeat(n), "]".repeat(n)),
        |n| format!("@g = global ptr {}@g{}", "getelementptr (i8, ptr ".repeat(n), ", i8 1)".repeat(n)),
        |n| format!("!named = !{{{}{}}}", "!{".repeat(n), "}".repeat(n)),
        |n| {
            (0..n).map(|i| format!("%t{i} = type {{ %t{} }}\n", i + 1)).collect::<String>()
                + &format!("%t{n} = type {{}}")
        },
    ];
    for shape in shapes {
        reprinted(shape(MAX_NESTING as usize));
        assert!(refusal(&shape(MAX_NESTING as usize + 1)).0.contains("limit of 256"));
        assert!(refusal(&shape(20_000)).0.contains("limit of 256"));
    }
}

#[test]
fn types_that_double_take_no_exponential_time() {
    let doubling =
        |open, close| (0..60).map(move |i| format!("%t{} = type {open}{{ %t{i}, %t{i} }}{close}\n", i + 1));
    let structs: String = doubling("", "").collect();
    let text = reprinted(format!(
        "%t0 = type {{ i16 }}\n{structs}define void @f(ptr %p) {{ load %t60, ptr %p ret void }}"
    ));
    assert!(text.contains("load %t60, ptr %p, align 2"));
    let arrays: String = doubling("[1 x ", "]").collect();
    assert!(refusal(&format!("%t0 = type i8\n{arrays}")).0.contains("at most 256 parts"));
}

#[test]
fn long_chains_of_equal_nodes_become_one() {
    let chains: String = (0..40_000).map(|n| format!("!{n} = !{{!{}}}\n", n + 2)).collect();
    let text = reprinted(format!("!named = !{{!0, !1}}\n{chains}!40000 = !{{}}\n!40001 = !{{}}"));
    assert!(text.starts_with("!named = !{!0, !0}") && text.ends_with("!20000 = !{}\n"));
}

#[test]
fn made_nodes_are_the_parsed_ones() {
    let module = parse(SAMPLE.as_bytes()).unwrap();
    let (cx, func, notes) = (&module.cx, &module.functions[0], &module.named_metadata[0].1);
    assert_eq!(cx.md_tuple(&[]), notes[0]);
    assert_ne!(cx.md_tuple(&[MdOperand::Null]), notes[0]);
    let location = func.all_insts().find_map(|inst| func[inst].location.expand()).unwrap();
    let place = SourceLocation { file: b"sum.c", directory: b"/src", line: 5, column: 9 };
    assert_eq!(cx.source_location(location), Some(place));
    assert_eq!(cx.md_location(5, 9, cx.md_node_field(location, "scope").unwrap(), None), location);
}

#[test]
fn resolving_a_forward_reference_reverses_its_uses() {
    let source = "define void @f() {
        br label %def
      use:
        %a = freeze i8 %x
        %b = freeze i8 %x
        ret void
      def:
        %x = freeze i8 0
        %c = freeze i8 %x
        br label %use
      }";
    let module = parse(source.as_bytes()).unwrap();
    let func = &module.functions[0];
    let x = func.all_insts().find(|&inst| func.name(inst) == b"x").unwrap();
    assert_eq!(func.users(x).flat_map(|user| func.name(user)).copied().collect::<Vec<_>>(), b"cab");
}

#[test]
fn an_intrinsic_of_another_type_is_unknown() {
    let module = parse(b"declare i8 @llvm.ctlz.i8(i8) declare i8 @llvm.cttz.i8(i8, i1)").unwrap();
    let known: Vec<_> = module.globals.iter().map(|&global| module.cx[global].intrinsic).collect();
    assert_eq!(known, [None, Some(Intrinsic::Cttz)]);
}

#[test]
fn errors_outside_bodies_point_at_their_cause() {
    for (source, message, token) in [
        ("BC\u{0}", "expected a definition", "BC"),
        ("@a = global i8 0\n@a = global i8 1", "`@a` is defined twice", "@a"),
        ("@a = global ptr @b", "`@b` is not defined", "@b"),
        ("@a = global %t zeroinitializer", "`%t` is not defined", "%t"),
        ("@a = global i8 1.5", "of the type `i8`", "1.5"),
        ("@a = global float 0.1", "cannot hold this constant exactly", "0.1"),
        ("@a = global [2 x i8] c\"abc\"", "of the type `[2 x i8]`", "c"),
        ("@a = global [2 x i8] c\"ab", "string does not end", ""),
        ("@a = global i8 0, align 3", "power of two", "3"),
        ("@a = global i8 0, comdat", "comdat `a` is not defined", "comdat"),
        ("@a = global i16 zext (i8 1 to i16)", "no longer has `zext`", "zext"),
        ("@a = global i99999 -1", "at most 65536 bits", "-1"),
        ("@a = addrspace(1) global ptr @a", "`ptr addrspace(1)`", "@a"),
        ("@a = common global i8 1", "must be zero", "@a"),
        ("@a = alias i8, ptr @b\n@b = alias i8, ptr @a", "cycle", "@a"),
        ("@1 = global i8 0\n@0 = global i8 0", "numbered 2 or higher", "@0"),
        ("%t = type { %t }", "contains itself", "%t"),
        ("declare void @f(ptr* %p)", "`ptr*` is not a type", "*"),
        ("declare void @f(i8 nounwind)", "cannot stand here", "nounwind"),
        ("declare void @f(i8 nonnull)", "for pointers", "declare"),
        ("declare void @f() memory(everything)", "does not take `everything`", "everything"),
        ("declare internal void @f()", "must be external", "declare"),
        ("define void @llvm.mine() { ret void }", "cannot be defined", "define"),
        ("!0 = !{!1}", "`!1` is not defined", "!1"),
        ("!0 = !DILocation(line: 1)", "needs the field `scope`", "("),
        ("!0 = !DIFile(filename: \"\", size: 1)", "has no field `size`", "size"),
        ("target datalayout = \"i8:7\"", "malformed part, `i8:7`", "\"i8:7\""),
        ("target triple = \"xcore\"", "not built in", "target"),
    ] {
        assert_refused(source, message, token);
    }
}

#[test]
fn errors_in_bodies_point_at_their_cause() {
    for (body, message, token) in [
        ("%x = add i32 %n, 1", "expected an instruction, found `}`", "}"),
        ("%x = add i32 %y, 1 ret void", "`%y` is not defined", "%y"),
        ("br label %nowhere", "`%nowhere` is not defined", "%nowhere"),
        ("%x = add i8 %n, 1 ret void", "used as `i8`, but is defined as `i32`", "%n"),
        ("%x = add i8 %y, 1 %y = add i32 1, 1 ret void", "used as `i8`, but is defined as `i32`", "%y"),
        ("%n = add i32 1, 1 ret void", "defined twice", "%n"),
        ("%x = store i8 0, ptr %p ret void", "cannot have a name", "%x"),
        ("%x = add i32 %x, 1 ret void", "only a phi may use its own value", "%x"),
        ("%x = add i32 %y, 1 %y = add i32 1, 1 ret void", "`%y` does not dominate", "%x"),
        (
            "br i1 true, label %a, label %b a: %x = add i8 1, 1 br label %b b: %y = freeze i8 %x ret void",
            "dominate",
            "%y",
        ),
        ("br label %a a: %x = phi i8 [ 0, %a ] ret void", "one entry for each edge", "%x"),
        ("e: br i1 true, label %a, label %a a: %x = phi i8 [ 0, %e ], [ 1, %e ] ret void", "one value", "%x"),
        ("e: br label %a a: fence acquire %x = phi i8 [ 0, %e ] ret void", "phis must come first", "%x"),
        ("e: br label %e", "entry block", "br"),
        ("ret i32 0", "result type", "ret"),
        ("br i32 %n, label %a, label %a a: ret void", "must be an i1", "br"),
        ("switch i8 0, label %a [ i8 1, label %a i8 1, label %a ] a: ret void", "two cases", "switch"),
        ("%x = fadd i32 1, 1 ret void", "floating-point operands", "%x"),
        ("%x = zext i32 1 to i8 ret void", "cannot convert", "%x"),
        ("%x = getelementptr { i8 }, ptr %p, i32 0, i32 1 ret void", "names no member", "%x"),
        ("%x = shufflevector <1 x i8> poison, <1 x i8> poison, <1 x i32> <i32 2> ret void", "mask", "%x"),
        ("%x = load i8, i32 %n ret void", "must be a pointer", "%x"),
        ("%x = load atomic i8, ptr %p release, align 1 ret void", "ordering", "%x"),
        ("call void (i8) %p() ret void", "number of arguments", "call"),
        ("invoke void %p() to label %a unwind label %a a: ret void", "exception pad", "invoke"),
    ] {
        assert_refused(&format!("define void @f(i32 %n, ptr %p) {{ {body} }}"), message, token);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn numbers_of_any_length_are_read_and_printed(bits: u64, shift in 0..64, after in "[ ,:/é]{0,9}") {
        let number = bits >> shift;
        let text = format!("{number}{after}");
        prop_assert_eq!(token::unsigned(text.as_bytes()), Ok((after.as_bytes(), number)));
        let line = format!("@g = global i64 {}\n", number as i64);
        prop_assert_eq!(reprinted(&line), line);
    }

    #[test]
    fn a_double_keeps_its_bits(bits: u64, small in -1e4..1e4f32) {
        for (ty, bits) in [("double", bits), ("float", f64::from(small.round() / 8.0).to_bits())] {
            let text = reprinted(format!("@g = global {ty} 0x{bits:016X}"));
            let literal = text.split_whitespace().last().unwrap();
            let read = literal.strip_prefix("0x").map_or_else(|| literal.parse::<f64>().unwrap().to_bits(), |digits| u64::from_str_radix(digits, 16).unwrap());
            prop_assert_eq!(read, bits);
        }
    }

    #[test]
    fn damaged_text_is_refused_or_prints_as_a_fixed_point(at in 0..SAMPLE.len(), len in 0..6usize, patch in "[ -~\n]{0,2}") {
        let damaged = [&SAMPLE[..at], &patch, &SAMPLE[(at + len).min(SAMPLE.len())..]].concat();
        match parse(damaged.as_bytes()) {
            Ok(_) => prop_assert_eq!(reprinted(reprinted(&damaged)), reprinted(&damaged)),
            Err(error) => prop_assert!(error.offset + error.len <= damaged.len()),
        }
    }
}

use super::*;
use crate::ir::{
    Const, ConstKind, Context, Flags, FloatKind, InstData, Int, Intrinsic, Opcode, Type, TypeData,
};

#[test]
fn words_and_wide_integers_agree() {
    use Opcode::*;
    let flag_sets = [Flags::empty(), Flags::NUW, Flags::NSW, Flags::EXACT | Flags::DISJOINT];
    for width in [1, 3, 8, 33, 64] {
        let half = 1i128 << (width - 1);
        let values =
            [0, 1, 2, 3, 7, -1, -2, half, half - 1, half / 2, 63].map(|value| Int::new(width, value));
        for opcode in [Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor] {
            for (a, b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
                for flags in flag_sets {
                    let wide = integer::wide_binary(opcode, flags, a, b);
                    assert_eq!(
                        integer::binary(opcode, flags, a, b),
                        wide,
                        "{opcode:?} {flags:?} {a:?} {b:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn flags_give_poison_and_bad_divisions_are_undefined() {
    let run = |opcode, flags, a, b| integer::binary(opcode, flags, &Int::new(8, a), &Int::new(8, b));
    assert_eq!(run(Opcode::Add, Flags::NUW, 127, 1), Ok(Int::new(8, -128)));
    assert_eq!(run(Opcode::Add, Flags::NSW, 127, 1), Err(Fault::Poison));
    assert_eq!(run(Opcode::Shl, Flags::empty(), 1, 8), Err(Fault::Poison));
    assert_eq!(run(Opcode::SRem, Flags::empty(), -128, -1), Err(Fault::Undefined));
    assert_eq!(run(Opcode::SRem, Flags::empty(), -7, 2), Ok(Int::new(8, -1)));
}

#[test]
fn integer_intrinsics() {
    let run = |intrinsic, args: &[i128]| {
        let args: Vec<Int> = args.iter().map(|&value| Int::new(16, value)).collect();
        integer::intrinsic(intrinsic, &args.iter().collect::<Vec<_>>(), 16).unwrap().map(|int| int.low_bits())
    };
    assert_eq!(run(Intrinsic::BSwap, &[0x1234]), Ok(0x3412));
    assert_eq!(run(Intrinsic::BitReverse, &[3]), Ok(0xc000));
    assert_eq!(run(Intrinsic::FShl, &[0x1234, 0x5678, 20]), Ok(0x2345));
    assert_eq!(run(Intrinsic::FShr, &[0x1234, 0x5678, 4]), Ok(0x4567));
    assert_eq!(run(Intrinsic::SAddSat, &[30000, 30000]), Ok(0x7fff));
    assert_eq!(run(Intrinsic::Ctlz, &[0, 0]), Ok(16));
    assert_eq!(run(Intrinsic::Ctlz, &[0, 1]), Err(Fault::Poison));
}

#[test]
fn every_float_format_computes_and_converts() {
    use FloatKind::*;
    for kind in [Half, BFloat, Float, Double, X86Fp80, Fp128, PpcFp128] {
        let number = |value| super::Float::from_int(kind, &Int::new(200, value), true);
        let square = number(-7).binary(Opcode::FMul, number(-7));
        assert_eq!(super::Float::intrinsic(Intrinsic::Sqrt, &[square]).unwrap().to_f64(), 7.0, "{kind:?}");
        let half = number(-7).binary(Opcode::FDiv, number(2));
        assert_eq!(half.to_int(200, true), Ok(Int::new(200, -3)), "{kind:?}");
        assert_eq!(half.to_int(8, false), Err(Fault::Poison), "{kind:?}");
        assert!(number(0).binary(Opcode::FDiv, number(0)).is_nan(), "{kind:?}");
    }
}

#[test]
fn folding_picks_what_opt_picks() {
    let cx = Context::default();
    let int = |value| cx.int_constant(Int::new(32, value));
    let (undef, poison) =
        (cx.constant(Type::I32, ConstKind::Undef), cx.constant(Type::I32, ConstKind::Poison));
    let run =
        |opcode, a: Const, b| fold(&cx, &InstData::new(opcode, cx[a].ty).with_flags(Flags::NSW), &[a, b]);
    assert_eq!(run(Opcode::Add, int(i32::MAX.into()), int(1)), Some(int(i32::MIN.into())));
    assert_eq!(run(Opcode::SDiv, int(1), int(0)), Some(poison));
    assert_eq!(run(Opcode::Mul, undef, int(2)), Some(int(0)));
    assert_eq!(run(Opcode::Mul, undef, int(3)), Some(undef));
    assert_eq!(run(Opcode::And, poison, int(0)), Some(poison));

    let pair = cx.intern_type(TypeData::Vector { len: 2, element: Type::I32, scalable: false });
    let vector = |a, b| aggregate(&cx, pair, &[int(a), int(b)]);
    assert_eq!(
        run(Opcode::Add, vector(1, 2), vector(2, 1)),
        Some(cx.constant(pair, ConstKind::Splat(int(3))))
    );
}

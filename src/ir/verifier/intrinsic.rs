//! The types of the intrinsics that passes and the interpreter know, old forms included.

use super::operation::{is_float, is_int};

use crate::ir::{Context, Intrinsic, Type, TypeData};

pub(crate) fn has_intrinsic_type(cx: &Context, intrinsic: Intrinsic, result: Type, params: &[Type]) -> bool {
    use Intrinsic::*;
    let pointer = |ty| cx.address_space(ty).is_some();
    let integer = |ty| cx.int_width(ty).is_some();
    let uniform = |count| params.len() == count && params.iter().all(|&ty| ty == result);
    let (void, ints, floats) = (result == Type::VOID, is_int(cx, result), is_float(cx, result));
    match (intrinsic, params) {
        (Assume, [Type::I1]) | (NoAliasScopeDecl, [Type::METADATA]) | (Guard, [Type::I1]) => void,
        (SideEffect | DoNothing | Trap, []) => void,
        (Deoptimize, _) => true,
        (LifetimeStart | LifetimeEnd, &[address] | &[Type::I64, address]) => void && pointer(address),
        (StackRestore, &[address]) | (InvariantEnd, &[_, Type::I64, address]) => void && pointer(address),
        (InvariantStart, &[Type::I64, address]) => pointer(result) && pointer(address),
        (StackSave, []) => pointer(result),
        (ThreadLocalAddress, _) => pointer(result) && uniform(1),
        (ExpectWithProbability, &[value, expected, Type::DOUBLE]) => {
            ints && value == result && expected == result
        }
        (
            MemCpy | MemCpyInline | MemMove,
            &[to, from, len, Type::I1] | &[to, from, len, Type::I32, Type::I1],
        ) => void && pointer(to) && pointer(from) && integer(len),
        (
            MemSet | MemSetInline,
            &[to, Type::I8, len, Type::I1] | &[to, Type::I8, len, Type::I32, Type::I1],
        ) => void && pointer(to) && integer(len),
        (Expect | SMax | SMin | UMax | UMin | SAddSat | UAddSat | SSubSat | USubSat, _) => ints && uniform(2),
        (Abs | Ctlz | Cttz, &[value, Type::I1]) => ints && value == result,
        (CtPop | BitReverse, _) => ints && uniform(1),
        (BSwap, _) => uniform(1) && cx.int_width(cx.scalar_type(result)).is_some_and(|bits| bits % 16 == 0),
        (FShl | FShr, _) => ints && uniform(3),
        (SCmp | UCmp, &[left, right]) => {
            ints && left == right
                && is_int(cx, left)
                && result == cx.shaped_like(left, cx.scalar_type(result))
        }
        (_, &[left, right]) if (SAddWithOverflow..=UMulWithOverflow).contains(&intrinsic) => {
            let pair = [left, cx.shaped_like(left, Type::I1)];
            let yields_pair =
                matches!(cx.structure_of(result), TypeData::Struct { fields, .. } if **fields == pair);
            left == right && is_int(cx, left) && yields_pair
        }
        (IsFpClass, &[value, Type::I32]) => is_float(cx, value) && result == cx.shaped_like(value, Type::I1),
        (IsFpClass, _) => false,
        (PowI, &[base, exponent]) => floats && base == result && is_int(cx, exponent),
        (Fma | FMulAdd, _) => floats && uniform(3),
        (CopySign | MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum | Pow, _) => {
            floats && uniform(2)
        }
        _ => (FAbs..PowI).contains(&intrinsic) && floats && uniform(1),
    }
}

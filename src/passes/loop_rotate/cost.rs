//! How much code a copy of a block is, in about machine instructions.

use rustc_hash::FxHashSet;

use crate::analysis::effects::is_removable;
use crate::ir::{Block, Context, Detail, Function, Inst, Intrinsic, Opcode, Type, Value};

/// `None` if the block must not be copied.
pub fn code_size(cx: &Context, func: &Function, block: Block) -> Option<u32> {
    // What only feeds assumptions never becomes code.
    let (mut size, mut ephemeral) = (0, FxHashSet::default());
    for inst in func.insts_rev(block) {
        let is_pinned = func.call_attributes(cx, inst).any(|list| {
            ["convergent", "noduplicate"].iter().any(|name| cx.has_attribute(cx[list].function, name))
        });
        if is_pinned
            || (func[inst].ty == Type::TOKEN && func.users(inst).any(|user| func.block_of(user) != block))
        {
            return None;
        }
        let feeds_assumptions = !ephemeral.is_empty()
            && func.is_used(inst)
            && func.users(inst).all(|user| ephemeral.contains(&user))
            && is_removable(cx, func, inst);
        if feeds_assumptions || func.intrinsic(cx, inst) == Some(Intrinsic::Assume) {
            ephemeral.insert(inst);
        } else {
            size += instruction_size(cx, func, inst);
        }
    }
    Some(size)
}

/// Whether `inst` calls a function that is known by name and is no intrinsic.
pub fn is_real_call(cx: &Context, func: &Function, inst: Inst) -> bool {
    func.callee(cx, inst).is_some_and(|callee| !cx[cx[callee].name].starts_with(b"llvm."))
}

fn instruction_size(cx: &Context, func: &Function, inst: Inst) -> u32 {
    use Opcode::*;
    let has_target = cx.target_triple.is_some();
    let source = || func.operand(inst, 0);
    let is_free = match func[inst].opcode {
        Phi | Freeze | BitCast | PtrToInt | IntToPtr | ExtractValue => true,
        Trunc => has_target,
        ZExt | SExt => {
            let widens_register = func[inst].opcode == ZExt && func.type_of(cx, source()) == Type::I32;
            has_target && (widens_register || func.defined_by(source(), Load).is_some())
        }
        Gep => is_addressing_mode(cx, func, inst),
        Call => match func.intrinsic(cx, inst) {
            Some(intrinsic) => is_marker(intrinsic),
            None if !has_target || func.callee(cx, inst).is_some() && !is_real_call(cx, func, inst) => false,
            None => return 1 + func.call_args(cx, inst).len() as u32,
        },
        _ => false,
    };
    u32::from(!is_free)
}

fn is_marker(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    intrinsic.is_lifetime_marker()
        || matches!(
            intrinsic,
            InvariantStart | InvariantEnd | NoAliasScopeDecl | SideEffect | Expect | ExpectWithProbability
        )
}

/// Whether an access can compute this address itself: a base, a constant, and one scaled index.
fn is_addressing_mode(cx: &Context, func: &Function, gep: Inst) -> bool {
    let Detail::Gep { source } = func[gep].detail else { return false };
    let (mut element, mut scales) = (Some(source), Vec::new());
    for (position, &index) in func.operands(gep)[1..].iter().enumerate() {
        if position > 0 {
            element = element.and_then(|ty| cx.element_type(ty, cx.as_i64(index).unwrap_or(0) as u64));
        }
        if !matches!(index, Value::Const(_)) {
            scales.push(element.and_then(|ty| cx.alloc_size(ty)));
        }
    }
    matches!(scales[..], [] | [Some(1 | 2 | 4 | 8)])
}

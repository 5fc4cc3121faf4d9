//! Which blocks differ between two versions of a function, which may be in different contexts.

use std::hash::{Hash, Hasher};

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHasher};

use crate::interp::code::Code;
use crate::interp::word::Word;
use crate::ir::{Block, ConstKind, Context, Detail, Function, Inst, Type, Value};

/// For each version, the numbers of the blocks that changed. Both lists are empty if none did.
pub fn changed_blocks(contexts: [&Context; 2], codes: [&Code; 2]) -> [Vec<usize>; 2] {
    let prints = |is_exact| [0, 1].map(|side| fingerprints(contexts[side], codes[side].func, is_exact));
    let number = |side: usize, blocks: Vec<Block>| {
        blocks.into_iter().map(|block| codes[side].block_number(block)).collect()
    };
    // Looser prints survive the renumbering that one new block causes, so try those first.
    let loose = unmatched(&prints(false));
    let [before, after] = if loose.iter().all(Vec::is_empty) { unmatched(&prints(true)) } else { loose };
    let mut changed: [Vec<usize>; 2] = [number(0, before), number(1, after)];
    if changed.iter().all(Vec::is_empty) && constant_bits(codes[0]).ne(constant_bits(codes[1])) {
        changed[1].push(codes[1].block_number(codes[1].func.entry()));
    }
    changed
}

/// Covers what a fingerprint leaves out: aggregates and expressions.
fn constant_bits(code: &Code) -> impl Iterator<Item = (u64, u64)> {
    code.constants.iter().map(|&(_, Word { bits, undef, .. })| (bits, undef))
}

fn unmatched(prints: &[Vec<(Block, u64)>; 2]) -> [Vec<Block>; 2] {
    [0, 1].map(|side| {
        let mut others: FxHashMap<u64, isize> = FxHashMap::default();
        prints[1 - side].iter().for_each(|&(_, print)| *others.entry(print).or_default() += 1);
        let lacks_twin = |&&(_, print): &&(Block, u64)| {
            *others.entry(print).and_modify(|count| *count -= 1).or_insert(-1) < 0
        };
        prints[side].iter().filter(lacks_twin).map(|&(block, _)| block).collect()
    })
}

/// An exact print knows an operand by its place in the function, and a loose one by its name.
fn fingerprints(cx: &Context, func: &Function, is_exact: bool) -> Vec<(Block, u64)> {
    let (mut insts, mut blocks) = (SecondaryMap::<Inst, usize>::new(), SecondaryMap::<Block, usize>::new());
    if is_exact {
        func.all_insts().enumerate().for_each(|(place, inst)| insts[inst] = place);
        func.blocks().enumerate().for_each(|(place, block)| blocks[block] = place);
    }
    let print = |block: Block| {
        let state = &mut FxHasher::default();
        for inst in func.insts(block) {
            let data = &func[inst];
            (data.opcode, data.flags, data.predicate(), layout(cx, data.ty)).hash(state);
            data.memory_access().map(|access| (access.align, access.operation)).hash(state);
            match data.detail {
                Detail::Gep { source: ty } | Detail::Alloca { allocated: ty, .. } => {
                    layout(cx, ty).hash(state)
                }
                Detail::Indices(path) => cx[path].hash(state),
                _ => {}
            }
            for &operand in func.operands(inst) {
                match operand {
                    Value::Inst(other) if is_exact => insts[other].hash(state),
                    Value::Block(other) if is_exact => blocks[other].hash(state),
                    Value::Inst(other) => (func[other].opcode, func.name(other)).hash(state),
                    Value::Block(other) => func.name(other).hash(state),
                    Value::Arg(position) => position.hash(state),
                    Value::Const(constant) => match &cx[constant].kind {
                        &ConstKind::Global(global) => cx[cx[global].name].hash(state),
                        kind @ (ConstKind::Int(_) | ConstKind::Float(_)) => kind.hash(state),
                        kind => std::mem::discriminant(kind).hash(state),
                    },
                }
            }
        }
        (block, state.finish())
    };
    func.blocks().map(print).collect()
}

fn layout(cx: &Context, ty: Type) -> impl Hash {
    (std::mem::discriminant(&cx[ty]), cx.bit_size(ty))
}

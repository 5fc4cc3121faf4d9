//! Switches with cases that decide nothing.

use crate::ir::{Block, Builder, Context, Function, InstData, Opcode, Position, Predicate, Value};
use crate::transform::retain_phi_entries;

/// Drops the cases that go to the default or to a bare `unreachable`. One that is left with a single
/// case becomes a `br`.
pub fn shrink(cx: &Context, func: &mut Function, block: Block) {
    let switch = func.terminator(block);
    let (Opcode::Switch, &[value, Value::Block(mut default), ref cases @ ..]) =
        (func[switch].opcode, func.operands(switch))
    else {
        return;
    };
    let is_impossible =
        |target| func.insts(target).next().is_some_and(|first| func[first].opcode == Opcode::Unreachable);
    let all = cases.chunks_exact(2).filter_map(|case| Some((case[0], case[1].as_block()?)));
    let mut kept: Vec<(Value, Block)> =
        all.filter(|case| case.1 != default && !is_impossible(case.1)).collect();
    // In a wide switch, an impossible default is worth keeping: it saves the range check.
    if is_impossible(default) && (1..=2).contains(&kept.len()) {
        default = kept[kept.len() - 1].1;
        kept.retain(|case| case.1 != default);
    }
    if kept.len() > 1 && 2 * kept.len() == cases.len() {
        return;
    }
    retain_phi_entries(func, block, kept.iter().map(|case| case.1).chain([default]));

    let old = func[switch];
    let mut builder = Builder::new(cx, func, Position::Before(switch)).located_at(old.location.expand());
    let (opcode, operands) = match kept[..] {
        [] => (Opcode::Br, vec![default.into()]),
        [(constant, target)] => {
            let is_case = builder.icmp(Predicate::Eq, value, constant);
            builder.func.set_name(is_case, "cond");
            (Opcode::Br, vec![is_case, target.into(), default.into()])
        }
        _ => {
            let cases = kept.iter().flat_map(|&(constant, target)| [constant, target.into()]);
            (Opcode::Switch, [value, default.into()].into_iter().chain(cases).collect())
        }
    };
    let attachments = cx.with_attachment(old.attachments, "prof", None);
    builder.insert(InstData { opcode, attachments, ..old }, &operands);
    func.erase(cx, switch);
}

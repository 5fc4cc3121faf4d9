//! `print<da>`: the dependence between each two accesses to memory, in opt's notation.

use crate::analysis::effects::Effects;
use crate::ir::Inst;
use crate::nest::{Dependence, Dependences, Direction, Scene};
use crate::passes::Unit;
use crate::printer::FunctionText;

pub fn run(unit: &mut Unit) {
    let (cx, func) = (unit.cx, &*unit.func);
    let (scene, names) = (Scene::new(cx, func, unit.analyses), FunctionText::new(cx, func));
    let dependences = Dependences::new(&scene);
    let effects = |inst| Effects::of(cx, func, inst);
    let accesses = func.all_insts().filter(|&inst| effects(inst).touches_memory());
    let accesses: Vec<(Inst, String)> = accesses.map(|inst| (inst, names.instruction(inst))).collect();
    let mut text =
        format!("Printing analysis 'Dependence Analysis' for function '{}':\n", func.display_name(cx));
    for (index, (source, source_text)) in accesses.iter().enumerate() {
        for (target, target_text) in &accesses[index..] {
            let (dependence, assumptions) =
                dependences.between(*source, *target, &|value| names.operand(value));
            let kind = match [*source, *target].map(|inst| effects(inst).contains(Effects::WRITES)) {
                [true, true] => "output",
                [true, false] => "flow",
                [false, true] => "anti",
                [false, false] => "input",
            };
            text += &format!(
                "Src:  {source_text} --> Dst:  {target_text}\n  da analyze - {}!\n",
                summary(kind, &dependence)
            );
            if !assumptions.is_empty() {
                text += &format!("  Runtime Assumptions: {}\n", assumptions.join(", "));
            }
        }
    }
    unit.report.text.extend(text.as_bytes());
}

fn summary(kind: &str, dependence: &Dependence) -> String {
    let (directions, within_iteration) = match dependence {
        Dependence::None => return "none".into(),
        Dependence::Confused => return "confused".into(),
        Dependence::Levels { directions, within_iteration } => (directions, *within_iteration),
    };
    let is_consistent = !directions.is_empty()
        && directions.iter().all(|direction| matches!(direction, Direction::Distance(_)));
    let levels: Vec<String> = directions.iter().map(level).collect();
    format!(
        "{}{kind} [{}{}]",
        if is_consistent { "consistent " } else { "" },
        levels.join(" "),
        if within_iteration { "|<" } else { "" }
    )
}

fn level(direction: &Direction) -> String {
    match *direction {
        Direction::Distance(distance) => distance.to_string(),
        Direction::Signs([true, true, true]) => "*".into(),
        Direction::Signs(signs) => "<=>"
            .chars()
            .zip(signs)
            .filter_map(|(symbol, is_possible)| is_possible.then_some(symbol))
            .collect(),
    }
}

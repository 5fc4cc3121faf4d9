//! Runs the canonical and clean-up passes on seeded random programs. The interpreter judges that the
//! results stay the same, and the forms are checked against their definitions.

use rustopt::analysis::{Dominators, Loops};
use rustopt::interp::{Limits, Random, run};
use rustopt::ir::{Function, Module, Opcode};
use rustopt::parser::parse;
use rustopt::passes::{Options, Pipeline};

const VARIABLES: i64 = 3;
const PREDICATES: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

/// `@see` mixes a value into the exit status. `@more` ends every cycle in time.
const LIBRARY: &str = "
@hash = global i32 0
@calls = global i32 0
define void @see(i8 %value) {
  %old = load i32, ptr @hash
  %scaled = mul i32 %old, 31
  %wide = zext i8 %value to i32
  %new = add i32 %scaled, %wide
  store i32 %new, ptr @hash
  ret void
}
define i1 @more() {
  %old = load i32, ptr @calls
  %new = add i32 %old, 1
  store i32 %new, ptr @calls
  %phase = urem i32 %new, 3
  %wants = icmp ne i32 %phase, 0
  %may = icmp ult i32 %new, 2000
  %both = and i1 %wants, %may
  ret i1 %both
}
define i32 @main() {
  call void @f(i8 0, i8 1)
  call void @f(i8 1, i8 1)
  call void @f(i8 2, i8 -1)
  call void @f(i8 -128, i8 127)
  call void @f(i8 90, i8 3)
  %hash = load i32, ptr @hash
  ret i32 %hash
}
";

/// Writes the body of `@f`, whose variables are in stack slots.
struct Writer {
    random: Random,
    text: String,
    temporaries: usize,
}

impl Writer {
    fn new(seed: u64) -> Self {
        let mut writer = Self { random: Random::new(seed), text: String::new(), temporaries: 0 };
        for variable in 0..VARIABLES {
            let start = *writer.random.pick(&["0", "1", "%x", "%y"]);
            writer.line(format!("%v{variable} = alloca i8\nstore i8 {start}, ptr %v{variable}"));
        }
        writer
    }

    fn line(&mut self, line: String) {
        self.text += &line;
        self.text.push('\n');
    }

    fn define(&mut self, instruction: String) -> String {
        self.temporaries += 1;
        let name = format!("%t{}", self.temporaries);
        self.line(format!("{name} = {instruction}"));
        name
    }

    fn variable(&mut self) -> String {
        format!("ptr %v{}", self.random.between(0, VARIABLES - 1))
    }

    fn operand(&mut self) -> String {
        if self.random.one_in(3) {
            return self.random.pick(&["0", "1", "2", "-1", "127", "-128", "%x"]).to_string();
        }
        let variable = self.variable();
        self.define(format!("load i8, {variable}"))
    }

    fn comparison(&mut self) -> String {
        let (predicate, left, right) = (*self.random.pick(&PREDICATES), self.operand(), self.operand());
        self.define(format!("icmp {predicate} i8 {left}, {right}"))
    }

    fn expression(&mut self) -> String {
        let (left, right) = (self.operand(), self.operand());
        let instruction = match self.random.between(0, 9) {
            0 | 1 => return left,
            2 => format!("zext i1 {} to i8", self.comparison()),
            3 => format!("select i1 {}, i8 {left}, i8 {right}", self.comparison()),
            _ => {
                format!("{} i8 {left}, {right}", self.random.pick(&["add", "sub", "mul", "and", "or", "xor"]))
            }
        };
        self.define(instruction)
    }

    fn statement(&mut self) {
        let (value, variable) = (self.expression(), self.variable());
        let is_seen = self.random.one_in(4);
        self.line(if is_seen {
            format!("call void @see(i8 {value})")
        } else {
            format!("store i8 {value}, {variable}")
        });
    }

    /// Ends block `index` of `count`. Only `@more` leads backwards.
    fn terminator(&mut self, index: i64, count: i64) {
        let [first, second, third] = [(); 3].map(|()| count.min(index + self.random.pick(&[1, 1, 2, 3])));
        let back = 0.max(index - self.random.between(0, 3));
        let terminator = match self.random.between(0, 6) {
            0 | 1 => format!("br label %b{first}"),
            2 => format!("br i1 {}, label %b{first}, label %b{second}", self.comparison()),
            3 => format!(
                "switch i8 {}, label %b{first} [i8 0, label %b{second} i8 1, label %b{third}]",
                self.operand()
            ),
            kind => {
                let more = self.define("call i1 @more()".into());
                if kind == 4 {
                    format!("br i1 {more}, label %b{back}, label %b{first}")
                } else {
                    self.line(format!("br i1 {more}, label %latch{index}, label %b{first}\nlatch{index}:"));
                    self.statement();
                    format!("br label %b{back}")
                }
            }
        };
        self.line(terminator);
    }

    fn finish(mut self) -> String {
        for variable in 0..VARIABLES {
            let value = self.define(format!("load i8, ptr %v{variable}"));
            self.line(format!("call void @see(i8 {value})"));
        }
        format!("define void @f(i8 %x, i8 %y) {{\n{}ret void\n}}\n{LIBRARY}", self.text)
    }
}

/// Any control flow: nested, irreducible, unreachable, or with repeated edges.
fn tangle(seed: u64) -> String {
    let mut writer = Writer::new(seed);
    let count = writer.random.between(1, 14);
    writer.line("br label %b0".into());
    for index in 0..count {
        writer.line(format!("b{index}:"));
        (0..writer.random.between(0, 2)).for_each(|_| writer.statement());
        writer.terminator(index, count);
    }
    writer.line(format!("b{count}:"));
    writer.finish()
}

/// A loop with many exits into a ladder of labels, and a long way from there to the last uses. This
/// passes each size at which `mem2reg` or `lcssa` changes its method.
fn ladder(rungs: usize) -> String {
    let mut writer = Writer::new(0);
    writer.line("br label %test0".into());
    for rung in 0..rungs {
        writer.line(format!("test{rung}:"));
        writer.statement();
        let more = writer.define("call i1 @more()".into());
        writer.line(format!("br i1 {more}, label %test{}, label %rung{rung}", (rung + 1) % rungs));
    }
    for rung in 0..2 * rungs {
        writer.line(format!("rung{rung}:\ncall void @see(i8 {})\nbr label %rung{}", rung as i8, rung + 1));
    }
    writer.line(format!("rung{}:", 2 * rungs));
    writer.finish()
}

/// The function `@f` after `passes`, which must not change the program's result.
fn transformed(text: &str, passes: &str) -> Function {
    let status = |module: &Module| {
        let main = module.cx.find_global("main").unwrap();
        run(module, main, &[], Limits::default(), &mut |_, _| true)
            .unwrap_or_else(|error| panic!("{error} in\n{text}"))
    };
    let mut module = parse(text.as_bytes()).unwrap_or_else(|error| panic!("{error:?} in\n{text}"));
    let expected = status(&module);
    let outcome = Pipeline::parse(passes).unwrap().run(&mut module, &Options::default());
    outcome.unwrap_or_else(|error| panic!("{error} in\n{text}"));
    assert_eq!(status(&module), expected, "{passes} on\n{text}");
    module.functions.swap_remove(0)
}

fn has_simplify_form(func: &Function) -> bool {
    let loops = Loops::new(func, &Dominators::new(func));
    loops.preorder().into_iter().all(|lp| {
        let is_inside = |block| loops.contains(lp, block);
        let (back, entering): (Vec<_>, Vec<_>) =
            func.predecessors(loops.header(lp)).partition(|&from| is_inside(from));
        back.len() == 1
            && matches!(entering[..], [preheader] if func.successors(preheader).count() == 1)
            && loops.exit_edges(func, lp).all(|(_, exit)| func.predecessors(exit).all(is_inside))
    })
}

fn is_loop_closed(func: &Function) -> bool {
    let dominators = Dominators::new(func);
    let loops = Loops::new(func, &dominators);
    func.all_insts().all(|inst| {
        let mut places =
            func.uses(inst).map(|at| func.block_of_use(at)).filter(|&block| dominators.is_reachable(block));
        loops.loop_of(func.block_of(inst)).is_none_or(|lp| places.all(|block| loops.contains(lp, block)))
    })
}

fn programs() -> impl Iterator<Item = String> {
    (0..200).map(tangle).chain([ladder(300)])
}

#[test]
fn mem2reg_promotes_every_slot() {
    for text in programs() {
        let func = transformed(&text, "mem2reg");
        assert!(func.all_insts().all(|inst| func[inst].opcode != Opcode::Alloca), "{text}");
    }
}

#[test]
fn loop_simplify_gives_its_form() {
    for text in programs() {
        assert!(has_simplify_form(&transformed(&text, "mem2reg,loop-simplify")), "{text}");
    }
}

#[test]
fn lcssa_closes_loops_of_any_shape() {
    for text in programs() {
        assert!(is_loop_closed(&transformed(&text, "mem2reg,lcssa")), "{text}");
    }
}

#[test]
fn rotation_keeps_both_forms() {
    for text in programs() {
        let func = transformed(&text, "mem2reg,loop(loop-rotate,loop-rotate)");
        assert!(has_simplify_form(&func) && is_loop_closed(&func), "{text}");
    }
}

#[test]
fn clean_up_leaves_nothing_unreachable_or_unmerged() {
    for text in programs() {
        let func = transformed(&text, "mem2reg,instsimplify,simplifycfg");
        let dominators = Dominators::new(&func);
        let is_mergeable =
            |block| func.single_predecessor(block).is_some_and(|from| func.jump_target(from).is_some());
        assert!(func.blocks().all(|block| dominators.is_reachable(block) && !is_mergeable(block)), "{text}");
    }
}

#[test]
fn instsimplify_keeps_the_value_of_arithmetic() {
    for seed in 0..300 {
        let mut writer = Writer::new(seed);
        (0..40).for_each(|_| writer.statement());
        transformed(&writer.finish(), "mem2reg,instsimplify");
    }
}

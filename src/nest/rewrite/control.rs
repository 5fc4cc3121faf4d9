//! The new loops and guards, as blocks. Each loop is rotated and counts up in an `i64`.

use super::code::{Body, Code, LoopCode, Side};
use super::emitter::Emitter;
use crate::ir::{Block, Flags, Intrinsic, Md, Opcode, Predicate, Type, Value};
use crate::nest::hints::{merged_id, short_loop_id};
use crate::nest::poly::Poly;
use crate::transform::set_loop_id;

impl Emitter<'_> {
    pub fn emit_code(&mut self, code: &[Code]) {
        for code in code {
            match code {
                Code::Run(instance) => self.emit_instance(instance),
                Code::If(guards, body) => self.emit_if(guards, body),
                Code::Loop(lp) => {
                    let location =
                        std::mem::replace(&mut self.location, self.nest.counted(lp.counters[0]).location);
                    self.emit_loop(lp);
                    self.location = location;
                }
            }
        }
    }

    fn emit_if(&mut self, guards: &[Poly], body: &[Code]) {
        let holds = self.all_hold(guards.iter()).unwrap_or(Value::TRUE);
        let (then, end) = (self.new_block("nest.then"), self.func.create_block());
        self.builder().branch(holds, then, end);
        self.block = then;
        self.in_branch(|emitter| emitter.emit_code(body));
        self.builder().jump(end);
        self.continue_in(end, "nest.endif");
    }

    pub fn continue_in(&mut self, block: Block, name: &str) {
        self.func.place_block(block, Some(self.fallback));
        self.func.set_name(block, name);
        self.block = block;
    }

    fn emit_loop(&mut self, lp: &LoopCode) {
        use Intrinsic::{SMax, SMin};
        let [mut start, end] = self.ends_of(lp);
        let (cx, sources) =
            (self.cx, Vec::from_iter(lp.counters.iter().map(|&counter| self.nest.counted(counter).id)));
        let id =
            |is_short| if is_short { Some(short_loop_id(cx, sources[0])) } else { merged_id(cx, &sources) };
        let Some(steady) = &lp.steady else {
            self.emit_range(lp, &lp.general, [start, end], id(false));
            return;
        };
        let with_slope = |sign| {
            steady.constraints.iter().filter(move |constraint| constraint.slope(lp.var).signum() == sign)
        };
        if steady.has_prologue {
            let first = self.tightest(SMax, with_slope(1), lp.var, &[start]);
            let mut first = self.extremum(SMin, &[first, end]);
            if let Some(ever) = self.all_hold(with_slope(0)) {
                first = self.builder().select(ever, first, end);
            }
            start = self.emit_range(lp, &lp.general, [start, first], id(steady.is_most));
        }
        let last_whole = self.add(end, self.cx.int(Type::I64, 1 - i128::from(steady.body.step)));
        let steady_end = self.tightest(SMin, with_slope(-1), lp.var, &[last_whole]);
        start = self.emit_range(lp, &steady.body, [start, steady_end], id(false));
        if steady.has_epilogue {
            self.emit_range(lp, &lp.general, [start, end], id(steady.is_most));
        }
    }

    /// The first value of the loop's variable, and the first past its last.
    fn ends_of(&mut self, lp: &LoopCode) -> [Value; 2] {
        use Intrinsic::{SMax, SMin};
        let [starts, ends]: [Vec<Value>; 2] =
            [(&lp.lower, SMax), (&lp.upper, SMin)].map(|(sides, tightest)| {
                sides.iter().map(|side| self.tightest(tightest, side.bounds.iter(), lp.var, &[])).collect()
            });
        let last_end = self.extremum(SMax, &ends);
        let starts = self.where_running(&lp.lower, starts, last_end);
        let start = self.extremum(SMin, &starts);
        if lp.upper.iter().all(|side| side.guards.is_empty()) {
            return [start, last_end];
        }
        let ends = self.where_running(&lp.upper, ends, start);
        [start, self.extremum(SMax, &ends)]
    }

    /// The value of each side whose guards hold, and `idle` for any other.
    fn where_running(&mut self, sides: &[Side], values: Vec<Value>, idle: Value) -> Vec<Value> {
        let choose = |(side, value): (&Side, Value)| match self.all_hold(side.guards.iter()) {
            Some(runs) => self.builder().select(runs, value, idle),
            None => value,
        };
        sides.iter().zip(values).map(choose).collect()
    }

    /// Runs `body` from `start` while the variable is below `end`, and returns where it stopped.
    fn emit_range(&mut self, lp: &LoopCode, body: &Body, [start, end]: [Value; 2], id: Option<Md>) -> Value {
        let (before, after) = (self.block, self.func.create_block());
        match self.cx.as_i64(start).zip(self.cx.as_i64(end)) {
            Some((first, past)) if first >= past => return start,
            Some(_) => {}
            None => {
                let preheader = self.new_block("nest.preheader");
                let mut builder = self.builder();
                let runs = builder.icmp(Predicate::Slt, start, end);
                builder.branch(runs, preheader, after);
                self.block = preheader;
            }
        }
        let preheader = self.block;
        self.declare_loop_scopes(&body.apart);
        let header = self.new_block("nest.loop");
        self.builder().jump(header);
        self.block = header;
        let var = self.builder().phi(Type::I64);
        self.func.set_name(var, "nest.iv");
        self.in_branch(|emitter| {
            emitter.sums.push((lp.var.into(), var.into()));
            emitter.loop_vars.push(lp.var);
            emitter.emit_code(&body.code);
            emitter.loop_vars.pop();
        });
        self.declare_loop_scopes(&[]);

        let (latch, step) = (self.block, self.cx.int(Type::I64, body.step.into()));
        let mut builder = self.builder();
        let next = builder.binary(Opcode::Add, Flags::NSW, var.into(), step);
        let repeats = builder.icmp(Predicate::Slt, next, end);
        builder.branch(repeats, header, after);
        set_loop_id(self.cx, self.func, latch, id);
        self.func.add_incoming(var, start, preheader);
        self.func.add_incoming(var, next, latch);

        self.continue_in(after, "nest.exit");
        if preheader == before {
            return next;
        }
        let stop = self.builder().phi(Type::I64);
        self.func.add_incoming(stop, start, before);
        self.func.add_incoming(stop, next, latch);
        stop.into()
    }
}

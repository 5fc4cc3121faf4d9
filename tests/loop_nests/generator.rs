//! Writes a random function of loop nests. Counters are phis; other scalars are stack slots, which
//! mem2reg turns into accumulators and live-out values.

use rustopt::interp::Random;

const MAX_DEPTH: usize = 3;
/// The side of the fixed-size arrays, and the margin that keeps shifted subscripts inside them.
const SIDE: i64 = 32;
const MARGIN: i64 = 3;

/// What the nests resemble. All but the first update one array in place.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Any,
    /// A triangular inner loop, and a statement after it.
    Solve,
    /// Each cell from its neighbours.
    Sweep,
    /// The same, in a loop over time.
    Steps,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    TopTested,
    Guarded,
    /// Rotated with no guard, so it runs at least once.
    Unguarded,
}

/// A counter that takes each value from `low` up to, but not including, `high`.
#[derive(Clone)]
struct Header {
    form: Form,
    low: String,
    high: String,
    counts_down: bool,
    tests_inequality: bool,
}

struct Writer {
    random: Random,
    style: Style,
    text: String,
    block: String,
    names: usize,
    /// Those of the enclosing loops, the outermost first.
    counters: Vec<String>,
    counter_type: &'static str,
    element: &'static str,
    /// Of each hundred choices, about this many go the way that hinders a transformation.
    mischief: i64,
}

pub fn module(seed: u64, style: Style) -> String {
    let mut random = Random::new(seed);
    let (counter_type, element) = (*random.pick(&["i64", "i64", "i32"]), *random.pick(&["i32", "double"]));
    let (noalias, mischief) = (*random.pick(&["", " noalias"]), *random.pick(&[3, 10, 30]));
    let (text, names, counters) = Default::default();
    let mut writer = Writer {
        random,
        style,
        text,
        block: "entry".into(),
        names,
        counters,
        counter_type,
        element,
        mischief,
    };
    let zero = writer.constant(0);
    for slot in ["%sum", "%other"] {
        writer.line(format!("{slot} = alloca {element}\n  store {element} {zero}, ptr {slot}"));
    }
    let depth = *writer.random.pick(match style {
        Style::Any => &[1, 2, 2, 2, MAX_DEPTH],
        Style::Solve | Style::Sweep => &[2, 2, MAX_DEPTH],
        Style::Steps => &[MAX_DEPTH],
    });
    writer.siblings(depth);
    let (sum, other) = (writer.load("%sum"), writer.load("%other"));
    let result = writer.arithmetic("sub", &sum, &other);
    let array = format!("global [{SIDE} x [{SIDE} x {element}]] zeroinitializer");
    let params =
        format!("ptr{noalias} %a, ptr{noalias} %b, ptr{noalias} %c, {counter_type} %n, {counter_type} %m");
    let body = writer.text;
    format!(
        "@A = {array}\n@B = {array}\n\ndefine {element} @nest({params}) {{\nentry:\n{body}  ret {element} {result}\n}}\n"
    )
}

impl Writer {
    fn is_mischievous(&mut self) -> bool {
        self.random.between(0, 99) < self.mischief
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn line(&mut self, line: String) {
        self.text += &format!("  {line}\n");
    }

    fn value(&mut self, instruction: String) -> String {
        let name = self.name("%v");
        self.line(format!("{name} = {instruction}"));
        name
    }

    fn start(&mut self, block: &str) {
        self.text += &format!("{block}:\n");
        self.block = block.into();
    }

    /// One or more nests of this depth, mostly with the same headers.
    fn siblings(&mut self, depth: usize) {
        let mut headers = Vec::new();
        for index in 0..*self.random.pick(&[1, 2, 2, 3][..if depth == MAX_DEPTH { 2 } else { 4 }]) {
            if index > 0 && self.is_mischievous() {
                self.statement();
            }
            if self.is_mischievous() {
                headers.clear();
            }
            self.nest(depth, &mut headers, 0);
        }
    }

    /// `headers` has those of an earlier sibling, level by level.
    fn nest(&mut self, depth: usize, headers: &mut Vec<Header>, level: usize) {
        if level == depth {
            return (0..self.random.between(1, 2)).for_each(|_| self.statement());
        }
        if headers.len() == level {
            headers.push(self.header());
        }
        // `^` stands for the enclosing counter, which is another in each sibling.
        let resolve = |bound: &str| {
            bound.strip_prefix('^').map_or(bound.into(), |_| self.counters[self.counters.len() - 1].clone())
        };
        let header = Header {
            low: resolve(&headers[level].low),
            high: resolve(&headers[level].high),
            ..headers[level].clone()
        };
        self.counted_loop(&header, |this| {
            let is_imperfect = level + 1 < depth && this.random.one_in(4);
            if is_imperfect {
                (0..this.random.between(1, 2)).for_each(|_| this.statement());
            }
            let accumulates = level + 1 < depth && this.random.one_in(4);
            if accumulates {
                this.restart_accumulators();
            }
            match level + 1 < depth && this.random.one_in(6) {
                true => this.siblings(depth - level - 1),
                false => this.nest(depth, headers, level + 1),
            }
            if accumulates {
                this.store_accumulators();
            }
            if is_imperfect && this.random.one_in(2) || this.style == Style::Solve && level + 2 == depth {
                this.statement();
            }
        });
    }

    fn restart_accumulators(&mut self) {
        for slot in ["%sum", "%other"] {
            let start = self.operand();
            self.store(&start, slot);
        }
    }

    /// Both end in one cell, and neither outlives it.
    fn store_accumulators(&mut self) {
        let (sum, other) = (self.load("%sum"), self.load("%other"));
        let (result, address) = (self.arithmetic("sub", &sum, &other), self.address(true));
        self.store(&result, &address);
        ["%sum", "%other"].into_iter().for_each(|slot| self.store(&self.constant(0), slot));
    }

    fn header(&mut self) -> Header {
        let form = *self.random.pick(&[
            Form::TopTested,
            Form::TopTested,
            Form::Guarded,
            Form::Guarded,
            Form::Unguarded,
        ]);
        let (mut low, mut high) =
            (*self.random.pick(&["0", "0", "1"]), *self.random.pick(&["%n", "%n", "%m", "5"]));
        if !self.counters.is_empty() && self.style == Style::Solve {
            high = "^";
        } else if !self.counters.is_empty() && self.is_mischievous() {
            *if self.random.one_in(2) { &mut low } else { &mut high } = "^";
        }
        let (counts_down, tests_inequality) =
            (self.is_mischievous(), form == Form::Guarded && self.random.one_in(2));
        Header { form, low: low.into(), high: high.into(), counts_down, tests_inequality }
    }

    fn counted_loop(&mut self, header: &Header, body: impl FnOnce(&mut Self)) {
        let (Header { form, low, high, counts_down, tests_inequality }, ty) = (header, self.counter_type);
        let id = self.name("loop");
        let (counter, next) = (format!("%{id}.i"), format!("%{id}.next"));
        let (first, step, end, test) = match counts_down {
            true => (
                self.value(format!("add nsw {ty} {high}, -1")),
                -1,
                self.value(format!("add nsw {ty} {low}, -1")),
                "sgt",
            ),
            false => (low.clone(), 1, high.clone(), "slt"),
        };
        if *form == Form::Guarded {
            let enters = self.value(format!("icmp slt {ty} {low}, {high}"));
            self.line(format!("br i1 {enters}, label %{id}.pre, label %{id}.exit"));
            self.start(&format!("{id}.pre"));
            // Whatever moves above the guard has to pass this.
            if self.is_mischievous() {
                self.statement();
            }
        }
        let preheader = self.block.clone();
        self.line(format!("br label %{id}"));
        self.start(&id);
        self.line(format!("{counter} = phi {ty} [ {first}, %{preheader} ], [ {next}, %{id}.latch ]"));
        if *form == Form::TopTested {
            let goes_on = self.value(format!("icmp {test} {ty} {counter}, {end}"));
            self.line(format!("br i1 {goes_on}, label %{id}.body, label %{id}.exit"));
            self.start(&format!("{id}.body"));
        }
        self.counters.push(counter.clone());
        body(self);
        self.counters.pop();
        self.line(format!("br label %{id}.latch"));
        self.start(&format!("{id}.latch"));
        self.line(format!("{next} = add nsw {ty} {counter}, {step}"));
        if *form == Form::TopTested {
            self.line(format!("br label %{id}"));
        } else {
            let goes_on = self
                .value(format!("icmp {} {ty} {next}, {end}", if *tests_inequality { "ne" } else { test }));
            self.line(format!("br i1 {goes_on}, label %{id}, label %{id}.exit"));
        }
        self.start(&format!("{id}.exit"));
    }

    fn statement(&mut self) {
        let value = self.expression();
        match self.random.between(0, 11) {
            0 | 1 => {
                let (slot, operator) = (
                    *self.random.pick(&["%sum", "%other"]),
                    if self.is_mischievous() { "sub" } else { "add" },
                );
                let old = self.load(slot);
                let new = self.arithmetic(operator, &value, &old);
                if self.is_mischievous() {
                    self.keep_greater(&new, &old, slot)
                } else {
                    self.store(&new, slot)
                }
            }
            2 if self.is_mischievous() => self.store(&value, "%other"),
            3 => self.if_greater(&value, &self.constant(4), Self::statement),
            _ => {
                let address = self.address(true);
                self.store(&value, &address);
            }
        }
    }

    /// Looks like a maximum, but both sides come from the old value.
    fn keep_greater(&mut self, new: &str, old: &str, slot: &str) {
        self.if_greater(new, old, |this| this.store(new, slot));
    }

    fn if_greater(&mut self, value: &str, bound: &str, body: impl FnOnce(&mut Self)) {
        let id = self.name("if");
        let test = if self.element == "double" { "fcmp ogt" } else { "icmp sgt" };
        let holds = self.value(format!("{test} {} {value}, {bound}", self.element));
        self.line(format!("br i1 {holds}, label %{id}, label %{id}.end"));
        self.start(&id);
        body(self);
        self.line(format!("br label %{id}.end"));
        self.start(&format!("{id}.end"));
    }

    fn expression(&mut self) -> String {
        let (left, right, operator) =
            (self.operand(), self.operand(), *self.random.pick(&["add", "sub", "mul"]));
        self.arithmetic(operator, &left, &right)
    }

    fn operand(&mut self) -> String {
        match self.random.between(0, 9) {
            0 => self.constant(3),
            1 | 2 if self.is_mischievous() => self.load("%sum"),
            3 if let Some(counter) = self.counters.last().cloned() => match (self.counter_type, self.element)
            {
                (ty, "double") => self.value(format!("sitofp {ty} {counter} to double")),
                ("i64", _) => self.value(format!("trunc i64 {counter} to i32")),
                _ => counter,
            },
            _ => {
                let address = self.address(false);
                self.load(&address)
            }
        }
    }

    /// Most writes go to arrays that few read, so that most nests have some legal new order.
    fn address(&mut self, is_write: bool) -> String {
        let is_output = is_write != (self.is_mischievous() || !is_write && self.random.one_in(5));
        let base = *self.random.pick(if is_output { &["%a", "%c", "@A"] } else { &["%b", "%b", "@B"] });
        let base = if self.style == Style::Any { base } else { "@A" };
        let (ty, element) = (self.counter_type, self.element);
        let mut counters = self.counters.clone();
        match self.style {
            Style::Solve if !counters.is_empty() && (is_write || self.random.one_in(2)) => {
                counters = vec![counters[0].clone()];
            }
            Style::Solve => counters = counters.pop().into_iter().collect(),
            Style::Steps if !counters.is_empty() => drop(counters.remove(0)),
            _ => {}
        }
        while counters.len() > 2 || !counters.is_empty() && self.is_mischievous() {
            counters.remove(self.random.between(0, counters.len() as i64 - 1) as usize);
        }
        if self.style == Style::Any && is_output == self.is_mischievous() && self.random.one_in(2) {
            counters.reverse();
        }
        let margin = if base.starts_with('@') { MARGIN } else { 0 };
        let [column, row] = [counters.pop(), counters.pop()].map(|counter| self.subscript(counter, margin));
        if base.starts_with('@') {
            let (row, column) = (self.widen(&row), self.widen(&column));
            return self.value(format!("getelementptr inbounds [{SIDE} x [{SIDE} x {element}]], ptr {base}, i64 0, i64 {row}, i64 {column}"));
        }
        let start = self.value(format!("mul nsw {ty} {row}, {}", if base == "%a" { "%m" } else { "24" }));
        let index = self.value(format!("add nsw {ty} {start}, {column}"));
        let index = self.widen(&index);
        self.value(format!("getelementptr inbounds {element}, ptr {base}, i64 {index}"))
    }

    fn subscript(&mut self, counter: Option<String>, margin: i64) -> String {
        let is_shifted = self.is_mischievous() || self.random.one_in(8);
        let reach = if is_shifted { 2 } else { i64::from(matches!(self.style, Style::Sweep | Style::Steps)) };
        let shift = margin + if reach > 0 { self.random.between(-reach, reach) } else { 0 };
        match counter {
            Some(counter) if shift == 0 => counter,
            Some(counter) => self.value(format!("add nsw {} {counter}, {shift}", self.counter_type)),
            None => shift.to_string(),
        }
    }

    fn widen(&mut self, index: &str) -> String {
        if self.counter_type == "i32" { self.value(format!("sext i32 {index} to i64")) } else { index.into() }
    }

    fn constant(&self, value: i64) -> String {
        if self.element == "double" { format!("{value}.0") } else { value.to_string() }
    }

    fn arithmetic(&mut self, operator: &str, left: &str, right: &str) -> String {
        let (prefix, flag) =
            if self.element == "double" { ("f", "") } else { ("", *self.random.pick(&["", "", " nsw"])) };
        self.value(format!("{prefix}{operator}{flag} {} {left}, {right}", self.element))
    }

    fn load(&mut self, address: &str) -> String {
        self.value(format!("load {}, ptr {address}", self.element))
    }

    fn store(&mut self, value: &str, address: &str) {
        self.line(format!("store {} {value}, ptr {address}", self.element));
    }
}

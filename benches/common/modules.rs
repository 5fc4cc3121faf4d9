//! Generated modules, in the style of clang's unoptimised output: counters in allocas, tests at the top.

use std::fmt::Write;

/// Many ordinary functions, each with two neighbouring loops and a nest.
pub fn many_functions(count: usize) -> String {
    let function = |index| {
        let mut body = Body::default();
        body.counted_loop(|body| body.update("a", "b", index % 7));
        body.counted_loop(|body| body.update("c", "a", 0));
        body.nest(2, &mut |body| body.update("b", "c", index % 3));
        body.finish(&format!("kernel{index}"))
    };
    (0..count).map(function).collect()
}

/// One loop around a chain of `if`s, of about `count` blocks.
pub fn many_blocks(count: usize) -> String {
    let mut body = Body::default();
    body.counted_loop(|body| {
        for index in 0..count / 2 {
            let id = body.fresh();
            body.line(format!("%test{id} = icmp slt i64 %n, {index}"));
            body.line(format!("br i1 %test{id}, label %then{id}, label %join{id}\nthen{id}:"));
            body.accumulate(index);
            body.line(format!("br label %join{id}\njoin{id}:"));
        }
    });
    body.finish("blocks")
}

pub fn sibling_loops(count: usize) -> String {
    let mut body = Body::default();
    for index in 0..count {
        body.counted_loop(|body| body.update(["a", "b", "c"][index % 3], ["c", "a", "b"][index % 3], 0));
    }
    body.finish("siblings")
}

pub fn deep_nest(depth: usize) -> String {
    let mut body = Body::default();
    body.nest(depth, &mut |body| body.update("a", "b", 1));
    body.finish("nest")
}

/// A nest with `count` loads and stores, and a neighbour that it might be fused with.
pub fn many_accesses(count: usize) -> String {
    let mut body = Body::default();
    body.nest(2, &mut |body| (0..count / 2).for_each(|index| body.update("a", ["a", "b"][index % 2], index)));
    body.nest(2, &mut |body| body.update("c", "a", 0));
    body.finish("accesses")
}

/// A loop around a switch. One case in four leaves the loop.
pub fn wide_switch(cases: usize) -> String {
    let mut body = Body::default();
    body.counted_loop(|body| {
        let selector = body.subscript();
        let table: String = (0..cases).map(|case| format!("    i64 {case}, label %case{case}\n")).collect();
        body.line(format!("switch i64 {selector}, label %join [\n{table}  ]"));
        for case in 0..cases {
            body.line(format!("case{case}:"));
            body.accumulate(case);
            body.line(format!("br label %{}", if case % 4 == 0 { "done" } else { "join" }));
        }
        body.line("join:".into());
    });
    body.finish("dispatch")
}

#[derive(Default)]
struct Body {
    allocas: String,
    code: String,
    /// The loops that are open, from the outermost in.
    loops: Vec<usize>,
    last_id: usize,
}

impl Body {
    fn fresh(&mut self) -> usize {
        self.last_id += 1;
        self.last_id
    }

    fn line(&mut self, text: String) {
        writeln!(self.code, "  {text}").expect("a string takes any text");
    }

    fn counted_loop(&mut self, fill: impl FnOnce(&mut Self)) {
        let id = self.fresh();
        self.allocas += &format!("  %i{id} = alloca i64, align 8\n");
        self.line(format!("store i64 0, ptr %i{id}, align 8\n  br label %for.cond{id}\nfor.cond{id}:"));
        self.line(format!("%at{id} = load i64, ptr %i{id}, align 8\n  %cmp{id} = icmp slt i64 %at{id}, %n"));
        self.line(format!("br i1 %cmp{id}, label %for.body{id}, label %for.end{id}\nfor.body{id}:"));
        self.loops.push(id);
        fill(self);
        self.loops.pop();
        self.line(format!("%inc{id} = add nsw i64 %at{id}, 1\n  store i64 %inc{id}, ptr %i{id}, align 8"));
        self.line(format!("br label %for.cond{id}\nfor.end{id}:"));
    }

    fn nest(&mut self, depth: usize, fill: &mut dyn FnMut(&mut Self)) {
        if depth == 0 { fill(self) } else { self.counted_loop(|body| body.nest(depth - 1, fill)) }
    }

    /// The innermost counter has the longest stride, so that interchange would pay.
    fn subscript(&mut self) -> String {
        let mut counters = self.loops.clone().into_iter().rev().map(|id| format!("%at{id}"));
        let innermost = counters.next().expect("a loop is open");
        counters.fold(innermost, |row, counter| {
            let id = self.fresh();
            self.line(format!(
                "%row{id} = mul nsw i64 {row}, %n\n  %index{id} = add nsw i64 %row{id}, {counter}"
            ));
            format!("%index{id}")
        })
    }

    /// `to[i] = from[i + offset] * 1.5`
    fn update(&mut self, to: &str, from: &str, offset: usize) {
        let (index, id) = (self.subscript(), self.fresh());
        self.line(format!("%add{id} = add nsw i64 {index}, {offset}"));
        self.line(format!("%from{id} = getelementptr inbounds double, ptr %{from}, i64 %add{id}"));
        self.line(format!("%old{id} = load double, ptr %from{id}, align 8"));
        self.line(format!("%new{id} = fmul double %old{id}, 1.500000e+00"));
        self.line(format!("%to{id} = getelementptr inbounds double, ptr %{to}, i64 {index}"));
        self.line(format!("store double %new{id}, ptr %to{id}, align 8"));
    }

    /// `sum = sum * 3 + term`
    fn accumulate(&mut self, term: usize) {
        let id = self.fresh();
        self.line(format!("%sum{id} = load i64, ptr %sum, align 8\n  %mul{id} = mul i64 %sum{id}, 3"));
        self.line(format!("%add{id} = add i64 %mul{id}, {term}\n  store i64 %add{id}, ptr %sum, align 8"));
    }

    fn finish(self, name: &str) -> String {
        let Self { allocas, code, .. } = self;
        format!(
            "define i64 @{name}(i64 %n, ptr noalias %a, ptr noalias %b, ptr %c) {{\n\
             entry:\n  %sum = alloca i64, align 8\n{allocas}  store i64 0, ptr %sum, align 8\n{code}  br label %done\n\
             done:\n  %result = load i64, ptr %sum, align 8\n  ret i64 %result\n}}\n\n"
        )
    }
}

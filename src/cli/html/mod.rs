//! `-report`: one self-contained page that shows what happened to each function, and why.
//!
//! **Invariant:** every piece of text that comes from the module goes through [`escape`].

mod decisions;
mod loop_tree;

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use similar::ChangeTag;

use super::watch::diff_lines;
use crate::ir::{Context, Function, Global, Module};
use crate::passes::{Effect, Event, Observer, Pipeline, RemarkKind, Report};
use decisions::Sources;
use loop_tree::LoopTree;

const STYLE: &str = include_str!("style.css");
const CONTEXT_LINES: usize = 3;

/// The parts of the page that must be gathered before and during the run.
pub struct Page {
    loops_before: Vec<LoopTree>,
    /// For each function, the HTML of each change to it.
    changes: Mutex<FxHashMap<Global, Vec<String>>>,
}

/// All that the page says about one function.
struct Story<'a> {
    func: &'a Function,
    report: &'a Report,
    before: LoopTree,
    after: LoopTree,
    changes: Vec<String>,
}

impl Page {
    pub fn start(module: &Module) -> Self {
        let loops_before = module.functions.iter().map(|func| LoopTree::new(&module.cx, func)).collect();
        Self { loops_before, changes: Mutex::default() }
    }

    pub fn finish(self, module: &Module, pipeline: &Pipeline, reports: &[Report]) -> String {
        let cx = &module.cx;
        let mut changes = self.changes.into_inner().unwrap_or_else(PoisonError::into_inner);
        let stories =
            module.functions.iter().zip(reports).zip(self.loops_before).map(|((func, report), before)| {
                let changes = changes.remove(&func.global()).unwrap_or_default();
                Story { func, report, before, after: LoopTree::new(cx, func), changes }
            });
        let (mut rows, mut sections, mut sources) = (String::new(), String::new(), Sources::default());
        for (index, story) in stories.enumerate() {
            rows += &story.row(cx, index);
            sections += &story.section(cx, index, &mut sources);
        }
        let (title, pipeline) = (escape(&module.identifier), escape(pipeline.to_string().replace(',', ", ")));
        format!(
            "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n\
             <meta name=viewport content='width=device-width, initial-scale=1'>\n\
             <title>{title} - rustopt</title>\n<style>\n{STYLE}</style>\n\
             <h1>{title}</h1>\n<p class=quiet><code>{pipeline}</code></p>\n\
             <table>\n<tr><th>Function<th>Loops before<th>Loops after<th>Done<th>Refused\n{rows}</table>\n\
             {sections}</html>\n"
        )
    }
}

impl Observer for Page {
    fn after(&self, event: Event, effect: Effect, _: &mut Report) -> Result<(), String> {
        if let Some((before, after)) = event.texts(effect) {
            let change = change(&event.step.to_string(), &before, &after);
            let mut changes = self.changes.lock().unwrap_or_else(PoisonError::into_inner);
            changes.entry(event.func.global()).or_default().push(change);
        }
        Ok(())
    }
}

impl Story<'_> {
    fn row(&self, cx: &Context, index: usize) -> String {
        let count = |kind| self.report.remarks.iter().filter(|remark| remark.kind == kind).count();
        let numbers =
            [self.before.count, self.after.count, count(RemarkKind::Passed), count(RemarkKind::Missed)];
        let cells = numbers.map(|number| format!("<td>{number}")).concat();
        format!(
            "<tr><td><a href=#f{index}><code>{}</code></a>{cells}\n",
            escape(&*self.func.display_name(cx))
        )
    }

    fn section(&self, cx: &Context, index: usize, sources: &mut Sources) -> String {
        let name = escape(&*self.func.display_name(cx));
        let (checks, decisions): (Vec<_>, Vec<_>) =
            self.report.remarks.iter().partition(|remark| remark.name == "RuntimeCheck");
        let loops = (self.before.count + self.after.count > 0).then(|| {
            format!(
                "<div class=pair><div><h4>Before</h4>{}</div><div><h4>After</h4>{}</div></div>\n",
                self.before.html, self.after.html
            )
        });
        let parts = [
            ("Loops", loops.unwrap_or_default()),
            ("Decisions", decisions::table(cx, &decisions, sources)),
            ("Run-time checks", decisions::table(cx, &checks, sources)),
            ("Changes", self.changes.concat()),
        ];
        let parts = parts.iter().filter(|(_, html)| !html.is_empty());
        let body: String = parts.map(|(title, html)| format!("<h3>{title}</h3>\n{html}")).collect();
        let note = match self.changes.is_empty() {
            _ if self.report.skipped_as_optnone => "<p class=quiet>Skipped: it is marked optnone.</p>\n",
            true => "<p class=quiet>No pass changed it.</p>\n",
            false => "",
        };
        format!("<section id=f{index}>\n<h2><code>{name}</code></h2>\n{note}{body}</section>\n")
    }
}

fn change(pass: &str, before: &[u8], after: &[u8]) -> String {
    let diff = diff_lines(before, after);
    let (mut lines, mut added, mut removed) = (String::new(), 0, 0);
    for (index, hunk) in diff.grouped_ops(CONTEXT_LINES).iter().enumerate() {
        lines += if index > 0 { "<hr>" } else { "" };
        for line in hunk.iter().flat_map(|edit| diff.iter_changes(edit)) {
            added += usize::from(line.tag() == ChangeTag::Insert);
            removed += usize::from(line.tag() == ChangeTag::Delete);
            let text = escape(line.value());
            lines += &match line.tag() {
                ChangeTag::Equal => format!(" {text}"),
                ChangeTag::Insert => format!("<ins>+{text}</ins>"),
                ChangeTag::Delete => format!("<del>-{text}</del>"),
            };
        }
    }
    let summary = format!("<code>{}</code> <span class=quiet>+{added} &minus;{removed}</span>", escape(pass));
    format!("<details><summary>{summary}</summary><pre>{lines}</pre></details>\n")
}

/// For the content of an element. The page puts no text of the module's in an attribute.
fn escape(text: impl AsRef<[u8]>) -> String {
    String::from_utf8_lossy(text.as_ref()).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

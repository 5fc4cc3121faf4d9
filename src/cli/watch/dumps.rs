//! `-print-before`, `-print-after` and `-print-changed`: the IR between passes, under opt's headings.

use clap::ValueEnum;
use miette::Result;
use similar::ChangeTag;

use super::diff_lines;
use crate::cli::error::{self, write_stderr};
use crate::ir::Module;
use crate::passes::{Effect, Event, Observer, Pipeline, Report};
use crate::printer::{print_function, print_module};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Debugging", about = None, long_about = None)]
pub struct DumpFlags {
    /// Print each function before these passes; -print-before-all for all
    #[arg(long, value_name = "PASSES")]
    print_before: Vec<String>,
    /// Print each function after these passes; -print-after-all for all
    #[arg(long, value_name = "PASSES")]
    print_after: Vec<String>,
    /// Print each function before every pass
    #[arg(long, hide = true)]
    print_before_all: bool,
    /// Print each function after every pass
    #[arg(long, hide = true)]
    print_after_all: bool,
    /// Print what each pass changed: whole, or as a diff
    #[arg(long, value_name = "diff", num_args = 0..=1, require_equals = true, default_missing_value = "verbose")]
    #[arg(hide_possible_values = true)]
    print_changed: Option<Style>,
    /// Print only these functions
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    filter_print_funcs: Vec<String>,
    /// Name each pass as it starts
    #[arg(long, value_name = "LEVEL", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    #[arg(hide = true)]
    debug_pass_manager: Option<String>,
}

/// `c` is for colour. The quiet styles say nothing of passes that changed nothing.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Style {
    Verbose,
    Quiet,
    Diff,
    DiffQuiet,
    Cdiff,
    CdiffQuiet,
}

impl Style {
    fn is_quiet(self) -> bool {
        matches!(self, Self::Quiet | Self::DiffQuiet | Self::CdiffQuiet)
    }

    fn render(self, before: &[u8], after: &[u8]) -> Vec<u8> {
        let (removed, added, reset) = match self {
            Self::Verbose | Self::Quiet => return after.into(),
            Self::Diff | Self::DiffQuiet => ("-", "+", ""),
            Self::Cdiff | Self::CdiffQuiet => ("\x1b[31m-", "\x1b[32m+", "\x1b[0m"),
        };
        let diff = diff_lines(before, after);
        let lines = diff.iter_all_changes().flat_map(|change| {
            let (start, end) = match change.tag() {
                ChangeTag::Equal => (" ", ""),
                ChangeTag::Delete => (removed, reset),
                ChangeTag::Insert => (added, reset),
            };
            [start.as_bytes(), change.value().trim_ascii_end(), end.as_bytes(), b"\n"]
        });
        lines.flatten().copied().chain(*b"\n").collect()
    }
}

pub struct Dumps<'a> {
    flags: &'a DumpFlags,
    before: Vec<&'static str>,
    after: Vec<&'static str>,
}

impl DumpFlags {
    /// `None` if there is nothing to print.
    pub fn start(&self, module: &Module) -> Result<Option<Dumps<'_>>> {
        let (before, after) = (pass_names(&self.print_before)?, pass_names(&self.print_after)?);
        if self.print_changed.is_some_and(|style| !style.is_quiet()) {
            write_stderr([b"*** IR Dump At Start ***\n", &print_module(module)[..]].concat());
        }
        Ok((*self != Self::default()).then_some(Dumps { flags: self, before, after }))
    }
}

/// Reading each list as a pipeline finds slips, and turns `loop-opt` into its steps.
fn pass_names(lists: &[String]) -> Result<Vec<&'static str>> {
    let mut names = Vec::new();
    for list in lists {
        let pipeline = Pipeline::parse(list).map_err(|cause| error::in_pipeline(list, cause))?;
        names.extend(pipeline.steps().iter().filter(|step| !step.is_implied).map(|step| step.pass.name));
    }
    Ok(names)
}

impl Dumps<'_> {
    fn is_chosen(&self, event: Event) -> bool {
        let names = &self.flags.filter_print_funcs;
        names.is_empty() || names.iter().any(|name| *name == event.function_name())
    }

    fn dump(&self, when: &str, event: Event) {
        if self.is_chosen(event) {
            write_stderr(format!("; *** IR Dump {when} {} ***\n", subject(event)));
            write_stderr(print_function(event.cx, event.func));
        }
    }

    fn dump_change(&self, style: Style, event: Event, effect: Effect) {
        let is_chosen = self.is_chosen(event);
        if let Some((before, after)) = is_chosen.then(|| event.texts(effect)).flatten() {
            write_stderr(format!("*** IR Dump After {} ***\n", subject(event)));
            write_stderr(style.render(&before, &after));
        } else if !style.is_quiet() {
            let reason = if is_chosen { "omitted because no change" } else { "filtered out" };
            write_stderr(format!("*** IR Dump After {} {reason} ***\n", subject(event)));
        }
    }
}

impl Observer for Dumps<'_> {
    fn needs_order(&self) -> bool {
        true
    }

    fn before(&self, event: Event, _: &mut Report) {
        if self.flags.debug_pass_manager.is_some() {
            let size = event.func.all_insts().count();
            let plural = if size == 1 { "" } else { "s" };
            write_stderr(format!("Running pass: {} ({size} instruction{plural})\n", subject(event)));
        }
        if self.flags.print_before_all || self.before.contains(&event.step.pass.name) {
            self.dump("Before", event);
        }
    }

    fn after(&self, event: Event, effect: Effect, _: &mut Report) -> Result<(), String> {
        if self.flags.print_after_all || self.after.contains(&event.step.pass.name) {
            self.dump("After", event);
        }
        if let Some(style) = self.flags.print_changed {
            self.dump_change(style, event, effect);
        }
        Ok(())
    }
}

fn subject(event: Event) -> String {
    format!("{} on {}", class_name(event.step.pass.name), event.function_name())
}

/// opt's headings give the C++ class of a pass, and users' tests match them.
fn class_name(pass: &str) -> String {
    let stem = match pass {
        "mem2reg" => "Promote",
        "lcssa" => "LCSSA",
        "licm" => "LICM",
        "dce" => "DCE",
        "early-cse" => "EarlyCSE",
        "instsimplify" => "InstSimplify",
        "simplifycfg" => "SimplifyCFG",
        "loop-fusion" => "LoopFuse",
        "verify" => "Verifier",
        _ if pass.starts_with("loop-") => {
            &pass.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect::<String>()
        }
        _ => return pass.into(),
    };
    format!("{stem}Pass")
}

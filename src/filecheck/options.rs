//! FileCheck's options, but for the names of its two files.

use std::collections::HashSet;

use clap::{ArgAction, Args, ValueEnum};

use super::source::is_word_byte;

#[derive(Args, Clone, Debug, Default)]
pub struct Options {
    /// Read the directives that start with PREFIX [default: CHECK]
    #[arg(long, value_name = "PREFIX")]
    pub check_prefix: Vec<String>,
    /// Several check prefixes, with commas between them
    #[arg(long, value_name = "PREFIXES", value_delimiter = ',')]
    pub check_prefixes: Vec<String>,
    /// Prefixes that hide the rest of their line [default: COM,RUN]
    #[arg(long, value_name = "PREFIXES", value_delimiter = ',')]
    pub comment_prefixes: Vec<String>,
    /// Accept check prefixes that no directive uses
    #[arg(long)]
    pub allow_unused_prefixes: bool,
    /// Accept empty input
    #[arg(long)]
    pub allow_empty: bool,
    /// Set a string variable, or with #NAME=EXPRESSION a numeric one
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    pub defines: Vec<String>,
    /// Forbid PATTERN everywhere outside the matches of directives
    #[arg(long, value_name = "PATTERN")]
    pub implicit_check_not: Vec<String>,
    /// Make each directive but CHECK-NOT match whole lines
    #[arg(long)]
    pub match_full_lines: bool,
    /// Tell spaces from tabs, and one space from several
    #[arg(long)]
    pub strict_whitespace: bool,
    /// Match letters of either case
    #[arg(long)]
    pub ignore_case: bool,
    /// At each CHECK-LABEL, forget the variables whose names do not start with $
    #[arg(long)]
    pub enable_var_scope: bool,
    /// Let the matches of CHECK-DAG directives overlap
    #[arg(long)]
    pub allow_deprecated_dag_overlap: bool,
    /// When to print the input with the directives' results [default: fail]
    #[arg(long, value_name = "WHEN")]
    pub dump_input: Vec<DumpInput>,
    /// Which lines of the input to print [default: error; all with --dump-input=always]
    #[arg(long, value_name = "LINES")]
    pub dump_input_filter: Vec<DumpFilter>,
    /// How many lines to print around those [default: 5]
    #[arg(long, value_name = "N")]
    pub dump_input_context: Vec<usize>,
    /// Also show what matched
    #[arg(short = 'v', action = ArgAction::SetTrue)]
    pub verbose: bool,
    /// Also show the CHECK-NOTs that held and the CHECK-DAG matches that were passed over
    #[arg(long = "vv")]
    pub very_verbose: bool,
    /// Use colour [default: on a terminal]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true",
          value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    pub color: Option<bool>,
}

/// Of several, the first in this order holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum DumpInput {
    Help,
    Always,
    Fail,
    Never,
}

/// Of several, the first in this order holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum DumpFilter {
    All,
    AnnotationFull,
    Annotation,
    Error,
}

impl Options {
    pub fn prefixes(&self) -> Vec<&str> {
        or_default(self.check_prefix.iter().chain(&self.check_prefixes), &["CHECK"])
    }

    pub fn dump_when(&self) -> DumpInput {
        self.dump_input.iter().copied().min().unwrap_or(DumpInput::Fail)
    }

    pub(super) fn comments(&self) -> Vec<&str> {
        or_default(self.comment_prefixes.iter(), &["COM", "RUN"])
    }

    pub(super) fn has_default_prefix(&self) -> bool {
        self.check_prefix.is_empty() && self.check_prefixes.is_empty()
    }

    pub(super) fn validate_prefixes(&self) -> Result<(), String> {
        let mut seen = HashSet::new();
        for prefix in self.prefixes().into_iter().chain(self.comments()) {
            if prefix.is_empty() || !prefix.bytes().all(is_word_byte) {
                return Err(format!("'{prefix}' cannot be a prefix: use letters, digits, '-' and '_'"));
            }
            if !seen.insert(prefix) {
                return Err(format!("'{prefix}' is there twice among the check and comment prefixes"));
            }
        }
        Ok(())
    }
}

fn or_default<'a>(given: impl Iterator<Item = &'a String>, default: &[&'a str]) -> Vec<&'a str> {
    let given: Vec<_> = given.map(String::as_str).collect();
    if given.is_empty() { default.to_vec() } else { given }
}

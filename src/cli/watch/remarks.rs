//! The `-pass-remarks` flags: which remarks are shown, and which are written to a file.

use std::path::PathBuf;

use miette::Result;
use regex::Regex;

use super::{place, yaml};
use crate::cli::files;
use crate::ir::{Context, Module};
use crate::passes::{Remark, RemarkKind, Report};

#[derive(clap::Args)]
#[command(next_help_heading = "Explaining", about = None, long_about = None)]
pub struct RemarkFlags {
    /// Say what the matching passes did
    #[arg(long, value_name = "REGEX")]
    pass_remarks: Option<Regex>,
    /// Say what they left alone, and why
    #[arg(long, value_name = "REGEX")]
    pass_remarks_missed: Option<Regex>,
    /// Say what they found out
    #[arg(long, value_name = "REGEX")]
    pass_remarks_analysis: Option<Regex>,
    /// Write all remarks in LLVM's YAML
    #[arg(long, value_name = "FILE")]
    pass_remarks_output: Option<PathBuf>,
    /// Keep only the matching passes in that file
    #[arg(long, value_name = "REGEX", hide = true)]
    pass_remarks_filter: Option<Regex>,
    /// The format of that file
    #[arg(long, value_name = "FORMAT", value_parser = ["yaml"], hide = true)]
    pass_remarks_format: Option<String>,
}

impl RemarkFlags {
    pub fn are_wanted(&self) -> bool {
        let patterns = [&self.pass_remarks, &self.pass_remarks_missed, &self.pass_remarks_analysis];
        self.pass_remarks_output.is_some() || patterns.into_iter().any(Option::is_some)
    }

    /// The remark as standard error shows it, if it was asked for.
    pub fn line(&self, cx: &Context, remark: &Remark) -> Option<String> {
        let matching = |pattern: &Option<Regex>| pattern.as_ref()?.is_match(remark.pass).then_some("remark");
        let severity = match remark.kind {
            RemarkKind::Passed => matching(&self.pass_remarks)?,
            RemarkKind::Missed => matching(&self.pass_remarks_missed)?,
            RemarkKind::Analysis => matching(&self.pass_remarks_analysis)?,
            RemarkKind::Warning => "warning",
        };
        let place = remark.source_location(cx).map_or("<unknown>:0:0".into(), place);
        Some(format!("{severity}: {place}: {}\n", remark.message))
    }

    pub fn write_file(&self, module: &Module, reports: &[Report]) -> Result<()> {
        let Some(path) = &self.pass_remarks_output else { return Ok(()) };
        let is_kept =
            |remark: &&Remark| self.pass_remarks_filter.iter().all(|kept| kept.is_match(remark.pass));
        let documents = module.functions.iter().zip(reports).flat_map(|(func, report)| {
            report.remarks.iter().filter(is_kept).map(|remark| yaml::document(&module.cx, func, remark))
        });
        files::overwrite(path, documents.collect::<String>())
    }
}

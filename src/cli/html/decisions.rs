//! The table of remarks, each with the line of source that it is about.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::escape;
use crate::cli::watch::place;
use crate::ir::{Context, SourceLocation};
use crate::passes::{Remark, RemarkKind};

const MAX_LINE_BYTES: usize = 200;
const MAX_FILE_BYTES: u64 = 64 << 20;

/// The lines of the source files that debug information names; none for a file that is missing.
#[derive(Default)]
pub struct Sources(FxHashMap<PathBuf, Vec<Vec<u8>>>);

impl Sources {
    fn line(&mut self, at: SourceLocation) -> Option<&[u8]> {
        let [directory, file] = [at.directory, at.file].map(String::from_utf8_lossy);
        let lines = self.0.entry(Path::new(&*directory).join(&*file)).or_insert_with_key(|path| {
            // Reading a pipe or a device might never end.
            let is_source =
                fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= MAX_FILE_BYTES);
            let text = is_source.then(|| fs::read(path).ok()).flatten().unwrap_or_default();
            text.split(|&byte| byte == b'\n').map(|line| line.trim_ascii().to_vec()).collect()
        });
        let line = lines.get((at.line as usize).checked_sub(1)?)?;
        Some(&line[..line.len().min(MAX_LINE_BYTES)])
    }
}

/// Empty if there are no remarks.
pub fn table(cx: &Context, remarks: &[&Remark], sources: &mut Sources) -> String {
    let rows: String = remarks.iter().map(|remark| row(cx, remark, sources)).collect();
    if rows.is_empty() {
        rows
    } else {
        format!("<table class=remarks>\n<tr><th><th>Pass<th>What and why<th>Where\n{rows}</table>\n")
    }
}

fn row(cx: &Context, remark: &Remark, sources: &mut Sources) -> String {
    let verdict = match remark.kind {
        RemarkKind::Passed => "done",
        RemarkKind::Missed => "refused",
        RemarkKind::Analysis => "note",
        RemarkKind::Warning => "warning",
    };
    let place =
        remark.source_location(cx).map_or("<span class=quiet>no debug location</span>".into(), |at| {
            format!("{}<br><code>{}</code>", escape(place(at)), escape(sources.line(at).unwrap_or_default()))
        });
    let (pass, message) = (escape(remark.pass), escape(&remark.message));
    format!("<tr><td class={verdict}>{verdict}<td><code>{pass}</code><td>{message}<td>{place}\n")
}

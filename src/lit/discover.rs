//! Finds the tests in files and folders.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 3] = ["ll", "test", "txt"];
/// By convention, these are not tests.
const SKIPPED: [&str; 5] = ["Inputs", "Output", "CMakeLists.txt", "LICENSE.txt", "README.txt"];

/// Each file in `paths` and each test below the folders in `paths`: once, and sorted by folder.
pub fn discover(paths: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    let (mut tests, mut seen) = (Vec::new(), HashSet::new());
    let mut pending: Vec<_> = paths.iter().rev().cloned().collect();
    while let Some(path) = pending.pop() {
        let explain = |cause| io::Error::other(format!("cannot read '{}': {cause}", path.display()));
        let is_folder = fs::metadata(&path).map_err(explain)?.is_dir();
        // Following links to folders must not go round in circles.
        if !seen.insert(
            if is_folder { path.canonicalize() } else { std::path::absolute(&path) }.map_err(explain)?,
        ) {
            continue;
        }
        if is_folder {
            pending.extend(entries(&path).map_err(explain)?.into_iter().rev());
        } else {
            tests.push(path);
        }
    }
    Ok(tests)
}

/// The tests and the folders in `folder`.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (entry.file_name(), entry.path());
        let is_skipped =
            name.as_encoded_bytes().starts_with(b".") || SKIPPED.iter().any(|skipped| name == *skipped);
        let is_test =
            path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known));
        if !is_skipped && (is_test || path.is_dir()) {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

//! Reading input and writing output. The path `-` is the standard stream.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use miette::{Report, Result, miette};

use super::error;
use crate::ir::Module;
use crate::parser;

pub const STDIN_NAME: &str = "<stdin>";
/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;

/// A whole file, and its name for messages.
pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        let (name, bytes) = if is_standard_stream(path) {
            let mut bytes = Vec::new();
            (STDIN_NAME.into(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
        } else {
            (path.display().to_string(), fs::read(path))
        };
        let bytes = bytes.map_err(|cause| miette!("cannot read '{name}': {cause}"))?;
        Ok(Self { name, bytes })
    }

    /// The verified module, which is named after the file.
    pub fn parse_module(&self) -> Result<Module> {
        let module = parser::parse(&self.bytes).map_err(|cause| {
            self.error_at(cause.offset..cause.offset + cause.len, cause.message, cause.help)
        })?;
        Ok(Module { identifier: self.name.clone().into(), ..module })
    }

    /// An error that points at the bytes `span`.
    pub fn error_at(&self, span: Range<usize>, message: impl Display, help: Option<String>) -> Report {
        error::located(&self.name, &self.bytes, span, message, help)
    }
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Replaces the file with `contents`, or leaves it as it was.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |out| out.write_all(contents.as_ref()))
}

/// Writes into the file itself, as opt does with its logs, for a caller that holds it open.
pub fn overwrite(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if is_standard_stream(path) || is_open_stream(path) {
        return write(path, contents);
    }
    std::fs::write(path, contents).map_err(|cause| miette!("cannot write '{}': {cause}", path.display()))
}

/// Writes to standard output. Unlike `print!`, this takes a closed pipe quietly.
pub fn write_stdout(contents: impl AsRef<[u8]>) -> Result<()> {
    write(Path::new("-"), contents)
}

/// Replaces the file with what `fill` writes, or leaves it as it was. The writer has no buffer.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let (name, result) = if is_standard_stream(path) {
        let mut out = io::stdout().lock();
        ("<stdout>".into(), fill(&mut out).and_then(|()| out.flush()))
    } else {
        (path.to_string_lossy(), replace(path, fill))
    };
    match result {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(miette!("cannot write '{name}': {cause}")),
        _ => Ok(()),
    }
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // Renaming would succeed over a read-only file, so first ask for the right to write it.
    let permissions = match File::options().append(true).open(path) {
        Ok(mut existing) => match existing.metadata()? {
            // Devices and pipes have no contents to keep, and `/dev/stdout` may be a file in use.
            metadata if !metadata.is_file() || is_open_stream(path) => return fill(&mut existing),
            // The superuser may open it all the same.
            metadata if metadata.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            metadata => Some(metadata.permissions()),
        },
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        Err(cause) => return Err(cause),
    };
    let target = links_from(path).last().unwrap_or_else(|| path.into());
    let folder = target.parent().unwrap_or(Path::new(""));
    let create = |path: &Path| File::create_new(path);
    let mut draft = tempfile::Builder::new().prefix(".rustopt").make_in(folder, create)?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    fill(draft.as_file_mut())?;
    draft.persist(&target)?;
    Ok(())
}

/// `path`, then each path that it leads to by a symbolic link.
fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_path_buf()), follow).take(MAX_LINKS)
}

fn is_open_stream(path: &Path) -> bool {
    links_from(path).any(|link| link.starts_with("/dev/fd") || link.starts_with("/proc/self/fd"))
}

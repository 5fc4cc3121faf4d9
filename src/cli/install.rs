//! `rustopt completions` and `rustopt man`: what a package installs beside the program.

use std::path::Path;
use std::process::ExitCode;

use clap_complete::Shell;
use miette::Result;

use super::{Run, files, full_command};

/// Print a shell's completion script
#[derive(clap::Args)]
pub struct Completions {
    shell: Shell,
}

impl Run for Completions {
    fn run(self) -> Result<ExitCode> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut full_command(), "rustopt", &mut script);
        files::write_stdout(script).map(|()| ExitCode::SUCCESS)
    }
}

/// Write the manual pages
#[derive(clap::Args)]
pub struct Man {
    /// Write a page for each command here; without it, print the main page
    folder: Option<std::path::PathBuf>,
}

impl Run for Man {
    fn run(self) -> Result<ExitCode> {
        let mut command = full_command();
        command.build();
        let write = |page: &clap_mangen::Man, path: &Path| files::write_with(path, |out| page.render(out));
        if let Some(folder) = self.folder {
            for command in [&command].into_iter().chain(command.get_subcommands()) {
                let page = clap_mangen::Man::new(command.clone());
                write(&page, &folder.join(page.get_filename()))?;
            }
        } else {
            write(&clap_mangen::Man::new(command), Path::new("-"))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

//! The main command: read a module, run a pipeline, print the result.

use std::process::ExitCode;

use super::{Run, error, files};
use crate::passes::Pipeline;

#[derive(clap::Args)]
pub struct Arguments {
    /// The passes to run
    #[arg(short, long, default_value = "")]
    passes: String,
}

impl Run for Arguments {
    fn run(self) -> miette::Result<ExitCode> {
        let pipeline =
            Pipeline::parse(&self.passes).map_err(|cause| error::in_pipeline(&self.passes, cause))?;
        files::write_stdout(format!("{pipeline}\n{}", super::full_command().render_usage()))?;
        Ok(ExitCode::SUCCESS)
    }
}

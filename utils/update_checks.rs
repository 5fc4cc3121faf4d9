//! The `update_checks` program. `docs/testing.md` describes it.

fn main() -> std::process::ExitCode {
    rustopt::cli::update_checks::main()
}

//! The `rustopt` program.

fn main() -> std::process::ExitCode {
    rustopt::cli::main()
}

//! The `irscope` command.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Handing free memory back would only delay the end of the process.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, -1);
    irscope::Command::new().main()
}

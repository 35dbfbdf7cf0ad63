//! The `irscope` command.

use std::ffi::c_long;

use mimalloc::sys::{mi_option_arena_purge_immediate_size, mi_option_purge_delay};

const PURGE_DELAY_MILLISECONDS: c_long = 60_000;
const PURGED_AT_ONCE_KIBIBYTES: c_long = 8 << 10;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Handing free memory back costs more time than it is worth, but for a block as large as the text of an input.
    mimalloc::option_set(mi_option_purge_delay, PURGE_DELAY_MILLISECONDS);
    mimalloc::option_set(mi_option_arena_purge_immediate_size, PURGED_AT_ONCE_KIBIBYTES);
    irscope::Command::new().main()
}

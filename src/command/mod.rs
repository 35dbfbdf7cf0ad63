//! The `irscope` command, as a library: see [`Command`].
//!
//! Each module uses only those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | `messages`, `output`, `overlap` | Standard error; output files; keeping them apart from the inputs |
//! | `extensions`, `formats`, `arguments` | What an own command adds; the formats by name; the command line |
//! | `input` | Files, folders and projects, compiled to units of IR |
//! | `choice`, `watch`, `session` | Choosing functions; the observers of options; running the pipeline |
//! | `engine` | Running a program, interpreted or natively |
//! | `commands` | One module for each subcommand |
//! | `entry` | [`Command`] itself |

mod arguments;
mod choice;
mod commands;
mod engine;
mod entry;
mod extensions;
mod formats;
mod input;
mod messages;
mod output;
mod overlap;
mod session;
mod watch;

pub use entry::Command;

//! Temporary files and child processes that do not outlive us, however we end.
//!
//! Destructors do not run after a signal or an aborting panic. So all that must go is also on one list for the whole
//! process, which [`clean_up_on_interrupt`] works off.

use std::fs::{self, File};
use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
use signal_hook::iterator::Signals;
use wait_timeout::ChildExt;

/// What must go when the process ends.
struct Leftovers {
    paths: Vec<PathBuf>,
    process_groups: Vec<Pid>,
}

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { paths: Vec::new(), process_groups: Vec::new() });

/// Whatever is made while this lock is held cannot be missed by an interrupt.
fn leftovers() -> MutexGuard<'static, Leftovers> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Leftovers {
    fn remove_all(&self) {
        for &group in &self.process_groups {
            kill(group);
        }
        for path in &self.paths {
            remove(path);
        }
    }
}

/// Kills a group of processes, which may have ended already.
fn kill(group: Pid) {
    let _ = kill_process_group(group, Signal::KILL);
}

/// Removes a file or a folder, which may be gone already.
fn remove(path: &Path) {
    let _ = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
}

/// Lets a signal that ends the process, or a panic that aborts it, first remove every [`Scratch`] and kill what
/// [`run_within`] has started. A program calls this once; the command does.
pub fn clean_up_on_interrupt() -> io::Result<()> {
    let ignored = ignored_signals();
    let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ];
    let mut signals = Signals::new(fatal.into_iter().filter(|signal| ignored & (1 << (signal - 1)) == 0))?;
    std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // The lock is held until the process is gone, so that no other thread makes anything new.
            let leftovers = leftovers();
            leftovers.remove_all();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;

    if cfg!(panic = "abort") {
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report_panic(panic);
            leftovers().remove_all();
        }));
    }
    Ok(())
}

/// The mask of the signals that we were told to ignore, as by `nohup`. A handler would make them fatal again.
fn ignored_signals() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0)
}

/// A temporary file or folder. It is removed when this is dropped, and on an [interrupt](clean_up_on_interrupt).
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
}

impl Scratch {
    /// A new folder among the system's temporary files.
    pub fn folder() -> io::Result<Scratch> {
        let mut leftovers = leftovers();
        let path = tempfile::Builder::new().prefix("irscope").tempdir()?.keep();
        leftovers.paths.push(path.clone());
        Ok(Scratch { path })
    }

    /// A new hidden file in `folder`, with the permissions of an ordinary file. Rename it to keep it.
    pub fn file_in(folder: &Path) -> io::Result<(Scratch, File)> {
        let mut leftovers = leftovers();
        let temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let (file, path) = temporary.keep()?;
        leftovers.paths.push(path.clone());
        Ok((Scratch { path }, file))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut leftovers = leftovers();
        remove(&self.path);
        leftovers.paths.retain(|path| *path != self.path);
    }
}

/// Runs a command. At the time limit it is killed with all that it has started, and there is no status.
///
/// The command runs in a process group of its own, so it cannot read from the terminal.
pub fn run_within(command: &mut Command, limit: Option<Duration>) -> io::Result<Option<ExitStatus>> {
    let mut listed = leftovers();
    let mut child = command.process_group(0).spawn()?;
    let group = Pid::from_child(&child);
    listed.process_groups.push(group);
    drop(listed);

    let status = match limit {
        Some(limit) => child.wait_timeout(limit),
        None => child.wait().map(Some),
    };
    if !matches!(status, Ok(Some(_))) {
        kill(group);
        child.wait()?;
    }
    leftovers().process_groups.retain(|&other| other != group);
    status
}

//! What the stand-ins for clang and rustc share: optimising one unit of a build, and leaving its report.

use std::hash::BuildHasher;
use std::num::NonZeroUsize;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use rustc_hash::FxBuildHasher;

use crate::command::extensions::Extensions;
use crate::command::session::Session;
use crate::command::{arguments, messages, output};
use crate::dump::Json;
use crate::format::{Format, link};
use crate::ir::Program;
use crate::stats::Stats;
use crate::toolchain::about;
use crate::{Error, Result};

/// The session that `$IRSCOPE_FLAGS` describes. It has one thread by default, since the build spreads the work.
pub fn session(extensions: &Extensions) -> Result<Session<'_>> {
    let mut options = arguments::from_environment(extensions)?;
    options.optimising.jobs.get_or_insert(NonZeroUsize::MIN);
    Session::new(options, extensions)
}

/// The folder that `$IRSCOPE_REPORTS` names.
pub fn reports_folder() -> Option<PathBuf> {
    std::env::var_os("IRSCOPE_REPORTS").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// Where the report on a source goes, if reports are wanted. Compiling it to the same product again replaces the
/// report, while sources of the same name in other folders or targets have their own.
pub fn report_path(source: &Path, product: &Path) -> Result<Option<PathBuf>> {
    let Some(folder) = reports_folder() else { return Ok(None) };
    let hash = FxBuildHasher.hash_one([output::resolve(source)?, output::resolve(product)?]);
    let name = source.file_name().unwrap_or_default().to_string_lossy();
    Ok(Some(folder.join(format!("{}-{hash:016x}.json", name.trim_start_matches('.')))))
}

/// Optimises the LLVM assembly of a unit, and writes its report.
///
/// If we cannot read the unit, this warns and gives `None`. The real compiler then takes over: an error would stop the
/// build, or make a configure script conclude that the compiler lacks a feature.
pub fn optimise(session: &Session<'_>, name: &str, text: Vec<u8>, report: Option<&Path>) -> Result<Option<Program>> {
    let unit = link::Unit { file: name.to_owned(), format: Format::Llvm, text };
    let mut stats = report.map(|_| Stats::default().follow_calls());
    let optimised = session.open_units(name, vec![unit], &mut stats).and_then(|it| session.optimise(it, &mut stats));
    let give_up = |reason: &str| {
        messages::say(format_args!("warning: {name}: irscope leaves this unit to the compiler: {reason}"));
        Ok(None)
    };
    let program = match optimised {
        Ok(program) => program,
        Err(Error::Input(fault)) => return give_up(&fault.message),
        Err(Error::Limit(reason)) => return give_up(&reason),
        Err(error) => return Err(error),
    };
    if let Some(stats) = &mut stats {
        output::write(report, |out| Json::stream(stats, &program, name, out))?;
    }
    Ok(Some(program))
}

/// Runs a real compiler or linker on our standard streams, and gives its status.
pub fn status_of(command: &mut Command) -> Result<ExitCode> {
    let status = command.status().map_err(about(Path::new(command.get_program())))?;
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    Ok(ExitCode::from(code.unwrap_or(1) as u8))
}

//! Output files, which are replaced only once they are complete.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::Result;
use clap::ValueEnum;

/// Says which file an error is about.
pub fn about(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

/// A file on its way, or standard output.
pub struct Output {
    writer: BufWriter<Box<dyn Write + Send>>,
    /// The file that is written, and the one that it will replace.
    pending: Option<(tempfile::TempPath, std::path::PathBuf)>,
}

impl Output {
    pub fn create(path: Option<&Path>) -> Result<Output> {
        let buffered = |writer: Box<dyn Write + Send>, pending| Output {
            writer: BufWriter::with_capacity(1 << 16, writer),
            pending,
        };
        let Some(path) = path.filter(|path| path.as_os_str() != "-") else {
            return Ok(buffered(Box::new(io::stdout()), None));
        };
        let old = path.metadata().ok();
        // A device or a pipe cannot be replaced, and neither can what `/dev/stdout` leads to.
        if old.as_ref().is_some_and(|old| !old.is_file()) || path.starts_with("/dev") && !path.starts_with("/dev/shm") {
            return Ok(buffered(
                Box::new(std::fs::File::options().append(true).open(path).map_err(about(path))?),
                None,
            ));
        }
        let target = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(about(path))?;
        let create = |temporary: &Path| std::fs::File::create_new(temporary);
        let folder = target.parent().unwrap_or(&target);
        let (file, temporary) = tempfile::Builder::new().make_in(folder, create).map_err(about(path))?.into_parts();
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions())).map_err(about(path))?;
        Ok(buffered(Box::new(file), Some((temporary, target))))
    }

    /// Puts the file in its place. Without this, the old one stays as it was.
    pub fn finish(mut self) -> Result<()> {
        self.writer.flush()?;
        if let Some((temporary, target)) = self.pending {
            temporary.persist(&target).map_err(|error| about(&target)(error.error))?;
        }
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

pub fn write(path: Option<&Path>, content: impl FnOnce(&mut Output) -> Result<()>) -> Result<()> {
    let mut output = Output::create(path)?;
    content(&mut output)?;
    output.finish()
}

/// The format that was asked for, or else that the extension of the output names.
pub fn format<F: ValueEnum>(asked: Option<F>, path: Option<&Path>) -> Option<F> {
    asked.or_else(|| F::from_str(path?.extension()?.to_str()?, true).ok())
}

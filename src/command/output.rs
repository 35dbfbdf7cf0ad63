//! Outputs. A file is replaced only once it is complete, and every error names it.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

#[cfg(target_os = "linux")]
use rustix::fs::{CWD, RenameFlags, renameat_with};

use crate::Result;
use crate::toolchain::{Scratch, about};

const BUFFER_BYTES: usize = 1 << 16;

/// How many symbolic links may lead to one file; Linux has the same limit.
const MOST_LINKS: usize = 40;

/// Is this a name of standard output? So is no name at all.
pub fn is_standard(path: Option<&Path>) -> bool {
    path.is_none_or(|path| path == Path::new("-") || path == Path::new("/dev/stdout"))
}

/// The file that writing to `path` reaches, without links or `..`, whether or not it and its folders exist.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut pending = std::path::absolute(path)?;
    'links: for _ in 0..MOST_LINKS {
        let mut resolved = PathBuf::new();
        let mut components = pending.components();
        while let Some(component) = components.next() {
            if component == Component::ParentDir {
                resolved.pop();
                continue;
            }
            if let Ok(target) = resolved.join(component).read_link() {
                let mut followed = resolved.join(target);
                followed.extend(components);
                pending = followed;
                continue 'links;
            }
            resolved.push(component);
        }
        return Ok(resolved);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// A standard stream that takes no offence when its reader leaves, as `head` does. The command then goes on, so that
/// its other outputs are written.
pub struct Patient<W>(pub W);

impl<W: Write> Write for Patient<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.write(bytes) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(bytes.len()),
            result => result,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self.0.flush() {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result,
        }
    }
}

/// A temporary file, and the one that it will replace.
struct Replacement {
    temporary: Scratch,
    target: PathBuf,
}

/// A file on its way, a device, or standard output.
pub struct Output {
    /// Its name in messages.
    name: PathBuf,
    writer: BufWriter<Box<dyn Write + Send>>,
    replacement: Option<Replacement>,
}

impl Output {
    /// Begins to write to a path, whose folder is created, or else to standard output.
    pub fn create(path: Option<&Path>) -> Result<Output> {
        match path {
            Some(path) if !is_standard(Some(path)) => Ok(Output::open(path).map_err(about(path))?),
            _ => Ok(Output::new(Path::new("standard output"), Patient(io::stdout()), None)),
        }
    }

    fn new(name: &Path, writer: impl Write + Send + 'static, replacement: Option<Replacement>) -> Output {
        Output { name: name.to_owned(), writer: BufWriter::with_capacity(BUFFER_BYTES, Box::new(writer)), replacement }
    }

    fn open(path: &Path) -> io::Result<Output> {
        if path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            return Err(ErrorKind::IsADirectory.into());
        }
        let old = path.metadata().ok();
        // A device or a pipe cannot be replaced, and neither can a file that is named by an open descriptor.
        let is_descriptor = ["/dev/fd", "/dev/stderr", "/proc/self/fd"].iter().any(|name| path.starts_with(name));
        if is_descriptor || old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Output::new(path, File::options().append(true).open(path)?, None));
        }

        let target = resolve(path)?;
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        let (temporary, file) = Scratch::file_in(folder)?;
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        Ok(Output::new(path, file, Some(Replacement { temporary, target })))
    }

    /// Puts the file in its place. Without this, the old one stays as it was.
    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        if let Some(Replacement { temporary, target }) = &self.replacement {
            replace(target, temporary.path()).map_err(about(&self.name))?;
        }
        Ok(())
    }
}

/// Gives `target` the content of `temporary` in one step. What is left at `temporary` is for the caller to remove.
fn replace(target: &Path, temporary: &Path) -> io::Result<()> {
    // Renaming over a file makes ext4 begin to write the new one out, which takes as long as a tenth of a small run.
    #[cfg(target_os = "linux")]
    if target.is_file() && renameat_with(CWD, temporary, CWD, target, RenameFlags::EXCHANGE).is_ok() {
        return Ok(());
    }
    fs::rename(temporary, target)
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(about(&self.name))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(about(&self.name))
    }
}

/// Writes a whole output.
pub fn write(path: Option<&Path>, content: impl FnOnce(&mut Output) -> Result<()>) -> Result<()> {
    let mut output = Output::create(path)?;
    content(&mut output)?;
    output.finish()
}

/// Writes a whole output that is at hand.
pub fn write_bytes(path: Option<&Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    write(path, |out| Ok(out.write_all(bytes.as_ref())?))
}

//! The files that a program sees: real ones, or ones that live in the interpreter.

use std::cell::{Cell, RefCell};
use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::rc::Rc;

use super::errno;
use crate::interp::memory::LIMIT;
use crate::ir::Map;

/// Which files an interpreted program may touch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Files {
    /// Only those that it makes itself. They live in memory, and end with the interpreter.
    #[default]
    Private,
    /// It reads real files, and all its changes stay private.
    ReadOnly,
    /// It reads, writes and removes real files.
    Real,
}

/// What lies behind a stream.
pub(super) trait Device: Read + Write + Seek {}

impl<T: Read + Write + Seek> Device for T {}

/// What the mode string of `fopen` asks for.
#[derive(Clone, Copy, Default)]
pub(super) struct OpenMode {
    pub reads: bool,
    pub writes: bool,
    pub appends: bool,
    truncates: bool,
    creates: bool,
    must_be_new: bool,
}

impl OpenMode {
    pub fn reading() -> OpenMode {
        OpenMode { reads: true, ..OpenMode::default() }
    }

    pub fn updating() -> OpenMode {
        OpenMode { writes: true, ..OpenMode::reading() }
    }

    pub fn parse(text: &[u8]) -> io::Result<OpenMode> {
        let creating = OpenMode { writes: true, creates: true, ..OpenMode::default() };
        let mut mode = match text.first() {
            Some(b'r') => OpenMode::reading(),
            Some(b'w') => OpenMode { truncates: true, ..creating },
            Some(b'a') => OpenMode { appends: true, ..creating },
            _ => return Err(errno::error(errno::INVALID)),
        };
        if text.contains(&b'+') {
            mode.reads = true;
            mode.writes = true;
        }
        mode.must_be_new = mode.creates && text.contains(&b'x');
        Ok(mode)
    }
}

type Content = Rc<RefCell<Vec<u8>>>;

#[derive(Default)]
pub(in crate::interp) struct FileSystem {
    pub access: Files,
    /// By name. `None` stands for a file that was removed, and hides a real one.
    private: Map<Vec<u8>, Option<Content>>,
    /// The bytes by which private files have grown in all.
    grown: Rc<Cell<u64>>,
}

impl FileSystem {
    pub(super) fn open(&mut self, name: &[u8], mode: OpenMode) -> io::Result<Box<dyn Device>> {
        let only_reads_real = self.access == Files::ReadOnly && !mode.writes && !self.private.contains_key(name);
        if self.access == Files::Real || only_reads_real {
            let mut options = fs::File::options();
            options.read(mode.reads).write(mode.writes).append(mode.appends);
            options.create(mode.creates).truncate(mode.truncates).create_new(mode.must_be_new);
            return Ok(Box::new(options.open(path(name)?)?));
        }
        let content = match self.content(name) {
            Ok(_) if mode.must_be_new => return Err(errno::error(errno::EXISTS)),
            Ok(content) => content,
            Err(_) if mode.creates => Content::default(),
            Err(error) => return Err(error),
        };
        if mode.truncates {
            content.borrow_mut().clear();
        }
        self.private.insert(name.to_vec(), Some(content.clone()));
        Ok(self.private_file(content))
    }

    /// A new file without a name.
    pub(super) fn temporary(&self) -> Box<dyn Device> {
        self.private_file(Content::default())
    }

    pub(super) fn remove(&mut self, name: &[u8]) -> io::Result<()> {
        if self.access == Files::Real {
            return fs::remove_file(path(name)?);
        }
        self.content(name)?;
        self.private.insert(name.to_vec(), None);
        Ok(())
    }

    pub(super) fn rename(&mut self, old: &[u8], new: &[u8]) -> io::Result<()> {
        if self.access == Files::Real {
            return fs::rename(path(old)?, path(new)?);
        }
        let content = self.content(old)?;
        self.private.insert(old.to_vec(), None);
        self.private.insert(new.to_vec(), Some(content));
        Ok(())
    }

    /// The content of a private file, or else a private copy of a real one that may be read.
    fn content(&self, name: &[u8]) -> io::Result<Content> {
        match self.private.get(name) {
            Some(Some(content)) => Ok(content.clone()),
            None if self.access == Files::ReadOnly => {
                let file = fs::File::open(path(name)?)?;
                let mut bytes = Vec::new();
                let size = file.metadata()?.len();
                if size > LIMIT {
                    return Err(errno::error(errno::NO_SPACE));
                }
                file.take(size).read_to_end(&mut bytes)?;
                Ok(Rc::new(RefCell::new(bytes)))
            }
            _ => Err(errno::error(errno::NO_SUCH_FILE)),
        }
    }

    fn private_file(&self, content: Content) -> Box<dyn Device> {
        Box::new(PrivateFile { content, position: 0, grown: self.grown.clone() })
    }
}

fn path(name: &[u8]) -> io::Result<&str> {
    str::from_utf8(name).map_err(|_| errno::error(errno::ILLEGAL_SEQUENCE))
}

struct PrivateFile {
    content: Content,
    position: u64,
    grown: Rc<Cell<u64>>,
}

impl PrivateFile {
    fn with_cursor<T>(&mut self, action: impl FnOnce(&mut io::Cursor<&mut Vec<u8>>) -> T) -> T {
        let mut content = self.content.borrow_mut();
        let mut cursor = io::Cursor::new(&mut *content);
        cursor.set_position(self.position);
        let result = action(&mut cursor);
        self.position = cursor.position();
        result
    }
}

impl Read for PrivateFile {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        self.with_cursor(|cursor| cursor.read(room))
    }
}

impl Write for PrivateFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let end = self.position.saturating_add(bytes.len() as u64);
        let growth = end.saturating_sub(self.content.borrow().len() as u64);
        if growth > LIMIT - self.grown.get() {
            return Err(errno::error(errno::NO_SPACE));
        }
        self.grown.set(self.grown.get() + growth);
        self.with_cursor(|cursor| cursor.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for PrivateFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with_cursor(|cursor| cursor.seek(to)).map_err(|_| errno::error(errno::INVALID))
    }
}

/// A device that can only be read, front to back.
pub(super) struct Pipe<R>(pub R);

impl<R: Read> Read for Pipe<R> {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        self.0.read(room)
    }
}

impl<R> Write for Pipe<R> {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(errno::error(errno::BAD_STREAM))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<R> Seek for Pipe<R> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(errno::error(errno::NOT_SEEKABLE))
    }
}

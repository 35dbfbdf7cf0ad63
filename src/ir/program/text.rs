//! Strings of bytes: interned texts, and the names of entities.

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

/// An interned string of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text(pub(in crate::ir) u32);

impl Text {
    /// The text without any byte.
    pub const EMPTY: Text = Text(0);
}

/// A linker's name for an entity: any bytes. It prints with `\xNN` for bytes that are not UTF-8.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(Arc<[u8]>);

impl Name {
    /// The bytes of the name.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl From<&[u8]> for Name {
    fn from(name: &[u8]) -> Name {
        Name(name.into())
    }
}

impl From<&str> for Name {
    fn from(name: &str) -> Name {
        name.as_bytes().into()
    }
}

impl Borrow<[u8]> for Name {
    fn borrow(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Ok(name) = str::from_utf8(&self.0) {
            return f.write_str(name);
        }
        for chunk in self.0.utf8_chunks() {
            write!(f, "{}{}", chunk.valid(), chunk.invalid().escape_ascii())?;
        }
        Ok(())
    }
}

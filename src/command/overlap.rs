//! Keeping the outputs of a command apart from its inputs and from each other, under whatever names or links.

use std::fs::{File, Metadata};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::output;
use crate::toolchain::about;
use crate::{Error, Result};

/// The extensions of what people write, and we never do. A compiler may read such a file without our knowing.
const SOURCE_EXTENSIONS: &str = "c cpp cc cxx c++ cp C CPP h hh hpp hxx inc rs toml";

/// What tells one regular file from all others.
#[derive(Clone, PartialEq, Eq)]
enum Identity {
    Existing { device: u64, inode: u64 },
    Future(PathBuf),
}

impl Identity {
    /// Devices and pipes have none, since writing to them replaces nothing.
    fn of_existing(metadata: &Metadata) -> Option<Identity> {
        metadata.is_file().then(|| Identity::Existing { device: metadata.dev(), inode: metadata.ino() })
    }

    fn of_stream(stream: BorrowedFd<'_>) -> Option<Identity> {
        let file = File::from(stream.try_clone_to_owned().ok()?);
        Identity::of_existing(&file.metadata().ok()?)
    }

    fn of_path(path: &Path) -> Result<Option<Identity>> {
        if let Ok(metadata) = path.metadata() {
            return Ok(Identity::of_existing(&metadata));
        }
        // `new/../a.ll` leads nowhere until `new` is created, and then to a file that may exist.
        let resolved = output::resolve(path).map_err(about(path))?;
        match resolved.metadata() {
            Ok(metadata) => Ok(Identity::of_existing(&metadata)),
            Err(_) => Ok(Some(Identity::Future(resolved))),
        }
    }
}

/// Do two paths lead to one regular file?
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    matches!((Identity::of_path(first), Identity::of_path(second)), (Ok(Some(a)), Ok(Some(b))) if a == b)
}

struct Claim {
    identity: Identity,
    /// Such as "the input a.c".
    description: String,
}

/// The files that a command reads or is going to write. They are all named before any work is done.
#[derive(Default)]
pub struct Claims {
    claims: Vec<Claim>,
    writes_standard_output: bool,
}

impl Claims {
    /// Notes an input. All inputs come before the outputs.
    pub fn read(&mut self, path: &Path) -> Result<()> {
        let is_standard = path == Path::new("-");
        let identity = if is_standard { Identity::of_stream(io::stdin().as_fd()) } else { Identity::of_path(path)? };
        if let Some(identity) = identity {
            self.claims.push(Claim { identity, description: format!("the input {}", path.display()) });
        }
        Ok(())
    }

    /// Lets an input be replaced by a new version of itself.
    pub fn release(&mut self, path: &Path) -> Result<()> {
        let identity = Identity::of_path(path)?;
        self.claims.retain(|claim| Some(&claim.identity) != identity.as_ref());
        Ok(())
    }

    /// Notes the output of an option, and fails if that would destroy a file. No path means standard output.
    pub fn write(&mut self, option: &str, path: Option<&Path>) -> Result<()> {
        let claim = match path {
            Some(path) if !output::is_standard(Some(path)) => claim_file(option, path)?,
            _ => self.claim_standard_output(),
        };
        if let Some(claim) = claim {
            self.check_claim(&claim)?;
            self.claims.push(claim);
        }
        Ok(())
    }

    /// Like [`write`](Self::write), for an option that writes nothing unless it is given.
    pub fn write_if_given(&mut self, option: &str, path: Option<&Path>) -> Result<()> {
        if path.is_some() { self.write(option, path) } else { Ok(()) }
    }

    /// Fails if writing a file whose name was not known before would destroy another.
    pub fn check(&self, option: &str, path: &Path) -> Result<()> {
        match claim_file(option, path)? {
            Some(claim) => self.check_claim(&claim),
            None => Ok(()),
        }
    }

    /// Several outputs may follow each other on standard output, so only the first makes a claim.
    fn claim_standard_output(&mut self) -> Option<Claim> {
        if self.writes_standard_output {
            return None;
        }
        self.writes_standard_output = true;
        let identity = Identity::of_stream(io::stdout().as_fd())?;
        Some(Claim { identity, description: "standard output".to_owned() })
    }

    fn check_claim(&self, new: &Claim) -> Result<()> {
        match self.claims.iter().find(|old| old.identity == new.identity) {
            Some(old) => Err(Error::Misuse(format!("{} is the same file as {}", new.description, old.description))),
            None => Ok(()),
        }
    }
}

fn claim_file(option: &str, path: &Path) -> Result<Option<Claim>> {
    let description = format!("`{option} {}`", path.display());
    let resolved = output::resolve(path).map_err(about(path))?;
    let extension = resolved.extension().unwrap_or_default();
    if resolved.is_file() && SOURCE_EXTENSIONS.split(' ').any(|source| extension == source) {
        return Err(Error::Misuse(format!("{description} would replace a source file")));
    }
    Ok(Identity::of_path(path)?.map(|identity| Claim { identity, description }))
}

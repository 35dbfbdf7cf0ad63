//! Linking several units into one program.

mod origins;

pub(super) use origins::Origins;

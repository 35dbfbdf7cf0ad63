//! The values of `errno`, as Linux numbers them.

use std::io;

pub(super) const NO_SUCH_FILE: i32 = 2;
pub(super) const IO: i32 = 5;
pub(super) const BAD_STREAM: i32 = 9;
pub(super) const NO_MEMORY: i32 = 12;
pub(super) const EXISTS: i32 = 17;
pub(super) const INVALID: i32 = 22;
pub(super) const NO_SPACE: i32 = 28;
pub(super) const NOT_SEEKABLE: i32 = 29;
pub(super) const DOMAIN: i32 = 33;
pub(super) const RANGE: i32 = 34;
pub(super) const OVERFLOW: i32 = 75;
pub(super) const ILLEGAL_SEQUENCE: i32 = 84;

pub(super) fn of(error: &io::Error) -> i32 {
    error.raw_os_error().unwrap_or(IO)
}

pub(super) fn error(number: i32) -> io::Error {
    io::Error::from_raw_os_error(number)
}

/// What `strerror` says.
pub(super) fn describe(number: i32) -> String {
    let text = error(number).to_string();
    match text.split_once(" (os error") {
        Some((description, _)) => description.to_owned(),
        None => text,
    }
}

//! x
pub(super) fn open(_: &[u8]) -> super::scan::Parsed<super::Opened<'_>> {
    todo!()
}

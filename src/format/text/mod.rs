//! x
pub(super) fn open<'t>(
    _: &'t [u8],
    _: crate::ir::Program,
    _: &mut dyn crate::ir::Hooks,
) -> super::scan::Parsed<super::Opened<'t>> {
    todo!()
}

//! The marks in carried text. LLVM has these bytes only inside of strings, where the reader escapes them.

/// Stands for an operand, or for an entity.
pub(super) const HOLE: u8 = b'`';

/// Stands for a successor.
pub(super) const LABEL_HOLE: u8 = b'^';

/// Begins the definition of a metadata node that the text names by its number. Such definitions come last, and the
/// writer moves them to the end of the module.
pub(super) const DEFINITION: u8 = 0x0C;

/// Separates the names of the parameters, in the first line of a body that is carried whole.
pub(super) const NAME_SEPARATOR: u8 = b'\t';

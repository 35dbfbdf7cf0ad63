//! The `target datalayout` string.

use super::unsupported;
use crate::format::scan::{Fault, Parsed, decimal, show};
use crate::ir::{Mode, Target};

/// The target that a layout string describes. What it does not say has LLVM's default.
pub(super) fn parse(layout: &[u8], at: usize) -> Parsed<Target> {
    let alignments = vec![(Mode::I8, 1), (Mode::I16, 2), (Mode::I32, 4), (Mode::I64, 4)];
    let mut target = Target { alignments, ..Target::default() };
    for item in layout.split(|&byte| byte == b'-').filter(|item| !item.is_empty()) {
        let malformed = || Fault::new(at, format!("`{}` in the data layout is malformed", show(item)));
        let fields: Vec<&[u8]> = item[1..].split(|&byte| byte == b':').collect();
        let number = |index: usize| u32::try_from(decimal(fields.get(index)?)?).ok();
        let align = |index| number(index).map(|bits| bits / 8).filter(|b| b.is_power_of_two()).ok_or_else(malformed);
        let is_default_space = matches!(fields[0], b"" | b"0");
        let mut set = |mode: Option<Mode>, align: u32| {
            target.alignments.retain(|row| Some(row.0) != mode);
            target.alignments.extend(mode.map(|mode| (mode, align)));
        };
        match item[0] {
            b'i' => set(number(0).and_then(Mode::int), align(1)?),
            b'f' => set(format!("f{}", number(0).ok_or_else(malformed)?).parse().ok(), align(1)?),
            b'p' if is_default_space => {
                let pointer = number(1).and_then(Mode::pointer).filter(|_| fields.len() < 5 || number(4) == number(1));
                set(pointer, align(2)?);
                target.pointer =
                    pointer.ok_or_else(|| unsupported(at, "pointers of other than 16, 32 or 64 plain bits"))?;
            }
            b'v' => target.vector_alignments.push((number(0).ok_or_else(malformed)?, align(1)?)),
            b'e' | b'E' => target.big_endian = item[0] == b'E',
            b'a' if number(1).is_some_and(|bits| bits > 8) => {
                return Err(unsupported(at, "a least alignment of structs"));
            }
            b'A' | b'P' if !is_default_space => return Err(unsupported(at, "stacks or code in another address space")),
            _ => {}
        }
    }
    Ok(target)
}

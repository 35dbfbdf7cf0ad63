//! The machine, as `target datalayout` and `target triple` describe it.

use crate::format::scan::{Fault, Parsed, decimal, show};
use crate::ir::{Context, Layout, Map, Mode, Set, Target, Type, TypeKind, VaList};

/// What the data layout says about address spaces other than the plain one.
#[derive(Default)]
pub(super) struct AddressSpaces {
    /// The layout of a pointer into each space that has its own.
    pub pointers: Map<u32, Layout>,
    pub stack: u32,
    pub code: u32,
    pub globals: u32,
}

/// The target of a module that has these lines. `at` is where they stand.
pub(super) fn describe(layout: Option<&[u8]>, triple: Option<&[u8]>, at: usize) -> Parsed<(Target, AddressSpaces)> {
    let triple = String::from_utf8_lossy(triple.unwrap_or_default());
    let architecture = triple.split('-').next().unwrap_or_default();
    let mut target = Target::default();
    let mut spaces = AddressSpaces::default();
    let layout = match layout {
        Some(layout) => Some(layout),
        None => usual_layout(architecture, &triple, at)?,
    };
    if let Some(layout) = layout {
        // What the string does not say has LLVM's default.
        target.alignments = vec![(Mode::I8, 1), (Mode::I16, 2), (Mode::I32, 4), (Mode::I64, 4)];
        for text in layout.split(|&byte| byte == b'-').filter(|entry| !entry.is_empty()) {
            Entry { text, at }.apply(&mut target, &mut spaces)?;
        }
    }
    // The wide product would be a call of a library, which BPF does not even have.
    let lacks_wide_product = architecture.starts_with("bpf") || architecture.starts_with("wasm");
    target.mulh_bits = if lacks_wide_product { 32 } else { target.pointer.bits() };
    target.va_list = va_list(architecture, &triple);
    Ok((target, spaces))
}

/// The layout that LLVM's tools take from the triple. `None` stands for our default.
fn usual_layout(architecture: &str, triple: &str, at: usize) -> Parsed<Option<&'static [u8]>> {
    let has_narrow_pointers = triple.ends_with("x32") || triple.ends_with("ilp32");
    match architecture {
        "" | "unknown" | "x86_64" | "amd64" | "aarch64" | "arm64" | "riscv64" if !has_narrow_pointers => Ok(None),
        "i386" | "i486" | "i586" | "i686" if triple.contains("linux") => Ok(Some(b"e-p:32:32-i128:128-f64:32-f80:32")),
        "riscv32" | "wasm32" => Ok(Some(b"e-p:32:32-i64:64-i128:128")),
        "arm" | "armv6" | "armv7" | "thumbv7m" if triple.contains("eabi") => Ok(Some(b"e-p:32:32-i64:64-v128:64")),
        _ => Err(Fault::new(at, format!("the target `{triple}` needs a `target datalayout`; `opt -S` adds it"))),
    }
}

fn va_list(architecture: &str, triple: &str) -> VaList {
    let is_windows = triple.contains("windows") || triple.contains("mingw") || triple.contains("uefi");
    let walks = ["arm", "thumb", "riscv", "wasm", "mips", "loongarch", "powerpc64", "ppc64", "sparc"];
    match architecture {
        _ if is_windows => VaList::Pointer,
        "" | "unknown" | "x86_64" | "amd64" => VaList::X86_64,
        "aarch64" | "arm64" if !triple.contains("apple") => VaList::AArch64,
        "aarch64" | "i386" | "i486" | "i586" | "i686" => VaList::Pointer,
        _ if walks.iter().any(|prefix| architecture.starts_with(prefix)) => VaList::Pointer,
        _ => VaList::Other,
    }
}

/// One entry of a data layout, such as `p270:32:32`.
struct Entry<'t> {
    text: &'t [u8],
    at: usize,
}

impl Entry<'_> {
    /// The entries that this leaves out concern only the back end, which gets the whole string.
    fn apply(&self, target: &mut Target, spaces: &mut AddressSpaces) -> Parsed<()> {
        match self.text[0] {
            b'e' => target.big_endian = false,
            b'E' => target.big_endian = true,
            b'i' => set_alignment(target, Mode::int(self.number(0)?), self.alignment(1)?),
            b'f' => set_alignment(target, format!("f{}", self.number(0)?).parse().ok(), self.alignment(1)?),
            b'v' => target.vector_alignments.push((self.number(0)?, self.alignment(1)?)),
            b'p' => self.pointer(target, spaces)?,
            b'a' if self.number(1).is_ok_and(|bits| bits > 8) => {
                return Err(Fault::unsupported(self.at, "a least alignment of structs"));
            }
            b'A' => spaces.stack = self.number(0)?,
            b'P' => spaces.code = self.number(0)?,
            b'G' => spaces.globals = self.number(0)?,
            _ => {}
        }
        Ok(())
    }

    fn pointer(&self, target: &mut Target, spaces: &mut AddressSpaces) -> Parsed<()> {
        // Letters before the space say that the bits of such pointers are not stable, or not all there is to them.
        let first = self.field(0).unwrap_or_default();
        let letters = first.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let space = first[letters..].split(|&byte| byte == b'(').next().and_then(decimal).unwrap_or(0);
        let bits = self.number(1)?;
        let align = self.alignment(2)?;
        if space != 0 {
            spaces.pointers.insert(space as u32, Layout { size: bits.div_ceil(8).into(), align });
            return Ok(());
        }
        let index_bits = self.number(4).unwrap_or(bits);
        let mode = Mode::pointer(bits).filter(|_| index_bits == bits && letters == 0);
        target.pointer =
            mode.ok_or_else(|| Fault::unsupported(self.at, "pointers of other than 16, 32 or 64 plain bits"))?;
        set_alignment(target, mode, align);
        Ok(())
    }

    fn field(&self, index: usize) -> Option<&[u8]> {
        self.text[1..].split(|&byte| byte == b':').nth(index)
    }

    fn number(&self, index: usize) -> Parsed<u32> {
        let number = self.field(index).and_then(decimal).and_then(|number| u32::try_from(number).ok());
        number.ok_or_else(|| self.malformed())
    }

    /// An alignment in bytes.
    fn alignment(&self, index: usize) -> Parsed<u32> {
        let bytes = self.number(index)? / 8;
        if bytes.is_power_of_two() { Ok(bytes) } else { Err(self.malformed()) }
    }

    fn malformed(&self) -> Fault {
        Fault::new(self.at, format!("`{}` in the data layout is malformed", show(self.text)))
    }
}

/// A width for which we have no mode needs no row.
fn set_alignment(target: &mut Target, mode: Option<Mode>, align: u32) {
    if let Some(mode) = mode {
        target.alignments.retain(|&(listed, _)| listed != mode);
        target.alignments.push((mode, align));
    }
}

/// Finds the types that a later LLVM would lay out otherwise than the input did. Since version 18 it aligns wide
/// integers to 16 bytes on many targets, whatever the module says. Such types must be written as plain bytes.
#[derive(Default)]
pub(super) struct UnstableTypes {
    /// Aggregates in which no wide integer was found.
    stable: Set<Type>,
}

impl UnstableTypes {
    pub fn contains(&mut self, cx: &Context, ty: Type) -> bool {
        let is_aggregate = |ty| matches!(cx[ty], TypeKind::Array(..) | TypeKind::Struct { .. });
        if !is_aggregate(ty) || cx.layout(Type::of(Mode::I128)).align >= 16 {
            return false;
        }
        let mut seen = Set::default();
        let mut pending = vec![ty];
        while let Some(part) = pending.pop() {
            match &cx[part] {
                TypeKind::Scalar(mode) if mode.is_int() && mode.bits() > 64 => return true,
                TypeKind::Foreign(name, _) if cx[*name].starts_with(b"i") => return true,
                _ if !is_aggregate(part) || self.stable.contains(&part) || !seen.insert(part) => {}
                TypeKind::Struct { fields, .. } => pending.extend(fields.iter().map(|field| field.ty)),
                TypeKind::Array(element, _) => pending.push(*element),
                _ => {}
            }
        }
        self.stable.extend(seen);
        false
    }
}

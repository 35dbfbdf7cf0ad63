//! Spelling types, constants, names and signatures.

use std::collections::BTreeSet;
use std::io::Write;

use crate::format::llvm::HOLE;
use crate::format::llvm::attributes::FLAGS;
use crate::format::scan::{write_name, write_string};
use crate::ir::{
    Context, Definition, Entity, Init, Mode, Packing, Param, Program, Signature, Snippet, Text, Type, TypeKind, Value,
};

/// Prints each of several [`Print`] things.
macro_rules! put {
    ($printer:expr, $($part:expr),* $(,)?) => {{
        $($crate::format::llvm::write::printer::Print::print($part, &mut $printer);)*
    }};
}
pub(super) use put;

pub(super) struct Printer<'p> {
    pub out: Vec<u8>,
    pub program: &'p Program,
    pub cx: &'p Context,
    /// The name and the declaration of each intrinsic that the text calls.
    pub intrinsics: BTreeSet<(String, String)>,
}

impl<'p> Printer<'p> {
    pub fn new(program: &'p Program) -> Printer<'p> {
        Printer { out: Vec::new(), program, cx: program.context(), intrinsics: BTreeSet::new() }
    }

    /// The text of one thing.
    pub fn spell(&self, thing: impl Print) -> String {
        let mut printer = Printer::new(self.program);
        thing.print(&mut printer);
        String::from_utf8_lossy(&printer.out).into_owned()
    }

    /// Prints items with commas between them.
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut item: impl FnMut(&mut Self, T)) {
        for (index, each) in items.into_iter().enumerate() {
            if index > 0 {
                ", ".print(self);
            }
            item(self, each);
        }
    }

    /// Prints the fields of a struct, or a constant of them.
    pub fn braces<T>(&mut self, packing: Packing, items: impl IntoIterator<Item = T>, item: impl FnMut(&mut Self, T)) {
        if packing == Packing::Packed { "<{ " } else { "{ " }.print(self);
        self.list(items, item);
        if packing == Packing::Packed { " }>" } else { " }" }.print(self);
    }

    /// Prints the attributes of a function or call.
    pub fn attributes(&mut self, signature: &Signature) {
        for (name, _) in FLAGS.iter().filter(|flag| signature.flags.contains(flag.1)) {
            put!(*self, " ", *name);
        }
        put!(*self, signature.attributes, signature.features);
    }
}

pub(super) trait Print {
    fn print(self, p: &mut Printer<'_>);
}

impl Print for &str {
    #[inline(always)]
    fn print(self, p: &mut Printer<'_>) {
        p.out.extend_from_slice(self.as_bytes());
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Print for $number {
            #[inline]
            fn print(self, p: &mut Printer<'_>) {
                itoa::Buffer::new().format(self).print(p);
            }
        }
    )*};
}

numbers!(u32, u64, usize, i64, i128);

impl Print for Text {
    #[inline]
    fn print(self, p: &mut Printer<'_>) {
        if self != Text::EMPTY {
            p.out.extend_from_slice(&p.cx[self]);
        }
    }
}

/// The type of a mode's values.
impl Print for Mode {
    #[inline]
    fn print(self, p: &mut Printer<'_>) {
        match self {
            Mode::I32 => "i32".print(p),
            Mode::I64 => "i64".print(p),
            _ if self.is_pointer() => "ptr".print(p),
            _ if self.is_int() => put!(*p, "i", self.bits()),
            Mode::F16 => "half".print(p),
            Mode::BF16 => "bfloat".print(p),
            Mode::F32 => "float".print(p),
            Mode::F64 => "double".print(p),
            Mode::F80 => "x86_fp80".print(p),
            Mode::F128 => "fp128".print(p),
            _ => p.cx.type_of(self).print(p),
        }
    }
}

impl Print for Type {
    fn print(self, p: &mut Printer<'_>) {
        let cx = p.cx;
        match cx[self] {
            TypeKind::Void => "void".print(p),
            TypeKind::Scalar(mode) => mode.print(p),
            TypeKind::Array(element, length) => put!(*p, "[", length, " x ", element, "]"),
            TypeKind::Vector(lane, lanes) => put!(*p, "<", lanes, " x ", lane, ">"),
            TypeKind::Foreign(text, _) => text.print(p),
            TypeKind::Struct { name, .. } if cx[name].starts_with(b"%") => name.print(p),
            TypeKind::Struct { packing: Packing::Explicit(layout), .. } => put!(*p, "[", layout.size, " x i8]"),
            TypeKind::Struct { ref fields, packing, .. } => p.braces(packing, fields, |p, field| field.ty.print(p)),
        }
    }
}

impl Print for Value {
    #[inline]
    fn print(self, p: &mut Printer<'_>) {
        let (mode, bits) = (self.mode(), self.bits());
        let _ = match mode {
            Mode::B => return if bits == 0 { "false" } else { "true" }.print(p),
            _ if mode.is_int() && mode.bits() <= 64 => return (self.signed() as i64).print(p),
            _ if mode.is_int() => return self.signed().print(p),
            _ if mode.is_pointer() && bits == 0 => return "null".print(p),
            _ if mode.is_pointer() => return put!(*p, "inttoptr (", mode.as_int(), " ", self.signed(), " to ptr)"),
            Mode::F16 => write!(p.out, "0xH{bits:04X}"),
            Mode::BF16 => write!(p.out, "0xR{bits:04X}"),
            // A float is spelt as a double. Converting would quiet a signalling NaN.
            Mode::F32 if self.is_nan() => {
                write!(p.out, "0x{:016X}", bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7F_FFFF) << 29)
            }
            Mode::F32 | Mode::F64 => write!(p.out, "0x{:016X}", self.to_f64().to_bits()),
            Mode::F80 => write!(p.out, "0xK{bits:020X}"),
            Mode::F128 => write!(p.out, "0xL{:032X}", bits.rotate_left(64)),
            _ => return "zeroinitializer".print(p),
        };
    }
}

/// The name of an address-taken block, after a sigil.
pub(super) struct LabelName(pub u8, pub Entity);

impl Print for LabelName {
    fn print(self, p: &mut Printer<'_>) {
        write_name(&mut p.out, self.0, &[b"label.", p.program[self.1].name.as_bytes()].concat());
    }
}

/// The address of an entity.
impl Print for Entity {
    #[inline]
    fn print(self, p: &mut Printer<'_>) {
        let global = &p.program[self];
        match global.definition {
            Definition::Label(function) => put!(*p, "blockaddress(", function, ", ", LabelName(b'%', self), ")"),
            _ => write_name(&mut p.out, b'@', global.name.as_bytes()),
        }
    }
}

/// The address of an entity, moved by some bytes.
impl Print for (Entity, i64) {
    fn print(self, p: &mut Printer<'_>) {
        match self {
            (entity, 0) => entity.print(p),
            (entity, offset) => {
                put!(*p, "getelementptr (i8, ptr ", entity, ", ", p.cx.target().offset(), " ", offset, ")")
            }
        }
    }
}

impl Print for &Snippet {
    fn print(self, p: &mut Printer<'_>) {
        let mut entities = self.entities.iter();
        for (index, piece) in p.cx[self.text].split(|&byte| byte == HOLE).enumerate() {
            if let Some(&entity) = (index > 0).then(|| entities.next()).flatten() {
                entity.print(p);
            }
            p.out.extend_from_slice(piece);
        }
    }
}

/// A type, and a constant of it.
impl Print for (Type, &Init) {
    fn print(self, p: &mut Printer<'_>) {
        let ((ty, init), cx) = (self, p.cx);
        put!(*p, ty, " ");
        match (init, &cx[ty]) {
            (Init::Scalar(value), _) => value.print(p),
            (Init::Address(entity, offset), _) => (*entity, *offset).print(p),
            (Init::Foreign(snippet), _) => snippet.print(p),
            (Init::Bytes(bytes), _) => {
                p.out.push(b'c');
                write_string(&mut p.out, bytes);
            }
            (Init::Elements(elements), TypeKind::Struct { fields, packing, .. }) => {
                p.braces(*packing, fields.iter().zip(elements), |p, (field, element)| (field.ty, element).print(p));
            }
            (Init::Elements(elements), kind @ (TypeKind::Array(element, _) | TypeKind::Vector(element, _))) => {
                let (open, close) = if matches!(kind, TypeKind::Array(..)) { ("[", "]") } else { ("<", ">") };
                open.print(p);
                p.list(elements, |p, init| (*element, init).print(p));
                close.print(p);
            }
            (Init::Zero | Init::Elements(_), _) => "zeroinitializer".print(p),
        }
    }
}

/// The type of a parameter, with its attributes.
impl Print for &Param {
    #[inline]
    fn print(self, p: &mut Printer<'_>) {
        put!(*p, self.mode, self.abi);
        if let Some(layout) = self.by_value.filter(|_| self.abi == Text::EMPTY) {
            put!(*p, " byval([", layout.size, " x i8]) align ", layout.align);
        }
    }
}

/// The type that a function returns: several results make a struct, and an object is returned as its bytes.
#[derive(Clone, Copy)]
pub(super) struct Results<'a>(pub &'a [Param]);

impl Print for Results<'_> {
    #[inline]
    fn print(self, p: &mut Printer<'_>) {
        match self.0 {
            [] => "void".print(p),
            [Param { by_value: Some(layout), .. }] => put!(*p, "[", layout.size, " x i8]"),
            [result] => result.mode.print(p),
            results => p.braces(Packing::Natural, results, |p, result| result.mode.print(p)),
        }
    }
}

/// What stands before the name in a definition or call: the convention, and the result with its attributes.
impl Print for &Signature {
    #[inline]
    fn print(self, p: &mut Printer<'_>) {
        let abi = if let [result] = self.results[..] { result.abi } else { Text::EMPTY };
        put!(*p, self.convention, abi, " ", Results(&self.results), " ");
    }
}

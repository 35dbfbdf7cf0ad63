//! Method types as signatures: their properties, and how C passes their parameters on x86-64.
//!
//! In libFirm's graphs a struct is passed as a pointer to it, and the back end applies the machine's convention. LLVM
//! expects its front end to have done that. So each signature records what the System V ABI, section 3.2.3, demands.

use super::modes::FirmMode;
use super::types::{FirmType, Shape, Types};
use crate::format::scan::{Fault, Parsed};
use crate::ir::{CallFlags, Context, Mode, Param, Signature, Text, Type};

/// The fate of each bit of a method's properties, from the lowest. Those without a flag are promises or hints, and
/// a program does the same without them.
const PROPERTIES: [(&str, CallFlags); 14] = [
    ("no_write", CallFlags::READ_ONLY),
    ("pure", CallFlags::empty()),
    ("noreturn", CallFlags::NO_RETURN),
    ("terminates", CallFlags::empty()),
    ("nothrow", CallFlags::NO_UNWIND),
    ("naked", CallFlags::NAKED),
    ("malloc", CallFlags::empty()),
    ("returns_twice", CallFlags::RETURNS_TWICE),
    ("private", CallFlags::empty()),
    ("always_inline", CallFlags::ALWAYS_INLINE),
    ("noinline", CallFlags::NO_INLINE),
    ("inline_recommended", CallFlags::INLINE_HINT),
    ("temporary", CallFlags::empty()),
    ("is_constructor", CallFlags::empty()),
];

/// The most parts that we look at in one small struct. Only a malformed type has more.
const MOST_PARTS: usize = 10_000;

/// Where a method type is used.
pub(super) enum Use {
    /// For a function, which has properties of its own.
    Function { properties: u32 },
    /// For a call, whose type lists the actual arguments. `fixed` is the number that the callee declares, if known.
    Call { fixed: Option<u32> },
}

/// Our signature for a method type, which is named at `at`.
pub(super) fn signature(cx: &Context, types: &Types, ty: &FirmType, usage: Use, at: usize) -> Parsed<Signature> {
    let Shape::Method(method) = &ty.shape else {
        return Err(Fault::new(at, "this is no method type"));
    };
    let mut signature = Signature::default();
    match usage {
        Use::Function { properties } => signature.flags = flags(method.properties | properties, at)?,
        Use::Call { fixed } => {
            signature.flags = flags(method.properties, at)? - CallFlags::NAKED;
            signature.fixed = fixed.filter(|_| method.is_variadic);
        }
    }
    if method.is_variadic && signature.fixed.is_none() {
        signature.fixed = Some(method.params.len() as u32);
    }

    // The file does not name its machine, but x86-64 is the only one of libFirm's with 64-bit pointers.
    let is_known = cx.target().pointer == Mode::P;
    let mut convention = Convention { cx, types, at, integer_registers: 6, float_registers: 8, is_known };
    for &result in &method.results {
        signature.results.push(convention.result(types.get(result))?);
    }
    for &param in &method.params {
        signature.params.push(convention.param(types.get(param))?);
    }
    let returns_object = signature.results.iter().any(|result| result.by_value.is_some());
    if returns_object {
        // To us, handing out the object is a write.
        signature.flags -= CallFlags::READ_ONLY;
    }
    if !convention.is_known || (returns_object && signature.results.len() > 1) {
        signature.flags |= CallFlags::UNKNOWN_ABI;
    }
    Ok(signature)
}

fn flags(properties: u32, at: usize) -> Parsed<CallFlags> {
    if properties >> PROPERTIES.len() != 0 {
        return Err(Fault::new(at, format!("irscope does not know all of the method properties {properties}")));
    }
    let mut flags = CallFlags::empty();
    for (bit, (_name, flag)) in PROPERTIES.into_iter().enumerate() {
        if properties & (1 << bit) != 0 {
            flags |= flag;
        }
    }
    if flags.intersects(CallFlags::NO_INLINE | CallFlags::NAKED) {
        flags -= CallFlags::ALWAYS_INLINE;
    }
    Ok(flags)
}

/// What eight bytes of a struct hold. Where they hold several things, the greatest decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Padding,
    Float,
    Integer,
}

/// How a struct travels.
enum Way {
    /// Each eight bytes in a register of their class, if there are enough.
    Registers([Class; 2]),
    /// It is just a `long double`: in memory as a parameter, and in a register as a result.
    LongDouble,
    Memory,
    /// It holds something that we cannot classify.
    Unknown,
}

/// Hands out the registers of one call.
struct Convention<'c> {
    cx: &'c Context,
    types: &'c Types,
    at: usize,
    /// How many are still free.
    integer_registers: usize,
    float_registers: usize,
    /// We know how all that was seen so far is passed.
    is_known: bool,
}

impl Convention<'_> {
    fn result(&mut self, ty: &FirmType) -> Parsed<Param> {
        if let Shape::Scalar(mode) = ty.shape {
            return self.scalar(mode);
        }
        let mut result = self.object(ty);
        match self.classify(ty) {
            Way::Registers(classes) => result.in_registers = self.register_type(classes, ty.layout.size),
            Way::LongDouble => result.in_registers = Some(Type::of(Mode::F80)),
            // The writer returns an array of bytes. LLVM turns one of four or more into a hidden pointer, as C does.
            Way::Memory if ty.layout.size >= 4 => self.integer_registers = self.integer_registers.saturating_sub(1),
            Way::Memory | Way::Unknown => self.is_known = false,
        }
        Ok(result)
    }

    fn param(&mut self, ty: &FirmType) -> Parsed<Param> {
        if let Shape::Scalar(mode) = ty.shape {
            let param = self.scalar(mode)?;
            if !param.mode.is_float() {
                self.take_registers(param.mode.bytes().div_ceil(8) as usize, 0);
            } else if param.mode != Mode::F80 {
                self.take_registers(0, 1);
            }
            return Ok(param);
        }
        let mut param = self.object(ty);
        match self.classify(ty) {
            Way::Registers(classes) => {
                let count = |class| classes.iter().filter(|&&other| other == class).count();
                if self.take_registers(count(Class::Integer), count(Class::Float)) {
                    param.in_registers = self.register_type(classes, ty.layout.size);
                }
            }
            Way::LongDouble | Way::Memory => {}
            Way::Unknown => self.is_known = false,
        }
        Ok(param)
    }

    /// Takes all of these registers or none, and says which.
    fn take_registers(&mut self, integers: usize, floats: usize) -> bool {
        if integers > self.integer_registers || floats > self.float_registers {
            return false;
        }
        self.integer_registers -= integers;
        self.float_registers -= floats;
        true
    }

    fn scalar(&self, mode: Option<FirmMode>) -> Parsed<Param> {
        let Some(FirmMode { mode, signed, .. }) = mode.filter(|firm| firm.mode.is_scalar()) else {
            return Err(Fault::new(self.at, "irscope cannot represent a parameter of this type"));
        };
        let mut param = Param::from(mode);
        if !mode.is_float() && !mode.is_pointer() && mode.bits() < 32 {
            param.abi = self.cx.text(if signed { " signext" } else { " zeroext" });
        }
        Ok(param)
    }

    fn object(&self, ty: &FirmType) -> Param {
        Param { by_value: Some(ty.layout), ..Param::from(self.cx.target().pointer) }
    }

    fn classify(&self, whole: &FirmType) -> Way {
        let size = whole.layout.size;
        if size > 16 {
            return Way::Memory;
        }
        let mut classes = [Class::Padding; 2];
        let mut mark = |offset: u64, bytes: u64, class: Class| {
            for byte in offset..size.min(offset + bytes) {
                let eight = &mut classes[byte as usize / 8];
                *eight = class.max(*eight);
            }
        };
        let mut has_long_double = false;
        let mut parts = vec![(0, whole)];
        let mut seen = 0;
        while let Some((offset, ty)) = parts.pop() {
            seen += 1;
            if seen + parts.len() > MOST_PARTS {
                return Way::Unknown;
            }
            match ty.shape {
                Shape::Scalar(Some(FirmMode { mode, .. })) => match mode {
                    _ if offset % u64::from(ty.layout.align) != 0 => return Way::Memory,
                    Mode::F80 => has_long_double = true,
                    Mode::F128 => return Way::Unknown,
                    _ if mode.is_float() => mark(offset, ty.layout.size, Class::Float),
                    _ => mark(offset, ty.layout.size, Class::Integer),
                },
                Shape::Array(element) => {
                    let element = self.types.get(element);
                    let distances = (0..ty.layout.size.min(size)).step_by(element.layout.size.max(1) as usize);
                    parts.extend(distances.map(|distance| (offset + distance, element)));
                }
                Shape::Compound => {
                    for member in self.types.members_of(ty) {
                        let offset = offset + member.offset;
                        match member.bits {
                            Some(bits) => mark(offset, bits.bytes(), Class::Integer),
                            None => parts.push((offset, self.types.get(member.ty))),
                        }
                    }
                }
                Shape::Scalar(None) | Shape::Segment(_) | Shape::Method(_) => return Way::Unknown,
            }
        }
        match classes {
            [Class::Padding, Class::Padding] if has_long_double => Way::LongDouble,
            _ if has_long_double => Way::Unknown,
            [Class::Padding, _] if size > 0 => Way::Unknown,
            _ => Way::Registers(classes),
        }
    }

    /// A struct with one field for each register. It covers no byte beyond `size`.
    fn register_type(&mut self, classes: [Class; 2], size: u64) -> Option<Type> {
        let mut fields = Vec::new();
        for (class, offset) in classes.into_iter().zip([0, 8]) {
            let bytes = size.saturating_sub(offset).min(8);
            let mode = match (class, bytes) {
                (Class::Padding, _) => continue,
                (Class::Integer, _) => Mode::int(bytes as u32 * 8),
                (Class::Float, 2) => Some(Mode::F16),
                (Class::Float, 4) => Some(Mode::F32),
                (Class::Float, 8) => Some(Mode::F64),
                (Class::Float, _) => None,
            };
            self.is_known &= mode.is_some();
            fields.push(Type::of(mode?));
        }
        self.cx.structure(Text::EMPTY, &fields, true)
    }
}

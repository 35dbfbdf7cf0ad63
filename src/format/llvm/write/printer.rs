//! Spelling types, constants, names, signatures and carried text.

use std::collections::BTreeMap;

use super::drafts::{Filling, Gap, Location};
use crate::digits;
use crate::format::llvm::attributes::FLAGS;
use crate::format::llvm::holes::{DEFINITION, HOLE, LABEL_HOLE};
use crate::format::llvm::target::UnstableTypes;
use crate::format::scan::{write_name, write_string};
use crate::ir::{
    Bounds, Context, Definition, Entity, Init, Mode, Packing, Param, Program, Signature, Snippet, Text, Type, TypeKind,
    Value, ValueFacts, ValueFlags,
};

/// Prints each of several [`Print`] things. It is several times as fast as `write!`.
macro_rules! put {
    ($printer:expr, $($part:expr),* $(,)?) => {{
        $($crate::format::llvm::write::printer::Print::print($part, $printer);)*
    }};
}
pub(super) use put;

/// What the text so far needs at the end of the module. Each line is found by the name that it defines.
#[derive(Default)]
pub(super) struct Mentioned {
    pub intrinsics: BTreeMap<String, String>,
    pub metadata: BTreeMap<Vec<u8>, Vec<u8>>,
}

impl Mentioned {
    pub fn add(&mut self, later: Mentioned) {
        self.intrinsics.extend(later.intrinsics);
        self.metadata.extend(later.metadata);
    }
}

pub(super) struct Printer<'p> {
    pub out: Vec<u8>,
    pub program: &'p Program,
    pub cx: &'p Context,
    pub mentioned: Mentioned,
    pub unstable: UnstableTypes,
    pub gaps: Vec<Gap>,
    /// Source positions are written.
    pub has_lines: bool,
    /// That of the instructions that are being written.
    pub location: Option<Location>,
    /// The flags that came with LLVM 18 and 19 may be written.
    pub has_newer_flags: bool,
}

/// A place in carried text.
pub(super) enum Hole {
    /// That of the operand or entity of this index.
    Operand(usize),
    Successor(u32),
}

impl<'p> Printer<'p> {
    pub fn new(program: &'p Program) -> Printer<'p> {
        Printer {
            out: Vec::new(),
            program,
            cx: program.context(),
            mentioned: Mentioned::default(),
            unstable: UnstableTypes::default(),
            gaps: Vec::new(),
            has_lines: false,
            location: None,
            has_newer_flags: false,
        }
    }

    #[inline]
    pub fn leave_gap(&mut self, filling: Filling) {
        self.gaps.push(Gap { at: self.out.len(), filling });
    }

    /// Puts text before some that is printed already, and before any gap there.
    pub fn insert(&mut self, at: usize, text: &str) {
        self.out.splice(at..at, text.bytes());
        for gap in self.gaps.iter_mut().rev().take_while(|gap| gap.at >= at) {
            gap.at += text.len();
        }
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
                put!(self, ", ");
            }
            item(self, each);
        }
    }

    /// Prints the fields of a struct, or a constant of them.
    pub fn braces<T>(&mut self, packing: Packing, items: impl IntoIterator<Item = T>, item: impl FnMut(&mut Self, T)) {
        let is_packed = packing == Packing::Packed;
        put!(self, if is_packed { "<{ " } else { "{ " });
        self.list(items, item);
        put!(self, if is_packed { " }>" } else { " }" });
    }

    /// Prints the attributes of a function or call.
    pub fn attributes(&mut self, signature: &Signature) {
        for &(name, flag) in &FLAGS {
            if signature.flags.contains(flag) {
                put!(self, " ", name);
            }
        }
        put!(self, signature.attributes, signature.features);
    }

    /// Prints carried text, and lets `fill` print what belongs into each hole. The definitions of metadata at its end
    /// are set aside.
    pub fn carried(&mut self, text: &[u8], mut fill: impl FnMut(&mut Self, Hole)) {
        let start = self.out.len();
        let mut operands = 0;
        let mut successors = 0;
        for &byte in text {
            match byte {
                HOLE => {
                    fill(self, Hole::Operand(operands));
                    operands += 1;
                }
                LABEL_HOLE => {
                    fill(self, Hole::Successor(successors));
                    successors += 1;
                }
                _ => self.out.push(byte),
            }
        }
        if let Some(length) = memchr::memchr(DEFINITION, &self.out[start..]) {
            let definitions = self.out.split_off(start + length);
            for line in definitions[1..].split(|&byte| byte == DEFINITION) {
                let name = line.split(|&byte| byte == b' ').next().unwrap_or(line);
                self.mentioned.metadata.insert(name.to_vec(), line.to_vec());
            }
        }
    }

    /// Prints carried text whose holes stand for these entities.
    pub fn carried_with(&mut self, text: &[u8], entities: &[Entity]) {
        self.carried(text, |p, hole| {
            if let Hole::Operand(index) = hole
                && let Some(&entity) = entities.get(index)
            {
                entity.print(p);
            }
        });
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

impl Print for &[u8] {
    fn print(self, p: &mut Printer<'_>) {
        p.out.extend_from_slice(self);
    }
}

impl Print for &String {
    fn print(self, p: &mut Printer<'_>) {
        self.as_str().print(p);
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Print for $number {
            #[inline]
            fn print(self, p: &mut Printer<'_>) {
                digits::write(&mut p.out, self);
            }
        }
    )*};
}

numbers!(u32, u64, usize, i64, i128);

/// The end of an instruction: its source position, and a new line.
#[derive(Clone, Copy)]
pub(super) struct End;

impl Print for End {
    #[inline(always)]
    fn print(self, p: &mut Printer<'_>) {
        if let Some(location) = p.location {
            p.leave_gap(Filling::Location(location));
        }
        p.out.push(b'\n');
    }
}

impl Print for Text {
    fn print(self, p: &mut Printer<'_>) {
        if self != Text::EMPTY {
            p.out.extend_from_slice(&p.cx[self]);
        }
    }
}

/// A text in quotes.
pub(super) struct Quoted(pub Text);

impl Print for Quoted {
    fn print(self, p: &mut Printer<'_>) {
        write_string(&mut p.out, &p.cx[self.0]);
    }
}

/// The type of a mode's values.
impl Print for Mode {
    #[inline(always)]
    fn print(self, p: &mut Printer<'_>) {
        match self {
            Mode::I32 => put!(p, "i32"),
            Mode::I64 => put!(p, "i64"),
            Mode::P => put!(p, "ptr"),
            _ => RareMode(self).print(p),
        }
    }
}

struct RareMode(Mode);

impl Print for RareMode {
    #[inline(never)]
    fn print(self, p: &mut Printer<'_>) {
        let RareMode(mode) = self;
        match mode {
            Mode::I8 => put!(p, "i8"),
            _ if mode.is_pointer() => put!(p, "ptr"),
            _ if mode.is_int() => put!(p, "i", mode.bits()),
            Mode::F16 => put!(p, "half"),
            Mode::BF16 => put!(p, "bfloat"),
            Mode::F32 => put!(p, "float"),
            Mode::F64 => put!(p, "double"),
            Mode::F80 => put!(p, "x86_fp80"),
            Mode::F128 => put!(p, "fp128"),
            _ => p.cx.type_of(mode).print(p),
        }
    }
}

/// The type of so many bytes.
#[derive(Clone, Copy)]
pub(super) struct Bytes(pub u64);

impl Print for Bytes {
    fn print(self, p: &mut Printer<'_>) {
        put!(p, "[", self.0, " x i8]");
    }
}

impl Print for Type {
    fn print(self, p: &mut Printer<'_>) {
        let cx = p.cx;
        match cx[self] {
            TypeKind::Void => put!(p, "void"),
            TypeKind::Scalar(mode) => put!(p, mode),
            TypeKind::Array(element, length) => put!(p, "[", length, " x ", element, "]"),
            TypeKind::Vector(lane, lanes) => put!(p, "<", lanes, " x ", lane, ">"),
            TypeKind::Foreign(text, _) => put!(p, text),
            TypeKind::Struct { name, .. } if cx[name].starts_with(b"%") => put!(p, name),
            TypeKind::Struct { packing: Packing::Explicit(layout), .. } => put!(p, Bytes(layout.size)),
            TypeKind::Struct { ref fields, packing, .. } => p.braces(packing, fields, |p, field| field.ty.print(p)),
        }
    }
}

/// The type of a slot or variable, such that every version of LLVM gives it our size.
pub(super) struct Storage(pub Type);

impl Print for Storage {
    fn print(self, p: &mut Printer<'_>) {
        let Storage(ty) = self;
        if p.unstable.contains(p.cx, ty) { Bytes(p.cx.layout(ty).size).print(p) } else { ty.print(p) }
    }
}

impl Print for Value {
    fn print(self, p: &mut Printer<'_>) {
        let mode = self.mode();
        match mode {
            Mode::B => put!(p, if self.bits() == 0 { "false" } else { "true" }),
            _ if mode.is_int() && mode.bits() <= 64 => put!(p, self.signed() as i64),
            _ if mode.is_int() => put!(p, self.signed()),
            _ if mode.is_pointer() && self.bits() == 0 => put!(p, "null"),
            _ if mode.is_pointer() => put!(p, "inttoptr (", mode.as_int(), " ", self.signed(), " to ptr)"),
            _ if mode.is_float() => put!(p, &spell_float(self)),
            _ => put!(p, "zeroinitializer"),
        }
    }
}

fn spell_float(value: Value) -> String {
    let bits = value.bits();
    match value.mode() {
        Mode::F16 => format!("0xH{bits:04X}"),
        Mode::BF16 => format!("0xR{bits:04X}"),
        Mode::F80 => format!("0xK{bits:020X}"),
        Mode::F128 => format!("0xL{:032X}", bits.rotate_left(64)),
        // A float is spelt as a double. Converting would quiet a signalling NaN.
        Mode::F32 if value.is_nan() => {
            let sign = bits >> 31 << 63;
            let payload = (bits & 0x7F_FFFF) << 29;
            format!("0x{:016X}", sign | 0x7FF << 52 | payload)
        }
        Mode::F32 => format!("0x{:016X}", value.to_f64().to_bits()),
        _ => format!("0x{bits:016X}"),
    }
}

/// The name of the block of this label.
pub(super) struct LabelName(pub Entity);

impl Print for LabelName {
    fn print(self, p: &mut Printer<'_>) {
        write_name(&mut p.out, b'%', &[b"label.", p.program[self.0].name.as_bytes()].concat());
    }
}

/// The address of an entity.
impl Print for Entity {
    fn print(self, p: &mut Printer<'_>) {
        let program = p.program;
        let global = &program[self];
        match global.definition {
            Definition::Label(function) if program.graph(function).is_some_and(|g| g.unmodelled().is_some()) => {
                put!(p, "blockaddress(", function, ", ", global.spelling.before, ")");
            }
            Definition::Label(function) => put!(p, "blockaddress(", function, ", ", LabelName(self), ")"),
            _ => write_name(&mut p.out, b'@', global.name.as_bytes()),
        }
    }
}

/// The address of an entity, moved by some bytes.
#[derive(Clone, Copy)]
pub(super) struct ConstantAddress {
    pub entity: Entity,
    pub offset: i64,
}

impl Print for ConstantAddress {
    fn print(self, p: &mut Printer<'_>) {
        let ConstantAddress { entity, offset } = self;
        match offset {
            0 => put!(p, entity),
            _ => put!(p, "getelementptr (i8, ptr ", entity, ", ", p.cx.target().offset(), " ", offset, ")"),
        }
    }
}

impl Print for &Snippet {
    fn print(self, p: &mut Printer<'_>) {
        let cx = p.cx;
        p.carried_with(&cx[self.text], &self.entities);
    }
}

/// A type, and a constant of it.
#[derive(Clone, Copy)]
pub(super) struct Content<'a> {
    pub ty: Type,
    pub init: &'a Init,
}

impl Print for Content<'_> {
    fn print(self, p: &mut Printer<'_>) {
        let Content { ty, init } = self;
        let cx = p.cx;
        put!(p, ty, " ");
        match (init, &cx[ty]) {
            (&Init::Scalar(value), _) => put!(p, value),
            (&Init::Address(entity, offset), _) => put!(p, ConstantAddress { entity, offset }),
            (Init::Foreign(snippet), _) => put!(p, snippet),
            (Init::Bytes(bytes), _) => {
                p.out.push(b'c');
                write_string(&mut p.out, bytes);
            }
            (Init::Elements(elements), TypeKind::Struct { fields, packing, .. }) => {
                let contents = fields.iter().zip(elements).map(|(field, init)| Content { ty: field.ty, init });
                p.braces(*packing, contents, |p, content| content.print(p));
            }
            (Init::Elements(elements), kind @ &(TypeKind::Array(ty, _) | TypeKind::Vector(ty, _))) => {
                let is_array = matches!(kind, TypeKind::Array(..));
                put!(p, if is_array { "[" } else { "<" });
                p.list(elements, |p, init| Content { ty, init }.print(p));
                put!(p, if is_array { "]" } else { ">" });
            }
            (Init::Zero | Init::Elements(_), _) => put!(p, "zeroinitializer"),
        }
    }
}

/// The type in which a parameter travels.
pub(super) struct Passed<'a>(pub &'a Param);

impl Print for Passed<'_> {
    fn print(self, p: &mut Printer<'_>) {
        let Passed(param) = self;
        match param.in_registers {
            Some(ty) => put!(p, ty),
            None => put!(p, param.mode),
        }
    }
}

/// That type, with its attributes.
impl Print for &Param {
    fn print(self, p: &mut Printer<'_>) {
        put!(p, Passed(self), self.abi);
        if self.by_value.is_none() {
            put!(p, Attributes(self.facts, self.mode));
        }
        if let Some(layout) = self.by_value
            && self.abi == Text::EMPTY
            && self.in_registers.is_none()
        {
            put!(p, " byval(", Bytes(layout.size), ") align ", layout.align);
        }
    }
}

/// The type that a function returns: several results make a struct, and an object is returned as its bytes.
#[derive(Clone, Copy)]
pub(super) struct Results<'a>(pub &'a [Param]);

impl Print for Results<'_> {
    fn print(self, p: &mut Printer<'_>) {
        match self.0 {
            [] => put!(p, "void"),
            [Param { by_value: Some(layout), in_registers: None, .. }] => put!(p, Bytes(layout.size)),
            [result] => put!(p, Passed(result)),
            results => p.braces(Packing::Natural, results, |p, result| result.mode.print(p)),
        }
    }
}

/// What stands before the name in a definition or call: the convention, and the result with its attributes.
impl Print for &Signature {
    fn print(self, p: &mut Printer<'_>) {
        put!(p, self.convention);
        if let [result] = self.results[..] {
            put!(p, result.abi);
            if result.by_value.is_none() {
                let flags = result.facts.flags & (ValueFlags::NON_NULL | ValueFlags::NO_ALIAS);
                put!(p, Attributes(ValueFacts { flags, ..result.facts }, result.mode));
            }
        }
        put!(p, " ", Results(&self.results), " ");
    }
}

/// What is promised about a parameter or result, as attributes with a space before each.
pub(super) struct Attributes(pub ValueFacts, pub Mode);

impl Print for Attributes {
    fn print(self, p: &mut Printer<'_>) {
        let Attributes(facts, mode) = self;
        if facts.is_empty() {
            return;
        }
        let facts = facts.fitted_to(mode);
        for (name, flag) in [
            (" noalias", ValueFlags::NO_ALIAS),
            (" nocapture", ValueFlags::NO_CAPTURE),
            (" nonnull", ValueFlags::NON_NULL),
        ] {
            if facts.has(flag) {
                put!(p, name);
            }
        }
        match (facts.has(ValueFlags::READ_ONLY), facts.has(ValueFlags::WRITE_ONLY)) {
            (true, true) => put!(p, " readnone"),
            (true, false) => put!(p, " readonly"),
            (false, true) => put!(p, " writeonly"),
            (false, false) => {}
        }
        if facts.align > 1 {
            put!(p, " align ", facts.align);
        }
        if facts.dereferenceable > 0 {
            put!(p, " dereferenceable(", facts.dereferenceable, ")");
        }
        if let Some(bounds) = facts.bounds.filter(|_| p.has_newer_flags) {
            put!(p, " range(");
            print_range(p, bounds, mode, "");
            put!(p, ")");
        }
    }
}

/// The first value of some bounds and the one past the last. The second has `second_type` before it.
pub(super) fn print_range(p: &mut Printer<'_>, bounds: Bounds, mode: Mode, second_type: &str) {
    let value = |bits: u64| Value::from_bits(mode, bits.into()).signed();
    put!(p, mode, " ", value(bounds.first), ", ", second_type, value(bounds.last.wrapping_add(1)));
}

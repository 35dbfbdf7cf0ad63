//! Attributes: what a node says beyond its op, mode and operands. Each packs into one word.

use std::cmp::Ordering;

use slotmap::{Key, KeyData};

use crate::ir::{AttrKind, Builtin, Context, Entity, Mode, Sig, Slot, Table, Text, Type, Value};

/// The numbers of the Projs of the built-in tuples.
pub mod proj {
    /// Memory after Start or any node with an effect.
    pub const MEMORY: u32 = 0;
    /// The result of Load, Div, Mod, Alloc, Builtin and opaque nodes; DivMod's quotient; Call's tuple of results.
    pub const RESULT: u32 = 1;
    /// DivMod's remainder, and a Builtin's overflow flag.
    pub const SECOND: u32 = 2;
    /// Start's frame pointer.
    pub const FRAME: u32 = 1;
    /// Start's tuple of arguments.
    pub const ARGUMENTS: u32 = 2;
    /// Control after a Call that returned; the first successor of an opaque node.
    pub const NORMAL: u32 = 2;
    /// Control after a Call that unwound.
    pub const UNWIND: u32 = 3;
    /// Cond's edge for false.
    pub const FALSE: u32 = 0;
    /// Cond's edge for true.
    pub const TRUE: u32 = 1;
    /// Switch's edge for values that are not in its table.
    pub const DEFAULT: u32 = 0;
}

/// The attribute of a node. The op table says which variant an op takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attr {
    /// No attribute.
    None,
    /// The value of a Const.
    Value(Value),
    /// The entity of an Address, or the label of a Block.
    Entity(Entity),
    /// The element of a Proj, Extract or Insert; the alignment of an Alloc.
    Number(u32),
    /// Whether a division or Mulh reads its operands as signed.
    Signed(bool),
    /// The power of two modulo which a shift takes its count. With `None`, an oversized count gives some value.
    Shift(Option<u16>),
    /// What a Cmp tests.
    Compare(Comparison),
    /// How a Conv converts.
    Convert(Conversion),
    /// The frame slot of a Member.
    Slot(Slot),
    /// The struct type and field index of a Member or Offset.
    Field(Type, u32),
    /// The element type of a Sel; the type of a Size or Align.
    Type(Type),
    /// How a Load or Store touches memory.
    Access(Access),
    /// What a CopyB copies.
    Copy(Copying),
    /// The signature of a Call, which lists its actual arguments.
    Call(Sig),
    /// The table of a Switch.
    Switch(Table),
    /// What a Builtin does.
    Builtin(Builtin),
    /// The text and effect of a node that we do not model.
    Opaque(Opaque),
    /// Any word, for a registered op.
    Word(u64),
}

/// A set of outcomes of comparing two values, and whether integers are read as signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Comparison(u8);

const EQUAL: u8 = 1;
const LESS: u8 = 2;
const GREATER: u8 = 4;
const UNORDERED: u8 = 8;
const SIGNED: u8 = 16;

impl Comparison {
    /// Equal.
    pub const EQ: Comparison = Comparison(EQUAL);
    /// Less or greater. For floats, C's `!=` is `EQ.negated(mode)` instead.
    pub const NE: Comparison = Comparison(LESS | GREATER);
    /// Less, for unsigned integers, pointers and floats.
    pub const ULT: Comparison = Comparison(LESS);
    /// Less or equal, for unsigned integers, pointers and floats.
    pub const ULE: Comparison = Comparison(LESS | EQUAL);
    /// Greater, for unsigned integers, pointers and floats.
    pub const UGT: Comparison = Comparison(GREATER);
    /// Greater or equal, for unsigned integers, pointers and floats.
    pub const UGE: Comparison = Comparison(GREATER | EQUAL);
    /// Less, signed.
    pub const SLT: Comparison = Comparison(SIGNED | LESS);
    /// Less or equal, signed.
    pub const SLE: Comparison = Comparison(SIGNED | LESS | EQUAL);
    /// Greater, signed.
    pub const SGT: Comparison = Comparison(SIGNED | GREATER);
    /// Greater or equal, signed.
    pub const SGE: Comparison = Comparison(SIGNED | GREATER | EQUAL);

    /// The ten comparisons of integers.
    pub const INTEGER: [Comparison; 10] = {
        use Comparison as C;
        [C::EQ, C::NE, C::ULT, C::ULE, C::UGT, C::UGE, C::SLT, C::SLE, C::SGT, C::SGE]
    };

    /// From a relation as FIRM and LLVM number it: 1 equal, 2 less, 4 greater, 8 unordered.
    pub fn new(relation: u8, signed: bool) -> Comparison {
        let needs_sign = signed && (relation & LESS == 0) != (relation & GREATER == 0);
        Comparison(relation & 15 | if needs_sign { SIGNED } else { 0 })
    }

    /// The set of outcomes: 1 equal, 2 less, 4 greater, 8 unordered.
    pub fn relation(self) -> u8 {
        self.0 & 15
    }

    /// Are integers read as signed?
    pub fn is_signed(self) -> bool {
        self.0 & SIGNED != 0
    }

    /// Is this `EQ` or `NE`?
    pub fn is_equality(self) -> bool {
        self == Comparison::EQ || self == Comparison::NE
    }

    /// Is this outcome in the set? `None` is "unordered".
    pub fn holds(self, outcome: Option<Ordering>) -> bool {
        let bit = match outcome {
            Some(Ordering::Equal) => EQUAL,
            Some(Ordering::Less) => LESS,
            Some(Ordering::Greater) => GREATER,
            None => UNORDERED,
        };
        self.0 & bit != 0
    }

    /// The comparison that holds for values of `mode` exactly when this one does not.
    pub fn negated(self, mode: Mode) -> Comparison {
        Comparison::new(!self.0 & if mode.is_float() { 15 } else { 7 }, self.is_signed())
    }

    /// The same test with the operands swapped.
    pub fn swapped(self) -> Comparison {
        Comparison(self.0 & !(LESS | GREATER) | (self.0 & LESS) << 1 | (self.0 & GREATER) >> 1)
    }

    /// The same relation on unsigned integers.
    pub fn unsigned(self) -> Comparison {
        Comparison(self.relation())
    }

    /// The name in dumps and `.fir` files.
    pub fn name(self) -> &'static str {
        const NAMES: [&str; 16] = [
            "never", "eq", "lt", "le", "gt", "ge", "ne", "ordered", "nan", "nan_eq", "nan_lt", "nan_le", "nan_gt",
            "nan_ge", "nan_ne", "always",
        ];
        match self {
            Comparison::SLT => "slt",
            Comparison::SLE => "sle",
            Comparison::SGT => "sgt",
            Comparison::SGE => "sge",
            _ => NAMES[usize::from(self.relation())],
        }
    }
}

/// How a Conv treats its integer side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Conversion {
    /// The integer (the source, if both are integers) is signed.
    pub signed: bool,
    /// A float out of range gives the nearest integer, and NaN gives 0. Otherwise it gives some value.
    pub saturating: bool,
}

/// How a Load or Store touches memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The mode of the value.
    pub mode: Mode,
    /// The power of two that divides the address.
    pub align: u32,
    /// The access must happen exactly as written.
    pub volatile: bool,
}

/// What a CopyB copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Copying {
    /// The number of bytes. The two ranges are equal or apart.
    pub size: u32,
    /// The power of two that divides both addresses.
    pub align: u32,
    /// The copy must happen exactly as written.
    pub volatile: bool,
}

/// What a node that we do not model may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// It is a constant expression, and its operands are Addresses.
    Constant,
    /// It computes a value from its operands and cannot trap.
    Pure,
    /// Anything. Its first operand is memory, and it yields a tuple.
    Any,
}

bitflags::bitflags! {
    /// What the reader knows about a node that we do not model. Without any flag, the worst is assumed.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct OpaqueFlags: u16 {
        /// It never unwinds.
        const NO_UNWIND = 1;
        /// It does the same in any frame, so it may be inlined.
        const PORTABLE = 1 << 1;
        /// No second copy of it may be made.
        const NO_DUPLICATE = 1 << 2;
        /// It is assembly, which may define symbols.
        const ASSEMBLY = 1 << 3;
        /// It starts to read the variadic arguments of its function.
        const STARTS_VARARGS = 1 << 4;
        /// It is an atomic load. Its operands are memory and the pointer.
        const ATOMIC_LOAD = 1 << 5;
        /// It is an atomic store. Its operands are memory, the value and the pointer.
        const ATOMIC_STORE = 1 << 6;
        /// It is a LandingPad at which every exception stops, whether or not a clause catches it.
        const CLEANUP = 1 << 7;
    }
}

macro_rules! unmodelled {
    ($($(#[$doc:meta])* $variant:ident $name:literal,)*) => {
        /// Why the body of a function is carried as text.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Unmodelled {
            $($(#[$doc])* $variant,)*
        }

        impl Unmodelled {
            /// Every reason.
            pub const ALL: &[Unmodelled] = &[$(Unmodelled::$variant),*];

            /// The name in reports and `.fir` files.
            pub fn name(self) -> &'static str {
                match self {
                    $(Unmodelled::$variant => $name,)*
                }
            }
        }
    };
}

unmodelled! {
    /// It is a coroutine that has not been split yet.
    Coroutine "coroutine",
    /// It handles exceptions as Windows does.
    WindowsExceptions "windows-exceptions",
    /// It has values of the type `token`.
    Token "token",
    /// It has vectors whose length only the processor knows.
    ScalableVector "scalable-vector",
    /// It has values of a type that only the back end knows.
    TargetType "target-type",
    /// It passes errors as Swift does.
    SwiftError "swifterror",
    /// It builds arguments in the place where the callee expects them.
    ArgumentMemory "inalloca",
    /// Its stack or its code lies in another address space.
    AddressSpace "address-space",
    /// It has an instruction that must keep its exact place, such as just before a return.
    FixedPlace "fixed-place",
    /// A later step instruments it, and must see it as the front end wrote it.
    Instrumentation "instrumentation",
    /// It has metadata that must be kept where the graph has no place for it.
    Metadata "metadata",
    /// It has an operand for which the graph has no node, such as the selector of a switch on 256 bits.
    Operand "operand",
}

/// A node that we do not model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    /// Its LLVM text, with `` ` `` for each operand but memory and `^` for each successor. For a LandingPad it
    /// is just the clauses. Only the formats look into it.
    pub text: Text,
    /// What it may do.
    pub effect: Effect,
    /// What else is known about it.
    pub flags: OpaqueFlags,
    /// It is a stretch of a body that is carried whole, for this reason.
    pub part_of_body: Option<Unmodelled>,
}

impl Opaque {
    /// A node about which nothing is known but its effect.
    pub fn new(text: Text, effect: Effect) -> Opaque {
        Opaque { text, effect, flags: OpaqueFlags::empty(), part_of_body: None }
    }

    /// May an exception come out of it?
    pub fn may_unwind(self) -> bool {
        self.effect == Effect::Any && !self.flags.contains(OpaqueFlags::NO_UNWIND)
    }

    /// Does it do the same in any frame?
    pub fn is_portable(self) -> bool {
        self.effect != Effect::Any || self.flags.contains(OpaqueFlags::PORTABLE)
    }

    /// The attribute of a LandingPad that has the clauses of this one, and then those of `outer`.
    pub fn with_clauses_of(self, outer: Opaque, cx: &Context) -> Opaque {
        let clauses = [&cx[self.text], &cx[outer.text]].join(&b' ');
        Opaque { text: cx.text(clauses.trim_ascii()), flags: self.flags | outer.flags, ..self }
    }

    /// All but the text: the flags, then a byte for the reason and a byte for the effect.
    fn pack_facts(self) -> u32 {
        let reason = self.part_of_body.map_or(0, |reason| reason as u32 + 1);
        u32::from(self.flags.bits()) << 16 | reason << 8 | self.effect as u32
    }

    fn unpack(facts: u32, text: Text) -> Opaque {
        let [effect, reason, ..] = facts.to_le_bytes().map(usize::from);
        Opaque {
            text,
            effect: [Effect::Constant, Effect::Pure, Effect::Any][effect],
            flags: OpaqueFlags::from_bits_retain((facts >> 16) as u16),
            part_of_body: reason.checked_sub(1).map(|index| Unmodelled::ALL[index]),
        }
    }
}

/// The values from `low` to `high` (unsigned, inclusive) leave a Switch through one Proj.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Case {
    /// The first value.
    pub low: u128,
    /// The last value.
    pub high: u128,
    /// The number of the Proj.
    pub proj: u32,
}

/// The cases of a Switch, sorted and apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SwitchTable(Box<[Case]>);

impl SwitchTable {
    /// Sorts the cases; `None` if one is empty or two overlap.
    pub fn new(mut cases: Vec<Case>) -> Option<SwitchTable> {
        cases.sort_unstable();
        let sound = cases.iter().all(|c| c.low <= c.high) && cases.windows(2).all(|pair| pair[0].high < pair[1].low);
        sound.then(|| SwitchTable(cases.into()))
    }

    /// The cases, in ascending order.
    pub fn cases(&self) -> &[Case] {
        &self.0
    }

    /// The number of the Proj that `selector` takes.
    pub fn lookup(&self, selector: Value) -> u32 {
        let case = self.0.get(self.0.partition_point(|case| case.high < selector.bits()));
        case.filter(|case| case.low <= selector.bits()).map_or(proj::DEFAULT, |case| case.proj)
    }
}

/// The upper half of a Member's word, where a field has its struct type.
const FRAME_OWNER: u32 = u32::MAX;

fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[cold]
fn wide_value(mode: Mode, number: u32, cx: &Context) -> Value {
    Value::from_clean_bits(mode, *cx.wide.get(number))
}

fn pack_memory(payload: u32, align: u32, volatile: bool) -> u64 {
    pair(align.max(1).trailing_zeros() << 1 | u32::from(volatile), payload)
}

impl Attr {
    /// The word that stands for this attribute, if it is of the kind that the op takes.
    #[inline(always)]
    pub(in crate::ir) fn pack(self, kind: AttrKind, mode: Mode, cx: &Context) -> Option<u64> {
        use AttrKind as K;
        Some(match (self, kind) {
            (Attr::None, K::None | K::Label | K::Word) => 0,
            (Attr::Value(value), K::Value) if value.mode() != mode => return None,
            (Attr::Value(value), K::Value) if mode.is_wide() => cx.wide.intern(value.bits()).into(),
            (Attr::Value(value), K::Value) => value.bits() as u64,
            (Attr::Entity(entity), K::Entity | K::Label) => entity.data().as_ffi(),
            (Attr::Number(number), K::Number) => number.into(),
            (Attr::Signed(signed), K::Signed) => signed.into(),
            (Attr::Shift(modulus), K::Shift) if modulus.is_none_or(u16::is_power_of_two) => modulus.unwrap_or(0).into(),
            (Attr::Compare(comparison), K::Compare) => comparison.0.into(),
            (Attr::Convert(how), K::Convert) => pair(how.saturating.into(), how.signed.into()),
            (Attr::Slot(slot), K::Member) => pair(FRAME_OWNER, slot.0),
            (Attr::Field(owner, index), K::Member) => pair(owner.0, index),
            (Attr::Type(ty), K::Type) => ty.0.into(),
            (Attr::Access(access), K::Access) => pack_memory(access.mode.0.into(), access.align, access.volatile),
            (Attr::Copy(copy), K::Copy) => pack_memory(copy.size, copy.align, copy.volatile),
            (Attr::Call(signature), K::Call) => signature.0.into(),
            (Attr::Switch(table), K::Switch) => table.0.into(),
            (Attr::Builtin(builtin), K::Builtin) => builtin as u64,
            (Attr::Opaque(opaque), K::Opaque) => pair(opaque.pack_facts(), opaque.text.0),
            (Attr::Word(word), K::Word) => word,
            _ => return None,
        })
    }

    #[inline(always)]
    pub(in crate::ir) fn unpack(word: u64, kind: AttrKind, mode: Mode, cx: &Context) -> Attr {
        use AttrKind as K;
        let high = (word >> 32) as u32;
        let low = word as u32;
        // These two undo `pack_memory`.
        let align = 1u32.wrapping_shl(high >> 1);
        let volatile = high & 1 != 0;
        match kind {
            K::None => Attr::None,
            K::Value if mode.is_wide() => Attr::Value(wide_value(mode, low, cx)),
            K::Value => Attr::Value(Value::from_clean_bits(mode, word.into())),
            K::Label if word == 0 => Attr::None,
            K::Entity | K::Label => Attr::Entity(KeyData::from_ffi(word).into()),
            K::Number => Attr::Number(low),
            K::Signed => Attr::Signed(low != 0),
            K::Shift => Attr::Shift((low != 0).then_some(low as u16)),
            K::Compare => Attr::Compare(Comparison(low as u8)),
            K::Convert => Attr::Convert(Conversion { signed: low != 0, saturating: high != 0 }),
            K::Member if high == FRAME_OWNER => Attr::Slot(Slot(low)),
            K::Member => Attr::Field(Type(high), low),
            K::Type => Attr::Type(Type(low)),
            K::Access => Attr::Access(Access { mode: Mode(low as u16), align, volatile }),
            K::Copy => Attr::Copy(Copying { size: low, align, volatile }),
            K::Call => Attr::Call(Sig(low)),
            K::Switch => Attr::Switch(Table(low)),
            K::Builtin => Attr::Builtin(Builtin::ALL[low as usize]),
            K::Opaque => Attr::Opaque(Opaque::unpack(high, Text(low))),
            K::Word => Attr::Word(word),
        }
    }
}

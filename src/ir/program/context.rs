//! The tables that all graphs of a program share: types, signatures, texts and ops.
//!
//! They only grow, and any thread may add to them. The numbers in their handles therefore depend on timing, so no
//! handle is ordered and none reaches any output.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::ops::Index;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{PoisonError, RwLock};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::alias_tags::{AliasType, AliasTypeInfo};
use super::facts::{AccessPromises, AccessWord, LoopHints};
use super::position::{Position, Scope, ScopeInfo};
use super::signature::{CallFlags, Signature};
use super::target::Target;
use super::text::Text;
use super::types::{Field, Layout, Packing, Type, TypeKind};
use crate::ir::ops::FLAGS;
use crate::ir::{Mode, Op, OpFlags, OpInfo, SwitchTable};

/// An interned [`Signature`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sig(pub(in crate::ir) u32);

/// An interned [`SwitchTable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table(pub(in crate::ir) u32);

/// Gives equal values equal numbers. Looking a number up takes no lock.
pub(in crate::ir) struct Interner<T> {
    values: boxcar::Vec<T>,
    numbers: RwLock<HashTable<u32>>,
}

impl<T: Hash + Eq> Interner<T> {
    fn new() -> Interner<T> {
        Interner { values: boxcar::Vec::new(), numbers: RwLock::default() }
    }

    pub(in crate::ir) fn intern(&self, value: T) -> u32
    where
        T: Clone,
    {
        self.intern_with(&value, T::clone)
    }

    fn intern_with<K: Hash + Eq + ?Sized>(&self, key: &K, own: impl FnOnce(&K) -> T) -> u32
    where
        T: Borrow<K>,
    {
        let hash = FxBuildHasher.hash_one(key);
        let is_it = |&number: &u32| self.get(number).borrow() == key;
        if let Some(&number) = self.numbers.read().unwrap_or_else(PoisonError::into_inner).find(hash, is_it) {
            return number;
        }
        let mut numbers = self.numbers.write().unwrap_or_else(PoisonError::into_inner);
        let entry = numbers.entry(hash, is_it, |&number| FxBuildHasher.hash_one(self.get(number)));
        *entry.or_insert_with(|| self.values.push(own(key)) as u32).get()
    }

    pub(in crate::ir) fn get(&self, number: u32) -> &T {
        self.values.get(number as usize).expect("the handle belongs to another program")
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct LaidOut {
    kind: TypeKind,
    layout: Layout,
}

/// An op that a user has registered.
struct Registered {
    info: OpInfo,
    is_freed: AtomicBool,
}

/// The target and the interned things of one program. Index it with a [`Type`], [`Text`], [`Sig`], [`Table`] or
/// [`Scope`].
pub struct Context {
    target: Target,
    types: Interner<LaidOut>,
    opaque_modes: Interner<Type>,
    texts: Interner<Box<[u8]>>,
    signatures: Interner<Signature>,
    /// The bits of all flags that some signature has.
    signature_flags: AtomicU32,
    tables: Interner<SwitchTable>,
    scopes: Interner<ScopeInfo>,
    alias_types: Interner<AliasTypeInfo>,
    ops: boxcar::Vec<Registered>,
    pub(in crate::ir) wide: Interner<u128>,
    pub(in crate::ir) positions: Interner<Position>,
    pub(in crate::ir) access_promises: Interner<AccessPromises>,
    pub(in crate::ir) loop_hints: Interner<LoopHints>,
}

impl Context {
    pub(in crate::ir) fn new(target: Target) -> Context {
        let cx = Context {
            target,
            types: Interner::new(),
            opaque_modes: Interner::new(),
            texts: Interner::new(),
            signatures: Interner::new(),
            signature_flags: AtomicU32::new(0),
            tables: Interner::new(),
            scopes: Interner::new(),
            ops: boxcar::Vec::new(),
            wide: Interner::new(),
            positions: Interner::new(),
            alias_types: Interner::new(),
            access_promises: Interner::new(),
            loop_hints: Interner::new(),
        };
        // The number 0 promises nothing.
        cx.access_promises.intern(AccessPromises::default());
        cx.loop_hints.intern(LoopHints::default());
        // This order gives Text::EMPTY and Type::VOID their numbers, and each scalar type that of its mode.
        cx.text("");
        cx.intern_type(TypeKind::Void);
        for mode in 1..=Mode::F128.0 {
            cx.intern_type(TypeKind::Scalar(Mode(mode))).expect("alignments are powers of two");
        }
        cx
    }

    /// The machine that the program is laid out for.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Interns a text.
    pub fn text(&self, text: impl AsRef<[u8]>) -> Text {
        Text(self.texts.intern_with(text.as_ref(), |text| text.into()))
    }

    /// Interns a signature.
    pub fn signature(&self, signature: &Signature) -> Sig {
        let own = |new: &Signature| {
            self.signature_flags.fetch_or(new.flags.bits(), Ordering::Relaxed);
            new.clone()
        };
        Sig(self.signatures.intern_with(signature, own))
    }

    /// Has any signature so far one of these flags? If not, no function or call has, and nobody needs to look for one.
    pub fn has_signature_with(&self, flags: CallFlags) -> bool {
        self.signature_flags.load(Ordering::Relaxed) & flags.bits() != 0
    }

    /// Interns the table of a Switch.
    pub fn table(&self, table: &SwitchTable) -> Table {
        Table(self.tables.intern_with(table, SwitchTable::clone))
    }

    /// Interns the surroundings of source positions.
    pub fn scope(&self, scope: ScopeInfo) -> Scope {
        Scope(self.scopes.intern(scope))
    }

    /// Interns a type for type-based aliasing.
    pub fn alias_type(&self, info: &AliasTypeInfo) -> AliasType {
        AliasType(self.alias_types.intern_with(info, AliasTypeInfo::clone))
    }

    pub(crate) fn access_word(&self, promises: AccessPromises) -> AccessWord {
        AccessWord(self.access_promises.intern(promises))
    }

    pub(crate) fn access_promises(&self, word: AccessWord) -> &AccessPromises {
        self.access_promises.get(word.0)
    }

    /// Interns a type; `None` past [`Type::SIZE_LIMIT`].
    pub fn intern_type(&self, kind: TypeKind) -> Option<Type> {
        let layout = kind.layout(&self.target, |ty| self.layout(ty))?;
        Some(Type(self.types.intern(LaidOut { kind, layout })))
    }

    /// The size and alignment of a type.
    pub fn layout(&self, ty: Type) -> Layout {
        self.types.get(ty.0).layout
    }

    /// The mode of values of a type. `None` for [`Type::VOID`], and past 65,000 opaque modes.
    #[inline]
    pub fn mode_of(&self, ty: Type) -> Option<Mode> {
        ty.scalar().or_else(|| self.opaque_mode_of(ty))
    }

    #[inline(never)]
    fn opaque_mode_of(&self, ty: Type) -> Option<Mode> {
        if ty == Type::VOID {
            return None;
        }
        let number = u16::try_from(self.opaque_modes.intern(ty)).ok()?;
        number.checked_add(Mode::FIRST_OPAQUE).map(Mode)
    }

    /// The type of values of a data mode; [`Type::VOID`] for any other mode.
    pub fn type_of(&self, mode: Mode) -> Type {
        if mode.is_opaque() { *self.opaque_modes.get((mode.0 - Mode::FIRST_OPAQUE).into()) } else { Type::of(mode) }
    }

    /// The type of `length` elements; `None` past [`Type::SIZE_LIMIT`].
    pub fn array(&self, element: Type, length: u64) -> Option<Type> {
        self.intern_type(TypeKind::Array(element, length))
    }

    /// The struct of these members, laid out as C does, or without padding; `None` past [`Type::SIZE_LIMIT`].
    pub fn structure(&self, name: Text, members: &[Type], packed: bool) -> Option<Type> {
        let mut fields = Vec::with_capacity(members.len());
        let mut end = 0u64;
        for &ty in members {
            let layout = self.layout(ty);
            let offset = if packed { end } else { end.checked_next_multiple_of(layout.align.into())? };
            fields.push(Field { ty, offset });
            end = offset.checked_add(layout.size)?;
        }
        let packing = if packed { Packing::Packed } else { Packing::Natural };
        self.intern_type(TypeKind::Struct { name, fields: fields.into(), packing })
    }

    /// Element `index` of a struct or array, or of a vector whose lanes are whole bytes.
    pub fn element(&self, ty: Type, index: u64) -> Option<Field> {
        let (element, length) = match self[ty] {
            TypeKind::Struct { ref fields, .. } => return fields.get(usize::try_from(index).ok()?).copied(),
            TypeKind::Array(element, length) => (element, length),
            TypeKind::Vector(lane, lanes) if u64::from(lane.scalar()?.bits()) == self.layout(lane).size * 8 => {
                (lane, lanes.into())
            }
            _ => return None,
        };
        (index < length).then(|| Field { ty: element, offset: self.layout(element).size * index })
    }

    /// The most bytes that a Load or Store of this data mode touches.
    #[inline]
    pub fn access_size(&self, mode: Mode) -> u64 {
        if mode.is_scalar() { mode.bytes() } else { self.size_without_padding(self.type_of(mode)) }
    }

    /// A vector or a wide integer ends with its last bit, where its alignment may ask for more room.
    fn size_without_padding(&self, ty: Type) -> u64 {
        let bits = match self[ty] {
            TypeKind::Vector(lane, lanes) => lane.scalar().map(|lane| u64::from(lane.bits()) * u64::from(lanes)),
            TypeKind::Foreign(name, _) => width_of_integer(&self[name]),
            _ => None,
        };
        let size = self.layout(ty).size;
        bits.map_or(size, |bits| bits.div_ceil(8).min(size))
    }

    /// May a Bitcast lead from one mode to the other? It takes scalars of one width. It also takes vectors of numbers
    /// that fill their bytes, and gives what storing in one mode and loading in the other would.
    pub fn can_bitcast(&self, from: Mode, to: Mode) -> bool {
        if from.is_scalar() && to.is_scalar() {
            return from.bits() == to.bits();
        }
        let is_plain =
            |mode: Mode| (mode.is_int() || mode.is_float()) && mode.bits() >= 8 && mode.bits().is_power_of_two();
        let bits = |mode: Mode| match self[self.type_of(mode)] {
            TypeKind::Scalar(mode) if is_plain(mode) => Some(u64::from(mode.bits())),
            TypeKind::Vector(lane, lanes) if lanes.is_power_of_two() => {
                lane.scalar().filter(|&lane| is_plain(lane)).map(|lane| u64::from(lane.bits()) * u64::from(lanes))
            }
            _ => None,
        };
        bits(from).is_some() && bits(from) == bits(to)
    }

    /// The row of an op in the op table.
    #[inline]
    pub fn op_info(&self, op: Op) -> &OpInfo {
        op.built_in().unwrap_or_else(|| &self.registered(op).info)
    }

    /// The flags in that row.
    #[inline(always)]
    pub(in crate::ir) fn op_flags(&self, op: Op) -> OpFlags {
        FLAGS.get(op.index()).copied().unwrap_or_else(|| self.registered(op).info.flags)
    }

    /// The ops that nodes may have now: the built-in ones, then the registered ones.
    pub fn ops(&self) -> impl Iterator<Item = Op> + '_ {
        self.all_ops().filter(|&op| !self.is_freed(op))
    }

    /// Those, and the ops that have been freed.
    pub fn all_ops(&self) -> impl ExactSizeIterator<Item = Op> + use<> {
        (1..(Op::BUILT_IN + self.ops.count()) as u16).map(Op)
    }

    /// The op of this name.
    pub fn op_named(&self, name: &str) -> Option<Op> {
        self.ops().find(|&op| self.op_info(op).name == name)
    }

    pub(in crate::ir) fn is_freed(&self, op: Op) -> bool {
        op.built_in().is_none() && self.registered(op).is_freed.load(Ordering::Relaxed)
    }

    pub(in crate::ir) fn add_op(&self, info: OpInfo) -> Option<Op> {
        let number = u16::try_from(Op::BUILT_IN + self.ops.count() + 1).ok()? - 1;
        self.ops.push(Registered { info, is_freed: AtomicBool::new(false) });
        Some(Op(number))
    }

    pub(in crate::ir) fn free_op(&self, op: Op) {
        self.registered(op).is_freed.store(true, Ordering::Relaxed);
    }

    #[cold]
    #[inline(never)]
    fn registered(&self, op: Op) -> &Registered {
        self.ops.get(op.index() - Op::BUILT_IN).expect("the op was registered with another program")
    }
}

/// The bits of the type with a name like `i136`.
fn width_of_integer(name: &[u8]) -> Option<u64> {
    str::from_utf8(name.strip_prefix(b"i")?).ok()?.parse().ok()
}

impl Index<Type> for Context {
    type Output = TypeKind;
    fn index(&self, ty: Type) -> &TypeKind {
        &self.types.get(ty.0).kind
    }
}

impl Index<Text> for Context {
    type Output = [u8];
    fn index(&self, text: Text) -> &[u8] {
        self.texts.get(text.0)
    }
}

impl Index<Sig> for Context {
    type Output = Signature;
    fn index(&self, signature: Sig) -> &Signature {
        self.signatures.get(signature.0)
    }
}

impl Index<Scope> for Context {
    type Output = ScopeInfo;
    fn index(&self, scope: Scope) -> &ScopeInfo {
        self.scopes.get(scope.0)
    }
}

impl Index<AliasType> for Context {
    type Output = AliasTypeInfo;
    fn index(&self, ty: AliasType) -> &AliasTypeInfo {
        self.alias_types.get(ty.0)
    }
}

impl Index<Table> for Context {
    type Output = SwitchTable;
    fn index(&self, table: Table) -> &SwitchTable {
        self.tables.get(table.0)
    }
}

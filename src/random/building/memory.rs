//! Objects, addresses and accesses.

use super::body::Body;
use super::shared::OBJECT_SIZE;
use crate::ir::{Access, Attr, Builtin, Comparison, Effect, Make, Mode, Node, Op, OpaqueFlags, Promises, Type, proj};
use crate::random::recipe::{Manner, Object, Place};

/// An opaque node that touches memory, but does nothing that depends on its function.
const HARMLESS: OpaqueFlags = OpaqueFlags::NO_UNWIND.union(OpaqueFlags::PORTABLE);

/// The constant must not be written, so no pointer that could be written through leads to it.
pub(super) fn writable(object: Object) -> Object {
    if object == Object::Constant { Object::Exported } else { object }
}

fn writable_place(place: Place) -> Place {
    Place { object: writable(place.object), ..place }
}

/// The padding bits of other integers would be unspecified in memory.
pub(super) fn in_whole_bytes(mode: Mode) -> Mode {
    if mode.is_int() { Mode::int(mode.bits().next_multiple_of(8)).unwrap_or(mode) } else { mode }
}

impl Body<'_, '_, '_> {
    /// The address of a new slot. Its content is not specified until it is filled.
    pub(super) fn new_object(&mut self) -> Node {
        self.b.local("", self.shared.object)
    }

    pub(super) fn fill_object(&mut self, address: Node, byte: i8) {
        let operands = [address, self.b.constant(byte), self.b.constant(OBJECT_SIZE as i64)];
        self.b.effect(Op::Builtin, &operands, Attr::Builtin(Builtin::MemSet));
    }

    /// The object that the function really has for the recipe's.
    fn resolve(&self, object: Object) -> Object {
        match object {
            Object::Scoped if self.scoped.is_none() => Object::Internal,
            Object::Passed if !self.function.takes_pointer => Object::Exported,
            _ => object,
        }
    }

    pub(super) fn object(&mut self, object: Object) -> Node {
        const PREPARED: &str = "the objects that a function names are made on entry";
        match self.resolve(object) {
            Object::Exported => self.b.address(self.shared.exported),
            Object::Internal => self.b.address(self.shared.internal),
            Object::Constant => self.b.address(self.shared.constant),
            Object::Slot(index) => self.slots[index].expect(PREPARED),
            Object::Scoped => self.scoped.expect(PREPARED),
            Object::Passed => self.b.param(self.function.parameters.len()),
            Object::Pointed => self.b.get(self.pointer.expect(PREPARED)),
        }
    }

    pub(super) fn word_at(&mut self, start: Node, index: Node) -> Node {
        self.b.make(Op::Sel, Mode::P, &[start, index], Attr::Type(Type::of(Mode::I32)))
    }

    pub(super) fn address(&mut self, place: Place) -> Node {
        let mut address = self.object(place.object);
        let field = u32::from(place.offset / 4);
        if field > 0 {
            address = self.b.make(Op::Member, Mode::P, &[address], Attr::Field(self.shared.object, field));
            self.promise(address, Promises::IN_BOUNDS);
        }
        address = self.b.offset(address, (place.offset % 4).into());
        let Some(index) = place.index else { return address };
        let index = self.leaf(index, Mode::I64);
        let index = self.masked(index, 3);
        let word = self.word_at(address, index);
        self.promise(word, Promises::IN_BOUNDS);
        word
    }

    /// The address of the whole word that a place lies in.
    fn aligned_address(&mut self, place: Place) -> Node {
        self.address(Place { offset: place.offset / 4 * 4, ..place })
    }

    pub(super) fn load_from(&mut self, address: Node, mode: Mode, volatile: bool) -> Node {
        let mode = in_whole_bytes(mode);
        let load = self.b.effect(Op::Load, &[address], Attr::Access(Access { mode, align: 1, volatile }));
        self.b.new_proj(load, proj::RESULT, mode)
    }

    pub(super) fn load(&mut self, place: Place, mode: Mode, manner: Manner) -> Node {
        if manner != Manner::Atomic {
            let address = self.address(place);
            return self.load_from(address, mode, manner == Manner::Volatile);
        }
        let address = self.aligned_address(place);
        let text = "load atomic i32, ptr ` seq_cst, align 4";
        let load =
            self.b.effect(Op::Opaque, &[address], self.opaque(text, Effect::Any, HARMLESS | OpaqueFlags::ATOMIC_LOAD));
        self.b.new_proj(load, proj::RESULT, Mode::I32)
    }

    pub(super) fn store_to(&mut self, address: Node, value: Node, volatile: bool) {
        let access = Access { mode: self.mode_of(value), align: 1, volatile };
        self.b.effect(Op::Store, &[address, value], Attr::Access(access));
    }

    pub(super) fn store(&mut self, place: Place, value: Node, manner: Manner) {
        let place = writable_place(place);
        if manner == Manner::Atomic {
            let operands = [self.convert(value, Mode::I32, false), self.aligned_address(place)];
            let text = "store atomic i32 `, ptr ` seq_cst, align 4";
            self.b.effect(Op::Opaque, &operands, self.opaque(text, Effect::Any, HARMLESS | OpaqueFlags::ATOMIC_STORE));
            return;
        }
        let value = self.convert(value, in_whole_bytes(self.mode_of(value)), false);
        let value = self.with_known_bits(value);
        let address = self.address(place);
        self.store_to(address, value, manner == Manner::Volatile);
    }

    /// Puts a value into the trace. Nothing reads the port, so the bits of a NaN do not matter there.
    pub(super) fn show(&mut self, value: Node) {
        let value = if self.mode_of(value).is_opaque() { self.convert(value, Mode::I32, false) } else { value };
        let port = self.b.address(self.shared.port);
        self.store_to(port, value, true);
    }

    /// Are these two sure to be different objects?
    fn are_apart(&self, one: Object, other: Object) -> bool {
        let is_named = |object: Object| !matches!(object, Object::Passed | Object::Pointed);
        let [one, other] = [one, other].map(|object| self.resolve(object));
        one != other && is_named(one) && is_named(other)
    }

    pub(super) fn copy(&mut self, to: Place, from: Place, size: u8) {
        let to = writable_place(to);
        let destination = self.address(to);
        let source = self.address(from);
        if self.are_apart(to.object, from.object) {
            self.b.copy(destination, source, size.into());
        } else {
            let length = self.b.constant(i64::from(size));
            self.b.effect(Op::Builtin, &[destination, source, length], Attr::Builtin(Builtin::MemMove));
        }
    }

    pub(super) fn fill(&mut self, to: Place, byte: Node, size: u8, is_volatile: bool) {
        let destination = self.address(writable_place(to));
        let length = self.b.constant(i64::from(size));
        if is_volatile {
            let operands = [self.b.address(self.shared.memset), destination, byte, length, self.b.constant(true)];
            let attr = self.opaque("call void `(ptr `, i8 `, i64 `, i1 `)", Effect::Any, HARMLESS);
            self.b.effect(Op::Opaque, &operands, attr);
        } else {
            self.b.effect(Op::Builtin, &[destination, byte, length], Attr::Builtin(Builtin::MemSet));
        }
    }

    /// Any two pointers may be tested for equality, but only those into one object have an order.
    pub(super) fn compare_pointers(&mut self, relation: usize, [left, mut right]: [Place; 2]) -> Node {
        use Comparison as C;
        let comparison = [C::EQ, C::NE, C::EQ, C::ULT, C::UGE, C::ULE, C::UGT][relation % 7];
        if !comparison.is_equality() {
            right.object = left.object;
        }
        let left = self.address(left);
        let right = self.address(right);
        self.b.cmp(comparison, left, right)
    }
}

//! The objects of a running program, and access to their bytes.

use std::ops::RangeInclusive;

use slotmap::SecondaryMap;

use super::addresses::Addresses;
use crate::interp::stop::Stop;
use crate::ir::{Entity, Mode, Target, Value};

/// The most bytes that all live objects may cost.
pub(in crate::interp) const LIMIT: u64 = 1 << 30;
/// What an object costs beyond its bytes: our record of it, the spare room in our tables, and the allocator's padding.
const OVERHEAD: u64 = 128;
/// What a slot holds after its lifetime.
const JUNK: u8 = 0xA5;

/// What an object is, which says who may end it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::interp) enum Origin {
    Frame,
    Heap,
    /// It belongs to the C library.
    Library,
    Variable(Entity),
    /// A function, or a variable whose content we do not know. It has addresses, but no bytes.
    Sealed(Entity),
    Freed,
}

struct Object {
    start: u64,
    bytes: Box<[u8]>,
    origin: Origin,
    is_writable: bool,
}

impl Object {
    fn freed() -> Object {
        Object { start: 0, bytes: Box::default(), origin: Origin::Freed, is_writable: false }
    }
}

/// The memory of an interpreted program.
pub struct Memory {
    /// By number. Number 0 stands for the addresses around null.
    objects: Vec<Object>,
    unused_numbers: Vec<usize>,
    addresses: Addresses,
    cost: u64,
    pointer: Mode,
    big_endian: bool,
    globals: SecondaryMap<Entity, u64>,
}

impl Memory {
    pub(super) fn empty(target: &Target) -> Memory {
        Memory {
            objects: vec![Object::freed()],
            unused_numbers: Vec::new(),
            addresses: Addresses::new(target.pointer.bits()),
            cost: 0,
            pointer: target.pointer,
            big_endian: target.big_endian,
            globals: SecondaryMap::new(),
        }
    }

    /// The address of a global entity.
    pub fn address_of(&self, entity: Entity) -> u64 {
        self.globals.get(entity).copied().unwrap_or(0)
    }

    pub(super) fn set_address(&mut self, entity: Entity, address: u64) {
        self.globals.insert(entity, address);
    }

    /// An address as a value.
    pub fn pointer(&self, address: u64) -> Value {
        Value::from_bits(self.pointer, address.into())
    }

    /// The mode of pointers.
    pub fn pointer_mode(&self) -> Mode {
        self.pointer
    }

    /// The address of a new object of so many zeros.
    pub(in crate::interp) fn create(&mut self, size: u64, align: u32, origin: Origin) -> Result<u64, Stop> {
        if size.saturating_add(OVERHEAD) > LIMIT - self.cost {
            return Err(Stop::OutOfMemory);
        }
        let number = self.unused_numbers.last().copied().unwrap_or(self.objects.len());
        let start = self.addresses.take(number, size, align.max(16).into()).ok_or(Stop::OutOfMemory)?;
        let object = Object { start, bytes: vec![0; size as usize].into(), origin, is_writable: true };
        match self.unused_numbers.pop() {
            Some(number) => self.objects[number] = object,
            None => self.objects.push(object),
        }
        self.cost += size + OVERHEAD;
        Ok(start)
    }

    /// Ends the object that starts at an address, and gives its bytes.
    pub(in crate::interp) fn release(&mut self, address: u64, origin: Origin) -> Result<Box<[u8]>, Stop> {
        let number = self.number_of(address, origin)?;
        let object = std::mem::replace(&mut self.objects[number], Object::freed());
        self.unused_numbers.push(number);
        self.addresses.give_back(address);
        self.cost -= object.bytes.len() as u64 + OVERHEAD;
        Ok(object.bytes)
    }

    /// The number of the object of this origin that starts at an address.
    fn number_of(&self, address: u64, origin: Origin) -> Result<usize, Stop> {
        let number = self.addresses.number_at(address);
        match self.objects.get(number) {
            Some(object) if object.start == address && object.origin == origin => Ok(number),
            _ => Err(Stop::WildAccess { address, size: 0 }),
        }
    }

    /// The address of a new object of so many zeros, as `malloc` gives one.
    pub fn allocate(&mut self, size: u64) -> Result<u64, Stop> {
        self.create(size, 16, Origin::Heap)
    }

    /// Ends the life of an object from [`allocate`](Self::allocate), and gives its bytes.
    pub fn free(&mut self, address: u64) -> Result<Box<[u8]>, Stop> {
        self.release(address, Origin::Heap)
    }

    /// Forbids writes to the object at an address.
    pub(super) fn protect(&mut self, address: u64) {
        self.objects[self.addresses.number_at(address)].is_writable = false;
    }

    /// Takes the bytes of the object at an address away, and leaves it its addresses.
    pub(super) fn seal(&mut self, address: u64, entity: Entity) {
        let object = &mut self.objects[self.addresses.number_at(address)];
        self.cost -= object.bytes.len() as u64;
        object.bytes = Box::default();
        object.origin = Origin::Sealed(entity);
    }

    /// Starts or ends the lifetime of a slot. As in LLVM, a read outside of it gives junk, and a write is a fault.
    pub(in crate::interp) fn set_alive(&mut self, slot: u64, is_alive: bool) -> Result<(), Stop> {
        let number = self.number_of(slot, Origin::Frame)?;
        let object = &mut self.objects[number];
        object.bytes.fill(if is_alive { 0 } else { JUNK });
        object.is_writable = is_alive;
        Ok(())
    }

    #[inline]
    fn object_at(&self, address: u64) -> Option<&Object> {
        self.objects.get(self.addresses.number_at(address))
    }

    /// The addresses from the start to the end of the live object that an address points into, or near.
    pub(in crate::interp) fn bounds_near(&self, address: u64) -> Option<RangeInclusive<u64>> {
        const NEAR: u64 = 8;
        let object = self.object_at(address).filter(|object| !object.bytes.is_empty())?;
        let end = object.start + object.bytes.len() as u64;
        // A dead object may have had the same number.
        (object.start.saturating_sub(NEAR)..end + NEAR).contains(&address).then_some(object.start..=end)
    }

    /// The global entity that an address points into, or beyond.
    pub(in crate::interp) fn entity_around(&self, address: u64) -> Option<Entity> {
        let object = self.object_at(address)?;
        match object.origin {
            Origin::Variable(entity) | Origin::Sealed(entity) if address >= object.start => Some(entity),
            _ => None,
        }
    }

    /// The entity without bytes that an address points into, or beyond.
    pub(in crate::interp) fn sealed_around(&self, address: u64) -> Option<Entity> {
        match self.object_at(address)?.origin {
            Origin::Sealed(entity) => Some(entity),
            _ => None,
        }
    }

    /// The bytes from an address to the end of its object.
    #[inline]
    pub fn rest(&self, address: u64) -> &[u8] {
        let Some(object) = self.object_at(address) else { return &[] };
        object.bytes.get(offset_in(object, address)..).unwrap_or_default()
    }

    #[inline]
    fn writable_rest(&mut self, address: u64) -> &mut [u8] {
        match self.objects.get_mut(self.addresses.number_at(address)) {
            Some(object) if object.is_writable => {
                let offset = offset_in(object, address);
                object.bytes.get_mut(offset..).unwrap_or_default()
            }
            _ => &mut [],
        }
    }

    /// Some bytes of one object.
    #[inline]
    pub fn read(&self, address: u64, size: u64) -> Result<&[u8], Stop> {
        match self.rest(address).get(..as_length(size)) {
            Some(bytes) => Ok(bytes),
            None => Err(Stop::WildAccess { address, size }),
        }
    }

    /// Some bytes of one object that is not constant.
    #[inline]
    pub fn write(&mut self, address: u64, size: u64) -> Result<&mut [u8], Stop> {
        match self.writable_rest(address).get_mut(..as_length(size)) {
            Some(bytes) => Ok(bytes),
            None => Err(Stop::WildAccess { address, size }),
        }
    }

    /// Writes these bytes.
    pub fn put(&mut self, address: u64, bytes: &[u8]) -> Result<(), Stop> {
        self.write(address, bytes.len() as u64)?.copy_from_slice(bytes);
        Ok(())
    }

    /// The scalar at an address.
    pub fn load(&self, address: u64, mode: Mode) -> Result<Value, Stop> {
        Ok(Value::from_memory(mode, self.read(address, mode.bytes())?, self.big_endian))
    }

    /// Stores a scalar.
    pub fn store(&mut self, address: u64, value: Value) -> Result<(), Stop> {
        let big_endian = self.big_endian;
        value.to_memory(self.write(address, value.mode().bytes())?, big_endian);
        Ok(())
    }

    /// The pointer at an address.
    pub fn load_pointer(&self, address: u64) -> Result<u64, Stop> {
        Ok(self.load(address, self.pointer)?.bits() as u64)
    }

    /// Stores a pointer to `target`.
    pub fn store_pointer(&mut self, address: u64, target: u64) -> Result<(), Stop> {
        self.store(address, self.pointer(target))
    }

    /// Copies bytes between ranges that may overlap.
    pub fn copy(&mut self, destination: u64, source: u64, size: u64) -> Result<(), Stop> {
        if size == 0 {
            return Ok(());
        }
        self.read(source, size)?;
        self.write(destination, size)?;
        let size = size as usize;
        let to_number = self.addresses.number_at(destination);
        let from_number = self.addresses.number_at(source);
        let to = offset_in(&self.objects[to_number], destination);
        let from = offset_in(&self.objects[from_number], source);
        match self.objects.get_disjoint_mut([to_number, from_number]) {
            Ok([target, origin]) => target.bytes[to..to + size].copy_from_slice(&origin.bytes[from..from + size]),
            Err(_) => self.objects[to_number].bytes.copy_within(from..from + size, to),
        }
        Ok(())
    }

    /// The bytes at an address up to a zero, but no more than `limit`.
    pub fn string(&self, address: u64, limit: u64) -> Result<&[u8], Stop> {
        let rest = self.rest(address);
        let searched = &rest[..rest.len().min(as_length(limit))];
        match memchr::memchr(0, searched) {
            Some(length) => Ok(&searched[..length]),
            None => self.read(address, limit.min(rest.len() as u64 + 1)),
        }
    }

    /// Writes a string, and a zero after it.
    pub fn put_string(&mut self, address: u64, text: &[u8]) -> Result<(), Stop> {
        let room = self.write(address, text.len() as u64 + 1)?;
        room[..text.len()].copy_from_slice(text);
        room[text.len()] = 0;
        Ok(())
    }

    /// The address of a new copy of a string.
    pub(in crate::interp) fn create_string(&mut self, text: &[u8], origin: Origin) -> Result<u64, Stop> {
        let address = self.create(text.len() as u64 + 1, 1, origin)?;
        self.put_string(address, text)?;
        Ok(address)
    }

    /// The address of an array of pointers to copies of these strings, which ends in null.
    pub(in crate::interp) fn create_strings(&mut self, texts: &[impl AsRef<[u8]>]) -> Result<u64, Stop> {
        let stride = self.pointer.bytes();
        let array = self.create((texts.len() as u64 + 1) * stride, 1, Origin::Library)?;
        for (index, text) in texts.iter().enumerate() {
            let copy = self.create_string(text.as_ref(), Origin::Library)?;
            self.store_pointer(array + index as u64 * stride, copy)?;
        }
        Ok(array)
    }
}

/// For an address before the object this wraps, and so lies beyond it.
#[inline]
fn offset_in(object: &Object, address: u64) -> usize {
    as_length(address.wrapping_sub(object.start))
}

#[inline]
fn as_length(size: u64) -> usize {
    usize::try_from(size).unwrap_or(usize::MAX)
}

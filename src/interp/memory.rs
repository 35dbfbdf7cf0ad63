//! Checked memory. Every object has addresses of its own, far from all others and never used again, so an access
//! beyond an object or after its end is caught.

use slotmap::SecondaryMap;

use super::Stop;
use crate::ir::{Definition, Entity, Init, Mode, Program, Value};

/// The most bytes in all live objects.
const LIMIT: u64 = 1 << 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Frame,
    Heap,
    Variable(Entity),
    Constant(Entity),
    /// A function, a label, or data that we cannot initialise. It has no bytes.
    Sealed(Entity),
    Freed,
}

struct Object {
    start: u64,
    bytes: Box<[u8]>,
    origin: Origin,
}

/// The memory of an interpreted program.
pub struct Memory {
    /// By address. Freed ones are left out in batches.
    objects: Vec<Object>,
    freed: usize,
    used: u64,
    next: u64,
    pointer: Mode,
    big_endian: bool,
    globals: SecondaryMap<Entity, u64>,
}

impl Memory {
    pub(super) fn new(program: &Program) -> Memory {
        let (cx, target) = (program.context(), program.context().target());
        let (objects, globals) = Default::default();
        let mut memory = Memory {
            objects,
            freed: 0,
            used: 0,
            next: 256,
            pointer: target.pointer,
            big_endian: target.big_endian,
            globals,
        };
        for (entity, global) in program.globals() {
            let defined = global.variable().filter(|variable| variable.init.is_some());
            let address = defined.and_then(|variable| {
                let origin = if variable.constant { Origin::Constant(entity) } else { Origin::Variable(entity) };
                let layout = cx.layout(variable.ty);
                memory.create(layout.size, variable.align.unwrap_or(layout.align), origin).ok()
            });
            let is_null = global.linkage == crate::ir::Linkage::ExternWeak;
            let address = address.or_else(|| memory.create(0, 1, Origin::Sealed(entity)).ok().filter(|_| !is_null));
            memory.globals.insert(entity, address.unwrap_or(0));
        }
        for (entity, _) in program.globals() {
            let target = |&entity: &Entity| {
                if let Definition::Alias(target) = program.get(entity)?.definition { Some(target) } else { None }
            };
            let last = std::iter::successors(Some(entity), target).take(16).last().unwrap_or(entity);
            memory.globals[entity] = memory.address_of(last);
        }
        for (entity, global) in program.globals() {
            let Some((variable, init)) =
                global.variable().and_then(|variable| Some((variable, variable.init.as_ref()?)))
            else {
                continue;
            };
            let Some(place) = memory.place(memory.globals[entity]) else { continue };
            let mut bytes = std::mem::take(&mut memory.objects[place].bytes);
            let is_known = init.visit(cx, variable.ty, 0..bytes.len() as u64, |at, leaf| {
                let value = match leaf {
                    Init::Bytes(part) => {
                        return bytes
                            .get_mut(at as usize..at as usize + part.len())
                            .map(|room| room.copy_from_slice(part));
                    }
                    Init::Scalar(value) => *value,
                    Init::Address(entity, offset) => {
                        memory.pointer(memory.address_of(*entity).wrapping_add_signed(*offset))
                    }
                    _ => return None,
                };
                bytes
                    .get_mut(at as usize..(at + value.mode().bytes()) as usize)
                    .map(|room| value.to_memory(room, target.big_endian))
            });
            match is_known {
                Some(()) => memory.objects[place].bytes = bytes,
                None => memory.objects[place].origin = Origin::Sealed(entity),
            }
        }
        memory
    }

    /// The address of a global entity.
    #[inline]
    pub fn address_of(&self, entity: Entity) -> u64 {
        self.globals.get(entity).copied().unwrap_or(0)
    }

    /// An address as a value.
    #[inline]
    pub fn pointer(&self, address: u64) -> Value {
        Value::from_bits(self.pointer, address.into())
    }

    pub(super) fn create(&mut self, size: u64, align: u32, origin: Origin) -> Result<u64, Stop> {
        // Narrow pointers leave little room for gaps.
        let gap = if self.pointer.bits() == 64 { 1 << 24 } else { 16 };
        let start = self.next.checked_next_multiple_of(align.max(16).into()).ok_or(Stop::OutOfMemory)?;
        let next = start.checked_add(size).and_then(|end| end.checked_add(gap));
        self.next = next
            .filter(|&next| size <= LIMIT - self.used && self.pointer(next).bits() == next.into())
            .ok_or(Stop::OutOfMemory)?;
        self.used += size;
        self.objects.push(Object { start, bytes: vec![0; size as usize].into(), origin });
        Ok(start)
    }

    /// The address of a new object of so many zeros, as `malloc` gives one.
    pub fn allocate(&mut self, size: u64) -> Result<u64, Stop> {
        self.create(size, 16, Origin::Heap)
    }

    /// Ends the life of an object from [`allocate`](Self::allocate), and gives its bytes.
    pub fn free(&mut self, address: u64) -> Result<Box<[u8]>, Stop> {
        self.release(address, Origin::Heap)
    }

    pub(super) fn release(&mut self, address: u64, origin: Origin) -> Result<Box<[u8]>, Stop> {
        let object = self.place(address).map(|place| &mut self.objects[place]);
        let object = object
            .filter(|object| object.start == address && object.origin == origin)
            .ok_or(Stop::WildAccess { address, size: 0 })?;
        let bytes = std::mem::take(&mut object.bytes);
        (object.origin, self.freed, self.used) = (Origin::Freed, self.freed + 1, self.used - bytes.len() as u64);
        while self.objects.pop_if(|last| last.origin == Origin::Freed).is_some() {
            self.freed -= 1;
        }
        if self.freed > self.objects.len() / 2 {
            self.objects.retain(|object| object.origin != Origin::Freed);
            self.freed = 0;
        }
        Ok(bytes)
    }

    /// The last object that starts at or before an address.
    #[inline]
    fn place(&self, address: u64) -> Option<usize> {
        self.objects.partition_point(|object| object.start <= address).checked_sub(1)
    }

    /// The function or label at an address.
    pub(super) fn entity_at(&self, address: u64) -> Option<Entity> {
        match self.objects[self.place(address)?] {
            Object { start, origin: Origin::Sealed(entity), .. } if start == address => Some(entity),
            _ => None,
        }
    }

    /// The bytes from an address to the end of its object.
    pub fn rest(&self, address: u64) -> &[u8] {
        let object = self.place(address).map(|place| &self.objects[place]);
        object.and_then(|object| object.bytes.get(usize::try_from(address - object.start).ok()?..)).unwrap_or_default()
    }

    /// Some bytes of one object.
    #[inline]
    pub fn read(&self, address: u64, size: u64) -> Result<&[u8], Stop> {
        usize::try_from(size)
            .ok()
            .and_then(|size| self.rest(address).get(..size))
            .ok_or(Stop::WildAccess { address, size })
    }

    /// Some bytes of one object that is not constant.
    #[inline]
    pub fn write(&mut self, address: u64, size: u64) -> Result<&mut [u8], Stop> {
        if size == 0 {
            return Ok(&mut []);
        }
        let object = self
            .place(address)
            .map(|place| &mut self.objects[place])
            .filter(|object| !matches!(object.origin, Origin::Constant(_)));
        let bytes = object.and_then(|object| {
            object
                .bytes
                .get_mut(usize::try_from(address - object.start).ok()?..)?
                .get_mut(..usize::try_from(size).ok()?)
        });
        bytes.ok_or(Stop::WildAccess { address, size })
    }

    /// The scalar at an address.
    #[inline]
    pub fn load(&self, address: u64, mode: Mode) -> Result<Value, Stop> {
        Ok(Value::from_memory(mode, self.read(address, mode.bytes())?, self.big_endian))
    }

    /// Stores a scalar.
    #[inline]
    pub fn store(&mut self, address: u64, value: Value) -> Result<(), Stop> {
        let big_endian = self.big_endian;
        self.write(address, value.mode().bytes()).map(|bytes| value.to_memory(bytes, big_endian))
    }

    /// Copies bytes between ranges that may overlap.
    pub fn copy(&mut self, destination: u64, source: u64, size: u64) -> Result<(), Stop> {
        let bytes = smallvec::SmallVec::<[u8; 64]>::from(self.read(source, size)?);
        self.write(destination, size).map(|room| room.copy_from_slice(&bytes))
    }

    /// The bytes at an address up to a zero, but no more than `limit`.
    pub fn string(&self, address: u64, limit: u64) -> Result<&[u8], Stop> {
        let rest = self.rest(address);
        self.read(address, memchr::memchr(0, rest).map_or(rest.len() as u64 + 1, |length| length as u64).min(limit))
    }

    /// Writes a string, and a zero after it.
    pub fn put_string(&mut self, address: u64, text: &[u8]) -> Result<(), Stop> {
        self.write(address, text.len() as u64 + 1).map(|room| room.copy_from_slice(&[text, &[0]].concat()))
    }

    /// The address of an array of pointers to copies of these strings, which ends in null.
    pub(super) fn strings(&mut self, texts: &[&[u8]]) -> Result<u64, Stop> {
        let array = self.allocate((texts.len() as u64 + 1) * self.pointer.bytes())?;
        for (text, place) in texts.iter().zip((array..).step_by(self.pointer.bytes() as usize)) {
            let copy = self.allocate(text.len() as u64 + 1)?;
            self.put_string(copy, text)?;
            self.store(place, self.pointer(copy))?;
        }
        Ok(array)
    }
}

//! Finding the writes of a loop that together fill or copy one range of bytes.

use smallvec::{SmallVec, smallvec};

use super::visit::memory_phi;
use crate::analysis::{Affine, Aliasing, BulkAccess, BulkSource, Evolution, Object, Pointer};
use crate::ir::{Builtin, Graph, Mode, Node, Reason, Value, View, ops, proj};

/// The most accesses of a loop that is searched.
const MOST_ACCESSES: usize = 16;

/// Where the bytes of a [`Transfer`] come from.
pub enum Source {
    /// Each is this constant.
    Constant(Value),
    /// Each is this node, which is computed before the loop.
    Byte(Node),
    /// The node `reader` takes them from addresses that move along with those that are written.
    Memory { reader: Node, address: Affine },
}

/// A write that each round makes just beside that of the round before.
pub struct Transfer {
    /// A Store, or a fill or copy of a constant size.
    pub writer: Node,
    /// Where it writes.
    pub address: Affine,
    /// What each round adds to that: the number of bytes, or its negation.
    pub step: i64,
    pub source: Source,
}

/// The nodes on the memory chain of a loop, if the chain does not fork and has only plain accesses.
pub fn accesses(g: &Graph, header: Node) -> Option<SmallVec<[Node; 8]>> {
    let phi = memory_phi(g, header)?;
    let &[first, second] = g.inputs(phi) else { return None };
    chain_between(g, phi, second).or_else(|| chain_between(g, phi, first))
}

fn chain_between(g: &Graph, phi: Node, last: Node) -> Option<SmallVec<[Node; 8]>> {
    let mut chain = smallvec![];
    let mut memory = last;
    while memory != phi {
        let n = g.producer(memory);
        let is_plain = g.access(n).is_some_and(|access| !access.volatile) || BulkAccess::of(g, n).is_some();
        if !is_plain || chain.len() == MOST_ACCESSES {
            return None;
        }
        chain.push(n);
        memory = g.memory_input(n)?;
    }
    Some(chain)
}

impl Transfer {
    /// The transfer that `writer` is a part of, if it is of one.
    pub fn of(g: &Graph, evolution: &Evolution, writer: Node) -> Option<Transfer> {
        let (pointer, size, source) = if let Some(ops::Store { pointer, value, access, .. }) = g.parts(writer) {
            // The padding of an odd integer or of an aggregate is not written.
            let size = g.context().access_size(access.mode);
            if u64::from(access.mode.bits()) != size * 8 {
                return None;
            }
            (pointer, size, Source::of_value(g, evolution, value)?)
        } else {
            let BulkAccess { destination, source, size, .. } = BulkAccess::of(g, writer)?;
            let source = match source {
                BulkSource::Byte(byte) => Source::of_value(g, evolution, byte).filter(|found| !found.is_memory())?,
                BulkSource::Pointer(from) => Source::Memory { reader: writer, address: evolution.affine(g, from)? },
            };
            (destination, size?, source)
        };
        let address = evolution.affine(g, pointer)?;
        let step = address.constant_step().filter(|&step| step != 0 && step.unsigned_abs() == size)?;
        if let Source::Memory { address: from, .. } = &source
            && (from.step != address.step || from.mode != address.mode)
        {
            return None;
        }
        Some(Transfer { writer, address, step, source })
    }

    /// The builtin that does all rounds' writes before the loop, among whose `accesses` this one is.
    pub fn builtin(&self, g: View<'_>, aliasing: &Aliasing, accesses: &[Node]) -> Result<Builtin, Reason> {
        let object_of = |pointer: Node| Object::of(g, &Pointer::of(&g, pointer));
        let may_meet = |a: Node, b: Node| aliasing.may_be_one(g, object_of(a), object_of(b));
        let written = written_by(&g, self.writer).expect("a transfer writes");
        let reader = match self.source {
            Source::Memory { reader, .. } => Some(reader),
            _ => None,
        };
        let read = reader.and_then(|reader| read_by(&g, reader));
        for &other in accesses.iter().filter(|&&other| other != self.writer && Some(other) != reader) {
            let sees_it = read_by(&g, other).is_some_and(|theirs| may_meet(theirs, written));
            let disturbs = |theirs: Node| may_meet(theirs, written) || read.is_some_and(|read| may_meet(theirs, read));
            if sees_it || written_by(&g, other).is_some_and(disturbs) {
                return Err(Reason::new("may-overlap").because_of(other));
            }
        }
        let (Source::Memory { reader, address }, Some(read)) = (&self.source, read) else { return Ok(Builtin::MemSet) };
        if !may_meet(read, written) {
            return Ok(Builtin::MemCopy);
        }
        // If the reads are ahead of the writes, each byte is read before it is written.
        match self.address.distance_to(address) {
            Some(lead) if lead.signum() == self.step.signum() => Ok(Builtin::MemMove),
            _ => Err(Reason::new("may-overlap").because_of(*reader)),
        }
    }
}

impl Source {
    fn of_value(g: &Graph, evolution: &Evolution, value: Node) -> Option<Source> {
        if let Some(constant) = g.value(value) {
            let byte = Value::from_bits(Mode::I8, constant.bits());
            let is_uniform =
                (0..constant.mode().bits()).step_by(8).all(|at| (constant.bits() >> at) & 0xff == byte.bits());
            return is_uniform.then_some(Source::Constant(byte));
        }
        if evolution.is_invariant(g, value) {
            return (g.mode(value) == Mode::I8).then_some(Source::Byte(value));
        }
        let reader = g.producer(value);
        let ops::Load { pointer, access, .. } = g.parts(reader)?;
        if access.volatile || g.proj(reader, proj::RESULT) != Some(value) || g.only_user(value).is_none() {
            return None;
        }
        Some(Source::Memory { reader, address: evolution.affine(g, pointer)? })
    }

    fn is_memory(&self) -> bool {
        matches!(self, Source::Memory { .. })
    }
}

fn written_by(g: &Graph, n: Node) -> Option<Node> {
    match g.parts(n) {
        Some(ops::Store { pointer, .. }) => Some(pointer),
        None => Some(BulkAccess::of(g, n)?.destination),
    }
}

fn read_by(g: &Graph, n: Node) -> Option<Node> {
    if let Some(ops::Load { pointer, .. }) = g.parts(n) {
        return Some(pointer);
    }
    match BulkAccess::of(g, n)?.source {
        BulkSource::Pointer(pointer) => Some(pointer),
        BulkSource::Byte(_) => None,
    }
}

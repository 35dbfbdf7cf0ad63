//! Making the nodes that stand for a call of the library.

use super::library::{ByteSet, Outcome};
use crate::ir::{Access, Attr, Comparison, Copying, Edit, Make, Mode, Node, Op, Value, ops, proj};
use crate::transform::{Point, Toolkit, remove_edge};

/// Replaces a call that does not end its block.
pub fn replace_call(g: &mut Edit<'_>, call: Node, outcome: Outcome) {
    let ops::Call { memory, signature, .. } = g.unpack(call);
    let mut builder = Builder { call, memory, mode: g.context()[signature].results[0].mode };
    let value = builder.build(g, outcome);
    if let Some(result) = g.call_result(call, 0) {
        g.replace(result, value);
    }
    if let Some(after) = g.memory_output(call) {
        g.replace(after, builder.memory);
    }
}

struct Builder {
    call: Node,
    /// The memory after the nodes so far.
    memory: Node,
    /// The mode of the result.
    mode: Mode,
}

impl Builder {
    fn build(&mut self, g: &mut Edit<'_>, outcome: Outcome) -> Node {
        match outcome {
            Outcome::Number(number) => g.int(self.mode, number),
            Outcome::Moved { pointer, bytes } => g.offset(pointer, bytes as i64),
            Outcome::FirstByte(pointer) => self.byte(g, pointer, 0),
            Outcome::FirstDifference { left, right, count: 1 } => self.difference(g, left, right, 0),
            Outcome::FirstDifference { left, right, count } => self.first_difference(g, left, right, count),
            Outcome::Differ { left, right, mode, second } => {
                let mut differ = self.differ(g, left, right, mode);
                if second != 0 {
                    let left = g.offset(left, second);
                    let right = g.offset(right, second);
                    let differ_later = self.differ(g, left, right, mode);
                    differ = g.or(differ, differ_later);
                }
                g.conv(differ, self.mode, false)
            }
            Outcome::Copy { destination, source, size } => {
                let copy = Copying { size, align: 1, volatile: false };
                self.memory = g.copy_bytes(self.memory, destination, source, copy);
                destination
            }
            Outcome::Occurs { pointer, wanted, set } => {
                let occurs = is_in_set(g, wanted, set);
                let null = g.constant(Value::zero(self.mode));
                g.mux(occurs, null, pointer)
            }
            Outcome::IsDigit(character) => {
                let zero = g.int(g.mode(character), b'0'.into());
                let ten = g.int(g.mode(character), 10);
                let digit = g.sub(character, zero);
                let is_digit = g.cmp(Comparison::ULT, digit, ten);
                g.conv(is_digit, self.mode, false)
            }
            Outcome::Square(base) => g.mul(base, base),
        }
    }

    /// A chain of blocks before the call, one for each byte. Each is left as soon as its bytes differ.
    fn first_difference(&mut self, g: &mut Edit<'_>, left: Node, right: Node, count: usize) -> Node {
        let join = g.split_block(Point::Before(self.call));
        let jump = g.input(join, 0);
        let mut block = g.block(jump);
        remove_edge(g, jump);

        let result = g.new_phi(join, self.mode, &[]);
        let memory = g.new_phi(join, Mode::M, &[]);
        for offset in 0..count {
            let difference = self.difference(g.in_block(block), left, right, offset as i64);
            let to_join;
            if offset + 1 == count {
                to_join = g.new_jump(block);
            } else {
                let zero = g.int(self.mode, 0);
                let differs = g.cmp(Comparison::NE, difference, zero);
                let branch = g.create(Op::Cond, Mode::T, &[differs], Attr::None);
                to_join = g.new_proj(branch, proj::TRUE, Mode::X);
                let onwards = g.new_proj(branch, proj::FALSE, Mode::X);
                block = g.new_block(&[onwards]);
            }
            g.push_input(join, to_join);
            g.push_input(result, difference);
            g.push_input(memory, self.memory);
        }
        self.memory = memory;
        result
    }

    fn differ(&mut self, g: &mut Edit<'_>, left: Node, right: Node, mode: Mode) -> Node {
        let left = self.load(g, left, mode);
        let right = self.load(g, right, mode);
        g.cmp(Comparison::NE, left, right)
    }

    fn difference(&mut self, g: &mut Edit<'_>, left: Node, right: Node, offset: i64) -> Node {
        let left = self.byte(g, left, offset);
        let right = self.byte(g, right, offset);
        g.sub(left, right)
    }

    fn byte(&mut self, g: &mut Edit<'_>, pointer: Node, offset: i64) -> Node {
        let pointer = g.offset(pointer, offset);
        let byte = self.load(g, pointer, Mode::I8);
        g.conv(byte, self.mode, false)
    }

    fn load(&mut self, g: &mut Edit<'_>, pointer: Node, mode: Mode) -> Node {
        let (memory, value) = g.load_from(self.memory, pointer, Access { mode, align: 1, volatile: false });
        self.memory = memory;
        value
    }
}

/// Whether the low byte of `wanted` is in the set.
fn is_in_set(g: &mut Edit<'_>, wanted: Node, set: ByteSet) -> Node {
    let byte = g.conv(wanted, Mode::I8, false);
    let wide = g.conv(byte, Mode::I64, false);
    let lowest = g.int(Mode::I64, set.lowest.into());
    let place = g.sub(wide, lowest);
    let width = g.int(Mode::I64, 64);
    let is_in_range = g.cmp(Comparison::ULT, place, width);

    // Out of that range the shift gives some value, which does not matter.
    let bits = g.int(Mode::I64, set.bits.into());
    let shifted = g.shr(bits, place);
    let bit = g.conv(shifted, Mode::B, false);
    let is_member = g.and(is_in_range, bit);
    if !set.has_zero {
        return is_member;
    }
    let zero = g.int(Mode::I8, 0);
    let is_zero = g.cmp(Comparison::EQ, byte, zero);
    g.or(is_member, is_zero)
}

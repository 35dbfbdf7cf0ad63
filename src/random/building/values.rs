//! Expressions.

use super::body::{Body, Home};
use crate::ir::{
    Attr, Builtin, Comparison, Conversion, Effect, Make, Mode, Node, Op, OpaqueFlags, Promises, Value, proj,
};
use crate::random::recipe::{Expression, Leaf, Operation};

/// What a constant's number picks for a float. Small numbers stand for themselves.
const FLOATS: [f64; 16] =
    [0.0, 1.0, 2.0, -0.0, 4.0, 0.5, 0.1, f64::INFINITY, 8.0, f64::NAN, 10.0, 1e-310, 1e300, 3.0, -2.5, -1.0];

impl Body<'_, '_, '_> {
    pub(super) fn condition(&mut self, expression: &Expression) -> Node {
        self.value(expression, Mode::B)
    }

    pub(super) fn value(&mut self, expression: &Expression, mode: Mode) -> Node {
        let operands = &expression.operands;
        let natural = match expression.operation {
            Operation::Leaf(leaf) => return self.leaf(leaf, mode),
            Operation::Load(place, sort, manner) => self.load(place, self.shared.mode(sort), manner),
            Operation::LoadElement(element) => self.load_element(element),
            Operation::Compare(relation, sort) => self.compare(relation, operands, self.shared.mode(sort)),
            Operation::ComparePointers(relation, places) => self.compare_pointers(relation, places),
            Operation::Convert { from, is_signed } => {
                let operand = self.value(&operands[0], self.shared.mode(from));
                return self.convert(operand, mode, is_signed);
            }
            Operation::Reinterpret => self.reinterpret(&operands[0], mode),
            Operation::Select => {
                let selector = self.condition(&operands[0]);
                let if_false = self.value(&operands[1], mode);
                let if_true = self.value(&operands[2], mode);
                self.b.mux(selector, if_false, if_true)
            }
            ref operation if mode.is_opaque() => self.on_record(operation, operands),
            ref operation => {
                let operands: Vec<Node> = operands.iter().map(|operand| self.value(operand, mode)).collect();
                if mode.is_float() {
                    self.on_floats(operation, &operands)
                } else {
                    self.on_integers(operation, &operands)
                }
            }
        };
        self.convert(natural, mode, false)
    }

    pub(super) fn leaf(&mut self, leaf: Leaf, mode: Mode) -> Node {
        let parameters = self.function.parameters.len();
        let (value, is_signed) = match (leaf, self.innermost_loop) {
            (Leaf::Constant(number), _) => (self.constant(number, mode), false),
            (Leaf::Counter, Some(open)) => (self.b.get(open.counter), open.counting.is_signed),
            (Leaf::Counter, None) => return self.leaf(Leaf::Variable(0), mode),
            (Leaf::Variable(index), _) if !self.variables.is_empty() => (self.read_variable(index), index % 2 == 0),
            (Leaf::Variable(index) | Leaf::Parameter(index), _) if parameters > 0 => {
                let parameter = self.b.param(index % parameters);
                let is_bits = index >= 2 && mode.is_float() && self.mode_of(parameter) == Mode::I64;
                (if is_bits { self.b.bitcast(parameter, Mode::F64) } else { parameter }, index < 2)
            }
            (Leaf::Variable(index) | Leaf::Parameter(index), _) => (self.constant(index as i128, mode), false),
        };
        self.convert(value, mode, is_signed)
    }

    fn constant(&mut self, number: i128, mode: Mode) -> Node {
        let float = FLOATS[number.rem_euclid(FLOATS.len() as i128) as usize];
        match mode {
            Mode::F32 => self.b.constant(float as f32),
            Mode::F64 => self.b.constant(float),
            _ if mode.is_int() => self.b.int(mode, number),
            _ => self.b.int(Mode::I32, number),
        }
    }

    fn read_variable(&mut self, index: usize) -> Node {
        match self.variables[index % self.variables.len()] {
            Home::Register(variable) => self.b.get(variable),
            Home::Slot(address, mode) => self.b.load(address, mode),
        }
    }

    /// Any value in any mode. A float that is out of an integer's range saturates.
    pub(super) fn convert(&mut self, value: Node, to: Mode, signed: bool) -> Node {
        let from = self.mode_of(value);
        if from == to {
            value
        } else if from.is_opaque() {
            let first = self.b.make(Op::Extract, Mode::I32, &[value], Attr::Number(0));
            let last = self.b.make(Op::Extract, Mode::I16, &[value], Attr::Number(2));
            let last = self.b.conv(last, Mode::I32, false);
            let sum = self.b.add(first, last);
            self.convert(sum, to, signed)
        } else if to.is_opaque() {
            let zeros = self.b.constant(Value::zero(to));
            let field = self.convert(value, Mode::I32, signed);
            self.b.make(Op::Insert, to, &[zeros, field], Attr::Number(0))
        } else if from.is_float() && to.is_int() {
            self.b.make(Op::Conv, to, &[value], Attr::Convert(Conversion { signed, saturating: true }))
        } else {
            self.b.conv(value, to, signed)
        }
    }

    /// The value, but with any NaN replaced by one that has known bits.
    pub(super) fn with_known_bits(&mut self, value: Node) -> Node {
        if !self.mode_of(value).is_float() {
            return value;
        }
        const UNORDERED: u8 = 8;
        let is_nan = self.b.cmp(Comparison::new(UNORDERED, false), value, value);
        let all_ones = self.like(value, -1);
        self.b.mux(is_nan, value, all_ones)
    }

    fn reinterpret(&mut self, operand: &Expression, mode: Mode) -> Node {
        if mode.is_float() {
            let bits = self.value(operand, mode.as_int());
            return self.b.bitcast(bits, mode);
        }
        let float_mode = if mode == Mode::I32 { Mode::F32 } else { Mode::F64 };
        let float = self.value(operand, float_mode);
        let float = self.with_known_bits(float);
        self.b.bitcast(float, float_mode.as_int())
    }

    fn compare(&mut self, relation: usize, operands: &[Expression], mode: Mode) -> Node {
        let mode = if mode.is_opaque() { Mode::I32 } else { mode };
        let left = self.value(&operands[0], mode);
        let right = self.value(&operands[1], mode);
        let comparison = if mode.is_float() {
            // All relations but "never" and "always".
            Comparison::new(1 + (relation % 14) as u8, false)
        } else {
            Comparison::INTEGER[relation % Comparison::INTEGER.len()]
        };
        self.b.cmp(comparison, left, right)
    }

    /// The first operand, with one field replaced by the last.
    fn on_record(&mut self, operation: &Operation, operands: &[Expression]) -> Node {
        let mode = self.shared.record;
        let record = self.value(&operands[0], mode);
        let (index, field_mode) =
            if *operation == Operation::Arithmetic(Op::Add) { (0, Mode::I32) } else { (2, Mode::I16) };
        let field = self.value(&operands[operands.len() - 1], field_mode);
        self.b.make(Op::Insert, mode, &[record, field], Attr::Number(index))
    }

    fn on_floats(&mut self, operation: &Operation, operands: &[Node]) -> Node {
        match (operation, operands) {
            (Operation::Minus, &[value]) => self.b.minus(value),
            (Operation::Not, &[value]) => self.b.builtin(Builtin::FAbs, &[value]),
            (Operation::Division { .. }, &[left, right]) => self.b.div(left, right, false),
            (Operation::Arithmetic(Op::Sub | Op::Eor), &[left, right]) => self.b.sub(left, right),
            (Operation::Arithmetic(Op::Mul | Op::And), &[left, right]) => self.b.mul(left, right),
            (_, &[left, right, ..]) => self.b.add(left, right),
            _ => self.b.builtin(Builtin::Floor, operands),
        }
    }

    fn on_integers(&mut self, operation: &Operation, operands: &[Node]) -> Node {
        let mode = self.mode_of(operands[0]);
        match (operation, operands) {
            (Operation::Minus, &[value]) => self.b.minus(value),
            (Operation::Not, &[value]) => self.b.not(value),
            (Operation::ReverseBits, &[value]) => self.reverse_bits(value),
            (&Operation::Arithmetic(op), _) => self.b.make(op, mode, operands, Attr::None),
            (&Operation::Widened { op, is_signed }, &[left, right]) if mode.bits() >= 8 => {
                self.widened(op, [left, right], is_signed)
            }
            (&Operation::Shift(op), &[value, count]) => self.shift(op, value, count),
            // LLVM's text needs integers of twice the width for it, and the interpreter has none beyond 128 bits.
            (&Operation::HighProduct { is_signed }, _) if mode.bits() <= 64 => {
                self.b.make(Op::Mulh, mode, operands, Attr::Signed(is_signed))
            }
            (&Operation::Division { op, is_signed }, &[left, right]) if mode != Mode::B => {
                let divisor = self.safe_divisor(right, is_signed);
                self.divide(op, left, divisor, is_signed)
            }
            (&Operation::Builtin(builtin), _) => self.builtin(builtin, operands),
            _ => operands[0],
        }
    }

    fn widened(&mut self, op: Op, operands: [Node; 2], is_signed: bool) -> Node {
        let mode = self.mode_of(operands[0]);
        let half = Mode::int(mode.bits() / 2).expect("the mode has at least 8 bits");
        let operands = operands.map(|operand| {
            let narrow = self.b.conv(operand, half, false);
            self.b.conv(narrow, mode, is_signed)
        });
        let result = self.b.make(op, mode, &operands, Attr::None);
        let promises = match (op, is_signed) {
            (Op::Add, false) => Promises::NO_WRAP,
            (Op::Mul, false) => Promises::NO_UNSIGNED_WRAP,
            _ => Promises::NO_SIGNED_WRAP,
        };
        self.promise(result, promises);
        result
    }

    fn reverse_bits(&mut self, value: Node) -> Node {
        let operands = [self.b.address(self.shared.bit_reverse), self.convert(value, Mode::I32, false)];
        let attr = self.opaque("call i32 `(i32 `)", Effect::Pure, OpaqueFlags::empty());
        self.b.make(Op::Opaque, Mode::I32, &operands, attr)
    }

    fn builtin(&mut self, builtin: Builtin, operands: &[Node]) -> Node {
        if builtin == Builtin::Bswap && !self.mode_of(operands[0]).bits().is_multiple_of(16) {
            return operands[0];
        }
        if !builtin.reports_overflow() {
            return self.b.builtin(builtin, operands);
        }
        let memory = self.b.no_memory();
        let tuple = self.b.new_builtin(builtin, memory, operands);
        let result = self.b.project(tuple, proj::RESULT, self.mode_of(operands[0]));
        let overflows = self.b.project(tuple, proj::SECOND, Mode::B);
        self.b.mux(overflows, result, operands[0])
    }

    /// The count stays below the width, or else the shift takes it modulo the width.
    fn shift(&mut self, op: Op, value: Node, count: Node) -> Node {
        let mode = self.mode_of(value);
        let bits = mode.bits();
        let (count, modulus) = match self.b.graph().value(count) {
            Some(constant) => (self.b.int(mode, (constant.bits() % u128::from(bits)) as i128), None),
            None if bits == 16 => (count, Some(16)),
            None => (self.masked(count, (1 << bits.ilog2()) - 1), None),
        };
        self.b.make(op, mode, &[value, count], Attr::Shift(modulus))
    }

    /// A constant that cannot trap stays as it is, and anything else becomes positive.
    fn safe_divisor(&mut self, divisor: Node, is_signed: bool) -> Node {
        let mode = self.mode_of(divisor);
        match self.b.graph().value(divisor) {
            Some(constant) if !(constant.is_zero() || is_signed && constant.is_all_ones()) => divisor,
            Some(_) => self.b.int(mode, 1),
            None => {
                let positive =
                    if is_signed { self.masked(divisor, Value::greatest(mode, true).signed()) } else { divisor };
                let one = self.b.int(mode, 1);
                self.b.or(positive, one)
            }
        }
    }

    pub(super) fn divide(&mut self, op: Op, dividend: Node, divisor: Node, is_signed: bool) -> Node {
        match op {
            Op::Div => self.b.div(dividend, divisor, is_signed),
            Op::Mod => self.b.rem(dividend, divisor, is_signed),
            _ => {
                let quotient = self.b.div(dividend, divisor, is_signed);
                let remainder = self.b.rem(dividend, divisor, is_signed);
                self.b.eor(quotient, remainder)
            }
        }
    }
}

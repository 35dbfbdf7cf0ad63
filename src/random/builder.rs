//! Building the program of a recipe.
//!
//! It ends because every jump backwards spends one of a few laps, and every call one of a few levels of depth. It
//! never traps because divisors and indices are masked.

use super::recipe::{Exit, Expression, Function, Place, Statement, Test};
use crate::Result;
use crate::build::{Builder, Var};
use crate::ir::{
    Access, Attr, Builtin, Comparison, Definition, Entity, Global, Hooks, Init, Linkage, Make, Mode, Node, Op, Program,
    Signature, Type, Value, Variable, proj,
};

/// The 32-bit words of every object. An access starts up to 15 bytes and 3 words in, and has up to 16 bytes.
const WORDS: u64 = 12;
const LAPS: i32 = 3;
const DEPTH: i32 = 2;

struct Shared {
    functions: Vec<Entity>,
    signature: Signature,
    object: Type,
    /// A variable, and a constant.
    globals: [Entity; 2],
    putchar: Entity,
}

pub(super) fn build(recipes: &[Function], mut hooks: impl Hooks) -> Result<Program> {
    let mut program = Program::default();
    let object = program
        .context()
        .structure(Default::default(), &[Type::of(Mode::I32); WORDS as usize], false)
        .unwrap_or(Type::VOID);
    let mut global = |name: &str, constant| {
        let words = (1..=WORDS as i32).map(|word| Init::Scalar(word.wrapping_mul(0x1234_5679).into()));
        program.add(Global::new(
            name,
            Definition::Variable(Variable { constant, ..Variable::new(object, Init::Elements(words.collect())) }),
        ))
    };
    let globals = [global("state", false)?, global("table", true)?];
    let signature = Signature::new(&[Mode::I32, Mode::P, Mode::I64, Mode::I64], &[Mode::I64]);
    let definition = Definition::Function(program.context().signature(&signature));
    let declare = |index| {
        program
            .add(Global { linkage: Linkage::Internal, ..Global::new(format!("f{index}").as_str(), definition.clone()) })
    };
    let functions = (0..recipes.len()).map(declare).collect::<Result<_>>()?;
    let putchar = program.declare("putchar", &Signature::new(&[Mode::I32], &[Mode::I32]))?;
    let shared = Shared { functions, signature, object, globals, putchar };
    for (recipe, &function) in recipes.iter().zip(&shared.functions) {
        Builder::build(&mut program, function, &mut hooks, |b| Body::build(b, &shared, recipe))?;
    }
    let main = program.declare("main", &Signature::new(&[Mode::I64; 2], &[Mode::I64]))?;
    Builder::build(&mut program, main, hooks, |b| {
        let arguments = [b.constant(DEPTH), b.address(globals[0]), b.param(0), b.param(1)];
        let mut sum = b.call(shared.functions[0], &arguments)[0];
        for word in 0..WORDS as i64 / 2 {
            let address = b.offset(arguments[1], word * 8);
            let value = load(b, address, Mode::I64);
            sum = mix(b, sum, value);
        }
        b.ret(&[sum]);
    })?;
    Ok(program)
}

fn mode(width: u32) -> Mode {
    Mode::int(width).unwrap_or(Mode::I32)
}

fn load(b: &mut Builder<'_, '_>, address: Node, mode: Mode) -> Node {
    let load = b.effect(Op::Load, &[address], Attr::Access(Access { mode, align: 1, volatile: false }));
    b.new_proj(load, proj::RESULT, mode)
}

/// Folds every bit of a value into a 64-bit sum.
fn mix(b: &mut Builder<'_, '_>, mut sum: Node, value: Node) -> Node {
    for shift in (0..b.graph().mode(value).bits()).step_by(64) {
        let (factor, part) = (b.constant(1_000_003i64), b.shift_by(Op::Shr, value, shift));
        let (scaled, part) = (b.mul(sum, factor), b.conv(part, Mode::I64, false));
        sum = b.add(scaled, part);
    }
    sum
}

struct Body<'b, 'g, 'a> {
    b: &'b mut Builder<'g, 'a>,
    shared: &'b Shared,
    variables: Vec<(Var, Mode)>,
    pointer: Var,
    laps: Var,
    slots: [Option<Node>; 2],
    blocks: Vec<Node>,
}

impl Body<'_, '_, '_> {
    fn build(b: &mut Builder<'_, '_>, shared: &Shared, recipe: &Function) {
        b.use_rules(None);
        let initial = |(index, &width): (usize, &u32)| {
            let argument = b.param(2 + index % 2);
            let value = b.conv(argument, mode(width), index < 2);
            (b.variable(value), mode(width))
        };
        let variables = recipe.widths.iter().enumerate().map(initial).collect();
        let (pointer, laps) = (b.param(1), b.constant(LAPS));
        let (pointer, laps) = (b.variable(pointer), b.variable(laps));
        // The last block returns.
        let blocks: Vec<Node> = (0..=recipe.blocks.len()).map(|_| b.new_block()).collect();
        let prologue = b.new_block();
        b.jump(prologue);
        let mut body = Body { b, shared, variables, pointer, laps, slots: [None; 2], blocks };
        for (index, (statements, exit)) in recipe.blocks.iter().enumerate() {
            body.b.switch_to(body.blocks[index]);
            body.statements(statements);
            body.exit(index, exit);
        }
        body.b.switch_to(body.blocks[recipe.blocks.len()]);
        let sum = body.checksum();
        body.b.ret(&[sum]);

        // Only now is it known which slots are used. Until one is written, its content is not specified.
        body.b.switch_to(prologue);
        for number in (0..2).filter(|&number| body.slots[number].is_some()).collect::<Vec<_>>() {
            let operands =
                [body.object(number, false), body.b.constant(number as i8), body.b.constant(4 * WORDS as i64)];
            body.b.effect(Op::Builtin, &operands, Attr::Builtin(Builtin::MemSet));
        }
        body.b.jump(body.blocks[0]);
    }

    fn checksum(&mut self) -> Node {
        let zero = self.b.constant(0i64);
        self.variables.iter().fold(zero, |sum, &(variable, _)| {
            let value = self.b.get(variable);
            mix(self.b, sum, value)
        })
    }

    /// The address of an object. Only a Load or the source of a copy may get the constant.
    fn object(&mut self, number: usize, may_be_constant: bool) -> Node {
        match number {
            0 | 1 => match self.slots[number].and_then(|address| self.b.graph().slot(address)) {
                Some(slot) => self.b.slot_address(slot),
                None => *self.slots[number].insert(self.b.local("", self.shared.object)),
            },
            2 => self.b.param(1),
            3 => self.b.get(self.pointer),
            _ => self.b.address(self.shared.globals[usize::from(number == 5 && may_be_constant)]),
        }
    }

    fn address(&mut self, place: Place, may_be_constant: bool) -> Node {
        let object = self.object(place.object, may_be_constant);
        let field =
            self.b.make(Op::Member, Mode::P, &[object], Attr::Field(self.shared.object, u32::from(place.offset / 4)));
        let start = self.b.offset(field, (place.offset % 4).into());
        place.index.map_or(start, |variable| {
            let (index, mask) = (self.value(&Expression::Variable(variable), Mode::I32), self.b.constant(3));
            let index = self.b.and(index, mask);
            self.b.make(Op::Sel, Mode::P, &[start, index], Attr::Type(Type::of(Mode::I32)))
        })
    }

    fn test(&mut self, Test(comparison, width, [left, right]): &Test) -> Node {
        let (left, right) = (self.value(left, mode(*width)), self.value(right, mode(*width)));
        self.b.cmp(Comparison::INTEGER[*comparison], left, right)
    }

    fn value(&mut self, expression: &Expression, to: Mode) -> Node {
        let (value, signed) = match expression {
            Expression::Variable(index) => (self.b.get(self.variables[*index].0), index % 2 == 0),
            Expression::Constant(number) => (self.b.int(to, *number), false),
            Expression::Convert(width, signed, operand) => (self.value(operand, mode(*width)), *signed),
            Expression::Load(place, width) => {
                let address = self.address(*place, true);
                (load(self.b, address, mode(width.next_multiple_of(8))), place.offset % 8 == 0)
            }
            Expression::Select(test, choices) => {
                let (selector, no, yes) = (self.test(test), self.value(&choices[0], to), self.value(&choices[1], to));
                (self.b.mux(selector, no, yes), false)
            }
            Expression::Unary(op, operand) => match (op, self.value(operand, to)) {
                (0, operand) => (self.b.minus(operand), false),
                (1, operand) => (self.b.not(operand), false),
                (_, operand) => {
                    (self.b.builtin(if *op == 2 { Builtin::Popcount } else { Builtin::Clz }, &[operand]), false)
                }
            },
            Expression::Binary(op, operands) => {
                let (left, right) = (self.value(&operands[0], to), self.value(&operands[1], to));
                (self.binary(*op, left, right, to), false)
            }
        };
        self.b.conv(value, to, signed)
    }

    fn binary(&mut self, op: u8, left: Node, mut right: Node, mode: Mode) -> Node {
        let plain = [Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Eor];
        match op {
            12..15 => {
                self.b.make([Op::Shl, Op::Shr, Op::Shrs][usize::from(op - 12)], mode, &[left, right], Attr::Shift(None))
            }
            15 => self.b.make(Op::Mulh, mode, &[left, right], Attr::Signed(mode.bits().is_multiple_of(16))),
            16..22 if mode != Mode::B => {
                if self.b.graph().value(right).is_none_or(|divisor| divisor.is_zero() || divisor.is_all_ones()) {
                    let (mask, one) = (self.b.constant(!Value::signed_min(mode)), self.b.int(mode, 1));
                    right = self.b.and(right, mask);
                    right = self.b.or(right, one);
                }
                let signed = op.is_multiple_of(2);
                match op {
                    16 | 17 => self.b.div(left, right, signed),
                    18 | 19 => self.b.rem(left, right, signed),
                    _ => {
                        let (quotient, remainder) = (self.b.div(left, right, signed), self.b.rem(left, right, signed));
                        self.b.eor(quotient, remainder)
                    }
                }
            }
            _ => self.b.make(plain[usize::from(op) % plain.len()], mode, &[left, right], Attr::None),
        }
    }

    /// Builds `yes` if the selector holds, and else `no`.
    fn choose(&mut self, selector: Node, yes: impl FnOnce(&mut Self), no: impl FnOnce(&mut Self)) {
        let [if_true, if_false, join] = [(); 3].map(|()| self.b.new_block());
        self.b.branch(selector, if_true, if_false);
        self.b.switch_to(if_true);
        yes(self);
        self.b.jump(join);
        self.b.switch_to(if_false);
        no(self);
        self.b.jump(join);
        self.b.switch_to(join);
    }

    /// Whether calls may go deeper, and the depth to pass on.
    fn deeper(&mut self) -> (Node, Node) {
        let (depth, zero, one) = (self.b.param(0), self.b.constant(0), self.b.constant(1));
        (self.b.cmp(Comparison::SGT, depth, zero), self.b.sub(depth, one))
    }

    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn assign(&mut self, index: usize, value: Node) {
        let value = self.b.conv(value, self.variables[index].1, false);
        self.b.set(self.variables[index].0, value);
    }

    fn statement(&mut self, statement: &Statement) {
        match *statement {
            Statement::Assign(index, ref value) => {
                let value = self.value(value, self.variables[index].1);
                self.assign(index, value);
            }
            Statement::Store(place, width, ref value) => {
                let access = Access { mode: mode(width.next_multiple_of(8)), align: 1, volatile: false };
                let operands = [self.address(place, false), self.value(value, access.mode)];
                self.b.effect(Op::Store, &operands, Attr::Access(access));
            }
            Statement::Copy(to, from, size, fills) => {
                let (destination, source, length) =
                    (self.address(to, false), self.address(from, true), self.b.constant(i64::from(size)));
                // A slot is apart from every other object but that of the pointer variable.
                match (
                    fills,
                    to.object.min(from.object) < 2 && to.object != from.object && to.object != 3 && from.object != 3,
                ) {
                    (true, _) => {
                        let byte = self.b.constant(from.offset as i8);
                        self.b.effect(Op::Builtin, &[destination, byte, length], Attr::Builtin(Builtin::MemSet));
                    }
                    (_, true) => self.b.copy(destination, source, size.into()),
                    _ => {
                        _ = self.b.effect(Op::Builtin, &[destination, source, length], Attr::Builtin(Builtin::MemMove))
                    }
                }
            }
            Statement::Point(object) => {
                let address = self.object(object, false);
                self.b.set(self.pointer, address);
            }
            Statement::Print(ref value) => {
                let value = self.value(value, Mode::I32);
                self.b.call(self.shared.putchar, &[value]);
            }
            Statement::Call(result, callee, is_indirect, object, ref argument) => {
                let (may_call, depth) = self.deeper();
                let call = |body: &mut Self| {
                    let arguments =
                        [depth, body.object(object, false), body.value(argument, Mode::I64), body.b.param(2)];
                    let mut callee = body.b.address(body.shared.functions[callee % body.shared.functions.len()]);
                    if is_indirect {
                        let cell = body.b.local("callee", Type::of(Mode::P));
                        body.b.store(cell, callee);
                        callee = body.b.load(cell, Mode::P);
                    }
                    let value = body.b.call_pointer(callee, &body.shared.signature, &arguments)[0];
                    body.assign(result, value);
                };
                self.choose(may_call, call, |_| {});
            }
            Statement::If(ref test, ref yes, ref no) => {
                let selector = self.test(test);
                self.choose(selector, |body| body.statements(yes), |body| body.statements(no));
            }
            Statement::Count(sum, numbers, ref statements) => self.count(sum, numbers, statements),
        }
    }

    fn count(&mut self, sum: usize, [bound, step, factor]: [u8; 3], statements: &[Statement]) {
        let mode = if factor % 2 == 0 { Mode::I8 } else { Mode::I32 };
        let [zero, bound, step, factor] =
            [0, bound, step + 1, factor * 9].map(|number| self.b.int(mode, number.into()));
        let (counter, [head, body, done]) = (self.b.variable(zero), [(); 3].map(|()| self.b.new_block()));
        self.b.jump(head);
        self.b.switch_to(head);
        let now = self.b.get(counter);
        let more = self.b.cmp(Comparison::SLT, now, bound);
        self.b.branch(more, body, done);
        self.b.switch_to(body);
        self.statements(statements);
        let (product, next, old) =
            (self.b.mul(now, factor), self.b.add(now, step), self.value(&Expression::Variable(sum), mode));
        let new = self.b.add(old, product);
        self.assign(sum, new);
        self.b.set(counter, next);
        self.b.jump(head);
        self.b.switch_to(done);
    }

    /// A block that leads from block `from` to block `to`. Going backwards takes a lap, or else returns.
    fn way(&mut self, from: usize, to: usize, ways: &mut Vec<(Node, usize)>) -> Node {
        let to = to % self.blocks.len();
        if to > from { self.blocks[to] } else { ways.push_mut((self.b.new_block(), to)).0 }
    }

    fn exit(&mut self, index: usize, exit: &Exit) {
        let (last, mut backwards) = (self.blocks[self.blocks.len() - 1], Vec::new());
        match exit {
            Exit::Next => self.b.jump(self.blocks[index + 1]),
            Exit::Return => self.b.jump(last),
            Exit::TailCall(argument) => {
                let ((may_call, depth), calling) = (self.deeper(), self.b.new_block());
                self.b.branch(may_call, calling, last);
                self.b.switch_to(calling);
                let arguments = [depth, self.b.param(1), self.value(argument, Mode::I64), self.checksum()];
                let results = self.b.call(self.b.graph().entity(), &arguments);
                self.b.ret(&results);
            }
            Exit::Branch(test, yes, no) => {
                let (selector, yes, no) =
                    (self.test(test), self.way(index, *yes, &mut backwards), self.way(index, *no, &mut backwards));
                self.b.branch(selector, yes, no);
            }
            Exit::Switch(selector, targets) => {
                let (selector, mask) = (self.value(selector, Mode::I8), self.b.constant(3i8));
                let selector = self.b.and(selector, mask);
                let cases: Vec<_> =
                    (0..).zip(targets).map(|(value, &to)| (value, self.way(index, to, &mut backwards))).collect();
                self.b.switch(selector, &cases, self.blocks[index + 1]);
            }
        }
        for (block, to) in backwards {
            self.b.switch_to(block);
            let (laps, zero, one) = (self.b.get(self.laps), self.b.constant(0), self.b.constant(1));
            let (has_laps, left) = (self.b.cmp(Comparison::SGT, laps, zero), self.b.sub(laps, one));
            self.b.set(self.laps, left);
            self.b.branch(has_laps, self.blocks[to], last);
        }
    }
}

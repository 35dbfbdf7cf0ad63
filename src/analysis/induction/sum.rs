//! Linear forms: a constant plus multiples of nodes.
//!
//! A form is a true integer, which does not wrap. It stands for a value *exactly* if it is that value, and *modulo* a
//! mode if the two agree in the bits of that mode. Sums, differences and multiples keep both.

use smallvec::{SmallVec, smallvec};

use crate::ir::{Graph, Make, Mode, Node, Op, Promises, ops};

/// The most nodes that one form is expanded through.
const MOST_STEPS: usize = 24;

/// Is this an integer or pointer mode whose numbers a [`Sum`] has room for?
pub(super) fn is_countable(mode: Mode) -> bool {
    (mode.is_int() || mode.is_pointer()) && mode.bits() <= 64
}

/// The integer that the bits of a node are, read as signed or as unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Number {
    /// An integer or a pointer of at most 64 bits.
    pub node: Node,
    /// Its top bit is a sign.
    pub signed: bool,
}

/// A multiple of a [`Number`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    /// What is multiplied.
    pub number: Number,
    /// What it is multiplied by; never 0.
    pub factor: i128,
}

/// A constant plus multiples of nodes, such as `a + 4 * i - 4` for the address of `a[i - 1]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    constant: i128,
    /// Sorted by number, and each number once.
    terms: SmallVec<[Term; 2]>,
}

/// How a node is computed from its operands.
pub(super) struct Definition {
    /// It stands for the node modulo its mode.
    pub sum: Sum,
    /// It stands for the number exactly.
    pub is_exact: bool,
}

impl Number {
    pub(super) fn least(self, g: &Graph) -> i128 {
        if self.signed { -1 << (g.mode(self.node).bits() - 1) } else { 0 }
    }

    pub(super) fn greatest(self, g: &Graph) -> i128 {
        (1 << (g.mode(self.node).bits() - u32::from(self.signed))) - 1
    }

    /// Does the node promise that its true result fits its mode, in this reading?
    pub fn is_promised_to_fit(self, g: &Graph) -> bool {
        g.promises(self.node).contains(no_wrap(self.signed))
    }

    /// The node as a linear form of its operands, if it is one.
    pub(super) fn definition(self, g: &Graph) -> Option<Definition> {
        let n = self.node;
        match g.op(n) {
            Op::Conv => self.conversion(g),
            Op::Add | Op::Sub | Op::Sel | Op::Member if g.mode(n).is_pointer() => self.address(g),
            Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Minus | Op::Or => self.arithmetic(g),
            Op::Not => {
                let ops::Not { value } = g.unpack(n);
                let ones = Sum::from(self.least(g) + self.greatest(g));
                Some(Definition { sum: ones.minus(&Sum::reading(g, value, self.signed))?, is_exact: true })
            }
            _ => None,
        }
    }

    /// A form of the node's operands that stands for this number modulo `mode`.
    pub(super) fn definition_modulo(self, g: &Graph, mode: Mode) -> Option<Sum> {
        let definition = self.definition(g)?;
        (definition.is_exact || g.mode(self.node).bits() >= mode.bits()).then_some(definition.sum)
    }

    fn conversion(self, g: &Graph) -> Option<Definition> {
        let ops::Conv { value, how } = g.unpack(self.node);
        let from = g.mode(value);
        let to = g.mode(self.node);
        if !from.is_int() || !to.is_int() || !is_countable(from) {
            return None;
        }
        if from.bits() >= to.bits() {
            let is_exact = self.is_promised_to_fit(g);
            return Some(Definition { sum: Sum::reading(g, value, self.signed), is_exact });
        }
        // More is promised about signed numbers, so they are read wherever both readings agree.
        let signed = how.signed || g.promises(self.node).contains(Promises::NON_NEGATIVE);
        Some(Definition { sum: Sum::reading(g, value, signed), is_exact: self.signed || !how.signed })
    }

    fn address(self, g: &Graph) -> Option<Definition> {
        let n = self.node;
        let (pointer, offset) = if let Some((pointer, offset)) = g.pointer_and_offset(n) {
            (pointer, Sum::operand(g, offset, true)?)
        } else if let Some(ops::Sub { left, right }) = g.parts(n) {
            (left, Sum::operand(g, right, true)?.times(-1)?)
        } else if let Some(ops::Sel { pointer, index, .. }) = g.parts(n) {
            (pointer, Sum::operand(g, index, true)?.times(g.stride(n)?.into())?)
        } else {
            let ops::Member { pointer, .. } = g.unpack(n);
            (pointer, Sum::from(i128::from(g.layout_constant(n)?)))
        };
        // No object wraps round the end of the address space.
        let is_exact = !self.signed && g.op(n) != Op::Sub && g.promises(n).contains(Promises::IN_BOUNDS);
        Some(Definition { sum: Sum::reading(g, pointer, self.signed).plus(&offset)?, is_exact })
    }

    fn arithmetic(self, g: &Graph) -> Option<Definition> {
        let n = self.node;
        let promises = g.promises(n);
        let is_exact = promises.intersects(no_wrap(self.signed) | Promises::DISJOINT);
        // Without a promise, adding all ones more likely subtracts 1 than it adds a huge number.
        let operand = |n: Node| Sum::reading(g, n, self.signed || !is_exact && g.is_const(n));
        let sum = if let Some(ops::Minus { value }) = g.parts(n) {
            operand(value).times(-1)?
        } else if let Some(ops::Shl { value, count, modulus }) = g.parts(n) {
            let count = g.value(count)?.as_count(g.mode(n))?;
            if modulus.is_some_and(|modulus| count >= modulus.into()) {
                return None;
            }
            operand(value).times(1 << count)?
        } else {
            let ops::Binary { left, right } = g.unpack(n);
            match g.op(n) {
                // The difference of two pointers stays whole, so that an address has just one pointer.
                _ if g.mode(left).is_pointer() => return None,
                Op::Or if !promises.contains(Promises::DISJOINT) => return None,
                Op::Sub => operand(left).minus(&operand(right))?,
                Op::Mul => operand(left).product(&operand(right))?,
                _ => operand(left).plus(&operand(right))?,
            }
        };
        Some(Definition { sum, is_exact })
    }
}

/// `a * b + c`, unless that overflows.
pub(super) fn multiply_add(a: i128, b: i128, c: i128) -> Option<i128> {
    // Two small factors cannot overflow, and need only one instruction.
    let product = match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => i128::from(a) * i128::from(b),
        _ => a.checked_mul(b)?,
    };
    product.checked_add(c)
}

fn no_wrap(signed: bool) -> Promises {
    if signed { Promises::NO_SIGNED_WRAP } else { Promises::NO_UNSIGNED_WRAP }
}

impl From<i128> for Sum {
    fn from(constant: i128) -> Sum {
        Sum { constant, terms: SmallVec::new() }
    }
}

impl From<Number> for Sum {
    fn from(number: Number) -> Sum {
        Sum { constant: 0, terms: smallvec![Term { number, factor: 1 }] }
    }
}

impl Sum {
    /// An integer or pointer as a form that stands for it modulo its mode. It looks through sums, multiples and address
    /// arithmetic, and through the extension of a value that is promised not to wrap.
    pub fn of(g: &Graph, n: Node) -> Sum {
        let mode = g.mode(n);
        if !is_countable(mode) {
            return Sum::from(Number { node: n, signed: false });
        }
        Sum::reading(g, n, false).unfolded(g, mode)
    }

    /// The number that `n` is, exactly. A constant pointer stays a term, as the base of its address.
    pub fn reading(g: &Graph, n: Node, signed: bool) -> Sum {
        match g.value(n) {
            Some(value) if value.mode().is_int() => Sum::from(value.number(signed)),
            _ => Sum::from(Number { node: n, signed }),
        }
    }

    /// Like [`reading`](Self::reading), for a node that may be too wide.
    fn operand(g: &Graph, n: Node, signed: bool) -> Option<Sum> {
        is_countable(g.mode(n)).then(|| Sum::reading(g, n, signed))
    }

    /// The part that depends on no node.
    pub fn constant(&self) -> i128 {
        self.constant
    }

    /// The parts that do.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The value of a form that has no terms.
    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// How much `other` exceeds this form, if that is a constant.
    pub fn distance_to(&self, other: &Sum) -> Option<i64> {
        if self.terms != other.terms {
            return None;
        }
        other.constant.checked_sub(self.constant)?.try_into().ok()
    }

    /// The sum of two forms. As for all arithmetic on forms, `None` means that a factor has left the range of `i128`.
    pub fn plus(self, other: &Sum) -> Option<Sum> {
        self.plus_multiple(other, 1)
    }

    /// The difference of two forms.
    pub fn minus(self, other: &Sum) -> Option<Sum> {
        self.plus_multiple(other, -1)
    }

    /// This form plus a constant.
    pub fn offset(self, constant: i128) -> Option<Sum> {
        Some(Sum { constant: self.constant.checked_add(constant)?, ..self })
    }

    /// A multiple of the form.
    pub fn times(&self, factor: i128) -> Option<Sum> {
        Sum::default().plus_multiple(self, factor)
    }

    /// The product of two forms, if one is a constant.
    pub fn product(&self, other: &Sum) -> Option<Sum> {
        match other.as_constant() {
            Some(factor) => self.times(factor),
            None => other.times(self.as_constant()?),
        }
    }

    /// This form plus `factor` times `other`.
    pub fn plus_multiple(mut self, other: &Sum, factor: i128) -> Option<Sum> {
        if self.add_multiple(other, factor) { Some(self) } else { None }
    }

    /// The same in place. Says whether all factors have stayed in range; if not, the form is spoilt.
    fn add_multiple(&mut self, other: &Sum, factor: i128) -> bool {
        let Some(constant) = multiply_add(other.constant, factor, self.constant) else { return false };
        self.constant = constant;
        for term in &other.terms {
            let place = self.terms.iter().position(|own| own.number >= term.number).unwrap_or(self.terms.len());
            let known = self.terms.get(place).filter(|own| own.number == term.number).map(|own| own.factor);
            let Some(total) = multiply_add(term.factor, factor, known.unwrap_or(0)) else { return false };
            match (known, total) {
                (None, 0) => {}
                (None, _) => self.terms.insert(place, Term { factor: total, ..*term }),
                (Some(_), 0) => _ = self.terms.remove(place),
                (Some(_), _) => self.terms[place].factor = total,
            }
        }
        true
    }

    /// The form with `value` in the place of the number of one of its terms.
    pub(super) fn substituted(&self, term: Term, value: &Sum) -> Option<Sum> {
        let terms = self.terms.iter().copied().filter(|other| other.number != term.number).collect();
        Sum { constant: self.constant, terms }.plus_multiple(value, term.factor)
    }

    /// Replaces each number by what `meaning` gives for it, and so on for the numbers in that.
    pub(super) fn expanded(self, mut meaning: impl FnMut(Number) -> Option<Sum>) -> Sum {
        let mut sum = Sum { constant: self.constant, terms: SmallVec::from_slice(&self.terms) };
        let mut settled = SmallVec::<[Number; 4]>::new();
        for _ in 0..MOST_STEPS {
            let Some(place) = sum.terms.iter().rposition(|term| !settled.contains(&term.number)) else { break };
            let Term { number, factor } = sum.terms[place];
            let Some(value) = meaning(number) else {
                settled.push(number);
                continue;
            };
            sum.terms.remove(place);
            if !sum.add_multiple(&value, factor) {
                return self;
            }
        }
        sum
    }

    /// The same modulo `mode`, with each number that has a definition replaced by that.
    pub(super) fn unfolded(self, g: &Graph, mode: Mode) -> Sum {
        self.expanded(|number| number.definition_modulo(g, mode)).modulo(g, mode)
    }

    /// The one form that equal values modulo `mode` have: its factors are as near to 0 as can be.
    pub fn modulo(&self, g: &Graph, mode: Mode) -> Sum {
        let unused_bits = 128 - mode.bits();
        let wrapped = |factor: i128| factor << unused_bits >> unused_bits;
        let mut sum = Sum::from(wrapped(self.constant));
        for &Term { mut number, factor } in &self.terms {
            // Only an extension can tell the two readings apart. They are neighbours, so the order stays.
            number.signed &= g.mode(number.node).bits() < mode.bits();
            match sum.terms.last_mut() {
                Some(last) if last.number == number => last.factor = wrapped(last.factor.wrapping_add(factor)),
                _ => sum.terms.push(Term { number, factor: wrapped(factor) }),
            }
        }
        sum.terms.retain(|term| term.factor != 0);
        sum
    }

    /// Computes the form modulo `mode` in the current block. If that is a pointer mode, the form has one pointer,
    /// whose object the result points into.
    pub fn build(&self, g: &mut impl Make, mode: Mode) -> Node {
        let mut rest = self.modulo(g.graph(), mode);
        let is_base = |term: &Term| g.graph().mode(term.number.node) == mode && term.factor == 1;
        let base = rest.terms.iter().position(is_base).filter(|_| mode.is_pointer());
        let Some(base) = base else {
            let value = rest.build_integer(g, mode.as_int());
            return g.conv(value, mode, false);
        };
        let mut pointer = rest.terms.remove(base).number.node;
        let constant = std::mem::take(&mut rest.constant);
        if !rest.terms.is_empty() {
            let offset = rest.build_integer(g, mode.as_int());
            pointer = g.add(pointer, offset);
        }
        g.offset(pointer, constant as i64)
    }

    fn build_integer(mut self, g: &mut impl Make, mode: Mode) -> Node {
        self.terms.sort_by_key(|term| term.factor == -1);
        let mut total = None;
        for Term { number, factor } in self.terms {
            let mut value = g.conv(number.node, mode, number.signed);
            if factor.abs() != 1 {
                let factor = g.int(mode, factor);
                value = g.mul(value, factor);
            }
            total = Some(match total {
                None if factor == -1 => g.minus(value),
                None => value,
                Some(total) if factor == -1 => g.sub(total, value),
                Some(total) => g.add(total, value),
            });
        }
        match total {
            None => g.int(mode, self.constant),
            Some(total) if self.constant == 0 => total,
            Some(total) => {
                let constant = g.int(mode, self.constant);
                g.add(total, constant)
            }
        }
    }
}

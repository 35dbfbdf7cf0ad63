//! What a random program does, as a small tree.
//!
//! Every index is taken modulo what it indexes, and every value is converted to the sort that its user wants. So every
//! recipe makes a valid program without undefined behaviour, and stays so while it shrinks.

use crate::ir::{Builtin, Op};

/// What kind of value something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Int(u32),
    F32,
    F64,
    /// A struct of an `i32` and two `i16`, as one value.
    Record,
}

impl Sort {
    pub const TRUTH: Sort = Sort::Int(1);
    /// The sort of `main`'s parameters and result, and so the one that needs no conversion.
    pub const WORD: Sort = Sort::Int(64);
}

/// Something in memory. All objects have the same size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Object {
    /// A variable that other modules can see.
    Exported,
    /// A variable that they cannot see.
    Internal,
    /// A constant. What writes to it writes to the exported variable instead.
    Constant,
    Slot(usize),
    /// The slot of the innermost [`Action::Scope`].
    Scoped,
    /// What the function's pointer parameter points to.
    Passed,
    /// What the function's pointer variable points to.
    Pointed,
}

/// The number of slots that [`Object::Slot`] tells apart.
pub(super) const SLOTS: usize = 2;

/// Up to 15 bytes into an object, and perhaps up to three words further.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    pub object: Object,
    pub offset: u8,
    /// A leaf of an expression that gives the words.
    pub index: Option<Leaf>,
}

impl Place {
    pub const SIMPLEST: Place = Place { object: Object::Exported, offset: 0, index: None };
}

/// `object[counter + shift]`, with the counter of the innermost counted loop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Element {
    pub object: Object,
    /// 1, 2 or 4.
    pub bytes: u8,
    /// At most 2.
    pub shift: u8,
    /// The index is compared with the length first, and a trap follows that is never reached.
    pub is_checked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Manner {
    Plain,
    Volatile,
    /// An opaque node, on a whole `i32`.
    Atomic,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Leaf {
    /// From index 2 on, an integer is extended without its sign, and a word becomes a float by its bits.
    Parameter(usize),
    Variable(usize),
    /// The counter of the innermost counted loop.
    Counter,
    /// For a float, the number picks one of the special values.
    Constant(i128),
}

/// The operations for integers. Floats and records have a few of their own in their place.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Operation {
    Leaf(Leaf),
    Load(Place, Sort, Manner),
    LoadElement(Element),
    Minus,
    Not,
    /// Add, Sub, Mul, And, Or or Eor.
    Arithmetic(Op),
    /// Add, Sub or Mul of operands that are extended from half of the width, so that it cannot wrap.
    Widened {
        op: Op,
        is_signed: bool,
    },
    Shift(Op),
    HighProduct {
        is_signed: bool,
    },
    /// Div or Mod by a divisor that is made safe. DivMod stands for both of them on the same operands.
    Division {
        op: Op,
        is_signed: bool,
    },
    Builtin(Builtin),
    /// An opaque node without an effect.
    ReverseBits,
    /// The operands are the selector and the two choices.
    Select,
    /// The number picks the relation.
    Compare(usize, Sort),
    ComparePointers(usize, [Place; 2]),
    /// The operand is computed in this sort, and then converted.
    Convert {
        from: Sort,
        is_signed: bool,
    },
    /// The bits of an integer as a float, or the other way round.
    Reinterpret,
}

/// It is computed in the sort that its user wants, and so are its operands unless the operation has a sort of its own.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Expression {
    pub operation: Operation,
    pub operands: Vec<Expression>,
}

impl From<Leaf> for Expression {
    fn from(leaf: Leaf) -> Expression {
        Expression { operation: Operation::Leaf(leaf), operands: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LoopShape {
    /// `for (i = start; i < bound; i += step)`
    Up,
    /// `for (i = start; i <= bound; i += step)`
    UpTo,
    /// `for (i = bound; i > start; i -= step)`
    Down,
    /// `i = start; do .. while ((i += step) < bound)`
    TestedLast,
    /// It runs until the counter equals the bound, and may wrap on the way.
    UntilEqual,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Counting {
    pub shape: LoopShape,
    pub bits: u32,
    pub is_signed: bool,
    pub start: u8,
    pub step: u8,
}

/// What happens to an exception that comes out of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Handling {
    /// It goes on to the caller.
    None,
    /// The statement's body runs, and then the exception goes on.
    Cleanup,
    /// The statement's body runs instead of the assignment.
    Catch,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Calling {
    pub callee: usize,
    pub is_indirect: bool,
    /// For the callee's pointer parameter.
    pub object: Object,
    pub handling: Handling,
}

/// The comment of each says what it does with the statement's `value` and `other`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    /// Yields the value.
    Compute,
    /// Prints the value with `putchar`.
    Print,
    Store(Place, Manner),
    StoreElement(Element),
    /// Yields a number that depends on each of the words that an [`Element`] can be.
    Checksum(Object),
    Copy {
        to: Place,
        from: Place,
        size: u8,
    },
    /// Fills with the value. If it is volatile, it is an opaque node.
    Fill {
        to: Place,
        size: u8,
        is_volatile: bool,
    },
    /// Sets the function's pointer variable.
    Point(Object),
    /// Passes the value and the other in turn, and yields the result.
    Call(Calling),
    /// Unwinds if the value holds. In `main` it does nothing.
    Throw,
    /// Runs the body if the value holds, and else the alternative.
    If,
    /// Runs the body a few times. The low bits of the value say how often.
    Loop(Counting),
    /// Leaves the innermost counted loop if the value holds.
    Break,
    /// Starts its next round if the value holds.
    Continue,
    /// Runs the body during the lifetime of a slot.
    Scope,
    /// Yields the quotient or remainder of the value and the other, but only if that does not trap.
    GuardedDivision {
        op: Op,
        is_signed: bool,
    },
    /// Yields one more than the value, in a wider mode, but only if that does not wrap. Then it shows the same sum
    /// without the test.
    GuardedStep {
        is_signed: bool,
    },
    /// Makes a pointer that is null unless the value holds, and yields what it points to if it is not.
    GuardedLoad(Place),
    /// Yields the object's word whose index is the value, if there is one.
    CheckedIndex(Object),
    /// Traps unless a fact about the value holds, which it always does.
    Assert,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Statement {
    pub action: Action,
    /// The sort in which it computes.
    pub sort: Sort,
    pub value: Expression,
    pub other: Expression,
    /// The variable for what it yields. Without one, that is shown to the world by a volatile Store.
    pub target: Option<usize>,
    pub body: Vec<Statement>,
    pub alternative: Vec<Statement>,
}

impl Statement {
    pub fn new(action: Action, sort: Sort, value: Expression) -> Statement {
        let other = Leaf::Parameter(1).into();
        Statement { action, sort, value, other, target: None, body: Vec::new(), alternative: Vec::new() }
    }
}

/// A block's number may lead backwards. That spends one of a few laps, so the program ends.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Exit {
    Next,
    /// Returns what a call of the function itself returns.
    TailCall,
    Branch([usize; 2]),
    Switch(Vec<usize>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Block {
    pub statements: Vec<Statement>,
    pub exit: Exit,
    /// The selector or the argument of the exit.
    pub value: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Variable {
    pub sort: Sort,
    /// It lives in a slot, as in unoptimised C.
    pub is_in_memory: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Function {
    pub parameters: Vec<Sort>,
    pub takes_pointer: bool,
    pub is_exported: bool,
    pub is_never_inlined: bool,
    /// Each starts with the value of a parameter.
    pub variables: Vec<Variable>,
    pub blocks: Vec<Block>,
    /// What runs after the blocks.
    pub ending: Vec<Statement>,
    pub result_sort: Sort,
    pub result: Expression,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Recipe {
    /// The first is `main`, which nothing calls.
    pub functions: Vec<Function>,
    /// Functions may call any other, and take a parameter that limits the depth. Otherwise they call only later ones.
    pub is_recursive: bool,
    /// Nodes and loops promise what is true of them by construction.
    pub makes_promises: bool,
    /// The variables and declarations that nothing uses stay in the program.
    pub has_unused_entities: bool,
    /// `main` is called with each pair in turn. There is at least one.
    pub calls: Vec<[i64; 2]>,
}

impl Function {
    /// All its statements, the nested ones too.
    pub fn statements(&self) -> Vec<&Statement> {
        let mut all: Vec<&Statement> = self.blocks.iter().flat_map(|block| &block.statements).collect();
        all.extend(&self.ending);
        let mut next = 0;
        while let Some(&statement) = all.get(next) {
            all.extend(&statement.body);
            all.extend(&statement.alternative);
            next += 1;
        }
        all
    }

    /// All its expressions, the nested ones too.
    pub fn expressions(&self) -> Vec<&Expression> {
        let mut all: Vec<&Expression> = self.blocks.iter().map(|block| &block.value).collect();
        all.push(&self.result);
        for statement in self.statements() {
            all.extend([&statement.value, &statement.other]);
        }
        let mut next = 0;
        while let Some(&expression) = all.get(next) {
            all.extend(&expression.operands);
            next += 1;
        }
        all
    }

    /// The objects that it names.
    pub fn objects(&self) -> Vec<Object> {
        let mut objects = Vec::new();
        for statement in self.statements() {
            match statement.action {
                Action::Store(to, _) | Action::Fill { to, .. } | Action::GuardedLoad(to) => objects.push(to.object),
                Action::Copy { to, from, .. } => objects.extend([to.object, from.object]),
                Action::Point(object) | Action::CheckedIndex(object) | Action::Checksum(object) => objects.push(object),
                Action::StoreElement(element) => objects.push(element.object),
                Action::Call(calling) => objects.push(calling.object),
                _ => {}
            }
        }
        for expression in self.expressions() {
            match expression.operation {
                Operation::Load(place, ..) => objects.push(place.object),
                Operation::LoadElement(element) => objects.push(element.object),
                Operation::ComparePointers(_, places) => objects.extend(places.map(|place| place.object)),
                _ => {}
            }
        }
        objects
    }
}

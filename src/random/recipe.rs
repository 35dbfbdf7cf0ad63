//! What a random function does. Every index is taken modulo what it indexes, so every recipe is valid, and stays so
//! while it shrinks.

use proptest::collection::vec;
use proptest::prelude::*;

/// The integer variables of a function.
pub(super) const VARIABLES: usize = 4;

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Variable(usize),
    Constant(i128),
    Unary(u8, Box<Expression>),
    Binary(u8, Box<[Expression; 2]>),
    Select(Box<Test>, Box<[Expression; 2]>),
    /// Computed in this width, and then converted, with the sign or without.
    Convert(u32, bool, Box<Expression>),
    /// A Load of so many bits.
    Load(Place, u32),
}

/// A comparison in some width.
#[derive(Clone, Debug)]
pub(super) struct Test(pub usize, pub u32, pub [Expression; 2]);

/// Some bytes into an object: a constant distance, and perhaps one from a variable.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub object: usize,
    pub offset: u8,
    pub index: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum Statement {
    Assign(usize, Expression),
    Store(Place, u32, Expression),
    /// Copies so many bytes, or with the flag fills them.
    Copy(Place, Place, u8, bool),
    /// Points the function's pointer variable at an object.
    Point(usize),
    Print(Expression),
    /// The variable for the result, the callee, whether the call goes through memory, the object passed, an argument.
    Call(usize, usize, bool, usize, Expression),
    /// A loop that counts up to a bound by a step, and adds its counter times a factor to a variable.
    Count(usize, [u8; 3], Vec<Statement>),
    If(Test, Vec<Statement>, Vec<Statement>),
}

#[derive(Clone, Debug)]
pub(super) enum Exit {
    Next,
    Return,
    /// Returns what a call of the function itself returns.
    TailCall(Expression),
    Branch(Test, usize, usize),
    Switch(Expression, Vec<usize>),
}

#[derive(Clone, Debug)]
pub(super) struct Function {
    pub widths: [u32; VARIABLES],
    pub blocks: Vec<(Vec<Statement>, Exit)>,
}

pub(super) fn number() -> impl Strategy<Value = i128> + Clone {
    let near_a_power = (0..128u32, -1..=1i128).prop_map(|(power, by)| (1i128 << power).wrapping_add(by));
    prop_oneof![3 => 0..3i128, 2 => -9..17i128, 2 => near_a_power, 1 => any::<i128>()]
}

fn width() -> impl Strategy<Value = u32> + Clone {
    prop_oneof![6 => proptest::sample::select(&[32, 8, 64, 16, 1, 128][..]), 1 => 1..=128u32]
}

fn place() -> impl Strategy<Value = Place> + Clone {
    let offset = prop_oneof![4 => (0..3u8).prop_map(|words| words * 4), 1 => 0..16u8];
    (0..6usize, offset, proptest::option::weighted(0.1, 0..VARIABLES)).prop_map(|(object, offset, index)| Place {
        object,
        offset,
        index,
    })
}

fn test_of(operand: BoxedStrategy<Expression>) -> impl Strategy<Value = Test> + Clone {
    (0..10usize, width(), [operand.clone(), operand])
        .prop_map(|(comparison, width, operands)| Test(comparison, width, operands))
}

fn expression() -> BoxedStrategy<Expression> {
    let leaf = prop_oneof![
        4 => (0..VARIABLES).prop_map(Expression::Variable),
        3 => number().prop_map(Expression::Constant),
        2 => (place(), width()).prop_map(|(place, width)| Expression::Load(place, width)),
    ];
    let grow = |inner: BoxedStrategy<Expression>| {
        let pair = [inner.clone(), inner.clone()].prop_map(Box::new);
        prop_oneof![
            8 => (0..24u8, pair.clone()).prop_map(|(op, operands)| Expression::Binary(op, operands)),
            1 => (0..4u8, inner.clone()).prop_map(|(op, operand)| Expression::Unary(op, operand.into())),
            1 => (test_of(inner.clone()), pair).prop_map(|(test, choices)| Expression::Select(test.into(), choices)),
            1 => (width(), any::<bool>(), inner).prop_map(|(width, signed, operand)| Expression::Convert(width, signed, operand.into())),
        ]
    };
    leaf.prop_recursive(3, 8, 2, grow).boxed()
}

fn statement() -> impl Strategy<Value = Statement> {
    let simple = prop_oneof![
        6 => (0..VARIABLES, expression()).prop_map(|(variable, value)| Statement::Assign(variable, value)),
        5 => (place(), width(), expression()).prop_map(|(place, width, value)| Statement::Store(place, width, value)),
        1 => (place(), place(), 1..=16u8, any::<bool>()).prop_map(|(to, from, size, fills)| Statement::Copy(to, from, size, fills)),
        1 => (0..6usize).prop_map(Statement::Point),
        1 => expression().prop_map(Statement::Print),
        2 => (0..VARIABLES, 0..3usize, proptest::bool::weighted(0.2), 0..6usize, expression())
            .prop_map(|(result, callee, is_indirect, object, argument)| Statement::Call(result, callee, is_indirect, object, argument)),
    ];
    simple.prop_recursive(2, 6, 3, |inner| {
        prop_oneof![
            1 => (0..VARIABLES, [0..4u8, 0..3, 0..12], vec(inner.clone(), 0..3)).prop_map(|(sum, numbers, body)| Statement::Count(sum, numbers, body)),
            2 => (test_of(expression()), vec(inner.clone(), 0..3), vec(inner, 0..2)).prop_map(|(test, yes, no)| Statement::If(test, yes, no)),
        ]
    })
}

pub(super) fn function() -> impl Strategy<Value = Function> {
    let exit = prop_oneof![
        3 => Just(Exit::Next),
        1 => Just(Exit::Return),
        1 => expression().prop_map(Exit::TailCall),
        5 => (test_of(expression()), 0..8usize, 0..8usize).prop_map(|(test, yes, no)| Exit::Branch(test, yes, no)),
        2 => (expression(), vec(0..8usize, 1..5)).prop_map(|(selector, targets)| Exit::Switch(selector, targets)),
    ];
    ([width(), width(), width(), width()], vec((vec(statement(), 0..4), exit), 1..7))
        .prop_map(|(widths, blocks)| Function { widths, blocks })
}

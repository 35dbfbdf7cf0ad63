//! Building and optimising the same generated functions through our API and through Cranelift's:
//! `cargo bench --bench cranelift --features bench-cranelift`.
//!
//! A function is a row of loops over eight variables, each loop with a diamond inside. Both sides construct SSA, fold,
//! apply their rules, number values and place code, on one thread. Our builder always verifies, so Cranelift is measured
//! with its verifier, which is its default, and without.

use std::fmt;

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{self as cl, InstBuilder, condcodes::IntCC, types::I64};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use irscope::prelude::*;

const VARIABLES: usize = 8;

#[derive(Clone, Copy)]
struct Size {
    functions: usize,
    loops: usize,
}

const SIZES: [Size; 3] =
    [Size { functions: 1000, loops: 1 }, Size { functions: 100, loops: 20 }, Size { functions: 2, loops: 1000 }];

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {}", self.functions, self.loops)
    }
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    divan::Divan::default().sample_count(20).config_with_args().main();
}

/// What the generator needs of either builder. Variables go by their numbers.
trait Frontend {
    type Block: Copy;
    type Value: Copy;

    fn new_block(&mut self) -> Self::Block;
    fn switch_to(&mut self, block: Self::Block);
    fn seal(&mut self, block: Self::Block);
    fn get(&mut self, variable: usize) -> Self::Value;
    fn set(&mut self, variable: usize, value: Self::Value);
    fn constant(&mut self, number: i64) -> Self::Value;
    fn binary(&mut self, op: Op, left: Self::Value, right: Self::Value) -> Self::Value;
    fn jump(&mut self, target: Self::Block);
    fn branch_if_less(&mut self, left: Self::Value, right: Self::Value, yes: Self::Block, no: Self::Block);
    fn ret(&mut self, results: &[Self::Value]);
}

/// Builds the loops, and returns all variables.
fn generate(b: &mut impl Frontend, loops: usize) {
    for number in 0..loops {
        generate_loop(b, number);
    }
    let results: [_; VARIABLES] = std::array::from_fn(|variable| b.get(variable));
    b.ret(&results);
}

fn generate_loop(b: &mut impl Frontend, number: usize) {
    let [head, left, right, join, done] = std::array::from_fn(|_| b.new_block());
    b.jump(head);
    for (place, block) in [head, left, right, join].into_iter().enumerate() {
        b.switch_to(block);
        if place > 0 {
            b.seal(block);
        }
        generate_statements(b, number * 4 + place);
        let tested = b.get(place);
        let limit = b.get(VARIABLES - 1);
        match place {
            0 => b.branch_if_less(tested, limit, left, right),
            3 => b.branch_if_less(tested, limit, head, done),
            _ => b.jump(join),
        }
    }
    b.seal(head);
    b.seal(done);
    b.switch_to(done);
}

/// Sets each variable from a variable, and a second variable or a constant. The choices depend on `seed` alone.
fn generate_statements(b: &mut impl Frontend, seed: usize) {
    for target in 0..VARIABLES {
        let bits = (seed * VARIABLES + target + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        let op = [Op::Add, Op::Sub, Op::Mul, Op::Eor][(bits >> 8) % 4];
        let left = b.get((bits >> 16) % VARIABLES);
        let right = if bits & 1 == 0 { b.get((bits >> 1) % VARIABLES) } else { b.constant((bits >> 1) as i64 % 9) };
        let value = b.binary(op, left, right);
        b.set(target, value);
    }
}

struct Ours<'b, 'g, 'a> {
    b: &'b mut Builder<'g, 'a>,
    variables: [irscope::build::Var; VARIABLES],
}

impl<'b, 'g, 'a> Ours<'b, 'g, 'a> {
    fn new(b: &'b mut Builder<'g, 'a>) -> Self {
        let variables = std::array::from_fn(|index| {
            let argument = b.param(index);
            b.variable(argument)
        });
        Ours { b, variables }
    }
}

impl Frontend for Ours<'_, '_, '_> {
    type Block = Node;
    type Value = Node;

    fn new_block(&mut self) -> Node {
        self.b.new_block()
    }

    fn switch_to(&mut self, block: Node) {
        self.b.switch_to(block);
    }

    fn seal(&mut self, block: Node) {
        self.b.seal(block);
    }

    fn get(&mut self, variable: usize) -> Node {
        self.b.get(self.variables[variable])
    }

    fn set(&mut self, variable: usize, value: Node) {
        self.b.set(self.variables[variable], value);
    }

    fn constant(&mut self, number: i64) -> Node {
        self.b.constant(number)
    }

    fn binary(&mut self, op: Op, left: Node, right: Node) -> Node {
        self.b.make(op, Mode::I64, &[left, right], Attr::None)
    }

    fn jump(&mut self, target: Node) {
        self.b.jump(target);
    }

    fn branch_if_less(&mut self, left: Node, right: Node, yes: Node, no: Node) {
        let test = self.b.cmp(Comparison::SLT, left, right);
        self.b.branch(test, yes, no);
    }

    fn ret(&mut self, results: &[Node]) {
        self.b.ret(results);
    }
}

struct Theirs<'f> {
    b: FunctionBuilder<'f>,
    variables: [cranelift_frontend::Variable; VARIABLES],
}

impl<'f> Theirs<'f> {
    fn new(mut b: FunctionBuilder<'f>) -> Self {
        let entry = b.create_block();
        b.append_block_params_for_function_params(entry);
        b.switch_to_block(entry);
        b.seal_block(entry);
        let variables = std::array::from_fn(|index| {
            let variable = b.declare_var(I64);
            b.def_var(variable, b.block_params(entry)[index]);
            variable
        });
        Theirs { b, variables }
    }
}

impl Frontend for Theirs<'_> {
    type Block = cl::Block;
    type Value = cl::Value;

    fn new_block(&mut self) -> cl::Block {
        self.b.create_block()
    }

    fn switch_to(&mut self, block: cl::Block) {
        self.b.switch_to_block(block);
    }

    fn seal(&mut self, block: cl::Block) {
        self.b.seal_block(block);
    }

    fn get(&mut self, variable: usize) -> cl::Value {
        self.b.use_var(self.variables[variable])
    }

    fn set(&mut self, variable: usize, value: cl::Value) {
        self.b.def_var(self.variables[variable], value);
    }

    fn constant(&mut self, number: i64) -> cl::Value {
        self.b.ins().iconst(I64, number)
    }

    fn binary(&mut self, op: Op, left: cl::Value, right: cl::Value) -> cl::Value {
        match op {
            Op::Add => self.b.ins().iadd(left, right),
            Op::Sub => self.b.ins().isub(left, right),
            Op::Mul => self.b.ins().imul(left, right),
            _ => self.b.ins().bxor(left, right),
        }
    }

    fn jump(&mut self, target: cl::Block) {
        self.b.ins().jump(target, &[]);
    }

    fn branch_if_less(&mut self, left: cl::Value, right: cl::Value, yes: cl::Block, no: cl::Block) {
        let test = self.b.ins().icmp(IntCC::SignedLessThan, left, right);
        self.b.ins().brif(test, yes, &[], no, &[]);
    }

    fn ret(&mut self, results: &[cl::Value]) {
        self.b.ins().return_(results);
    }
}

#[divan::bench(args = SIZES)]
fn irscope(size: Size) {
    let mut program = Program::default();
    let signature = Signature::new(&[Mode::I64; VARIABLES], &[Mode::I64; VARIABLES]);
    for index in 0..size.functions {
        let f = program.declare(&format!("f{index}"), &signature).unwrap();
        Builder::build(&mut program, f, (), |b| generate(&mut Ours::new(b), size.loops)).unwrap();
    }
    let pipeline: Pipeline = "gvn,place".parse().unwrap();
    pipeline.run(&mut program, ()).unwrap();
}

#[divan::bench(consts = [true, false], args = SIZES)]
fn cranelift<const VERIFIES: bool>(bencher: divan::Bencher, size: Size) {
    let mut flags = settings::builder();
    flags.set("opt_level", "speed").unwrap();
    flags.set("enable_verifier", &VERIFIES.to_string()).unwrap();
    let isa = cranelift_native::builder().unwrap().finish(settings::Flags::new(flags)).unwrap();
    let mut context = cranelift_codegen::Context::new();
    let mut scratch = FunctionBuilderContext::new();
    bencher.bench_local(|| {
        for _ in 0..size.functions {
            context.clear();
            context.func.signature.params = vec![cl::AbiParam::new(I64); VARIABLES];
            context.func.signature.returns = vec![cl::AbiParam::new(I64); VARIABLES];
            let mut theirs = Theirs::new(FunctionBuilder::new(&mut context.func, &mut scratch));
            generate(&mut theirs, size.loops);
            theirs.b.finalize(isa.frontend_config());
            context.optimize(&*isa, &mut ControlPlane::default()).unwrap();
        }
    });
}

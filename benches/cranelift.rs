//! Building and optimising the same generated functions through our API and through Cranelift's:
//! `cargo bench --bench cranelift --features bench-cranelift`.
//!
//! A function is a row of loops over eight variables, each loop with a diamond inside. Both sides construct SSA, fold,
//! apply their rules, number values and place code, on one thread. Our builder always verifies, so Cranelift is measured
//! with its verifier, which is its default, and without.

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{self as cl, InstBuilder, condcodes::IntCC, types::I64};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use irscope::prelude::*;

const VARIABLES: usize = 8;
/// So many functions of so many loops.
const SIZES: [(usize, usize); 3] = [(1000, 1), (100, 20), (2, 1000)];

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    divan::Divan::default().sample_count(20).config_with_args().main();
}

/// The statements of one block: the variable that is set, the op, a variable, and a variable or else a constant.
fn statements(block: usize) -> impl Iterator<Item = (usize, usize, usize, Result<usize, i64>)> {
    (0..8).map(move |index| {
        let bits = (block * 8 + index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        let right = if bits & 1 == 0 { Ok((bits >> 1) % VARIABLES) } else { Err((bits >> 1) as i64 % 9) };
        (index, (bits >> 8) % 4, (bits >> 16) % VARIABLES, right)
    })
}

/// Builds the loops with either builder, given how it makes a block, an operation and a branch.
macro_rules! loops {
    ($count:expr, $b:ident, $vars:ident, $new_block:ident, $switch:ident, $seal:ident, $get:ident, $set:ident, $constant:expr, $binary:expr, $jump:expr, $branch:expr) => {
        for number in 0..$count {
            let [head, left, right, join, done] = [(); 5].map(|()| $b.$new_block());
            $jump($b, head);
            for (place, block) in [head, left, right, join].into_iter().enumerate() {
                $b.$switch(block);
                if block != head {
                    $b.$seal(block);
                }
                for (target, op, x, y) in statements(number * 4 + place) {
                    let (x, y) = (
                        $b.$get($vars[x]),
                        match y {
                            Ok(y) => $b.$get($vars[y]),
                            Err(constant) => $constant($b, constant),
                        },
                    );
                    let value = $binary($b, op, x, y);
                    $b.$set($vars[target], value);
                }
                let (x, y) = ($b.$get($vars[place]), $b.$get($vars[7]));
                match place {
                    0 => $branch($b, x, y, left, right),
                    3 => $branch($b, x, y, head, done),
                    _ => $jump($b, join),
                }
            }
            $b.$seal(head);
            $b.$seal(done);
            $b.$switch(done);
        }
    };
}

#[divan::bench(args = SIZES.map(|size| format!("{} x {}", size.0, size.1)))]
fn irscope(size: &str) {
    let (functions, count) = parse(size);
    let (mut program, signature) =
        (Program::default(), Signature::new(&[Mode::I64; VARIABLES], &[Mode::I64; VARIABLES]));
    for index in 0..functions {
        let f = program.declare(&format!("f{index}"), &signature).unwrap();
        let body = |b: &mut Builder| {
            let vars: [_; VARIABLES] = std::array::from_fn(|index| {
                let argument = b.param(index);
                b.variable(argument)
            });
            let binary = |b: &mut Builder, op: usize, x, y| {
                b.make([Op::Add, Op::Sub, Op::Mul, Op::Eor][op], Mode::I64, &[x, y], Attr::None)
            };
            let branch = |b: &mut Builder, x, y, yes, no| {
                let test = b.cmp(Comparison::SLT, x, y);
                b.branch(test, yes, no);
            };
            loops!(
                count,
                b,
                vars,
                new_block,
                switch_to,
                seal,
                get,
                set,
                Builder::constant,
                binary,
                Builder::jump,
                branch
            );
            let results = vars.map(|var| b.get(var));
            b.ret(&results);
        };
        Builder::build(&mut program, f, (), body).unwrap();
    }
    "gvn,place".parse::<Pipeline>().unwrap().run(&mut program, ()).unwrap();
}

#[divan::bench(consts = [true, false], args = SIZES.map(|size| format!("{} x {}", size.0, size.1)))]
fn cranelift<const VERIFIES: bool>(bencher: divan::Bencher, size: &str) {
    let ((functions, count), mut flags) = (parse(size), settings::builder());
    flags.set("opt_level", "speed").unwrap();
    flags.set("enable_verifier", &VERIFIES.to_string()).unwrap();
    let isa = cranelift_native::builder().unwrap().finish(settings::Flags::new(flags)).unwrap();
    let (mut context, mut scratch) = (cranelift_codegen::Context::new(), FunctionBuilderContext::new());
    bencher.bench_local(|| {
        for _ in 0..functions {
            context.clear();
            context.func.signature.params = vec![cl::AbiParam::new(I64); VARIABLES];
            context.func.signature.returns = vec![cl::AbiParam::new(I64); VARIABLES];
            let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
            let (b, vars) = (&mut builder, std::array::from_fn::<_, VARIABLES, _>(|_| ()));
            let (entry, vars) = (b.create_block(), vars.map(|()| b.declare_var(I64)));
            b.append_block_params_for_function_params(entry);
            b.switch_to_block(entry);
            b.seal_block(entry);
            (0..VARIABLES).for_each(|index| b.def_var(vars[index], b.block_params(entry)[index]));
            let constant = |b: &mut FunctionBuilder, value: i64| b.ins().iconst(I64, value);
            let binary = |b: &mut FunctionBuilder, op: usize, x, y| match op {
                0 => b.ins().iadd(x, y),
                1 => b.ins().isub(x, y),
                2 => b.ins().imul(x, y),
                _ => b.ins().bxor(x, y),
            };
            let jump = |b: &mut FunctionBuilder, target| _ = b.ins().jump(target, &[]);
            let branch = |b: &mut FunctionBuilder, x, y, yes, no| {
                let test = b.ins().icmp(IntCC::SignedLessThan, x, y);
                b.ins().brif(test, yes, &[], no, &[]);
            };
            loops!(
                count,
                b,
                vars,
                create_block,
                switch_to_block,
                seal_block,
                use_var,
                def_var,
                constant,
                binary,
                jump,
                branch
            );
            let results = vars.map(|var| b.use_var(var));
            b.ins().return_(&results);
            builder.finalize(isa.frontend_config());
            context.optimize(&*isa, &mut ControlPlane::default()).unwrap();
        }
    });
}

fn parse(size: &str) -> (usize, usize) {
    size.split_once(" x ").map(|(functions, loops)| (functions.parse().unwrap(), loops.parse().unwrap())).unwrap()
}

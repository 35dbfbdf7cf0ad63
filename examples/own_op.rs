//! Registers an op, counts it, interprets it, and lowers it.

use irscope::ir::{OpFlags, OpInfo, Rewrite};
use irscope::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut program, mut stats) = (Program::default(), Stats::default());
    let nand = OpInfo::new("Nand", 2, OpFlags::PURE | OpFlags::COMMUTATIVE).evaluated_by(|_, _, x| !(x[0] & x[1]));
    let nand = program.register_op(nand, &mut stats)?;

    let f = program.declare("f", &Signature::new(&[Mode::I8; 2], &[Mode::I8]))?;
    Builder::build(&mut program, f, &mut stats, |b| {
        let operands = [b.param(0), b.param(1)];
        let result = b.make(nand, Mode::I8, &operands, Attr::None);
        b.ret(&[result]);
    })?;
    let run = |program: &Program| Interpreter::new(program).call(f, &[12i8.into(), 10i8.into()]);
    assert_eq!((stats.report(&program).total.alive["Nand"], run(&program)?), (1, vec![(!8i8).into()]));

    let lower_nand = Pass::new("lower-nand", move |g| {
        for n in g.walk_op(nand) {
            g.rewrite(Rewrite::new("nand-is-not-and", Kind::Lowered, ""), n, |g| {
                let both = g.and(g.input(n, 0), g.input(n, 1));
                let result = g.not(both);
                g.replace(n, result);
            });
        }
    });
    Pipeline::from(lower_nand).run(&mut program, &mut stats)?;
    assert_eq!((stats.report(&program).total.replaced["Nand"], run(&program)?), (1, vec![(!8i8).into()]));
    program.free_op(nand, &mut stats)?;
    Ok(irscope::format::llvm::write(&program, std::io::stdout())?)
}

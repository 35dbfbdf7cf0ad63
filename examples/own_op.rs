//! Defines an op, finds it with one rule, counts and interprets it, and lowers it with another rule.

use irscope::prelude::*;

op! {
    /// The complement of a bitwise and.
    Nand(left, right) PURE COMMUTATIVE => !(left & right);
}

rules! { FINDING for Int:
    "find-nand": Or(Not(x), Not(y)) => Nand(x, y);
}

rules! { LOWERING for Int:
    "lower-nand": Nand(x, y) => Not(And(x, y));
}

const PROGRAM: &str = "
    define i8 @f(i8 %x, i8 %y) {
      %not_x = xor i8 %x, -1
      %not_y = xor i8 %y, -1
      %result = or i8 %not_x, %not_y
      ret i8 %result
    }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    check_rules(FINDING);
    check_rules(LOWERING);

    let mut stats = Stats::default();
    let mut program = Format::Llvm.read("f.ll", PROGRAM, &mut stats)?;
    let nand = program.register_op(Nand::info(), &mut stats)?;
    Pipeline::light().with_rules(FINDING).run(&mut program, &mut stats)?;
    assert_eq!(stats.report(&program).total.alive["Nand"], 1);

    // The op has a view, as the built-in ones do.
    let g = program.function("f")?;
    let Nand { left, right, .. } = g.unpack(g.nodes_of(nand)[0]);
    assert_eq!([g.parameter(left), g.parameter(right)], [Some(0), Some(1)]);
    assert_eq!(Interpreter::new(&program).call(g.entity(), &[12i8.into(), 10i8.into()])?, [(!8i8).into()]);

    // LLVM has no such instruction, so the op must be gone before the program is written.
    Pipeline::light().with_rules(LOWERING).run(&mut program, &mut stats)?;
    assert_eq!(stats.report(&program).total.replaced["Nand"], 1);
    program.free_op(nand, &mut stats)?;
    irscope::format::llvm::write(&program, std::io::stdout())?;
    Ok(())
}

//! A rule is its equation. Its name is its counter, its trace entry and its off switch.

use irscope::prelude::*;

rules! { MY_RULES for Int:
    /// The Or counts each set bit once; the And adds the shared bits a second time.
    "and-plus-or": Add(And(x, y), Or(x, y)) => Add(x, y);
    /// Both sides wrap alike, so this holds for signed integers too.
    "mul-pow2": Mul(x, Const(c)) if let Some(k) = c.exact_log2() => Shl(x, Const(k));
}

const PROGRAM: &str = "
    define i32 @f(i32 %x, i32 %y) {
      %either = or i32 %y, %x
      %both = and i32 %x, %y
      %sum = add i32 %either, %both
      %result = mul i32 8, %sum
      ret i32 %result
    }";

fn main() -> irscope::Result<()> {
    check_rules(MY_RULES);

    let mut program = Format::Llvm.read("f.ll", PROGRAM, ())?;
    let mut stats = Stats::default();
    Pipeline::light().with_rules(MY_RULES).run(&mut program, &mut stats)?;
    assert_eq!(stats.report(&program).rules().largest(), [("and-plus-or", 1), ("mul-pow2", 1)]);
    irscope::format::llvm::write(&program, std::io::stdout())
}

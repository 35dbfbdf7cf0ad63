//! Builds a function from variables, runs it, and reads its statistics.

use irscope::prelude::*;

/// `product = 1; for (counter = n; counter > 1; counter--) product *= counter; return product;`
fn factorial(b: &mut Builder) {
    let n = b.param(0);
    let one = b.constant(1i64);
    let counter = b.variable(n);
    let product = b.variable(one);
    let head = b.new_block();
    let body = b.new_block();
    let done = b.new_block();
    b.jump(head);

    b.switch_to(head);
    let now = b.get(counter);
    let more = b.cmp(Comparison::SGT, now, one);
    b.branch(more, body, done);

    b.switch_to(body);
    let so_far = b.get(product);
    let larger = b.mul(so_far, now);
    b.set(product, larger);
    let next = b.sub(now, one);
    b.set(counter, next);
    b.jump(head);

    b.switch_to(done);
    let result = b.get(product);
    b.ret(&[result]);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut program = Program::default();
    let mut stats = Stats::default();
    let function = program.declare("factorial", &Signature::new(&[Mode::I64], &[Mode::I64]))?;
    Builder::build(&mut program, function, &mut stats, factorial)?;

    assert_eq!(Interpreter::new(&program).call(function, &[10i64.into()])?, [3_628_800i64.into()]);
    let report = stats.report(&program);
    assert_eq!(report.total.alive["Phi"], 2);
    println!("{}\n{report}", irscope::format::text::to_string(&program));
    Ok(())
}

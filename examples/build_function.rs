//! Builds a function from variables, runs it, and reads its statistics.

use irscope::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut program, mut stats) = (Program::default(), Stats::default());
    let factorial = program.declare("factorial", &Signature::new(&[Mode::I64], &[Mode::I64]))?;
    Builder::build(&mut program, factorial, &mut stats, |b| {
        let (n, one) = (b.param(0), b.constant(1i64));
        let (counter, product) = (b.variable(n), b.variable(one));
        let (head, body, done) = (b.new_block(), b.new_block(), b.new_block());
        b.jump(head);

        b.switch_to(head);
        let now = b.get(counter);
        let more = b.cmp(Comparison::SGT, now, one);
        b.branch(more, body, done);

        b.switch_to(body);
        let so_far = b.get(product);
        let (larger, next) = (b.mul(so_far, now), b.sub(now, one));
        b.set(product, larger);
        b.set(counter, next);
        b.jump(head);

        b.switch_to(done);
        let result = b.get(product);
        b.ret(&[result]);
    })?;

    assert_eq!(Interpreter::new(&program).call(factorial, &[10i64.into()])?, [3_628_800i64.into()]);
    let report = stats.report(&program);
    assert_eq!(report.total.alive["Phi"], 2);
    println!("{}\n{report}", irscope::format::text::to_string(&program));
    Ok(())
}

//! The whole command, with one more pass.
//!
//! Try `cargo run --example own_command -- list passes`, or `-- stats examples/sample.ll -p mine`.

use std::process::ExitCode;

use irscope::analysis::dataflow::{KnownBits, Solve};
use irscope::prelude::*;

rewrites! { REWRITES:
    SHIFT_IN_ZEROS "shift-in-zeros" Other "Where the sign bit is zero, filling with the sign is filling with zeros.";
}

fn unsign_shifts(g: &mut Edit) {
    let known = g.solve::<KnownBits>();
    for shift in g.walk_op(Op::Shrs) {
        let Shift { value, count, modulus } = g.unpack(shift);
        if known.of(value).is_some_and(|bits| bits.zeros().is_negative()) {
            g.rewrite(SHIFT_IN_ZEROS, shift, |g| {
                let unsigned = g.make(Op::Shr, g.mode(shift), &[value, count], Attr::Shift(modulus));
                g.replace(shift, unsigned);
            });
        } else {
            g.decline(shift, "may-be-negative");
        }
    }
}

fn main() -> ExitCode {
    let pass = pass!(unsign_shifts).making(REWRITES, "Makes shifts of values that are never negative unsigned.");
    irscope::Command::new().pass(pass).pipeline("mine", "default,unsign_shifts,simplify").main()
}

#[test]
fn the_pass_is_right() {
    irscope::random::check_pass(pass!(unsign_shifts));
}

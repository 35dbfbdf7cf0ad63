//! An analysis of how many bits each integer needs, and a pass that folds by it. Usage: `own_analysis [FILE]`.

use irscope::prelude::*;
use irscope::random::{check_domain, check_pass};

/// Only so many of the lowest bits may be set.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Width(u32);

impl Domain for Width {
    fn any(mode: Mode) -> Width {
        Width(mode.bits())
    }

    fn join(self, other: Width) -> Width {
        Width(self.0.max(other.0))
    }

    fn transfer(g: &Graph, n: Node, of: impl Fn(Node) -> Width) -> Width {
        let all = g.mode(n).bits();
        let bits = match (g.op(n), g.inputs(n)) {
            _ if !g.inputs(n).iter().chain([&n]).all(|&it| g.mode(it).is_int()) => all,
            (Op::Const, _) => g.value(n).map_or(all, |value| u128::BITS - value.bits().leading_zeros()),
            (Op::And, &[left, right]) => of(left).0.min(of(right).0),
            (Op::Or | Op::Eor, &[left, right]) => of(left).0.max(of(right).0),
            (Op::Add, &[left, right]) => of(left).0.max(of(right).0) + 1,
            (Op::Mul, &[left, right]) => of(left).0 + of(right).0,
            (Op::Shr, &[value, _count]) => of(value).0,
            (Op::Conv, &[value]) if !g.is_signed(n) => of(value).0,
            _ => all,
        };
        Width(bits.min(all))
    }

    fn admits(self, value: Value) -> bool {
        (value >> self.0).is_zero()
    }
}

fn fold_by_width(g: &mut Edit) {
    let widths = g.solve::<Width>();
    let fits = |n: Node, bits: u32| widths.of(n).is_some_and(|width| width.0 <= bits);
    for n in g.walk_where(|_, mode| mode.is_int()) {
        if let Some(ops::And { left, right }) = g.parts(n)
            && let Some(mask) = g.value(right)
            && fits(left, mask.bits().trailing_ones())
        {
            g.merge("mask-clears-nothing", n, left);
        } else if let Some(ops::Conv { value, how }) = g.parts(n)
            && how.signed
            && g.mode(value).is_int()
            && fits(value, g.mode(value).bits() - 1)
        {
            g.rewrite("sign-is-clear", n, |g| {
                let extended = g.conv(value, g.mode(n), false);
                g.replace(n, extended);
            });
        }
    }
}

fn main() -> irscope::Result<()> {
    check_domain::<Width>();
    check_pass(pass!(fold_by_width));

    let path = std::env::args_os().nth(1).unwrap_or("examples/sample.ll".into());
    let mut program = load(path, ())?;
    let mut stats = Stats::default();
    Pipeline::standard().then(pass!(fold_by_width)).verifying(true).run(&mut program, &mut stats)?;
    let made = stats.report(&program).rules();
    println!("{} masks and {} sign extensions were needless", made["mask-clears-nothing"], made["sign-is-clear"]);
    Ok(())
}

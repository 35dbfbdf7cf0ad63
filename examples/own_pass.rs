//! A pass is a function. It is timed, counted, verified and dumpable with no further code.

use irscope::prelude::*;

/// Drops a null check when a dominating block has already checked the same pointer.
fn drop_rechecks(g: &mut Edit) {
    let dom = g.dominators();
    for call in g.calls_to("check_nonnull") {
        let checks_earlier =
            |other: Node| g.is_call_to(other, "check_nonnull") && dom.strictly_dominates(g.block(other), g.block(call));
        let covered = g.users(g.arg(call, 0)).any(checks_earlier);
        if covered {
            g.rewrite("drop-recheck", call, |g| g.bypass(call));
        } else {
            g.decline(call, "no-dominating-check");
        }
    }
}

const PROGRAM: &str = "
    declare void @check_nonnull(ptr)
    define void @touch(ptr %p, i1 %again) {
      call void @check_nonnull(ptr %p)
      br i1 %again, label %more, label %done
    more:
      call void @check_nonnull(ptr %p)
      br label %done
    done:
      ret void
    }";

fn main() -> irscope::Result<()> {
    let mut stats = Stats::default();
    let mut program = Format::Llvm.read("touch.ll", PROGRAM, &mut stats)?;
    Pipeline::standard().after("gvn", pass!(drop_rechecks))?.verifying(true).run(&mut program, &mut stats)?;

    let report = stats.report(&program);
    assert_eq!(report.rules()["drop-recheck"], 1);
    assert_eq!(report.total.calls, 1);
    println!("{report}");
    Ok(())
}

//! What several test files share.
#![allow(dead_code, reason = "each test file uses a part")]

use std::path::{Path, PathBuf};

use irscope::prelude::*;

pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub fn read(relative: &str) -> String {
    std::fs::read_to_string(path(relative)).unwrap()
}

/// What `f` returns for a few arguments.
pub fn results(program: &Program) -> Vec<Vec<Value>> {
    let f = program.lookup("f").unwrap();
    [-100, -1, 0, 1, 6, 77].map(|n| Interpreter::new(program).call(f, &[n.into()]).unwrap()).into()
}

/// Runs passes on a text, and checks that it verifies and that `f` computes what it did.
pub fn check(passes: &str, format: Format, text: &str, hooks: impl Hooks) -> (Program, Report) {
    let mut program = format.read("test", text, ()).unwrap();
    let before = results(&program);
    let mut stats = Stats::default();
    passes.parse::<Pipeline>().unwrap().verifying(true).run(&mut program, (&mut stats, hooks)).unwrap();
    assert_eq!(results(&program), before);
    let report = stats.report(&program);
    (program, report)
}

/// What a comment of a test file says after `key`.
pub fn header<'t>(text: &'t str, key: &str) -> &'t str {
    text.lines().find_map(|line| line.strip_prefix(&format!("; {key}: "))).unwrap()
}

pub fn assert_books_balance(report: &Report) {
    let live = report.functions.iter().filter(|function| !function.deleted).map(|function| &function.numbers);
    for row in live.chain([&report.total]) {
        assert_eq!(row.created.real().less(&row.removed.real()), row.alive.real());
    }
    let net: i64 = report.passes.iter().map(|pass| pass.created.total() - pass.removed.total()).sum();
    let by_kind: i64 = report.optimisations.iter().map(|kind| kind.removed.total()).sum();
    assert_eq!(net, report.total.alive.total());
    assert_eq!(by_kind, report.total.removed.total());
    assert_eq!(report.inlining.attempted, report.inlining.inlined + report.inlining.refused.total());
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

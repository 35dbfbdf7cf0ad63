//! The function passes. Each runs on the small graphs in this folder, whose heads say which rewrites it must make, and
//! how often.

#[path = "../common/mod.rs"]
mod common;
mod constants;
mod growth;
mod pairs;
mod tangles;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::PathBuf;

use irscope::format::text;
use irscope::prelude::*;

/// The files of a folder that have this extension, by name.
fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = common::path(folder).read_dir().unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    paths
}

/// The program, after the nodes that each kind of optimisation has removed.
fn snapshot(program: &Program, report: &Report) -> String {
    let mut snapshot = String::new();
    for kind in &report.optimisations {
        writeln!(snapshot, "; {} {:?}", kind.name, kind.removed.largest()).unwrap();
    }
    snapshot + &text::to_string(program)
}

#[test]
fn every_kind_makes_its_rewrites_and_keeps_the_results() {
    let rewrites = Pipeline::of(Pass::built_in()).rewrites();
    let mut kinds = BTreeSet::new();
    for path in files("tests/passes", "fir") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let before = std::fs::read_to_string(&path).unwrap();
        let (program, report) = common::check(common::header(&before, "passes"), Format::Text, &before, ());
        for expectation in common::header(&before, "makes").split(' ') {
            let (rule, count) = expectation.split_once('=').unwrap();
            assert_eq!(report.rules()[rule], count.parse::<i64>().unwrap(), "{name}: {:?}", report.rules());
            kinds.insert(rewrites.iter().find(|rewrite| rewrite.name == rule).unwrap().kind);
        }
        insta::assert_snapshot!(name, snapshot(&program, &report));
    }
    assert_eq!(Vec::from_iter(kinds), Kind::ALL);
}

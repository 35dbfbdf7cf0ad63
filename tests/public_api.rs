//! Compiles `src/pass/` outside of the library, where its `crate::` paths reach only what users can reach. So the
//! built-in passes and their driver need nothing private.
#![allow(dead_code, missing_docs, reason = "this copy only has to compile and run once")]

use irscope::{Error, Result, Violation, analysis, format, ir, rewrites, rules, transform};

#[path = "../src/pass/mod.rs"]
pub mod pass;

#[test]
fn the_built_in_passes_work_on_the_public_api_alone() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/sample.ll");
    let mut outside = format::load(sample, ()).unwrap();
    let mut inside = outside.clone();
    pass::Pipeline::standard().run(&mut outside, ()).unwrap();
    irscope::pass::Pipeline::standard().run(&mut inside, ()).unwrap();
    assert_eq!(format::text::to_string(&outside), format::text::to_string(&inside));
}

//! Building functions from variables, with folding and CSE as nodes are made.
//!
//! ```
//! use irscope::prelude::*;
//!
//! let mut program = Program::default();
//! let triangle = program.declare("triangle", &Signature::new(&[Mode::I32], &[Mode::I32]))?;
//! Builder::build(&mut program, triangle, (), |b| {
//!     let n = b.param(0);
//!     let zero = b.constant(0);
//!     let i = b.variable(n);
//!     let sum = b.variable(zero);
//!     let head = b.new_block();
//!     let body = b.new_block();
//!     let done = b.new_block();
//!     b.jump(head);
//!
//!     b.switch_to(head);
//!     let counter = b.get(i);
//!     let more = b.cmp(Comparison::SGT, counter, zero);
//!     b.branch(more, body, done);
//!
//!     b.switch_to(body);
//!     let so_far = b.get(sum);
//!     let larger = b.add(so_far, counter);
//!     b.set(sum, larger);
//!     let one = b.constant(1);
//!     let next = b.sub(counter, one);
//!     b.set(i, next);
//!     b.jump(head);
//!
//!     b.switch_to(done);
//!     let total = b.get(sum);
//!     b.ret(&[total]);
//! })?;
//! assert_eq!(Interpreter::new(&program).call(triangle, &[4.into()])?, [10.into()]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod ssa;

pub use builder::Builder;
pub use ssa::Var;

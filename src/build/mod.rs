//! Building functions from variables, with folding and CSE as nodes are made.
//!
//! ```
//! use irscope::prelude::*;
//!
//! let mut program = Program::default();
//! let triangle = program.declare("triangle", &Signature::new(&[Mode::I32], &[Mode::I32]))?;
//! Builder::build(&mut program, triangle, (), |b| {
//!     let (n, zero, one) = (b.param(0), b.constant(0), b.constant(1));
//!     let (i, sum) = (b.variable(n), b.variable(zero));
//!     let (head, body, done) = (b.new_block(), b.new_block(), b.new_block());
//!     b.jump(head);
//!
//!     b.switch_to(head);
//!     let counter = b.get(i);
//!     let more = b.cmp(Comparison::SGT, counter, zero);
//!     b.branch(more, body, done);
//!
//!     b.switch_to(body);
//!     let total = b.get(sum);
//!     let (total, counter) = (b.add(total, counter), b.sub(counter, one));
//!     b.set(sum, total);
//!     b.set(i, counter);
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

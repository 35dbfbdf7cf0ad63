#![doc = include_str!("../README.md")]

pub mod analysis;
pub mod build;
#[cfg(feature = "cli")]
pub mod command;
pub mod dump;
mod error;
pub mod format;
pub mod interp;
pub mod ir;
#[cfg(feature = "cli")]
pub mod native;
mod parallel;
pub mod pass;
#[cfg(feature = "proptest")]
pub mod random;
pub mod rules;
pub mod stats;
#[cfg(feature = "cli")]
pub mod toolchain;
pub mod transform;

#[cfg(feature = "cli")]
pub use command::Command;
pub use error::{Error, InputError, Result, Violation};

#[doc(hidden)]
pub use pastey::paste as __paste;

/// What most experiments need: `use irscope::prelude::*`.
pub mod prelude {
    pub use crate::analysis::dataflow::{Domain, Solve};
    pub use crate::analysis::{Analyses, Loop};
    pub use crate::build::Builder;
    pub use crate::dump::{Dumper, Subject};
    pub use crate::format::{Format, load};
    pub use crate::interp::Interpreter;
    pub use crate::ir::ops::{Binary, Branch, Division, MemoryAccess, OwnOp, Shift};
    pub use crate::ir::{
        Attr, Cause, Comparison, Edit, Entity, Fork, Graph, Hooks, Kind, Make, Mode, Node, NodeMap, NodeSet, Op,
        OpFlags, Order, Program, Signature, Type, Value, View, ops,
    };
    pub use crate::pass::{Pass, Pipeline, Run, Settings};
    pub use crate::rules::check_rules;
    pub use crate::stats::{Report, Stats};
    pub use crate::transform::{Point, Toolkit};
    #[doc(no_inline)]
    pub use crate::{op, pass, rewrites, rules};
}

/// Makes the code in the manual run as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
#[doc = include_str!("../docs/ir.md")]
#[doc = include_str!("../docs/hooks.md")]
#[doc = include_str!("../docs/passes.md")]
struct Manual;

#![doc = include_str!("../README.md")]

pub mod analysis;
pub mod build;
#[cfg(feature = "cli")]
pub mod command;
mod digits;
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
        OpFlags, Order, Program, Reason, Signature, Type, Value, View, ops,
    };
    pub use crate::pass::{Pass, Pipeline, Run, Settings};
    pub use crate::rules::check_rules;
    pub use crate::stats::{Report, Stats};
    pub use crate::transform::{LoopBody, LoopTools, Point, Toolkit};
    #[doc(no_inline)]
    pub use crate::{op, pass, rewrites, rules};
}

/// Makes the code in the manual run as tests, with one module for each page.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($module:ident $file:literal)*) => {$(
            #[doc = include_str!(concat!("../docs/", $file))]
            mod $module {}
        )*};
    }

    pages! {
        tutorial "tutorial.md"
        own_passes "own-passes.md"
        toolkit "toolkit.md"
        rules "rules.md"
        dataflow "dataflow.md"
        checking "checking.md"
        ir "ir.md"
        hooks "hooks.md"
        passes "passes.md"
        memory "memory.md"
        facts "facts.md"
        loops "loops.md"
        inductions "inductions.md"
        inliner "inliner.md"
        across_functions "across-functions.md"
        promises "promises.md"
        page "page.md"
        statistics "statistics.md"
        command "command.md"
        projects "projects.md"
        linking "linking.md"
        interpreter "interpreter.md"
        native "native.md"
        formats "formats.md"
        llvm "llvm.md"
        libfirm "libfirm.md"
    }
}

//! The classes of optimisations.

macro_rules! kinds {
    ($($(#[$doc:meta])* $variant:ident $name:literal,)*) => {
        /// The class of an optimisation: one of those that libFirm's statistics had, or one of your own.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Kind {
            $($(#[$doc])* $variant,)*
            /// A kind that a pass brings along, with its name in reports.
            Own(&'static str),
        }

        impl Kind {
            /// The built-in kinds.
            pub const ALL: &[Kind] = &[$(Kind::$variant),*];

            /// The name in reports.
            pub fn name(self) -> &'static str {
                match self {
                    $(Kind::$variant => $name,)*
                    Kind::Own(name) => name,
                }
            }
        }
    };
}

kinds! {
    /// None of the others.
    #[default]
    Other "other",
    /// Blocks were joined or skipped.
    Straightening "straightening",
    /// A branch was removed.
    IfSimplification "if-simplification",
    /// Something was computed from constants.
    ConstantEvaluation "constant-evaluation",
    /// An algebraic identity was used.
    Algebraic "algebraic",
    /// A Phi was not needed.
    Phi "phi",
    /// A Proj of a Tuple was skipped.
    Tuple "tuple",
    /// Two nodes computed the same.
    Cse "cse",
    /// A store was overwritten, or never read.
    WriteAfterWrite "write-after-write",
    /// A store wrote what was there.
    WriteAfterRead "write-after-read",
    /// A load read what had been stored.
    ReadAfterWrite "read-after-write",
    /// A load read what had been loaded.
    ReadAfterRead "read-after-read",
    /// A load read a constant.
    ReadConstant "read-a-constant",
    /// The target of an indirect call became known.
    CallMadeDirect "call-made-direct",
    /// Operands were regrouped.
    Reassociation "reassociation",
    /// A multiplication became an induction variable.
    StrengthReduction "strength-reduction",
    /// Something was replaced by what the target does faster.
    ArchitectureDependent "architecture-dependent",
    /// A high-level node was spelt out.
    Lowered "lowered",
    /// A local moved from memory into SSA values.
    ScalarReplacement "scalar-replacement",
    /// A call was replaced by the callee's body.
    Inlining "inlining",
    /// Nothing needed the node any more.
    Dead "dead",
}

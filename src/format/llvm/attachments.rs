//! The tables that say what becomes of metadata. What they do not name is carried and respected.

/// What becomes of the metadata of some kind on an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InstructionFate {
    /// It is the source position.
    Position,
    /// It becomes a promise or a hint. In text that is carried it is dropped.
    Modelled(Hint),
    /// It is a hint, a promise or a part of the debug information on variables.
    Dropped,
    /// It keeps a sanitizer away. That matters on accesses and calls, which then stay text.
    CarriedOnEffects,
    /// The instruction stays text. If it cannot, the body is carried whole.
    Carried,
}

/// The kinds of metadata that become promises and hints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hint {
    AliasTag,
    Range,
    NonNull,
    Defined,
    Align,
    Dereferenceable,
    Invariant,
    Loop,
    Weights,
}

#[rustfmt::skip]
pub(super) fn on_instruction(kind: &[u8]) -> InstructionFate {
    match kind {
        b"dbg" => InstructionFate::Position,

        b"tbaa" => InstructionFate::Modelled(Hint::AliasTag),
        b"range" => InstructionFate::Modelled(Hint::Range),
        b"nonnull" => InstructionFate::Modelled(Hint::NonNull),
        b"noundef" => InstructionFate::Modelled(Hint::Defined),
        b"align" => InstructionFate::Modelled(Hint::Align),
        b"dereferenceable" => InstructionFate::Modelled(Hint::Dereferenceable),
        b"invariant.load" => InstructionFate::Modelled(Hint::Invariant),
        b"llvm.loop" => InstructionFate::Modelled(Hint::Loop),
        b"prof" => InstructionFate::Modelled(Hint::Weights),

        // Other promises.
        | b"tbaa.struct" | b"dereferenceable_or_null" | b"invariant.group" | b"alias.scope" | b"noalias"
        | b"noalias.addrspace" | b"nofree" | b"captures" | b"callees" | b"llvm.access.group"
        | b"llvm.mem.parallel_loop_access"
        // Hints.
        | b"irr_loop" | b"unpredictable" | b"fpmath" | b"nontemporal" | b"make.implicit"
        | b"memprof" | b"callsite" | b"inline_history" | b"clang.imprecise_release"
        // For messages and debuggers.
        | b"srcloc" | b"annotation" | b"DIAssignID" | b"heapallocsite"
        => InstructionFate::Dropped,

        b"nosanitize" => InstructionFate::CarriedOnEffects,
        _ => InstructionFate::Carried,
    }
}

/// What becomes of the metadata of some kind on a function or variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GlobalFate {
    /// It is a hint, or debug information. A function's source is read from that.
    Dropped,
    /// It describes the symbol to those who use it, and goes when that goes.
    Own,
    /// It keeps the entity, and functions that differ in it are not inlined into each other.
    Respected,
}

#[rustfmt::skip]
pub(super) fn on_global(kind: &[u8]) -> GlobalFate {
    match kind {
        b"dbg" | b"prof" | b"srcloc" | b"annotation" => GlobalFate::Dropped,

        | b"type" | b"vcall_visibility" | b"kcfi_type" | b"func_sanitize" | b"callback" | b"section_prefix"
        | b"PGOFuncName" | b"PGOName" | b"guid"
        => GlobalFate::Own,

        _ => GlobalFate::Respected,
    }
}

/// Is this named metadata left out? The writer lists the units of its line tables itself, and the other is a promise.
pub(super) fn is_dropped_list(name: &[u8]) -> bool {
    matches!(name, b"llvm.dbg.cu" | b"llvm.errno.tbaa")
}

/// Is the module flag with this key left out? It is a hint on the order of functions, and would keep them all.
pub(super) fn is_dropped_flag(key: &[u8]) -> bool {
    key == b"CG Profile"
}

/// The named metadata that asks a later step to count how often each line runs.
pub(super) const LINE_COVERAGE: &[u8] = b"llvm.gcov";

//! The one table that says what becomes of each LLVM attribute.

use crate::ir::CallFlags;

/// What becomes of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    /// It says how a value is passed or a function is compiled, and is written back.
    Kept,
    /// It promises something that our rewrites need not keep true, or turns a broken promise into poison. Only the
    /// declaration of a function keeps it, and only if it is about the whole function.
    Dropped,
    /// It is kept as a flag.
    Flag(CallFlags),
    /// It needs something that the IR cannot represent.
    Refused,
}

/// The attributes that are kept as flags.
pub(super) const FLAGS: [(&str, CallFlags); 10] = [
    ("noinline", CallFlags::NO_INLINE),
    ("alwaysinline", CallFlags::ALWAYS_INLINE),
    ("inlinehint", CallFlags::INLINE_HINT),
    ("optnone", CallFlags::OPT_NONE),
    ("naked", CallFlags::NAKED),
    ("noreturn", CallFlags::NO_RETURN),
    ("nounwind", CallFlags::NO_UNWIND),
    ("returns_twice", CallFlags::RETURNS_TWICE),
    ("cold", CallFlags::COLD),
    ("strictfp", CallFlags::STRICT_FP),
];

/// The class of an attribute of a parameter, a result or a function; `None` if the word is none.
#[inline]
#[rustfmt::skip]
pub(super) fn class(word: &[u8]) -> Option<Class> {
    Some(match word {
        // Of parameters and results. `align` stays where it belongs to `byval`.
        | b"zeroext" | b"signext" | b"noext" | b"inreg" | b"byval" | b"byref" | b"sret" | b"elementtype" | b"nest"
        | b"swiftself" | b"swiftasync" | b"alignstack"
        // Of functions.
        | b"builtin" | b"nobuiltin" | b"convergent" | b"disable_sanitizer_instrumentation" | b"fn_ret_thunk_extern"
        | b"hot" | b"hybrid_patchable" | b"jumptable" | b"minsize" | b"nocf_check" | b"noduplicate"
        | b"noimplicitfloat" | b"nomerge" | b"nonlazybind" | b"noprofile" | b"noredzone" | b"nosanitize_bounds"
        | b"nosanitize_coverage" | b"null_pointer_is_valid" | b"optdebug" | b"optforfuzzing" | b"optsize"
        | b"safestack" | b"sanitize_address" | b"sanitize_alloc_token" | b"sanitize_hwaddress" | b"sanitize_memory"
        | b"sanitize_memtag" | b"sanitize_numerical_stability" | b"sanitize_realtime" | b"sanitize_realtime_blocking"
        | b"sanitize_thread" | b"sanitize_type" | b"shadowcallstack" | b"skipprofile"
        | b"speculative_load_hardening" | b"ssp" | b"sspreq" | b"sspstrong" | b"uwtable" | b"vscale_range"
        => Class::Kept,

        // Of parameters and results.
        | b"noundef" | b"align" | b"nonnull" | b"dereferenceable" | b"dereferenceable_or_null" | b"noalias"
        | b"nocapture" | b"captures" | b"range" | b"nofpclass" | b"returned" | b"immarg" | b"writable"
        | b"initializes" | b"dead_on_unwind" | b"dead_on_return" | b"allocalign" | b"allocptr"
        // Of functions, and some of both.
        | b"memory" | b"readnone" | b"readonly" | b"writeonly" | b"argmemonly" | b"inaccessiblememonly"
        | b"inaccessiblemem_or_argmemonly" | b"mustprogress" | b"willreturn" | b"nofree" | b"nosync" | b"norecurse"
        | b"nocallback" | b"speculatable" | b"allockind" | b"allocsize" | b"nodivergencesource"
        | b"nocreateundeforpoison"
        => Class::Dropped,

        | b"inalloca" | b"preallocated" | b"swifterror" | b"presplitcoroutine" | b"coro_elide_safe"
        | b"coro_only_destroy_when_complete"
        => Class::Refused,

        _ => Class::Flag(FLAGS.iter().find(|flag| flag.0.as_bytes() == word)?.1),
    })
}

/// Does this string attribute decide which instructions a function may use?
pub(super) fn selects_instructions(key: &[u8], value: &[u8]) -> bool {
    matches!(key, b"target-cpu" | b"target-features") || key == b"min-legal-vector-width" && value == b"512"
}

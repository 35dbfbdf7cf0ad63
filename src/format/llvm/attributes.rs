//! The tables that say what becomes of each LLVM attribute.

use crate::format::scan::{Parsed, Scanner};
use crate::ir::{CallFlags, Unmodelled};

/// What becomes of an attribute of a parameter or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ParamFate {
    /// It says how the value is passed, and is written back.
    Carried,
    /// It promises something. It becomes a typed fact if there is one for it, and is dropped otherwise.
    Promise,
    /// It is written back, and a body that has it is carried whole.
    Unmodelled(Unmodelled),
}

/// The fate of an attribute of a parameter or result; `None` if the word is none. A string is always carried.
#[rustfmt::skip]
pub(super) fn param_fate(word: &[u8]) -> Option<ParamFate> {
    Some(match word {
        | b"zeroext" | b"signext" | b"noext" | b"inreg" | b"byval" | b"byref" | b"sret" | b"elementtype" | b"nest"
        | b"swiftself" | b"swiftasync" | b"alignstack" | b"immarg" | b"allocalign" | b"allocptr"
        => ParamFate::Carried,

        // `align` stays where it belongs to `byval`, and `noundef` where the memory sanitizer relies on it.
        | b"noundef" | b"align" | b"nonnull" | b"dereferenceable" | b"dereferenceable_or_null" | b"noalias"
        | b"nocapture" | b"captures" | b"range" | b"nofpclass" | b"returned" | b"writable" | b"initializes"
        | b"dead_on_unwind" | b"dead_on_return" | b"readnone" | b"readonly"
        | b"writeonly" | b"nofree"
        => ParamFate::Promise,

        b"inalloca" | b"preallocated" => ParamFate::Unmodelled(Unmodelled::ArgumentMemory),
        b"swifterror" => ParamFate::Unmodelled(Unmodelled::SwiftError),
        _ => return None,
    })
}

/// What becomes of an attribute of a function or call. All but the first two are written back as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// It is modelled as a flag.
    Flag(CallFlags),
    /// It promises something that our rewrites need not keep true. Only a declaration keeps it.
    Promise,
    /// It concerns the function's own symbol, frame or tuning, so its code may go anywhere.
    Own,
    /// It selects instructions; see `features`.
    Instructions,
    /// The code may be inlined only into a function that has it too.
    Need,
    /// It lets the back end assume something, so only code that has it too may be inlined into the function.
    Liberty,
    /// Functions that differ in it are not inlined into each other.
    Setting,
    /// It asks for something at each entry, so the function is never inlined.
    Entry,
    /// The body is carried whole.
    Unmodelled(Unmodelled),
    /// No table names it. It is a setting, it keeps its function, and a call that has it stays a call.
    Unknown,
}

/// The attributes that are modelled as flags, in the order in which they are written.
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

/// The fate of a keyword among the attributes of a function or call.
#[rustfmt::skip]
pub(super) fn keyword_fate(word: &[u8]) -> Fate {
    match word {
        | b"memory" | b"readnone" | b"readonly" | b"writeonly" | b"argmemonly" | b"inaccessiblememonly"
        | b"inaccessiblemem_or_argmemonly" | b"mustprogress" | b"willreturn" | b"nofree" | b"nosync" | b"norecurse"
        | b"nocallback" | b"speculatable" | b"allockind" | b"allocsize" | b"nodivergencesource"
        | b"nocreateundeforpoison"
        => Fate::Promise,

        | b"builtin" | b"nobuiltin" | b"convergent" | b"noduplicate" | b"nomerge" | b"fn_ret_thunk_extern" | b"hot"
        | b"jumptable" | b"minsize" | b"optsize" | b"optdebug" | b"nocf_check" | b"nonlazybind" | b"uwtable"
        | b"coro_elide_safe" | b"coro_only_destroy_when_complete"
        => Fate::Own,

        | b"noimplicitfloat" | b"noredzone" | b"null_pointer_is_valid" | b"speculative_load_hardening"
        | b"optforfuzzing"
        => Fate::Need,

        | b"disable_sanitizer_instrumentation" | b"noprofile" | b"skipprofile" | b"nosanitize_bounds"
        | b"nosanitize_coverage" | b"safestack" | b"shadowcallstack" | b"sanitize_address" | b"sanitize_alloc_token"
        | b"sanitize_hwaddress" | b"sanitize_memtag" | b"sanitize_thread" | b"ssp" | b"sspreq" | b"sspstrong"
        | b"vscale_range"
        => Fate::Setting,

        | b"alignstack" | b"hybrid_patchable" | b"sanitize_realtime" | b"sanitize_realtime_blocking"
        => Fate::Entry,

        // These look for undefined values, for the types of accesses and for the order of roundings.
        | b"sanitize_memory" | b"sanitize_type" | b"sanitize_numerical_stability"
        => Fate::Unmodelled(Unmodelled::Instrumentation),

        b"presplitcoroutine" => Fate::Unmodelled(Unmodelled::Coroutine),
        b"preallocated" => Fate::Unmodelled(Unmodelled::ArgumentMemory),

        _ => match FLAGS.iter().find(|(name, _)| name.as_bytes() == word) {
            Some(&(_, flag)) => Fate::Flag(flag),
            None => Fate::Unknown,
        },
    }
}

/// The fate of `"key"="value"` on a function or call.
#[rustfmt::skip]
fn string_fate(key: &[u8], value: &[u8]) -> Fate {
    match key {
        b"target-cpu" | b"target-features" => Fate::Instructions,
        b"min-legal-vector-width" if value == b"512" => Fate::Instructions,

        | b"frame-pointer" | b"tune-cpu" | b"min-legal-vector-width" | b"prefer-vector-width" | b"no-trapping-math"
        | b"stack-protector-buffer-size" | b"disable-tail-calls" | b"alloc-family" | b"alloc-variant-zeroed"
        | b"warn-stack-size" | b"vector-function-abi-variant" | b"modular-format" | b"no-inline-line-tables"
        | b"profile-sample-accurate" | b"sample-profile-suffix-elision-policy" | b"wasm-import-module"
        | b"wasm-import-name" | b"no-prototype" | b"llvm.assume" | b"uniform-work-group-size" | b"fmv-features"
        | b"no-frame-pointer-elim" | b"no-frame-pointer-elim-non-leaf" | b"thunk"
        => Fate::Own,

        | b"unsafe-fp-math" | b"no-infs-fp-math" | b"no-nans-fp-math" | b"no-signed-zeros-fp-math"
        | b"approx-func-fp-math" | b"less-precise-fpmad"
        => if value == b"false" { Fate::Own } else { Fate::Liberty },

        | b"probe-stack" | b"stack-probe-size" | b"no-jump-tables" | b"no-builtins" | b"stackrealign"
        | b"split-stack" | b"backchain"
        => Fate::Need,
        _ if key.starts_with(b"no-builtin-") => Fate::Need,

        // Profilers that hook in after inlining see the functions that are left, as they do with LLVM's inliner.
        | b"instrument-function-entry-inlined" | b"instrument-function-exit-inlined" | b"fentry-call"
        | b"mnop-mcount" | b"mrecord-mcount" | b"patchable-function-entry" | b"patchable-function-prefix"
        | b"patchable-function" | b"xray-instruction-threshold" | b"xray-skip-entry" | b"xray-skip-exit"
        | b"xray-ignore-loops"
        | b"denormal-fp-math" | b"denormal-fp-math-f32" | b"trap-func-name" | b"use-soft-float"
        | b"use-sample-profile" | b"sign-return-address" | b"sign-return-address-key" | b"branch-target-enforcement"
        | b"branch-protection-pauth-lr" | b"guarded-control-stack" | b"ptrauth-returns" | b"ptrauth-calls"
        | b"ptrauth-auth-traps" | b"ptrauth-indirect-gotos" | b"zero-call-used-regs" | b"reciprocal-estimates"
        | b"no-stack-arg-probe" | b"no-realign-stack" | b"indirect-tls-seg-refs" | b"darwin-stkchk-strong-link"
        | b"sanitize_thread_no_checking_at_run_time"
        => Fate::Setting,

        | b"instrument-function-entry" | b"instrument-function-exit" | b"function-instrument" | b"xray-log-args"
        | b"interrupt" | b"signal" | b"loader-replaceable" | b"marked_for_windows_hot_patching"
        | b"cmse_nonsecure_entry" | b"cmse_nonsecure_call" | b"dontcall-error" | b"dontcall-warn"
        | b"no_caller_saved_registers" | b"no_callee_saved_registers"
        => Fate::Entry,
        // These switch the processor's mode, or save its state, around the body.
        _ if key.starts_with(b"aarch64_") => Fate::Entry,

        b"coroutine.presplit" => Fate::Unmodelled(Unmodelled::Coroutine),
        _ => Fate::Unknown,
    }
}

/// An attribute of a function or call, as it stands in the text.
#[derive(Clone, Copy)]
pub(super) struct Attribute<'t> {
    /// The keyword, or the key of a string.
    pub name: &'t [u8],
    /// The value of a string, or the arguments of a keyword with their brackets.
    pub value: &'t [u8],
    pub fate: Fate,
}

impl<'t> Attribute<'t> {
    /// Parses `word`, `word(..)`, `"key"` or `"key"="value"`.
    pub fn parse(s: &mut Scanner<'t>) -> Parsed<Attribute<'t>> {
        if s.peek() == b'"' {
            let name = s.raw_string()?;
            let value = if s.eat(b'=') { s.raw_string()? } else { &[] };
            return Ok(Attribute { name, value, fate: string_fate(name, value) });
        }
        let name = s.some_word("an attribute")?;
        let start = s.at;
        if s.peek() == b'(' {
            s.skip_group()?;
        }
        Ok(Attribute { name, value: s.text[start..s.at].trim_ascii(), fate: keyword_fate(name) })
    }

    /// The attributes in a text that the reader has made.
    pub fn all_in(text: &'t [u8]) -> impl Iterator<Item = Attribute<'t>> {
        let mut s = Scanner::new(text);
        std::iter::from_fn(move || if s.is_done() { None } else { Attribute::parse(&mut s).ok() })
    }

    /// What passes must know about a function or call that has this attribute.
    pub fn flags(&self) -> CallFlags {
        match (self.fate, self.name) {
            (Fate::Flag(flag), _) => flag,
            (Fate::Entry, _) => CallFlags::OBSERVED_ENTRY,
            (_, b"noduplicate" | b"convergent") => CallFlags::NO_DUPLICATE,
            (_, b"mustprogress") => CallFlags::MUST_PROGRESS,
            (_, b"nobuiltin" | b"no-builtins") => CallFlags::NO_BUILTIN,
            (_, name) if name.starts_with(b"no-builtin-") => CallFlags::NO_BUILTIN,
            (_, b"builtin") => CallFlags::BUILTIN,
            (_, b"optsize" | b"minsize") => CallFlags::OPT_SIZE,
            (_, b"null_pointer_is_valid") => CallFlags::NULL_IS_VALID,
            (_, b"denormal-fp-math" | b"denormal-fp-math-f32") if !matches!(self.value, b"ieee" | b"ieee,ieee") => {
                CallFlags::FLUSHES_DENORMALS
            }
            _ => CallFlags::empty(),
        }
    }

    /// The value, if it may be the name of a function that a later step calls.
    pub fn named_function(&self) -> Option<&'t [u8]> {
        let may_call = self.name == b"trap-func-name"
            || self.name == b"probe-stack"
            || self.name.starts_with(b"instrument-function-")
            || self.fate == Fate::Unknown;
        may_call.then_some(self.value)
    }

    /// Must each call that a function with this attribute makes of itself get a frame and an entry of its own?
    pub fn keeps_recursion(&self) -> bool {
        match self.name {
            b"disable-tail-calls" => self.value != b"false",
            b"sanitize_thread" | b"fentry-call" | b"xray-instruction-threshold" => true,
            name if name.starts_with(b"instrument-function-") || name.starts_with(b"patchable-function") => true,
            _ => self.fate == Fate::Unknown,
        }
    }
}

/// Does `tail` guarantee a tail call under this calling convention? It has a space before it.
pub(super) fn guarantees_tail_calls(convention: &[u8]) -> bool {
    // 10 is GHC's and 11 HiPE's; 18 and 20 are the first two by their numbers.
    let name = convention.trim_ascii();
    let number = name.strip_prefix(b"cc").map(<[u8]>::trim_ascii);
    matches!(name, b"tailcc" | b"swifttailcc" | b"ghccc") || matches!(number, Some(b"10" | b"11" | b"18" | b"20"))
}

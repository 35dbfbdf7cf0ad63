//! The typed facts that follow from what entities carry as text.
//!
//! The readers of `.ll` and of `.fir` both end with [`derive`], so a file that was stored before some fact had a name
//! means what a fresh one does.

use memchr::memmem;

use super::attachments::{GlobalFate, on_global};
use super::attributes::{Attribute, Fate};
use super::effects::declared_summary;
use super::features;
use super::holes::DEFINITION;
use super::intrinsics::inspects_stack;
use crate::Result;
use crate::analysis::library_summary;
use crate::format::scan::Scanner;
use crate::ir::{
    CallFlags, Conditions, Context, Definition, Entity, Environment, Global, GlobalFlags, Map, Name, Program, Set,
    Signature, Text,
};

/// Functions that the back end calls by their names, for code that does not mention them.
const RUNTIME_NAMES: &[&str] = &[
    "memcpy",
    "memmove",
    "memset",
    "memcmp",
    "bcmp",
    "abort",
    "fmod",
    "fmodf",
    "_Unwind_Resume",
    "__stack_chk_fail",
    "__stack_chk_guard",
    "__tls_get_addr",
];

/// The beginnings of the names that LLVM's later steps look for.
const RESERVED_PREFIXES: &[&str] = &["llvm.", "__llvm_", "__profn_", "__profc_", "__profd_", "__cyg_profile_"];

/// Gives each entity the flags, and each of the `defined` functions the environment, that its text implies.
pub(in crate::format) fn derive(program: &mut Program, defined: &[Entity]) -> Result<()> {
    let cx = program.shared_context();
    let defined: Set<Entity> = defined.iter().copied().collect();
    let allows_interposition = allows_interposition(&cx[program.preamble.metadata]);
    let mut known: Map<FunctionTexts, FunctionFacts> = Map::default();
    let mut changes = Vec::with_capacity(defined.len());
    for (entity, global) in program.globals() {
        let is_defined = is_definition(global, defined.contains(&entity));
        let mut flags = global.flags | implied_flags(&cx, global, defined.contains(&entity));
        if allows_interposition && is_defined && is_preemptible(&cx, global) {
            flags |= GlobalFlags::PREEMPTIBLE;
        }
        let mut new_signature = None;
        if let Some(old) = global.signature() {
            let mut signature = cx[old].clone();
            let texts = FunctionTexts::of(global, &signature);
            let facts = known.entry(texts).or_insert_with(|| FunctionFacts::of(&cx, texts));
            signature.flags |= facts.flags;
            if is_defined {
                signature.environment = facts.environment.clone();
            }
            if is_defined && facts.has_unknown_attribute {
                flags |= GlobalFlags::KEPT;
            }
            if inspects_stack(global.name.as_bytes()) {
                signature.flags |= CallFlags::INSPECTS_STACK;
            }
            new_signature = (signature != cx[old]).then(|| cx.signature(&signature));
        }
        if flags != global.flags || new_signature.is_some() {
            changes.push((entity, flags, new_signature));
        }
    }
    for (entity, flags, signature) in changes {
        program.update(entity, |global| {
            global.flags = flags;
            if let Some(signature) = signature {
                global.definition = Definition::Function(signature);
            }
        })?;
    }
    summarise_declarations(program, &defined);
    Ok(())
}

fn summarise_declarations(program: &mut Program, defined: &Set<Entity>) {
    let cx = program.shared_context();
    let mut summaries = Vec::new();
    for (entity, global) in program.globals() {
        if let Some(signature) = global.signature().filter(|_| !defined.contains(&entity)) {
            summaries.push((entity, declared_summary(&cx, &cx[signature]).and(library_summary(program, entity))));
        }
    }
    for (function, summary) in summaries {
        program.set_summary(function, summary);
    }
}

fn is_definition(global: &Global, has_body: bool) -> bool {
    match &global.definition {
        Definition::Function(_) => has_body,
        Definition::Variable(variable) => variable.init.is_some(),
        _ => true,
    }
}

/// Does a module flag say that the loader may replace definitions?
fn allows_interposition(metadata: &[u8]) -> bool {
    const KEY: &[u8] = b"!\"SemanticInterposition\"";
    memmem::find_iter(metadata, KEY).any(|at| {
        let mut value = Scanner::within(metadata, at + KEY.len());
        !(value.eat(b',') && value.eat_word("i32") && value.eat_word("0"))
    })
}

/// Does `word` stand in the text, outside of strings and brackets?
pub(super) fn has_word(text: &[u8], word: &str) -> bool {
    find_word(text, word).is_some()
}

/// A scanner just after `word`.
fn find_word<'t>(text: &'t [u8], word: &str) -> Option<Scanner<'t>> {
    let mut s = Scanner::new(text);
    while !s.is_done() {
        if s.eat_word(word) {
            return Some(s);
        }
        s.skip().ok()?;
    }
    None
}

/// The flags that follow from an entity's name and its own text. A `.fir` file need not state them.
pub(in crate::format) fn implied_flags(cx: &Context, global: &Global, has_body: bool) -> GlobalFlags {
    let mut flags = GlobalFlags::empty();
    let is_needed = is_definition(global, has_body) && is_needed_unseen(cx, global);
    flags.set(GlobalFlags::KEPT, is_needed || has_respected_metadata(&cx[global.spelling.metadata.text]));
    if global.variable().is_some() || matches!(global.definition, Definition::Alias(_)) {
        let before = &cx[global.spelling.before];
        flags.set(GlobalFlags::THREAD_LOCAL, has_word(before, "thread_local"));
        flags.set(GlobalFlags::EXTERNALLY_INITIALIZED, has_word(before, "externally_initialized"));
        flags.set(GlobalFlags::LISTS_CONSTRUCTORS, global.name.as_bytes() == b"llvm.global_ctors");
        flags.set(GlobalFlags::LISTS_DESTRUCTORS, global.name.as_bytes() == b"llvm.global_dtors");
    }
    flags
}

/// May a later step, or the linker, find this definition although nothing in the module names it?
fn is_needed_unseen(cx: &Context, global: &Global) -> bool {
    let name = global.name.as_bytes();
    // A program can walk over a section. That is not so for code, or for the notes that only LLVM reads.
    let section = section(&cx[global.spelling.after]).or(section(&cx[global.spelling.tail.text]));
    section.is_some_and(|section| !section.starts_with(b".text") && section != b"llvm.metadata")
        || RESERVED_PREFIXES.iter().any(|prefix| name.starts_with(prefix.as_bytes()))
        || RUNTIME_NAMES.iter().any(|runtime| name == runtime.as_bytes())
}

fn section(text: &[u8]) -> Option<&[u8]> {
    find_word(text, "section")?.raw_string().ok()
}

fn is_preemptible(cx: &Context, global: &Global) -> bool {
    let before = &cx[global.spelling.before];
    !global.linkage.is_local() && !["dso_local", "hidden", "protected"].iter().any(|word| has_word(before, word))
}

/// The text of each attachment, like `!kind !{..}`, that we must respect.
fn respected_metadata(text: &[u8]) -> Vec<&[u8]> {
    let attachments = text.split(|&byte| byte == DEFINITION).next().unwrap_or_default();
    let mut s = Scanner::new(attachments);
    let mut respected = Vec::new();
    loop {
        s.eat(b',');
        let start = s.at;
        if !s.eat(b'!') {
            return respected;
        }
        let fate = on_global(s.word());
        if s.skip_metadata().is_ok() && fate == GlobalFate::Respected {
            respected.push(attachments[start..s.at].trim_ascii());
        }
    }
}

fn has_respected_metadata(text: &[u8]) -> bool {
    !text.is_empty() && !respected_metadata(text).is_empty()
}

/// All the text that a function's facts follow from. Most functions of a module share it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FunctionTexts {
    attributes: Text,
    features: Text,
    tail: Text,
    metadata: Text,
}

impl FunctionTexts {
    fn of(global: &Global, signature: &Signature) -> FunctionTexts {
        FunctionTexts {
            attributes: signature.attributes,
            features: signature.features,
            tail: global.spelling.tail.text,
            metadata: global.spelling.metadata.text,
        }
    }
}

struct FunctionFacts {
    flags: CallFlags,
    environment: Environment,
    has_unknown_attribute: bool,
}

impl FunctionFacts {
    fn of(cx: &Context, texts: FunctionTexts) -> FunctionFacts {
        let mut flags = CallFlags::empty();
        let mut conditions = Conditions::default();
        let mut has_unknown_attribute = false;
        for attribute in Attribute::all_in(&cx[texts.attributes]).chain(Attribute::all_in(&cx[texts.features])) {
            // A flag that stands in the text is there for the next tool only.
            if !matches!(attribute.fate, Fate::Flag(_)) {
                flags |= attribute.flags();
            }
            if attribute.keeps_recursion() {
                flags |= CallFlags::NO_TAIL;
            }
            has_unknown_attribute |= attribute.fate == Fate::Unknown;
            add_condition(&mut conditions, attribute);
        }

        let tail = &cx[texts.tail];
        if let Some(section) = section(tail) {
            conditions.needs.insert(condition(b"section", section));
        }
        if let Some(mut s) = find_word(tail, "gc") {
            conditions.settings.insert(condition(b"gc", s.raw_string().unwrap_or_default()));
            flags |= CallFlags::NO_TAIL;
        }
        if has_word(tail, "prologue") {
            flags |= CallFlags::OBSERVED_ENTRY;
        }
        for attachment in respected_metadata(&cx[texts.metadata]) {
            conditions.settings.insert(attachment.into());
            flags |= CallFlags::NO_TAIL;
        }
        FunctionFacts { flags, environment: conditions.into(), has_unknown_attribute }
    }
}

fn condition(name: &[u8], value: &[u8]) -> Name {
    [name, value].join(&b'=').as_slice().into()
}

fn add_condition(conditions: &mut Conditions, attribute: Attribute<'_>) {
    let Attribute { name, value, fate } = attribute;
    let set = match fate {
        Fate::Flag(_) | Fate::Promise | Fate::Own | Fate::Entry => return,
        Fate::Instructions => return features::add(conditions, name, value),
        Fate::Need => &mut conditions.needs,
        Fate::Liberty => &mut conditions.liberties,
        Fate::Setting | Fate::Unmodelled(_) | Fate::Unknown => &mut conditions.settings,
    };
    set.insert(condition(name, value));
}

/// Notes that the `optnone` and `noinline` of these functions are those that clang puts on everything at `-O0`.
pub(in crate::format) fn note_default_marks(program: &mut Program, marked: &[Entity]) -> Result<()> {
    let cx = program.shared_context();
    let mut marks = CallFlags::DEFAULT_OPT_NONE;
    // An author's own `noinline` hides among clang's. Where some function looks at its callers, it may matter on any.
    if !program.globals().any(|(_, global)| inspects_stack(global.name.as_bytes())) {
        marks |= CallFlags::DEFAULT_NO_INLINE;
    }
    for &function in marked {
        let Some(old) = program[function].signature() else { continue };
        let new = cx.signature(&Signature { flags: cx[old].flags | marks, ..cx[old].clone() });
        program.update(function, |global| global.definition = Definition::Function(new))?;
    }
    Ok(())
}

//! The `program` section, and what becomes of each entity's visibility, linkage, volatility and segment.
//!
//! All this waits for the end of the file, since it depends on whether an entity is defined, on its segment, and on
//! the members of its types.

use super::constants::Constants;
use super::initializers;
use super::signatures::{Use, signature};
use super::syntax::{records, string, word};
use super::tables::{Record, Tables};
use super::types::{Declaration, Id, Shape};
use crate::format::scan::{Fault, Parsed, Scanner, show, write_string};
use crate::ir::{
    Context, Definition, Entity, Global, GlobalFlags, Init, Linkage, Map, Mode, Program, Set, Text, Type, Variable,
};

/// The priority that C gives a constructor or destructor that states none.
const DEFAULT_PRIORITY: i32 = 65535;

/// What its owner makes of an entity.
#[derive(Clone, Copy)]
enum Segment<'a> {
    Global,
    ThreadLocal,
    /// It holds the addresses of functions that run before `main`.
    Constructors,
    /// It holds the addresses of functions that run after `main`.
    Destructors,
    /// It lies in the section of this name, where the linker or the runtime looks for it.
    Section(&'a [u8]),
}

/// Parses the `program` section, and completes the entities. `defined` are the functions that have a graph.
pub(super) fn finish(
    s: &mut Scanner<'_>,
    tables: &Tables<'_>,
    constants: &Constants,
    defined: &Set<Entity>,
    program: &mut Program,
) -> Parsed<()> {
    let cx = program.shared_context();
    let segments = read_section(s, program)?;
    let mut constructors = Vec::new();
    let mut destructors = Vec::new();
    for record in &tables.records {
        let Record { entity, at, ref declaration, initializer, properties } = *record;
        let segment = match (segments.get(&declaration.owner), &tables.types.get(declaration.owner).shape) {
            (Some(&segment), _) => segment,
            (None, Shape::Segment(name)) if name != b"GlobalType" => Segment::Section(name),
            (None, _) => Segment::Global,
        };
        let mut global = program[entity].clone();
        let ty = tables.types.get(declaration.ty);
        if let Definition::Function(ours) = &mut global.definition {
            *ours = cx.signature(&signature(&cx, &tables.types, ty, Use::Function { properties }, at)?);
        }
        if let (Definition::Variable(variable), Some(initializer)) = (&mut global.definition, initializer) {
            let content = initializers::read(Scanner::within(s.text, initializer), ty, tables, constants)?;
            match segment {
                Segment::Constructors => constructors.extend(content.addressed()),
                Segment::Destructors => destructors.extend(content.addressed()),
                _ => {}
            }
            let overlap = || Fault::new(initializer, "addresses overlap in this initialiser");
            let (ty, init) = content.finish(&cx).ok_or_else(overlap)?;
            variable.ty = ty;
            variable.init = Some(init);
        }
        place(&mut global, segment, &cx);
        declare(&mut global, declaration, defined.contains(&entity), &cx).map_err(|why| Fault::new(at, why))?;
        program.update(entity, |old| *old = global).map_err(|error| Fault::new(at, error.to_string()))?;
    }
    let lists = [
        ("llvm.global_ctors", GlobalFlags::LISTS_CONSTRUCTORS, constructors),
        ("llvm.global_dtors", GlobalFlags::LISTS_DESTRUCTORS, destructors),
    ];
    for (name, flags, functions) in lists {
        if !functions.is_empty() {
            let list = Global { flags, ..function_list(name, &functions, &cx) };
            program.add(list).map_err(|error| s.fault(error.to_string()))?;
        }
    }
    Ok(())
}

/// Parses the section, and gives the segments that it names by their types.
fn read_section(s: &mut Scanner<'_>, program: &mut Program) -> Parsed<Map<Id, Segment<'static>>> {
    let mut segments = Map::default();
    let mut header = Vec::new();
    s.expect_word("program")?;
    records(s, |s| {
        let start = *s;
        let keyword = match s.word() {
            b"name" => "source_filename = ",
            b"asm" => "module asm ",
            b"segment_type" => {
                let segment = segment_kind(s)?;
                segments.insert(s.number()?, segment);
                return Ok(());
            }
            _ => return Err(start.expected("`name`, `asm` or `segment_type`")),
        };
        header.extend(keyword.bytes());
        write_string(&mut header, &string(s)?);
        header.push(b'\n');
        Ok(())
    })?;
    if !s.is_done() {
        return Err(s.expected("the end"));
    }
    program.preamble.header = program.context().text(header);
    Ok(segments)
}

fn segment_kind(s: &mut Scanner<'_>) -> Parsed<Segment<'static>> {
    let start = *s;
    match word(s)? {
        b"global" => Ok(Segment::Global),
        b"thread_local" => Ok(Segment::ThreadLocal),
        b"constructors" => Ok(Segment::Constructors),
        b"destructors" => Ok(Segment::Destructors),
        b"jcr" => Ok(Segment::Section(b".jcr")),
        _ => Err(start.expected("a kind of segment")),
    }
}

/// Puts an entity into its segment.
fn place(global: &mut Global, segment: Segment<'_>, cx: &Context) {
    match segment {
        Segment::Global | Segment::Constructors | Segment::Destructors => {}
        Segment::ThreadLocal => global.flags |= GlobalFlags::THREAD_LOCAL,
        Segment::Section(name) => {
            global.flags |= GlobalFlags::KEPT | GlobalFlags::EMITTED;
            let mut section = b"section ".to_vec();
            write_string(&mut section, name);
            match global.definition {
                Definition::Function(_) => global.spelling.tail.text = cx.text(section),
                Definition::Variable(_) => global.spelling.after = cx.text([b", ", &section[..]].concat()),
                _ => {}
            }
        }
    }
}

/// The words of libFirm's linkage that decide ours.
#[derive(Default)]
struct LinkageWords {
    weak: bool,
    merge: bool,
    garbage_collect: bool,
    no_codegen: bool,
}

/// Applies an entity's visibility, linkage and volatility. The error names a word that we do not know.
fn declare(global: &mut Global, declaration: &Declaration<'_>, has_graph: bool, cx: &Context) -> Result<(), String> {
    let mut words = LinkageWords::default();
    let mut is_constant = false;
    for &word in &declaration.linkage {
        match word {
            b"constant" => is_constant = true,
            b"weak" => words.weak = true,
            b"merge" => words.merge = true,
            b"garbage_collect" => words.garbage_collect = true,
            b"no_codegen" => words.no_codegen = true,
            b"hidden_user" => global.flags |= GlobalFlags::KEPT | GlobalFlags::EMITTED,
            // It only allows two equal entities to share an address.
            b"no_identity" => {}
            _ => return Err(format!("irscope does not know the linkage `{}`", show(word))),
        }
    }
    global.spelling.before = match declaration.visibility {
        b"external" | b"local" | b"private" => Text::EMPTY,
        b"external_private" => cx.text(" hidden"),
        b"external_protected" => cx.text(" protected"),
        word => return Err(format!("irscope does not know the visibility `{}`", show(word))),
    };

    let is_defined = match &mut global.definition {
        Definition::Function(_) => has_graph,
        Definition::Variable(variable) => {
            variable.constant = is_constant && !declaration.is_volatile;
            if declaration.is_volatile {
                global.flags |= GlobalFlags::KEPT;
            }
            // No other file can define a local variable.
            if declaration.is_local() && variable.init.is_none() {
                variable.init = Some(Init::Zero);
            }
            variable.init.is_some()
        }
        _ => true,
    };
    global.linkage = match declaration.visibility {
        _ if !is_defined && words.weak => Linkage::ExternWeak,
        _ if !is_defined => Linkage::External,
        b"local" => Linkage::Internal,
        b"private" => Linkage::Private,
        _ => exported_linkage(global, &words),
    };
    Ok(())
}

/// The linkage of a definition that other files can see.
fn exported_linkage(global: &Global, words: &LinkageWords) -> Linkage {
    let is_tentative =
        global.variable().is_some_and(|variable| !variable.constant && variable.init == Some(Init::Zero));
    let has_section = global.spelling.after != Text::EMPTY;
    match words {
        LinkageWords { no_codegen: true, .. } => Linkage::AvailableExternally,
        LinkageWords { weak: true, garbage_collect: true, .. } => Linkage::LinkOnce,
        LinkageWords { weak: true, .. } => Linkage::Weak,
        LinkageWords { merge: true, garbage_collect: true, .. } => Linkage::LinkOnceOdr,
        LinkageWords { merge: true, .. } if is_tentative && !has_section => Linkage::Common,
        LinkageWords { merge: true, .. } => Linkage::Weak,
        // `garbage_collect` alone allows the entity to go, and does not demand it.
        _ => Linkage::External,
    }
}

/// LLVM's list of constructors or destructors.
fn function_list(name: &str, functions: &[Entity], cx: &Context) -> Global {
    let pointer = Type::of(cx.target().pointer);
    let entry_type = cx.structure(Text::EMPTY, &[Type::of(Mode::I32), pointer, pointer], false);
    let ty = entry_type.and_then(|entry| cx.array(entry, functions.len() as u64)).expect("the list is in memory");
    let entry = |&function: &Entity| {
        Init::Elements(vec![Init::Scalar(DEFAULT_PRIORITY.into()), Init::Address(function, 0), Init::Zero])
    };
    let variable = Variable::new(ty, Init::Elements(functions.iter().map(entry).collect()));
    Global { linkage: Linkage::Appending, ..Global::new(name, Definition::Variable(variable)) }
}

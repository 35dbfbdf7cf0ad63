//! Global entities: functions, variables, aliases and labels.

use std::ops::Range;

use super::context::{Context, Sig};
use super::position::SourceFunction;
use super::text::{Name, Text};
use super::types::{Packing, Type, TypeKind};
use crate::ir::Value;

slotmap::new_key_type! {
    /// A global entity of one program. A handle of a removed entity is recognised as stale.
    pub struct Entity;
}

macro_rules! linkages {
    ($($(#[$doc:meta])* $variant:ident $name:literal,)*) => {
        /// Who can see an entity, and whether the linker may pick another definition. The names are LLVM's.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub enum Linkage {
            $($(#[$doc])* $variant,)*
        }

        impl Linkage {
            /// The name in `.ll` and `.fir` files.
            pub fn name(self) -> &'static str {
                match self {
                    $(Linkage::$variant => $name,)*
                }
            }

            /// The linkage of this name.
            pub fn named(name: &[u8]) -> Option<Linkage> {
                [$(Linkage::$variant),*].into_iter().find(|linkage| linkage.name().as_bytes() == name)
            }
        }
    };
}

linkages! {
    /// Visible to other modules.
    #[default]
    External "external",
    /// Visible in this module only.
    Internal "internal",
    /// Internal, and without a symbol.
    Private "private",
    /// A copy of a definition that another module provides.
    AvailableExternally "available_externally",
    /// May be replaced by another definition, and left out if unused.
    LinkOnce "linkonce",
    /// May be replaced by an equivalent definition, and left out if unused.
    LinkOnceOdr "linkonce_odr",
    /// May be replaced by another definition.
    Weak "weak",
    /// May be replaced by an equivalent definition.
    WeakOdr "weak_odr",
    /// A tentative definition in C.
    Common "common",
    /// An array that the linker joins with those of other modules.
    Appending "appending",
    /// A declaration whose address is null if nothing defines it.
    ExternWeak "extern_weak",
}

impl Linkage {
    /// Is the entity hidden from other modules?
    pub fn is_local(self) -> bool {
        matches!(self, Linkage::Internal | Linkage::Private)
    }

    /// May the linker pick a definition that behaves differently?
    pub fn is_interposable(self) -> bool {
        matches!(self, Linkage::LinkOnce | Linkage::Weak | Linkage::Common | Linkage::ExternWeak | Linkage::Appending)
    }

    /// May the definition be left out if this module does not use it?
    pub fn is_discardable(self) -> bool {
        self.is_local() || matches!(self, Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::AvailableExternally)
    }
}

/// LLVM text that we carry without modelling it, with a `` ` `` in place of each entity that it names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snippet {
    /// The text.
    pub text: Text,
    /// The entities, in the order of their places.
    pub entities: Vec<Entity>,
}

/// The initial content of a variable, shaped like its type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Init {
    /// All zeros.
    Zero,
    /// A scalar.
    Scalar(Value),
    /// An array of bytes.
    Bytes(Box<[u8]>),
    /// The address of an entity, moved by some bytes.
    Address(Entity, i64),
    /// One initialiser for each element or field.
    Elements(Vec<Init>),
    /// A constant expression that we do not model.
    Foreign(Snippet),
}

impl Init {
    /// Calls `leaf` with the offset of each part, other than `Elements` and `Zero`, that overlaps `range`.
    /// `None` if the initialiser does not fit `ty`, or if `leaf` says so.
    pub fn visit<'a>(
        &'a self,
        cx: &Context,
        ty: Type,
        range: Range<u64>,
        mut leaf: impl FnMut(u64, &'a Init) -> Option<()>,
    ) -> Option<()> {
        let mut stack = vec![(0, ty, self)];
        while let Some((start, ty, init)) = stack.pop() {
            if start >= range.end || start + cx.layout(ty).size <= range.start {
                continue;
            }
            match init {
                Init::Zero => {}
                Init::Elements(elements) => {
                    let inside = range.start.saturating_sub(start)..range.end - start;
                    let wanted = elements_within(cx, ty, inside);
                    for index in wanted.start..wanted.end.min(elements.len() as u64) {
                        let field = cx.element(ty, index)?;
                        stack.push((start + field.offset, field.ty, &elements[index as usize]));
                    }
                }
                _ => leaf(start, init)?,
            }
        }
        Some(())
    }
}

/// The indices of the elements of `ty` that may overlap these bytes of it.
fn elements_within(cx: &Context, ty: Type, bytes: Range<u64>) -> Range<u64> {
    match &cx[ty] {
        TypeKind::Array(element, _) => {
            let stride = cx.layout(*element).size.max(1);
            bytes.start / stride..bytes.end.div_ceil(stride)
        }
        // These fields are in order and apart.
        TypeKind::Struct { fields, packing: Packing::Natural | Packing::Packed, .. } => {
            let first = fields.partition_point(|field| field.offset + cx.layout(field.ty).size <= bytes.start);
            let end = fields.partition_point(|field| field.offset < bytes.end);
            first as u64..end as u64
        }
        _ => 0..u64::MAX,
    }
}

/// A global variable or constant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its type.
    pub ty: Type,
    /// Its initial content; `None` if another module defines it.
    pub init: Option<Init>,
    /// It is never written.
    pub constant: bool,
    /// Its alignment in bytes, if the input states one.
    pub align: Option<u32>,
}

impl Variable {
    /// A writable variable with this initial content.
    pub fn new(ty: Type, init: Init) -> Variable {
        Variable { ty, init: Some(init), constant: false, align: None }
    }
}

/// What an entity is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Definition {
    /// A function. It is defined if the program has a graph for it.
    Function(Sig),
    /// A variable or constant.
    Variable(Variable),
    /// Another name for an entity.
    Alias(Entity),
    /// An address-taken block of this function.
    Label(Entity),
    /// Something that we know only by its LLVM text, such as an ifunc. It may be the same object as any other.
    Foreign(Snippet),
}

/// What an LLVM definition says beyond what we model.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spelling {
    /// The words after the linkage, each after a space, such as ` dso_local hidden`.
    pub before: Text,
    /// What follows the initialiser or a function's parameters, such as `, section "x"` or ` unnamed_addr`.
    pub after: Text,
    /// What follows a function's attributes, such as ` section "x" align 16`.
    pub tail: Snippet,
    /// The name of the group that the linker keeps or drops as a whole; empty if there is none.
    pub comdat: Text,
    /// The metadata that is attached, such as ` !type !{i64 0, !"A"}`.
    pub metadata: Snippet,
    /// The function of the source code that this one was compiled from.
    pub source: Option<SourceFunction>,
}

bitflags::bitflags! {
    /// What is known about an entity beyond its linkage.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct GlobalFlags: u16 {
        /// The loader may replace the definition by any other, unless it is local.
        const PREEMPTIBLE = 1;
        /// Something that we cannot see needs the entity, so it stays as it is even if nothing names it.
        const KEPT = 1 << 1;
        /// Something may overwrite the initial content before the program starts.
        const EXTERNALLY_INITIALIZED = 1 << 2;
        /// Each thread has a variable of its own.
        const THREAD_LOCAL = 1 << 3;
        /// The back end must emit the entity even if nothing names it. It goes with `KEPT`.
        const EMITTED = 1 << 4;
        /// The variable lists the functions that run before `main`: structs of a priority, a function and a key.
        const LISTS_CONSTRUCTORS = 1 << 5;
        /// The variable lists, in the same way, the functions that run at exit.
        const LISTS_DESTRUCTORS = 1 << 6;
    }
}

/// A global entity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Global {
    /// Its name, unique in the program.
    pub name: Name,
    /// Who can see it.
    pub linkage: Linkage,
    /// What else is known about it.
    pub flags: GlobalFlags,
    /// What it is.
    pub definition: Definition,
    /// The rest of its LLVM definition.
    pub spelling: Spelling,
}

impl Global {
    /// An entity with external linkage.
    pub fn new(name: impl Into<Name>, definition: Definition) -> Global {
        Global {
            name: name.into(),
            linkage: Linkage::External,
            flags: GlobalFlags::empty(),
            definition,
            spelling: Spelling::default(),
        }
    }

    /// May the linker or loader pick a definition that behaves differently?
    pub fn is_interposable(&self) -> bool {
        self.linkage.is_interposable() || self.flags.contains(GlobalFlags::PREEMPTIBLE) && !self.linkage.is_local()
    }

    /// May the definition be left out if this module does not name it?
    pub fn is_discardable(&self) -> bool {
        self.linkage.is_discardable() && !self.flags.contains(GlobalFlags::KEPT)
    }

    /// What the variable is sure to hold when the program starts.
    pub fn initial_content(&self) -> Option<&Init> {
        if self.is_interposable() || self.flags.contains(GlobalFlags::EXTERNALLY_INITIALIZED) {
            return None;
        }
        self.variable()?.init.as_ref()
    }

    /// The signature, if this is a function.
    pub fn signature(&self) -> Option<Sig> {
        if let Definition::Function(signature) = self.definition { Some(signature) } else { None }
    }

    /// The variable, if this is one.
    pub fn variable(&self) -> Option<&Variable> {
        if let Definition::Variable(variable) = &self.definition { Some(variable) } else { None }
    }

    /// The entities that this one names outside of any graph.
    pub fn references(&self) -> Vec<Entity> {
        let mut found = self.spelling.tail.entities.clone();
        found.extend(&self.spelling.metadata.entities);
        let mut inits = Vec::new();
        match &self.definition {
            Definition::Function(_) => {}
            Definition::Variable(variable) => inits.extend(&variable.init),
            Definition::Alias(entity) | Definition::Label(entity) => found.push(*entity),
            Definition::Foreign(snippet) => found.extend(&snippet.entities),
        }
        while let Some(init) = inits.pop() {
            match init {
                Init::Address(entity, _) => found.push(*entity),
                Init::Elements(elements) => inits.extend(elements.iter().filter(|it| !matches!(it, Init::Scalar(_)))),
                Init::Foreign(snippet) => found.extend(&snippet.entities),
                Init::Zero | Init::Scalar(_) | Init::Bytes(_) => {}
            }
        }
        found
    }
}

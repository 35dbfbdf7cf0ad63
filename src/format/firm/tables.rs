//! The `typegraph` section, and what the later sections look up in it.

use super::modes::Modes;
use super::syntax::{records, string};
use super::types::{Declaration, Id, Types};
use crate::format::scan::{Fault, Parsed, Scanner};
use crate::ir::{Definition, Entity, Global, Linkage, Map, Name, Program, Signature, Snippet, Variable};

/// The record of a function, variable or alias. It is taken up again once the whole file is known.
pub(super) struct Record<'t> {
    pub entity: Entity,
    pub at: usize,
    pub declaration: Declaration<'t>,
    /// Where a variable's initialiser stands.
    pub initializer: Option<usize>,
    /// A function's own properties.
    pub properties: u32,
}

pub(super) struct Tables<'t> {
    pub modes: Modes,
    pub types: Types,
    pub records: Vec<Record<'t>>,
    globals: Map<Id, Entity>,
}

impl<'t> Tables<'t> {
    /// Parses the section, and adds its global entities to the program.
    pub fn read(s: &mut Scanner<'t>, modes: Modes, program: &mut Program) -> Parsed<Tables<'t>> {
        let mut tables = Tables { modes, types: Types::new(), records: Vec::new(), globals: Map::default() };
        s.expect_word("typegraph")?;
        records(s, |s| tables.read_record(s, program))?;
        tables.types.finish(program.context());
        Ok(tables)
    }

    /// Parses the number of a global entity.
    pub fn global(&self, s: &mut Scanner<'_>) -> Parsed<Entity> {
        let at = s.at;
        let id: Id = s.number()?;
        self.globals.get(&id).copied().ok_or_else(|| Fault::new(at, "this is no global entity"))
    }

    fn read_record(&mut self, s: &mut Scanner<'t>, program: &mut Program) -> Parsed<()> {
        let start = *s;
        let kind = s.word();
        let id = s.number()?;
        if self.types.defines(id) || self.globals.contains_key(&id) {
            return Err(start.fault("this number is defined twice"));
        }
        match kind {
            b"type" => self.types.read_type(s, id, &self.modes),
            b"compound_member" => self.types.read_member(s, id, program.context()),
            b"parameter" => self.types.read_parameter(s, id),
            b"method" | b"entity" | b"alias" => self.read_global(s, id, kind, program),
            b"label" => {
                // Until a BlockL claims it, it belongs to no function.
                let name = program.unused_name(format!("label.{id}").as_bytes());
                let mut label = Global::new(name, Definition::Foreign(Snippet::default()));
                label.linkage = Linkage::Private;
                self.globals.insert(id, program.add(label).expect("the name is unused"));
                Ok(())
            }
            b"unknown" => Ok(()),
            _ => Err(start.expected("a type or an entity")),
        }
    }

    fn read_global(&mut self, s: &mut Scanner<'t>, id: Id, kind: &[u8], program: &mut Program) -> Parsed<()> {
        let at = s.at;
        let source_name = string(s)?;
        let link_name = string(s)?;
        let declaration = self.types.declaration(s)?;
        let ty = self.types.get(declaration.ty);
        let cx = program.context();

        let mut initializer = None;
        let mut properties = 0;
        let definition = match kind {
            b"method" => {
                properties = s.number()?;
                // The members of the structs that it passes may still follow.
                Definition::Function(cx.signature(&Signature::default()))
            }
            b"alias" => Definition::Alias(self.global(s)?),
            _ => {
                if s.eat_word("initializer") {
                    initializer = Some(s.at);
                }
                let align = Some(ty.layout.align);
                Definition::Variable(Variable { ty: ty.ours(cx), init: None, constant: false, align })
            }
        };

        let wanted = if link_name.is_empty() { source_name } else { link_name };
        let name = if declaration.is_local() { program.unused_name(&wanted) } else { Name::from(&wanted[..]) };
        let entity = program.add(Global::new(name, definition)).map_err(|error| Fault::new(at, error.to_string()))?;
        self.globals.insert(id, entity);
        self.records.push(Record { entity, at, declaration, initializer, properties });
        Ok(())
    }
}

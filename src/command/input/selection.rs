//! Choosing the units of one program from a project that may hold several.
//!
//! A compilation database does not say what is linked with what. So a program is its own units, and whatever a linker
//! would take for it if all the others were in an archive.

use std::path::Path;

use rayon::prelude::*;

use super::unit::Unit;
use crate::command::messages;
use crate::format::link;
use crate::ir::{Definition, Linkage, Map, Name, Set};
use crate::{Error, Result};

/// A unit, as the linker sees it.
struct Member<'u> {
    unit: &'u Unit,
    defined: Vec<Name>,
    undefined: Vec<Name>,
    has_main: bool,
}

impl<'u> Member<'u> {
    fn of(unit: &'u Unit, text: &link::Unit) -> Result<Member<'u>> {
        let source = text.format.open(&text.file, text.text.as_slice(), ())?;
        let has_body: Set<_> = source.bodies.functions().iter().copied().collect();
        let mut member = Member { unit, defined: Vec::new(), undefined: Vec::new(), has_main: false };
        for (entity, global) in source.program.globals() {
            let is_defined = match &global.definition {
                Definition::Function(_) => has_body.contains(&entity),
                Definition::Variable(variable) => variable.init.is_some(),
                _ => true,
            };
            match global.linkage {
                Linkage::Internal | Linkage::Private | Linkage::Appending | Linkage::ExternWeak => {}
                Linkage::AvailableExternally => member.undefined.push(global.name.clone()),
                _ if is_defined => member.defined.push(global.name.clone()),
                _ => member.undefined.push(global.name.clone()),
            }
        }
        member.has_main = member.defined.contains(&Name::from("main"));
        Ok(member)
    }

    /// Is this a unit of the target of that name, or the file of that name with `main` in it?
    fn answers_to(&self, name: &str) -> bool {
        let file = Path::new(&self.unit.name);
        let is_file = file.ends_with(name) || file.file_stem().is_some_and(|stem| stem == name);
        self.unit.target.as_deref() == Some(name) || (self.has_main && is_file)
    }

    fn title(&self) -> String {
        match &self.unit.target {
            Some(target) => format!("{target} ({})", self.unit.name),
            None => self.unit.name.clone(),
        }
    }
}

/// The texts of the units that make up the `wanted` program. Without a wish, there must be at most one `main`.
pub fn select(units: &[Unit], texts: Vec<link::Unit>, wanted: Option<&str>) -> Result<Vec<link::Unit>> {
    let members: Vec<Result<Member<'_>>> =
        units.par_iter().zip(&texts).map(|(unit, text)| Member::of(unit, text)).collect();
    let members = members.into_iter().collect::<Result<Vec<_>>>()?;

    let own = match wanted {
        Some(name) => units_of_program(&members, name)?,
        None => units_of_only_program(&members)?,
    };
    let is_taken = with_what_they_need(&members, own);
    let taken: Vec<_> =
        texts.into_iter().zip(is_taken).filter_map(|(text, is_taken)| is_taken.then_some(text)).collect();
    if taken.len() < units.len() {
        messages::say(format_args!("note: the program is made of {} of the {} units", taken.len(), units.len()));
    }
    Ok(taken)
}

/// All units, but of a file that is built for several targets, as for a static and a shared library, only the first.
fn units_of_only_program(members: &[Member<'_>]) -> Result<Vec<usize>> {
    let mains: Vec<&Member<'_>> = members.iter().filter(|member| member.has_main).collect();
    if mains.len() > 1 {
        return Err(several_programs(&mains));
    }
    let mut definitions_of_file = Map::<&str, Vec<&[Name]>>::default();
    let mut own = Vec::new();
    for (index, member) in members.iter().enumerate() {
        // With other flags a file may define other names, and is then another unit.
        let earlier = definitions_of_file.entry(&member.unit.name).or_default();
        if !earlier.contains(&member.defined.as_slice()) {
            earlier.push(&member.defined);
            own.push(index);
        }
    }
    Ok(own)
}

/// The units that answer to a name, and the others of their target.
fn units_of_program(members: &[Member<'_>], name: &str) -> Result<Vec<usize>> {
    let is_target = members.iter().any(|member| member.unit.target.as_deref() == Some(name));
    let target = if is_target {
        Some(name)
    } else {
        let named: Vec<&Member<'_>> = members.iter().filter(|member| member.answers_to(name)).collect();
        match named[..] {
            [] => return Err(unknown_program(members, name)),
            [main] => main.unit.target.as_deref(),
            _ => return Err(several_programs(&named)),
        }
    };
    let is_own = |member: &Member<'_>| match target {
        Some(_) => member.unit.target.as_deref() == target,
        None => member.answers_to(name),
    };
    Ok((0..members.len()).filter(|&index| is_own(&members[index])).collect())
}

/// For each unit: is it one of `own`, or needed for a name that the units taken so far leave undefined?
fn with_what_they_need(members: &[Member<'_>], own: Vec<usize>) -> Vec<bool> {
    // A library serves before a unit that belongs to another executable.
    let executables: Set<&String> =
        members.iter().filter(|member| member.has_main).filter_map(|member| member.unit.target.as_ref()).collect();
    let mut candidates: Vec<usize> = (0..members.len()).filter(|&index| !members[index].has_main).collect();
    candidates.sort_by_key(|&index| members[index].unit.target.as_ref().is_some_and(|it| executables.contains(it)));
    let mut providers = Map::<&Name, usize>::default();
    for index in candidates {
        for name in &members[index].defined {
            providers.entry(name).or_insert(index);
        }
    }

    let mut defined: Set<&Name> = own.iter().flat_map(|&index| &members[index].defined).collect();
    let mut is_taken = vec![false; members.len()];
    let mut pending = own;
    while let Some(index) = pending.pop() {
        is_taken[index] = true;
        for name in &members[index].undefined {
            if !defined.contains(name)
                && let Some(&provider) = providers.get(name)
            {
                defined.extend(&members[provider].defined);
                pending.push(provider);
            }
        }
    }
    is_taken
}

fn several_programs(mains: &[&Member<'_>]) -> Error {
    let list: String = mains.iter().map(|member| format!("\n  {}", member.title())).collect();
    Error::Misuse(format!("`main` is defined in several programs; choose one with `--program NAME`:{list}"))
}

fn unknown_program(members: &[Member<'_>], name: &str) -> Error {
    let targets = members.iter().filter_map(|member| member.unit.target.as_deref());
    let mains = members.iter().filter(|member| member.has_main);
    let files = mains.filter_map(|member| Path::new(&member.unit.name).file_stem()?.to_str());
    Error::unknown_name("program", name, targets.chain(files))
}

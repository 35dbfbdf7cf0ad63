//! The linker's rules: which definition of each name survives, and under which name each local symbol goes on.

use std::ops::Range;

use super::names::{Names, spell};
use super::outline::{Outline, Selection};
use super::symbol::{Binding, Identity, Symbol};
use crate::format::llvm::Ident;
use crate::format::scan::Fault;
use crate::ir::{Linkage, Map, Set};
use crate::{Error, Result};

/// A symbol among those of all units.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub unit: usize,
    pub index: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Fate {
    /// Its text goes into the linked program.
    #[default]
    Kept,
    /// Another unit's symbol of the same name stands for it.
    Replaced,
    /// It is local to a comdat that lost, and nothing stands for it.
    Discarded,
}

/// A stretch of a symbol's text, and what is written in its place.
#[derive(Clone)]
pub(super) struct Patch {
    pub span: Range<usize>,
    pub text: Vec<u8>,
}

/// What becomes of one symbol.
#[derive(Clone, Default)]
pub(super) struct SymbolPlan {
    pub fate: Fate,
    /// The name, with its sigil, by which its unit must refer to it, if that is a new one.
    pub name: Option<Vec<u8>>,
    pub patches: Vec<Patch>,
}

/// Tentative definitions of one name. The largest one counts, and sizes are known only once the text is read.
pub(super) struct Tentative {
    pub name: Vec<u8>,
    /// The names under which the other definitions are kept until then.
    pub rivals: Vec<Vec<u8>>,
}

#[derive(Default)]
pub(super) struct Resolution {
    /// For each symbol of each unit.
    pub plans: Vec<Vec<SymbolPlan>>,
    /// The lines that define the surviving comdats.
    pub comdats: Vec<u8>,
    /// The parts of each appending array.
    pub arrays: Vec<Vec<Place>>,
    pub tentative: Vec<Tentative>,
}

/// How strongly a symbol claims its name. Of the strongest claims, the first one wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    WeakDeclaration,
    Declaration,
    /// An `available_externally` copy of a definition.
    Copy,
    /// A member of a comdat that lost. It counts only if the comdat that won lacks it.
    Lost,
    Weak,
    Tentative,
    Strong,
}

struct Resolver<'r, 't> {
    units: &'r [Outline<'t>],
    names: Names<'t>,
    /// For each unit, its comdats that lost.
    lost: Vec<Set<Ident<'t>>>,
    /// For each unit, the new names of its comdats.
    renamed_comdats: Vec<Map<Ident<'t>, Ident<'t>>>,
    /// The new names of the definitions that lost, and stay for their aliases.
    rescued: Map<Place, Ident<'t>>,
    resolution: Resolution,
}

pub(super) fn resolve(units: &[Outline<'_>]) -> Result<Resolution> {
    let plans = units.iter().map(|unit| vec![SymbolPlan::default(); unit.symbols.len()]).collect();
    let mut resolver = Resolver {
        units,
        names: Names::new(units.iter().flat_map(|unit| unit.by_name.keys().cloned())),
        lost: vec![Set::default(); units.len()],
        renamed_comdats: vec![Map::default(); units.len()],
        rescued: Map::default(),
        resolution: Resolution { plans, ..Resolution::default() },
    };
    resolver.select_comdats()?;
    for rivals in resolver.shared_names() {
        resolver.choose(&rivals)?;
    }
    resolver.name_locals()?;
    resolver.rescue_aliasees();
    for place in places(units) {
        resolver.state_comdat(place);
    }
    Ok(resolver.resolution)
}

fn places(units: &[Outline<'_>]) -> impl Iterator<Item = Place> {
    let of_unit =
        |(unit, outline): (usize, &Outline<'_>)| (0..outline.symbols.len()).map(move |index| Place { unit, index });
    units.iter().enumerate().flat_map(of_unit)
}

/// Can no other unit name the symbol?
fn is_private(symbol: &Symbol<'_>) -> bool {
    symbol.linkage().is_local() || matches!(symbol.name.value, Ident::Number(_))
}

impl<'r, 't> Resolver<'r, 't> {
    fn symbol(&self, place: Place) -> &'r Symbol<'t> {
        &self.units[place.unit].symbols[place.index]
    }

    fn plan(&mut self, place: Place) -> &mut SymbolPlan {
        &mut self.resolution.plans[place.unit][place.index]
    }

    fn patch(&mut self, place: Place, span: &Range<usize>, text: Vec<u8>) {
        self.plan(place).patches.push(Patch { span: span.clone(), text });
    }

    /// The error for two symbols that cannot both be. It shows the later one, and names the files of both.
    fn clash(&self, first: Place, second: Place, what: &str) -> Error {
        let name = &self.symbol(second).name;
        let [first_file, second_file] = [first, second].map(|place| self.units[place.unit].file);
        let message = format!("`{}` {what}: in {first_file} and in {second_file}", name.value);
        self.units[second.unit].locate(Fault::new(name.span.start, message))
    }

    /// The first comdat of each name wins, as with the system's linker.
    fn select_comdats(&mut self) -> Result<()> {
        let all = self.units.iter().flat_map(|unit| &unit.comdats);
        let mut names = Names::new(all.map(|comdat| comdat.name.clone()));
        for (index, unit) in self.units.iter().enumerate() {
            for comdat in &unit.comdats {
                let mut name = comdat.name.clone();
                if !names.take(&name) {
                    if comdat.selection != Selection::All {
                        self.lost[index].insert(name);
                        continue;
                    }
                    name = names.fresh(&name);
                    self.renamed_comdats[index].insert(comdat.name.clone(), name.clone());
                }
                let line = [&spell(b'$', &name)[..], b" = comdat ", comdat.keyword, b"\n"];
                self.resolution.comdats.extend(line.concat());
            }
        }
        self.refuse_choice_by_size()
    }

    /// Only Microsoft's virtual tables are chosen by their size.
    fn refuse_choice_by_size(&self) -> Result<()> {
        for (unit, lost) in self.units.iter().zip(&self.lost) {
            let mut contested = unit.comdats.iter().filter(|comdat| lost.contains(&comdat.name));
            if let Some(comdat) = contested.find(|comdat| comdat.selection == Selection::Largest) {
                let message = format!("{}: irscope cannot link the `largest` comdat `{}`", unit.file, comdat.name);
                return Err(Error::Misuse(message));
            }
        }
        Ok(())
    }

    /// The symbol that an alias points into.
    fn aliasee(&self, alias: Place) -> Option<Place> {
        let name = &self.symbol(alias).aliasee.as_ref()?.value;
        Some(Place { index: *self.units[alias.unit].by_name.get(name)?, ..alias })
    }

    /// Is the symbol a member of a comdat that lost? An alias belongs to the comdat of what it points into.
    fn is_lost(&self, place: Place) -> bool {
        const LONGEST_CHAIN: usize = 64;
        let chain = std::iter::successors(Some(place), |&alias| self.aliasee(alias));
        let object = chain.take(LONGEST_CHAIN).last().unwrap_or(place);
        self.symbol(object).comdat.as_ref().is_some_and(|comdat| self.lost[place.unit].contains(&comdat.value))
    }

    /// For each name that units share, in the order of their first mentions, the symbols that have it.
    fn shared_names(&self) -> Vec<Vec<Place>> {
        let mut groups: Vec<Vec<Place>> = Vec::new();
        let mut indices = Map::default();
        for place in places(self.units).filter(|&place| !is_private(self.symbol(place))) {
            let index = *indices.entry(&self.symbol(place).name.value).or_insert(groups.len());
            if index == groups.len() {
                groups.push(Vec::new());
            }
            groups[index].push(place);
        }
        groups
    }

    fn claim(&self, place: Place) -> Claim {
        let symbol = self.symbol(place);
        match symbol.linkage() {
            Linkage::ExternWeak => Claim::WeakDeclaration,
            _ if !symbol.is_defined => Claim::Declaration,
            Linkage::AvailableExternally => Claim::Copy,
            _ if self.is_lost(place) => Claim::Lost,
            Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::Weak | Linkage::WeakOdr => Claim::Weak,
            Linkage::Common => Claim::Tentative,
            _ => Claim::Strong,
        }
    }

    /// Decides among the symbols of one name.
    fn choose(&mut self, rivals: &[Place]) -> Result<()> {
        let first = rivals[0];
        self.names.take(&self.symbol(first).name.value);
        for &rival in rivals {
            self.check_alike(first, rival)?;
            self.plan(rival).fate = Fate::Replaced;
        }
        if self.symbol(first).linkage() == Linkage::Appending {
            self.resolution.arrays.push(rivals.to_vec());
            return Ok(());
        }
        let mut winner = first;
        for &rival in &rivals[1..] {
            if self.claim(rival) > self.claim(winner) {
                winner = rival;
            } else if self.claim(rival) == Claim::Strong {
                return Err(self.clash(winner, rival, "is defined twice"));
            }
        }
        self.plan(winner).fate = Fate::Kept;
        self.inherit(winner, rivals);
        if self.claim(winner) == Claim::Tentative {
            self.keep_tentative(winner, rivals);
        }
        Ok(())
    }

    fn check_alike(&self, first: Place, second: Place) -> Result<()> {
        let differ = |property: fn(&Symbol<'_>) -> bool| property(self.symbol(first)) != property(self.symbol(second));
        if differ(|symbol| symbol.is_thread_local) {
            return Err(self.clash(first, second, "is thread-local in one unit and not in another"));
        }
        if differ(|symbol| symbol.linkage() == Linkage::Appending) {
            return Err(self.clash(first, second, "is an appending array in one unit and not in another"));
        }
        Ok(())
    }

    /// Makes the winner meet what the other units expect of the symbol.
    fn inherit(&mut self, winner: Place, rivals: &[Place]) {
        let symbol = self.symbol(winner);
        let mut binding = symbol.binding.value;
        let mut identity = symbol.identity();
        for rival in rivals.iter().map(|&rival| self.symbol(rival)) {
            binding.visibility = binding.visibility.max(rival.binding.value.visibility);
            identity = identity.max(rival.identity());
            // A unit that would have emitted its copy even if unused may serve code that we do not see.
            if rival.is_defined && !rival.linkage().is_discardable() {
                match binding.linkage {
                    Some(Linkage::LinkOnce) => binding.linkage = Some(Linkage::Weak),
                    Some(Linkage::LinkOnceOdr) => binding.linkage = Some(Linkage::WeakOdr),
                    _ => {}
                }
            }
        }
        if binding != symbol.binding.value {
            self.patch(winner, &symbol.binding.span, binding.text());
        }
        if let Some(stated) = symbol.identity.as_ref().filter(|stated| stated.value != identity) {
            let word = if identity == Identity::OtherUnits { "local_unnamed_addr" } else { "" };
            self.patch(winner, &stated.span, word.into());
        }
    }

    /// Keeps the text of a symbol that lost, under a new name. Its unit still refers to the winner.
    fn keep_aside(&mut self, place: Place) -> Ident<'t> {
        let stated = &self.symbol(place).name;
        let name = self.names.fresh(&stated.value);
        self.plan(place).fate = Fate::Kept;
        self.patch(place, &stated.span, spell(b'@', &name));
        name
    }

    fn keep_tentative(&mut self, winner: Place, rivals: &[Place]) {
        let mut tentative = Tentative { name: bytes_of(&self.symbol(winner).name.value), rivals: Vec::new() };
        for &rival in rivals {
            if rival != winner && self.claim(rival) == Claim::Tentative {
                tentative.rivals.push(bytes_of(&self.keep_aside(rival)));
            }
        }
        self.resolution.tentative.push(tentative);
    }

    /// A local symbol keeps its name if no other has it. Those that assembly names come first, since they must.
    fn name_locals(&mut self) -> Result<()> {
        let assembly_words: Vec<_> = self.units.iter().map(Outline::assembly_words).collect();
        let mut movable = Vec::new();
        for place in places(self.units) {
            let symbol = self.symbol(place);
            if !is_private(symbol) {
                continue;
            }
            if self.is_lost(place) {
                self.plan(place).fate = Fate::Discarded;
            } else if !matches!(&symbol.name.value, Ident::Name(name) if assembly_words[place.unit].contains(&**name)) {
                movable.push(place);
            } else if !self.names.take(&symbol.name.value) {
                let has_name = |&other: &Place| other != place && self.symbol(other).name.value == symbol.name.value;
                let other = places(self.units).find(has_name).expect("some symbol took the name");
                return Err(self.clash(other, place, "cannot be renamed since assembly names it, and occurs twice"));
            }
        }
        for place in movable {
            let name = &self.symbol(place).name.value;
            let linked_name = self.names.take_like(name);
            if linked_name != *name {
                self.plan(place).name = Some(spell(b'@', &linked_name));
            }
        }
        Ok(())
    }

    /// An alias stands for a body, and not for its name. If another unit overrides that name, the body stays for the
    /// alias as a local one.
    fn rescue_aliasees(&mut self) {
        let mut aliases: Vec<Place> = places(self.units).filter(|&place| self.aliasee(place).is_some()).collect();
        aliases.retain(|&alias| self.plan(alias).fate == Fate::Kept);
        while let Some(alias) = aliases.pop() {
            let (Some(stated), Some(target)) = (&self.symbol(alias).aliasee, self.aliasee(alias)) else { continue };
            let symbol = self.symbol(target);
            if self.plan(target).fate == Fate::Replaced && symbol.is_defined && symbol.linkage().is_interposable() {
                let name = self.keep_aside(target);
                let local = Binding { linkage: Some(Linkage::Internal), ..Binding::default() };
                self.patch(target, &symbol.binding.span, local.text());
                self.rescued.insert(target, name);
                aliases.push(target);
            }
            if let Some(name) = self.rescued.get(&target) {
                self.patch(alias, &stated.span, spell(b'@', name));
            }
        }
    }

    /// A bare `comdat` means the one of the symbol's own name, so it is spelt out if either gets a new name.
    fn state_comdat(&mut self, place: Place) {
        let Some(comdat) = &self.symbol(place).comdat else { return };
        let renamed = self.renamed_comdats[place.unit].get(&comdat.value).cloned();
        if renamed.is_some() || self.plan(place).name.is_some() || self.rescued.contains_key(&place) {
            let name = spell(b'$', renamed.as_ref().unwrap_or(&comdat.value));
            self.patch(place, &comdat.span, [b"comdat(", &name[..], b")"].concat());
        }
    }
}

fn bytes_of(name: &Ident<'_>) -> Vec<u8> {
    match name {
        Ident::Name(name) => name.to_vec(),
        Ident::Number(number) => number.to_string().into(),
    }
}

//! Calling conventions and attributes, in definitions and in calls.

use memchr::memmem;

use super::module::AttributeSet;
use super::parser::Parser;
use crate::format::llvm::attributes::{Attribute, Fate, ParamFate, keyword_fate, param_fate};
use crate::format::llvm::target::UnstableTypes;
use crate::format::scan::{Fault, Parsed, Scanner, integer, show};
use crate::ir::{Bounds, CallFlags, Context, Layout, Mode, Param, Signature, Text, Type, ValueFacts, ValueFlags};

/// The most attributes in one list. Adding one copies the text of the others.
const MOST_ATTRIBUTES: usize = 1000;

fn too_many_attributes(at: usize) -> Fault {
    Fault::unsupported(at, &format!("more than {MOST_ATTRIBUTES} attributes in one list"))
}

/// The attributes of a parameter or result.
#[derive(Clone, Copy, Default)]
pub(super) struct ParamAttributes {
    abi: Text,
    by_value: Option<Layout>,
    pub align: Option<u32>,
    /// It is `noundef`.
    pub is_defined: bool,
    facts: ValueFacts,
}

impl ParamAttributes {
    pub fn of(self, mode: Mode) -> Param {
        let mut facts = self.facts;
        if self.by_value.is_some() {
            // The attributes speak of the copy.
            facts = ValueFacts::default();
        } else if self.is_defined || facts.dereferenceable > 0 {
            facts.align = self.align.unwrap_or(0);
        } else {
            // A value that breaks these is merely poison.
            facts.flags -= ValueFlags::NON_NULL;
            facts.bounds = None;
        }
        Param { facts: facts.fitted_to(mode), ..self.without_facts(mode) }
    }

    pub fn without_facts(self, mode: Mode) -> Param {
        Param { by_value: self.by_value, abi: self.abi, ..mode.into() }
    }

    /// Notes what an attribute promises. `s` stands after its word.
    fn note_promise(&mut self, word: &[u8], mut s: Scanner<'_>) {
        s.eat(b'(');
        let facts = &mut self.facts;
        match word {
            b"noundef" => self.is_defined = true,
            b"nonnull" => facts.flags |= ValueFlags::NON_NULL,
            b"noalias" => facts.flags |= ValueFlags::NO_ALIAS,
            b"nocapture" => facts.flags |= ValueFlags::NO_CAPTURE,
            b"captures" if s.eat_word("none") && s.eat(b')') => facts.flags |= ValueFlags::NO_CAPTURE,
            b"readonly" => facts.flags |= ValueFlags::READ_ONLY,
            b"writeonly" => facts.flags |= ValueFlags::WRITE_ONLY,
            b"readnone" => facts.flags |= ValueFlags::READ_ONLY | ValueFlags::WRITE_ONLY,
            b"dereferenceable" => facts.dereferenceable = s.small_number().unwrap_or(0),
            b"range" => {
                let ends = s.typed_integer().zip(integer(s.word()));
                facts.bounds = ends.map(|(first, end)| Bounds { first, last: (end as u64).wrapping_sub(1) });
            }
            _ => {}
        }
    }
}

fn join(cx: &Context, first: Text, second: Text) -> Text {
    match (first, second) {
        (Text::EMPTY, only) | (only, Text::EMPTY) => only,
        _ => cx.text([&cx[first], &cx[second]].concat()),
    }
}

impl AttributeSet {
    fn add(&mut self, cx: &Context, other: &AttributeSet) {
        self.flags |= other.flags;
        self.features = join(cx, self.features, other.features);
        self.carried = join(cx, self.carried, other.carried);
        self.promises = join(cx, self.promises, other.promises);
        self.align = self.align.or(other.align);
        self.has_setting |= other.has_setting;
        self.has_unknown |= other.has_unknown;
        self.unmodelled = self.unmodelled.or(other.unmodelled);
    }

    fn promises(&self, cx: &Context, words: &str) -> bool {
        memmem::find(&cx[self.promises], words.as_bytes()).is_some()
    }

    fn touches_no_memory(&self, cx: &Context) -> bool {
        self.promises(cx, " readnone") || self.promises(cx, " memory(none)")
    }

    pub fn is_speculatable(&self, cx: &Context) -> bool {
        self.touches_no_memory(cx) && self.promises(cx, " speculatable")
    }

    fn only_reads(&self, cx: &Context) -> bool {
        let lists_no_write = self.promises(cx, " memory(") && !self.promises(cx, "write");
        self.touches_no_memory(cx) || self.promises(cx, " readonly") || lists_no_write
    }

    /// Puts the attributes into the signature of a definition or a call, which keep no promises.
    pub fn apply(&self, signature: &mut Signature) {
        signature.flags |= self.flags;
        signature.features = self.features;
        signature.attributes = self.carried;
    }

    pub fn apply_to_declaration(&self, cx: &Context, signature: &mut Signature) {
        self.apply(signature);
        signature.flags.set(CallFlags::READ_ONLY, self.only_reads(cx));
        signature.attributes = join(cx, self.promises, self.carried);
    }
}

fn is_convention(word: &[u8]) -> bool {
    const PREFIXES: [&[u8]; 6] = [b"aarch64_", b"amdgpu_", b"ptx_", b"spir_", b"riscv_", b"cheriot_"];
    let is_numbered = word.strip_prefix(b"cc").is_some_and(|rest| rest.iter().all(u8::is_ascii_digit));
    is_numbered || word.ends_with(b"cc") || PREFIXES.iter().any(|prefix| word.starts_with(prefix))
}

impl Parser<'_, '_> {
    /// Parses a calling convention, if one comes. C's is empty.
    pub(super) fn convention(&mut self) -> Parsed<Text> {
        let start = self.s.at;
        let word = self.s.peek_word();
        if !is_convention(word) {
            return Ok(Text::EMPTY);
        }
        self.s.word();
        if word == b"ccc" || word == b"cc0" || word == b"cc" && self.s.eat_word("0") {
            return Ok(Text::EMPTY);
        }
        if word == b"cc" || self.s.peek() == b'(' {
            self.s.skip()?;
        }
        let mut copier = self.copier();
        copier.append(start..self.s.at)?;
        Ok(copier.take_text())
    }

    pub(super) fn param_attributes(&mut self) -> Parsed<ParamAttributes> {
        let is_defined = !self.module.keeps_noundef && self.s.eat_word("noundef");
        let attributes = ParamAttributes { is_defined, ..ParamAttributes::default() };
        if self.s.peek().is_ascii_lowercase() || self.s.peek() == b'"' {
            self.more_param_attributes(attributes)
        } else {
            Ok(attributes)
        }
    }

    fn more_param_attributes(&mut self, mut attributes: ParamAttributes) -> Parsed<ParamAttributes> {
        let mut carried = Vec::new();
        // LLVM takes the alignment of a `byval` from its type, unless it is stated.
        let mut must_state_align = false;
        loop {
            let start = self.s.at;
            if self.s.peek() == b'"' {
                Attribute::parse(&mut self.s)?;
                self.append_since(start, &mut carried)?;
                continue;
            }
            let word = self.s.peek_word();
            let Some(fate) = param_fate(word) else { break };
            self.s.advance(word.len());
            attributes.note_promise(word, self.s);
            match word {
                b"align" => attributes.align = Some(self.alignment_argument()?),
                b"byval" => {
                    let ty = self.type_argument(word)?;
                    let layout = *attributes.by_value.insert(self.cx.layout(ty));
                    if UnstableTypes::default().contains(self.cx, ty) {
                        carried.extend(format!(" byval([{} x i8])", layout.size).bytes());
                        must_state_align = true;
                        continue;
                    }
                }
                b"sret" | b"byref" | b"elementtype" | b"inalloca" | b"preallocated" => {
                    self.type_argument(word)?;
                }
                _ if self.s.peek() == b'(' => self.s.skip_group()?,
                _ => {}
            }
            if let ParamFate::Unmodelled(reason) = fate {
                self.note(reason);
            }
            if fate != ParamFate::Promise || word == b"noundef" && self.module.keeps_noundef {
                self.append_since(start, &mut carried)?;
            }
        }
        if let Some(layout) = &mut attributes.by_value
            && (attributes.align.is_some() || must_state_align)
        {
            layout.align = attributes.align.unwrap_or(layout.align);
            carried.extend(format!(" align {}", layout.align).bytes());
        }
        if !carried.is_empty() {
            attributes.abi = self.cx.text(carried);
        }
        Ok(attributes)
    }

    /// Appends a space and the text from `start` up to here, which names no entity.
    pub(super) fn append_since(&self, start: usize, text: &mut Vec<u8>) -> Parsed<()> {
        let mut copier = self.copier();
        copier.text = std::mem::take(text);
        copier.append(start..self.s.at)?;
        *text = copier.text;
        Ok(())
    }

    /// Parses `8` or `(8)`.
    fn alignment_argument(&mut self) -> Parsed<u32> {
        let is_bracketed = self.s.eat(b'(');
        let align = self.s.alignment()?;
        if is_bracketed {
            self.s.expect(b')')?;
        }
        Ok(align)
    }

    /// Parses `(type)` after an attribute. Only text from before LLVM 14 leaves it out.
    fn type_argument(&mut self, attribute: &[u8]) -> Parsed<Type> {
        if !self.s.eat(b'(') {
            return Err(self.s.expected(&format!("the type of `{}` in brackets", show(attribute))));
        }
        let ty = self.any_type()?.ty;
        self.s.expect(b')')?;
        Ok(ty)
    }

    /// Parses `#12`. LLVM takes a group that is not defined as empty.
    pub(super) fn attribute_group(&mut self) -> Parsed<AttributeSet> {
        self.s.expect(b'#')?;
        let number: u32 = self.s.number()?;
        Ok(self.module.attribute_groups.get(&number).copied().unwrap_or_default())
    }

    /// Parses the attributes of a function or call, up to the first word that is none.
    pub(super) fn function_attributes(&mut self) -> Parsed<AttributeSet> {
        let mut all = AttributeSet::default();
        for _ in 0..=MOST_ATTRIBUTES {
            let more = match self.s.peek() {
                b'#' if self.s.peek_at(1).is_ascii_digit() => self.attribute_group()?,
                b'"' | b'a'..=b'z' if self.is_at_attribute() => self.function_attribute()?,
                _ => return Ok(all),
            };
            all.add(self.cx, &more);
        }
        Err(too_many_attributes(self.s.at))
    }

    /// Does an attribute come, rather than a label or the next instruction?
    fn is_at_attribute(&self) -> bool {
        let mut ahead = self.s;
        let is_known = match ahead.word() {
            b"" => ahead.raw_string().is_ok(),
            b"store" | b"call" | b"br" => false,
            word => word == b"align" || keyword_fate(word) != Fate::Unknown,
        };
        is_known && ahead.peek() != b':'
    }

    /// Parses one attribute, as a set of its own.
    fn function_attribute(&mut self) -> Parsed<AttributeSet> {
        let start = self.s.at;
        let mut set = AttributeSet::default();
        if self.s.eat_word("align") {
            self.s.eat(b'=');
            set.align = Some(self.alignment_argument()?);
            return Ok(set);
        }
        let attribute = Attribute::parse(&mut self.s)?;
        let mut text = Vec::new();
        if attribute.name == b"alignstack" && self.s.eat(b'=') {
            // Only a group spells it so.
            text.extend(format!(" alignstack({})", self.s.alignment()?).bytes());
        } else {
            self.append_since(start, &mut text)?;
        }
        set.flags = attribute.flags();
        set.has_setting = attribute.fate == Fate::Setting;
        set.has_unknown = attribute.fate == Fate::Unknown;
        match attribute.fate {
            Fate::Flag(_) => {}
            Fate::Promise => set.promises = self.cx.text(text),
            Fate::Instructions => set.features = self.cx.text(text),
            _ => set.carried = self.cx.text(text),
        }
        if let Fate::Unmodelled(reason) = attribute.fate {
            set.unmodelled = Some(reason);
        }
        Ok(set)
    }

    /// Parses `#12 = { .. }`. Here every word is an attribute, also one that we do not know.
    pub(super) fn attribute_group_definition(&mut self) -> Parsed<(u32, AttributeSet)> {
        let at = self.s.at;
        self.s.expect(b'#')?;
        let number = self.s.number()?;
        self.s.expect(b'=')?;
        self.s.expect(b'{')?;
        // LLVM joins the groups that have the same number.
        let mut all = self.module.attribute_groups.get(&number).copied().unwrap_or_default();
        for _ in 0..=MOST_ATTRIBUTES {
            if self.s.eat(b'}') {
                return Ok((number, all));
            }
            let more = self.function_attribute()?;
            all.add(self.cx, &more);
        }
        Err(too_many_attributes(at))
    }
}

//! Calling conventions and attributes, in definitions and in calls.

use super::{Parser, unsupported};
use crate::format::llvm::attributes::{Class, FLAGS, class, selects_instructions};
use crate::format::scan::{Fault, Parsed, show};
use crate::ir::{CallFlags, Layout, Mode, Param, Signature, Text};

/// The attributes of a whole function or call. Each text has a space before each attribute.
#[derive(Clone, Debug, Default)]
pub(super) struct FunctionAttributes {
    flags: CallFlags,
    features: Vec<u8>,
    kept: Vec<u8>,
    /// Those that only a declaration keeps.
    promises: Vec<u8>,
}

impl FunctionAttributes {
    pub fn flags(&self) -> CallFlags {
        self.flags
    }

    /// The attributes that a call keeps.
    pub fn spelt_out(&self) -> Vec<u8> {
        let flags = FLAGS.iter().filter(|flag| self.flags.contains(flag.1)).flat_map(|flag| [" ", flag.0]);
        flags.flat_map(str::bytes).chain(self.kept.iter().chain(&self.features).copied()).collect()
    }

    fn promise(&self, words: &str) -> bool {
        memchr::memmem::find(&self.promises, words.as_bytes()).is_some()
    }

    fn touches_no_memory(&self) -> bool {
        self.promise(" readnone") || self.promise(" memory(none)")
    }

    pub fn is_speculatable(&self) -> bool {
        self.touches_no_memory() && self.promise(" speculatable")
    }

    fn only_reads(&self) -> bool {
        self.touches_no_memory() || self.promise(" readonly") || self.promise(" memory(") && !self.promise("write")
    }
}

/// The attributes of a parameter or result.
#[derive(Clone, Copy, Default)]
pub(super) struct ParamAttributes {
    abi: Text,
    by_value: Option<Layout>,
    pub align: Option<u32>,
}

impl ParamAttributes {
    pub fn of(self, mode: Mode) -> Param {
        Param { mode, by_value: self.by_value, abi: self.abi, in_registers: None }
    }
}

impl<'m> Parser<'_, 'm> {
    /// Parses a calling convention, if one comes.
    #[inline]
    pub(super) fn convention(&mut self) -> Parsed<Text> {
        let (start, word) = (self.s.at, self.s.peek_word());
        let is_numbered = word.strip_prefix(b"cc").is_some_and(|rest| rest.iter().all(u8::is_ascii_digit));
        let prefixes: [&[u8]; 6] = [b"aarch64_", b"amdgpu_", b"ptx_", b"spir_", b"riscv_", b"cheriot_"];
        if !(is_numbered || word.ends_with(b"cc") || prefixes.iter().any(|prefix| word.starts_with(prefix))) {
            return Ok(Text::EMPTY);
        }
        self.s.word();
        if word == b"cc" || self.s.peek() == b'(' {
            self.s.skip()?;
        }
        let mut text = Vec::new();
        self.copy_since(start, &mut text)?;
        Ok(if word == b"ccc" { Text::EMPTY } else { self.cx.text(text) })
    }

    /// Takes the name of an attribute, if one comes rather than a value, a type or a label.
    #[inline]
    fn attribute_name(&mut self) -> Parsed<Option<(&'m [u8], Class)>> {
        let word = self.s.peek_word();
        match class(word).filter(|_| self.s.peek_at(word.len()) != b':') {
            Some(Class::Refused) => Err(unsupported(self.s.at, &format!("the attribute `{}`", show(word)))),
            Some(class) => Ok(Some((self.s.word(), class))),
            None => Ok(None),
        }
    }

    #[inline]
    pub(super) fn param_attributes(&mut self) -> Parsed<ParamAttributes> {
        self.s.eat_word("noundef");
        if self.s.peek().is_ascii_lowercase() || self.s.peek() == b'"' {
            self.more_param_attributes()
        } else {
            Ok(ParamAttributes::default())
        }
    }

    fn more_param_attributes(&mut self) -> Parsed<ParamAttributes> {
        let (mut attributes, mut kept) = (ParamAttributes::default(), Vec::new());
        loop {
            let start = self.s.at;
            if self.s.peek() == b'"' {
                self.string_attribute()?;
                continue;
            }
            let Some((word, class)) = self.attribute_name()? else { break };
            match word {
                b"align" if self.s.peek() != b'(' => attributes.align = Some(self.s.alignment()?),
                b"byval" => {
                    self.s.expect(b'(')?;
                    attributes.by_value = Some(self.ty().map(|ty| self.cx.layout(ty))?);
                    self.s.expect(b')')?;
                }
                _ if self.s.peek() == b'(' => self.s.skip_group()?,
                _ => {}
            }
            if class == Class::Kept {
                self.copy_since(start, &mut kept)?;
            }
        }
        if let (Some(layout), Some(align)) = (&mut attributes.by_value, attributes.align) {
            layout.align = align;
            kept.extend(format!(" align {align}").bytes());
        }
        if !kept.is_empty() {
            attributes.abi = self.cx.text(kept);
        }
        Ok(attributes)
    }

    /// Parses `"key"` or `"key"="value"`, and says whether it selects instructions.
    fn string_attribute(&mut self) -> Parsed<bool> {
        let key = self.s.raw_string()?;
        Ok(self.s.eat(b'=') && selects_instructions(key, self.s.raw_string()?))
    }

    /// Parses `#12`.
    pub(super) fn attribute_group(&mut self) -> Parsed<&'m FunctionAttributes> {
        /// LLVM takes a group that is not defined as empty.
        static NONE: std::sync::LazyLock<FunctionAttributes> = std::sync::LazyLock::new(FunctionAttributes::default);
        self.s.expect(b'#')?;
        Ok(self.module.attribute_groups.get(&self.s.number::<u32>()?).unwrap_or(&NONE))
    }

    /// Parses the attributes of a function or call. In a group, a word that we do not know is kept.
    pub(super) fn function_attributes(&mut self, is_group: bool) -> Parsed<FunctionAttributes> {
        let mut all = FunctionAttributes::default();
        loop {
            let (start, mut ahead) = (self.s.at, self.s);
            match self.s.peek() {
                b'#' if self.s.peek_at(1).is_ascii_digit() => {
                    let group = self.attribute_group()?;
                    all.flags |= group.flags;
                    all.features.extend(&group.features);
                    all.kept.extend(&group.kept);
                    all.promises.extend(&group.promises);
                }
                b'"' if ahead.raw_string().is_ok() && ahead.peek() != b':' => {
                    let list = if self.string_attribute()? { &mut all.features } else { &mut all.kept };
                    self.copy_since(start, list)?;
                }
                // Here `align` is that of the function's code, which comes after its attributes.
                b'a' if !is_group && self.s.peek_word() == b"align" => return Ok(all),
                b'a'..=b'z' => {
                    let (word, class) = match self.attribute_name()? {
                        Some(known) => known,
                        None if is_group => (self.s.word(), Class::Kept),
                        None => return Ok(all),
                    };
                    if is_group && self.s.eat(b'=') {
                        let number = self.s.alignment()?;
                        if word == b"alignstack" {
                            all.kept.extend(format!(" alignstack({number})").bytes());
                        }
                        continue;
                    }
                    if self.s.peek() == b'(' {
                        self.s.skip_group()?;
                    }
                    match class {
                        Class::Flag(flag) => all.flags |= flag,
                        Class::Kept => self.copy_since(start, &mut all.kept)?,
                        Class::Dropped | Class::Refused => self.copy_since(start, &mut all.promises)?,
                    }
                }
                _ => return Ok(all),
            }
        }
    }

    /// Puts function attributes into a signature. Only a declaration keeps its promises.
    pub(super) fn apply(&self, attributes: &FunctionAttributes, signature: &mut Signature, is_declaration: bool) {
        let text = |bytes: &[u8]| if bytes.is_empty() { Text::EMPTY } else { self.cx.text(bytes) };
        signature.flags |= attributes.flags;
        signature.features = text(&attributes.features);
        signature.attributes = text(&attributes.kept);
        if is_declaration {
            signature.flags.set(CallFlags::READ_ONLY, attributes.only_reads());
            signature.attributes = text(&[&attributes.promises[..], &attributes.kept].concat());
        }
    }

    /// Parses `#12 = { .. }`.
    pub(super) fn attribute_group_definition(&mut self) -> Parsed<(u32, FunctionAttributes)> {
        let at = self.s.at;
        self.s.expect(b'#')?;
        let number = self.s.number()?;
        if self.module.attribute_groups.contains_key(&number) {
            return Err(Fault::new(at, format!("the attribute group `#{number}` is defined twice")));
        }
        self.s.expect(b'=').and_then(|()| self.s.expect(b'{'))?;
        let attributes = self.function_attributes(true)?;
        self.s.expect(b'}').map(|()| (number, attributes))
    }
}

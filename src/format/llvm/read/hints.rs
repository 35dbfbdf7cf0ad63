//! Reading the metadata that promises something about an access, or gives a hint on a branch or a loop.
//!
//! All of it may be lost without harm. So what is malformed says nothing, and is no error.

use super::body::{Action, Target};
use super::module::Module;
use super::parser::Parser;
use crate::format::llvm::attachments::Hint;
use crate::format::scan::Scanner;
use crate::ir::{AccessPromises, AccessWord, Bounds, LoopHints, Mode, Unroll, ValueFacts, ValueFlags};

/// An edge is unlikely if another is taken so many times as often.
const LOPSIDED: u64 = 64;

/// The place of the node of one attachment.
#[derive(Clone, Copy)]
pub(super) struct Attached {
    pub hint: Hint,
    pub at: usize,
    /// The number of the node, if that has been parsed already.
    pub number: Option<u32>,
}

impl<'t> Module<'t> {
    /// A scanner inside the `!{..}` that comes next in `s`, or that the `!12` there names.
    pub(super) fn list_at(&self, s: Scanner<'t>) -> Option<Scanner<'t>> {
        let mut s = self.follow(s)?;
        (s.eat(b'!') && s.eat(b'{')).then_some(s)
    }

    /// Takes a node and the comma after it from a list, and gives a scanner at its definition.
    pub(super) fn node_in_list(&self, s: &mut Scanner<'t>) -> Option<Scanner<'t>> {
        if s.peek() == b'}' {
            return None;
        }
        let node = self.follow(*s)?;
        s.skip_metadata().ok()?;
        s.eat(b',');
        Some(node)
    }
}

impl<'t> Parser<'t, '_> {
    fn scanner_at(&self, at: usize) -> Scanner<'t> {
        Scanner::within(self.module.text, at)
    }

    /// What an access with these attachments promises.
    #[inline]
    pub(super) fn access_word(&self, attached: &[Attached], action: Action) -> AccessWord {
        // Nearly all have just a tag, which is worked out once.
        if let [Attached { hint: Hint::AliasTag, number: Some(number), .. }] = *attached
            && let Some(node) = self.module.metadata.get(number)
        {
            return *node.as_tag.get_or_init(|| self.cx.access_word(self.access_promises(attached, action)));
        }
        self.cx.access_word(self.access_promises(attached, action))
    }

    fn access_promises(&self, attached: &[Attached], action: Action) -> AccessPromises {
        let mut promises = AccessPromises::default();
        if let Some(tag) = attached.iter().find(|it| it.hint == Hint::AliasTag) {
            promises.tag = self.module.alias_tag(self.cx, self.scanner_at(tag.at));
        }
        if let Action::Load(access) = action {
            promises.loaded = self.loaded_facts(attached, access.mode);
        }
        promises
    }

    fn loaded_facts(&self, attached: &[Attached], mode: Mode) -> ValueFacts {
        // Without this, a value that breaks a promise is merely poison.
        let is_defined = attached.iter().any(|it| it.hint == Hint::Defined);
        let mut facts = ValueFacts::default();
        for &Attached { hint, at, .. } in attached {
            let Some(mut list) = self.module.list_at(self.scanner_at(at)) else { continue };
            let mut number = || list.typed_integer().and_then(|number| u32::try_from(number).ok()).unwrap_or(0);
            match hint {
                Hint::Invariant => facts.flags |= ValueFlags::INVARIANT,
                Hint::Dereferenceable => facts.dereferenceable = number(),
                _ if !is_defined => {}
                Hint::NonNull => facts.flags |= ValueFlags::NON_NULL,
                Hint::Align => facts.align = number(),
                Hint::Range => facts.bounds = bounds_in(list),
                _ => {}
            }
        }
        facts.fitted_to(mode)
    }

    /// What `!llvm.loop` says.
    pub(super) fn loop_hints(&self, at: usize) -> LoopHints {
        let mut hints = LoopHints::default();
        let mut carried = Vec::new();
        let Some(mut list) = self.module.list_at(self.scanner_at(at)) else { return hints };
        while let Some(node) = self.module.node_in_list(&mut list) {
            // The first node is the loop's own, and source positions may follow.
            let Some(mut s) = self.module.list_at(node) else { continue };
            if !s.eat(b'!') || s.peek() != b'"' {
                continue;
            }
            let Ok(name) = s.raw_string() else { continue };
            s.eat(b',');
            match name {
                b"llvm.loop.mustprogress" => hints.must_progress = true,
                b"llvm.loop.unroll.disable" => hints.unroll = Unroll::Disable,
                b"llvm.loop.unroll.enable" => hints.unroll = Unroll::Enable,
                b"llvm.loop.unroll.full" => hints.unroll = Unroll::Full,
                b"llvm.loop.unroll.count" => {
                    let count = s.typed_integer().and_then(|count| u32::try_from(count).ok());
                    hints.unroll = count.map_or(Unroll::Unspecified, Unroll::Count);
                }
                _ => carried.extend(self.plain_hint(node, s).unwrap_or_default()),
            }
        }
        hints.carried = self.cx.text(carried);
        hints
    }

    /// The text of a hint after a comma, if nothing but numbers follows its name. Others name nodes that we drop.
    fn plain_hint(&self, node: Scanner<'t>, mut arguments: Scanner<'t>) -> Option<Vec<u8>> {
        while !arguments.eat(b'}') {
            arguments.typed_integer()?;
        }
        let mut copier = self.copier();
        copier.push(", ");
        copier.copy(node.at..arguments.at).ok()?;
        Some(copier.text)
    }

    /// Marks the rare ones among the `targets` of a branch. `ways` has the index of the target for each weight of the
    /// `!prof` at `at`.
    pub(super) fn weigh(&self, at: usize, ways: &[u32], targets: &mut [Target]) {
        let Some(mut list) = self.module.list_at(self.scanner_at(at)) else { return };
        if !list.eat(b'!') || list.raw_string().ok() != Some(b"branch_weights") {
            return;
        }
        // The word "expected" may follow.
        while list.eat(b',') && list.peek() == b'!' && list.skip_metadata().is_ok() {}
        let mut weights = vec![0u64; targets.len()];
        for &way in ways {
            let Some(weight) = list.typed_integer() else { return };
            weights[way as usize] += u64::from(weight as u32);
        }
        let heaviest = weights.iter().copied().max().unwrap_or(0);
        for (target, weight) in targets.iter_mut().zip(weights) {
            target.is_unlikely = weight.max(1) * LOPSIDED <= heaviest;
        }
    }
}

/// The bounds in `i8 0, i8 2}`, whose second number is past the end. Several ranges have none.
fn bounds_in(mut list: Scanner<'_>) -> Option<Bounds> {
    let first = list.typed_integer()?;
    let end = list.typed_integer()?;
    (list.peek() == b'}').then_some(Bounds { first, last: end.wrapping_sub(1) })
}

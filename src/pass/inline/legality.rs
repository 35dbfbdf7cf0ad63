//! Whether a call can be inlined at all.

use crate::analysis::Analyses;
use crate::ir::{Attr, CallFlags, Entity, Graph, Node, Op, Text, View, proj};

macro_rules! refusals {
    ($($(#[$doc:meta])* $variant:ident $name:literal,)*) => {
        /// Why a call is not inlined.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Refusal {
            $($(#[$doc])* $variant,)*
            /// A reason of your own [`Policy`](super::Policy).
            Other(&'static str),
        }

        impl Refusal {
            /// The name in reports and remarks.
            pub fn name(self) -> &'static str {
                match self {
                    $(Refusal::$variant => $name,)*
                    Refusal::Other(name) => name,
                }
            }
        }
    };
}

refusals! {
    /// The callee is a name that only the linker or loader resolves, such as an ifunc.
    Unresolved "unresolved",
    /// The callee is computed.
    Indirect "indirect",
    /// The callee is only declared.
    NoBody "no-body",
    /// The callee or the call is marked `noinline`, `optnone` or `naked`.
    NoInline "noinline",
    /// The callee is too large for this call, or the caller has grown enough.
    NodeBudget "node-budget",
    /// The call closes a cycle of calls, and the caller has had enough of those.
    RecursionBudget "recursion-budget",
    /// The caller's frame would grow too large.
    FrameBudget "frame-budget",
    /// The callee has no path to a return.
    NeverReturns "never-returns",
    /// The callee calls a function that returns twice.
    Setjmp "setjmp",
    /// The callee reads its variadic arguments.
    VaStart "va-start",
    /// The call, or one in the callee, must stay a tail call.
    MustTail "musttail",
    /// The callee has blocks whose address is taken.
    AddressTakenBlock "address-taken-block",
    /// The callee takes stack memory that only returning gives back, or uses its bare frame pointer.
    DynamicAlloca "dynamic-alloca",
    /// The linker may pick another body.
    Interposable "interposable",
    /// The two functions are compiled for different instructions or floating-point modes.
    TargetFeatures "target-features",
    /// The two functions are unwound by different personalities.
    Personality "personality",
    /// The callee may unwind in a way that cannot be led to the call's landing pad.
    Unwinding "unwinding",
    /// The call's arguments or results are not those of the callee.
    Signature "signature",
    /// The rewrite was switched off.
    Disabled "disabled",
}

/// What the inliner needs to know about a function's body.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// What keeps it from being inlined anywhere.
    pub refusal: Option<Refusal>,
    /// The bytes of the slots that it uses.
    pub frame: u64,
    /// The personality that its landing pads name.
    pub personality: Option<Entity>,
    /// Something in it that is not a Call may unwind.
    pub unwinds_opaquely: bool,
    /// It has no Call that returns.
    pub is_leaf: bool,
}

impl Traits {
    /// Looks at every node.
    pub fn of(g: View<'_>) -> Traits {
        let mut traits = Traits {
            refusal: None,
            frame: frame_size(&g),
            personality: personality(&g),
            unwinds_opaquely: false,
            is_leaf: true,
        };
        let is_named =
            |n: Node, prefix: &[u8]| g.addressed(n).is_some_and(|e| g.program()[e].name.as_bytes().starts_with(prefix));
        let may_matter =
            |op| matches!(op, Op::Call | Op::Address | Op::IJmp | Op::Alloc | Op::Raise | Op::Opaque | Op::Block);
        for n in g.nodes_where(|op, _| may_matter(op)) {
            let refusal = match g.op(n) {
                Op::Call => match g.call_flags(n) {
                    flags if flags.contains(CallFlags::RETURNS_TWICE) => Refusal::Setjmp,
                    flags if flags.contains(CallFlags::MUST_TAIL) => Refusal::MustTail,
                    flags => {
                        traits.is_leaf &= flags.contains(CallFlags::NO_RETURN);
                        continue;
                    }
                },
                Op::Address if is_named(n, b"llvm.va_start") || is_named(n, b"llvm.localescape") => Refusal::VaStart,
                Op::Address if is_named(n, b"llvm.eh.sjlj.setjmp") => Refusal::Setjmp,
                Op::Block if g.label(n).is_some() => Refusal::AddressTakenBlock,
                Op::IJmp => Refusal::AddressTakenBlock,
                Op::Alloc => Refusal::DynamicAlloca,
                Op::Raise => Refusal::Unwinding,
                Op::Opaque if let Attr::Opaque(opaque) = g.attr(n) => {
                    // Assembly says so, and a call is opaque only if it has operand bundles or is an intrinsic.
                    let says = |words: &[u8]| memchr::memmem::find(&g.context()[opaque.text], words).is_some();
                    traits.unwinds_opaquely |= says(b" unwind \"") || says(b"[ \"");
                    continue;
                }
                _ => continue,
            };
            traits.refusal = traits.refusal.or(Some(refusal));
        }
        // The frame pointer and the tuple of arguments mean nothing in another function.
        let is_plain = |part: Node| {
            g.op(part) == Op::Proj && g.users(part).all(|user| g.op(user) == Op::Proj || g.slot(user).is_some())
        };
        if !g.users(g.start()).all(|part| g.mode(part) == crate::ir::Mode::M || is_plain(part)) {
            traits.refusal = traits.refusal.or(Some(Refusal::DynamicAlloca));
        }
        let is_return = |&exit: &Node| g.op(exit) == Op::Return && g.cfg().is_reachable(g.block(exit));
        traits.refusal =
            traits.refusal.or((!g.inputs(g.end_block()).iter().any(is_return)).then_some(Refusal::NeverReturns));
        traits
    }
}

/// The bytes of the slots that a function uses.
pub(super) fn frame_size(g: &Graph) -> u64 {
    let mut counted = vec![false; g.slots().len()];
    let slots =
        g.frame_users().filter_map(|n| g.slot(n)).filter(|slot| !std::mem::replace(&mut counted[slot.index()], true));
    slots.map(|slot| g.context().layout(g.local(slot).ty).size).fold(0, u64::saturating_add)
}

/// The personality that the landing pads of a function name.
pub(super) fn personality(g: &Graph) -> Option<Entity> {
    g.addressed(g.input(*g.nodes_where(|op, _| matches!(op, Op::LandingPad | Op::Resume)).last()?, 1))
}

/// Why `callee`, which has these `traits`, cannot be inlined at `call` of the function `g`, whose landing pads name
/// `personality`.
pub fn obstacle(
    g: View<'_>,
    call: Node,
    personality: Option<Entity>,
    callee: View<'_>,
    traits: &Traits,
) -> Option<Refusal> {
    let (ours, theirs) = (g.signature(), callee.signature());
    let flags = g.call_flags(call) | theirs.flags;
    let has_other_features = theirs.features != ours.features && theirs.features != Text::EMPTY;
    let obstacles = [
        (flags.intersects(CallFlags::NO_INLINE | CallFlags::OPT_NONE | CallFlags::NAKED), Refusal::NoInline),
        (g.program()[callee.entity()].linkage.is_interposable(), Refusal::Interposable),
        (flags.contains(CallFlags::RETURNS_TWICE), Refusal::Setjmp),
        (flags.contains(CallFlags::MUST_TAIL), Refusal::MustTail),
        (!g.call_signature(call).is_some_and(|call| theirs.accepts(call)), Refusal::Signature),
        (has_other_features || (ours.flags ^ theirs.flags).contains(CallFlags::STRICT_FP), Refusal::TargetFeatures),
        (personality.zip(traits.personality).is_some_and(|(ours, theirs)| ours != theirs), Refusal::Personality),
        (
            g.proj(call, proj::UNWIND).is_some_and(|edge| traits.unwinds_opaquely || !leads_to_pad(g, edge)),
            Refusal::Unwinding,
        ),
    ];
    obstacles.into_iter().find(|obstacle| obstacle.0).map(|obstacle| obstacle.1).or(traits.refusal)
}

fn leads_to_pad(g: View<'_>, edge: Node) -> bool {
    g.target(edge).is_some_and(|(block, _)| g.members(block).any(|n| g.op(n) == Op::LandingPad))
}

//! Whether a call can be inlined at all.

use crate::analysis::{Analyses, operations_in};
use crate::ir::{CallFlags, Entity, Graph, Mode, Node, Op, OpaqueFlags, Reason, Signature, View, ops, proj};
use crate::transform::landing_pad;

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
    /// The callee may use instructions that the caller may not, or the two differ in their floating-point modes.
    TargetFeatures "target-features",
    /// The two functions differ in a sanitizer, a stack protector, a collector or another setting.
    Attributes "attributes",
    /// Something sees each entry into the callee, such as a profiler's hook.
    Instrumented "instrumented",
    /// The callee could tell that it was inlined, as by its return address.
    OwnFrame "own-frame",
    /// The callee has something of which no second copy may be made.
    NoDuplicate "no-duplicate",
    /// The callee's body is only carried as text.
    Unmodelled "unmodelled",
    /// The two functions are unwound by different personalities.
    Personality "personality",
    /// The callee may unwind in a way that cannot be led to the call's landing pad.
    Unwinding "unwinding",
    /// The call's arguments or results are not those of the callee.
    Signature "signature",
    /// The rewrite was switched off.
    Disabled "disabled",
}

impl From<Refusal> for Reason {
    fn from(refusal: Refusal) -> Reason {
        Reason::new(refusal.name())
    }
}

/// What the inliner needs to know about a function's body.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// What keeps it from being inlined anywhere.
    pub refusal: Option<Refusal>,
    /// Its [operations](operations_in).
    pub size: usize,
    /// The bytes of the slots that it uses.
    pub frame: u64,
    /// The personality that its landing pads name.
    pub personality: Option<Entity>,
    /// Something in it that is not a Call may unwind.
    pub unwinds_opaquely: bool,
    /// It has no Call that returns.
    pub is_leaf: bool,
    /// It has a Call of itself.
    pub calls_itself: bool,
    /// It passes wide vectors to some function. Target features decide in which registers they go.
    pub passes_vectors: bool,
}

/// The bytes of the vectors that every processor passes in the same way.
const NARROW_VECTOR: u64 = 16;

/// The calls that must stay the last thing that their function does.
const BINDING_TAIL: CallFlags = CallFlags::MUST_TAIL.union(CallFlags::GUARANTEED_TAIL);

impl Traits {
    /// Looks at every node.
    pub fn of(g: View<'_>) -> Traits {
        let mut traits = Traits {
            refusal: g.unmodelled().map(|_| Refusal::Unmodelled),
            size: operations_in(&g),
            frame: frame_size(&g),
            personality: personality(&g),
            unwinds_opaquely: false,
            is_leaf: true,
            calls_itself: false,
            passes_vectors: false,
        };
        for n in g.nodes_of_any(&[Op::Call, Op::IJmp, Op::Alloc, Op::Raise, Op::Opaque, Op::Block]) {
            traits.note(g, n);
            traits.refusal = traits.refusal.or_else(|| refusal_by_node(g, n));
        }
        if uses_bare_frame(&g) {
            traits.refusal.get_or_insert(Refusal::DynamicAlloca);
        }
        let is_return = |&exit: &Node| g.op(exit) == Op::Return && g.cfg().is_reachable(g.block(exit));
        if !g.inputs(g.end_block()).iter().any(is_return) {
            traits.refusal.get_or_insert(Refusal::NeverReturns);
        }
        traits
    }

    fn note(&mut self, g: View<'_>, n: Node) {
        if let Some(signature) = g.call_signature(n) {
            self.is_leaf &= g.call_flags(n).contains(CallFlags::NO_RETURN);
            self.calls_itself |= g.callee(n) == Some(g.entity());
            self.passes_vectors |= passes_wide_values(&g, signature);
        } else if let Some(ops::Opaque { opaque, .. }) = g.parts(n) {
            self.unwinds_opaquely |= opaque.may_unwind();
        }
    }
}

fn passes_wide_values(g: &Graph, signature: &Signature) -> bool {
    let is_wide = |mode: Mode| mode.is_opaque() && g.context().access_size(mode) > NARROW_VECTOR;
    signature.params.iter().chain(&signature.results).any(|param| is_wide(param.mode))
}

/// What in this node keeps its function from being inlined.
fn refusal_by_node(g: View<'_>, n: Node) -> Option<Refusal> {
    let own = g.signature().flags;
    match g.op(n) {
        Op::Block => return g.label(n).map(|_| Refusal::AddressTakenBlock),
        Op::IJmp => return Some(Refusal::AddressTakenBlock),
        Op::Alloc => return Some(Refusal::DynamicAlloca),
        Op::Raise => return Some(Refusal::Unwinding),
        Op::Call if g.call_flags(n).contains(CallFlags::RETURNS_TWICE) => return Some(Refusal::Setjmp),
        Op::Call if g.call_flags(n).intersects(BINDING_TAIL) => return Some(Refusal::MustTail),
        _ => {}
    }
    let opaque_flags = g.parts(n).map_or(OpaqueFlags::empty(), |ops::Opaque { opaque, .. }| opaque.flags);
    if opaque_flags.contains(OpaqueFlags::STARTS_VARARGS) {
        Some(Refusal::VaStart)
    } else if opaque_flags.contains(OpaqueFlags::ASSEMBLY) && own.contains(CallFlags::DEFAULT_NO_INLINE) {
        // The assembly may define a symbol, and the author's `noinline` may have gone with clang's.
        Some(Refusal::NoInline)
    } else if !g.may_duplicate(n) {
        Some(Refusal::NoDuplicate)
    } else if g.is_bound_to_frame(n) && !own.contains(CallFlags::ALWAYS_INLINE) {
        // With `always_inline`, the author means the frame of the caller.
        Some(Refusal::OwnFrame)
    } else {
        None
    }
}

/// Is the frame pointer or the tuple of arguments used as a whole? They mean nothing in another function.
fn uses_bare_frame(g: &Graph) -> bool {
    let takes_a_part = |user: Node| g.op(user) == Op::Proj || g.slot(user).is_some();
    let is_plain = |part: Node| g.mode(part) == Mode::M || g.op(part) == Op::Proj && g.users(part).all(takes_a_part);
    !g.users(g.start()).all(is_plain)
}

/// The bytes of the slots that a function uses.
pub(super) fn frame_size(g: &Graph) -> u64 {
    let mut is_counted = vec![false; g.slots().len()];
    let mut size = 0u64;
    for slot in g.frame_users().filter_map(|n| g.slot(n)) {
        if !is_counted[slot.index()] {
            is_counted[slot.index()] = true;
            size = size.saturating_add(g.context().layout(g.local(slot).ty).size);
        }
    }
    size
}

/// The personality that the landing pads of a function name.
pub(super) fn personality(g: &Graph) -> Option<Entity> {
    if let Some(&pad) = g.nodes_of(Op::LandingPad).last() {
        return g.addressed(g.unpack::<ops::LandingPad>(pad).personality);
    }
    let resume = *g.nodes_of(Op::Resume).last()?;
    g.addressed(g.unpack::<ops::Resume>(resume).personality)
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
    let ours = g.signature();
    let theirs = callee.signature();
    let flags = g.call_flags(call) | theirs.flags;
    let lacks_features = !ours.environment.has_features_of(&theirs.environment)
        || traits.passes_vectors && !theirs.environment.has_features_of(&ours.environment);
    let unwind_edge = g.proj(call, proj::UNWIND);
    if flags.intersects(CallFlags::NO_INLINE | CallFlags::OPT_NONE | CallFlags::NAKED) {
        Some(Refusal::NoInline)
    } else if g.program()[callee.entity()].is_interposable() {
        Some(Refusal::Interposable)
    } else if traits.refusal == Some(Refusal::Unmodelled) {
        traits.refusal
    } else if flags.contains(CallFlags::RETURNS_TWICE) {
        Some(Refusal::Setjmp)
    } else if flags.contains(CallFlags::MUST_TAIL) {
        Some(Refusal::MustTail)
    } else if flags.contains(CallFlags::OBSERVED_ENTRY) {
        Some(Refusal::Instrumented)
    } else if !g.call_signature(call).is_some_and(|call| theirs.accepts(call)) {
        Some(Refusal::Signature)
    } else if lacks_features || (ours.flags ^ theirs.flags).contains(CallFlags::STRICT_FP) {
        Some(Refusal::TargetFeatures)
    } else if !ours.environment.keeps_settings_of(&theirs.environment) {
        Some(Refusal::Attributes)
    } else if personality.is_some() && traits.personality.is_some() && personality != traits.personality {
        Some(Refusal::Personality)
    } else if unwind_edge.is_some_and(|edge| traits.unwinds_opaquely || !leads_to_pad(g, edge)) {
        Some(Refusal::Unwinding)
    } else {
        traits.refusal
    }
}

fn leads_to_pad(g: View<'_>, edge: Node) -> bool {
    g.target(edge).is_some_and(|(block, _)| landing_pad(&g, block).is_some())
}

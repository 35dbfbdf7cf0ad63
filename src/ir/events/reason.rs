//! Why a pass leaves something alone: the one form in which every pass says so.

use std::fmt::{self, Display};

use crate::ir::Node;

/// Why a pass leaves something alone, for [`Edit::decline`](crate::ir::Edit::decline). A plain name converts into one.
///
/// It holds no text of its own and allocates nothing, so a pass can afford to give one for each loop or access.
///
/// ```
/// use irscope::ir::Reason;
///
/// let size = 412;
/// let reason = Reason::new("too-large").measured(size, "nodes", 150).admitted_by("unroll.size", size);
/// assert_eq!(reason.to_string(), "too-large: 412 nodes, limit 150; unroll.size=412 would admit it");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason {
    /// The name under which reports count it, such as `too-large`.
    pub name: &'static str,
    /// The quantity that decided.
    pub quantity: Option<Quantity>,
    /// The option that would lift this reason.
    pub remedy: Option<Remedy>,
    /// The node that stands in the way, such as the Store that may write what a Load reads.
    pub obstacle: Option<Node>,
}

/// A quantity that a pass has compared with a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quantity {
    /// How much there is.
    pub found: u64,
    /// Of what, in the plural: `nodes`, `bytes`, `rounds`.
    pub unit: &'static str,
    /// The most that the pass accepts, or the least.
    pub limit: u64,
}

/// A value of an option with which a [`Reason`] would not hold. Another reason still may.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remedy {
    /// The option as users type it, such as `inline.frame`.
    pub option: &'static str,
    /// The nearest value that is enough.
    pub value: u64,
}

impl Reason {
    /// A reason that is only a name.
    pub const fn new(name: &'static str) -> Reason {
        Reason { name, quantity: None, remedy: None, obstacle: None }
    }

    /// Adds the quantity that decided. Any type of integer will do; what is no `u64` counts as the largest.
    pub fn measured(self, found: impl TryInto<u64>, unit: &'static str, limit: impl TryInto<u64>) -> Reason {
        Reason { quantity: Some(Quantity { found: saturated(found), unit, limit: saturated(limit) }), ..self }
    }

    /// Adds the option, as `pass.option`, and the value with which this reason would not hold.
    pub fn admitted_by(self, option: &'static str, value: impl TryInto<u64>) -> Reason {
        Reason { remedy: Some(Remedy { option, value: saturated(value) }), ..self }
    }

    /// Adds the node of the same graph that stands in the way.
    pub fn because_of(self, obstacle: Node) -> Reason {
        Reason { obstacle: Some(obstacle), ..self }
    }
}

fn saturated(number: impl TryInto<u64>) -> u64 {
    number.try_into().unwrap_or(u64::MAX)
}

impl From<&'static str> for Reason {
    fn from(name: &'static str) -> Reason {
        Reason::new(name)
    }
}

impl Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        if let Some(Quantity { found, unit, limit }) = self.quantity {
            write!(f, ": {found} {unit}, limit {limit}")?;
        }
        if let Some(Remedy { option, value }) = self.remedy {
            write!(f, "; {option}={value} would admit it")?;
        }
        Ok(())
    }
}

//! What a function's code takes for granted about the way that it is compiled.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::text::Name;

/// The conditions under which a function is compiled. Its code may move only into a function that keeps them.
///
/// The readers work it out from the attributes that they carry.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Environment(Option<Arc<Conditions>>);

/// The parts of an [`Environment`].
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Conditions {
    /// What two functions must agree on, such as a sanitizer.
    pub settings: BTreeSet<Name>,
    /// What the code needs of the function that holds it, such as a stack probe.
    pub needs: BTreeSet<Name>,
    /// What the back end may assume of all code in the function, such as that no float is a NaN.
    pub liberties: BTreeSet<Name>,
    /// The instructions that the code may use.
    pub features: BTreeSet<Name>,
    /// The instructions that are switched off, although the processor may have them.
    pub lacking: BTreeSet<Name>,
}

static UNCONDITIONAL: Conditions = Conditions {
    settings: BTreeSet::new(),
    needs: BTreeSet::new(),
    liberties: BTreeSet::new(),
    features: BTreeSet::new(),
    lacking: BTreeSet::new(),
};

impl From<Conditions> for Environment {
    fn from(conditions: Conditions) -> Environment {
        if conditions == UNCONDITIONAL { Environment(None) } else { Environment(Some(Arc::new(conditions))) }
    }
}

impl Environment {
    fn conditions(&self) -> &Conditions {
        self.0.as_deref().unwrap_or(&UNCONDITIONAL)
    }

    /// May this function use every instruction that `other` may?
    pub fn has_features_of(&self, other: &Environment) -> bool {
        let ours = self.conditions();
        let theirs = other.conditions();
        self == other || theirs.features.is_subset(&ours.features) && ours.lacking.is_subset(&theirs.lacking)
    }

    /// Would the code of `other` be instrumented, protected and compiled as it asks, if it were part of this function?
    pub fn keeps_settings_of(&self, other: &Environment) -> bool {
        let ours = self.conditions();
        let theirs = other.conditions();
        ours.settings == theirs.settings
            && theirs.needs.is_subset(&ours.needs)
            && ours.liberties.is_subset(&theirs.liberties)
    }
}

//! Facts as text, for dumps and explanations.

use std::fmt;
use std::sync::Arc;

use crate::ir::{NodeMap, View};

type Describe = dyn Fn(View<'_>) -> NodeMap<Option<String>> + Send + Sync;

/// A named analysis whose facts can be shown on the nodes of a graph. It is cheap to clone.
#[derive(Clone)]
pub struct FactSource {
    name: &'static str,
    summary: &'static str,
    describe: Arc<Describe>,
}

impl FactSource {
    /// Any analysis. `describe` gives a short text for each node about which it knows something.
    pub fn new(
        name: &'static str,
        summary: &'static str,
        describe: impl Fn(View<'_>) -> NodeMap<Option<String>> + Send + Sync + 'static,
    ) -> FactSource {
        FactSource { name, summary, describe: Arc::new(describe) }
    }

    /// Its name, as `--facts` takes it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One sentence on what it knows.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// Analyses a function, and gives a short text for each node about which something is known.
    pub fn describe(&self, g: View<'_>) -> NodeMap<Option<String>> {
        (self.describe)(g)
    }
}

impl fmt::Debug for FactSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

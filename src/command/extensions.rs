//! What the command knows by name: the built-in things, and those that an own command has added.

use std::fmt::Display;
use std::sync::Arc;

use crate::analysis::dataflow::FactSource;
use crate::dump::Dumper;
use crate::ir::{Hooks, OpInfo};
use crate::pass::{Catalog, Pipeline};
use crate::rules::Rule;
use crate::{Error, Result};

pub type SharedDumper = Arc<dyn Dumper + Send + Sync>;

/// An observer that has something to say when the pipeline is done.
pub trait Observer: Hooks + Display {}

impl<T: Hooks + Display> Observer for T {}

/// A dumper, and the name of its format.
pub struct OwnFormat {
    pub name: &'static str,
    pub dumper: SharedDumper,
}

pub struct Extensions {
    pub catalog: Catalog,
    pub rules: Vec<Rule>,
    pub ops: Vec<OpInfo>,
    /// Each makes an observer for one program.
    pub observers: Vec<Box<dyn Fn() -> Box<dyn Observer> + Send + Sync>>,
    pub formats: Vec<OwnFormat>,
    pub analyses: Vec<FactSource>,
}

impl Default for Extensions {
    fn default() -> Extensions {
        Extensions {
            catalog: Catalog::default(),
            rules: Vec::new(),
            ops: Vec::new(),
            observers: Vec::new(),
            formats: Vec::new(),
            analyses: FactSource::built_in(),
        }
    }
}

impl Extensions {
    /// The pipeline that a text names, with the own rules.
    pub fn pipeline(&self, text: &str) -> Result<Pipeline> {
        Ok(self.catalog.parse(text)?.with_rules(&self.rules))
    }

    /// A pipeline that has every pass and rule, and so can tell their names.
    pub fn everything(&self) -> Pipeline {
        self.catalog.passes().iter().cloned().fold(Pipeline::none().with_rules(&self.rules), Pipeline::then)
    }

    /// The own dumper of a format.
    pub fn dumper(&self, format: &str) -> Option<SharedDumper> {
        self.formats.iter().rfind(|own| own.name == format).map(|own| Arc::clone(&own.dumper))
    }

    pub fn analysis(&self, name: &str) -> Result<FactSource> {
        match self.analyses.iter().rfind(|analysis| analysis.name() == name) {
            Some(analysis) => Ok(analysis.clone()),
            None => Err(Error::unknown_name("analysis", name, self.analyses.iter().map(FactSource::name))),
        }
    }
}

//! What the command knows by name: the built-in things, and those that an own command has added.

use std::fmt::Display;
use std::sync::Arc;

use crate::analysis::dataflow::FactSource;
use crate::dump::Dumper;
use crate::ir::{Hooks, OpInfo};
use crate::pass::{Pass, Pipeline};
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

pub struct Catalog {
    passes: Vec<Pass>,
    pipelines: Vec<(&'static str, Vec<Pass>)>,
}

impl Default for Catalog {
    fn default() -> Catalog {
        let named = |name: &'static str| Some((name, name.parse::<Pipeline>().ok()?.passes().to_vec()));
        Catalog { passes: Pass::built_in(), pipelines: Pipeline::names().filter_map(named).collect() }
    }
}

impl Catalog {
    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }

    pub fn pipelines(&self) -> Vec<(&'static str, String)> {
        let text = |passes: &[Pass]| passes.iter().map(Pass::name).collect::<Vec<_>>().join(",");
        self.pipelines.iter().map(|(name, passes)| (*name, text(passes))).collect()
    }

    pub fn with_pass(mut self, pass: Pass) -> Catalog {
        self.passes.push(pass);
        self
    }

    pub fn with_pipeline(mut self, name: &'static str, text: &str) -> Result<Catalog> {
        self.pipelines.push((name, self.parse(text)?.passes().to_vec()));
        Ok(self)
    }

    pub fn parse(&self, text: &str) -> Result<Pipeline> {
        let mut passes = Vec::new();
        for name in text.split(',').map(str::trim) {
            if let Some((_, named)) = self.pipelines.iter().rfind(|(known, _)| *known == name) {
                passes.extend_from_slice(named);
            } else if let Some(pass) = self.passes.iter().rfind(|pass| pass.name() == name) {
                passes.push(pass.clone());
            } else {
                passes.extend_from_slice(name.parse::<Pipeline>()?.passes());
            }
        }
        Ok(passes.into_iter().fold(Pipeline::none(), Pipeline::then))
    }
}

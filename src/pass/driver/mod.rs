//! Passes as values, pipelines of them, and running those.

mod alone;
mod bisect;
mod catalog;
mod checks;
mod drive;
mod pass;
mod pipeline;
mod plan;
mod run;
mod settings;

pub use bisect::{Culprit, Finding, bisect};
pub use catalog::Catalog;
pub use drive::Outcome;
pub use pass::{IntoPass, Pass};
pub use pipeline::Pipeline;
pub use run::Run;
pub use settings::{PassOption, Settings};

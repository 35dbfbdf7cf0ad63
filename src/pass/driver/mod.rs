//! Passes as values, pipelines of them, and running those.

mod bisect;
mod pass;
mod pipeline;
mod run;

pub use bisect::{Culprit, Finding, bisect};
pub use pass::Pass;
pub use pipeline::{Pipeline, Settings};
pub use run::{Outcome, Run};

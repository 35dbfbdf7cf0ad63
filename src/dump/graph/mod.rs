//! The dumpers of graphs.

mod dot;
mod drawing;
mod facts;
mod fir;
mod vcg;

pub use dot::{Dot, Svg};
pub use drawing::{NodeStyle, Styler, default_style};
pub(super) use facts::NodeFacts;
pub use facts::{ShowsFacts, WithFacts};
pub use fir::Fir;
pub use vcg::Vcg;

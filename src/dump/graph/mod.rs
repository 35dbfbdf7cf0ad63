//! The dumpers of graphs.

mod blocks;
mod calls;
mod canvas;
mod dot;
mod drawing;
mod facts;
mod fir;
mod stubs;
#[cfg(feature = "svg")]
mod svg;
mod vcg;

pub use blocks::BlockPicture;
pub use calls::CallPicture;
pub use canvas::Canvas;
pub use dot::Dot;
pub use drawing::{NodeStyle, Styler, default_style};
pub(super) use facts::NodeFacts;
pub use facts::{ShowsFacts, WithFacts};
pub use fir::Fir;
#[cfg(feature = "svg")]
pub use svg::Svg;
pub use vcg::Vcg;

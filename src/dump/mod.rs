//! Dumpers: reports as text, CSV, JSON and HTML, and graphs as DOT, SVG, VCG and `.fir`.

mod after;
mod csv;
mod dumper;
mod graph;
mod html;
mod json;
mod json_text;
mod text;
mod words;

pub use self::csv::Csv;
pub use after::{AfterPasses, Snapshot, file_name};
pub use dumper::{Dumper, Dumpers, Subject};
#[cfg(feature = "svg")]
pub use graph::Svg;
pub use graph::{
    BlockPicture, CallPicture, Canvas, Dot, Fir, NodeStyle, ShowsFacts, Styler, Vcg, WithFacts, default_style,
};
pub use html::Html;
pub use json::Json;
pub use text::{Diff, Explain, Explanation, Question, Simple};

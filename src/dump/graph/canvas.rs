//! The formats in which a picture can be drawn.

use std::io::Write;

use super::drawing::Drawing;
use super::{dot, vcg};
use crate::Result;

/// The format of a [`BlockPicture`](super::BlockPicture) or a [`CallPicture`](super::CallPicture).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Canvas {
    /// For Graphviz.
    #[default]
    Dot,
    /// For yComp.
    Vcg,
    /// One picture, which Graphviz's `dot` command draws.
    #[cfg(feature = "svg")]
    Svg,
}

impl Canvas {
    pub(super) fn paint(self, drawings: Vec<Drawing>, out: &mut dyn Write) -> Result<()> {
        match self {
            Canvas::Dot => {
                for drawing in drawings {
                    dot::write_drawing(drawing, out)?;
                }
            }
            Canvas::Vcg => vcg::write_drawings(drawings.into_iter(), out)?,
            #[cfg(feature = "svg")]
            Canvas::Svg => super::svg::write_picture(drawings, out)?,
        }
        Ok(())
    }
}

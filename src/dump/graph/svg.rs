//! SVG, through Graphviz's `dot` command.

use std::io::{self, Write};

use graphviz_rust::cmd::Format;

use super::dot::{Dot, write_drawing};
use super::drawing::Drawing;
use super::facts::ShowsFacts;
use crate::analysis::dataflow::FactSource;
use crate::dump::dumper::{Dumper, Subject};
use crate::{Error, Result};

/// Draws one function as [`Dot`] describes it, with Graphviz's `dot` command. It needs the feature `svg`.
#[derive(Clone, Default)]
pub struct Svg(pub Dot);

impl Dumper for Svg {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        self.dump_with_facts(subject, &[], out)
    }
}

impl ShowsFacts for Svg {
    fn dump_with_facts(&self, subject: Subject<'_>, facts: &[FactSource], out: &mut dyn Write) -> Result<()> {
        let Svg(dot) = self;
        write_picture(Drawing::all(subject, dot.styler.as_ref(), facts).collect(), out)
    }
}

pub(super) fn write_picture(drawings: Vec<Drawing>, out: &mut dyn Write) -> Result<()> {
    let count = drawings.len();
    if count > 1 {
        return Err(Error::Unwritable(format!("an SVG file holds one function, and {count} were chosen")));
    }
    let mut source = Vec::new();
    for drawing in drawings {
        write_drawing(drawing, &mut source)?;
    }
    match graphviz_rust::exec_dot(String::from_utf8_lossy(&source).into_owned(), vec![Format::Svg.into()]) {
        Ok(picture) => Ok(out.write_all(&picture)?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(Error::Unwritable("SVG needs the `dot` command; install Graphviz".to_owned()))
        }
        Err(error) => Err(error.into()),
    }
}

//! The tables of common shapes.

use std::io::{self, Write};

use super::table::{Table, side_by_side};
use crate::dump::words::{number, percent};
use crate::stats::{Counts, Dags, Shapes};

pub(super) fn write(shapes: &Shapes, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    Table::ranking(&["Pattern", "roots"], &shapes.patterns, limit).write(out)?;
    let Dags { count, trees, nodes, by_size, per_block } = &shapes.dags;
    let share = percent(*trees, *count);
    writeln!(out, "\nDAGs       {} with {} nodes; {share} are trees", number(*count), number(*nodes))?;
    let histograms = [
        histogram(&["DAG nodes", "DAGs"], by_size, limit),
        histogram(&["DAGs", "blocks"], per_block, limit),
        histogram(&["Bits", "Consts"], &shapes.constant_bits, limit),
        histogram(&["Arguments", "Calls"], &shapes.call_arguments, limit),
    ];
    side_by_side(out, &histograms)
}

/// Counts whose names are numbers, in the order of those.
fn histogram(heads: &[&str], counts: &Counts, limit: usize) -> Table {
    let mut rows: Vec<_> = counts.iter().collect();
    rows.sort_by_key(|&(digits, _)| (digits.len(), digits));
    let mut table = Table::new(heads, limit);
    for (digits, count) in rows {
        table.row(&[digits, &number(count)]);
    }
    table
}

//! The tables of what a run executed.

use std::io::{self, Write};

use super::findings::with_quantity;
use super::table::Table;
use crate::dump::words::{callee, fitting_title, number, percent, short_position};
use crate::stats::{CallReport, Hotness, Within, short_title};

/// The functions, with their shares of `whole` executed nodes.
pub(super) fn functions(hot: &Hotness<'_>, whole: i64, limit: usize) -> Table {
    let mut table = Table::new(&["In function", "entered", "nodes", "share"], limit);
    for function in &hot.functions {
        let nodes = function.executed.total();
        let name = fitting_title(&function.name);
        table.row(&[&name, &number(function.entries()), &number(nodes), &percent(nodes, whole)]);
    }
    table
}

/// Writes the calls, loops and lines, with their shares of `whole` executed nodes.
pub(super) fn write_parts(hot: &Hotness<'_>, whole: i64, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    calls(&hot.calls, limit).write(out)?;
    loops(hot, whole, limit).write(out)?;
    lines(hot, whole, limit).write(out)
}

fn calls(calls: &[Within<'_, CallReport>], limit: usize) -> Table {
    let mut table = Table::new(&["Call not inlined", "reason", "in", "at", "times"], limit).with_names(4);
    for Within { function, item: call } in calls {
        let mut caller = short_title(&function.name);
        if !call.written_in.is_empty() {
            caller += &format!(", from {}", short_title(&call.written_in));
        }
        let place = place(call.node, &call.position);
        let reason = with_quantity(&call.reason, &call.all_grounds());
        table.row(&[&callee(&call.callee), &reason, &caller, &place, &number(call.executed)]);
    }
    table
}

fn place(node: u32, position: &str) -> String {
    format!("n{node} {}", short_position(position)).trim_end().to_owned()
}

fn loops(hot: &Hotness<'_>, whole: i64, limit: usize) -> Table {
    let mut table = Table::new(&["Loop in", "at", "depth", "rounds", "nodes", "share"], limit).with_names(2);
    for Within { function, item: ran } in &hot.loops {
        let place = place(ran.header, &ran.position);
        let share = percent(ran.executed as i64, whole);
        let name = fitting_title(&function.name);
        table.row(&[&name, &place, &number(ran.depth), &number(ran.rounds), &number(ran.executed), &share]);
    }
    table
}

fn lines(hot: &Hotness<'_>, whole: i64, limit: usize) -> Table {
    let mut table = Table::new(&["Line", "nodes", "share"], limit);
    for (line, nodes) in hot.lines.largest() {
        table.row(&[&short_position(line), &number(nodes), &percent(nodes, whole)]);
    }
    table
}

//! Tables of aligned text.

use std::io::{self, Write};

use crate::dump::words::{number, plain};
use crate::stats::Counts;

/// A limit that lets every row in.
pub(super) const ALL: usize = usize::MAX;

/// A longer cell does not widen its column.
const WIDEST: usize = 64;

/// Rows under a head. The first columns are names and aligned left, and the others right. A column of names that is
/// empty in every row is left out.
pub(super) struct Table {
    /// The head comes first.
    rows: Vec<Vec<String>>,
    name_columns: usize,
    limit: usize,
    left_out: u64,
}

impl Table {
    /// A table that shows up to `limit` rows. A last line says how many were left out.
    pub fn new(heads: &[&str], limit: usize) -> Table {
        let head = heads.iter().map(|&head| head.to_owned()).collect();
        Table { rows: vec![head], name_columns: 1, limit, left_out: 0 }
    }

    /// Names and their numbers, the largest first.
    pub fn ranking(heads: &[&str; 2], counts: &Counts, limit: usize) -> Table {
        let mut table = Table::new(heads, limit);
        for (name, count) in counts.largest() {
            table.row(&[name, &number(count)]);
        }
        table
    }

    /// Aligns so many columns left.
    pub fn with_names(self, name_columns: usize) -> Table {
        Table { name_columns, ..self }
    }

    pub fn row(&mut self, cells: &[&str]) {
        if self.rows.len() > self.limit {
            self.left_out += 1;
        } else {
            self.rows.push(cells.iter().map(|cell| plain(cell)).collect());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.len() == 1 && self.left_out == 0
    }

    /// Writes the table after an empty line, unless it has no rows.
    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        side_by_side(out, &[self])
    }

    fn lines(&self) -> Vec<String> {
        let mut rows = self.rows.clone();
        let mut name_columns = self.name_columns;
        for column in (1..self.name_columns).rev() {
            if rows[1..].iter().all(|row| row[column].is_empty()) {
                name_columns -= 1;
                for row in &mut rows {
                    row.remove(column);
                }
            }
        }
        if self.left_out > 0 {
            rows.push(vec![format!("({} more)", number(self.left_out))]);
        }
        let mut widths = vec![0; rows[0].len()];
        for row in &rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.chars().count().clamp(*width, WIDEST);
            }
        }
        rows.iter().map(|row| line(row, &widths, name_columns)).collect()
    }
}

fn line(row: &[String], widths: &[usize], name_columns: usize) -> String {
    let mut cells = Vec::new();
    for (column, (cell, &width)) in row.iter().zip(widths).enumerate() {
        if column < name_columns {
            cells.push(format!("{cell:<width$}"));
        } else {
            cells.push(format!("{cell:>width$}"));
        }
    }
    cells.join("  ")
}

/// Writes those of the tables that have rows side by side, after an empty line.
pub(super) fn side_by_side(out: &mut dyn Write, tables: &[Table]) -> io::Result<()> {
    let columns: Vec<Vec<String>> = tables.iter().filter(|table| !table.is_empty()).map(Table::lines).collect();
    let Some(height) = columns.iter().map(Vec::len).max() else { return Ok(()) };
    writeln!(out)?;
    for row in 0..height {
        let mut line = String::new();
        for column in &columns {
            let width = column[0].chars().count();
            let cell = column.get(row).map_or("", String::as_str);
            line += &format!("{cell:<width$}     ");
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

//! Aligned text.

use std::io::{self, Write};

/// A number with commas between its thousands.
pub(super) fn number(value: i64) -> String {
    let digits = value.unsigned_abs().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{}{}", if value < 0 { "-" } else { "" }, groups.join(","))
}

/// The same with its sign.
pub(super) fn signed(value: i64) -> String {
    format!("{}{}", if value > 0 { "+" } else { "" }, number(value))
}

pub(super) fn percent(part: i64, whole: i64) -> String {
    if whole == 0 { "-".to_owned() } else { format!("{:.1}%", 100.0 * part as f64 / whole as f64) }
}

pub(super) fn milliseconds(nanoseconds: i64) -> String {
    format!("{:.2}", nanoseconds as f64 / 1e6)
}

/// A user's name on one line, and with nothing that a terminal would obey.
pub(super) fn plain(name: &str) -> String {
    name.chars().flat_map(|c| if c.is_control() { c.escape_default().collect() } else { vec![c] }).collect()
}

/// Rows under a head. The first column is aligned left, and the others right.
pub(super) struct Table(Vec<Vec<String>>);

impl Table {
    /// A table with these heads, and the first `limit` of the rows. A last line says how many were left out.
    pub fn new<const N: usize>(heads: [&str; N], rows: impl IntoIterator<Item = [String; N]>, limit: usize) -> Table {
        let mut rows = rows.into_iter();
        let mut table: Vec<Vec<String>> = vec![heads.map(str::to_owned).into()];
        table.extend(rows.by_ref().take(limit).map(|row| row.iter().map(|cell| plain(cell)).collect()));
        table.extend(
            Some(rows.count()).filter(|&rest| rest > 0).map(|rest| vec![format!("({} more)", number(rest as i64))]),
        );
        Table(table)
    }

    fn lines(&self) -> Vec<String> {
        const WIDEST: usize = 64;
        let width =
            |column: usize| self.0.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.0[0].len()).map(|column| width(column).min(WIDEST)).collect();
        let line = |row: &Vec<String>| {
            let others = row.iter().zip(&widths).skip(1).map(|(cell, width)| format!("  {cell:>width$}"));
            format!("{:<width$}{}", row[0], others.collect::<String>(), width = widths[0])
        };
        self.0.iter().map(line).collect()
    }
}

/// Writes those of the tables that have rows side by side, after an empty line.
pub(super) fn write(out: &mut dyn Write, tables: &[Table]) -> io::Result<()> {
    let columns: Vec<Vec<String>> = tables.iter().filter(|table| table.0.len() > 1).map(Table::lines).collect();
    let Some(height) = columns.iter().map(Vec::len).max() else { return Ok(()) };
    writeln!(out)?;
    (0..height).try_for_each(|row| {
        let cell = |lines: &Vec<String>| {
            format!("{:<1$}", lines.get(row).map_or("", String::as_str), lines[0].chars().count())
        };
        writeln!(out, "{}", columns.iter().map(cell).collect::<Vec<_>>().join("     ").trim_end())
    })
}

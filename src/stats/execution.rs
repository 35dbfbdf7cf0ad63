//! What the interpreter executed, as a part of the report.

use super::Report;
use super::counts::Combine;
use super::opcode::{self, Names};
use crate::interp::Profile;
use crate::ir::{Map, Program};

impl Report {
    /// Adds the nodes that were executed, by opcode, block and function, to this report on `program`.
    pub fn add_execution(&mut self, program: &Program, profile: &Profile) {
        let names = Names::of(program.context());
        let ran: Map<String, _> = program
            .graphs()
            .filter(|g| !profile.blocks(g.entity()).is_empty())
            .map(|g| (g.name().to_string(), g))
            .collect();
        for (row, g) in self.functions.iter_mut().filter_map(|row| ran.get(&row.name).map(|g| (row, g))) {
            let mut table = Vec::<i64>::new();
            for &(block, entered) in profile.blocks(g.entity()) {
                g.members(block)
                    .chain([block])
                    .for_each(|n| *opcode::entry(&mut table, opcode::of(g, n, true)) += entered as i64);
                if let Ok(at) = row.blocks.binary_search_by_key(&block.index(), |row| row.id as usize) {
                    row.blocks[at].executed += entered;
                }
            }
            let [executed] = names.columns(table.as_chunks().0);
            row.numbers.executed.combine(&executed, 1);
            self.total.executed.combine(&executed, 1);
        }
    }
}

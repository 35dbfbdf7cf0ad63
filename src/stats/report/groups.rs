//! Rows that belong together: the copies of one function in several units, and the instances of one generic.

use std::path::Path;

use rayon::prelude::*;

use super::combine::Combine;
use super::function::FunctionReport;
use super::times::FunctionTime;
use super::whole::Report;
use crate::ir::{Map, Set};
use crate::stats::names::generic_name;

/// What the rows of one shared function have in common. Units may reach one header by different paths.
fn identity(row: &FunctionReport) -> (String, String) {
    let file_and_line = Path::new(&row.source).file_name().unwrap_or_default();
    (row.name.clone(), file_and_line.to_string_lossy().into_owned())
}

impl Report {
    /// Tells each function that several units define how many rows it has, and so how often the totals count it. Call
    /// it after the last [`merge`](Self::merge).
    pub fn count_copies(&mut self) {
        let mut rows = Map::<_, Vec<&mut FunctionReport>>::default();
        for row in self.functions.iter_mut().filter(|row| row.shared) {
            rows.entry(identity(row)).or_default().push(row);
        }
        for copies in rows.into_values().filter(|copies| copies.len() > 1) {
            let count = copies.len() as u32;
            for row in copies {
                row.copies = count;
            }
        }
    }

    /// The first row of each function that has [copies](Self::count_copies).
    pub fn repeated_functions(&self) -> Vec<&FunctionReport> {
        let mut seen = Set::default();
        let repeated = self.functions.iter().filter(|row| row.copies > 1);
        repeated.filter(|&row| seen.insert(identity(row))).collect()
    }

    /// The same report with one row for each [generic name](generic_name). Such a row has the sums of its `instances`,
    /// and nothing that is about single nodes. The totals stay as they are.
    pub fn by_generic(&self) -> Report {
        let names: Vec<String> = self.functions.par_iter().map(|row| generic_name(&row.name)).collect();
        let times = self.timers.by_function();
        let mut grouped = self.without_functions();
        grouped.timers.functions.clear();
        let mut places = Map::<&str, usize>::default();
        for (instance, name) in self.functions.iter().zip(&names) {
            let place = *places.entry(name).or_insert(grouped.functions.len());
            if place == grouped.functions.len() {
                grouped.functions.push(FunctionReport { name: name.clone(), deleted: true, ..Default::default() });
                grouped.timers.functions.push(FunctionTime { name: name.clone(), ..Default::default() });
            }
            grouped.functions[place].add_instance(instance);
            if let Some(time) = times.of(instance) {
                grouped.timers.functions[place].total_ns.combine(&time.total_ns, 1);
            }
        }
        grouped
    }
}

impl FunctionReport {
    fn add_instance(&mut self, instance: &FunctionReport) {
        self.instances = self.instances.saturating_add(instance.instances.max(1));
        self.deleted &= instance.deleted;
        self.numbers.combine(&instance.share_of_total(), 1);
        self.passes.combine(&instance.passes, 1);
        self.lines.combine(&instance.lines, 1);
    }
}

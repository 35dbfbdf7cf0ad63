//! Small steps on the cases and ways of a branch.

use smallvec::SmallVec;

use crate::ir::{Attr, Case, Comparison, Edit, Graph, Make, Node, Set, SwitchTable, Value, proj};
use crate::transform::remove_edge;

/// Gives a Switch these cases, which are apart.
pub fn set_cases(g: &mut Edit<'_>, switch: Node, cases: Vec<Case>) {
    let Some(table) = SwitchTable::new(cases) else { return g.fail(switch, "the cases of a Switch are apart") };
    let table = g.context().table(&table);
    g.set_attr(switch, Attr::Switch(table));
}

/// The cases of a Switch.
pub fn cases_of(g: &Graph, switch: Node) -> Vec<Case> {
    g.table(switch).map_or_else(Vec::new, |table| table.cases().to_vec())
}

/// Removes some ways of a Switch other than the default, which gets their values.
pub fn leave_out(g: &mut Edit<'_>, switch: Node, ways: &[Node]) {
    let numbers: Set<u32> = ways.iter().filter_map(|&way| g.proj_number(way)).collect();
    let mut cases = cases_of(g, switch);
    cases.retain(|case| !numbers.contains(&case.proj));
    set_cases(g, switch, cases);
    for &way in ways {
        remove_edge(g, way);
    }
}

/// Removes the default of a Switch, and lets another `way` be the default.
pub fn make_default(g: &mut Edit<'_>, switch: Node, way: Node) {
    let mut cases = cases_of(g, switch);
    cases.retain(|case| case.proj != proj::DEFAULT && Some(case.proj) != g.proj_number(way));
    set_cases(g, switch, cases);
    if let Some(default) = g.proj(switch, proj::DEFAULT) {
        remove_edge(g, default);
    }
    g.set_attr(way, Attr::Number(proj::DEFAULT));
}

/// The test whether a value is one of those from `first` upward to `last`, wrapping around if need be.
pub fn is_between(g: &mut Edit<'_>, mut value: Node, first: Value, last: Value) -> Node {
    let mode = first.mode();
    let (comparison, bound) = if first == last {
        (Comparison::EQ, first)
    } else if first == last + 2 {
        (Comparison::NE, last + 1)
    } else if first == Value::least(mode, false) {
        (Comparison::ULE, last)
    } else if first == Value::least(mode, true) {
        (Comparison::SLE, last)
    } else if last == Value::greatest(mode, false) {
        (Comparison::UGE, first)
    } else if last == Value::greatest(mode, true) {
        (Comparison::SGE, first)
    } else {
        let back = g.constant(-first);
        value = g.add(value, back);
        (Comparison::ULE, last - first)
    };
    let bound = g.constant(bound);
    g.cmp(comparison, value, bound)
}

/// Where an edge leads: a block, with what its Phis get.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Destination {
    pub block: Node,
    pub operands: SmallVec<[Node; 4]>,
}

impl Destination {
    pub fn of(g: &Graph, edge: Node) -> Option<Destination> {
        let (block, index) = g.target(edge)?;
        Some(Destination { block, operands: g.phis(block).map(|phi| g.input(phi, index)).collect() })
    }
}

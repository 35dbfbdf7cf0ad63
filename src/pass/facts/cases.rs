//! Small steps on the table of a Switch.

use crate::ir::{Attr, Case, Edit, Node, Set, SwitchTable, proj};

/// Gives a Switch these cases, which are apart.
pub fn set_cases(g: &mut Edit<'_>, switch: Node, cases: Vec<Case>) {
    let Some(table) = SwitchTable::new(cases) else { return g.fail(switch, "the cases of a Switch are apart") };
    let table = g.context().table(&table);
    g.set_attr(switch, Attr::Switch(table));
}

/// The cases of a Switch.
pub fn cases_of(g: &Edit<'_>, switch: Node) -> Vec<Case> {
    g.table(switch).map_or_else(Vec::new, |table| table.cases().to_vec())
}

/// Removes some ways of a Switch other than the default, which gets their values.
pub fn leave_out(g: &mut Edit<'_>, switch: Node, ways: &[Node]) {
    let numbers: Set<u32> = ways.iter().filter_map(|&way| g.proj_number(way)).collect();
    let mut cases = cases_of(g, switch);
    cases.retain(|case| !numbers.contains(&case.proj));
    set_cases(g, switch, cases);
    for &way in ways {
        remove_way(g, way);
    }
}

/// Removes the default of a Switch, and lets another `way` be the default.
pub fn make_default(g: &mut Edit<'_>, switch: Node, way: Node) {
    let mut cases = cases_of(g, switch);
    cases.retain(|case| case.proj != proj::DEFAULT && Some(case.proj) != g.proj_number(way));
    set_cases(g, switch, cases);
    if let Some(default) = g.proj(switch, proj::DEFAULT) {
        remove_way(g, default);
    }
    g.set_attr(way, Attr::Number(proj::DEFAULT));
}

/// Takes the Proj of a branch from the block that it enters, and drops it.
pub fn remove_way(g: &mut Edit<'_>, way: Node) {
    if let Some((block, index)) = g.target(way) {
        g.remove_predecessor(block, index);
    }
    g.drop_node(way);
}

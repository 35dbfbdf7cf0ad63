//! Switches that only choose constants compute them, or read them from a table.
//!
//! A table is a new variable, so this is a pass over the program.

use super::cases::{Destination, is_between};
use crate::ir::{
    Access, Attr, Edit, Entity, GlobalFlags, Graph, Init, Make, Map, Mode, Node, Op, Reason, Value, Variable, View,
    ops, proj,
};
use crate::pass::{Pass, Run};
use crate::transform::remove_edge;
use crate::{Result, rewrites};

rewrites! { ALL:
    ADD_TABLES "add-tables" Other "The tables for the Switches of a function become constant variables.";
    SWITCH_TO_TABLE "switch-to-table" IfSimplification "A Switch that only chooses constants looks them up.";
}

/// A Switch with fewer cases is as fast as it is.
const FEWEST_CASES: usize = 3;
/// The most Phis that one Switch looks up.
const MOST_COLUMNS: usize = 8;
/// The most rows of a table.
const MOST_ROWS: u128 = 4096;

pub(super) fn pass() -> Pass {
    Pass::on_program("switch-tables", run)
        .making(ALL, "Turns Switches that only choose constants into arithmetic, or into loads from tables.")
        .option("rows", 3usize, "The most rows of a table for each case.")
}

fn run(run: &mut Run<'_>) -> Result<()> {
    let rows_per_case = run.settings().option("rows");
    let mut functions = Vec::new();
    let mut plans = Map::default();
    for g in run.program().graphs().filter(|g| g.reason_to_skip().is_none()) {
        let plan_of = |switch: Node| Some((switch, Plan::of(g, switch, rows_per_case).transpose()?));
        let of_function: Vec<_> = g.nodes_of(Op::Switch).into_iter().filter_map(plan_of).collect();
        if !of_function.is_empty() {
            functions.push(g.entity());
            plans.insert(g.entity(), of_function);
        }
    }
    for &function in &functions {
        let of_function = plans.get_mut(&function).into_iter().flatten();
        add_tables(run, function, of_function.filter_map(|(_, plan)| plan.as_mut().ok()))?;
    }
    run.edit_each(&functions, |g| {
        for (switch, plan) in &plans[&g.entity()] {
            match plan {
                Ok(plan) => plan.carry_out(g, *switch),
                Err(reason) => g.decline(*switch, *reason),
            }
        }
    })
}

fn add_tables<'p>(run: &mut Run<'_>, function: Entity, plans: impl Iterator<Item = &'p mut Plan>) -> Result<()> {
    let columns = plans.flat_map(|plan| &mut plan.columns);
    let mut waiting: Vec<&mut Column> = columns.filter(|column| matches!(column, Column::Rows(_))).collect();
    if waiting.is_empty() {
        return Ok(());
    }
    let name = format!("table.{}", run.program()[function].name);
    run.rewrite(ADD_TABLES, function, |program| {
        for (number, column) in waiting.iter_mut().enumerate() {
            if let Column::Rows(variable) = column {
                **column = Column::Table(program.add_variable(&format!("{name}.{number}"), variable.clone())?);
            }
        }
        Ok(())
    })?;
    Ok(())
}

/// How the operand of one Phi follows from the number of the row.
enum Column {
    /// It is the same in all rows.
    Same(Node),
    /// It grows by a step from row to row.
    Linear {
        first: Value,
        step: Value,
    },
    /// The rows lie side by side in one word, each so many bits wide.
    Packed {
        word: Value,
        bits: u32,
    },
    /// It needs this variable, which is not there yet.
    Rows(Variable),
    Table(Entity),
}

struct Plan {
    /// The block where the cases meet.
    join: Node,
    /// The values of the selector for the first and the last row.
    first: Value,
    last: Value,
    /// One for each Phi of the join.
    columns: Vec<Column>,
}

/// The block that `way` enters, if that is its only edge and the block holds nothing but a node of this op.
fn lone_node_after(g: &Graph, way: Node, op: Op) -> Option<Node> {
    let (block, _) = g.target(way)?;
    let mut members = g.members(block);
    let is_plain = g.inputs(block).len() == 1 && g.label(block).is_none() && !g.is_loop_header(block);
    members.next().filter(|&only| is_plain && g.op(only) == op && members.next().is_none())
}

/// Where a way leads, past a block that only jumps.
fn destination(g: &Graph, way: Node) -> Option<Destination> {
    Destination::of(g, lone_node_after(g, way, Op::Jmp).unwrap_or(way))
}

impl Plan {
    /// `None` if the Switch does more than choose constants.
    fn of(g: View<'_>, switch: Node, rows_per_case: usize) -> Result<Option<Plan>, Reason> {
        let ops::Switch { selector, table } = g.unpack(switch);
        let table = &g.graph().context()[table];
        let mode = g.mode(selector);
        let Some(by_way) = destinations(&g, switch).filter(|_| mode.bits() <= 64) else { return Ok(None) };
        let cases = table.cases();
        let is_plain = cases.iter().all(|case| case.proj != proj::DEFAULT && case.high <= Value::all_ones(mode).bits());
        if !is_plain || cases.len() < FEWEST_CASES {
            return Ok(None);
        }
        let sample = &by_way[&cases[0].proj];
        let ends: Vec<Value> =
            cases.iter().flat_map(|case| [case.low, case.high]).map(|bits| Value::from_bits(mode, bits)).collect();
        let (first, last) = tightest_range(&ends);
        let rows = (last - first).bits() + 1;
        let default_is_dead = g.proj(switch, proj::DEFAULT).and_then(|way| lone_node_after(&g, way, Op::Unreachable));
        let filler = by_way.get(&proj::DEFAULT).or(default_is_dead.map(|_| sample));

        let mut by_row = Vec::new();
        for row in 0..rows.min(MOST_ROWS) {
            let way = table.lookup(first + row as i128);
            let Some(found) = by_way.get(&way).or(filler) else { return Ok(None) };
            by_row.push(found);
        }
        let column = |place: usize| Column::of(g, &by_row.iter().map(|row| row.operands[place]).collect::<Vec<_>>());
        let Some(columns) = (0..sample.operands.len()).map(column).collect::<Option<Vec<_>>>() else { return Ok(None) };
        let needs_memory = columns.iter().any(|column| matches!(column, Column::Rows(_)));
        if rows > MOST_ROWS {
            Err(Reason::new("too-many-rows").measured(rows as u64, "rows", MOST_ROWS as u64))
        } else if needs_memory && by_row.len() > rows_per_case.saturating_mul(cases.len()) {
            let reason = Reason::new("too-sparse").measured(by_row.len(), "rows", rows_per_case * cases.len());
            Err(reason.admitted_by("switch-tables.rows", by_row.len().div_ceil(cases.len())))
        } else {
            Ok(Some(Plan { join: sample.block, first, last, columns }))
        }
    }

    fn carry_out(&self, g: &mut Edit<'_>, switch: Node) {
        if self.columns.iter().any(|column| matches!(column, Column::Rows(_))) {
            return;
        }
        let ops::Branch { selector } = g.unpack(switch);
        g.rewrite(SWITCH_TO_TABLE, switch, |g| {
            let entry = self.replace_switch(g, switch);
            let block = g.new_block(&[entry]);
            let back = g.in_block(block).constant(-self.first);
            let row = if self.first.is_zero() { selector } else { g.add(selector, back) };
            let phis: Vec<Node> = g.phis(self.join).collect();
            for (phi, column) in phis.into_iter().zip(&self.columns) {
                let operand = column.build(g, row, g.mode(phi));
                g.push_input(phi, operand);
            }
            let jump = g.new_jump(block);
            g.push_input(self.join, jump);
        });
    }

    /// Leaves of the Switch only the test for its default, and gives the edge for all the rows.
    fn replace_switch(&self, g: &mut Edit<'_>, switch: Node) -> Node {
        let ops::Branch { selector } = g.unpack(switch);
        let default = g.proj(switch, proj::DEFAULT).filter(|&way| lone_node_after(g, way, Op::Unreachable).is_none());
        let entry = match default {
            Some(default) => {
                let is_inside = is_between(g, selector, self.first, self.last);
                let cond = g.create(Op::Cond, Mode::T, &[is_inside], Attr::None);
                let outside = g.new_proj(cond, proj::FALSE, Mode::X);
                g.replace(default, outside);
                g.new_proj(cond, proj::TRUE, Mode::X)
            }
            None => g.new_jump(g.block(switch)),
        };
        let ways: Vec<Node> = g.users(switch).collect();
        for way in ways {
            let jump = lone_node_after(g, way, Op::Jmp);
            remove_edge(g, way);
            if let Some(jump) = jump {
                let block = g.block(jump);
                remove_edge(g, jump);
                g.drop_node(block);
            }
        }
        g.drop_node(switch);
        entry
    }
}

/// Where each way leads, by its number, if all the cases meet in one block. The default is left out unless it goes there.
fn destinations(g: &Graph, switch: Node) -> Option<Map<u32, Destination>> {
    let some_case = g.proj(switch, g.table(switch)?.cases().first()?.proj)?;
    let edge = lone_node_after(g, some_case, Op::Jmp).unwrap_or(some_case);
    let (join, _) = g.target(edge)?;
    if g.phis(join).nth(MOST_COLUMNS).is_some() {
        return None;
    }
    let mut by_way = Map::default();
    for way in g.users(switch) {
        let number = g.proj_number(way)?;
        match destination(g, way).filter(|found| found.block == join) {
            Some(found) => by_way.insert(number, found),
            None if number == proj::DEFAULT => continue,
            None => return None,
        };
    }
    Some(by_way)
}

/// The least and the greatest of some values, in the order in which they lie closer together.
fn tightest_range(values: &[Value]) -> (Value, Value) {
    let range = |signed: bool| {
        let mut sorted = values.to_vec();
        sorted.sort_unstable_by(|a, b| a.order(*b, signed));
        (sorted[0], sorted[sorted.len() - 1])
    };
    std::cmp::min_by_key(range(false), range(true), |&(first, last)| (last - first).bits())
}

impl Column {
    fn of(g: View<'_>, rows: &[Node]) -> Option<Column> {
        let mode = g.mode(rows[0]);
        if rows.iter().all(|&row| row == rows[0]) {
            return Some(Column::Same(rows[0]));
        }
        if mode.is_int()
            && let Some(column) =
                Column::of_integers(&rows.iter().map(|&row| g.value(row)).collect::<Option<Vec<_>>>()?)
        {
            return Some(column);
        }
        if !mode.is_scalar() || !mode.bits().is_power_of_two() || mode.bits() < 8 {
            return None;
        }
        let elements = rows.iter().map(|&row| initialiser(g, row)).collect::<Option<Vec<_>>>()?;
        let ty = g.context().array(g.context().type_of(mode), rows.len() as u64)?;
        Some(Column::Rows(Variable { constant: true, ..Variable::new(ty, Init::Elements(elements)) }))
    }

    fn of_integers(rows: &[Value]) -> Option<Column> {
        let step = rows[1] - rows[0];
        if rows.windows(2).all(|pair| pair[1] - pair[0] == step) {
            return Some(Column::Linear { first: rows[0], step });
        }
        let bits = step.mode().bits();
        if rows.len() * bits as usize > 64 {
            return None;
        }
        let word = rows.iter().rev().fold(0, |word, row| word << bits | row.bits());
        Some(Column::Packed { word: Value::from_bits(Mode::I64, word), bits })
    }

    /// The value in this mode for the unsigned number `row`.
    fn build(&self, g: &mut Edit<'_>, row: Node, mode: Mode) -> Node {
        match *self {
            Column::Same(node) => node,
            Column::Linear { first, step } => {
                let distance = times(g, row, step);
                let first = g.constant(first);
                g.add(distance, first)
            }
            Column::Packed { word, bits } => {
                let count = times(g, row, Value::int(Mode::I64, bits.into()));
                let word = g.constant(word);
                let shifted = g.shr(word, count);
                g.conv(shifted, mode, false)
            }
            Column::Table(table) => {
                let target = g.context().target();
                let access = Access { mode, align: target.align_of(mode), volatile: false };
                let offset = times(g, row, Value::int(target.offset(), mode.bytes().into()));
                let start = g.address(table);
                let pointer = g.add(start, offset);
                // Nothing writes the table, so the Load need not wait for anything.
                let no_memory = g.no_memory();
                let load = g.create(Op::Load, Mode::T, &[no_memory, pointer], Attr::Access(access));
                g.new_proj(load, proj::RESULT, mode)
            }
            Column::Rows(_) => unreachable!("a plan is carried out only once it has its tables"),
        }
    }
}

/// The product of the unsigned `row` and a factor, in the factor's mode.
fn times(g: &mut Edit<'_>, row: Node, factor: Value) -> Node {
    let row = g.conv(row, factor.mode(), false);
    if let Some(count) = factor.exact_log2() {
        return g.shift_by(Op::Shl, row, count);
    }
    let factor = g.constant(factor);
    g.mul(row, factor)
}

/// A constant or an address as the element of a table. The address must be one that the linker knows.
fn initialiser(g: View<'_>, n: Node) -> Option<Init> {
    let Some(entity) = g.addressed(n) else { return g.value(n).map(Init::Scalar) };
    let global = &g.program()[entity];
    let is_fixed = global.linkage.is_local() && !global.flags.contains(GlobalFlags::THREAD_LOCAL);
    (is_fixed && (global.variable().is_some() || global.signature().is_some())).then_some(Init::Address(entity, 0))
}

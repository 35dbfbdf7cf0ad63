//! Deciding what becomes of the parameters and results of one function.

use super::values::{Field, fields_behind};
use crate::analysis::Caller;
use crate::ir::{CallFlags, Node, Param, Signature, Summary, View, ops};
use crate::pass::across::entry::{ParameterNodes, parameter_nodes};

/// Values are passed for a pointer only while the function has no more parameters than fit in registers.
const MOST_PARAMETERS: usize = 6;

/// What becomes of a parameter.
pub enum Fate {
    Stays,
    Goes,
    /// The values that the function loads through it take its place.
    Becomes(Vec<Field>),
}

/// A change of a signature.
pub struct Plan {
    /// The nodes of the old parameters.
    pub parameters: ParameterNodes,
    /// One for each old parameter.
    pub fates: Vec<Fate>,
    pub drops_results: bool,
}

impl Plan {
    /// What a function gains from, given all its calls; `None` if that is nothing.
    pub fn of(g: View<'_>, calls: &[Caller], most_values: usize) -> Option<Plan> {
        let signature = g.signature();
        let has_fixed_frame = signature.flags.intersects(Summary::UNSEEN_EFFECTS | CallFlags::UNKNOWN_ABI);
        if calls.is_empty() || has_fixed_frame {
            return None;
        }
        let mut fates = Vec::with_capacity(signature.params.len());
        let mut count = signature.params.len();
        let parameters = parameter_nodes(&g)?;
        for (place, &parameter) in parameters.iter().enumerate() {
            let Some(parameter) = parameter.filter(|&parameter| is_needed(g, parameter, place)) else {
                fates.push(Fate::Goes);
                count -= 1;
                continue;
            };
            let room = (MOST_PARAMETERS + 1).saturating_sub(count).max(1);
            match fields_behind(g, parameter, calls, most_values.min(room)) {
                Some(fields) => {
                    count += fields.len() - 1;
                    fates.push(Fate::Becomes(fields));
                }
                None => fates.push(Fate::Stays),
            }
        }
        let drops_results = !signature.results.is_empty() && !calls.iter().any(|caller| caller.has_used_result);
        let changes = drops_results || !fates.iter().all(|fate| matches!(fate, Fate::Stays));
        changes.then_some(Plan { parameters, fates, drops_results })
    }

    /// Is some pointer replaced by values?
    pub fn passes_values(&self) -> bool {
        self.fates.iter().any(|fate| matches!(fate, Fate::Becomes(_)))
    }

    /// The new form of the function's signature, or of that of one of its calls.
    pub fn applied_to(&self, old: &Signature) -> Signature {
        let mut params = Vec::new();
        for (fate, &param) in self.fates.iter().zip(&old.params) {
            match fate {
                Fate::Stays => params.push(param),
                Fate::Goes => {}
                Fate::Becomes(fields) => params.extend(fields.iter().map(|field| Param::from(field.access.mode))),
            }
        }
        let results = if self.drops_results { Vec::new() } else { old.results.clone() };
        Signature { params, results, ..old.clone() }
    }
}

/// Does the function do more with a parameter than to pass it to itself, at the same place?
fn is_needed(g: View<'_>, parameter: Node, place: usize) -> bool {
    g.uses(parameter).any(|(user, index)| g.callee(user) != Some(g.entity()) || index != ops::Call::ARGUMENTS + place)
}

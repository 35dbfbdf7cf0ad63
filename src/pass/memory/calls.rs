//! Calls that only read, and that repeat an earlier one.

use smallvec::SmallVec;

use super::facts::Facts;
use super::rewrites::REPEATED_CALL;
use crate::analysis::{Step, every_path_back};
use crate::ir::{Edit, Graph, Make, Node, View, ops, proj};

/// The most users of an argument among which an equal call is sought.
const MOST_USERS: usize = 32;

/// Gives a Call the results of an equal one before it, if nothing that it reads has changed in between.
pub fn merge_if_repeated(g: &mut Edit<'_>, facts: &Facts<'_>, call: Node) {
    if let Some(earlier) = earlier_equal_call(g.view(), facts, call) {
        g.rewrite(REPEATED_CALL, call, |g| replace_call(g, call, earlier));
    }
}

fn earlier_equal_call(g: View<'_>, facts: &Facts<'_>, call: Node) -> Option<Node> {
    let ops::Call { memory, callee, arguments, .. } = g.unpack(call);
    // An equal call uses the same operands, so most calls are ruled out without a search.
    let operand = arguments.iter().copied().find(|&argument| !g.is_leaf(argument)).unwrap_or(callee);
    let is_called_again = g.only_user(callee).is_none();
    let has_twin = is_called_again && g.users(operand).take(MOST_USERS).any(|user| is_twin(&g, user, call));
    if !has_twin || !g.summary(call).is_repeatable() || g.has_control_projs(call) {
        return None;
    }
    let mut earlier = None;
    let is_repeated = every_path_back(&g, memory, |n| {
        if is_twin(&g, n, call) && *earlier.get_or_insert(n) == n {
            Step::Arrive
        } else if facts.aliasing.may_disturb(g, n, call) {
            Step::Fail
        } else {
            Step::Pass
        }
    });
    earlier.filter(|&earlier| is_repeated && !g.has_control_projs(earlier))
}

/// Is `n` another Call with the same callee, arguments and signature?
fn is_twin(g: &Graph, n: Node, call: Node) -> bool {
    let Some(ops::Call { callee, arguments, signature, .. }) = g.parts(n) else { return false };
    let wanted: ops::Call<'_> = g.unpack(call);
    n != call && callee == wanted.callee && arguments == wanted.arguments && signature == wanted.signature
}

/// Gives the users of the results of `call` those of `other`, and takes `call` off the memory chain.
pub fn replace_call(g: &mut Edit<'_>, call: Node, other: Node) {
    let tuples = g.users(call).filter(|&user| g.proj_number(user) == Some(proj::RESULT));
    let results: SmallVec<[Node; 2]> = tuples.flat_map(|tuple| g.users(tuple)).collect();
    for result in results {
        if let Some(index) = g.proj_number(result) {
            let value = g.at(other).result_of(other, index as usize);
            g.replace(result, value);
        }
    }
    g.bypass(call);
}

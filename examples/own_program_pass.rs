//! A pass over the whole program: it removes the unused parameters of local functions.

use irscope::analysis::Callers;
use irscope::prelude::*;

fn remove_unused_parameters(run: &mut Run) -> irscope::Result<()> {
    let callers = Callers::of(run.program());
    for function in run.program().functions() {
        let (Ok(calls), Some(g)) = (callers.all(function), run.program().graph(function)) else { continue };
        let mut used: Vec<u32> = g.nodes().filter_map(|n| g.parameter(n)).collect();
        used.sort_unstable();
        used.dedup();
        if used.len() == g.signature().params.len() {
            continue;
        }
        let signature = with_only(g.signature(), &used);
        run.rewrite("remove-parameters", function, |program| {
            program.retype(function, &signature)?;
            program.edit(function, |g| renumber_parameters(g, &used))?;
            for caller in calls {
                program.edit(caller.function, |g| pass_only(g, caller.call, &used))?;
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn with_only(signature: &Signature, used: &[u32]) -> Signature {
    let params = used.iter().map(|&index| signature.params[index as usize]).collect();
    Signature { params, ..signature.clone() }
}

fn renumber_parameters(g: &mut Edit, used: &[u32]) {
    for n in g.walk_op(Op::Proj) {
        if let Some(old) = g.parameter(n) {
            g.set_attr(n, Attr::Number(used.partition_point(|&index| index < old) as u32));
        }
    }
}

fn pass_only(g: &mut Edit, call: Node, used: &[u32]) {
    let ops::Call { memory, callee, arguments, signature } = g.unpack(call);
    let arguments: Vec<Node> = used.iter().map(|&index| arguments[index as usize]).collect();
    let signature = g.context().signature(&with_only(&g.context()[signature], used));
    let shorter = g.at(call).new_call(memory, callee, &arguments, signature);
    g.replace(call, shorter);
}

fn main() -> irscope::Result<()> {
    irscope::random::check_pass(pass!(remove_unused_parameters));

    let mut stats = Stats::default();
    let mut program = load(std::env::args().nth(1).unwrap_or("examples/sample.ll".to_owned()), &mut stats)?;
    Pipeline::light().then(pass!(remove_unused_parameters)).verifying(true).run(&mut program, &mut stats)?;
    println!("{} functions lost parameters", stats.report(&program).rules()["remove-parameters"]);
    Ok(())
}

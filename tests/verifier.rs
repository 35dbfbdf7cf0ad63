//! The rules of the IR, one by one. Each case breaks one rule, and the error must name it.

use irscope::analysis::{verify, verify_keep_alives};
use irscope::format::text;
use irscope::prelude::*;

/// A program whose function `f` begins with some values to work with, and goes on with `rest`.
fn program_with(rest: &str) -> String {
    format!(
        "fir 1
        type %pair = {{i32, i64}}
        variable @v i32 = 0
        function @g(i32) -> i32
        label @elsewhere of @g
        function @f(i32) -> i32 {{
          slot s i32
        start:
          m = Proj M 0 (Start)
          arguments = Proj T 2 (Start)
          x = Proj i32 0 (arguments)
          wide = Const i64 1
          real = Const f32 1.0
          truth = Const b 1
          p = Address P @v
          callee = Address P @g
          {rest}
        }}"
    )
}

const RETURN: &str = "done = Return X (m, x)  end: (done)";

#[track_caller]
fn assert_breaks(rule: &str, rest: &str) {
    let Err(error) = text::parse(&program_with(rest)) else { panic!("`{rest}` passes, and should break \"{rule}\"") };
    assert!(error.to_string().contains(&format!("\"{rule}\"")), "`{rest}` should break \"{rule}\", but: {error}");
}

#[test]
fn the_frame_of_the_cases_is_valid() {
    text::parse(&program_with(RETURN)).unwrap();
}

#[test]
fn each_rule_on_a_single_node() {
    let cases = [
        ("a node has as many operands as its op takes", "Add i32 (x)"),
        ("the first operand is memory", "Load T i32 (x, p)"),
        ("the first operand is memory", "Opaque T any \"fence\" (x)"),
        ("operands have the node's mode", "Add i32 (x, wide)"),
        ("operands have the node's mode", "Shl i64 (x, x)"),
        ("operands have the node's mode", "Mux i32 (truth, x, wide)"),
        ("operands have the node's mode", "Confirm i64 eq (x, x)"),
        ("the node's mode fits its op", "And f32 (real, real)"),
        ("the node's mode fits its op", "Jmp i32"),
        ("the node's mode fits its op", "Load i32 i32 (m, p)"),
        ("an address has pointer mode", "Load T i32 (m, x)"),
        ("an address has pointer mode", "CopyB M 4 (m, p, x)"),
        ("an address has pointer mode", "Call T () (m, x)"),
        ("an address has pointer mode", "IJmp X (x)"),
        ("a stored value has the mode of the access", "Store T i64 (m, p, x)"),
        ("an Add of pointer mode has one pointer and one integer", "Add P (p, p)"),
        ("a pointer less an integer is a pointer, and less a pointer an integer", "Sub P (p, p)"),
        ("a Cmp takes two like scalars", "Cmp b eq (x, wide)"),
        ("a Conv is between scalars, and not between a pointer and a float", "Conv f32 (p)"),
        ("a Bitcast keeps the width", "Bitcast i64 (real)"),
        ("a selector has mode b", "Mux i32 (x, x, x)"),
        ("a selector has mode b", "Cond T (x)"),
        ("a Member of a slot takes the frame pointer and names a slot of this frame", "Member P slot s (p)"),
        ("a Member names a field that exists", "Member P %pair field 2 (p)"),
        ("a Sel takes a pointer and an index", "Sel P i32 (p, real)"),
        ("the aggregate has such an element", "Extract i32 0 (x)"),
        ("a division takes two like numbers", "Div T (m, x, wide)"),
        ("a size is an integer", "Alloc T 8 (m, p)"),
        ("arguments fit the signature", "Call T (i32) -> i32 (m, callee, wide)"),
        ("arguments fit the builtin", "Builtin T popcount (m, real)"),
        ("results fit the function's signature", "Return X (m, wide)"),
        ("a Switch takes an integer", "Switch T [] (real)"),
        ("a Proj reads a tuple", "Proj i32 0 (x)"),
        ("a Proj has the number and mode of an element of its tuple", "Proj i64 0 (arguments)"),
        ("a Proj has the number and mode of an element of its tuple", "Proj i32 1 (arguments)"),
        ("a graph has one Start and one End", "Start T"),
    ];
    for (rule, node) in cases {
        assert_breaks(rule, &format!("wrong = {node}  {RETURN}"));
    }
    assert_breaks("predecessors are control edges", "end: (x)");
}

#[test]
fn each_rule_on_where_nodes_lie() {
    let cases = [
        ("a finished graph has no placeholder", "later = Dummy i32  done = Return X (m, later)  end: (done)"),
        ("the start block has no Phi", "phi = Phi i32  done = Return X (m, phi)  end: (done)"),
        (
            "a Phi has one operand for each predecessor",
            "go = Jmp X  next: (go)  phi = Phi i32 (x, x)  done = Return X (m, phi)  end: (done)",
        ),
        ("the end block's predecessors are just the edges that leave the function", "go = Jmp X  end: (go)"),
        (
            "the end block's predecessors are just the edges that leave the function",
            "early = Return X (m, x)  next: (early)  done = Return X (m, x)  end: (done)",
        ),
        (
            "a Block's label is one of its function",
            "go = Jmp X  next: @elsewhere (go)  done = Return X (m, x)  end: (done)",
        ),
        (
            "only unwind edges enter the block of a LandingPad",
            "go = Jmp X  next: (go)  pad = LandingPad T any \"cleanup\" (m, callee)  after = Proj M 0 (pad)
            done = Return X (after, x)  end: (done)",
        ),
        (
            "nothing follows an Unreachable",
            "stop = Unreachable X (m)  next: (stop)  done = Return X (m, x)  end: (done)",
        ),
        (
            "a control edge enters one block",
            "go = Jmp X  one: (go)  first = Return X (m, x)  two: (go)  second = Return X (m, x)  end: (first, second)",
        ),
        ("only End lies in the end block", "done = Return X (m, x)  end: (done)  sum = Add i32 (x, x)  End (sum)"),
    ];
    for (rule, rest) in cases {
        assert_breaks(rule, rest);
    }
}

const BRANCH: &str = "branch = Cond T (truth)  no = Proj X 0 (branch)  yes = Proj X 1 (branch)";

#[test]
fn each_rule_on_how_blocks_end() {
    assert_breaks(
        "a block ends in a jump, a branch or a return",
        &format!("{BRANCH}  one: (no)  sum = Add i32 (x, x)  two: (yes)  {RETURN}  End (sum)"),
    );
    assert_breaks("a block ends in one way", "first = Return X (m, x)  second = Return X (m, x)  end: (first, second)");
    assert_breaks("a control edge enters one block", &format!("{BRANCH}  next: (yes)  {RETURN}  End (no)"));
    assert_breaks("a branch has one Proj for each way", &format!("{BRANCH}  next: (yes)  {RETURN}"));
    assert_breaks(
        "a branch has one Proj for each way",
        &format!("{BRANCH}  again = Proj X 1 (branch)  next: (no, yes, again)  {RETURN}"),
    );
}

#[test]
fn each_rule_on_the_order_of_nodes() {
    assert_breaks(
        "each operand dominates its user",
        &format!(
            "{BRANCH}  arm: (no)  sum = Add i32 (x, x)  go = Jmp X  join: (go, yes)  done = Return X (m, sum)  end: (done)"
        ),
    );
    assert_breaks(
        "nothing follows the node that ends a block",
        "call = Call T (i32) -> i32 (m, callee, x)  after = Proj M 0 (call)  results = Proj T 1 (call)
        result = Proj i32 0 (results)  normal = Proj X 2 (call)  unwind = Proj X 3 (call)  sum = Add i32 (result, x)
        join: (normal, unwind)  done = Return X (after, sum)  end: (done)",
    );
}

const STORE: &str = "store = Store T i32 (m, p, x)  stored = Proj M 0 (store)";

#[test]
fn each_rule_on_the_order_of_effects() {
    const ORDERED: &str = "the memory after an effect reaches all that can follow it";
    let cases = [
        // Only End keeps the effect, by its memory or directly.
        format!("{STORE}  {RETURN}  End (stored)"),
        format!("{STORE}  {RETURN}  End (store)"),
        // One of two ways out forgets it.
        format!("{STORE}  {BRANCH}  one: (no)  a = Return X (stored, x)  two: (yes)  b = Return X (m, x)  end: (a, b)"),
        // A Load hangs beside a Store.
        format!(
            "{STORE}  load = Load T i32 (m, p)  old = Proj i32 1 (load)  done = Return X (stored, old)  end: (done)"
        ),
        // The next round of a loop starts from the memory before the loop.
        format!("go = Jmp X  loop: (go, no)  {STORE}  {BRANCH}  out: (yes)  done = Return X (stored, x)  end: (done)"),
    ];
    for rest in cases {
        assert_breaks(ORDERED, &rest);
    }
    assert_breaks(
        "a node has at most one Proj of memory",
        &format!(
            "{STORE}  twin = Proj M 0 (store)  both = Sync M (stored, twin)  done = Return X (both, x)  end: (done)"
        ),
    );
}

#[test]
fn independent_effects_may_meet_in_a_sync() {
    let rest = format!(
        "{STORE}  load = Load T i32 (m, callee)  loaded = Proj M 0 (load)  both = Sync M (stored, loaded)
        done = Return X (both, x)  end: (done)"
    );
    text::parse(&program_with(&rest)).unwrap();
}

/// The rule that `f` breaks after an edit that no text can express.
fn broken_by(edit: impl FnOnce(&mut Edit, Node)) -> &'static str {
    let rest =
        "go = Jmp X  next: (go)  one = Const i32 1  sum = Add i32 (x, one)  done = Return X (m, sum)  end: (done)";
    let mut program = text::parse(&program_with(rest)).unwrap();
    let f = program.lookup("f").unwrap();
    let edited = program.edit(f, (), |g| {
        let sum = g.nodes_of(Op::Add)[0];
        edit(g.at(sum), sum);
    });
    match edited {
        Err(irscope::Error::Invalid(violation)) => violation.rule,
        _ => verify(program.graph(f).unwrap()).unwrap_err().rule,
    }
}

#[test]
fn each_rule_that_only_an_edit_can_break() {
    let own_value = broken_by(|g, sum| {
        let negated = g.minus(sum);
        g.replace(sum, negated);
    });
    assert_eq!(own_value, "no node needs its own value, except through a Phi");

    let moved_constant = broken_by(|g, sum| {
        let Binary { right, .. } = g.unpack(sum);
        g.move_to(right, g.block(sum));
    });
    assert_eq!(moved_constant, "a constant lies in the start block");

    let moved_proj = broken_by(|g, sum| {
        let Binary { left, .. } = g.unpack(sum);
        g.move_to(left, g.block(sum));
    });
    assert_eq!(moved_proj, "a Proj lies in the block of its tuple");

    let back_to_start = broken_by(|g, _| {
        let never = g.create(Op::Bad, Mode::X, &[], Attr::None);
        g.push_input(g.start_block(), never);
    });
    assert_eq!(back_to_start, "the start block has no predecessor");
}

#[test]
fn each_rule_on_edits() {
    type Damage = fn(&mut Edit, Node);
    let cases: [(&str, Damage); 9] = [
        ("the operand exists", |g, sum| g.set_input(sum, 2, sum)),
        ("only a Block, Phi, End or Sync changes its number of operands", |g, sum| g.push_input(sum, sum)),
        ("only a Block, Phi, End or Sync loses an operand, and one that it has", |g, sum| g.swap_remove_input(sum, 0)),
        ("a node has the attribute that its op takes", |g, sum| g.set_attr(sum, Attr::Number(1))),
        ("a node moves to a Block; Blocks, Start and End do not move", |g, sum| g.move_to(g.start(), g.block(sum))),
        ("a replacement has the mode of what it replaces", |g, sum| g.replace(sum, g.start())),
        ("the start and end blocks, Start and End stay", |g, sum| g.replace(g.start_block(), g.block(sum))),
        ("a node is dropped only when nothing uses it or lies in it", |g, sum| g.drop_node(sum)),
        ("a bypassed node takes memory", |g, sum| g.bypass(sum)),
    ];
    for (rule, edit) in cases {
        assert_eq!(broken_by(edit), rule);
    }
}

#[test]
fn an_address_of_a_removed_entity_is_found() {
    let mut program =
        text::parse(&program_with(&format!("{STORE}  done = Return X (stored, x)  end: (done)"))).unwrap();
    program.remove(program.lookup("v").unwrap(), Cause::default(), ()).unwrap();
    assert_eq!(verify(program.function("f").unwrap()).unwrap_err().rule, "an Address names an entity that exists");
}

#[test]
fn a_loop_that_end_does_not_keep_is_kept_before_the_first_pass() {
    // The loop never ends, and the passes find that out.
    let rest = format!(
        "go = Jmp X  loop: (go, yes)  round = Phi M (m, after)  call = Call T (i32) -> i32 (round, callee, x)
        after = Proj M 0 (call)  {BRANCH}  out: (no)  done = Return X (after, x)  end: (done)"
    );
    let mut program = text::parse(&program_with(&rest)).unwrap();
    let unkept = verify_keep_alives(program.function("f").unwrap()).unwrap_err();
    assert_eq!(unkept.rule, "End keeps a block of every loop alive");

    Pipeline::light().run(&mut program, ()).unwrap();
    let g = program.function("f").unwrap();
    assert_eq!(g.calls_to("g").len(), 1);
    assert_eq!(g.nodes_of(Op::Return), []);
}

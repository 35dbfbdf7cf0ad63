//! Inputs of any size, in awkward shapes.
#![allow(dead_code, reason = "each benchmark uses a part")]

/// Each shape, with the largest size that it is measured at.
pub const SHAPES: [(&str, usize); 10] = [
    ("values", 300_000),
    ("stores", 200_000),
    ("users", 200_000),
    ("locals", 100_000),
    ("calls", 100_000),
    ("branches", 50_000),
    ("switch", 100_000),
    ("nest", 30_000),
    ("functions", 100_000),
    ("call-chain", 100_000),
];

/// LLVM assembly of a shape, with `n` of its parts.
pub fn generate(shape: &str, n: usize) -> String {
    match shape {
        "values" => function(n, repeat(n, values)),
        "stores" => function(n, repeat(n, stores)),
        "users" => function(n, repeat(n, users)),
        "locals" => function(n, repeat(n, locals)),
        "calls" => function(n, repeat(n, calls)),
        "branches" => function(n, repeat(n, branches)),
        "switch" => function(n, switch(n)),
        "nest" => function(n, nest(n)),
        "functions" => repeat(n, small_function),
        "call-chain" => repeat(n, calling_function) + &format!("declare i32 @f{n}(i32)\n"),
        _ => panic!("no shape is called `{shape}`"),
    }
}

/// Joins `n` parts. Each gets its own number `i` and the next one, `j`. In a body it computes `%v{j}` from `%v{i}`.
fn repeat(n: usize, part: impl Fn(usize, usize) -> String) -> String {
    (0..n).map(|i| part(i, i + 1)).collect()
}

/// A function whose body has the value `%x`, the pointer `%p` and the slot `%s`, and may call `@clamp`.
fn function(n: usize, body: String) -> String {
    format!(
        "define internal i32 @clamp(i32 %x, ptr %p) {{\n\
         %c = icmp slt i32 %x, 0\n\
         br i1 %c, label %a, label %b\n\
         a:\n\
         store i32 0, ptr %p\n\
         br label %b\n\
         b:\n\
         %y = add i32 %x, 1\n\
         ret i32 %y\n\
         }}\n\
         define i32 @f(i32 %v0, i32 %x, ptr %p) {{\n\
         %s = alloca i32\n\
         store i32 %x, ptr %s\n\
         {body}\
         ret i32 %v{n}\n\
         }}\n"
    )
}

fn values(i: usize, j: usize) -> String {
    format!(
        "%m{i} = mul i32 %v{i}, %x\n\
         %a{i} = add i32 %m{i}, {i}\n\
         %v{j} = xor i32 %a{i}, %v{i}\n"
    )
}

fn stores(i: usize, j: usize) -> String {
    format!(
        "%p{i} = getelementptr i32, ptr %p, i64 {i}\n\
         %v{j} = load i32, ptr %p{i}\n\
         store i32 %v{i}, ptr %p{i}\n"
    )
}

fn users(i: usize, j: usize) -> String {
    format!(
        "%a{i} = sdiv i32 {j}, %x\n\
         %v{j} = xor i32 %a{i}, %v{i}\n"
    )
}

fn locals(i: usize, j: usize) -> String {
    format!(
        "%s{i} = alloca i32\n\
         store i32 %v{i}, ptr %s{i}\n\
         %l{i} = load i32, ptr %s{i}\n\
         %v{j} = mul i32 %l{i}, %x\n"
    )
}

fn calls(i: usize, j: usize) -> String {
    format!("%v{j} = call i32 @clamp(i32 %v{i}, ptr %p)\n")
}

fn branches(i: usize, j: usize) -> String {
    format!(
        "%c{i} = icmp slt i32 %v{i}, {i}\n\
         br i1 %c{i}, label %t{i}, label %j{i}\n\
         t{i}:\n\
         store volatile i32 {i}, ptr %p\n\
         store i32 {i}, ptr %s\n\
         br label %j{i}\n\
         j{i}:\n\
         %v{j} = load i32, ptr %s\n"
    )
}

fn switch(n: usize) -> String {
    let cases = repeat(n, |i, _| format!("i32 {i}, label %c{i}\n"));
    let arms = repeat(n, |i, _| switch_arm(i));
    format!("switch i32 %x, label %j [{cases}]\n{arms}j:\n%v{n} = load i32, ptr %s\n")
}

fn switch_arm(i: usize) -> String {
    format!(
        "c{i}:\n\
         store volatile i32 {i}, ptr %p\n\
         store i32 {i}, ptr %s\n\
         br label %j\n"
    )
}

/// Loops, each inside the one before it.
fn nest(n: usize) -> String {
    repeat(n, loop_head) + &repeat(n, |_, j| loop_tail(n - j, j))
}

fn loop_head(i: usize, j: usize) -> String {
    format!(
        "br label %h{i}\n\
         h{i}:\n\
         %v{j} = add i32 %v{i}, %x\n\
         %l{i} = load volatile i1, ptr %p\n"
    )
}

fn loop_tail(i: usize, stored: usize) -> String {
    format!(
        "store i32 {stored}, ptr %s\n\
         br i1 %l{i}, label %h{i}, label %e{i}\n\
         e{i}:\n"
    )
}

fn small_function(i: usize, _: usize) -> String {
    format!(
        "define i32 @f{i}(i32 %x) {{\n\
         %s = alloca i32\n\
         store i32 %x, ptr %s\n\
         %y = load i32, ptr %s\n\
         %z = mul i32 %y, {i}\n\
         ret i32 %z\n\
         }}\n"
    )
}

fn calling_function(i: usize, j: usize) -> String {
    format!(
        "define i32 @f{i}(i32 %x) {{\n\
         %y = call i32 @f{j}(i32 %x)\n\
         %z = mul i32 %y, %x\n\
         ret i32 %z\n\
         }}\n"
    )
}

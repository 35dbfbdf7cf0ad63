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
    let each = |part: &dyn Fn(usize, usize) -> String| (0..n).map(|i| part(i, i + 1)).collect::<String>();
    let body = match shape {
        "values" => each(&|i, j| {
            format!("%m{i} = mul i32 %v{i}, %x\n%a{i} = add i32 %m{i}, {i}\n%v{j} = xor i32 %a{i}, %v{i}\n")
        }),
        "stores" => each(&|i, j| {
            format!(
                "%p{i} = getelementptr i32, ptr %p, i64 {i}\n%v{j} = load i32, ptr %p{i}\nstore i32 %v{i}, ptr %p{i}\n"
            )
        }),
        "users" => each(&|i, j| format!("%a{i} = sdiv i32 {j}, %x\n%v{j} = xor i32 %a{i}, %v{i}\n")),
        "locals" => each(&|i, j| {
            format!(
                "%s{i} = alloca i32\nstore i32 %v{i}, ptr %s{i}\n%l{i} = load i32, ptr %s{i}\n%v{j} = mul i32 %l{i}, %x\n"
            )
        }),
        "calls" => each(&|i, j| format!("%v{j} = call i32 @clamp(i32 %v{i}, ptr %p)\n")),
        "branches" => each(&|i, j| {
            format!(
                "%c{i} = icmp slt i32 %v{i}, {i}\nbr i1 %c{i}, label %t{i}, label %j{i}\nt{i}:\nstore volatile i32 {i}, ptr %p\n\
                     store i32 {i}, ptr %s\nbr label %j{i}\nj{i}:\n%v{j} = load i32, ptr %s\n"
            )
        }),
        "switch" => {
            let (cases, arms) = (
                each(&|i, _| format!("i32 {i}, label %c{i}\n")),
                each(&|i, _| format!("c{i}:\nstore volatile i32 {i}, ptr %p\nstore i32 {i}, ptr %s\nbr label %j\n")),
            );
            format!("switch i32 %x, label %j [{cases}]\n{arms}j:\n%v{n} = load i32, ptr %s\n")
        }
        "nest" => {
            let inwards = each(&|i, j| {
                format!("br label %h{i}\nh{i}:\n%v{j} = add i32 %v{i}, %x\n%l{i} = load volatile i1, ptr %p\n")
            });
            inwards
                + &each(&|_, j| format!("store i32 {j}, ptr %s\nbr i1 %l{0}, label %h{0}, label %e{0}\ne{0}:\n", n - j))
        }
        "functions" => {
            return each(&|i, _| {
                format!(
                    "define i32 @f{i}(i32 %x) {{\n%s = alloca i32\nstore i32 %x, ptr %s\n%y = load i32, ptr %s\n%z = mul i32 %y, {i}\nret i32 %z\n}}\n"
                )
            });
        }
        _ => {
            let link = |i, j| {
                format!(
                    "define i32 @f{i}(i32 %x) {{\n%y = call i32 @f{j}(i32 %x)\n%z = mul i32 %y, %x\nret i32 %z\n}}\n"
                )
            };
            return each(&link) + &format!("declare i32 @f{n}(i32)\n");
        }
    };
    let clamp = "define internal i32 @clamp(i32 %x, ptr %p) {\n%c = icmp slt i32 %x, 0\nbr i1 %c, label %a, label %b\n\
                 a:\nstore i32 0, ptr %p\nbr label %b\nb:\n%y = add i32 %x, 1\nret i32 %y\n}\n";
    format!(
        "{clamp}define i32 @f(i32 %v0, i32 %x, ptr %p) {{\n%s = alloca i32\nstore i32 %x, ptr %s\n{body}ret i32 %v{n}\n}}\n"
    )
}

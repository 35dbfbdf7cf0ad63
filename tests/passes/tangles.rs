//! Locals and globals in functions whose blocks jump anywhere, so that loops overlap and have several entries.

use std::fmt::Write;

use irscope::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common;

const PLACES: [&str; 6] = ["%a", "%b", "%c", "%half_of_c", "@g", "@h"];

#[derive(Clone, Debug)]
enum Statement {
    Set {
        place: usize,
        value: u8,
    },
    /// Multiplies by three on the way, so that the order of the statements matters.
    Move {
        from: usize,
        to: usize,
    },
}

#[derive(Clone, Debug)]
struct Block {
    statements: Vec<Statement>,
    /// The place whose lowest bit decides between the targets.
    tested: usize,
    /// Modulo the number of blocks. Only a jump backwards costs fuel, and none is made without any.
    targets: [usize; 2],
}

fn block() -> impl Strategy<Value = Block> {
    let place = || 0..PLACES.len();
    let statement = prop_oneof![
        (place(), 0..4u8).prop_map(|(place, value)| Statement::Set { place, value }),
        (place(), place()).prop_map(|(from, to)| Statement::Move { from, to }),
    ];
    let parts = (vec(statement, 0..3), place(), [0..64usize, 0..64usize]);
    parts.prop_map(|(statements, tested, targets)| Block { statements, tested, targets })
}

fn write_block(text: &mut String, number: usize, block: &Block, count: usize) -> std::fmt::Result {
    writeln!(text, "b{number}:")?;
    for (index, statement) in block.statements.iter().enumerate() {
        let name = format!("%v{number}.{index}");
        match *statement {
            Statement::Set { place, value } => writeln!(text, "store i16 {value}, ptr {}", PLACES[place])?,
            Statement::Move { from, to } => {
                writeln!(text, "{name} = load i16, ptr {}", PLACES[from])?;
                writeln!(text, "{name}.3 = mul i16 {name}, 3  store i16 {name}.3, ptr {}", PLACES[to])?;
            }
        }
    }
    let label = |target: usize| match target % (count + 1) {
        target if target <= number => format!("%back{target}"),
        target => format!("%b{target}"),
    };
    let [yes, no] = block.targets.map(label);
    writeln!(text, "%t{number} = load i16, ptr {}", PLACES[block.tested])?;
    writeln!(text, "%odd{number} = trunc i16 %t{number} to i1  br i1 %odd{number}, label {yes}, label {no}")?;
    writeln!(
        text,
        "back{number}: %fuel{number} = load i32, ptr %fuel  %less{number} = sub i32 %fuel{number}, 1
           store i32 %less{number}, ptr %fuel  %empty{number} = icmp eq i32 %less{number}, 0
           br i1 %empty{number}, label %b{count}, label %b{number}"
    )
}

fn function(blocks: &[Block]) -> String {
    let mut text = String::from(
        "@g = global i16 1  @h = global i16 2
         define i32 @f(i32 %n) {
           %a = alloca i16  %b = alloca i16  %c = alloca i32  %fuel = alloca i32
           %half_of_c = getelementptr i8, ptr %c, i64 2  %low = trunc i32 %n to i16
           store i16 %low, ptr %a  store i16 0, ptr %b  store i32 %n, ptr %c  store i32 20, ptr %fuel
           br label %b0\n",
    );
    for (number, block) in blocks.iter().enumerate() {
        write_block(&mut text, number, block, blocks.len()).unwrap();
    }
    writeln!(text, "b{}: %sum0 = load i32, ptr %c", blocks.len()).unwrap();
    for (index, place) in PLACES.iter().enumerate() {
        writeln!(text, "%last{index} = load i16, ptr {place}  %wide{index} = zext i16 %last{index} to i32").unwrap();
        writeln!(text, "%up{index} = mul i32 %sum{index}, 31  %sum{} = add i32 %up{index}, %wide{index}", index + 1)
            .unwrap();
    }
    text + &format!("ret i32 %sum{}\n}}", PLACES.len())
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn tangled_control_flow_keeps_its_results(blocks in vec(block(), 1..14)) {
        let text = function(&blocks);
        for passes in ["scalars", "load-store,control-flow", "scalars,control-flow,gvn,place", "default"] {
            common::check(passes, Format::Llvm, &text, ());
        }
    }
}

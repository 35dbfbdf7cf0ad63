//! Random functions of two bytes, with few variables and few constants, so that one test often tells about another.

use std::fmt::Write;

const VARIABLES: u64 = 4;
const CONSTANTS: [&str; 10] = ["0", "0", "1", "1", "2", "3", "-1", "100", "127", "-128"];
const COMPARISONS: [&str; 12] = ["eq", "eq", "ne", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];

/// The LLVM text of `f`. It always ends, and its result depends on the path that it has taken.
pub fn function(seed: u64) -> String {
    let mut writer = Writer { state: seed, text: String::new(), names: 0, labels_ahead: vec!["done".to_owned()] };
    for index in 0..VARIABLES {
        let first = ["%a", "%b", "0", "%a"][index as usize];
        writer.line(format!("%x{index} = alloca i8  store i8 {first}, ptr %x{index}"));
    }
    writer.line("%fuel = alloca i8  store i8 12, ptr %fuel  store i32 0, ptr @trace");
    writer.statements(3);
    writer.jump_to("done");
    for index in 0..VARIABLES {
        let value = writer.assign(format!("load i8, ptr %x{index}"));
        writer.trace(&value);
    }
    writer.line("%result = load i32, ptr @trace  ret i32 %result");
    let declarations = "@trace = global i32 0
        declare i8 @llvm.umin.i8(i8, i8)  declare i8 @llvm.smin.i8(i8, i8)  declare i8 @llvm.smax.i8(i8, i8)
        declare {i8, i1} @llvm.usub.with.overflow.i8(i8, i8)  declare {i8, i1} @llvm.sadd.with.overflow.i8(i8, i8)";
    format!("{declarations}\ndefine i32 @f(i8 %a, i8 %b) {{\n{}}}\n", writer.text)
}

struct Writer {
    state: u64,
    text: String,
    names: usize,
    /// The labels after the statements that are open.
    labels_ahead: Vec<String>,
}

impl Writer {
    fn below(&mut self, bound: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % bound
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len() as u64) as usize]
    }

    fn line(&mut self, line: impl AsRef<str>) {
        writeln!(self.text, "{}", line.as_ref()).unwrap();
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn assign(&mut self, instruction: String) -> String {
        let name = format!("%{}", self.name());
        self.line(format!("{name} = {instruction}"));
        name
    }

    fn jump_to(&mut self, label: &str) {
        self.line(format!("br label %{label}\n{label}:"));
    }

    fn trace(&mut self, value: &str) {
        let old = self.assign("load i32, ptr @trace".to_owned());
        let mixed = self.assign(format!("mul i32 {old}, 31"));
        let extension = self.pick(&["sext", "zext"]);
        let wide = self.assign(format!("{extension} i8 {value} to i32"));
        let new = self.assign(format!("add i32 {mixed}, {wide}"));
        self.line(format!("store i32 {new}, ptr @trace"));
    }

    fn variable(&mut self) -> String {
        let index = self.below(VARIABLES);
        self.assign(format!("load i8, ptr %x{index}"))
    }

    fn operand(&mut self) -> String {
        if self.below(2) == 0 { self.pick(&CONSTANTS).to_owned() } else { self.variable() }
    }

    fn value(&mut self) -> String {
        let left = self.variable();
        let right = self.operand();
        let instruction = match self.below(14) {
            0..=2 => format!("{} i8 {left}, {right}", self.pick(&["add", "sub", "and", "or", "mul"])),
            3 => format!("add i8 {left}, {}", self.pick(&["1", "-1", "3", "-3"])),
            4 => format!(
                "{} i8 {left}, {}",
                self.pick(&["lshr", "ashr", "udiv", "srem", "sdiv", "and"]),
                1 + self.below(7)
            ),
            5 => format!("select i1 {}, i8 {}, i8 {right}", self.test(), self.operand()),
            6 => format!("zext i1 {} to i8", self.test()),
            7 => format!("call i8 @llvm.{}.i8(i8 {left}, i8 {right})", self.pick(&["umin", "smin", "smax"])),
            8 => format!("urem i8 {left}, {}", self.assign(format!("or i8 {right}, 1"))),
            9 => format!("{} i4 {} to i8", self.pick(&["sext", "zext"]), self.assign(format!("trunc i8 {left} to i4"))),
            _ => return right,
        };
        self.assign(instruction)
    }

    fn test(&mut self) -> String {
        let left = if self.below(5) == 0 { self.value() } else { self.variable() };
        let right = self.operand();
        let instruction = match self.below(16) {
            0 | 1 => format!("{} i1 {}, {}", self.pick(&["and", "or"]), self.test(), self.test()),
            2 => {
                let checked = self.pick(&["usub", "sadd"]);
                let pair =
                    self.assign(format!("call {{i8, i1}} @llvm.{checked}.with.overflow.i8(i8 {left}, i8 {right})"));
                format!("extractvalue {{i8, i1}} {pair}, 1")
            }
            _ => format!("icmp {} i8 {left}, {right}", self.pick(&COMPARISONS)),
        };
        self.assign(instruction)
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..=self.below(u64::from(depth) + 2) {
            match self.below(if depth == 0 { 5 } else { 15 }) {
                0..=2 => {
                    let value = self.value();
                    let index = self.below(VARIABLES);
                    self.line(format!("store i8 {value}, ptr %x{index}"));
                }
                3 => {
                    let value = self.value();
                    self.trace(&value);
                }
                4 => self.leave(),
                5..=9 => self.choice(depth - 1),
                10 => self.switch(depth - 1),
                11 => self.chain(),
                12 => self.lookup(),
                _ => self.repeat(depth - 1),
            }
        }
    }

    /// Statements that begin at `label` and go on at `after`.
    fn arm(&mut self, label: &str, after: &str, depth: u32) {
        self.line(format!("{label}:"));
        self.labels_ahead.push(after.to_owned());
        if self.below(5) > 0 {
            self.statements(depth);
        }
        self.labels_ahead.pop();
        self.line(format!("br label %{after}"));
    }

    fn leave(&mut self) {
        let test = self.test();
        let place = self.below(self.labels_ahead.len() as u64) as usize;
        let next = self.name();
        self.line(format!("br i1 {test}, label %{}, label %{next}\n{next}:", self.labels_ahead[place]));
    }

    fn choice(&mut self, depth: u32) {
        let test = self.test();
        let [yes, no, after] = [(); 3].map(|()| self.name());
        self.line(format!("br i1 {test}, label %{yes}, label %{no}"));
        self.arm(&yes, &after, depth);
        self.arm(&no, &after, depth);
        self.line(format!("{after}:"));
    }

    fn switch(&mut self, depth: u32) {
        let selector = self.value();
        let arms = [(); 4].map(|()| self.name());
        let after = self.name();
        let mut cases = String::new();
        for case in ["0", "1", "2", "3", "100", "-1"] {
            if self.below(4) > 0 {
                write!(cases, " i8 {case}, label %{}", arms[self.below(4) as usize]).unwrap();
            }
        }
        self.line(format!("switch i8 {selector}, label %{} [{cases}]", arms[0]));
        for arm in &arms {
            self.arm(arm, &after, depth / 2);
        }
        self.line(format!("{after}:"));
    }

    /// Tests of one value, each of which may go to one of two arms.
    fn chain(&mut self) {
        let value = self.variable();
        let [first, second, after] = [(); 3].map(|()| self.name());
        for _ in 0..2 + self.below(4) {
            let comparison = if self.below(2) == 0 { "eq" } else { self.pick(&COMPARISONS) };
            let constant = self.pick(&CONSTANTS);
            let test = self.assign(format!("icmp {comparison} i8 {value}, {constant}"));
            let arm = self.pick(&[&first, &first, &second]);
            let next = self.name();
            self.line(format!("br i1 {test}, label %{arm}, label %{next}\n{next}:"));
        }
        self.line(format!("br label %{after}"));
        self.arm(&first, &after, 0);
        self.arm(&second, &after, 0);
        self.line(format!("{after}:"));
    }

    /// A Switch that gives a variable a constant.
    fn lookup(&mut self) {
        let selector = self.variable();
        let variable = self.below(VARIABLES);
        let [default, after] = [(); 2].map(|()| self.name());
        let mut cases = String::new();
        let mut arms = format!("{default}: store i8 9, ptr %x{variable}  br label %{after}\n");
        let is_linear = self.below(3) == 0;
        for case in -(self.below(3) as i8)..2 + self.below(9) as i8 {
            if is_linear || self.below(6) > 0 {
                let arm = self.name();
                let result = if is_linear { (3 * case).to_string() } else { self.pick(&CONSTANTS).to_owned() };
                write!(cases, " i8 {case}, label %{arm}").unwrap();
                writeln!(arms, "{arm}: store i8 {result}, ptr %x{variable}  br label %{after}").unwrap();
            }
        }
        self.line(format!("switch i8 {selector}, label %{default} [{cases}]\n{arms}{after}:"));
    }

    /// All loops of a function share their fuel.
    fn repeat(&mut self, depth: u32) {
        let [head, check, body, after] = [(); 4].map(|()| self.name());
        self.jump_to(&head);
        let test = self.test();
        self.line(format!("br i1 {test}, label %{check}, label %{after}\n{check}:"));
        let fuel = self.assign("load i8, ptr %fuel".to_owned());
        let less = self.assign(format!("add i8 {fuel}, -1"));
        let has_fuel = self.assign(format!("icmp sgt i8 {fuel}, 0"));
        self.line(format!("store i8 {less}, ptr %fuel  br i1 {has_fuel}, label %{body}, label %done"));
        self.arm(&body, &head, depth);
        self.line(format!("{after}:"));
    }
}

//! Random loops over integers of 8 bits, in which nearly every bound is close to where the arithmetic wraps.

use std::fmt::Write;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// What the loops share. Each operation with a promise has a function that traps where the promise is broken.
const SHARED: &str = "
@one = global [1024 x i16] zeroinitializer
@two = global [1024 x i16] zeroinitializer
declare void @llvm.trap()
define void @require(i1 %holds) {
  br i1 %holds, label %yes, label %no
no:
  call void @llvm.trap()
  unreachable
yes:
  ret void
}
";

const PREDICATES: [&str; 10] = ["ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge", "eq"];
const EDGES: [i8; 12] = [0, 1, 2, 3, 7, 100, 126, 127, -128, -127, -2, -1];

/// A function `f(i8, i8, i8) -> i64` with one loop.
pub struct RandomLoop {
    /// Its text, with promises.
    pub promising: String,
    /// Its text, with a check in the place of each promise.
    pub checking: String,
    random: TestRng,
    names: usize,
}

impl RandomLoop {
    pub fn new(seed: u64) -> RandomLoop {
        let random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
        let mut made = RandomLoop { promising: SHARED.to_owned(), checking: SHARED.to_owned(), random, names: 0 };
        made.function();
        made
    }

    /// Arguments for `f`.
    pub fn arguments(&mut self) -> [i8; 3] {
        [self.number(), self.number(), self.number()]
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.next_u32() as usize % choices.len()]
    }

    fn sometimes(&mut self) -> bool {
        self.pick(&[true, false])
    }

    fn number(&mut self) -> i8 {
        if self.pick(&[true, true, false]) { self.pick(&EDGES) } else { self.random.next_u32() as i8 }
    }

    fn line(&mut self, text: &str) {
        writeln!(self.promising, "{text}").unwrap();
        writeln!(self.checking, "{text}").unwrap();
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn value(&mut self, instruction: &str) -> String {
        let name = self.name();
        self.line(&format!("{name} = {instruction}"));
        name
    }

    fn invariant(&mut self) -> String {
        if self.sometimes() { self.pick(&["%a", "%b", "%c"]).to_owned() } else { self.number().to_string() }
    }

    /// An operation on 8 bits, which may promise not to wrap.
    fn operation(&mut self, name: &str, op: &str, left: &str, right: &str) {
        let (promise, extend) = self.pick(&[("", ""), ("", ""), ("nsw", "sext"), ("nsw", "sext"), ("nuw", "zext")]);
        writeln!(self.promising, "{name} = {op} {promise} i8 {left}, {right}").unwrap();
        writeln!(self.checking, "{name} = {op} i8 {left}, {right}").unwrap();
        if !promise.is_empty() {
            let check = format!(
                "{name}.l = {extend} i8 {left} to i32  {name}.r = {extend} i8 {right} to i32
                 {name}.true = {op} i32 {name}.l, {name}.r  {name}.got = {extend} i8 {name} to i32
                 {name}.ok = icmp eq i32 {name}.true, {name}.got  call void @require(i1 {name}.ok)"
            );
            writeln!(self.checking, "{check}").unwrap();
        }
    }

    /// `base`, or a few operations on it.
    fn follower(&mut self, base: &str) -> String {
        let mut value = base.to_owned();
        for _ in 0..self.pick(&[0, 0, 1, 1, 2]) {
            let name = self.name();
            let (op, right) = match self.pick(&[0, 0, 1, 2, 3, 4]) {
                0 => ("add", self.pick(&[1, -1, 2]).to_string()),
                1 => ("add", self.invariant()),
                2 => ("sub", self.invariant()),
                3 => ("mul", self.pick(&["3", "-1", "%c"]).to_owned()),
                _ => ("shl", "1".to_owned()),
            };
            self.operation(&name, op, &value, &right);
            value = name;
        }
        value
    }

    fn extended(&mut self, value: &str) -> String {
        let extend = self.pick(&["sext", "zext"]);
        self.value(&format!("{extend} i8 {value} to i64"))
    }

    fn mixed(&mut self, hash: &str, value: &str) -> String {
        let spread = self.value(&format!("mul i64 {hash}, 1000003"));
        self.value(&format!("xor i64 {spread}, {value}"))
    }

    fn branch(&mut self, predicate: &str, left: &str, right: &str, yes: &str, no: &str) {
        let test = self.value(&format!("icmp {predicate} i8 {left}, {right}"));
        self.line(&format!("br i1 {test}, label %{yes}, label %{no}"));
    }

    fn function(&mut self) {
        let start = self.invariant();
        let bound = self.invariant();
        let step = self.pick(&["1", "1", "1", "-1", "-1", "2", "-2", "3", "6", "%c"]);
        let towards: &[&str] = if step.starts_with('-') {
            &["ne", "sgt", "sge", "ugt", "uge"]
        } else {
            &["ne", "slt", "sle", "ult", "ule"]
        };
        let predicate = if self.pick(&[true, true, true, false]) { self.pick(towards) } else { self.pick(&PREDICATES) };
        let tests_first = self.sometimes();

        // A processor and a needless local are the signs of a front end, whose promises the reader trusts.
        self.line(r#"define i64 @f(i8 %a, i8 %b, i8 %c) "target-cpu"="x86-64" {"#);
        self.line("entry:\n%local = alloca i8\nstore i8 %a, ptr %local\n%unused = load i8, ptr %local");
        if self.sometimes() {
            let guard = if self.sometimes() { predicate } else { self.pick(&PREDICATES) };
            self.branch(guard, &start, &bound, "before", "never");
        } else {
            self.line("br label %before");
        }
        self.line("never:\nret i64 0\nbefore:\nbr label %head\nhead:");
        let other_start = self.invariant();
        self.line(&format!("%i = phi i8 [{start}, %before], [%next, %latch]"));
        self.line(&format!("%j = phi i8 [{other_start}, %before], [%other, %latch]"));
        self.line("%hash = phi i64 [1, %before], [%more, %latch]");
        if tests_first {
            let tested = if self.pick(&[true, false, false]) { self.follower("%i") } else { "%i".to_owned() };
            self.branch(predicate, &tested, &bound, "body", "done");
        } else {
            self.line("br label %body");
        }

        self.line("body:");
        let hash = self.body(&bound);
        self.line(&format!("latch:\n%more = add i64 {hash}, 1"));
        self.operation("%next", "add", "%i", step);
        let other_step = if self.sometimes() { step } else { "5" };
        self.operation("%other", "add", "%j", other_step);
        if tests_first {
            self.line("br label %head");
        } else {
            let tested = self.pick(&["%next", "%next", "%i"]);
            self.branch(predicate, tested, &bound, "head", "done");
        }

        self.line("done:");
        let last = if tests_first { self.pick(&["%i", "%j", "0"]) } else { self.pick(&["%i", "%next", "%other", "0"]) };
        let last = self.extended(last);
        let result = self.mixed("%hash", &last);
        self.line(&format!("ret i64 {result}\nearly:\nret i64 %hash\n}}"));
    }

    /// Some statements, and the jump to the latch. Gives the new hash.
    fn body(&mut self, bound: &str) -> String {
        let mut hash = "%hash".to_owned();
        if self.pick(&[true, false, false]) {
            self.write("%i");
        }
        for _ in 0..self.pick(&[0, 1, 1, 2, 3]) {
            let counter = self.pick(&["%i", "%i", "%j"]);
            let value = self.follower(counter);
            let other = if self.sometimes() { bound.to_owned() } else { self.invariant() };
            let predicate = self.pick(&PREDICATES);
            let seen = match self.pick(&[0, 1, 2, 3, 4, 5]) {
                0 => {
                    let test = self.value(&format!("icmp {predicate} i8 {value}, {other}"));
                    self.value(&format!("zext i1 {test} to i64"))
                }
                1 => {
                    let goes_on = self.name().replace('%', "");
                    self.branch(predicate, &value, &other, &goes_on, "early");
                    self.line(&format!("{goes_on}:"));
                    continue;
                }
                2 => {
                    let remainder = self.value(&format!("srem i8 {value}, 3"));
                    self.extended(&remainder)
                }
                3 => {
                    let wide = self.extended(&value);
                    self.value(&format!("mul i64 {wide}, 160"))
                }
                _ => {
                    self.write(&value);
                    continue;
                }
            };
            hash = self.mixed(&hash, &seen);
        }
        self.line("br label %latch");
        hash
    }

    /// Fills or copies an element.
    fn write(&mut self, index: &str) {
        let index = self.extended(index);
        let mut value = self.pick(&["0", "-1", "258"]).to_owned();
        if self.sometimes() {
            let from = self.element(&index);
            value = self.value(&format!("load i16, ptr {from}"));
        }
        let to = self.element(&index);
        self.line(&format!("store i16 {value}, ptr {to}"));
    }

    fn element(&mut self, index: &str) -> String {
        let array = self.pick(&["@one", "@two"]);
        let middle = self.pick(&[511, 512, 513]);
        let middle = self.value(&format!("getelementptr inbounds i16, ptr {array}, i64 {middle}"));
        self.value(&format!("getelementptr inbounds i16, ptr {middle}, i64 {index}"))
    }
}

//! Each rewrite fires on one program, and not on others that differ from it in one respect.
//!
//! A file in `pairs/` is named after its pass. It begins with LLVM text that its cases share. A case begins with
//! `; case: REWRITE ...`, and is LLVM or `.fir` text in which `<<a|b|c>>` stands for `a` in the first variant, `b` in
//! the second, and so on. The first variant must make the rewrite, and the others must not. Every variant must verify
//! after the pass, and `f` must return what it did. `; runs: no` waives the latter, and `; passes:` names other passes.

use std::collections::BTreeSet;

use irscope::prelude::*;

use crate::{common, files};

struct Case {
    title: String,
    passes: String,
    runs: bool,
    format: Format,
    text: String,
}

impl Case {
    fn parse(pass: &str, shared: &str, section: &str) -> Case {
        let (title, body) = section.split_once('\n').unwrap();
        let passes = body.lines().find_map(|line| line.strip_prefix("; passes: ")).unwrap_or(pass);
        let is_fir = body.lines().any(|line| line == "fir 1");
        Case {
            title: title.to_owned(),
            passes: passes.to_owned(),
            runs: !body.contains("; runs: no"),
            format: if is_fir { Format::Text } else { Format::Llvm },
            text: if is_fir { body.to_owned() } else { format!("{shared}{body}") },
        }
    }

    fn rewrite(&self) -> &str {
        self.title.split([' ', ',']).next().unwrap()
    }

    fn variants(&self) -> Vec<String> {
        let mut parts = self.text.split("<<");
        let start = parts.next().unwrap();
        let mut variants = Vec::new();
        for part in parts {
            let (choices, rest) = part.split_once(">>").unwrap();
            let choices: Vec<&str> = choices.split('|').collect();
            if variants.is_empty() {
                variants = vec![start.to_owned(); choices.len()];
            }
            assert_eq!(choices.len(), variants.len(), "{}", self.title);
            for (variant, choice) in variants.iter_mut().zip(choices) {
                variant.push_str(choice);
                variant.push_str(rest);
            }
        }
        assert!(variants.len() >= 2, "{} has no variant in which it must not fire", self.title);
        variants
    }

    /// Runs the passes on a variant, and says whether they made the rewrite.
    fn fires(&self, variant: &str) -> irscope::Result<bool> {
        let mut program = self.format.read("case", variant, ())?;
        let before = self.runs.then(|| common::results(&program));
        let mut stats = Stats::default();
        self.passes.parse::<Pipeline>()?.verifying(true).run(&mut program, &mut stats)?;
        if let Some(before) = before {
            assert_eq!(common::results(&program), before, "{}", self.title);
        }
        Ok(stats.report(&program).rules()[self.rewrite()] > 0)
    }
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for path in files("tests/passes/pairs", "ll") {
        let pass = path.file_stem().unwrap().to_str().unwrap();
        let text = std::fs::read_to_string(&path).unwrap();
        let mut sections = text.split("; case: ");
        let shared = sections.next().unwrap();
        cases.extend(sections.map(|section| Case::parse(pass, shared, section)));
    }
    cases
}

#[test]
fn each_rewrite_fires_only_where_it_may() {
    let mut wrong = Vec::new();
    for case in cases() {
        for (number, variant) in case.variants().iter().enumerate() {
            match case.fires(variant) {
                Ok(fires) if fires == (number == 0) => {}
                Ok(fires) => wrong.push(format!("{}: variant {number} fires: {fires}", case.title)),
                Err(error) => wrong.push(format!("{}: variant {number}: {error}", case.title)),
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_declared_rewrite_has_a_case() {
    let cases = cases();
    let covered: BTreeSet<&str> = cases.iter().map(Case::rewrite).collect();
    for pass in Pass::built_in() {
        // These work on the whole program, and are tested with the inliner.
        if ["inline", "unused-functions"].contains(&pass.name()) {
            continue;
        }
        for rewrite in pass.rewrites() {
            assert!(covered.contains(rewrite.name), "`{}` of `{}` has no case", rewrite.name, pass.name());
        }
    }
}

//! A pipeline, made ready to run: its passes without the disabled ones, each with its settings and its number.

use super::pass::{Pass, Work};
use super::pipeline::Pipeline;
use super::settings::Settings;

/// A pass in its place.
pub struct Step<'p> {
    pub pass: &'p Pass,
    pub settings: Settings,
    /// Its number, counted from the start of the list or round that it stands in.
    pub offset: u32,
    /// The steps that it repeats.
    pub group: Vec<Step<'p>>,
    /// How many numbers one round of those takes.
    round_length: u32,
}

/// The steps for these passes of a pipeline. A pass keeps its number when others are disabled.
pub fn plan<'p>(pipeline: &'p Pipeline, passes: &'p [Pass]) -> Vec<Step<'p>> {
    let mut steps = Vec::new();
    let mut offset = 0u32;
    for pass in passes {
        if !pipeline.is_disabled(pass.name()) {
            let group = pass.repeated().unwrap_or_default();
            steps.push(Step {
                pass,
                settings: pass.settings_within(&pipeline.settings),
                offset,
                group: plan(pipeline, group),
                round_length: numbers_for(group),
            });
        }
        offset = offset.wrapping_add(numbers_for(std::slice::from_ref(pass)));
    }
    steps
}

/// Each pass has one number, and a repeated group has those of all its possible rounds besides.
fn numbers_for(passes: &[Pass]) -> u32 {
    let mut count = 0u32;
    for pass in passes {
        let rounds = numbers_for(pass.repeated().unwrap_or_default()).wrapping_mul(Pass::MOST_ROUNDS);
        count = count.wrapping_add(rounds).wrapping_add(1);
    }
    count
}

impl Step<'_> {
    /// Can each function go through this step on its own?
    pub fn is_local(&self) -> bool {
        match self.pass.work {
            Work::Function(_) => !self.pass.sees_callees,
            Work::Program(_) => false,
            Work::Repeat(_) => self.group.iter().all(Step::is_local),
        }
    }

    /// May it give a function an effect that its summary rules out?
    pub fn may_add_effects(&self) -> bool {
        match self.pass.work {
            Work::Repeat(_) => self.group.iter().any(Step::may_add_effects),
            _ => self.pass.may_add_effects,
        }
    }

    pub fn keeps_promises(&self) -> bool {
        match self.pass.work {
            Work::Repeat(_) => self.group.iter().all(Step::keeps_promises),
            _ => self.pass.keeps_promises,
        }
    }

    /// For a repeated group that has the number `own`, the first number of each round.
    pub fn rounds(&self, own: u32) -> impl Iterator<Item = u32> {
        (0..Pass::MOST_ROUNDS).map(move |round| own.wrapping_add(1).wrapping_add(round.wrapping_mul(self.round_length)))
    }
}

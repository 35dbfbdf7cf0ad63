//! The numbers of `rand`. They are glibc's, so that a program takes the same paths here as natively.

use std::collections::VecDeque;

/// An additive generator: each number is the sum of those 3 and 31 places before it.
pub(super) struct Generator {
    /// The last 31 numbers, the oldest first.
    recent: VecDeque<u32>,
}

impl Generator {
    pub fn new(seed: u32) -> Generator {
        let mut recent = VecDeque::from([seed.max(1)]);
        for index in 0..30 {
            let product = i64::from(recent[index].cast_signed()) * 16807;
            recent.push_back(product.rem_euclid(i32::MAX.into()) as u32);
        }
        recent.rotate_left(3);
        let mut generator = Generator { recent };
        for _ in 0..310 {
            generator.draw();
        }
        generator
    }

    pub fn draw(&mut self) -> u32 {
        let sum = self.recent[0].wrapping_add(self.recent[28]);
        self.recent.pop_front();
        self.recent.push_back(sum);
        sum >> 1
    }
}

//! [`Stats`]: counting events, taking the census, and making a report of both.

mod calls;
mod census;
mod describe;
mod observer;
mod rows;

pub use observer::Stats;

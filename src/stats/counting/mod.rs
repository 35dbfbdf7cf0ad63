//! [`Stats`]: counting events, taking the census, and making a report of both.

mod census;
mod describe;
mod ledger;
mod observer;
mod rows;
mod telling;

pub use observer::Stats;

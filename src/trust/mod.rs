//! Decides which adapter and which kernels may be used on this computer.
//!
//! No driver is taken on trust. Before a kernel first runs, it is put through a trial on a spare device, and its cells
//! are compared with the CPU's (`checker.rs`). The verdict is kept until the driver or the program changes
//! (`record.rs`). A kernel that fails makes its device fail. Whoever uses that device then opens another, and gets
//! the best shape and adapter that are not known to fail (`start.rs`).

mod checker;
mod record;
mod start;
mod tuning;

pub use checker::check_every_kind;
pub use record::{excuse_unfinished_trials, failures_found, forget_verdicts, give_up_on, has_given_up_on};
pub use start::{Opened, open};
pub use tuning::{needs_tuning, remember_shape, tune_card};

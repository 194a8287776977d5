//! Properties of generated programs. The seed is fixed, so a failure comes back on every run and on every machine.

mod control_flow;
mod expressions;
mod layouts;
mod mutations;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};

/// Checks `property` on `cases` values, and shows why it fails on the simplest value for which it does.
fn for_all<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value) -> Result<(), String>) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    match TestRunner::new(config).run(&strategy, |value| property(value).map_err(TestCaseError::fail)) {
        Ok(()) => {}
        Err(TestError::Fail(cause, _) | TestError::Abort(cause)) => panic!("{cause}"),
    }
}

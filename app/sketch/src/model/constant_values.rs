//! The values that a build compiles in place of those that the source gives its constants.

use std::collections::{BTreeMap, BTreeSet};

/// It may name uniforms, and constants that do not exist. Which constants there are is known only after a build.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConstantValues {
    /// By the control's name.
    pub numbers: BTreeMap<String, Vec<f64>>,
    /// The controls that have keyframes or modulation. Each is compiled as a uniform if the language allows that, so that it can
    /// change in every frame without a build.
    pub keyframed: BTreeSet<String>,
}

//! How often a simulation takes a step.

use serde::Deserialize;
use toml::Value;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub enum StepRate {
    PerSecond(f64),
    /// One step for each frame, as suits a path tracer.
    Unlimited,
}

impl StepRate {
    pub const DEFAULT: f64 = 60.0;
    pub const RANGE: std::ops::RangeInclusive<f64> = 0.1..=1000.0;
    pub(crate) const UNLIMITED: &'static str = "unlimited";

    /// The steps in a second that nobody has watched, such as one that a seek runs through.
    pub fn nominal(self) -> f64 {
        match self {
            Self::PerSecond(rate) => rate,
            Self::Unlimited => Self::DEFAULT,
        }
    }

    /// The steps in a second of an export. Every frame gets the same whole number of them, or motion would judder. An
    /// export with more frames than steps has frames without a step.
    pub fn for_export(self, fps: f64) -> f64 {
        match self {
            Self::PerSecond(rate) if fps > 1.05 * rate => rate,
            Self::PerSecond(rate) => fps * (rate / fps).round(),
            Self::Unlimited => fps,
        }
    }
}

impl Default for StepRate {
    fn default() -> Self {
        Self::PerSecond(Self::DEFAULT)
    }
}

impl TryFrom<Value> for StepRate {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        if value.as_str().is_some_and(|word| word.eq_ignore_ascii_case(Self::UNLIMITED)) {
            return Ok(Self::Unlimited);
        }
        let rate = value.as_float().or(value.as_integer().map(|rate| rate as f64));
        let rate = rate.filter(|rate| Self::RANGE.contains(rate));
        rate.map(Self::PerSecond).ok_or(r#"expected from 0.1 to 1000 steps a second, or "unlimited""#)
    }
}

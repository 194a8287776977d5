//! Random values near the current ones, for Randomise and for the grid of variations.

use fastrand::Rng;
use shaderc_core::reflect::Scalar;

use crate::model::Style;
use crate::plan::Control;
use crate::values::{Values, at_position};

/// At an amount of 1, a constant without a declared range may be multiplied or divided by this.
const WIDEST_FACTOR: f64 = 4.0;
/// A colour moves less than other controls, as a small step in each channel already changes its hue.
const COLOR_SHARE: f64 = 0.5;

/// Whether a random or a fitted value makes sense for a control. A random matrix or view is of no use, and a constant
/// that is not a float is nearly always a count of iterations or samples, or a choice of code.
pub fn can_vary(control: &Control) -> bool {
    let is_continuous = control.ty.scalar == Scalar::Float;
    control.ty.columns == 1 && !control.is_camera && (control.constant.is_none() || is_continuous)
}

/// Moves each of `controls` at random. At an `amount` of 0 nothing moves, and at 1 a value may go anywhere in its range.
pub fn vary<'a>(values: &mut Values, controls: impl IntoIterator<Item = &'a Control>, amount: f64, rng: &mut Rng) {
    for control in controls {
        let mut numbers = values.get(control).to_vec();
        for (index, number) in numbers.iter_mut().enumerate() {
            let new = varied(control, index % control.ty.components(), *number, amount, rng);
            *number = if control.is_choice() { new } else { shortened(new, *number) };
        }
        values.set_or_reset(control, numbers);
    }
}

fn varied(control: &Control, component: usize, value: f64, amount: f64, rng: &mut Rng) -> f64 {
    let offset = amount * (2.0 * rng.f64() - 1.0);
    match &control.hints.style {
        _ if control.is_choice() && rng.f64() < amount => at_position(control, component, rng.f64()),
        _ if control.is_choice() => value,
        Some(Style::Color) if component == 3 => value,
        // A colour that is brighter than white keeps its headroom.
        Some(Style::Color) => {
            reflect(value + COLOR_SHARE * offset * value.max(1.0), if value > 1.0 { 2.0 * value } else { 1.0 })
        }
        // The range of such a constant is only a guess from its value, and its sign and size are likely to matter.
        _ if control.constant.is_some() && control.hints.ranges.is_empty() && value != 0.0 => {
            value * WIDEST_FACTOR.powf(offset)
        }
        _ => at_position(control, component, reflect(position_of(control, component, value) + offset, 1.0)),
    }
}

/// `new` with three decimals, or more if it is that near to `old`, since it may end up in the source. It is rounded
/// towards `old`, so it stays within any range that both lie in.
fn shortened(new: f64, old: f64) -> f64 {
    if new == old || new.fract() == 0.0 {
        return new;
    }
    let scale = 10_f64.powf(1.0 - (new - old).abs().log10().floor()).max(1000.0);
    (if new > old { (new * scale).floor() } else { (new * scale).ceil() }) / scale
}

/// Where a value lies on its slider, from 0 to 1.
fn position_of(control: &Control, component: usize, value: f64) -> f64 {
    let [low, high] = control.range(component);
    let is_logarithmic = control.hints.is_logarithmic && low * high > 0.0;
    let position = if is_logarithmic { (value / low).ln() / (high / low).ln() } else { (value - low) / (high - low) };
    if position.is_nan() { 0.0 } else { position.clamp(0.0, 1.0) }
}

/// Folds a number back into the range from 0 to `end`, so that values do not pile up at its ends.
fn reflect(number: f64, end: f64) -> f64 {
    end - (end - number.abs()).abs()
}

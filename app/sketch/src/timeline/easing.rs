//! The ways to get from one keyframe to the next.

use shaderc_core::reflect::Scalar;

use crate::model::Style;
use crate::plan::Control;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Easing {
    Step,
    #[default]
    Linear,
    /// Starts from rest and comes to rest.
    Smooth,
    Ramp,
    EaseIn,
    EaseOut,
    /// Passes through the keyframes without stopping.
    Spline,
}

impl Easing {
    pub const ALL: [Self; 7] =
        [Self::Step, Self::Linear, Self::Smooth, Self::Ramp, Self::EaseIn, Self::EaseOut, Self::Spline];
    /// Those that GNU Rocket has, in the order of its numbers for them.
    pub const ROCKET: [Self; 4] = [Self::Step, Self::Linear, Self::Smooth, Self::Ramp];

    pub fn name(self) -> &'static str {
        ["step", "linear", "smooth", "ramp", "ease-in", "ease-out", "spline"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|easing| name.eq_ignore_ascii_case(easing.name()))
    }

    /// Integers, booleans and menus step, and all else is linear.
    pub fn default_for(control: &Control) -> Self {
        let is_choice = matches!(control.hints.style, Some(Style::Menu(_) | Style::Trigger));
        if is_choice || control.ty.scalar != Scalar::Float { Self::Step } else { Self::Linear }
    }

    /// The factors of t, t² and t³ in a curve from 0 to 1. A spline has none, as it depends on its neighbours.
    pub(super) fn factors(self) -> Option<[f64; 3]> {
        Some(match self {
            Self::Step => [0.0; 3],
            Self::Linear => [1.0, 0.0, 0.0],
            Self::Smooth => [0.0, 3.0, -2.0],
            Self::Ramp => [0.0, 1.0, 0.0],
            Self::EaseIn => [0.0, 0.0, 1.0],
            Self::EaseOut => [3.0, -3.0, 1.0],
            Self::Spline => return None,
        })
    }
}

//! Changes to all controls at once: presets, blends and chance.

use std::hash::{BuildHasher, RandomState};

use shaderc_core::reflect::Scalar;

use super::Values;
use crate::model::Style;
use crate::plan::{Control, Plan};

impl Values {
    pub fn reset_all(&mut self, plan: &Plan) {
        self.adopt(plan, &Self::default());
    }

    /// Takes every control's value from `playing`, defaults too, so that a preset outlasts edits to initialisers.
    pub fn capture(&mut self, plan: &Plan, playing: &Self) {
        plan.settings().for_each(|control| self.set(control, playing.get(control).into()));
    }

    /// A control that the preset does not mention goes back to its default.
    pub fn adopt(&mut self, plan: &Plan, preset: &Self) {
        plan.settings().for_each(|control| self.put(control, preset.get(control).into()));
    }

    /// `share` runs from 0 at `from` to 1 at `to`.
    pub fn blend(&mut self, plan: &Plan, [from, to]: [&Self; 2], share: f64) {
        for control in plan.settings() {
            let pairs = from.get(control).iter().zip(to.get(control));
            self.put(control, pairs.map(|(&from, &to)| between(control, [from, to], share)).collect());
        }
    }

    /// Matrices are left alone, as a random one is of no use.
    pub fn randomise(&mut self, plan: &Plan) {
        let seed = RandomState::new();
        for control in plan.settings().filter(|control| control.ty.columns == 1) {
            let chance = |index| f64::from(seed.hash_one((&control.name, index)) as u32) / 2_f64.powi(32);
            let pick = |index| match index % control.ty.components() {
                3 if control.is_color() => control.default[3],
                component => at_position(control, component, chance(index)),
            };
            self.put(control, (0..control.default.len()).map(pick).collect());
        }
    }

    /// A value that is the default does not count as set.
    fn put(&mut self, control: &Control, numbers: Vec<f64>) {
        let is_default = numbers.iter().zip(&control.default).all(|(&a, &b)| a as f32 == b as f32);
        if is_default && (control.ty.scalar == Scalar::Float || numbers == control.default) {
            self.reset(control);
        } else {
            self.set(control, numbers);
        }
    }
}

fn between(control: &Control, [from, to]: [f64; 2], share: f64) -> f64 {
    let is_choice = control.ty.scalar == Scalar::Bool || matches!(control.hints.style, Some(Style::Menu(_)));
    let value = match share {
        _ if is_choice && share < 0.5 => from,
        _ if is_choice => to,
        _ if control.hints.is_logarithmic && from * to > 0.0 => from * (to / from).powf(share),
        _ => from * (1.0 - share) + to * share,
    };
    if control.ty.scalar == Scalar::Float { value } else { value.round() }
}

/// The value that a control gives at a position from 0 to 1.
pub fn at_position(control: &Control, component: usize, position: f64) -> f64 {
    match &control.hints.style {
        Some(Style::Menu(entries)) => {
            entries.get((position * entries.len() as f64) as usize).or(entries.last()).map_or(0.0, |it| it.0)
        }
        Some(Style::Trigger) => position.ceil(),
        _ if control.ty.scalar == Scalar::Bool => position.round(),
        Some(Style::Color) => position,
        _ => {
            // A range may reach beyond what a float can hold.
            let [low, high] = control.range(component).map(|end| end.clamp(f32::MIN.into(), f32::MAX.into()));
            let value = between(control, [low, high], position);
            control.hints.step.map_or(value, |step| low + ((value - low) / step).round() * step).min(high)
        }
    }
}

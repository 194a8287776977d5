//! Uniforms as the user sees them: one for each name, whichever passes declare it.

use std::collections::{BTreeMap, HashMap};

use shaderc_core::reflect::{Scalar, Uniform, ValueType};

use super::{Step, is_users};
use crate::sketch::{Hints, Style};

/// A `vec3` or `vec4` with one of these in its name is a colour.
const COLOR_WORDS: [&str; 11] =
    ["color", "colour", "tint", "rgb", "albedo", "diffuse", "specular", "ambient", "emissi", "background", "palette"];

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    /// As reflected, without the `[0]` of an array.
    pub name: String,
    pub ty: ValueType,
    /// Every component of every element.
    pub default: Vec<f64>,
    pub hints: Hints,
    /// Whether it is the user's to set: it is not fed, and it is used or else declared in the user's own text.
    pub has_control: bool,
    pub is_used: bool,
}

impl Parameter {
    pub(crate) fn is_color(&self) -> bool {
        let name = self.name.to_lowercase();
        let is_named = COLOR_WORDS.iter().any(|word| name.contains(word)) || name.ends_with("col");
        let fits = self.ty.scalar == Scalar::Float && self.ty.columns == 1 && self.ty.rows >= 3;
        fits && (is_named || self.hints.style == Some(Style::Color))
    }

    /// As hinted, or else a round span that has the default well inside it.
    pub(crate) fn range(&self, component: usize) -> [f64; 2] {
        let ranges = &self.hints.ranges;
        ranges.get(component).or(ranges.first()).copied().unwrap_or_else(|| {
            let default = self.default.get(component).copied().filter(|value| value.is_finite()).unwrap_or(0.0);
            let least = if self.ty.scalar == Scalar::Float { 1.0 } else { 10.0 };
            let fits_least = default == 0.0 || (0.05..least).contains(&default.abs());
            let reach = if fits_least { least } else { round_up(2.0 * default.abs()) };
            [if default < 0.0 { -reach } else { 0.0 }, reach]
        })
    }
}

/// To 1, 2 or 5 times a power of ten.
fn round_up(value: f64) -> f64 {
    let power = 10_f64.powf(value.log10().floor());
    [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&round| round >= value).unwrap_or(10.0 * power)
}

pub(crate) fn base_name(uniform: &Uniform) -> &str {
    uniform.name.strip_suffix("[0]").unwrap_or(&uniform.name)
}

pub(crate) fn collect(steps: &[Step], hints: &BTreeMap<String, Hints>) -> Vec<Parameter> {
    let (mut parameters, mut indices) = (Vec::new(), HashMap::new());
    for step in steps {
        for uniform in &step.program.reflection.uniforms {
            let name = base_name(uniform);
            let index = *indices.entry(name).or_insert_with(|| {
                let (ty, hints) = (uniform.ty, hints.get(name).cloned().unwrap_or_default());
                let default = vec![0.0; ty.components() * uniform.array_size as usize];
                parameters.push(Parameter {
                    name: name.into(),
                    ty,
                    default,
                    hints,
                    has_control: false,
                    is_used: false,
                });
                parameters.len() - 1
            });
            let parameter = &mut parameters[index];
            let mut declared = Hints::from_comment(uniform.declaration.comment.as_deref().unwrap_or_default());
            declared.default = uniform.initial.clone().or(declared.default);
            parameter.hints = std::mem::take(&mut parameter.hints).or(declared);
            parameter.is_used |= uniform.used;
            let is_wanted = uniform.used || is_users(&uniform.declaration.file) || hints.contains_key(name);
            parameter.has_control |= is_wanted && !step.pass.feeds.contains_key(name);
        }
    }
    for parameter in &mut parameters {
        for (slot, value) in parameter.default.iter_mut().zip(parameter.hints.default.iter().flatten()) {
            *slot = *value;
        }
    }
    parameters
}

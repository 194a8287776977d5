//! Controls, which are uniforms as the user sees them: one for each name, whichever passes declare it.

use std::f64::consts::PI;

use indexmap::IndexMap;
use shaderc_core::reflect::{Block, Declaration, Scalar, Uniform, ValueType};

use super::step::{Step, base_name};
use crate::model::{DefaultSite, Hints, Sketch, Style, is_user_defined};

/// A `vec3` or `vec4` with one of these in its name is a colour.
const COLOR_WORDS: [&str; 11] =
    ["color", "colour", "tint", "rgb", "albedo", "diffuse", "specular", "ambient", "emissi", "background", "palette"];

/// A `float` with one of these among the words of its name is an angle, unless one of `RATE_WORDS` is there too.
const ANGLE_WORDS: [&str; 12] =
    ["angle", "rotation", "rot", "theta", "phi", "yaw", "pitch", "roll", "azimuth", "heading", "deg", "degrees"];
const RATE_WORDS: [&str; 5] = ["speed", "rate", "amount", "scale", "step"];

#[derive(Clone, Debug)]
pub struct Control {
    /// The uniform's name, without the `[0]` of an array.
    pub name: String,
    pub ty: ValueType,
    /// The default of every component of every element.
    pub default: Vec<f64>,
    pub hints: Hints,
    /// Whether the user can set the control: it is not fed, and it is used or else declared in the user's own text.
    pub is_adjustable: bool,
    pub is_used: bool,
    /// The uniform block that holds it, if that is not already part of its name.
    pub block: Option<String>,
    /// Where the default is written, if that is not at the uniform's declaration.
    pub(crate) default_site: Option<DefaultSite>,
}

impl Control {
    fn new(uniform: &Uniform, sketch: &Sketch) -> Self {
        let name = base_name(uniform);
        let is_named = uniform.block == Block::DEFAULT || uniform.name.split('.').next() == Some(&uniform.block);
        Self {
            name: name.into(),
            ty: uniform.ty,
            default: vec![0.0; uniform.ty.components() * uniform.array_size as usize],
            hints: sketch.hints.get(name).cloned().unwrap_or_default(),
            is_adjustable: false,
            is_used: false,
            block: (!is_named).then(|| uniform.block.clone()),
            default_site: sketch.default_sites.get(name).cloned(),
        }
    }

    pub(crate) fn is_color(&self) -> bool {
        self.hints.style == Some(Style::Color)
    }

    /// The style that the control's type, name and default suggest.
    fn likely_style(&self) -> Option<Style> {
        let name = self.name.rsplit('.').next().unwrap_or_default();
        let (words, lower) = (words(name), name.to_lowercase());
        let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
        let is_angle = has(&ANGLE_WORDS) && !has(&RATE_WORDS) && self.ty.rows == 1 && self.hints.ranges.is_empty();
        let is_in_degrees = has(&["deg", "degrees"]) || self.default.iter().any(|value| value.abs() > 7.0);
        let candidates = [
            (COLOR_WORDS.iter().any(|word| lower.contains(word)) || lower.ends_with("col"), Style::Color),
            (is_angle && is_in_degrees, Style::Degrees),
            (is_angle, Style::Radians),
            (!self.hints.is_logarithmic, Style::Pad),
        ];
        candidates.into_iter().find(|(is_likely, style)| *is_likely && style.fits(self.ty)).map(|(_, style)| style)
    }

    /// A component's range as hinted, or else a round range that has the default well inside it.
    pub fn range(&self, component: usize) -> [f64; 2] {
        let ranges = &self.hints.ranges;
        ranges.get(component).or(ranges.first()).copied().unwrap_or_else(|| {
            let default = self.default.get(component).copied().filter(|value| value.is_finite()).unwrap_or(0.0);
            match self.hints.style {
                Some(Style::Radians) => return [-PI, PI],
                Some(Style::Degrees) => return [-180.0, 180.0],
                Some(Style::Pad) => return self.square(),
                _ => {}
            }
            let least = if self.ty.scalar == Scalar::Float { 1.0 } else { 10.0 };
            let fits_least = default == 0.0 || (0.05..least).contains(&default.abs());
            let reach = if fits_least { least } else { round_up(2.0 * default.abs()) };
            [if default < 0.0 { -reach } else { 0.0 }, reach]
        })
    }

    /// The least and the greatest value that the widget offers for the number at `index`.
    pub fn reach(&self, index: usize) -> [f64; 2] {
        match &self.hints.style {
            Some(Style::Menu(entries)) => {
                entries.iter().fold([0.0; 2], |[low, high], &(value, _)| [value.min(low), value.max(high)])
            }
            Some(Style::Color | Style::Trigger) => [0.0, 1.0],
            _ if self.ty.scalar == Scalar::Bool => [0.0, 1.0],
            _ => self.range(index % self.ty.components()),
        }
    }

    /// The range for both axes of a pad. It has the origin in the middle, unless the default is in the unit square.
    fn square(&self) -> [f64; 2] {
        let finite = || self.default.iter().filter(|value| value.is_finite());
        let largest = finite().fold(0.0, |largest: f64, value| largest.max(value.abs()));
        let reach = if largest < 1.0 { 1.0 } else { round_up(2.0 * largest) };
        [if finite().all(|&value| value > 0.0) { 0.0 } else { -reach }, reach]
    }
}

/// The words of a name in lower case: `sunAngle2` and `u_SUN_ANGLE` both have `sun` and `angle`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (previous, next) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if previous.is_lowercase() && next.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(next.to_ascii_lowercase());
    }
    spaced.split(|c: char| !c.is_alphabetic()).map(String::from).collect()
}

/// Rounds up to 1, 2 or 5 times a power of ten.
fn round_up(value: f64) -> f64 {
    let power = 10_f64.powf(value.log10().floor());
    [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&round| round >= value).unwrap_or(10.0 * power)
}

/// Merges the uniforms of all steps by name. The hints of the sketch come first, and then those of earlier passes.
pub(super) fn collect(steps: &[Step], sketch: &Sketch) -> IndexMap<String, Control> {
    let mut controls = IndexMap::new();
    for step in steps {
        for uniform in &step.program.reflection.uniforms {
            let name = base_name(uniform);
            let control = controls.entry(name.to_owned()).or_insert_with(|| Control::new(uniform, sketch));
            let read = |it: &Declaration| Hints::from_comment(it.comment.as_deref().unwrap_or_default(), name);
            let mut declared = read(&uniform.declaration).or(uniform.member.as_ref().map(read).unwrap_or_default());
            let narrowed = |numbers: &Vec<f64>| numbers.iter().map(|&it| narrow(uniform.ty.scalar, it)).collect();
            declared.default = uniform.initial.as_ref().map(narrowed).or(declared.default);
            control.hints = std::mem::take(&mut control.hints).or(declared);
            control.is_used |= uniform.used;
            let is_wanted =
                uniform.used || is_user_defined(&uniform.declaration.file) || sketch.hints.contains_key(name);
            control.is_adjustable |= is_wanted && !step.pass.feeds.contains_key(name);
        }
    }
    for control in controls.values_mut() {
        for (slot, value) in control.default.iter_mut().zip(control.hints.default.iter().flatten()) {
            *slot = *value;
        }
        let style = control.hints.style.take().filter(|style| style.fits(control.ty));
        control.hints.style = style.or_else(|| control.likely_style());
    }
    controls
}

/// Converts `value` to the shader's scalar type, in the fewest digits that give the shader the same value.
pub(crate) fn narrow(scalar: Scalar, value: f64) -> f64 {
    match scalar {
        Scalar::Bool => f64::from(value != 0.0),
        Scalar::Int => f64::from(value as i32),
        Scalar::Uint => f64::from(value as u32),
        Scalar::Float => (value as f32).to_string().parse().unwrap_or(value),
    }
}

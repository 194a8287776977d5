//! Controls: the uniforms, constants, switches and camera of a sketch as the user sees them, one for each name.

use std::f64::consts::PI;
use std::ops::Range;

use indexmap::IndexMap;
use shaderc_core::reflect::{Block, Declaration, Scalar, Uniform, ValueType};
use shaderc_core::{ConstantKind, Replacement};

use super::linked_pass::{LinkedPass, base_name};
use super::literals;
use crate::model::{DefaultSite, Hints, Sketch, Style, is_user_defined};

/// A `vec3` or `vec4` with one of these in its name is a colour.
const COLOR_WORDS: [&str; 11] =
    ["color", "colour", "tint", "rgb", "albedo", "diffuse", "specular", "ambient", "emissi", "background", "palette"];

/// A `float` with one of these among the words of its name is an angle, unless one of `RATE_WORDS` is there too.
const ANGLE_WORDS: [&str; 12] =
    ["angle", "rotation", "rot", "theta", "phi", "yaw", "pitch", "roll", "azimuth", "heading", "deg", "degrees"];
const RATE_WORDS: [&str; 8] = ["speed", "rate", "tempo", "freq", "frequency", "amount", "scale", "step"];

/// A constant `vec3` whose numbers are all from 0 to 1 is a colour, unless its name has one of these in it.
const GEOMETRY_WORDS: [&str; 22] = [
    "pos", "dir", "axis", "size", "scale", "offset", "normal", "origin", "cent", "target", "eye", "cam", "vel", "grav",
    "hash", "mod", "weight", "lum", "vec", "dim", "eps", "point",
];

#[derive(Clone, Debug)]
pub struct Control {
    /// The name of the uniform, without the `[0]` of an array, or that of the constant.
    pub name: String,
    pub ty: ValueType,
    /// The default of every component of every element.
    pub default: Vec<f64>,
    pub hints: Hints,
    /// Whether the user can set the control: it is not fed, and it is used or else declared in the user's own text.
    pub is_adjustable: bool,
    pub is_used: bool,
    /// False if only a sound shader uses it. That has no frames, so keyframes and modulation do not reach it.
    pub is_in_frame: bool,
    /// It is one of the camera's controls, and its `declaration` is that of a uniform that the camera feeds.
    pub is_camera: bool,
    /// The uniform block that holds it, if that is not already part of its name.
    pub block: Option<String>,
    /// The first of its declarations.
    pub declaration: Declaration,
    /// `None` for a uniform.
    pub constant: Option<Constant>,
    /// Where the default is written, if that is not at the uniform's declaration.
    pub(crate) default_site: Option<DefaultSite>,
}

/// The part of a control that only a constant or a switch has. Its value is compiled into the shader.
#[derive(Clone, Debug)]
pub struct Constant {
    pub kind: ConstantKind,
    pub is_array: bool,
    /// Each place where its value is written. Several passes may have a copy of the declaration.
    pub sites: Vec<Site>,
    /// It has keyframes and has been compiled as a uniform, so a new value needs no build.
    pub is_uniform: bool,
    /// Why the value that it has been given does not compile.
    pub error: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    /// The source's name.
    pub file: String,
    /// The line of the declaration, from 1.
    pub line: u32,
    /// The value's text. For a switch it is the `//` before the `#define`, and is empty if there is none.
    pub bytes: Range<usize>,
    /// Where the declared name begins.
    name_start: usize,
}

impl Control {
    fn new(name: &str, uniform: &Uniform, sketch: &Sketch) -> Self {
        let is_named = uniform.block == Block::DEFAULT || uniform.name.split('.').next() == Some(&uniform.block);
        Self {
            name: name.into(),
            ty: uniform.ty,
            default: vec![0.0; uniform.ty.components() * uniform.array_size as usize],
            hints: sketch.hints.get(name).cloned().unwrap_or_default(),
            is_adjustable: false,
            is_used: false,
            is_in_frame: true,
            is_camera: false,
            block: (!is_named).then(|| uniform.block.clone()),
            declaration: uniform.declaration.clone(),
            constant: None,
            default_site: sketch.default_sites.get(name).cloned(),
        }
    }

    pub(super) fn of_constant(constant: &shaderc_core::Constant, is_in_frame: bool) -> Self {
        let shaderc_core::Constant { name, kind, ty, declaration, .. } = constant;
        let hints = Hints::from_comment(declaration.comment.as_deref().unwrap_or_default(), name);
        let (file, name_start) = (declaration.file.clone(), declaration.bytes.start);
        let sites = vec![Site { file, line: declaration.line, bytes: constant.value_bytes.clone(), name_start }];
        let mut control = Self {
            name: name.clone(),
            ty: *ty,
            default: constant.value.iter().map(|&number| narrow(ty.scalar, number)).collect(),
            hints: Hints { default: None, ..hints },
            is_adjustable: true,
            is_used: true,
            is_in_frame,
            is_camera: false,
            block: None,
            declaration: declaration.clone(),
            constant: Some(Constant {
                kind: *kind,
                is_array: constant.is_array,
                sites,
                is_uniform: false,
                error: None,
            }),
            default_site: None,
        };
        control.hints.style.take_if(|style| *style == Style::Trigger);
        control.settle_style();
        control
    }

    /// Whether two constants could be copies of one declaration.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let form = |it: &Self| (it.ty, it.is_switch(), it.constant.as_ref().map(|constant| constant.is_array));
        form(self) == form(other) && self.default == other.default
    }

    pub(super) fn is_declared_with(&self, declaration: &Declaration) -> bool {
        self.sites().iter().any(|site| site.file == declaration.file && site.name_start == declaration.bytes.start)
    }

    /// Takes in the same constant as another pass has it.
    pub(super) fn absorb(&mut self, mut other: Self) {
        other.is_in_frame |= self.is_in_frame;
        self.is_in_frame = other.is_in_frame;
        // One pass may only test for a macro whose value another reads. The value is then what can be changed.
        if self.is_switch() != other.is_switch() {
            if self.is_switch() {
                *self = other;
            }
            return;
        }
        let (Some(own), Some(theirs)) = (&mut self.constant, other.constant) else { return };
        if theirs.kind == ConstantKind::Condition {
            own.kind = theirs.kind;
        }
        for site in theirs.sites {
            if !own.sites.contains(&site) {
                own.sites.push(site);
            }
        }
        self.hints = std::mem::take(&mut self.hints).or(other.hints);
    }

    /// Where a constant's value is written. A uniform has none.
    pub fn sites(&self) -> &[Site] {
        self.constant.as_ref().map_or(&[], |constant| &constant.sites)
    }

    pub fn is_switch(&self) -> bool {
        self.constant.as_ref().is_some_and(|constant| constant.kind == ConstantKind::Switch)
    }

    /// Whether a directive reads the control, which so decides what code is compiled.
    pub fn selects_code(&self) -> bool {
        self.constant.as_ref().is_some_and(|constant| constant.kind != ConstantKind::Value)
    }

    /// Whether the control's value is in the compiled code, so that another value needs a build.
    pub fn is_compiled_in(&self) -> bool {
        self.constant.as_ref().is_some_and(|constant| !constant.is_uniform)
    }

    /// Whether the control can take these numbers as its whole value.
    pub fn fits(&self, numbers: &[f64]) -> bool {
        numbers.len() == self.default.len() && numbers.iter().all(|&number| can_hold(self.ty.scalar, number))
    }

    /// Whether the shader would get the same from both values.
    pub fn is_same(&self, a: &[f64], b: &[f64]) -> bool {
        a.iter().zip(b).all(|(&a, &b)| match self.ty.scalar {
            Scalar::Float => a as f32 == b as f32,
            scalar => narrow(scalar, a) == narrow(scalar, b),
        })
    }

    pub fn is_default(&self, numbers: &[f64]) -> bool {
        self.is_same(numbers, &self.default)
    }

    /// What gives a constant these numbers, if it is written at each of its sites. `None` if they have that already.
    pub fn source_text(&self, numbers: &[f64]) -> Option<String> {
        if self.is_default(numbers) {
            return None;
        }
        let constant = self.constant.as_ref()?;
        Some(match constant.kind {
            ConstantKind::Switch if self.default[0] == 0.0 => String::new(),
            ConstantKind::Switch => "//".into(),
            _ => literals::initialiser(self.ty, constant.is_array, numbers),
        })
    }

    /// Has the compiler read `text` at each of a constant's sites.
    pub fn replacements(&self, text: &str) -> Vec<Replacement> {
        self.sites().iter().map(|site| Replacement::new(&site.file, site.bytes.clone(), text)).collect()
    }

    /// Whether the control has a few values with nothing in between: a checkbox or a menu.
    pub fn is_choice(&self) -> bool {
        self.ty.scalar == Scalar::Bool || matches!(self.hints.style, Some(Style::Menu(_)))
    }

    pub fn is_trigger(&self) -> bool {
        self.hints.style == Some(Style::Trigger)
    }

    pub fn is_color(&self) -> bool {
        self.hints.style == Some(Style::Color)
    }

    /// Keeps a style that was asked for if it fits, and otherwise guesses one.
    fn settle_style(&mut self) {
        let style = self.hints.style.take().filter(|style| style.fits(self.ty));
        self.hints.style = style.or_else(|| self.likely_style());
    }

    /// An axis such as `vec3(0, 1, 0)` and a grey such as `vec3(0.5)` could be anything, and do not count.
    fn has_color_values(&self, lower_name: &str) -> bool {
        let values = &self.default;
        self.constant.is_some()
            && self.ty.rows == 3
            && values.iter().all(|value| (0.0..=1.0).contains(value))
            && values.iter().any(|value| value.fract() != 0.0)
            && values.iter().any(|&value| value != values[0])
            && !GEOMETRY_WORDS.iter().any(|word| lower_name.contains(word))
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
            (self.has_color_values(&lower), Style::Color),
            (is_angle && is_in_degrees, Style::Degrees),
            (is_angle, Style::Radians),
            (!self.hints.is_logarithmic, Style::Pad),
        ];
        candidates.into_iter().find(|(is_likely, style)| *is_likely && style.fits(self.ty)).map(|(_, style)| style)
    }

    /// A component's range as hinted, or else a round range that has the default well inside it. The
    /// elements of an array share theirs.
    pub fn range(&self, component: usize) -> [f64; 2] {
        let ranges = &self.hints.ranges;
        ranges.get(component).or(ranges.first()).copied().unwrap_or_else(|| {
            let defaults =
                || self.default.iter().skip(component).step_by(self.ty.components()).filter(|it| it.is_finite());
            let largest = defaults().fold(0.0, |largest: f64, value| largest.max(value.abs()));
            match self.hints.style {
                Some(Style::Radians) => return [-PI, PI],
                Some(Style::Degrees) => return [-180.0, 180.0],
                Some(Style::Pad) => return self.square(),
                _ => {}
            }
            let least = if self.ty.scalar == Scalar::Float { 1.0 } else { 10.0 };
            let fits_least = largest == 0.0 || (0.05..least).contains(&largest);
            let reach = if fits_least { least } else { round_up(2.0 * largest) };
            [if defaults().any(|&value| value < 0.0) { -reach } else { 0.0 }, reach]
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

/// Merges the uniforms of all passes by name. The hints of the sketch come first, and then those of earlier passes.
pub(super) fn collect(passes: &[LinkedPass], sketch: &Sketch) -> IndexMap<String, Control> {
    let mut controls = IndexMap::new();
    for pass in passes {
        for uniform in &pass.program.reflection.uniforms {
            let name = base_name(uniform);
            if pass.desc.constant_uniforms.contains_key(name) {
                continue;
            }
            let full_name = pass.desc.control_name(name);
            let control = controls.entry(full_name.into()).or_insert_with(|| Control::new(full_name, uniform, sketch));
            let read = |it: &Declaration| Hints::from_comment(it.comment.as_deref().unwrap_or_default(), name);
            let mut declared = read(&uniform.declaration).or(uniform.member.as_ref().map(read).unwrap_or_default());
            let narrowed = |numbers: &Vec<f64>| numbers.iter().map(|&it| narrow(uniform.ty.scalar, it)).collect();
            declared.default = uniform.initial.as_ref().map(narrowed).or(declared.default);
            control.hints = std::mem::take(&mut control.hints).or(declared);
            if uniform.used {
                control.is_in_frame = pass.is_in_frame() || (control.is_used && control.is_in_frame);
                control.is_used = true;
            }
            let is_wanted =
                uniform.used || is_user_defined(&uniform.declaration.file) || sketch.hints.contains_key(full_name);
            control.is_adjustable |= is_wanted && !pass.desc.feeds.contains_key(name);
        }
    }
    for pass in passes {
        for (name, default) in &pass.desc.host.defaults {
            let control = controls.get_mut(pass.desc.control_name(name));
            if let Some(control) = control.filter(|control| control.fits(default)) {
                control.hints.default.get_or_insert_with(|| default.clone());
            }
        }
    }
    for control in controls.values_mut() {
        for (slot, value) in control.default.iter_mut().zip(control.hints.default.iter().flatten()) {
            *slot = *value;
        }
        control.settle_style();
    }
    controls
}

pub(crate) fn can_hold(scalar: Scalar, value: f64) -> bool {
    match scalar {
        Scalar::Int => f64::from(value as i32) == value,
        Scalar::Uint => f64::from(value as u32) == value,
        Scalar::Bool | Scalar::Float => true,
    }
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

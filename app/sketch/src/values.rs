//! The values that the user has given to controls, and changes to all of them at once: presets and blends.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;
use std::sync::Arc;

use shaderc_core::reflect::Scalar;

use crate::diff::{Group, OnConflict, changes, merge_entries};
use crate::error::{Error, Result};
use crate::model::{Camera, Style};
use crate::plan::{Control, LinkedPass, Plan, can_hold, narrow};

/// Values are kept by name, so one outlasts its uniform being commented out or retyped. It applies whenever it fits.
///
/// Copies share their entries until one is changed, so the undo history holds each preset only once.
#[derive(Clone, Debug, Default)]
pub struct Values(Arc<BTreeMap<String, Setting>>);

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

#[derive(Clone, Debug)]
pub struct Setting {
    /// Every component of every element.
    pub numbers: Vec<f64>,
    /// The numbers are saved as `true` and `false`.
    pub is_boolean: bool,
    /// The value applies even to a uniform that is fed, such as the time. Only `--set` does that, as a saved value must
    /// not freeze such a uniform.
    is_forced: bool,
}

impl Setting {
    fn fits(&self, control: &Control) -> bool {
        (control.is_adjustable || self.is_forced) && control.fits(&self.numbers)
    }
}

impl From<Vec<f64>> for Setting {
    fn from(numbers: Vec<f64>) -> Self {
        Self { numbers, is_boolean: false, is_forced: false }
    }
}

/// NaN equals itself here, or it would count as a change for ever.
impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&f64, &f64)| a == b || (a.is_nan() && b.is_nan());
        self.numbers.len() == other.numbers.len() && self.numbers.iter().zip(&other.numbers).all(is_same)
    }
}

impl FromIterator<(String, Setting)> for Values {
    fn from_iter<T: IntoIterator<Item = (String, Setting)>>(settings: T) -> Self {
        Self(Arc::new(settings.into_iter().collect()))
    }
}

impl Group for Values {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn merge(&mut self, old: &Self, new: &Self, on_conflict: OnConflict) {
        merge_entries(Arc::make_mut(&mut self.0), &old.0, &new.0, on_conflict);
    }
}

impl Values {
    pub fn tweaked(&self, control: &Control) -> Option<&[f64]> {
        self.0.get(&control.name).filter(|setting| setting.fits(control)).map(|setting| &setting.numbers[..])
    }

    /// Whether there is a value of this name, even one that fits no control now.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn get<'a>(&'a self, control: &'a Control) -> &'a [f64] {
        self.tweaked(control).unwrap_or(&control.default)
    }

    pub fn set(&mut self, control: &Control, mut numbers: Vec<f64>) {
        let scalar = control.ty.scalar;
        for number in &mut numbers {
            *number = narrow(scalar, *number);
        }
        let setting = Setting { numbers, is_boolean: scalar == Scalar::Bool, is_forced: !control.is_adjustable };
        Arc::make_mut(&mut self.0).insert(control.name.clone(), setting);
    }

    /// A value that waits for the uniform to get its old type back is kept.
    pub fn reset(&mut self, control: &Control) {
        if self.tweaked(control).is_some() {
            Arc::make_mut(&mut self.0).remove(&control.name);
        }
    }

    /// Takes the value of one control from `other`, or its lack of one.
    pub fn copy_control_from(&mut self, control: &Control, other: &Self) {
        match other.tweaked(control) {
            Some(numbers) => self.set(control, numbers.into()),
            None => self.reset(control),
        }
    }

    /// The preset, with the view of `current` if it was saved without a camera.
    pub fn or_camera_of(&self, plan: &Plan, current: &Self) -> Self {
        let mut preset = self.clone();
        for control in
            plan.camera_controls().into_iter().flatten().filter(|it| it.is_camera && self.tweaked(it).is_none())
        {
            preset.copy_control_from(control, current);
        }
        preset
    }

    /// The same values, for a shader that has become a pass with controls of its own. The camera stays the sketch's.
    pub(crate) fn prefixed(mut self, prefix: &str) -> Self {
        let entries = std::mem::take(self.entries_mut()).into_iter();
        let entries = entries.filter(|(name, _)| !Camera::CONTROLS.contains(&name.as_str()));
        self.entries_mut().extend(entries.map(|(name, setting)| (format!("{prefix}.{name}"), setting)));
        self
    }

    pub(crate) fn entries_mut(&mut self) -> &mut BTreeMap<String, Setting> {
        Arc::make_mut(&mut self.0)
    }

    /// Every value by its name, whether a control has that name or not.
    pub fn by_name(&self) -> BTreeMap<String, Vec<f64>> {
        self.0.iter().map(|(name, setting)| (name.clone(), setting.numbers.clone())).collect()
    }

    pub(crate) fn changes_to<'a>(&'a self, new: &'a Self) -> impl Iterator<Item = (&'a String, Option<&'a Setting>)> {
        changes(&self.0, &new.0)
    }

    /// Sets whole elements, from the one that is named on, and returns their control.
    pub fn assign<'a>(&mut self, plan: &'a Plan, Assignment { name, values }: &Assignment) -> Result<&'a Control> {
        let (control, element) = find(plan, name)?;
        let (ty, width) = (control.ty, control.ty.components());
        let mut all = self.get(control).to_vec();
        let elements = all.len() / width;
        if element >= elements {
            return Err(Error::new(format!("`{name}` is beyond the {elements} elements of `{}`", control.name)));
        }
        let slots = all[element * width..].get_mut(..values.len());
        let (Some(slots), true) = (slots, values.len().is_multiple_of(width)) else {
            let array = if elements > 1 { format!("[{elements}]") } else { String::new() };
            let given = if values.len() == 1 { "one value does".into() } else { format!("{} values do", values.len()) };
            return Err(Error::new(format!("`{}` is of type {ty}{array}, which {given} not fit", control.name)));
        };
        if let Some(value) = values.iter().find(|&&value| !can_hold(ty.scalar, value)) {
            return Err(Error::new(format!("`{name}` is of type {ty}, which cannot hold {value}")));
        }
        slots.copy_from_slice(values);
        self.set(control, all);
        Ok(control)
    }

    pub fn reset_all(&mut self, plan: &Plan) {
        self.copy_from(plan, &Self::default());
    }

    /// Takes every control's value from `current`, defaults too, so that a preset outlasts edits to initialisers.
    pub fn capture(&mut self, plan: &Plan, current: &Self) {
        for control in plan.settings() {
            self.set(control, current.get(control).into());
        }
    }

    /// Takes the values of `preset`. A control that the preset does not mention goes back to its default.
    pub fn copy_from(&mut self, plan: &Plan, preset: &Self) {
        for control in plan.settings() {
            self.set_or_reset(control, preset.get(control).into());
        }
    }

    /// Whether every control has the same value in both.
    pub fn matches(&self, plan: &Plan, other: &Self) -> bool {
        plan.settings().all(|control| control.is_same(self.get(control), other.get(control)))
    }

    /// `fraction` runs from 0 at `from` to 1 at `to`.
    pub fn blend(&mut self, plan: &Plan, [from, to]: [&Self; 2], fraction: f64) {
        for control in plan.settings() {
            let pairs = from.get(control).iter().zip(to.get(control));
            self.set_or_reset(control, pairs.map(|(&from, &to)| interpolate(control, [from, to], fraction)).collect());
        }
    }

    /// A value that is the default does not count as set.
    pub fn set_or_reset(&mut self, control: &Control, numbers: Vec<f64>) {
        if control.is_default(&numbers) {
            self.reset(control);
        } else {
            self.set(control, numbers);
        }
    }
}

/// The control of this name, and the index if `name` is that of an element. The name of a pass in front may be left
/// out where that is not ambiguous.
pub fn find<'a>(plan: &'a Plan, name: &str) -> Result<(&'a Control, usize)> {
    let element = || {
        let (array, index) = name.strip_suffix(']')?.rsplit_once('[')?;
        Some((plan.control(array)?, index.parse().ok()?))
    };
    if let Some(found) = plan.control(name).map(|control| (control, 0)).or_else(element) {
        return Ok(found);
    }
    let prefixes = plan.all_passes.iter().filter_map(|pass| pass.desc.control_prefix.as_ref());
    let prefixed = prefixes.filter_map(|prefix| plan.control(&format!("{prefix}.{name}")));
    let prefixed = BTreeSet::from_iter(prefixed.map(|control| &control.name));
    if prefixed.len() > 1 {
        let names = Vec::from_iter(prefixed.iter().map(|name| format!("`{name}`"))).join(", ");
        return Err(Error::new(format!("several passes have a control `{name}`")).hint(format!("name one of {names}")));
    }
    prefixed.first().and_then(|name| plan.control(name)).map(|control| (control, 0)).ok_or_else(|| {
        if plan.all_passes.iter().flat_map(LinkedPass::textures).any(|(texture, _)| texture.name == name) {
            return Error::new(format!("`{name}` takes a texture, not numbers"))
                .hint(format!("use `--texture {name}=FILE`"));
        }
        let known = plan.controls.values().filter(|control| control.is_adjustable || control.is_used);
        Error::new(format!("there is no control `{name}`")).suggest(name, known.map(|control| control.name.as_str()))
    })
}

fn interpolate(control: &Control, [from, to]: [f64; 2], fraction: f64) -> f64 {
    let value = if control.is_choice() {
        if fraction < 0.5 { from } else { to }
    } else if control.hints.is_logarithmic && from * to > 0.0 {
        from * (to / from).powf(fraction)
    } else {
        from * (1.0 - fraction) + to * fraction
    };
    if control.ty.scalar == Scalar::Float { value } else { value.round() }
}

/// The value of a control's component at a knob's position, from 0 to 1.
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
            let value = interpolate(control, [low, high], position);
            control.hints.step.map_or(value, |step| low + ((value - low) / step).round() * step).min(high)
        }
    }
}

/// The inverse of [`at_position`], from 0 to 1.
pub fn position_of(control: &Control, component: usize, value: f64) -> f64 {
    let [low, high] = control.reach(component);
    let position = match &control.hints.style {
        Some(Style::Menu(entries)) => {
            (entries.iter().position(|entry| entry.0 == value).unwrap_or(0) as f64 + 0.5) / entries.len() as f64
        }
        _ if control.hints.is_logarithmic && low * high > 0.0 => (value / low).ln() / (high / low).ln(),
        _ => (value - low) / (high - low),
    };
    if position.is_nan() { 0.0 } else { position.clamp(0.0, 1.0) }
}

/// A value as the command line and OSC give it: `NAME=V[,V...]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub name: String,
    pub values: Vec<f64>,
}

impl FromStr for Assignment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, values) = text.split_once('=').ok_or("expected NAME=VALUE, such as tint=1,0.5,0")?;
        let value = |text: &str| match text.trim().to_lowercase().as_str() {
            "true" => Ok(1.0),
            "false" => Ok(0.0),
            number => number.parse().map_err(|_| format!("`{text}` is not a number, `true` or `false`")),
        };
        Ok(Self { name: name.trim().into(), values: values.split(',').map(value).collect::<Result<_, _>>()? })
    }
}

//! The values that the user has given to parameters.

mod assignment;
mod mix;

use std::collections::BTreeMap;

use shaderc_core::reflect::Scalar;

pub use self::assignment::Assignment;
pub use self::mix::at_position;
use crate::diff::{apply_diff, changes};
use crate::error::{Error, Result};
use crate::plan::{Control, Plan, Step, narrow};

/// Kept by name, so a value outlasts its uniform being commented out or retyped. It applies whenever it fits.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values(BTreeMap<String, Setting>);

#[derive(Clone, Debug)]
pub struct Setting {
    /// Every component of every element.
    pub numbers: Vec<f64>,
    /// It is written as `true` and `false`.
    pub is_boolean: bool,
    /// It holds even for a uniform that is fed, which a saved value must not freeze.
    is_forced: bool,
}

impl Setting {
    fn fits(&self, control: &Control) -> bool {
        (control.is_adjustable || self.is_forced)
            && self.numbers.len() == control.default.len()
            && self.numbers.iter().all(|&number| holds(control.ty.scalar, number))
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
        Self(settings.into_iter().collect())
    }
}

impl Values {
    pub fn tweaked(&self, control: &Control) -> Option<&[f64]> {
        self.0.get(&control.name).filter(|setting| setting.fits(control)).map(|setting| &setting.numbers[..])
    }

    pub fn get<'a>(&'a self, control: &'a Control) -> &'a [f64] {
        self.tweaked(control).unwrap_or(&control.default)
    }

    pub fn set(&mut self, control: &Control, mut numbers: Vec<f64>) {
        let scalar = control.ty.scalar;
        numbers.iter_mut().for_each(|number| *number = narrow(scalar, *number));
        let setting = Setting { numbers, is_boolean: scalar == Scalar::Bool, is_forced: !control.is_adjustable };
        self.0.insert(control.name.clone(), setting);
    }

    /// A value that waits for the uniform to get its old type back is kept.
    pub fn reset(&mut self, control: &Control) {
        if self.tweaked(control).is_some() {
            self.0.remove(&control.name);
        }
    }

    pub(crate) fn changes_to<'a>(&'a self, new: &'a Self) -> impl Iterator<Item = (&'a String, Option<&'a Setting>)> {
        changes(&self.0, &new.0)
    }

    /// Makes the changes that lead from `old` to `new`.
    pub fn apply_diff(&mut self, old: &Self, new: &Self) {
        apply_diff(&mut self.0, &old.0, &new.0);
    }

    /// Sets whole elements, from the one that is named on, and returns their parameter.
    pub fn assign<'a>(&mut self, plan: &'a Plan, Assignment { name, values }: &Assignment) -> Result<&'a Control> {
        let (control, element) = find(plan, name)?;
        let (ty, width) = (control.ty, control.ty.components());
        let mut all = self.get(control).to_vec();
        let elements = all.len() / width;
        if element >= elements {
            return Err(Error::new(format!("`{name}` is beyond the {elements} elements of `{}`", control.name)));
        }
        let slots = all[element * width..].get_mut(..values.len()).filter(|_| values.len().is_multiple_of(width));
        let slots = slots.ok_or_else(|| {
            let array = if elements > 1 { format!("[{elements}]") } else { String::new() };
            let given = if values.len() == 1 { "one value does".into() } else { format!("{} values do", values.len()) };
            Error::new(format!("`{}` is of type {ty}{array}, which {given} not fit", control.name))
        })?;
        if let Some(value) = values.iter().find(|&&value| !holds(ty.scalar, value)) {
            return Err(Error::new(format!("`{name}` is of type {ty}, which cannot hold {value}")));
        }
        slots.copy_from_slice(values);
        self.set(control, all);
        Ok(control)
    }
}

/// The parameter, and the index if `name` is that of an element.
pub fn find<'a>(plan: &'a Plan, name: &str) -> Result<(&'a Control, usize)> {
    let element = || {
        let (array, index) = name.strip_suffix(']')?.rsplit_once('[')?;
        Some((plan.control(array)?, index.parse().ok()?))
    };
    plan.control(name).map(|control| (control, 0)).or_else(element).ok_or_else(|| {
        if plan.steps.iter().flat_map(Step::textures).any(|(texture, _)| texture.name == name) {
            return Error::new(format!("`{name}` takes a picture, not numbers"))
                .hint(format!("use `--texture {name}=FILE`"));
        }
        let known = plan.controls.iter().filter(|control| control.is_adjustable || control.is_used);
        Error::new(format!("there is no uniform `{name}`")).suggest(name, known.map(|control| control.name.as_str()))
    })
}

fn holds(scalar: Scalar, value: f64) -> bool {
    match scalar {
        Scalar::Int => f64::from(value as i32) == value,
        Scalar::Uint => f64::from(value as u32) == value,
        Scalar::Bool | Scalar::Float => true,
    }
}

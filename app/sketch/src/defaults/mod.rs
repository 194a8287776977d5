//! Writes the values that the user has set into the sketch's texts, as their defaults.
//!
//! Each goes to where its default came from, and nothing else in a text changes.

mod foreign;
mod glsl;

use std::collections::{BTreeMap, BTreeSet};

use shaderc_core::reflect::{Scalar, ValueType};

use crate::plan::{Control, Plan};
use crate::values::Values;

/// Texts by the name that diagnostics give them.
pub type Sources = BTreeMap<String, String>;

/// A parameter and its new default.
type Change<'a> = (&'a Control, &'a [f64]);

/// `sources` must be those that `plan` was built from, line ends aside. Returns the names that found no place.
pub fn write(plan: &Plan, values: &Values, sources: &mut Sources) -> Vec<String> {
    let changes = plan.settings().filter_map(|control| Some((control, values.tweaked(control)?)));
    let changes: Vec<Change> = changes.collect();
    let writable = changes.iter().filter(|(_, numbers)| numbers.iter().all(|number| number.is_finite()));
    let (outside, declared): (Vec<Change>, Vec<Change>) = writable.partition(|(control, _)| control.is_described);
    // These go by position, so they come before any other edit.
    let mut written: BTreeSet<&str> = glsl::write(plan, &declared, sources);
    let placed = outside.into_iter().filter(|&change| foreign::write(change, sources));
    written.extend(placed.map(|(control, _)| control.name.as_str()));
    let names = changes.iter().map(|(control, _)| &control.name);
    names.filter(|name| !written.contains(name.as_str())).cloned().collect()
}

/// In a form that GLSL, TOML and JSON all read.
fn literal(scalar: Scalar, value: f64) -> String {
    match scalar {
        Scalar::Bool => (value != 0.0).to_string(),
        Scalar::Int | Scalar::Uint => value.to_string(),
        Scalar::Float => format!("{:?}", value as f32),
    }
}

fn list(scalar: Scalar, numbers: &[f64]) -> String {
    Vec::from_iter(numbers.iter().map(|&number| literal(scalar, number))).join(", ")
}

/// One scalar, vector or matrix in GLSL.
fn constructor(ty: ValueType, numbers: &[f64]) -> String {
    match (numbers, ty.scalar) {
        ([number], Scalar::Uint) => format!("{number}u"),
        ([number], scalar) => literal(scalar, *number),
        (_, Scalar::Uint) => format!("{ty}({}u)", list(ty.scalar, numbers).replace(',', "u,")),
        _ => format!("{ty}({})", list(ty.scalar, numbers)),
    }
}

#[cfg(test)]
mod tests;

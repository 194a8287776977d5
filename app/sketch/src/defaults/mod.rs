//! Writes the values that the user has set into the sketch's texts, as their defaults.
//!
//! Each value goes to where its default came from, and nothing else in a text changes.

mod edit;
mod glsl;

use std::collections::BTreeMap;

use self::edit::Edit;
use crate::model::DefaultSite;
use crate::plan::{Control, LinkedPass, Plan, base_name, literals};
use crate::values::Values;

/// Texts by the name that diagnostics give them.
pub type Sources = BTreeMap<String, String>;

/// `sources` must be those that `plan` was built from, line ends aside. Returns the names that found no place.
pub fn write(plan: &Plan, values: &Values, sources: &mut Sources) -> Vec<String> {
    let mut unplaced = Vec::new();
    let mut declared = BTreeMap::new();
    // By file, position and name, since several passes may read one declaration.
    let mut edits = BTreeMap::new();
    // The camera is no part of the code, so its view stays in the values file.
    for control in plan.settings().filter(|control| !control.is_camera) {
        let Some(numbers) = values.tweaked(control) else { continue };
        let name = control.name.as_str();
        unplaced.push(name.to_owned());
        if !numbers.iter().all(|number| number.is_finite()) {
            continue;
        }
        if let Some(constant) = &control.constant {
            for site in &constant.sites {
                let Some(original) = plan.source(&site.file) else { continue };
                let Some(text) = control.source_text(numbers) else { continue };
                edits.insert(
                    (site.file.as_str(), site.bytes.start, name),
                    Edit { original, bytes: site.bytes.clone(), text },
                );
            }
            if control.is_default(numbers) {
                unplaced.pop();
            }
        } else if let Some(site) = &control.default_site {
            edits.insert((site.source.name.as_str(), site.bytes.start, name), edit_at(site, control, numbers));
        } else {
            declared.insert(name, numbers);
        }
    }
    for LinkedPass { desc, program, .. } in &plan.all_passes {
        for uniform in &program.reflection.uniforms {
            let name = desc.control_name(base_name(uniform));
            if let Some(numbers) = declared.get(name)
                && let Some(edit) = glsl::edit(program, uniform, numbers)
            {
                edits.insert((&uniform.declaration.file, edit.bytes.start, name), edit);
            }
        }
    }
    // Editing from the end keeps the earlier positions valid.
    for (&(file, _, name), edit) in edits.iter().rev() {
        if sources.get_mut(file).is_some_and(|text| edit.apply(text)) {
            unplaced.retain(|other| other != name);
        }
    }
    unplaced
}

fn edit_at<'a>(site: &'a DefaultSite, control: &Control, numbers: &[f64]) -> Edit<'a> {
    let list = literals::list(control.ty.scalar, numbers);
    let value = match &site.constructor {
        _ if numbers.len() == 1 => list,
        Some(constructor) => format!("{constructor}({list})"),
        None => format!("[{list}]"),
    };
    Edit { original: &site.source.text, bytes: site.bytes.clone(), text: format!("{}{value}", site.prefix) }
}

#[cfg(test)]
mod tests;

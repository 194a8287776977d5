//! Turns the constants that the compiler has found in each pass into controls with names that are unique in the sketch.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use shaderc_core::{Constant, Program};

use crate::model::{Pass, annotations, control_prefix, is_user_defined};
use crate::plan::control::Control;
use crate::plan::linked_pass::base_name;

/// A control whose name may still clash, with the pass that first declares it.
struct Found<'a> {
    control: Control,
    function: Option<&'a str>,
    pass: &'a str,
    /// The control prefix of a pass that has its controls to itself.
    scope: Option<&'a str>,
}

fn scoped(scope: Option<&str>, name: &str) -> String {
    scope.map_or_else(|| name.into(), |scope| format!("{scope}.{name}"))
}

/// The controls in the order of the source. Those in `applied` are added if the programs do not list them.
pub(super) fn controls<'a>(
    passes: &[Pass],
    programs: &[Program],
    applied: impl IntoIterator<Item = &'a Control>,
) -> IndexMap<String, Control> {
    let applied = Vec::from_iter(applied);
    let mut found = merged(passes, programs);
    // A switch that has been turned off in one line may be commented out in another.
    found.retain(|it| !(it.control.is_switch() && applied.iter().any(|control| control.name == it.control.name)));
    found.retain(|it| !applied.iter().any(|control| control.is_declared_with(&it.control.declaration)));

    let mut taken = HashSet::from_iter(applied.iter().map(|control| control.name.clone()));
    for (pass, program) in passes.iter().zip(programs) {
        let uniforms = program.reflection.uniforms.iter().map(base_name);
        taken.extend(uniforms.map(|name| pass.prefixed_name(name).unwrap_or_else(|| name.into())));
    }
    let mut controls = with_unique_names(found, &taken);
    controls.extend(applied.iter().map(|&control| (control.name.clone(), control.clone())));

    let mut file_order = HashMap::new();
    for (index, name) in programs.iter().flat_map(Program::source_names).enumerate() {
        file_order.entry(name).or_insert(index);
    }
    controls.sort_by_cached_key(|_, it| (file_order.get(it.declaration.file.as_str()), it.declaration.bytes.start));
    controls
}

/// Passes share a control if they read one declaration, or if each has a copy of it, as Shadertoy's tabs often do.
fn merged<'a>(passes: &'a [Pass], programs: &'a [Program]) -> Vec<Found<'a>> {
    let mut by_name: IndexMap<&str, Vec<Found>> = IndexMap::new();
    for (pass, program) in passes.iter().zip(programs) {
        for constant in program.constants.iter().filter(|constant| is_own(constant, pass)) {
            let (control, function) =
                (Control::of_constant(constant, pass.is_in_frame()), constant.function.as_deref());
            let scope = pass.control_prefix.as_deref();
            let namesakes = by_name.entry(&constant.name).or_default();
            let is_same = |other: &&mut Found| {
                let is_beside = other.pass != pass.name && (other.scope, other.function) == (scope, function);
                let is_copy = is_beside && other.control.is_like(&control);
                is_copy || other.control.is_declared_with(&control.declaration)
            };
            match namesakes.iter_mut().find(is_same) {
                Some(first) => {
                    first.control.absorb(control);
                    // The name of a shared constant must not depend on the order of the passes.
                    first.scope = first.scope.min(scope);
                }
                None => namesakes.push(Found { control, function, pass: &pass.name, scope }),
            }
        }
    }
    let mut found = Vec::from_iter(by_name.into_values().flatten());
    for it in &mut found {
        it.control.name = scoped(it.scope, &it.control.name);
    }
    found
}

/// A library's constants are left out, except those that have an annotation.
fn is_own(constant: &Constant, pass: &Pass) -> bool {
    let file = constant.declaration.file.as_str();
    let comment = constant.declaration.comment.as_deref().unwrap_or_default();
    pass.owns(file) || (is_user_defined(file) && annotations(comment).any(|annotation| annotation.hints().is_some()))
}

/// Where names clash, each gets that of its function in front, or else that of its pass, or else a number behind.
fn with_unique_names(mut found: Vec<Found>, taken: &HashSet<String>) -> IndexMap<String, Control> {
    qualify_clashes(&mut found, taken, |it| it.function.map(String::from));
    qualify_clashes(&mut found, taken, |it| Some(control_prefix(it.pass)));
    let mut controls = IndexMap::new();
    for Found { mut control, .. } in found {
        let stem = control.name.clone();
        let mut number = 1;
        while controls.contains_key(&control.name) || taken.contains(control.name.as_str()) {
            number += 1;
            control.name = format!("{stem}_{number}");
        }
        controls.insert(control.name.clone(), control);
    }
    controls
}

/// A prefix is added only if it tells the names apart.
fn qualify_clashes(found: &mut [Found], taken: &HashSet<String>, prefix_of: impl Fn(&Found) -> Option<String>) {
    let mut prefixes: HashMap<String, HashSet<Option<String>>> = HashMap::new();
    for it in &*found {
        prefixes.entry(it.control.name.clone()).or_default().insert(prefix_of(it));
    }
    for it in found {
        let is_ambiguous = prefixes[&it.control.name].len() > 1 || taken.contains(it.control.name.as_str());
        if is_ambiguous && let Some(prefix) = prefix_of(it).filter(|prefix| !prefix.is_empty()) {
            let own = &it.control.name[scoped(it.scope, "").len()..];
            it.control.name = scoped(it.scope, &format!("{prefix}.{own}"));
        }
    }
}

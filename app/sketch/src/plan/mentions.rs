//! Holds what a manifest says about uniforms, blocks and samplers against what the shaders declare.

use std::collections::BTreeSet;

use shaderc_core::reflect::BlockKind;
use shaderc_core::{Diagnostic, Location};

use super::{MOST_WARNINGS, Plan};
use crate::error::{Error, Result};
use crate::model::{Formula, Geometry, Sketch, Work};

pub(super) fn check(plan: &Plan, sketch: &Sketch, warnings: &mut Vec<Diagnostic>) -> Result<()> {
    check_formulas(plan, sketch)?;
    warnings.extend(
        unmatched_names(plan, sketch).into_iter().chain(unfitting_values(plan, sketch)).map(Error::into_warning),
    );
    Ok(())
}

fn check_formulas(plan: &Plan, sketch: &Sketch) -> Result<()> {
    let mut formulas: Vec<(&Formula, Option<&Location>)> = Vec::new();
    formulas.extend(sketch.buffers.iter().map(|(name, formula)| (formula, sketch.places.get(name))));
    for desc in &plan.targets {
        formulas.extend(desc.size.0.iter().map(|formula| (formula, desc.origin.as_ref())));
    }
    for pass in plan.steps.iter().map(|step| &step.pass) {
        let counts = match &pass.work {
            Work::Draw(draw) => match &draw.geometry {
                Geometry::Vertices(count) => vec![count, &draw.instances],
                Geometry::Cover | Geometry::Mesh(_) => vec![&draw.instances],
            },
            Work::Compute(size) => size.iter().flat_map(|size| &size.0).collect(),
            Work::Sound => Vec::new(),
        };
        formulas.extend(counts.into_iter().map(|formula| (formula, pass.origin.as_ref())));
    }
    for (formula, place) in formulas {
        if let Some(name) = formula.controls().into_iter().find(|name| plan.control(name).is_none()) {
            let known = controls(plan).chain(["width", "height"]);
            return Err(Error::new(format!("no shader has a uniform `{name}`"))
                .at(place.cloned())
                .suggest(name, known));
        }
    }
    Ok(())
}

fn controls(plan: &Plan) -> impl Iterator<Item = &str> {
    plan.controls.iter().filter(|control| control.is_adjustable).map(|control| control.name.as_str())
}

/// What the user wrote about a name that no shader has. Code comes and goes while editing, so these only warn.
fn unmatched_names(plan: &Plan, sketch: &Sketch) -> Vec<Error> {
    let reflections = || plan.steps.iter().map(|step| &step.program.reflection);
    let blocks =
        reflections().flat_map(|reflection| &reflection.blocks).filter(|block| block.kind == BlockKind::Storage);
    let textures = reflections().flat_map(|reflection| &reflection.textures).map(|texture| texture.name.as_str());
    let samplers = reflections().flat_map(|reflection| &reflection.samplers).map(|sampler| sampler.name.as_str());
    let inputs = sketch.inputs.iter().chain(plan.steps.iter().flat_map(|step| &step.pass.inputs));
    let placed = |name| (name, sketch.places.get::<String>(name));
    [
        unmatched("uniform", sketch.hints.keys().map(placed), controls(plan)),
        unmatched("storage block", sketch.buffers.keys().map(placed), blocks.map(|block| block.name.as_str())),
        unmatched("sampler", inputs.map(|(name, input)| (name, input.origin.as_ref())), textures.chain(samplers)),
    ]
    .concat()
}

/// A name without a place is a dialect's, and not the user's.
fn unmatched<'a>(
    what: &str,
    mentions: impl Iterator<Item = (&'a String, Option<&'a Location>)>,
    known: impl Iterator<Item = &'a str>,
) -> Vec<Error> {
    let known: BTreeSet<_> = known.collect();
    let complain = |(name, place): (&String, Option<&Location>)| {
        let place = place.filter(|_| !known.contains(name.as_str()))?.clone();
        Some(Error::new(format!("no shader has a {what} `{name}`")).at(place).suggest(name, known.iter().copied()))
    };
    mentions.filter_map(complain).take(MOST_WARNINGS).collect()
}

/// An array may be given fewer elements than it has, but only whole ones.
fn unfitting_values<'a>(plan: &'a Plan, sketch: &'a Sketch) -> impl Iterator<Item = Error> {
    sketch.hints.iter().filter_map(|(name, hints)| {
        let (control, place) = (plan.control(name)?, sketch.places.get(name)?);
        let (given, wanted) = (hints.default.as_ref()?.len(), control.default.len());
        let fits = given <= wanted && given.is_multiple_of(control.ty.components());
        let numbers = if wanted == 1 { "number" } else { "numbers" };
        (!fits).then(|| Error::new(format!("`{name}` takes {wanted} {numbers}, not {given}")).at(place.clone()))
    })
}

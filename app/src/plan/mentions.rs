//! Holds what a manifest says about uniforms, blocks and samplers against what the shaders declare.

use shaderc_core::reflect::BlockKind;
use shaderc_core::{Diagnostic, Location};

use super::Plan;
use crate::fault::{Fault, Result};
use crate::sketch::{Formula, Geometry, Sketch, Work};

pub(super) fn check(plan: &Plan, sketch: &Sketch, warnings: &mut Vec<Diagnostic>) -> Result<()> {
    check_formulas(plan, sketch)?;
    warnings.extend(unmatched_names(plan, sketch).chain(unfitting_values(plan, sketch)).map(Fault::into_warning));
    Ok(())
}

fn check_formulas(plan: &Plan, sketch: &Sketch) -> Result<()> {
    let mut formulas: Vec<(&Formula, Option<&Location>)> = Vec::new();
    formulas.extend(sketch.buffers.iter().map(|(name, formula)| (formula, sketch.places.get(name))));
    for surface in &plan.surfaces {
        formulas.extend(surface.size.0.iter().map(|formula| (formula, surface.origin.as_ref())));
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
        if let Some(name) = formula.parameters().into_iter().find(|name| plan.parameter(name).is_none()) {
            let known = controls(plan).chain(["width", "height"]);
            return Err(Fault::new(format!("no shader has a uniform `{name}`"))
                .at(place.cloned())
                .suggest(name, known));
        }
    }
    Ok(())
}

fn controls(plan: &Plan) -> impl Iterator<Item = &str> {
    plan.parameters.iter().filter(|parameter| parameter.has_control).map(|parameter| parameter.name.as_str())
}

/// What the user wrote about a name that no shader has. Code comes and goes while editing, so these only warn.
fn unmatched_names<'a>(plan: &'a Plan, sketch: &'a Sketch) -> impl Iterator<Item = Fault> {
    let unmatched = |what: &str, name: &str, place: Option<&Location>, known: Vec<&str>| {
        let place = place.filter(|_| !known.contains(&name))?.clone();
        Some(Fault::new(format!("no shader has a {what} `{name}`")).at(place).suggest(name, known))
    };
    let reflections = || plan.steps.iter().map(|step| &step.program.reflection);
    let values = sketch
        .hints
        .keys()
        .filter_map(move |name| unmatched("uniform", name, sketch.places.get(name), controls(plan).collect()));
    let buffers = sketch.buffers.keys().filter_map(move |name| {
        let blocks =
            reflections().flat_map(|reflection| &reflection.blocks).filter(|block| block.kind == BlockKind::Storage);
        unmatched("storage block", name, sketch.places.get(name), blocks.map(|block| block.name.as_str()).collect())
    });
    let inputs = sketch.inputs.iter().chain(plan.steps.iter().flat_map(|step| &step.pass.inputs));
    let textures = inputs.filter_map(move |(name, input)| {
        let textures = reflections().flat_map(|reflection| &reflection.textures).map(|texture| texture.name.as_str());
        let samplers = reflections().flat_map(|reflection| &reflection.samplers).map(|sampler| sampler.name.as_str());
        unmatched("sampler", name, input.origin.as_ref(), textures.chain(samplers).collect())
    });
    values.chain(buffers).chain(textures)
}

/// An array may be given fewer elements than it has, but only whole ones.
fn unfitting_values<'a>(plan: &'a Plan, sketch: &'a Sketch) -> impl Iterator<Item = Fault> {
    sketch.hints.iter().filter_map(|(name, hints)| {
        let (parameter, place) = (plan.parameter(name)?, sketch.places.get(name)?);
        let (given, wanted) = (hints.default.as_ref()?.len(), parameter.default.len());
        let fits = given <= wanted && given.is_multiple_of(parameter.ty.components());
        let numbers = if wanted == 1 { "number" } else { "numbers" };
        (!fits).then(|| Fault::new(format!("`{name}` takes {wanted} {numbers}, not {given}")).at(place.clone()))
    })
}

//! Checks the uniforms, blocks and samplers that a manifest or a command line names against those that the shaders declare.

use std::collections::BTreeSet;
use std::path::PathBuf;

use indexmap::IndexMap;
use shaderc_core::reflect::BlockKind;
use shaderc_core::{Diagnostic, Location};

use super::control::Control;
use super::limits::MAX_WARNINGS;
use super::linked_pass::LinkedPass;
use super::resources::TargetDesc;
use crate::error::{Error, Result};
use crate::model::{Content, Formula, Geometry, Input, Sketch, Stream, Work};

type Controls = IndexMap<String, Control>;

/// A formula cannot be evaluated without its uniforms, so a missing one is an error. Any other name that no shader has
/// is only a warning, as code comes and goes while editing.
pub(super) fn check(
    sketch: &Sketch,
    passes: &[LinkedPass],
    targets: &IndexMap<String, TargetDesc>,
    controls: &Controls,
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    for (name, formula) in &sketch.buffers {
        check_formula(formula, sketch.places.get(name), controls)?;
    }
    for desc in targets.values() {
        for formula in &desc.size.0 {
            check_formula(formula, desc.origin.as_ref(), controls)?;
        }
    }
    for pass in passes {
        for formula in counts(&pass.desc.work) {
            check_formula(formula, pass.desc.origin.as_ref(), controls)?;
        }
    }
    warn_of_unknown_names(sketch, passes, controls, warnings);
    warn_of_unread_companions(sketch, passes, warnings);
    warn_of_wrong_lengths(sketch, controls, warnings);
    Ok(())
}

/// The formulas for a pass's numbers of vertices, instances or invocations.
fn counts(work: &Work) -> Vec<&Formula> {
    match work {
        Work::Draw(draw) => match &draw.geometry {
            Geometry::Vertices(count) => vec![count, &draw.instances],
            Geometry::Fullscreen | Geometry::Mesh(_) => vec![&draw.instances],
        },
        Work::Compute(size) => size.iter().flat_map(|size| &size.0).collect(),
        Work::Sound => Vec::new(),
    }
}

fn check_formula(formula: &Formula, place: Option<&Location>, controls: &Controls) -> Result<()> {
    let Some(name) = formula.controls().into_iter().find(|&name| !controls.contains_key(name)) else { return Ok(()) };
    let known = adjustable_names(controls).chain(["width", "height"]);
    Err(Error::new(format!("no shader has a uniform `{name}`")).at(place.cloned()).suggest(name, known))
}

fn adjustable_names(controls: &Controls) -> impl Iterator<Item = &str> {
    controls.values().filter(|control| control.is_adjustable).map(|control| control.name.as_str())
}

fn warn_of_unknown_names(sketch: &Sketch, passes: &[LinkedPass], controls: &Controls, warnings: &mut Vec<Diagnostic>) {
    let reflections = || passes.iter().map(|pass| &pass.program.reflection);
    let blocks = reflections().flat_map(|reflection| &reflection.blocks);
    let blocks = blocks.filter(|block| block.kind == BlockKind::Storage).map(|block| block.name.as_str());
    let textures = reflections().flat_map(|reflection| &reflection.textures).map(|texture| texture.name.as_str());
    let samplers = reflections().flat_map(|reflection| &reflection.samplers).map(|sampler| sampler.name.as_str());
    let inputs = sketch.inputs.iter().chain(passes.iter().flat_map(|pass| &pass.desc.inputs));
    let inputs = inputs.map(|(name, input)| (name, input.origin.as_ref()));
    let with_place = |name| (name, sketch.places.get::<String>(name));
    warnings.extend(unknown_names("uniform", sketch.hints.keys().map(with_place), adjustable_names(controls)));
    warnings.extend(unknown_names("storage block", sketch.buffers.keys().map(with_place), blocks));
    warnings.extend(unknown_names("sampler", inputs, textures.chain(samplers)));
}

fn unknown_names<'a>(
    what: &str,
    references: impl Iterator<Item = (&'a String, Option<&'a Location>)>,
    known: impl Iterator<Item = &'a str>,
) -> Vec<Diagnostic> {
    let known: BTreeSet<_> = known.collect();
    let mut warnings = Vec::new();
    for (name, place) in references {
        // A name without a place comes from a dialect, and not from the user.
        if place.is_some() && !known.contains(name.as_str()) && warnings.len() < MAX_WARNINGS {
            let error = Error::new(format!("no shader has a {what} `{name}`")).at(place.cloned());
            warnings.push(error.suggest(name, known.iter().copied()).into_warning());
        }
    }
    warnings
}

/// An image or a video that is opened with a shader goes to a sampler of a fixed name, which the shader may lack.
fn warn_of_unread_companions(sketch: &Sketch, passes: &[LinkedPass], warnings: &mut Vec<Diagnostic>) {
    fn file(input: &Input) -> Option<&PathBuf> {
        match &input.content {
            Content::Image(image) => image.files.first(),
            Content::Stream(Stream::Video { file, .. }) => file.as_ref(),
            _ => None,
        }
    }
    let textures = passes.iter().flat_map(LinkedPass::textures);
    let inputs = textures.clone().map(|(_, input)| input).chain(passes.iter().filter_map(LinkedPass::harmonics_input));
    let mut settled = BTreeSet::from_iter(inputs.filter_map(file));
    for (name, input) in &sketch.inputs {
        if let Some(path) = file(input)
            && sketch.companions.contains(path)
            && textures.clone().all(|(texture, _)| texture.name != *name)
            && settled.insert(path)
        {
            let error = Error::in_file(path, format!("is not used, as the shader has no sampler `{name}`"));
            warnings
                .push(error.hint("declare that sampler, or name another with `--texture NAME=FILE`").into_warning());
        }
    }
}

/// An array may be given fewer elements than it has, but only whole ones.
fn warn_of_wrong_lengths(sketch: &Sketch, controls: &Controls, warnings: &mut Vec<Diagnostic>) {
    for (name, hints) in &sketch.hints {
        let (Some(control), Some(place), Some(default)) = (controls.get(name), sketch.places.get(name), &hints.default)
        else {
            continue;
        };
        let (given, wanted) = (default.len(), control.default.len());
        if given > wanted || !given.is_multiple_of(control.ty.components()) {
            let numbers = if wanted == 1 { "number" } else { "numbers" };
            let error = Error::new(format!("`{name}` takes {wanted} {numbers}, not {given}"));
            warnings.push(error.at(place.clone()).into_warning());
        }
    }
}

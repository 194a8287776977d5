//! Makes a shader of any dialect one pass of a manifest.
//!
//! The shader is first read as a sketch of its own, so no dialect needs code for manifests. That sketch's one pass then
//! takes the manifest's name and targets, and whatever the manifest says overrides what the dialect would do.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::model::manifest::PassEntry;
use crate::model::{Content, Draw, Format, Input, Pass, Sketch, Work, is_user_defined};

pub(super) struct Embedded {
    pub pass: Pass,
    /// Whether the dialect's host ignores the alpha of the pass's output when it shows it.
    pub is_opaque: bool,
}

/// Takes the one pass out of `own`, the sketch that the shader is by itself, and fits it to `native`, the pass that the
/// manifest's `entry` describes. The shader's controls and warnings go to `sketch`, which holds the earlier passes.
pub(super) fn embed(own: Sketch, native: Pass, entry: &PassEntry, sketch: &mut Sketch) -> Result<Embedded> {
    let (passes, added): (Vec<Pass>, Vec<Pass>) = own.passes.into_iter().partition(|pass| is_user_defined(&pass.name));
    let [mut pass] = <[Pass; 1]>::try_from(passes).map_err(|passes| {
        Error::new(format!(
            "this shader has {} passes of its own, so it cannot be one pass of a manifest",
            passes.len()
        ))
        .hint("open the file by itself, or split it into one file for each pass")
    })?;
    let (Some(own_draw), Some(mut draw)) = (pass.draw().cloned(), native.draw().cloned()) else {
        return Err(Error::new("only a pass that draws can have this dialect"));
    };
    if own_draw.outputs.len() > draw.outputs.len() {
        return Err(Error::new(format!("this shader draws to {} targets", own_draw.outputs.len()))
            .hint("name each of them in `outputs`"));
    }

    draw.geometry = own_draw.geometry;
    if is_first_to_draw(&draw, sketch) {
        if entry.clear.is_none() {
            draw.clear = own_draw.clear;
        }
        let declared = &own.targets[&own_draw.outputs[0]];
        for name in draw.targets() {
            let target = &mut sketch.targets[name];
            if entry.size.is_none() && declared.origin.is_some() {
                target.size = declared.size.clone();
            }
            // Shaders rely on the rounding and clamping of 8 bits. Floats are the default, in a format that can blend.
            if declared.format == Some(Format::RGBA8) {
                target.format.get_or_insert(Format::RGBA8);
            }
        }
    }

    let outputs: BTreeMap<&String, &String> = own_draw.outputs.iter().zip(&draw.outputs).collect();
    let mut inputs: BTreeMap<String, Input> = outputs.keys().map(|&name| (name.clone(), Input::target(name))).collect();
    inputs.extend(own.inputs);
    inputs.append(&mut pass.inputs);
    inputs.retain(|sampler, _| !sketch.inputs.contains_key(sampler) && !sketch.targets.contains_key(sampler));
    for input in inputs.values_mut() {
        let Content::Target(name) = &input.content else { continue };
        if let Some(&output) = outputs.get(name) {
            input.content = Content::Target(output.clone());
        } else if *name == Sketch::SCREEN {
            // The screen is a copy of the first output.
            input.content = Content::Target(draw.outputs[0].clone());
        } else if let Some(original) = input_of_writer(&added, name) {
            *input = original.clone();
        }
    }
    inputs.extend(native.inputs);

    // Where several passes describe one control, the first does.
    for (name, hints) in own.hints {
        sketch.hints.entry(name).or_insert(hints);
    }
    for (name, site) in own.default_sites {
        sketch.default_sites.entry(name).or_insert(site);
    }
    sketch.warnings.extend(own.warnings);
    let is_opaque = own.screen.as_ref().is_some_and(|screen| input_of_writer(&added, screen).is_some());
    let (name, schedule, origin) = (native.name, native.schedule, native.origin);
    Ok(Embedded { pass: Pass { name, schedule, origin, inputs, work: Work::Draw(draw), ..pass }, is_opaque })
}

/// Whether the outputs of `draw` are new, so that no earlier pass depends on their size, format or content.
fn is_first_to_draw(draw: &Draw, sketch: &Sketch) -> bool {
    let mut earlier = sketch.passes.iter().filter_map(Pass::draw).flat_map(|earlier| &earlier.outputs);
    !earlier.any(|name| draw.outputs.contains(name))
}

/// The passes that a dialect adds only copy or scale one input. This is the input of the one that writes to `target`.
fn input_of_writer<'a>(added: &'a [Pass], target: &String) -> Option<&'a Input> {
    added.iter().find(|pass| pass.draw().is_some_and(|draw| draw.outputs.contains(target)))?.inputs.values().next()
}

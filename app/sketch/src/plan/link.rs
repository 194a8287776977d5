//! Binds by name: samplers to inputs and targets, and storage images and blocks to the resources that passes share.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use shaderc_core::reflect::{Access, SampleType, Scalar, Texture, ViewDimension};
use shaderc_core::{Diagnostic, Program};
use wgpu_types::TextureFormat;

use super::linked_pass::{LinkedPass, base_name};
use super::resources::{Buffer, TargetDesc};
use super::unsupported;
use crate::error::{Error, Result, nearest};
use crate::model::{
    Blend, Content, Feed, Filter, Format, Formula, Generated, Input, Pass, SamplerValue, Sampling, Sketch, Target,
    is_user_defined,
};

type Targets = IndexMap<String, TargetDesc>;

/// Takes the passes and targets out of `sketch`, and binds every sampler and image of the passes' `programs`.
pub(super) fn bind(
    sketch: &mut Sketch,
    programs: Vec<Program>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Vec<LinkedPass>, Targets)> {
    let descs = std::mem::take(&mut sketch.passes);
    let mut passes = Vec::from_iter(descs.into_iter().zip(programs).map(|(desc, program)| with_writes(desc, program)));
    let mut targets = describe_targets(std::mem::take(&mut sketch.targets), &passes)?;
    let mut previous = None;
    for pass in &mut passes {
        let unbound = bind_textures(pass, sketch, previous.as_ref(), &mut targets, warnings)?;
        feed_sampler_uniforms(pass, sketch, &unbound);
        unsupported::warn(pass, &unbound, warnings);
        pass.unbound = unbound;
        prefix_controls(pass);
        previous = image_of(pass, &targets).or(previous);
    }
    mark_shared_outputs(&mut passes);
    Ok((passes, targets))
}

fn with_writes(desc: Pass, program: Program) -> LinkedPass {
    let stores = |texture: &&Texture| texture.used && texture.storage.is_some_and(|image| image.access != Access::Read);
    let stored = program.reflection.textures.iter().filter(stores).map(|texture| &texture.name);
    let writes = desc.draw().into_iter().flat_map(|draw| draw.targets()).chain(stored).cloned().collect();
    LinkedPass { writes, ..LinkedPass::new(desc, program) }
}

/// The declared targets, and one for each storage image that has none.
fn describe_targets(mut declared: IndexMap<String, Target>, passes: &[LinkedPass]) -> Result<Targets> {
    let mut stored = HashSet::new();
    for pass in passes {
        for texture in pass.program.reflection.textures.iter().filter(|texture| texture.used) {
            let Some(image) = texture.storage else { continue };
            let error = |message: String| Error::new(message).at(pass.place(&texture.declaration));
            let format = Format::named(image.format)
                .ok_or_else(|| error(format!("images of the format {} are not supported", image.format)))?;
            let target = declared.entry(texture.name.clone()).or_insert_with(|| Target::new(&texture.name));
            target.shape.get_or_insert(texture.dimension);
            let agreed = *target.format.get_or_insert(format);
            if agreed != format {
                return Err(error(format!(
                    "`{}` is {} here, but {} elsewhere",
                    target.name,
                    format.name(),
                    agreed.name()
                )));
            }
            stored.insert(&texture.name);
        }
    }
    let drawn = drawn_formats(passes);
    let desc = |target: &Target| TargetDesc {
        shape: target.shape.unwrap_or(ViewDimension::D2),
        format: target.format.or(drawn.get(&target.name).copied()).unwrap_or(Format::RGBA32F),
        is_drawn: drawn.contains_key(&target.name),
        is_stored: stored.contains(&target.name),
        has_mipmaps: false,
        has_feedback: false,
        name: target.name.clone(),
        size: target.size.clone(),
        origin: target.origin.clone(),
    };
    Ok(declared.iter().map(|(name, target)| (name.clone(), desc(target))).collect())
}

/// The default format of each target that is drawn to: 32 bits of the type that is written. A target that a pass blends
/// into gets 16 bits, as not every adapter can blend in 32.
fn drawn_formats(passes: &[LinkedPass]) -> HashMap<&String, Format> {
    let mut formats = HashMap::new();
    for (pass, draw) in passes.iter().filter_map(|pass| Some((pass, pass.desc.draw()?))) {
        formats.extend(draw.depth.iter().map(|name| (name, Format::DEPTH)));
        for (location, name) in draw.outputs.iter().enumerate() {
            let format = formats.entry(name).or_insert(Format::RGBA32F);
            match pass.output_at(location) {
                Some(Scalar::Int) => *format = Format(TextureFormat::Rgba32Sint),
                Some(Scalar::Uint) => *format = Format(TextureFormat::Rgba32Uint),
                _ if draw.blend != Blend::None => *format = Format::RGBA16F,
                _ => {}
            }
        }
    }
    formats
}

/// The image that a pass leaves for a filter after it.
fn image_of(pass: &LinkedPass, targets: &Targets) -> Option<String> {
    let is_image = |desc: &TargetDesc| (desc.shape, desc.sample_type()) == (ViewDimension::D2, SampleType::Float);
    let image = pass.writes.iter().find(|name| targets.get(*name).is_some_and(is_image));
    if pass.desc.part_of.is_none() { image.cloned() } else { None }
}

fn prefix_controls(LinkedPass { desc, program, .. }: &mut LinkedPass) {
    let Some(prefix) = &desc.control_prefix else { return };
    let uniforms = program.reflection.uniforms.iter().map(base_name);
    desc.prefixed_controls = uniforms.filter_map(|name| Some((name.to_owned(), desc.prefixed_name(name)?))).collect();
    for feed in desc.feeds.values_mut() {
        if let Feed::Light(light, _) = feed {
            light.control = format!("{prefix}.{}", light.control);
        }
    }
}

/// What a sampler or an image is bound to by its name, before the user's wiring.
fn named_input(texture: &Texture, pass: &Pass, sketch: &Sketch, targets: &Targets) -> Option<Input> {
    let input_of = |name: &String| pass.inputs.get(name).or(sketch.inputs.get(name));
    match input_of(&texture.name).or_else(|| input_of(pass.aliases.get(&texture.name)?)) {
        Some(input) if texture.storage.is_none() => Some(input.clone()),
        _ if targets.contains_key(&texture.name) => Some(Input::target(&texture.name)),
        _ if !is_sampler_2d(texture) => None,
        _ if let Some(input) = sketch.fallback_inputs.get(&texture.name) => Some(input.clone()),
        _ if pass.filter_inputs.contains(&texture.name.as_str()) => Some(Input::target(Target::PREVIOUS)),
        _ if is_user_defined(&texture.declaration.file) => input_of(&pass.host.first_sampler?.into()).cloned(),
        _ => None,
    }
}

/// Returns the names of the samplers that nothing is bound to.
fn bind_textures(
    pass: &mut LinkedPass,
    sketch: &Sketch,
    previous: Option<&String>,
    targets: &mut Targets,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<String>> {
    let mut unbound = Vec::new();
    for texture in &pass.program.reflection.textures {
        let is_sampler = texture.storage.is_none();
        let is_sampler_2d = is_sampler_2d(texture);
        let mut input = match named_input(texture, &pass.desc, sketch, targets) {
            Some(Input { content: Content::Target(name), .. }) if name == Target::PREVIOUS => {
                previous.map_or_else(|| Input::generated(Generated::TestPattern), Input::target)
            }
            Some(input) => input,
            None => {
                if texture.used {
                    warnings.extend(likely_misspelt(texture, pass, targets));
                }
                if !pass.desc.wiring.contains_key(&texture.name) {
                    unbound.push(texture.name.clone());
                }
                Input::generated(Generated::TestPattern)
            }
        };
        if is_sampler && let Some(wiring) = pass.desc.wiring.get(&texture.name) {
            wiring.apply(&mut input, |content| match content {
                Content::Target(name) => targets.get(name).is_some_and(|desc| desc.fits(texture)),
                _ => is_sampler_2d,
            });
        }
        let Sampling { minify, are_mipmaps_chosen, .. } = input.sampling;
        let wants_mipmaps = texture.is_read_by_level && minify == Filter::Linear && input.content.has_free_sampling();
        if wants_mipmaps && pass.desc.adds_mipmaps && !are_mipmaps_chosen {
            input.sampling = input.sampling.with_mipmaps();
        }
        let place = || input.origin.clone().or_else(|| pass.place(&texture.declaration));
        if matches!(input.content, Content::Keyboard { .. }) && !is_sampler_2d {
            return Err(Error::new(format!("the keyboard needs a sampler2D, not a {}", texture.ty)).at(place()));
        }
        if matches!(input.content, Content::Stream(_)) && !is_sampler_2d {
            return Err(Error::new(format!("audio and video need a sampler2D, not a {}", texture.ty)).at(place()));
        }
        if let Content::Target(name) = &mut input.content {
            if texture.sample_type == SampleType::Depth && targets.contains_key(&Target::depth_name(name)) {
                *name = Target::depth_name(name);
            }
            let index = target_index(targets, name).map_err(|error| error.at(place()))?;
            let desc = &mut targets[index];
            if texture.used {
                check_fit(texture, desc).map_err(|error| error.at(place()))?;
            }
            if texture.used && is_sampler {
                desc.has_mipmaps |= input.sampling.mipmaps.is_some() && desc.sample_type() == SampleType::Float;
                if pass.writes.contains(name) && !pass.feedback.contains(name) {
                    desc.has_feedback = true;
                    pass.feedback.push(name.clone());
                }
            }
        }
        pass.inputs.push(input);
    }
    Ok(unbound)
}

/// Feeds the uniforms that are named after a sampler, with one of the sketch's suffixes.
fn feed_sampler_uniforms(pass: &mut LinkedPass, sketch: &Sketch, unbound: &[String]) {
    let reflection = &pass.program.reflection;
    for name in reflection.uniforms.iter().map(base_name) {
        for &(suffix, value) in sketch.sampler_suffixes {
            let Some(sampler) = name.strip_suffix(suffix) else { continue };
            let Some(index) = reflection.textures.iter().position(|texture| texture.name == sampler) else { continue };
            let is_empty = pass.desc.host.has_empty_unbound_textures && unbound.iter().any(|name| name == sampler);
            let feed = match (value, &pass.inputs[index].content) {
                (SamplerValue::Size, _) if is_empty => Feed::constant(&[0.0; 3]),
                (SamplerValue::Size, _) => Feed::TextureSize(sampler.into()),
                (SamplerValue::Media(value), Content::Stream(_)) => Feed::Media(sampler.into(), value),
                (SamplerValue::Media(_), _) => continue,
            };
            pass.desc.feeds.entry(name.into()).or_insert(feed);
        }
    }
}

pub(super) fn target_index(targets: &Targets, name: &str) -> Result<usize> {
    targets
        .get_index_of(name)
        .ok_or_else(|| Error::new(format!("there is no pass or target named `{name}`")).suggest(name, names(targets)))
}

/// The target names that are worth suggesting to the user.
fn names(targets: &Targets) -> impl Iterator<Item = &str> {
    targets.keys().map(String::as_str).filter(|name| !name.starts_with('<'))
}

fn likely_misspelt(texture: &Texture, pass: &LinkedPass, targets: &Targets) -> Option<Diagnostic> {
    let (meant, _) = nearest(&texture.name, names(targets)).filter(|&(meant, edits)| edits <= meant.len() / 3)?;
    let error = Error::new(format!("no pass is named `{}`, so this reads the test pattern", texture.name));
    Some(error.at(pass.place(&texture.declaration)).suggest(&texture.name, [meant]).into_warning())
}

/// Whether `texture` is a `sampler2D`, which can read every built-in input.
pub fn is_sampler_2d(texture: &Texture) -> bool {
    (texture.dimension, texture.sample_type) == (ViewDimension::D2, SampleType::Float)
}

fn check_fit(texture: &Texture, desc: &TargetDesc) -> Result<()> {
    if desc.fits(texture) {
        return Ok(());
    }
    let shape = match desc.shape {
        ViewDimension::D2 => "a flat target",
        ViewDimension::D3 => "a volume",
        ViewDimension::Cube => "a cube map",
        ViewDimension::D2Array | ViewDimension::CubeArray => "an array",
    };
    Err(Error::new(format!("a {} cannot be bound to `{}`, {shape} of {}", texture.ty, desc.name, desc.format.name())))
}

pub(super) fn check_outputs(pass: &LinkedPass, targets: &Targets) -> Result<()> {
    for (location, name) in pass.desc.draw().iter().flat_map(|draw| draw.outputs.iter().enumerate()) {
        let (Some(written), Some(desc)) = (pass.output_at(location), targets.get(name)) else { continue };
        let (held, vector) = match desc.sample_type() {
            SampleType::Sint => (Scalar::Int, "ivec4"),
            SampleType::Uint => (Scalar::Uint, "uvec4"),
            SampleType::Float | SampleType::Depth => (Scalar::Float, "vec4"),
        };
        if written != held {
            let message = format!("`{name}` is {}, so its output must be of type {vector}", desc.format.name());
            return Err(Error::new(message).at(pass.origin()));
        }
    }
    Ok(())
}

/// Marks the passes whose outputs another pass writes too, and the first pass to use each depth buffer.
fn mark_shared_outputs(passes: &mut [LinkedPass]) {
    let outputs = |pass: &LinkedPass| {
        HashSet::<_>::from_iter(pass.written_buffers().map(String::from).chain(pass.writes.clone()))
    };
    let mut writers = HashMap::new();
    for name in passes.iter().flat_map(outputs) {
        *writers.entry(name).or_insert(0) += 1;
    }
    let mut cleared = HashSet::new();
    for pass in passes {
        pass.shares_outputs = outputs(pass).iter().any(|name| writers[name] > 1);
        let depth = pass.desc.draw().and_then(|draw| draw.depth.clone());
        pass.clears_depth = depth.is_some_and(|depth| cleared.insert(depth));
    }
}

/// One buffer for each name of a storage block, large enough for every pass that declares it.
pub(super) fn buffers(sketch: &Sketch, passes: &[LinkedPass]) -> IndexMap<String, Buffer> {
    let mut buffers = IndexMap::new();
    for block in passes.iter().flat_map(LinkedPass::buffers) {
        let buffer = buffers.entry(block.name.clone()).or_insert_with(|| Buffer {
            name: block.name.clone(),
            size: 0,
            stride: 0,
            elements: sketch.buffers.get(&block.name).cloned().unwrap_or_else(|| Formula::Width.times(Formula::Height)),
            origin: sketch.places.get(&block.name).cloned(),
        });
        buffer.size = buffer.size.max(block.size);
        buffer.stride = buffer.stride.max(block.runtime_stride);
    }
    buffers
}

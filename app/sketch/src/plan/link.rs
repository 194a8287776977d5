//! Binds by name: samplers to inputs and targets, images and blocks to what passes share.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use shaderc_core::reflect::{Access, SampleType, Scalar, Texture, ViewDimension};
use shaderc_core::{Diagnostic, Program};
use wgpu_types::{TextureFormat, TextureSampleType};

use super::{Buffer, Plan, Step, TargetDesc, base_name, control, limits, mentions};
use crate::error::{Error, Result, nearest};
use crate::model::{
    Blend, Content, Feed, Format, Formula, Generated, Input, Layout, MediaValue, Pass, Sketch, Stream, Target,
};
use crate::named::Named;

pub(crate) fn link(mut sketch: Sketch, programs: Vec<Program>, warnings: &mut Vec<Diagnostic>) -> Result<Plan> {
    let passes = std::mem::take(&mut sketch.passes);
    let mut steps: Vec<Step> = passes.into_iter().zip(programs).map(|(pass, program)| step(pass, program)).collect();
    let mut targets = describe_targets(std::mem::take(&mut sketch.targets), &steps)?;
    for step in &mut steps {
        bind_textures(step, &sketch, &mut targets, warnings)?;
    }
    relate(&mut steps);

    let first_image = targets.iter().find(|desc| desc.is_stored && desc.shape == ViewDimension::D2);
    let plan = Plan {
        screen: sketch.screen.take().or(first_image.map(|desc| desc.name.clone())),
        name: std::mem::take(&mut sketch.name),
        buffers: buffers(&sketch, &steps),
        controls: control::collect(&steps, &sketch.hints),
        is_transparent: sketch.is_transparent,
        camera: sketch.camera,
        soundtrack: sketch.soundtrack.take().or_else(|| heard_file(&steps)),
        steps,
        targets,
    };
    if let Some(screen) = &plan.screen {
        find(&plan.targets, screen).map_err(|error| error.at(sketch.places.get("screen").cloned()))?;
    }
    plan.steps.iter().try_for_each(|step| check_outputs(step, &plan))?;
    plan.steps.iter().try_for_each(limits::check_constants)?;
    mentions::check(&plan, &sketch, warnings)?;
    Ok(plan)
}

fn step(pass: Pass, program: Program) -> Step {
    let stores = |texture: &&Texture| texture.used && texture.storage.is_some_and(|image| image.access != Access::Read);
    let stored = program.reflection.textures.iter().filter(stores).map(|texture| &texture.name);
    let writes = pass.draw().into_iter().flat_map(|draw| draw.targets()).chain(stored).cloned().collect();
    Step { writes, ..Step::new(pass, program) }
}

/// The declared targets, and one for each storage image that has none.
fn describe_targets(mut declared: Named<Target>, steps: &[Step]) -> Result<Named<TargetDesc>> {
    let mut stored = HashSet::new();
    for step in steps {
        for texture in step.program.reflection.textures.iter().filter(|texture| texture.used) {
            let Some(image) = texture.storage else { continue };
            let error = |message: String| Error::new(message).at(step.place(&texture.declaration));
            let format = Format::named(image.format)
                .ok_or_else(|| error(format!("images of the format {} are not supported", image.format)))?;
            let target = declared.find_or_push(&texture.name, || Target::new(&texture.name));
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
    let drawn = drawn_formats(steps);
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
    Ok(declared.iter().map(desc).collect())
}

/// For each target that is drawn to, 32 bits of the type that is written, unless a pass blends, which not every adapter
/// can do in 32 bits.
fn drawn_formats(steps: &[Step]) -> HashMap<&String, Format> {
    let mut formats = HashMap::new();
    for (step, draw) in steps.iter().filter_map(|step| Some((step, step.pass.draw()?))) {
        formats.extend(draw.depth.iter().map(|name| (name, Format::DEPTH)));
        for (location, name) in draw.outputs.iter().enumerate() {
            let format = formats.entry(name).or_insert(Format::RGBA32F);
            match step.output_at(location) {
                Some(Scalar::Int) => *format = Format(TextureFormat::Rgba32Sint),
                Some(Scalar::Uint) => *format = Format(TextureFormat::Rgba32Uint),
                _ if draw.blend != Blend::None => *format = Format::RGBA16F,
                _ => {}
            }
        }
    }
    formats
}

fn bind_textures(
    step: &mut Step,
    sketch: &Sketch,
    targets: &mut Named<TargetDesc>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    for texture in &step.program.reflection.textures {
        let input_of = |name: &String| step.pass.inputs.get(name).or(sketch.inputs.get(name));
        let named = input_of(&texture.name).or_else(|| input_of(step.pass.aliases.get(&texture.name)?));
        let mut input = match named.filter(|_| texture.storage.is_none()) {
            Some(input) => input.clone(),
            None if targets.find(&texture.name).is_some() => Input::target(&texture.name),
            None if let Some(layout) = audio_layout(texture, sketch) => Input::audio(layout, None),
            None => {
                warnings.extend(texture.used.then(|| likely_misspelt(texture, step, targets)).flatten());
                Input::generated(Generated::TestPattern)
            }
        };
        let is_plain = is_plain(texture);
        if let Some(wiring) = step.pass.wiring.get(&texture.name).filter(|_| texture.storage.is_none()) {
            wiring.apply(&mut input, |content| match content {
                Content::Target(name) => targets.find(name).is_some_and(|desc| desc.fits(texture)),
                _ => is_plain,
            });
        }
        let place = || input.origin.clone().or_else(|| step.place(&texture.declaration));
        if matches!(input.content, Content::Keyboard { .. }) && !is_plain {
            return Err(Error::new(format!("the keyboard needs a sampler2D, not a {}", texture.ty)).at(place()));
        }
        if matches!(input.content, Content::Stream(_)) && !is_plain {
            return Err(Error::new(format!("sound and video need a sampler2D, not a {}", texture.ty)).at(place()));
        }
        if let Content::Target(name) = &mut input.content {
            if texture.sample_type == SampleType::Depth && targets.find(&Target::depth_name(name)).is_some() {
                *name = Target::depth_name(name);
            }
            let index = find(targets, name).map_err(|error| error.at(place()))?;
            let desc = &mut targets[index];
            if texture.used {
                check_fit(texture, desc).map_err(|error| error.at(place()))?;
            }
            if texture.used && texture.storage.is_none() {
                desc.has_mipmaps |= input.sampling.mipmaps.is_some() && sample_type(desc) == SampleType::Float;
                if step.writes.contains(name) && !step.feedback.contains(name) {
                    desc.has_feedback = true;
                    step.feedback.push(name.clone());
                }
            }
        }
        step.inputs.push(input);
    }

    feed_sampler_uniforms(step);
    Ok(())
}

/// `vec2 photoResolution` is the size of `sampler2D photo`, and `float clipTime` the position of the video in `clip`.
fn feed_sampler_uniforms(step: &mut Step) {
    let reflection = &step.program.reflection;
    for name in reflection.uniforms.iter().map(base_name) {
        let is_sampler = |stem: &&str| reflection.textures.iter().any(|texture| texture.name == *stem);
        if let Some(sampler) = name.strip_suffix("Resolution").filter(is_sampler) {
            step.pass.feeds.entry(name.into()).or_insert_with(|| Feed::TextureSize(sampler.into()));
        }
        // Beside any other sampler, such a name is likely meant to have a control.
        let is_stream = |stem: &&str| {
            let input = reflection.textures.iter().zip(&step.inputs).find(|(texture, _)| texture.name == *stem);
            input.is_some_and(|(_, input)| matches!(input.content, Content::Stream(_)))
        };
        for (suffix, value) in MediaValue::SUFFIXES {
            if let Some(sampler) = name.strip_suffix(suffix).filter(is_stream) {
                step.pass.feeds.entry(name.into()).or_insert_with(|| Feed::Media(sampler.into(), value));
            }
        }
    }
}

/// For a sampler that nothing is bound to: `u_audio` hears the soundtrack, and so does a first channel if there is one.
fn audio_layout(texture: &Texture, sketch: &Sketch) -> Option<Layout> {
    match texture.name.as_str() {
        _ if (texture.dimension, texture.sample_type) != (ViewDimension::D2, SampleType::Float) => None,
        "u_audio" => Some(Layout::Shadertoy),
        "iChannel0" => sketch.soundtrack.as_ref().map(|_| Layout::Shadertoy),
        "u_tex0" => sketch.soundtrack.as_ref().map(|_| Layout::Glslviewer),
        _ => None,
    }
}

/// Without a soundtrack, the first sound file that a sampler hears is played.
fn heard_file(steps: &[Step]) -> Option<PathBuf> {
    steps.iter().flat_map(Step::textures).find_map(|(texture, input)| match &input.content {
        Content::Stream(Stream::Audio { file, .. }) if texture.used => file.clone(),
        _ => None,
    })
}

fn find(targets: &Named<TargetDesc>, name: &str) -> Result<usize> {
    targets
        .index_of(name)
        .ok_or_else(|| Error::new(format!("there is no pass or target named `{name}`")).suggest(name, names(targets)))
}

fn names(targets: &[TargetDesc]) -> impl Iterator<Item = &str> {
    targets.iter().map(|desc| desc.name.as_str()).filter(|name| !name.starts_with(Sketch::SCREEN))
}

fn likely_misspelt(texture: &Texture, step: &Step, targets: &[TargetDesc]) -> Option<Diagnostic> {
    let (meant, _) = nearest(&texture.name, names(targets)).filter(|&(meant, edits)| edits <= meant.len() / 3)?;
    let error = Error::new(format!("no pass is named `{}`, so this reads the test pattern", texture.name));
    Some(error.at(step.place(&texture.declaration)).suggest(&texture.name, [meant]).into_warning())
}

fn sample_type(desc: &TargetDesc) -> SampleType {
    match desc.format.0.sample_type(None, None) {
        Some(TextureSampleType::Sint) => SampleType::Sint,
        Some(TextureSampleType::Uint) => SampleType::Uint,
        Some(TextureSampleType::Depth) => SampleType::Depth,
        Some(TextureSampleType::Float { .. }) | None => SampleType::Float,
    }
}

/// Whether it is a `sampler2D`, which can read every built-in.
pub fn is_plain(texture: &Texture) -> bool {
    (texture.dimension, texture.sample_type) == (ViewDimension::D2, SampleType::Float)
}

impl TargetDesc {
    pub fn fits(&self, texture: &Texture) -> bool {
        let types = (sample_type(self), texture.sample_type);
        let types_fit = types.0 == types.1 || types == (SampleType::Depth, SampleType::Float);
        types_fit && texture.dimension == self.shape && !texture.multisampled
    }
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

fn check_outputs(step: &Step, plan: &Plan) -> Result<()> {
    for (location, name) in step.pass.draw().iter().flat_map(|draw| draw.outputs.iter().enumerate()) {
        let (Some(written), Some(desc)) = (step.output_at(location), plan.target(name)) else { continue };
        let (held, vector) = match sample_type(desc) {
            SampleType::Sint => (Scalar::Int, "ivec4"),
            SampleType::Uint => (Scalar::Uint, "uvec4"),
            SampleType::Float | SampleType::Depth => (Scalar::Float, "vec4"),
        };
        if written != held {
            let message = format!("`{name}` is {}, so its output must be of type {vector}", desc.format.name());
            return Err(Error::new(message).at(step.origin()));
        }
    }
    Ok(())
}

/// Works out what depends on the order and the company of the steps.
fn relate(steps: &mut [Step]) {
    let outcomes =
        |step: &Step| HashSet::<_>::from_iter(step.written_buffers().map(String::from).chain(step.writes.clone()));
    let (mut writers, mut cleared) = (HashMap::new(), HashSet::new());
    steps.iter().flat_map(outcomes).for_each(|name| *writers.entry(name).or_insert(0) += 1);
    for step in steps {
        step.is_seed = outcomes(step).iter().any(|name| writers[name] > 1);
        let depth = step.pass.draw().and_then(|draw| draw.depth.clone());
        step.clears_depth = depth.is_some_and(|depth| cleared.insert(depth));
    }
}

fn buffers(sketch: &Sketch, steps: &[Step]) -> Named<Buffer> {
    let mut buffers = Named::default();
    for block in steps.iter().flat_map(Step::buffers) {
        let buffer = buffers.find_or_push(&block.name, || Buffer {
            name: block.name.clone(),
            size: 0,
            stride: 0,
            elements: sketch.buffers.get(&block.name).cloned().unwrap_or_else(|| Formula::Width.times(Formula::Height)),
            origin: sketch.places.get(&block.name).cloned(),
        });
        (buffer.size, buffer.stride) = (buffer.size.max(block.size), buffer.stride.max(block.runtime_stride));
    }
    buffers
}

//! Binds by name: samplers to inputs and targets, images and blocks to what passes share.

use std::collections::HashSet;

use shaderc_core::reflect::{Access, BlockKind, SampleType, Scalar, Texture, ViewDimension};
use shaderc_core::{Diagnostic, Location, Program};
use wgpu::{TextureFormat, TextureSampleType};

use super::{Buffer, Plan, Step, Surface, base_name, parameter};
use crate::fault::{Fault, Result, nearest};
use crate::sketch::{Blend, Content, Feed, Format, Formula, Generated, Geometry, Input, Pass, Sketch, Target, Work};

pub(crate) fn link(mut sketch: Sketch, programs: Vec<Program>, warnings: &mut Vec<Diagnostic>) -> Result<Plan> {
    let passes = std::mem::take(&mut sketch.passes);
    let mut steps: Vec<Step> = passes.into_iter().zip(programs).map(|(pass, program)| step(pass, program)).collect();
    let mut surfaces = surfaces(&sketch.targets, &steps)?;
    for step in &mut steps {
        bind_textures(step, &sketch, &mut surfaces, warnings)?;
    }
    relate(&mut steps);

    let first_image = surfaces.iter().find(|surface| surface.is_stored && surface.shape == ViewDimension::D2);
    let plan = Plan {
        screen: sketch.screen.take().or(first_image.map(|surface| surface.name.clone())),
        name: std::mem::take(&mut sketch.name),
        buffers: buffers(&sketch, &steps),
        parameters: parameter::collect(&steps, &sketch.hints),
        camera: sketch.camera,
        steps,
        surfaces,
    };
    if let Some(screen) = &plan.screen {
        find(&plan.surfaces, screen).map_err(|fault| fault.at(sketch.places.get("screen").cloned()))?;
    }
    check_formulas(&plan, &sketch)?;
    warnings.extend(unmatched_names(&plan, &sketch).map(Fault::into_warning));
    Ok(plan)
}

fn step(pass: Pass, program: Program) -> Step {
    let stores = |texture: &&Texture| texture.used && texture.storage.is_some_and(|image| image.access != Access::Read);
    let stored = program.reflection.textures.iter().filter(stores).map(|texture| &texture.name);
    let writes = pass.draw().into_iter().flat_map(|draw| draw.targets()).chain(stored).cloned().collect();
    Step { pass, program, inputs: Vec::new(), writes, feedback: Vec::new(), clears_depth: false, is_seed: false }
}

/// The declared targets, and one for each storage image that has none.
fn surfaces(targets: &[Target], steps: &[Step]) -> Result<Vec<Surface>> {
    let mut targets = targets.to_vec();
    let mut stored = HashSet::new();
    for step in steps {
        for texture in step.program.reflection.textures.iter().filter(|texture| texture.used) {
            let Some(image) = texture.storage else { continue };
            let fault = |message: String| Fault::new(message).at(step.place(&texture.declaration));
            let format = Format::named(image.format)
                .ok_or_else(|| fault(format!("images of the format {} are not supported", image.format)))?;
            let index = targets.iter().position(|target| target.name == texture.name).unwrap_or_else(|| {
                targets.push(Target::new(&texture.name));
                targets.len() - 1
            });
            let target = &mut targets[index];
            target.shape.get_or_insert(texture.dimension);
            let agreed = *target.format.get_or_insert(format);
            if agreed != format {
                return Err(fault(format!(
                    "`{}` is {} here, but {} elsewhere",
                    target.name,
                    format.name(),
                    agreed.name()
                )));
            }
            stored.insert(&texture.name);
        }
    }
    let surface = |target: Target| Surface {
        shape: target.shape.unwrap_or(ViewDimension::D2),
        format: target.format.unwrap_or_else(|| drawn_format(&target.name, steps)),
        is_drawn: steps
            .iter()
            .filter_map(|step| step.pass.draw())
            .any(|draw| draw.targets().any(|name| *name == target.name)),
        is_stored: stored.contains(&target.name),
        has_mipmaps: false,
        has_feedback: false,
        name: target.name,
        size: target.size,
        origin: target.origin,
    };
    Ok(targets.into_iter().map(surface).collect())
}

/// 32 bits of the type that is written, unless a pass blends, which not every adapter can do in 32 bits.
fn drawn_format(name: &str, steps: &[Step]) -> Format {
    let mut format = Format::RGBA32F;
    for (step, draw) in steps.iter().filter_map(|step| Some((step, step.pass.draw()?))) {
        let Some(location) = draw.outputs.iter().position(|output| output == name) else { continue };
        match step.output_at(location) {
            Some(Scalar::Int) => format = Format(TextureFormat::Rgba32Sint),
            Some(Scalar::Uint) => format = Format(TextureFormat::Rgba32Uint),
            _ if draw.blend != Blend::None => format = Format::RGBA16F,
            _ => {}
        }
    }
    format
}

fn bind_textures(
    step: &mut Step,
    sketch: &Sketch,
    surfaces: &mut [Surface],
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    for texture in &step.program.reflection.textures {
        let named = step.pass.inputs.get(&texture.name).or(sketch.inputs.get(&texture.name));
        let mut input = match named.filter(|_| texture.storage.is_none()) {
            Some(input) => input.clone(),
            None if find(surfaces, &texture.name).is_ok() => Input::target(&texture.name),
            None => {
                warnings.extend(likely_misspelt(texture, step, surfaces));
                Input::generated(Generated::TestPattern)
            }
        };
        let place = input.origin.clone().or_else(|| step.place(&texture.declaration));
        let is_plain = (texture.dimension, texture.sample_type) == (ViewDimension::D2, SampleType::Float);
        if matches!(input.content, Content::Keyboard { .. }) && !is_plain {
            return Err(Fault::new(format!("the keyboard needs a sampler2D, not a {}", texture.ty)).at(place));
        }
        if let Content::Target(name) = &mut input.content {
            if texture.sample_type == SampleType::Depth && find(surfaces, &Target::depth_name(name)).is_ok() {
                *name = Target::depth_name(name);
            }
            let surface = &mut surfaces[find(surfaces, name).map_err(|fault| fault.at(place.clone()))?];
            if texture.used {
                check_fit(texture, surface).map_err(|fault| fault.at(place))?;
            }
            if texture.used && texture.storage.is_none() {
                surface.has_mipmaps |= input.sampling.mipmaps.is_some() && sample_type(surface) == SampleType::Float;
                if step.writes.contains(name) && !step.feedback.contains(name) {
                    surface.has_feedback = true;
                    step.feedback.push(name.clone());
                }
            }
        }
        step.inputs.push(input);
    }

    // `vec2 photoResolution` is the size of `sampler2D photo`.
    let reflection = &step.program.reflection;
    for name in reflection.uniforms.iter().map(base_name) {
        let is_sampler = |stem: &&str| reflection.textures.iter().any(|texture| texture.name == *stem);
        if let Some(sampler) = name.strip_suffix("Resolution").filter(is_sampler) {
            step.pass.feeds.entry(name.into()).or_insert_with(|| Feed::TextureSize(sampler.into()));
        }
    }
    Ok(())
}

fn find(surfaces: &[Surface], name: &str) -> Result<usize> {
    surfaces
        .iter()
        .position(|surface| surface.name == name)
        .ok_or_else(|| Fault::new(format!("there is no pass or target named `{name}`")).suggest(name, names(surfaces)))
}

fn names(surfaces: &[Surface]) -> impl Iterator<Item = &str> {
    surfaces.iter().map(|surface| surface.name.as_str()).filter(|name| !name.starts_with(Sketch::SCREEN))
}

fn likely_misspelt(texture: &Texture, step: &Step, surfaces: &[Surface]) -> Option<Diagnostic> {
    let (meant, _) = nearest(&texture.name, names(surfaces)).filter(|&(meant, edits)| edits <= meant.len() / 3)?;
    let fault = Fault::new(format!("no pass is named `{}`, so this reads the test pattern", texture.name));
    texture.used.then(|| fault.at(step.place(&texture.declaration)).suggest(&texture.name, [meant]).into_warning())
}

fn sample_type(surface: &Surface) -> SampleType {
    match surface.format.0.sample_type(None, None) {
        Some(TextureSampleType::Sint) => SampleType::Sint,
        Some(TextureSampleType::Uint) => SampleType::Uint,
        Some(TextureSampleType::Depth) => SampleType::Depth,
        Some(TextureSampleType::Float { .. }) | None => SampleType::Float,
    }
}

fn check_fit(texture: &Texture, surface: &Surface) -> Result<()> {
    let holds = sample_type(surface);
    let types_fit =
        holds == texture.sample_type || (holds, texture.sample_type) == (SampleType::Depth, SampleType::Float);
    if types_fit && texture.dimension == surface.shape && !texture.multisampled {
        return Ok(());
    }
    let shape = match surface.shape {
        ViewDimension::D2 => "a flat target",
        ViewDimension::D3 => "a volume",
        ViewDimension::Cube => "a cube map",
        ViewDimension::D2Array | ViewDimension::CubeArray => "an array",
    };
    Err(Fault::new(format!(
        "a {} cannot be bound to `{}`, {shape} of {}",
        texture.ty,
        surface.name,
        surface.format.name()
    )))
}

/// Works out what depends on the order and the company of the steps.
fn relate(steps: &mut [Step]) {
    let outcomes = |step: &Step| -> Vec<String> {
        let blocks = step.program.reflection.blocks.iter();
        let stored = blocks.filter(|block| block.used && block.kind == BlockKind::Storage && !block.read_only);
        stored.map(|block| &block.name).chain(&step.writes).cloned().collect()
    };
    let outcomes: Vec<_> = steps.iter().map(outcomes).collect();
    let mut cleared = HashSet::new();
    for (index, step) in steps.iter_mut().enumerate() {
        let mut others = outcomes.iter().enumerate().filter(|&(other, _)| other != index).flat_map(|(_, names)| names);
        step.is_seed = others.any(|name| outcomes[index].contains(name));
        let depth = step.pass.draw().and_then(|draw| draw.depth.clone());
        step.clears_depth = depth.is_some_and(|depth| cleared.insert(depth));
    }
}

fn buffers(sketch: &Sketch, steps: &[Step]) -> Vec<Buffer> {
    let mut buffers: Vec<Buffer> = Vec::new();
    let blocks = steps.iter().flat_map(|step| &step.program.reflection.blocks);
    for block in blocks.filter(|block| block.used && block.kind == BlockKind::Storage) {
        if let Some(buffer) = buffers.iter_mut().find(|buffer| buffer.name == block.name) {
            (buffer.size, buffer.stride) = (buffer.size.max(block.size), buffer.stride.max(block.runtime_stride));
            continue;
        }
        let elements =
            sketch.buffers.get(&block.name).cloned().unwrap_or_else(|| Formula::Width.times(Formula::Height));
        let origin = sketch.places.get(&block.name).cloned();
        buffers.push(Buffer {
            name: block.name.clone(),
            size: block.size,
            stride: block.runtime_stride,
            elements,
            origin,
        });
    }
    buffers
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

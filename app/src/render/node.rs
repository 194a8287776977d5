//! One step of a plan, ready to run.

use std::ops::Range;
use std::sync::Arc;

use glam::Mat4;
use shaderc_core::Stage;
use shaderc_core::reflect::SampleType;
use wgpu::TextureFormat;

use super::binding::{Bindings, Supply, twin};
use super::geometry::MeshBuffers;
use super::op::{Drawing, Groups, Op};
use super::order::{Blueprint, Order, Pipelines, Shelf};
use super::pipeline::Pipeline;
use super::report::Reporter;
use super::{Gpu, Host, Job, Run, Store};
use crate::fault::{Fault, Result};
use crate::files::digest;
use crate::plan::{Plan, Step, base_name};
use crate::sketch::{Blend, Content, Draw, Filter, Generated, Geometry, Schedule, Work};

/// A drawing with more vertices is not cut into bands, each of which would have to process them all.
const FEW_VERTICES: u32 = 1 << 15;
/// In pixels, and in workgroups.
const SAMPLE_SIDE: u32 = 16;
const SAMPLE_WORKGROUPS: u32 = 2;

/// What a step needs from files.
#[derive(Clone)]
pub(crate) struct Media {
    /// For each texture in its reflection.
    pub textures: Vec<(Supply, TextureFormat)>,
    /// `None` also if its mesh could not be read.
    pub mesh: Option<MeshBuffers>,
}

pub(crate) struct Node {
    pub media: Media,
    pub reporter: Reporter,
    pub(super) pipelines: Pipelines,
    /// A digest of all that the constant pipeline is made from.
    pub recipe: u64,
    /// The same for the live one, and so without the numbers.
    pub shape: u64,
    bindings: Bindings,
    members: Vec<Member>,
    /// Every run in a frame has its own share of it.
    uniforms: wgpu::Buffer,
}

/// A uniform that is used.
struct Member {
    /// Into the reflection's uniforms.
    uniform: usize,
    /// Into the plan's parameters.
    parameter: usize,
    /// The bytes of its block within a run's share.
    block: Range<usize>,
}

/// What all steps of a frame share.
pub(crate) struct Frame<'a> {
    pub gpu: &'a Gpu,
    pub plan: &'a Plan,
    pub host: &'a dyn Host,
    pub store: &'a mut Store,
    pub job: Job,
    /// The index of the step that is being added to the job.
    pub step: usize,
    /// Only a few pixels and workgroups of each step are run.
    pub is_sample: bool,
}

impl Frame<'_> {
    fn push(&mut self, op: Op) {
        self.job.push(self.step, op);
    }

    /// Fills a lens's own copy of a target or a buffer.
    fn copy(&mut self, original: &str, copy: &str) {
        let targets = self.front(original).zip(self.front(copy)).map(|(from, to)| Op::Copy { from, to });
        let buffers = self.store.buffer(original).cloned().zip(self.store.buffer(copy).cloned());
        targets.into_iter().chain(buffers.map(|(from, to)| Op::CopyBuffer { from, to })).for_each(|op| self.push(op));
    }

    /// The part of a target of `size` that a step draws.
    fn window(&self, step: &Step, size: [u32; 2]) -> [Range<u32>; 2] {
        let is_traced = step.lens.as_ref().is_some_and(|lens| !lens.question.paints());
        [0, 1].map(|axis| {
            let (start, length) = match (is_traced, self.is_sample) {
                (true, _) => (self.host.aim().pixel[axis], 1),
                (false, true) => (size[axis].saturating_sub(SAMPLE_SIDE) / 2, SAMPLE_SIDE),
                (false, false) => (0, size[axis]),
            };
            start.min(size[axis])..start.saturating_add(length).min(size[axis])
        })
    }

    fn front(&self, target: &str) -> Option<Arc<super::Texture>> {
        Some(Arc::clone(&self.store.target(target)?.front))
    }
}

impl Node {
    /// Its pipelines are taken from the shelf, or ordered there.
    pub(super) fn new(gpu: &Gpu, plan: &Arc<Plan>, index: usize, media: Media, shelf: &mut Shelf) -> Result<Self> {
        let step = &plan.steps[index];
        let (reporter, bindings, layout) = gpu.scoped(|| {
            let reporter = Reporter::new(gpu, step);
            let bindings = Bindings::new(gpu, step, &media.textures, &reporter);
            let layout = bindings.pipeline_layout(gpu);
            (reporter, bindings, layout)
        })?;
        let (twin, unfiltered) = (twin(gpu, step), unfiltered(gpu, step, &media));
        let read = media.textures.iter().map(|(_, format)| *format);
        let written = step.writes.iter().filter_map(|name| Some(plan.surface(name)?.format.0));
        let (formats, numbers) = (Vec::from_iter(read.chain(written)), twin.map(|live| live.block.binding));
        let setting = digest(&(formats, numbers, &unfiltered, format!("{:?}", step.pass.work)));
        let recipe = digest(&(&step.program.wgsl, setting));
        let shape = twin.map_or(recipe, |live| digest(&(&live.wgsl, setting)));

        let blueprint = |is_live| {
            let (plan, layout, unfiltered) = (Arc::clone(plan), layout.clone(), unfiltered.clone());
            Blueprint { plan, step: index, is_live, layout, unfiltered }
        };
        let pipelines = Pipelines {
            is_retuned: shelf.has(shape) && !shelf.has(recipe),
            constant: shelf.order(recipe, || blueprint(false)),
            live: twin.map(|_| shelf.order(shape, || blueprint(true))),
        };
        let (uniforms, members) = (uniform_buffer(gpu, bindings.uniform_stride), members(plan, step, &bindings));
        Ok(Self { media, reporter, pipelines, recipe, shape, bindings, members, uniforms })
    }

    /// A copy that has only this pipeline.
    pub(super) fn understudy(&self, gpu: &Gpu, plan: &Arc<Plan>, index: usize, order: &Order) -> Result<Self> {
        let pipelines = Pipelines { constant: order.clone(), live: None, is_retuned: false };
        Ok(Self { pipelines, ..Self::new(gpu, plan, index, self.media.clone(), &mut Shelf::default())? })
    }

    pub(crate) fn forget_bind_groups(&mut self) {
        self.bindings.forget();
    }

    /// Adds its work to the job. Does nothing if the store lacks something that the step needs; the store has told why.
    pub(crate) fn run(&mut self, step: &Step, frame: &mut Frame) -> Result<()> {
        let Some(size) = size(step, frame) else { return Ok(()) };
        match step.pass.schedule {
            Schedule::EachFrame(iterations) => self.repeat(step, size, iterations, frame),
            Schedule::Once => {
                let digest = self.circumstances(step, size, frame);
                if frame.store.done.get(&step.pass.name) != Some(&digest) {
                    self.repeat(step, size, 1, frame)?;
                    frame.store.done.insert(step.pass.name.clone(), digest);
                    frame.job.firsts.push(step.pass.name.clone());
                }
                Ok(())
            }
        }
    }

    fn repeat(&mut self, step: &Step, size: [u32; 3], iterations: u32, frame: &mut Frame) -> Result<()> {
        let Some(pipeline) = self.pipelines.best().cloned() else { return Ok(()) };
        let canvas = step.pass.draw().and_then(|draw| frame.store.target(draw.targets().next()?));
        let layers = canvas.map_or(1, |target| target.front.size()[2]);
        self.write_uniforms(step, size, [iterations, layers], frame)?;
        step.copies.iter().for_each(|original| frame.copy(original, &step.own_name(original)));
        self.reporter.begin(frame.gpu, step, frame.host.aim(), size).into_iter().for_each(|op| frame.push(op));

        for iteration in 0..iterations {
            for name in &step.feedback {
                if let Some(copy) = frame.store.turn(name).filter(|_| !replaces(step, name)) {
                    frame.push(copy);
                }
            }
            for layer in 0..layers {
                let groups = self.bindings.groups(frame.gpu, frame.store, &self.uniforms, iteration * layers + layer);
                let Some(groups) = groups else { return Ok(()) };
                let op = match (&pipeline, step.pass.draw()) {
                    (Pipeline::Render(pipeline), Some(draw)) => {
                        Op::Draw(self.drawing(pipeline, groups, step, draw, [size[0], size[1], layer], frame).into())
                    }
                    (Pipeline::Compute(pipeline), _) => Op::Dispatch {
                        pipeline: pipeline.clone(),
                        groups,
                        workgroups: workgroups(frame.gpu, step, size)?
                            .map(|count| if frame.is_sample { count.min(SAMPLE_WORKGROUPS) } else { count }),
                    },
                    (Pipeline::Render(_), None) => continue,
                };
                frame.push(op);
            }
            for name in &step.writes {
                if let Some(texture) = frame.front(name).filter(|texture| texture.has_mipmaps()) {
                    frame.push(Op::Mipmaps(texture));
                }
            }
        }
        Ok(())
    }

    /// A pass that runs once runs again when this changes. For one that seeds a simulation only its code counts, as
    /// running it again would undo all that has happened since.
    fn circumstances(&self, step: &Step, size: [u32; 3], frame: &Frame) -> u64 {
        if step.is_seed {
            return digest(&step.program.wgsl);
        }
        let parameters = self.members.iter().map(|member| &frame.plan.parameters[member.parameter]);
        let values = parameters.flat_map(|parameter| frame.host.tweaked(parameter).unwrap_or(&parameter.default));
        let written = step.writes.iter().filter_map(|name| Some(&frame.store.target(name)?.front.description.format));
        let pictures = self.media.textures.iter().filter_map(|(supply, _)| match supply {
            Supply::Fixed(picture) => Some(&picture.raw),
            Supply::Front(_) | Supply::Back(_) => None,
        });
        let values: Vec<u64> = values.map(|value| value.to_bits()).collect();
        digest(&(&step.program.wgsl, size, values, Vec::from_iter(written), Vec::from_iter(pictures)))
    }

    fn write_uniforms(
        &mut self,
        step: &Step,
        size: [u32; 3],
        [iterations, layers]: [u32; 2],
        frame: &Frame,
    ) -> Result<()> {
        let stride = self.bindings.uniform_stride;
        let length = stride * u64::from(iterations) * u64::from(layers);
        if length == 0 {
            return Ok(());
        }
        if length > self.uniforms.size() {
            self.uniforms = frame.gpu.scoped(|| uniform_buffer(frame.gpu, length))?;
            self.bindings.forget();
        }

        let texture_size = |name: &str| self.texture_size(step, name, frame.store);
        let model = self.media.mesh.as_ref().map_or(Mat4::IDENTITY, |mesh| mesh.fit);
        let (mut bytes, mut fed) = (vec![0; length as usize], Vec::new());
        for (share, index) in bytes.chunks_exact_mut(stride as usize).zip(0..) {
            let run =
                Run { size, iteration: index / layers, layer: index % layers, model, texture_size: &texture_size };
            for member in &self.members {
                let parameter = &frame.plan.parameters[member.parameter];
                let values = match (frame.host.tweaked(parameter), step.pass.feeds.get(&parameter.name)) {
                    (Some(values), _) => values,
                    (None, None) => &parameter.default,
                    (None, Some(feed)) => {
                        fed.clear();
                        frame.host.feed(feed, &run, &mut fed);
                        &fed
                    }
                };
                step.program.reflection.uniforms[member.uniform].write(&mut share[member.block.clone()], values);
            }
        }
        frame.gpu.queue.write_buffer(&self.uniforms, 0, &bytes);
        Ok(())
    }

    fn texture_size(&self, step: &Step, name: &str, store: &Store) -> [u32; 3] {
        let found = step.textures().zip(&self.media.textures).find(|((texture, _), _)| texture.name == name);
        let size = found.and_then(|((_, input), (supply, _))| match &input.content {
            Content::Picture(picture) if picture.generated == Generated::Nothing => None,
            _ => Some(&supply.texture(store)?.description),
        });
        size.map_or([0; 3], |description| description.size_in_shader())
    }

    fn drawing(
        &self,
        pipeline: &wgpu::RenderPipeline,
        groups: Groups,
        step: &Step,
        draw: &Draw,
        [width, height, layer]: [u32; 3],
        frame: &Frame,
    ) -> Drawing {
        let instances = draw.instances.count(frame.host);
        let vertices = match &draw.geometry {
            Geometry::Cover => 3,
            Geometry::Vertices(count) => count.count(frame.host),
            Geometry::Mesh(_) => self.media.mesh.as_ref().map_or(0, |mesh| mesh.index_count),
        };
        let stores = step.written_buffers().next().is_some() || step.writes.len() > draw.targets().count();
        let is_cheap_to_repeat = !stores && vertices.saturating_mul(instances) <= FEW_VERTICES;
        let outputs = draw.outputs.iter().filter(|_| step.has_stage(Stage::Fragment));
        Drawing {
            pipeline: pipeline.clone(),
            groups,
            colors: outputs.map(|name| frame.front(name)).collect(),
            clear: draw.clear.map(|[r, g, b, a]| wgpu::Color { r, g, b, a }),
            depth: draw.depth.as_ref().and_then(|name| frame.front(name)),
            clears_depth: step.clears_depth,
            layer,
            size: [width, height],
            window: frame.window(step, [width, height]),
            mesh: self.media.mesh.clone(),
            vertices,
            instances,
            is_divisible: draw.geometry == Geometry::Cover || is_cheap_to_repeat,
        }
    }
}

/// Whether nothing that a target held is left once the step has run.
pub(super) fn replaces(step: &Step, target: &String) -> bool {
    step.pass.draw().is_some_and(|draw| {
        let covers = draw.clear.is_some() || (draw.geometry == Geometry::Cover && draw.blend == Blend::None);
        (covers && draw.outputs.contains(target)) || (step.clears_depth && draw.depth.as_ref() == Some(target))
    })
}

fn workgroups(gpu: &Gpu, step: &Step, size: [u32; 3]) -> Result<[u32; 3]> {
    let [x, y, z] = [0, 1, 2].map(|axis| size[axis].div_ceil(workgroup_size(step)[axis]));
    let limit = gpu.device.limits().max_compute_workgroups_per_dimension;
    if x.max(y).max(z) > limit {
        let message = format!("{x}x{y}x{z} workgroups are beyond this graphics adapter's limit of {limit} each way");
        return Err(Fault::new(message).hint("raise the shader's `local_size`"));
    }
    Ok([x, y, z])
}

fn workgroup_size(step: &Step) -> [u32; 3] {
    step.program.reflection.entry_points.iter().find_map(|entry| entry.workgroup_size).unwrap_or([1; 3])
}

/// The size of what a step draws, or its invocations.
fn size(step: &Step, frame: &Frame) -> Option<[u32; 3]> {
    let size_of = |name: &String| Some(frame.store.target(name)?.front.description.size_in_shader());
    let written = step.writes.iter().map(size_of).collect::<Option<Vec<_>>>()?;
    if let Work::Compute(Some(size)) = &step.pass.work {
        return Some(size.value(frame.host));
    }
    let elements = || {
        let block = step.buffers().find(|block| block.runtime_stride > 0)?;
        let buffer = frame.plan.buffers.find(&block.name)?;
        Some([buffer.elements.count(frame.host), 1, 1])
    };
    Some(written.first().copied().or_else(elements).unwrap_or_else(|| workgroup_size(step)))
}

/// The WGSL names of the textures that are to be filtered, but not by this adapter.
fn unfiltered(gpu: &Gpu, step: &Step, media: &Media) -> Vec<String> {
    let unfiltered = step.textures().zip(&media.textures).filter(|((texture, input), (_, format))| {
        let is_sampled = texture.used && texture.sampler_binding.is_some() && texture.sample_type == SampleType::Float;
        is_sampled && input.sampling.magnify == Filter::Linear && !gpu.can_filter(*format)
    });
    unfiltered.map(|((texture, _), _)| texture.mapped_name.clone()).collect()
}

fn members(plan: &Plan, step: &Step, bindings: &Bindings) -> Vec<Member> {
    let mut members = Vec::new();
    for (block, offset) in &bindings.uniform_blocks {
        // The elements of an array of blocks have one set of uniforms between them.
        let name = block.name.split('[').next();
        let range = *offset as usize..*offset as usize + block.size as usize;
        let uniforms = step.program.reflection.uniforms.iter().enumerate();
        members.extend(uniforms.filter(|(_, uniform)| uniform.used && name == Some(&uniform.block)).filter_map(
            |(index, uniform)| {
                let parameter = plan.parameters.index_of(base_name(uniform))?;
                Some(Member { uniform: index, parameter, block: range.clone() })
            },
        ));
    }
    members
}

fn uniform_buffer(gpu: &Gpu, size: u64) -> wgpu::Buffer {
    gpu.buffer(size, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST)
}

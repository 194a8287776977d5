//! One step of a plan, ready to run.

use std::sync::Arc;

use glam::Mat4;
use shadepad_sketch::error::Result;
use shadepad_sketch::files::digest;
use shadepad_sketch::model::{Content, Filter, Generated, Schedule};
use shadepad_sketch::plan::{Plan, Step, limits};
use shaderc_core::Stage;
use shaderc_core::reflect::SampleType;
use wgpu::TextureFormat;

use super::binding::{Bindings, TextureSource, live_variant};
use super::dispatch::Dispatch;
use super::drawing::Drawing;
use super::frame::Frame;
use super::frame_values::Run;
use super::geometry::MeshBuffers;
use super::gpu::Gpu;
use super::op::Op;
use super::pipeline::Pipeline;
use super::pipeline_cache::{PendingPipeline, PipelineCache, PipelineDesc, Pipelines};
use super::report::Reporter;
use super::store::Store;
use super::streams::StreamSource;
use super::uniforms::Uniforms;

/// What a step needs from files.
#[derive(Clone)]
pub(crate) struct Media {
    /// For each texture in its reflection.
    pub textures: Vec<(TextureSource, TextureFormat)>,
    /// For each of them, the video or audio that fills it.
    pub stream_sources: Vec<Option<StreamSource>>,
    /// `None` also if its mesh could not be read.
    pub mesh: Option<MeshBuffers>,
}

impl Media {
    fn stream_source(&self, step: &Step, name: &str) -> Option<&StreamSource> {
        self.stream_sources[step.textures().position(|(texture, _)| texture.name == name)?].as_ref()
    }

    pub(super) fn texture_size(&self, step: &Step, name: &str, store: &Store) -> [u32; 3] {
        let found = step.textures().zip(&self.textures).find(|((texture, _), _)| texture.name == name);
        let size = found.and_then(|((_, input), (source, _))| match &input.content {
            Content::Image(image) if image.generated == Generated::Nothing => None,
            _ => Some(&source.texture(store)?.description),
        });
        size.map_or([0; 3], |description| description.size_in_shader())
    }
}

pub(crate) struct Node {
    pub media: Media,
    pub reporter: Reporter,
    pub(super) pipelines: Pipelines,
    /// A digest of all that the constant pipeline is made from.
    pub constant_key: u64,
    /// The same for the live one, and so without the numbers.
    pub live_key: u64,
    bindings: Bindings,
    uniforms: Uniforms,
}

impl Node {
    /// Its pipelines are taken from the shelf, or ordered there.
    pub(super) fn new(
        gpu: &Gpu,
        plan: &Arc<Plan>,
        index: usize,
        media: Media,
        cache: &mut PipelineCache,
    ) -> Result<Self> {
        let step = &plan.steps[index];
        let (reporter, bindings, layout) = gpu.scoped(|| {
            let reporter = Reporter::new(gpu, step);
            let bindings = Bindings::new(gpu, step, &media.textures, &reporter);
            let layout = bindings.pipeline_layout(gpu);
            (reporter, bindings, layout)
        })?;
        let (live_variant, unfiltered) = (live_variant(gpu, step), unfiltered(gpu, step, &media));
        let read = media.textures.iter().map(|(_, format)| *format);
        let written = step.writes.iter().filter_map(|name| Some(plan.target(name)?.format.0));
        let (formats, numbers) = (Vec::from_iter(read.chain(written)), live_variant.map(|live| live.block.binding));
        let setting = digest(&(formats, numbers, &unfiltered, format!("{:?}", step.pass.work)));
        let constant_key = digest(&(&step.program.wgsl, setting));
        let live_key = live_variant.map_or(constant_key, |live| digest(&(&live.wgsl, setting)));

        let desc = |is_live| {
            let (plan, layout, unfiltered) = (Arc::clone(plan), layout.clone(), unfiltered.clone());
            PipelineDesc { plan, step: index, is_live, layout, unfiltered }
        };
        let pipelines = Pipelines {
            is_retuned: cache.has(live_key) && !cache.has(constant_key),
            constant: cache.request(constant_key, || desc(false)),
            live: live_variant.map(|_| cache.request(live_key, || desc(true))),
        };
        let uniforms = Uniforms::new(gpu, plan, step, &bindings);
        Ok(Self { media, reporter, pipelines, constant_key, live_key, bindings, uniforms })
    }

    /// A copy that has only this pipeline.
    pub(super) fn with_only(
        &self,
        gpu: &Gpu,
        plan: &Arc<Plan>,
        index: usize,
        pending: &PendingPipeline,
    ) -> Result<Self> {
        let pipelines = Pipelines { constant: pending.clone(), live: None, is_retuned: false };
        Ok(Self { pipelines, ..Self::new(gpu, plan, index, self.media.clone(), &mut PipelineCache::default())? })
    }

    pub(crate) fn forget_bind_groups(&mut self) {
        self.bindings.forget();
    }

    /// Adds its work to the job. Does nothing if the store lacks something that the step needs; the store has told why.
    pub(crate) fn run(&mut self, step: &Step, frame: &mut Frame) -> Result<()> {
        let Some(size) = frame.size(step) else { return Ok(()) };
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
        limits::check_runs(iterations, layers)?;
        let [iterations, layers] = if frame.is_sample { [1, 1] } else { [iterations, layers] };
        if self.uniforms.make_room(frame.gpu, iterations * layers)? {
            self.bindings.forget();
        }
        let texture_size = |name: &str| self.media.texture_size(step, name, frame.store);
        let stream_source = |name: &str| self.media.stream_source(step, name);
        let model = self.media.mesh.as_ref().map_or(Mat4::IDENTITY, |mesh| mesh.fit);
        let run = |index| Run {
            size,
            iteration: index / layers,
            layer: index % layers,
            model,
            texture_size: &texture_size,
            stream_source: &stream_source,
        };
        self.uniforms.write(step, frame, (0..iterations * layers).map(run));
        step.copies.iter().for_each(|original| frame.copy(original, &step.own_name(original)));
        self.reporter.begin(frame.gpu, step, frame.host.aim(), size).into_iter().for_each(|op| frame.push(op));

        for iteration in 0..iterations {
            for name in &step.feedback {
                if let Some(copy) = frame.store.turn(name).filter(|_| !step.replaces(name)) {
                    frame.push(copy);
                }
            }
            for layer in 0..layers {
                let groups =
                    self.bindings.groups(frame.gpu, frame.store, &self.uniforms.buffer, iteration * layers + layer);
                let Some(groups) = groups else { return Ok(()) };
                let op = match (&pipeline, step.pass.draw()) {
                    (Pipeline::Render(pipeline), Some(draw)) => {
                        let (mesh, place) = (self.media.mesh.as_ref(), [size[0], size[1], layer]);
                        Op::Draw(Drawing::new((pipeline, groups), (step, draw), mesh, place, frame)?.into())
                    }
                    (Pipeline::Compute(pipeline), _) => Op::Dispatch(Dispatch {
                        pipeline: pipeline.clone(),
                        groups,
                        workgroups: frame.workgroups(step, size)?,
                        workgroup_operations: step.most_operations(Stage::Compute)
                            * f64::from(step.workgroup_size().iter().product::<u32>()),
                        offsets: self.bindings.dispatch_offsets.clone(),
                    }),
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
        let controls = self.uniforms.controls(frame.plan);
        let values = controls.flat_map(|control| frame.host.tweaked(control).unwrap_or(&control.default));
        let written = step.writes.iter().filter_map(|name| Some(&frame.store.target(name)?.front.description.format));
        let images = self.media.textures.iter().filter_map(|(source, _)| match source {
            TextureSource::Fixed(image) => Some(&image.raw),
            TextureSource::Front(_) | TextureSource::Back(_) => None,
        });
        let values: Vec<u64> = values.map(|value| value.to_bits()).collect();
        digest(&(&step.program.wgsl, size, values, Vec::from_iter(written), Vec::from_iter(images)))
    }
}

/// The WGSL names of the textures that are to be filtered, but not by this adapter.
fn unfiltered(gpu: &Gpu, step: &Step, media: &Media) -> Vec<String> {
    let unfiltered = step.textures().zip(&media.textures).filter(|((texture, input), (_, format))| {
        let is_sampled = texture.used && texture.sampler_binding.is_some() && texture.sample_type == SampleType::Float;
        is_sampled && input.sampling.magnify == Filter::Linear && !gpu.can_filter(*format)
    });
    unfiltered.map(|((texture, _), _)| texture.mapped_name.clone()).collect()
}

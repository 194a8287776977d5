//! One pass of a plan on the GPU: its media, bindings and pipelines. It records the pass's work for each frame.

use std::sync::Arc;

use glam::Mat4;
use shadepad_sketch::error::Result;
use shadepad_sketch::files::digest;
use shadepad_sketch::model::{Content, Filter, Generated, Schedule};
use shadepad_sketch::plan::{LinkedPass, Plan, limits};
use shaderc_core::Stage;
use shaderc_core::reflect::SampleType;
use wgpu::TextureFormat;

use super::binding::{Bindings, TextureSource, live_variant};
use super::dispatch::Dispatch;
use super::drawing::Drawing;
use super::frame::Frame;
use super::frame_values::PassRun;
use super::geometry::MeshBuffers;
use super::gpu::Gpu;
use super::job::Job;
use super::op::Op;
use super::pipeline::Pipeline;
use super::pipeline_cache::{PendingPipeline, PipelineCache, PipelineDesc, Pipelines, Variant};
use super::report::Reporter;
use super::store::{Store, Target};
use super::streams::StreamSource;
use super::uniforms::Uniforms;

/// The textures and the mesh that a pass reads.
#[derive(Clone, Default)]
pub(crate) struct Media {
    /// The source and the format of each texture in the pass's reflection.
    pub textures: Vec<(TextureSource, TextureFormat)>,
    /// For each of those textures, the video or audio that fills it, if any.
    pub stream_sources: Vec<Option<StreamSource>>,
    /// `None` also if the pass's mesh could not be read.
    pub mesh: Option<MeshBuffers>,
    /// The values for a [`Feed::Harmonics`](shadepad_sketch::model::Feed::Harmonics), if the pass uses one.
    pub harmonics: Vec<f32>,
}

impl Media {
    fn stream_source(&self, pass: &LinkedPass, name: &str) -> Option<&StreamSource> {
        self.stream_sources[pass.textures().position(|(texture, _)| texture.name == name)?].as_ref()
    }

    /// The bytes of each image and mesh, with a key that is the same in all graphs that share it.
    pub(super) fn sizes(&self) -> impl Iterator<Item = (u64, u64)> {
        let images = self.textures.iter().filter_map(|(source, _)| match source {
            TextureSource::Fixed(image) => Some((digest(&image.raw), image.description.bytes())),
            TextureSource::Front(_) | TextureSource::Back(_) => None,
        });
        let buffers = self.mesh.iter().flat_map(|mesh| [&mesh.vertices, &mesh.indices]);
        images.chain(buffers.map(|buffer| (digest(buffer), buffer.size())))
    }

    pub(super) fn texture_size(&self, pass: &LinkedPass, name: &str, store: &Store) -> [u32; 3] {
        let found = pass.textures().zip(&self.textures).find(|((texture, _), _)| texture.name == name);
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
    /// A digest of all that the live pipeline is made from. Its code has no number literals.
    pub live_key: u64,
    /// A digest of all that decides the pass's result, but for the frame's input and the contents of what it reads.
    pub content_key: u64,
    bindings: Bindings,
    uniforms: Uniforms,
    /// A digest of the live pipeline's numbers.
    numbers_key: u64,
}

impl Node {
    /// The node's pipelines are taken from the cache, or requested from it.
    pub(super) fn new(
        gpu: &Gpu,
        plan: &Arc<Plan>,
        index: usize,
        media: Media,
        cache: &mut PipelineCache,
    ) -> Result<Self> {
        let pass = &plan.all_passes[index];
        let (reporter, bindings, layout) = gpu.with_error_scope(|| {
            let reporter = Reporter::new(gpu, pass);
            let bindings = Bindings::new(gpu, pass, &media.textures, &reporter);
            let layout = bindings.pipeline_layout(gpu);
            (reporter, bindings, layout)
        })?;
        let (live_variant, unfiltered) = (live_variant(gpu, pass), unfiltered(gpu, pass, &media));
        let read = media.textures.iter().map(|(_, format)| *format);
        let written = pass.writes.iter().filter_map(|name| Some(plan.target(name)?.format.0));
        let (formats, numbers) = (Vec::from_iter(read.chain(written)), live_variant.map(|live| live.block.binding));
        let setting = digest(&(formats, numbers, &unfiltered, format!("{:?}", pass.desc.work)));
        let key = |variant: Variant| digest(&(variant.wgsl(&pass.program), setting));
        // With its instruments inlined at every call, a long shader can take a driver minutes and gigabytes.
        let stays_quick = pass.program.quick.is_some() && pass.desc.options.question.is_some();
        let constant = if stays_quick { Variant::Quick } else { Variant::Constant };
        let constant_key = key(constant);
        let live_key = live_variant.map_or(constant_key, |_| key(Variant::Live));

        let desc = |variant| {
            let (plan, layout, unfiltered) = (Arc::clone(plan), layout.clone(), unfiltered.clone());
            PipelineDesc { plan, pass: index, variant, layout, unfiltered }
        };
        let pipelines = Pipelines {
            has_edited_numbers: cache.has(live_key) && !cache.has(constant_key),
            constant: cache.request(constant_key, || desc(constant)),
            quick: (pass.program.quick.is_some() && !stays_quick)
                .then(|| cache.request(key(Variant::Quick), || desc(Variant::Quick))),
            live: live_variant.map(|_| cache.request(live_key, || desc(Variant::Live))),
        };
        let uniforms = Uniforms::new(gpu, plan, pass, &bindings);
        let numbers_key = live_variant.map_or(0, |live| digest(&&live.numbers[..]));
        let defaults = uniforms.controls(plan).flat_map(|control| &control.default).map(|number| number.to_bits());
        let content_key =
            digest(&(constant_key, settings_of(plan, pass), Vec::from_iter(defaults), Vec::from_iter(media.sizes())));
        Ok(Self { media, reporter, pipelines, live_key, content_key, bindings, uniforms, numbers_key })
    }

    /// A copy that has only this pipeline.
    pub(super) fn with_only(
        &self,
        gpu: &Gpu,
        plan: &Arc<Plan>,
        index: usize,
        pending: &PendingPipeline,
    ) -> Result<Self> {
        let pipelines = Pipelines { constant: pending.clone(), quick: None, live: None, has_edited_numbers: false };
        Ok(Self { pipelines, ..Self::new(gpu, plan, index, self.media.clone(), &mut PipelineCache::default())? })
    }

    pub(super) fn set_numbers(&mut self, gpu: &Gpu, numbers: &[u8]) {
        let key = digest(&numbers);
        if let Some(buffer) = &self.bindings.numbers
            && std::mem::replace(&mut self.numbers_key, key) != key
        {
            gpu.queue.write_buffer(buffer, 0, numbers);
        }
    }

    pub(crate) fn clear_bind_groups(&mut self) {
        self.bindings.clear_cache();
    }

    /// Adds the pass's work to the job. A pass whose targets the store could not allocate is skipped, as the store has
    /// reported that.
    pub(super) fn record(&mut self, pass: &LinkedPass, frame: &mut Frame, job: &mut Job) -> Result<()> {
        let Some(size) = frame.size(pass) else { return Ok(()) };
        match pass.desc.schedule {
            Schedule::EachFrame(iterations) => {
                let (Some(weight), Some(draw)) = (frame.inputs.cross_fade(pass), pass.desc.draw()) else {
                    return self.record_runs(pass, size, iterations, frame, job);
                };
                for name in &draw.outputs {
                    if let Some((target, fade)) = frame.store.cross_fade(frame.gpu, name)? {
                        job.push(Op::Copy { from: Arc::clone(target), to: Arc::clone(&fade.under) });
                    }
                }
                self.record_runs(pass, size, iterations, frame, job)?;
                for name in &draw.outputs {
                    if let Some((target, fade)) = frame.store.cross_fade(frame.gpu, name)? {
                        job.push(Op::Copy { from: Arc::clone(target), to: Arc::clone(&fade.over) });
                        job.push(Op::Blit { blit: fade.mix.with_weight(weight), to: Arc::clone(target) });
                        job.push(Op::Mipmaps(Arc::clone(target)));
                    }
                }
                Ok(())
            }
            Schedule::Once => {
                let digest = self.digest_of_inputs(pass, size, frame);
                if frame.store.once_digests.get(&pass.desc.name) != Some(&digest) {
                    self.record_runs(pass, size, 1, frame, job)?;
                    frame.store.once_digests.insert(pass.desc.name.clone(), digest);
                    job.once_passes.push(pass.desc.name.clone());
                }
                Ok(())
            }
        }
    }

    /// A pass runs once for each iteration and each layer of its target.
    fn record_runs(
        &mut self,
        pass: &LinkedPass,
        size: [u32; 3],
        iterations: u32,
        frame: &mut Frame,
        job: &mut Job,
    ) -> Result<()> {
        let Some(pipeline) = self.pipelines.best().cloned() else { return Ok(()) };
        let canvas = pass.desc.draw().and_then(|draw| frame.store.target(draw.targets().next()?));
        let layers = canvas.map_or(1, |target| target.front.size()[2]);
        limits::check_runs(iterations, layers)?;
        let [iterations, layers] = if frame.is_sample { [1, 1] } else { [iterations, layers] };
        if self.uniforms.make_room(frame.gpu, iterations * layers)? {
            self.bindings.clear_cache();
        }
        let texture_size = |name: &str| self.media.texture_size(pass, name, frame.store);
        let stream_source = |name: &str| self.media.stream_source(pass, name);
        let model = self.media.mesh.as_ref().map_or(Mat4::IDENTITY, |mesh| mesh.model);
        let run = |index| PassRun {
            size,
            iteration: index / layers,
            layer: index % layers,
            model,
            harmonics: &self.media.harmonics,
            texture_size: &texture_size,
            stream_source: &stream_source,
        };
        self.uniforms.write(pass, frame, (0..iterations * layers).map(run));
        // A debug view works on its own copies of the targets and buffers that it writes.
        for original in &pass.copies {
            let copy = pass.copy_name(original);
            if let Some((from, to)) = frame.front(original).zip(frame.front(&copy)) {
                job.push(Op::Copy { from, to });
            }
            if let Some((from, to)) = frame.store.buffer(original).zip(frame.store.buffer(&copy)) {
                job.push(Op::CopyBuffer { from: from.clone(), to: to.clone() });
            }
        }
        if let Some((buffer, from)) = self.reporter.begin(frame.gpu, pass, frame.inputs.aim(), size) {
            job.push(Op::Clear { buffer, from });
        }

        for iteration in 0..iterations {
            for name in &pass.feedback {
                // A pass that does not replace every texel draws on top of the last frame.
                if let Some(Target { front, back: Some(back), .. }) = frame.store.swap(name)
                    && !pass.replaces(name)
                {
                    job.push(Op::Copy { from: Arc::clone(back), to: Arc::clone(front) });
                }
            }
            let atomic_images = self.bindings.atomic_images(frame.gpu, frame.store)?;
            for image in &atomic_images {
                job.push(Op::LoadAtomics(image.clone()));
            }
            for layer in 0..layers {
                let groups =
                    self.bindings.groups(frame.gpu, frame.store, &self.uniforms.buffer, iteration * layers + layer);
                let Some(groups) = groups else { return Ok(()) };
                let op = match (&pipeline, pass.desc.draw()) {
                    (Pipeline::Render(pipeline), Some(draw)) => {
                        let (mesh, place) = (self.media.mesh.as_ref(), [size[0], size[1], layer]);
                        Op::Draw(Drawing::new((pipeline, groups), (pass, draw), mesh, place, frame)?.into())
                    }
                    (Pipeline::Compute(pipeline), _) => Op::Dispatch(Dispatch {
                        pipeline: pipeline.clone(),
                        groups,
                        workgroups: frame.workgroups(pass, size)?,
                        workgroup_operations: pass.most_operations(Stage::Compute)
                            * f64::from(pass.workgroup_size().iter().product::<u32>()),
                        offsets: self.bindings.dispatch_offsets.clone(),
                    }),
                    (Pipeline::Render(_), None) => continue,
                };
                job.push(op);
            }
            for image in atomic_images {
                job.push(Op::StoreAtomics(image));
            }
            for name in &pass.writes {
                if let Some(texture) = frame.front(name).filter(|texture| texture.has_mipmaps()) {
                    job.push(Op::Mipmaps(texture));
                }
            }
        }
        Ok(())
    }

    /// A pass that runs once runs again when this digest changes. If the pass seeds a simulation only its code counts,
    /// as running it again would undo all that has happened since.
    fn digest_of_inputs(&self, pass: &LinkedPass, size: [u32; 3], frame: &Frame) -> u64 {
        if pass.shares_outputs {
            return digest(&(&pass.program.wgsl, &pass.writes));
        }
        let controls = self.uniforms.controls(frame.plan);
        let values = controls.flat_map(|control| frame.inputs.tweaked(control).unwrap_or(&control.default));
        let values = Vec::from_iter(values.map(|value| value.to_bits()));
        let sources =
            Vec::from_iter(frame.plan.once_passes_read_by(pass).map(|name| frame.store.once_digests.get(name)));
        digest(&(self.content_key, self.numbers_key, size, values, sources))
    }
}

/// What the manifest or the dialect says of a pass. It is text, as these types hold floats and so cannot be hashed.
fn settings_of(plan: &Plan, pass: &LinkedPass) -> String {
    let inputs =
        Vec::from_iter(pass.textures().filter(|(it, _)| it.used).map(|(_, input)| (&input.content, input.sampling)));
    let targets =
        Vec::from_iter(pass.writes.iter().filter_map(|name| plan.target(name)).map(|it| (&it.size, it.has_mipmaps)));
    let buffers = Vec::from_iter(pass.buffers().filter_map(|block| Some(&plan.buffers.get(&block.name)?.elements)));
    format!("{:?}", (pass.desc.schedule, Vec::from_iter(pass.feeds()), inputs, targets, buffers))
}

/// The WGSL names of the textures that need linear filtering which this adapter cannot do.
fn unfiltered(gpu: &Gpu, pass: &LinkedPass, media: &Media) -> Vec<String> {
    let unfiltered = pass.textures().zip(&media.textures).filter(|((texture, input), (_, format))| {
        let is_sampled = texture.used && texture.sampler_binding.is_some() && texture.sample_type == SampleType::Float;
        is_sampled && input.sampling.magnify == Filter::Linear && !gpu.can_filter(*format)
    });
    unfiltered.map(|((texture, _), _)| texture.mapped_name.clone()).collect()
}

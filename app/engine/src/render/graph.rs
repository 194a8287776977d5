//! A plan with its pictures and meshes, and the orders for its pipelines.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{Files, digest};
use shadepad_sketch::model::{Content, Format, Generated, Geometry, Image, Input, Stream, Work};
use shadepad_sketch::plan::{Plan, Step};
use shaderc_core::Diagnostic;
use shaderc_core::reflect::{self, ViewDimension};
use wgpu::TextureFormat;

use super::binding::TextureSource;
use super::cache::Cache;
use super::encoder::Encoder;
use super::frame::Frame;
use super::frame_values::FrameValues;
use super::geometry::MeshBuffers;
use super::gpu::Gpu;
use super::images::Loader;
use super::job::Job;
use super::node::{Media, Node};
use super::output::visible_layer;
use super::pipeline_cache::PendingPipeline;
use super::report::Reports;
use super::store::Store;
use super::streams::{StreamSource, StreamTexture};
use super::texture::{Description, Texture};
use crate::audio::Clip;
use crate::media::MeshData;

pub struct Graph {
    pub plan: Arc<Plan>,
    /// Whether any stock picture is missing.
    pub has_stand_ins: bool,
    /// From a file.
    pub soundtrack: Option<Arc<Clip>>,
    /// That of the sound shader, until a player takes it.
    pub sound: Option<Box<Self>>,
    /// For each step; `None` for a sound shader.
    nodes: Vec<Option<Node>>,
    live: Live,
}

/// The textures that are filled for each frame.
#[derive(Default)]
struct Live {
    /// By their number of rows.
    keyboards: HashMap<u32, Arc<Texture>>,
    stream_textures: Vec<StreamTexture>,
}

impl Graph {
    /// A picture or mesh that cannot be used adds an error to `diagnostics`, and the graph runs without it.
    pub fn new(
        gpu: &Gpu,
        plan: Plan,
        files: &mut Files,
        cache: &mut Cache,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        cache.advance();
        let loader = &mut Loader { gpu, cache, files, diagnostics, stand_ins: Vec::new() };
        let sound = plan.sound().map(|sound| Self::load(sound, loader)).transpose()?;
        Ok(Self { sound: sound.map(Box::new), ..Self::load(plan, loader)? })
    }

    fn load(plan: Plan, loader: &mut Loader) -> Result<Self> {
        let mut live = Live::default();
        let media = plan.steps.iter().map(|step| load_media(&plan, step, loader, &mut live));
        let media = media.collect::<Result<Vec<_>>>()?;
        let hint = "it is the soundtrack, which `--audio` or the values file names";
        let soundtrack =
            plan.soundtrack.as_ref().and_then(|file| loader.clip(file).map_err(|it| loader.report(it.hint(hint))).ok());
        let has_stand_ins = !loader.stand_ins.is_empty();
        loader.diagnostics.extend(stand_in_notice(std::mem::take(&mut loader.stand_ins)));

        let plan = Arc::new(plan);
        let node = |((index, step), media): ((usize, &Step), Media)| {
            let node = (!matches!(step.pass.work, Work::Sound))
                .then(|| Node::new(loader.gpu, &plan, index, media, &mut loader.cache.pipelines));
            node.transpose().map_err(|error| error.at(step.origin()))
        };
        let nodes = plan.steps.iter().enumerate().zip(media).map(node).collect::<Result<_>>()?;
        Ok(Self { plan, has_stand_ins, soundtrack, sound: None, nodes, live })
    }

    /// Its own and those of its sound, each with its graph and the index of its step.
    fn all_nodes(&self) -> impl Iterator<Item = (&Self, usize, &Node)> {
        self.sound.as_deref().into_iter().chain([self]).flat_map(|graph| {
            graph.nodes.iter().enumerate().filter_map(move |(step, node)| Some((graph, step, node.as_ref()?)))
        })
    }

    /// The pipelines that have to be made before it can be played.
    pub(crate) fn awaited(&self) -> Vec<PendingPipeline> {
        self.all_nodes().filter_map(|(.., node)| node.pipelines.awaited()).cloned().collect()
    }

    /// Why it cannot be played, though it awaits nothing.
    pub fn error(&self) -> Option<Error> {
        self.all_nodes().find_map(|(.., node)| node.pipelines.error()).cloned()
    }

    /// The pipelines that nobody has begun to make, each with its graph and the index of its step.
    pub(crate) fn unbegun(&self) -> impl Iterator<Item = (&Self, usize, &PendingPipeline)> {
        self.all_nodes()
            .flat_map(|(graph, step, node)| node.pipelines.unbegun().map(move |pending| (graph, step, pending)))
    }

    /// A graph that runs only one step, with this pipeline.
    pub(crate) fn warm_up_graph(&self, gpu: &Gpu, step: usize, pending: &PendingPipeline) -> Option<Self> {
        let mut nodes = Vec::from_iter(self.nodes.iter().map(|_| None));
        nodes[step] = self.nodes[step].as_ref()?.with_only(gpu, &self.plan, step, pending).ok();
        let (plan, live) = (Arc::clone(&self.plan), Live::default());
        Some(Self { plan, has_stand_ins: false, soundtrack: None, sound: None, nodes, live })
    }

    /// Whether their code differs at most in numbers.
    pub fn differs_only_in_numbers_from(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|graph| graph.nodes.iter().flatten().map(|node| node.live_key));
        own.eq(others)
    }

    /// Of its code and its pictures.
    pub fn digest(&self) -> u64 {
        digest(&(
            Vec::from_iter(self.nodes.iter().flatten().map(|node| node.constant_key)),
            Vec::from_iter(self.media_sizes()),
        ))
    }

    pub(crate) fn stream_sources(&self) -> impl Iterator<Item = &StreamSource> {
        self.live.stream_textures.iter().map(|stream_texture| &stream_texture.stream_source)
    }

    /// Fits the store to the plan, before a frame. What cannot be had gives an error.
    pub(super) fn prepare(
        &mut self,
        gpu: &Gpu,
        store: &mut Store,
        host: &dyn FrameValues,
        encoder: &mut Encoder,
    ) -> Vec<Error> {
        for (index, texture) in self.live.stream_textures.iter_mut().enumerate() {
            if let Some(texels) = host.stream_texels(index) {
                texture.fill(gpu, Arc::clone(texels), encoder);
            }
        }
        let mut errors = Vec::new();
        if store.prepare(gpu, &self.plan, host, encoder, &mut errors) {
            self.release_store();
        }
        errors
    }

    /// Writes down a frame, whose job must be finished or abandoned before the next is. A pass that cannot run adds a
    /// error, and the others go on.
    /// With `is_sample`, only a few pixels of each pass are drawn.
    pub(super) fn record(
        &mut self,
        gpu: &Gpu,
        store: &mut Store,
        host: &dyn FrameValues,
        is_sample: bool,
        errors: &mut Vec<Error>,
    ) -> Job {
        for (&rows, texture) in &self.live.keyboards {
            texture.upload(gpu, &host.keyboard()[..256 * rows as usize]);
        }
        let mut frame = Frame { gpu, plan: &self.plan, host, store, job: Job::default(), step: 0, is_sample };
        for (index, step) in self.plan.order().map(|index| (index, &self.plan.steps[index])) {
            let Some(node) = self.nodes[index].as_mut().filter(|_| !is_sample || step.debug_view.is_none()) else {
                continue;
            };
            if !host.runs(step.debug_view.as_ref().map_or(&step.pass.name, |debug_view| &debug_view.pass)) {
                continue;
            }
            frame.step = index;
            errors.extend(node.run(step, &mut frame).err().map(|error| error.at(step.origin())));
        }
        frame.job
    }

    /// Never waits. New copies are asked for only if the store `is_whole`, and so no frame is under way.
    pub fn poll_reports(&mut self, gpu: &Gpu, is_whole: bool) -> Reports {
        let (mut reports, mut encoder) = (Reports::default(), None);
        for (step, node) in self.plan.steps.iter().enumerate().zip(&mut self.nodes) {
            node.iter_mut()
                .for_each(|node| node.reporter.poll(gpu, step, is_whole.then_some(&mut encoder), &mut reports));
        }
        if let Some(encoder) = encoder {
            encoder.submit();
        }
        reports
    }

    /// Gives loops that have run out their budget again.
    pub(crate) fn reset_loop_budgets(&self, gpu: &Gpu) {
        self.nodes.iter().flatten().for_each(|node| node.reporter.reset_budget(gpu));
    }

    /// A digest of each pass that has a loop which may be endless, leaving its numbers aside.
    pub(crate) fn budgeted_passes(&self) -> impl Iterator<Item = u64> {
        let nodes = self.nodes[..self.plan.passes().len()].iter().flatten();
        nodes.filter(|node| node.reporter.has_budget()).map(|node| node.live_key)
    }

    /// Lets go of all that it has bound of a store.
    pub(crate) fn release_store(&mut self) {
        self.nodes.iter_mut().flatten().for_each(Node::forget_bind_groups);
    }

    /// The bytes of each picture and mesh, with a key that is the same wherever one is shared.
    pub fn media_sizes(&self) -> impl Iterator<Item = (u64, u64)> {
        self.nodes.iter().flatten().flat_map(|Node { media, .. }| {
            let images = media.textures.iter().filter_map(|(source, _)| match source {
                TextureSource::Fixed(image) => Some((digest(&image.raw), image.description.bytes())),
                TextureSource::Front(_) | TextureSource::Back(_) => None,
            });
            let buffers = media.mesh.iter().flat_map(|mesh| [&mesh.vertices, &mesh.indices]);
            images.chain(buffers.map(|buffer| (digest(buffer), buffer.size())))
        })
    }

    pub fn screen<'a>(&self, store: &'a Store) -> Result<&'a Texture> {
        let target = self.plan.screen.as_ref().and_then(|name| store.target(name));
        let screen = target.map(|target| &*target.front).ok_or_else(|| {
            Error::new(format!("`{}` has no picture to show", self.plan.name))
                .hint("a sketch shows what its last pass draws, or else its first flat storage image")
        })?;
        visible_layer(screen).map(|_| screen)
    }

    /// What a step's texture is bound to, both by their index.
    pub fn texture<'a>(&'a self, store: &'a Store, step: usize, texture: usize) -> Option<&'a Texture> {
        self.nodes.get(step)?.as_ref()?.media.textures.get(texture)?.0.texture(store)
    }

    pub fn reads_keyboard(&self) -> bool {
        !self.live.keyboards.is_empty()
    }
}

fn load_media(plan: &Plan, step: &Step, loader: &mut Loader, live: &mut Live) -> Result<Media> {
    let source = |(texture, input): (&reflect::Texture, &Input)| {
        let fixed = match &input.content {
            Content::Target(name) => {
                let is_feedback = texture.storage.is_none() && step.feedback.contains(name);
                let source =
                    if is_feedback { TextureSource::Back(name.clone()) } else { TextureSource::Front(name.clone()) };
                return Ok((source, plan.target(name).map_or(Format::RGBA32F, |desc| desc.format).0));
            }
            Content::Image(image) => {
                let animation = loader.animation(image, texture);
                animation
                    .and_then(|stream| stream_texture(&stream, input, loader, &mut live.stream_textures))
                    .map_or_else(|| loader.load(image, input, texture), Ok)?
            }
            Content::Keyboard { rows } => keyboard(loader.gpu, &mut live.keyboards, *rows)?,
            Content::Stream(stream) => {
                let nothing = Image { generated: Generated::Nothing, ..Image::default() };
                stream_texture(stream, input, loader, &mut live.stream_textures)
                    .map_or_else(|| loader.load(&nothing, input, texture), Ok)?
            }
        };
        let format = fixed.description.format;
        Ok((TextureSource::Fixed(fixed), format))
    };
    let textures: Vec<_> = step.textures().map(source).collect::<Result<_>>()?;
    let stream_source = |(source, _): &(TextureSource, _)| {
        let TextureSource::Fixed(texture) = source else { return None };
        live.stream_textures
            .iter()
            .find(|stream_texture| Arc::ptr_eq(&stream_texture.texture, texture))
            .map(|stream_texture| stream_texture.stream_source.clone())
    };
    let stream_sources = textures.iter().map(stream_source).collect();

    let mesh = step.pass.draw().and_then(|draw| {
        let Geometry::Mesh(mesh) = &draw.geometry else { return None };
        let load = |files: &mut Files| MeshBuffers::new(loader.gpu, &MeshData::load(mesh, files)?);
        let loaded = loader.cache.meshes.derive(mesh, loader.files, load);
        loaded.map_err(|error| loader.diagnostics.push(error.at(step.pass.origin.clone()).into())).ok()
    });
    Ok(Media { textures, stream_sources, mesh })
}

/// `None` for one whose file cannot be used, which is reported.
fn stream_texture(
    stream: &Stream,
    input: &Input,
    loader: &mut Loader,
    stream_textures: &mut Vec<StreamTexture>,
) -> Option<Arc<Texture>> {
    let has_mipmaps = input.sampling.mipmaps.is_some() && matches!(stream, Stream::Video { .. });
    let is_it =
        |stream_texture: &StreamTexture| (&stream_texture.stream, stream_texture.has_mipmaps) == (stream, has_mipmaps);
    if !stream_textures.iter().any(is_it) {
        stream_textures.push(
            StreamTexture::new(stream, has_mipmaps, loader)
                .map_err(|error| loader.report(error.at(input.origin.clone())))
                .ok()?,
        );
    }
    stream_textures
        .iter()
        .find(|stream_texture| is_it(stream_texture))
        .map(|stream_texture| Arc::clone(&stream_texture.texture))
}

fn keyboard(gpu: &Gpu, keyboards: &mut HashMap<u32, Arc<Texture>>, rows: u32) -> Result<Arc<Texture>> {
    let description = Description::new([256, rows, 1], ViewDimension::D2, TextureFormat::R8Unorm);
    Ok(Arc::clone(match keyboards.entry(rows) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(place) => place.insert(Arc::new(Texture::new(gpu, description)?)),
    }))
}

fn stand_in_notice(mut samplers: Vec<String>) -> Option<Diagnostic> {
    samplers.sort();
    samplers.dedup();
    let notice = Error::new(format!("generated pictures stand in for the stock media of {}", samplers.join(", ")));
    (!samplers.is_empty()).then(|| notice.hint("give the folder that holds them with `--media DIR`").into_warning())
}

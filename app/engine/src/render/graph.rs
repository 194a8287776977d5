//! The render graph: a plan together with its loaded media, its bindings and its pipelines.

use std::sync::Arc;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{Files, digest};
use shadepad_sketch::plan::{LinkedPass, Plan};
use shaderc_core::Diagnostic;

use super::cache::Cache;
use super::encoder::Encoder;
use super::frame::Frame;
use super::frame_values::FrameValues;
use super::gpu::Gpu;
use super::job::Job;
use super::loader::{DynamicTextures, Loader};
use super::node::{Media, Node};
use super::output::visible_layer;
use super::pipeline_cache::PendingPipeline;
use super::report::Reports;
use super::store::Store;
use super::streams::StreamSource;
use super::texture::Texture;
use crate::audio::Clip;

pub struct Graph {
    pub plan: Arc<Plan>,
    /// Whether generated images stand in for missing stock media.
    pub has_stand_ins: bool,
    /// The soundtrack, if it comes from a file.
    pub soundtrack: Option<Arc<Clip>>,
    /// The sound shader's own graph, until a player takes it.
    pub sound: Option<Box<Self>>,
    /// For each pass; `None` for a sound shader.
    nodes: Vec<Option<Node>>,
    dynamic: DynamicTextures,
}

impl Graph {
    /// An image or a mesh that cannot be used adds an error to `diagnostics`, and the graph runs without it.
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
        let mut dynamic = DynamicTextures::default();
        let media = plan.all_passes.iter().map(|pass| loader.media(&plan, pass, &mut dynamic));
        let media = media.collect::<Result<Vec<_>>>()?;
        let hint = "it is the soundtrack, which `--audio` or the values file names";
        let soundtrack =
            plan.soundtrack.as_ref().and_then(|file| loader.clip(file).map_err(|it| loader.report(it.hint(hint))).ok());
        let has_stand_ins = !loader.stand_ins.is_empty();
        loader.diagnostics.extend(stand_in_notice(std::mem::take(&mut loader.stand_ins)));

        let plan = Arc::new(plan);
        let node = |((index, pass), media): ((usize, &LinkedPass), Media)| {
            let node =
                pass.is_in_frame().then(|| Node::new(loader.gpu, &plan, index, media, &mut loader.cache.pipelines));
            node.transpose().map_err(|error| error.at(pass.origin()))
        };
        let nodes = plan.all_passes.iter().enumerate().zip(media).map(node).collect::<Result<_>>()?;
        Ok(Self { plan, has_stand_ins, soundtrack, sound: None, nodes, dynamic })
    }

    /// The nodes of this graph and of the sound shader's, each with its graph and the index of its pass.
    fn all_nodes(&self) -> impl Iterator<Item = (&Self, usize, &Node)> {
        self.sound.as_deref().into_iter().chain([self]).flat_map(|graph| {
            graph.nodes.iter().enumerate().filter_map(move |(pass, node)| Some((graph, pass, node.as_ref()?)))
        })
    }

    /// The pipelines that have to be compiled before the graph can run.
    pub(crate) fn awaited(&self) -> Vec<PendingPipeline> {
        self.all_nodes().filter_map(|(.., node)| node.pipelines.awaited()).cloned().collect()
    }

    /// The live pipeline of each pass that has one, compiled or not, with its key in the cache.
    pub(crate) fn live_pipelines(&self) -> Vec<(u64, PendingPipeline)> {
        self.all_nodes().filter_map(|(.., node)| Some((node.live_key, node.pipelines.live.clone()?))).collect()
    }

    /// Whether a pass runs with its live pipeline, and so takes its numbers from [`Self::set_numbers`].
    pub(crate) fn is_live(&self, pass: usize) -> bool {
        self.nodes[pass].as_ref().is_some_and(|node| node.pipelines.runs_live())
    }

    /// Gives a pass the numbers of a program that has the same live variant as its own.
    pub(crate) fn set_numbers(&mut self, gpu: &Gpu, pass: usize, numbers: &[u8]) {
        if let Some(node) = &mut self.nodes[pass] {
            node.set_numbers(gpu, numbers);
        }
    }

    /// The driver's refusal of a pipeline, if the graph cannot run because of one.
    pub fn error(&self) -> Option<Error> {
        self.all_nodes().find_map(|(.., node)| node.pipelines.error()).cloned()
    }

    /// The pipelines whose compilation has not started, each with its graph and the index of its pass.
    pub(crate) fn unstarted(&self) -> impl Iterator<Item = (&Self, usize, &PendingPipeline)> {
        self.all_nodes()
            .flat_map(|(graph, pass, node)| node.pipelines.unstarted().map(move |pending| (graph, pass, pending)))
    }

    /// A graph that runs only one pass, with this pipeline.
    pub(crate) fn warm_up_graph(&self, gpu: &Gpu, pass: usize, pending: &PendingPipeline) -> Option<Self> {
        let mut nodes = Vec::from_iter(self.nodes.iter().map(|_| None));
        nodes[pass] = self.nodes[pass].as_ref()?.with_only(gpu, &self.plan, pass, pending).ok();
        let (plan, dynamic) = (Arc::clone(&self.plan), DynamicTextures::default());
        Some(Self { plan, has_stand_ins: false, soundtrack: None, sound: None, nodes, dynamic })
    }

    /// Whether the code of the two graphs differs at most in its number literals.
    pub fn differs_only_in_numbers_from(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|graph| graph.nodes.iter().flatten().map(|node| node.live_key));
        own.eq(others)
    }

    /// A digest of the graph's code, settings and media.
    pub fn digest(&self) -> u64 {
        digest(&Vec::from_iter(self.nodes.iter().flatten().map(|node| node.content_key)))
    }

    /// Like [`Self::digest`], for the passes that the simulation's state depends on.
    pub(crate) fn simulation_digest(&self) -> Option<u64> {
        let simulation = self.plan.simulation.as_ref()?;
        let passes =
            self.plan.passes().iter().zip(&self.nodes).filter(|(pass, _)| simulation.has_pass(&pass.desc.name));
        Some(digest(&Vec::from_iter(passes.filter_map(|(_, node)| Some(node.as_ref()?.content_key)))))
    }

    pub(crate) fn stream_sources(&self) -> impl Iterator<Item = &StreamSource> {
        self.dynamic.streams.iter().map(|texture| &texture.source)
    }

    /// Uploads the frame's audio and video, and fits the store to the plan. Returns the allocations that failed.
    pub(super) fn prepare(
        &mut self,
        gpu: &Gpu,
        store: &mut Store,
        inputs: &dyn FrameValues,
        encoder: &mut Encoder,
    ) -> Vec<Error> {
        for (index, texture) in self.dynamic.streams.iter_mut().enumerate() {
            if let Some(texels) = inputs.stream_texels(index) {
                texture.upload(gpu, Arc::clone(texels), encoder);
            }
        }
        let mut errors = Vec::new();
        if store.prepare(gpu, &self.plan, inputs, encoder, &mut errors) {
            self.release_store();
        }
        errors
    }

    /// Records a frame as a job, which must be finished or abandoned before the next is recorded. A pass that cannot
    /// run adds an error, and the others still run. With `is_sample`, only a few pixels of each pass are drawn.
    pub(super) fn record(
        &mut self,
        gpu: &Gpu,
        store: &mut Store,
        inputs: &dyn FrameValues,
        is_sample: bool,
        errors: &mut Vec<Error>,
    ) -> Job {
        for (&rows, texture) in &self.dynamic.keyboards {
            texture.upload(gpu, &inputs.keyboard()[..256 * rows as usize]);
        }
        let mut frame = Frame { gpu, plan: &self.plan, inputs, store, is_sample };
        let mut job = Job::default();
        for index in self.plan.order() {
            let pass = &self.plan.all_passes[index];
            let Some(node) = &mut self.nodes[index] else { continue };
            let name = pass.debug_view.as_ref().map_or(&pass.desc.name, |debug_view| &debug_view.pass);
            if !inputs.runs(name) || (is_sample && pass.debug_view.is_some()) {
                continue;
            }
            job.begin_pass(index);
            if let Err(error) = node.record(pass, &mut frame, &mut job) {
                errors.push(error.at(pass.origin()));
            }
        }
        job
    }

    /// Collects the reports that have arrived, without blocking. New ones are requested only if no frame is under way.
    pub fn poll_reports(&mut self, gpu: &Gpu, is_whole: bool) -> Reports {
        let (mut reports, mut encoder) = (Reports::default(), None);
        for (pass, node) in self.plan.all_passes.iter().enumerate().zip(&mut self.nodes) {
            if let Some(node) = node {
                node.reporter.poll(gpu, pass, is_whole.then_some(&mut encoder), &mut reports);
            }
        }
        if let Some(encoder) = encoder {
            encoder.submit();
        }
        reports
    }

    /// Restores the budget of loops that have run out.
    pub(crate) fn reset_loop_budgets(&self, gpu: &Gpu) {
        for node in self.nodes.iter().flatten() {
            node.reporter.reset_budget(gpu);
        }
    }

    /// For each pass with a loop that may be endless, a digest of its code without its number literals.
    pub(crate) fn budgeted_passes(&self) -> impl Iterator<Item = u64> {
        let nodes = self.nodes[..self.plan.passes().len()].iter().flatten();
        nodes.filter(|node| node.reporter.has_budget()).map(|node| node.live_key)
    }

    /// Drops the bind groups, which would keep a store's textures and buffers alive.
    pub(crate) fn release_store(&mut self) {
        for node in self.nodes.iter_mut().flatten() {
            node.clear_bind_groups();
        }
    }

    /// The bytes of each image and mesh, with a key that is the same in all graphs that share it.
    pub fn media_sizes(&self) -> impl Iterator<Item = (u64, u64)> {
        self.nodes.iter().flatten().flat_map(|node| node.media.sizes())
    }

    pub fn screen<'a>(&self, store: &'a Store) -> Result<&'a Texture> {
        let target = self.plan.screen.as_ref().and_then(|name| store.target(name));
        let screen = target.map(|target| &*target.front).ok_or_else(|| {
            Error::new(format!("`{}` has no image to show", self.plan.name))
                .hint("a sketch shows what its last pass draws, or else its first 2D storage image")
        })?;
        visible_layer(screen).map(|_| screen)
    }

    /// The texture that a pass's sampler or image is bound to. Both are given by index.
    pub fn texture<'a>(&'a self, store: &'a Store, pass: usize, texture: usize) -> Option<&'a Texture> {
        self.nodes.get(pass)?.as_ref()?.media.textures.get(texture)?.0.texture(store)
    }

    pub fn reads_keyboard(&self) -> bool {
        !self.dynamic.keyboards.is_empty()
    }
}

fn stand_in_notice(mut samplers: Vec<String>) -> Option<Diagnostic> {
    samplers.sort();
    samplers.dedup();
    let notice = Error::new(format!("generated images stand in for the stock media of {}", samplers.join(", ")));
    (!samplers.is_empty()).then(|| notice.hint("give the folder that holds them with `--media DIR`").into_warning())
}

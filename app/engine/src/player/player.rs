//! Evaluates what a frame's input implies, such as keyframes, audio levels and video frames, and has it drawn.

use std::ops::Range;
use std::sync::Arc;

use image::Rgba32FImage;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::project::Shape;
use shadepad_sketch::values::Values;

use super::clock::Clock;
use super::feeds::Feeds;
use super::idle::IdleDetector;
use super::input::FrameInput;
use super::length::Length;
use super::media_inputs::{FrameMedia, MediaInputs};
use super::synth::Synth;
use crate::audio::{Clip, Signal};
use crate::media::video::VideoInfo;
use crate::render::{self, FrameMode, Gpu, Graph, Purpose, Renderer, Reset, StreamSource, Texture};

pub struct Player {
    pub gpu: Gpu,
    /// The input of the next frame. It outlasts builds.
    pub input: FrameInput,
    pub renderer: Renderer,
    /// The values that modulated controls had in the latest frame.
    pub modulated: Values,
    media_inputs: MediaInputs,
    /// Present if the sketch has a sound shader.
    synth: Option<Synth>,
    idle: IdleDetector,
    /// The passes of the current graph that have a loop budget, by a digest of their code without its numbers.
    budgeted_passes: Vec<u64>,
}

impl Player {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            renderer: Renderer::new(gpu.clone()),
            gpu,
            input: FrameInput::default(),
            modulated: Values::default(),
            media_inputs: MediaInputs::default(),
            synth: None,
            idle: IdleDetector::default(),
            budgeted_passes: Vec::new(),
        }
    }

    /// Swaps in a new build and returns the old one. The input and the contents of render targets and buffers stay.
    pub(crate) fn install(&mut self, mut graph: Graph) -> Option<Graph> {
        let old = self.take_graph();
        let former = self.synth.take();
        self.synth = graph.sound.take().map(|sound| Synth::new(&self.gpu, *sound, self.input.date, former));
        self.idle = IdleDetector::new(&graph);
        self.budgeted_passes = graph.budgeted_passes().collect();
        self.renderer.replace_graph(Some(graph));
        old
    }

    /// Takes the build out, and abandons a frame that is under way.
    pub(crate) fn take_graph(&mut self) -> Option<Graph> {
        let mut graph = self.renderer.replace_graph(None)?;
        graph.sound = self.synth.as_mut().and_then(Synth::take_graph).map(Box::new);
        Some(graph)
    }

    /// Draws a few pixels of a build with the current input, and gives the build back unless a loop runs out of budget.
    /// That keeps an endless loop from replacing a running sketch. Code that is running already is not tried again.
    pub(crate) fn preflight(&self, graph: Graph) -> Result<Graph> {
        if self.graph().is_none() || graph.budgeted_passes().all(|pass| self.budgeted_passes.contains(&pass)) {
            return Ok(graph);
        }
        let mut trial = Self::new(self.gpu.clone());
        let plan = Arc::clone(&graph.plan);
        trial.install(graph);
        trial.input = self.input.clone();
        // The render targets are empty, so a simulation has to see its first frame.
        trial.input.clock.frame = 0;
        let (media, _) = trial.prepare(&plan, Purpose::Display);
        let reports = trial.renderer.draw_sample(&Feeds { input: &trial.input, media: &media, plan: &plan });
        match reports.ok().and_then(|reports| reports.runaway) {
            Some(runaway) => Err(runaway),
            None => trial.take_graph().ok_or_else(|| Error::new("no sketch is running")),
        }
    }

    /// A player of another build, which starts from the same state as this one's next frame in `mode`.
    pub(crate) fn fork(&self, graph: Graph, mode: FrameMode) -> Self {
        let mut fork = self.fork_state(mode);
        fork.idle = IdleDetector::new(&graph);
        fork.renderer.replace_graph(Some(graph));
        fork
    }

    /// The same, without a build.
    pub(crate) fn fork_state(&self, mode: FrameMode) -> Self {
        Self {
            renderer: self.renderer.fork(mode),
            media_inputs: self.media_inputs.fork(),
            ..Self::new(self.gpu.clone())
        }
    }

    /// Goes back to frame 0, with empty render targets and buffers. The controls keep their values.
    pub(crate) fn restart(&mut self) {
        self.input.clock = Clock { rate: self.input.clock.rate, ..Clock::default() };
        self.renderer.reset(Reset::ClearAll);
    }

    /// Submits the whole of the next frame, and returns its errors.
    pub fn draw(&mut self) -> Vec<Error> {
        let mut errors = self.begin(FrameMode::Next, Purpose::Output);
        while self.renderer.progress().is_some() {
            errors.extend(self.renderer.proceed(Renderer::OUTPUT_SLICE).err());
        }
        errors
    }

    /// Submits a whole frame, and calls `between_slices` if that takes several. It stops at the first error.
    pub(crate) fn draw_in_slices(
        &mut self,
        mode: FrameMode,
        between_slices: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        if let Some(error) = self.begin(mode, Purpose::Output).into_iter().next() {
            return Err(error);
        }
        while self.renderer.progress().is_some() {
            self.renderer.proceed(Renderer::OUTPUT_SLICE)?;
            between_slices()?;
        }
        Ok(())
    }

    /// Starts a frame, which uses up the input's presses and triggers. [`Renderer::proceed`] finishes a slow one.
    pub(crate) fn begin(&mut self, mode: FrameMode, purpose: Purpose) -> Vec<Error> {
        let Some(plan) = self.plan() else { return Vec::new() };
        let (media, mut errors) = self.prepare(&plan, purpose);
        errors.extend(self.renderer.begin(&Feeds { input: &self.input, media: &media, plan: &plan }, mode, purpose));
        self.idle.note_frame(&self.input);
        self.input.end_frame();
        errors
    }

    /// Like [`Self::begin`], with another input than the player's own.
    pub(crate) fn begin_with(&mut self, input: FrameInput, mode: FrameMode, purpose: Purpose) -> Vec<Error> {
        let own = std::mem::replace(&mut self.input, input);
        let errors = self.begin(mode, purpose);
        self.input = own;
        errors
    }

    /// Evaluates the keyframes and the modulation, and reads the audio and video.
    fn prepare(&mut self, plan: &Plan, purpose: Purpose) -> (FrameMedia, Vec<Error>) {
        self.input.controls.animate(plan, self.input.clock.time);
        let sources = Vec::from_iter(self.graph().into_iter().flat_map(Graph::stream_sources).cloned());
        let mut errors = Vec::new();
        let waits = purpose != Purpose::Display;
        let follows_audio = self.input.controls.follow_audio();
        if waits && self.input.controls.needs_audio(plan) {
            errors.extend(self.complete_soundtrack(0.0..self.input.clock.media_time() + 0.01).err());
        }
        let heard = self.heard();
        let mut controls = std::mem::take(&mut self.input.controls);
        let mut reader = self.media_inputs.reader(&self.input, heard, waits);
        let mut analyser = follows_audio.then(|| reader.main_analyser());
        let mut audio = |band, ago| analyser.as_mut().map_or(0.0, |analyser| analyser.amplitude(band, ago));
        self.modulated.clone_from(controls.modulate(plan, &mut audio));
        let media = reader.read(&sources, plan.uses_audio_level(), &mut errors);
        self.input.controls = controls;
        (media, errors)
    }

    pub fn graph(&self) -> Option<&Graph> {
        self.renderer.graph()
    }

    pub fn plan(&self) -> Option<Arc<Plan>> {
        self.graph().map(|graph| Arc::clone(&graph.plan))
    }

    /// The render target that the sketch shows, as the last complete frame left it.
    pub fn screen(&self) -> Result<&Texture> {
        self.renderer.screen()
    }

    /// Reads the last complete frame back, with its top row first. It waits for the GPU.
    pub fn read_frame(&self) -> Result<Rgba32FImage> {
        render::read_back(&self.gpu, self.screen()?, self.input.screen)
    }

    /// The width, height and layers of the render target that a pass draws to.
    pub fn size_of_pass(&self, name: &str) -> Option<[u32; 3]> {
        let plan = &self.graph()?.plan;
        let target = plan.target(plan.all_passes.iter().find(|pass| pass.desc.name == name)?.writes.first()?)?;
        Some(target.extent(&Feeds { input: &self.input, media: &FrameMedia::default(), plan }))
    }

    /// Whether time can pass without any change to what the sketch shows or plays.
    pub(crate) fn is_still(&self) -> bool {
        self.idle.is_still(&self.input) && self.soundtrack().is_none() && self.renderer.timer.is_none()
    }

    /// Whether a video had not yet decoded its frame when the latest frame was drawn.
    pub(crate) fn is_video_behind(&self) -> bool {
        self.media_inputs.is_behind()
    }

    /// An audio file, or else the sound shader's clip, which fills up as the shader runs and is replaced when its code
    /// or values change.
    pub fn soundtrack(&self) -> Option<Arc<Clip>> {
        self.graph()?.soundtrack.clone().or_else(|| Some(Arc::clone(&self.synth.as_ref()?.clip)))
    }

    /// The first video file that a shader reads.
    pub fn first_video(&self) -> Option<&VideoInfo> {
        self.graph()?.stream_sources().find_map(|source| match source {
            StreamSource::Video(video, _) if !video.is_gif() => Some(&**video),
            _ => None,
        })
    }

    /// The size of the first image file that a shader reads.
    pub fn photo_size(&self) -> Option<[u32; 2]> {
        self.graph()?.plan.passes().iter().enumerate().find_map(|(index, pass)| {
            self.flat_size(index, pass.textures().position(|(_, input)| input.content.is_image_file())?)
        })
    }

    /// The size of the first video, or else of the photo that a filter scales to its output.
    pub fn footage_size(&self) -> Option<[u32; 2]> {
        let photo = || self.flat_size(self.graph()?.plan.pass_that_scales_photo()?, 0);
        self.first_video().map(|video| video.size).or_else(photo)
    }

    /// The size of a pass's texture, unless that has layers.
    fn flat_size(&self, pass: usize, texture: usize) -> Option<[u32; 2]> {
        let [width, height, layers] = self.renderer.texture(pass, texture)?.size();
        (layers == 1).then_some([width, height])
    }

    /// The shape of a sketch that has none chosen. The frame holds all of a video or a filtered photo, and a filter
    /// that measures in pixels gets its resolution too.
    pub fn automatic_shape(&self) -> Shape {
        match self.footage_size() {
            Some(size) if self.plan().is_some_and(|plan| plan.has_pixel_filter()) => Shape::Fixed(size),
            Some(size) => Shape::Ratio(size),
            None => Shape::Automatic,
        }
    }

    /// What shaders and modulators hear: the microphone, or else the soundtrack.
    pub fn heard(&self) -> Option<Signal> {
        self.input.microphone.clone().map(Signal::Live).or_else(|| self.soundtrack().map(Signal::Clip))
    }

    pub fn length(&self) -> Length<'_> {
        let audio_file = self.graph().and_then(|graph| Some(graph.soundtrack.as_ref()?.seconds()));
        Length {
            timeline: &self.input.controls.timeline,
            audio_file,
            video: self.first_video().filter(|_| self.soundtrack().is_none()).map(VideoInfo::seconds),
            has_sound_shader: audio_file.is_none() && self.synth.is_some(),
            is_simulation: self.graph().is_some_and(|graph| graph.plan.simulation.is_some()),
        }
    }

    /// Runs a little more of the sound shader. Says whether there is more to do.
    pub fn synthesise(&mut self) -> Result<bool> {
        let time = self.input.clock.time;
        match self.updated_synth() {
            Some(synth) => synth.proceed(time),
            None => Ok(false),
        }
    }

    /// Waits until the sound shader has made these seconds, and returns the soundtrack.
    pub(crate) fn complete_soundtrack(&mut self, seconds: Range<f64>) -> Result<Option<Arc<Clip>>> {
        if let Some(synth) = self.updated_synth() {
            synth.complete(seconds)?;
        }
        Ok(self.soundtrack())
    }

    /// The synthesiser, with the current controls. An audio file takes its place.
    fn updated_synth(&mut self) -> Option<&mut Synth> {
        if self.graph()?.soundtrack.is_some() {
            return None;
        }
        let (synth, controls) = (self.synth.as_mut()?, &self.input.controls);
        let seconds = controls.timeline.length.unwrap_or(Length::OF_SOUND_SHADER);
        synth.set_controls(&controls.values, controls.timeline.tempo, seconds);
        Some(synth)
    }
}

//! Runs a sound shader ahead of the clock, a block of samples at a time, into a clip.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::digest;
use shadepad_sketch::model::SAMPLE_RATE;
use shadepad_sketch::timeline::{Tempo, Timeline};
use shadepad_sketch::values::Values;

use super::date::Date;
use super::feeds::Feeds;
use super::input::FrameInput;
use super::media_inputs::FrameMedia;
use crate::audio::Clip;
use crate::render::{Download, FrameMode, Gpu, Graph, Purpose, Renderer};

const MAX_SECONDS: f64 = 30.0 * 60.0;
/// What a sound shader may take of one frame of the window.
const SLICE: Duration = Duration::from_millis(10);

pub(super) struct Synth {
    pub clip: Arc<Clip>,
    gpu: Gpu,
    /// Each frame that this draws is one block of samples, and the frame number is the block's.
    renderer: Renderer,
    input: FrameInput,
    /// A digest of all that the clip is made from.
    clip_key: Option<u64>,
    download: Download,
    /// The block that is being drawn or read back, and the clip that it is for.
    pending: Option<(usize, Arc<Clip>)>,
    /// After an error no more blocks are drawn until the code or a value changes.
    has_failed: bool,
}

impl Synth {
    /// It keeps the clip of the `former` synthesiser for as long as that is made from the same code and values.
    pub(super) fn new(gpu: &Gpu, graph: Graph, date: Date, former: Option<Self>) -> Self {
        let mut renderer = Renderer::new(gpu.clone());
        renderer.replace_graph(Some(graph));
        let (clip, clip_key, input) = match former {
            Some(former) => (former.clip, former.clip_key, former.input),
            None => (Arc::new(Clip::unfilled(SAMPLE_RATE, 0)), None, FrameInput { date, ..FrameInput::default() }),
        };
        let download = Download::default();
        Self { clip, gpu: gpu.clone(), renderer, input, clip_key, download, pending: None, has_failed: false }
    }

    pub(super) fn take_graph(&mut self) -> Option<Graph> {
        self.renderer.replace_graph(None)
    }

    /// Starts a new clip if the code, the length, the tempo or a value that the shader reads has changed.
    pub(super) fn set_controls(&mut self, values: &Values, tempo: Tempo, seconds: f64) {
        let Some(graph) = self.renderer.graph() else { return };
        let used = graph.plan.controls.values().filter(|control| control.is_used);
        let numbers: Vec<u64> = used.flat_map(|control| values.get(control)).map(|it| it.to_bits()).collect();
        let frames = (seconds.min(MAX_SECONDS) * f64::from(SAMPLE_RATE)).round() as usize;
        let key = Some(digest(&(graph.digest(), numbers, frames, [tempo.bpm, tempo.first_beat].map(f64::to_bits))));
        if key != self.clip_key {
            self.clip_key = key;
            self.clip = Arc::new(Clip::unfilled(SAMPLE_RATE, frames));
            self.has_failed = false;
            self.input.controls.values = values.clone();
            self.input.controls.timeline = Timeline { tempo, ..Timeline::default() }.into();
        }
    }

    /// Waits for one slice at most. The blocks from `time` on come first. Says whether there is more to do.
    pub(super) fn proceed(&mut self, time: f64) -> Result<bool> {
        self.continue_block(SLICE)?;
        self.collect()?;
        let next = self.clip.gaps(time..f64::MAX).chain(self.clip.gaps(0.0..time)).next();
        if let Some(block) = next
            && self.pending.is_none()
            && !self.has_failed
        {
            self.begin_block(block)?;
        }
        Ok(self.pending.is_some())
    }

    /// Waits until the clip has these seconds.
    pub(super) fn complete(&mut self, seconds: Range<f64>) -> Result<()> {
        for block in Vec::from_iter(self.clip.gaps(seconds)) {
            self.finish_block()?;
            self.begin_block(block)?;
        }
        self.finish_block()
    }

    fn begin_block(&mut self, block: usize) -> Result<()> {
        let Some(plan) = self.renderer.graph().map(|graph| Arc::clone(&graph.plan)) else { return Ok(()) };
        self.input.clock.frame = block as u32;
        let feeds = Feeds { input: &self.input, media: &FrameMedia::default(), plan: &plan };
        if let Some(error) = self.renderer.begin(&feeds, FrameMode::Next, Purpose::Output).into_iter().next() {
            return Err(self.fail(error));
        }
        self.pending = Some((block, Arc::clone(&self.clip)));
        self.download_if_drawn()
    }

    fn continue_block(&mut self, budget: Duration) -> Result<()> {
        if self.renderer.progress().is_none() {
            return Ok(());
        }
        self.renderer.proceed(budget).map_err(|error| self.fail(error))?;
        self.download_if_drawn()
    }

    fn finish_block(&mut self) -> Result<()> {
        while self.pending.is_some() {
            self.continue_block(Renderer::OUTPUT_SLICE)?;
            self.renderer.await_reports()?;
            self.collect()?;
        }
        Ok(())
    }

    fn download_if_drawn(&mut self) -> Result<()> {
        if self.renderer.progress().is_none() {
            match self.renderer.screen() {
                Ok(samples) => self.download.request(&self.gpu, samples),
                Err(error) => return Err(self.fail(error)),
            }
        }
        Ok(())
    }

    /// Moves the pending block into its clip, if the block and its reports have arrived.
    fn collect(&mut self) -> Result<()> {
        if self.pending.is_none() || self.renderer.progress().is_some() {
            return Ok(());
        }
        let reports = self.renderer.poll_reports();
        if reports.is_waiting {
            return Ok(());
        }
        if let Some(error) = reports.runaway {
            return Err(self.fail(error));
        }
        if let Some(texels) = self.download.take(&self.gpu)
            && let Some((block, clip)) = self.pending.take()
        {
            clip.fill(block, texels.into_iter().map(|[left, right, ..]| [left, right]));
        }
        Ok(())
    }

    fn fail(&mut self, error: Error) -> Error {
        self.renderer.abandon();
        self.has_failed = true;
        self.pending = None;
        self.download = Download::default();
        error
    }
}

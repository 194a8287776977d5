//! Runs a sound shader, a block at a time, into a clip.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::digest;
use shadepad_sketch::model::SAMPLE_RATE;
use shadepad_sketch::timeline::{Tempo, Timeline};
use shadepad_sketch::values::Values;

use super::{FrameMode, Player};
use crate::audio::Clip;
use crate::render::{Download, Graph};

const LONGEST: f64 = 30.0 * 60.0;
/// What a sound shader may take of one frame of the window.
const SLICE: Duration = Duration::from_millis(10);

pub(super) struct Synth {
    pub clip: Arc<Clip>,
    player: Box<Player>,
    /// Of all that the clip is made from.
    recipe: Option<u64>,
    download: Download,
    /// The block that is on its way, and the clip that it is for.
    pending: Option<(usize, Arc<Clip>)>,
    /// After an error it rests, until something changes.
    has_failed: bool,
}

impl Synth {
    /// It goes on with the clip of the `former` if that is made from the same.
    pub(super) fn new(mut player: Player, graph: Graph, former: Option<Self>) -> Self {
        player.install(graph);
        if let Some(former) = &former {
            player.state.date = former.player.state.date;
        }
        let (clip, recipe) =
            former.map_or_else(|| (Arc::new(Clip::unfilled(SAMPLE_RATE, 0)), None), |it| (it.clip, it.recipe));
        Self { clip, player: player.into(), recipe, download: Download::default(), pending: None, has_failed: false }
    }

    pub(super) fn eject(&mut self) -> Option<Graph> {
        self.player.eject()
    }

    /// Starts a new clip if its code, its length, the tempo or the values that it reads have changed.
    pub(super) fn follow(&mut self, values: &Values, tempo: Tempo, seconds: f64) {
        let Some(graph) = self.player.graph() else { return };
        let used = graph.plan.controls.iter().filter(|control| control.is_used);
        let numbers: Vec<u64> = used.flat_map(|control| values.get(control)).map(|it| it.to_bits()).collect();
        let frames = (seconds.min(LONGEST) * f64::from(SAMPLE_RATE)).round() as usize;
        let recipe = Some(digest(&(graph.digest(), numbers, frames, tempo.bpm.to_bits())));
        if recipe != self.recipe {
            (self.recipe, self.clip, self.has_failed) = (recipe, Arc::new(Clip::unfilled(SAMPLE_RATE, frames)), false);
            self.player.state.values = values.clone();
            self.player.state.timeline = Timeline { tempo, ..Timeline::default() }.into();
        }
    }

    /// Waits for one slice at most. It begins with what is heard from `time` on, and says whether there is more to do.
    pub(super) fn proceed(&mut self, time: f64) -> Result<bool> {
        self.continue_block(SLICE)?;
        self.collect()?;
        let next = self.clip.gaps(time..f64::MAX).chain(self.clip.gaps(0.0..time)).next();
        if let Some(block) = next.filter(|_| self.pending.is_none() && !self.has_failed) {
            self.submit(block)?;
        }
        Ok(self.pending.is_some())
    }

    /// Waits until these seconds are there.
    pub(super) fn complete(&mut self, seconds: Range<f64>) -> Result<()> {
        for block in Vec::from_iter(self.clip.gaps(seconds)) {
            self.wait()?;
            self.submit(block)?;
        }
        self.wait()
    }

    fn wait(&mut self) -> Result<()> {
        while self.pending.is_some() {
            self.continue_block(Player::OUTPUT_SLICE)?;
            self.player.await_reports()?;
            self.collect()?;
        }
        Ok(())
    }

    fn submit(&mut self, block: usize) -> Result<()> {
        self.player.state.clock.frame = block as u32;
        if let Some(error) = self.player.begin_output(FrameMode::Next).into_iter().next() {
            return Err(self.fail(error));
        }
        self.pending = Some((block, Arc::clone(&self.clip)));
        self.download_if_drawn()
    }

    fn continue_block(&mut self, budget: Duration) -> Result<()> {
        if self.player.progress().is_none() {
            return Ok(());
        }
        self.player.proceed(budget).map_err(|error| self.fail(error))?;
        self.download_if_drawn()
    }

    fn download_if_drawn(&mut self) -> Result<()> {
        if self.player.progress().is_none() {
            match self.player.screen() {
                Ok(samples) => self.download.request(&self.player.gpu, samples),
                Err(error) => return Err(self.fail(error)),
            }
        }
        Ok(())
    }

    fn fail(&mut self, error: Error) -> Error {
        self.player.abandon();
        (self.has_failed, self.pending, self.download) = (true, None, Download::default());
        error
    }

    fn collect(&mut self) -> Result<()> {
        if self.player.progress().is_some() {
            return Ok(());
        }
        let reports = self.player.poll_reports();
        if let Some(error) = reports.runaway.filter(|_| self.pending.is_some() && !reports.is_waiting) {
            return Err(self.fail(error));
        }
        if let Some(texels) = (!reports.is_waiting).then(|| self.download.take(&self.player.gpu)).flatten()
            && let Some((block, clip)) = self.pending.take()
        {
            clip.fill(block, texels.into_iter().map(|[left, right, ..]| [left, right]));
        }
        Ok(())
    }
}

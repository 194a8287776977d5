//! Draws variants of one frame, at the lowest resolution that looks like the real one, and reads them back.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use image::Rgba32FImage;
use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::{Error, Result, first_error};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::values::Values;

use super::frame_reader::{FrameReader, View};
use super::pixels::{Pixels, area, scaled};
use super::snapshot::{REFERENCE_SIZE, Snapshot, reference_of};
use super::variant::{Variant, VariantCompiler};
use crate::build::Usage;
use crate::player::{FrameInput, Loaded};
use crate::render::{self, Cache, FrameMode, Graph, Region, Renderer, Texture};

/// A larger frame is averaged down to about so many pixels before it is read back.
pub(super) const MAX_READ_PIXELS: u32 = 320 * 180;
/// A lower resolution looks like the real one if the two differ by less than `LIKENESS` at this size.
const COARSE: [u32; 2] = [8, 4];
const LIKENESS: f64 = 0.05;
/// The lowest resolution that is tried has about so many pixels.
const FEWEST_PIXELS: u32 = 48 * 27;

pub struct Explorer {
    /// Setting this makes the work in progress fail soon.
    pub is_cancelled: Arc<AtomicBool>,
    sketch: Loaded,
    /// The plan and the input of the frame that is explored.
    plan: Arc<Plan>,
    input: FrameInput,
    /// The playing sketch's plan, of which `plan` is a copy.
    original: Option<Arc<Plan>>,
    /// A small copy of the frame at its true size, which saves drawing that.
    reference: Option<Texture>,
    /// For a size of the screen, the smallest fraction of it at which this plan is known to look the same.
    least_scale: Option<([u32; 2], f64)>,
    reader: FrameReader,
}

impl Explorer {
    /// Explores the frame that the sketch would draw next. It should come from [`Loaded::open_live`].
    pub fn new(mut sketch: Loaded) -> Result<Self> {
        sketch.update_constants()?;
        Ok(Self {
            is_cancelled: Arc::default(),
            plan: sketch.plan()?,
            input: sketch.player.input.clone(),
            sketch,
            original: None,
            reference: None,
            least_scale: None,
            reader: FrameReader::default(),
        })
    }

    /// Explores the frame of a snapshot. Whatever the `previous` explorer has built on the same device is reused.
    pub fn open(snapshot: Snapshot, previous: Option<Self>) -> Result<Self> {
        let Snapshot { gpu, request, plan, input, state, reference, pipelines } = snapshot;
        let is_current = |it: &Self| it.original.as_ref().is_some_and(|original| Arc::ptr_eq(original, &plan));
        let mut explorer = match previous {
            Some(explorer) if is_current(&explorer) => Self { input, ..explorer },
            previous => {
                let mut cache = previous.map_or_else(Cache::default, |explorer| explorer.sketch.cache);
                cache.adopt(pipelines);
                let files = request.source.files();
                let mut sketch = Loaded::new(gpu, request, files, cache, Usage::Copy).map_err(first_error)?;
                sketch.player.input = input;
                Self { original: Some(plan), ..Self::new(sketch)? }
            }
        };
        explorer.reference = reference;
        if let Some(mut state) = state {
            explorer.sketch.player.renderer.swap_state(&mut state);
        }
        Ok(explorer)
    }

    /// Draws the frame as it is, and fails if it has an error such as an endless loop. That also makes a driver that
    /// compiles on first use do so.
    pub fn check_frame(&mut self) -> Result<()> {
        self.submit(&self.unchanged(), self.true_view(Region::WHOLE), FrameMode::Redraw, 0)?;
        self.reference = Some(reference_of(&self.sketch.player)?);
        self.sketch.player.renderer.await_reports()?.check()
    }

    pub fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    pub fn input(&self) -> &FrameInput {
        &self.input
    }

    /// Whether frames depend on earlier ones.
    pub(super) fn has_state(&self) -> bool {
        self.plan.simulation.is_some()
    }

    /// The frame as it is.
    pub(super) fn unchanged(&self) -> Variant {
        Variant { controls: self.input.controls.clone(), numbers: Some(Vec::new()) }
    }

    /// The frame's controls with other saved values. Those with keyframes still follow them.
    pub(super) fn controls_with(&self, values: &Values) -> Controls {
        let mut controls = self.input.controls.clone();
        controls.values.clone_from(values);
        controls.animate(&self.plan, self.input.clock.time);
        controls
    }

    pub(super) fn compiler(&mut self) -> Result<VariantCompiler<'_>> {
        self.build_for(&self.input.controls.clone())?;
        let graph = self.sketch.player.graph().ok_or_else(|| Error::new("no sketch is running"))?;
        Ok(VariantCompiler {
            plan: &graph.plan,
            programs: &self.sketch.cache.programs,
            controls: &self.input.controls,
            is_live: (0..graph.plan.all_passes.len()).map(|pass| graph.is_live(pass)).collect(),
        })
    }

    /// A render graph for other values, which a player on the same device can run.
    pub fn graph_with(&mut self, values: &Values) -> Result<Graph> {
        self.build_for(&self.controls_with(values))?;
        // A new graph has its plan's own numbers, and one more takes its place.
        self.sketch.rebuild().map_err(first_error)?;
        let graph = self.sketch.player.take_graph().ok_or_else(|| Error::new("no sketch is running"));
        self.sketch.rebuild().map_err(first_error)?;
        graph
    }

    fn build_for(&mut self, controls: &Controls) -> Result<()> {
        self.sketch.player.input = FrameInput { controls: controls.clone(), ..self.input.clone() };
        self.sketch.update_constants()
    }

    pub(super) fn true_view(&self, region: Region) -> View {
        View { screen: self.input.screen, region, max_pixels: MAX_READ_PIXELS }
    }

    /// The view that draws about `budget` pixels, or as many more as it takes to look like the real frame. A shader that
    /// counts in pixels draws something else at another resolution, and a simulation has its state at only one.
    pub(super) fn view(&mut self, region: Region, budget: u32) -> Result<View> {
        let (screen, true_view) = (self.input.screen, self.true_view(region));
        let draws_only_region = self.plan.passes().iter().all(|it| self.plan.is_only_shown(it) || !it.is_in_frame());
        let drawn = if draws_only_region { region.pixels(screen).map(|range| range.len() as u32) } else { screen };
        let scale = (f64::from(budget) / area(drawn)).sqrt();
        if scale >= 1.0 || self.has_state() {
            return Ok(true_view);
        }
        Ok(View { screen: scaled(screen, scale.max(self.least_scale()?)), ..true_view })
    }

    fn least_scale(&mut self) -> Result<f64> {
        let (screen, whole) = (self.input.screen, self.true_view(Region::WHOLE));
        if let Some((_, scale)) = self.least_scale.filter(|&(known, _)| known == screen) {
            return Ok(scale);
        }
        let truth = match &self.reference {
            Some(reference) => {
                let image = render::read_back(&self.sketch.player.gpu, reference, REFERENCE_SIZE)?;
                Pixels::new(&image, self.plan.is_transparent)
            }
            None => self.draw(&self.unchanged(), whole)?,
        };
        let (truth, mut scale) = (truth.resized(COARSE), (f64::from(FEWEST_PIXELS) / area(screen)).sqrt());
        while scale < 1.0 {
            let image = self.draw(&self.unchanged(), View { screen: scaled(screen, scale), ..whole })?;
            if image.resized(COARSE).difference(&truth) < LIKENESS {
                break;
            }
            scale *= 2.0;
        }
        Ok(self.least_scale.insert((screen, scale.min(1.0))).1)
    }

    pub(super) fn draw(&mut self, variant: &Variant, view: View) -> Result<Pixels> {
        self.submit(variant, view, FrameMode::Redraw, 0)?;
        self.read(view)
    }

    /// Draws variants while earlier ones are read back. A variant that cannot be drawn gives `None`.
    pub(super) fn draw_all(&mut self, variants: &[Option<Variant>], view: View) -> Result<Vec<Option<Pixels>>> {
        self.discard_pending()?;
        let (mut images, is_transparent) = (vec![None; variants.len()], self.plan.is_transparent);
        let mut keep = |frames: Vec<(usize, Rgba32FImage)>| {
            for (index, frame) in frames {
                images[index] = Some(Pixels::new(&frame, is_transparent));
            }
        };
        for (index, variant) in variants.iter().enumerate() {
            self.check_cancelled()?;
            if variant.as_ref().is_some_and(|variant| self.submit(variant, view, FrameMode::Redraw, 0).is_ok()) {
                let player = &self.sketch.player;
                self.reader.add(&player.gpu, player.screen()?, view, index, variants.len())?;
                keep(self.reader.take_arrived());
            }
        }
        keep(self.reader.finish(&self.sketch.player.gpu)?);
        self.check_cancelled().map(|()| images)
    }

    /// A copy of the state that the frame starts from.
    pub(super) fn fork_state(&self) -> Renderer {
        self.sketch.player.renderer.fork(FrameMode::Redraw)
    }

    /// Advances a simulation of its own by some steps, which follow `steps.start` earlier ones, and gives the last frame.
    pub(super) fn simulate(
        &mut self,
        variant: &Variant,
        view: View,
        state: &mut Renderer,
        mut steps: std::ops::Range<u32>,
    ) -> Result<Pixels> {
        self.sketch.player.renderer.swap_state(state);
        let drawn = steps.try_for_each(|step| self.submit(variant, view, FrameMode::Next, step));
        let image = drawn.and_then(|()| self.read(view));
        self.sketch.player.renderer.swap_state(state);
        image
    }

    pub(super) fn check_cancelled(&self) -> Result<()> {
        check(&self.is_cancelled)
    }

    fn submit(&mut self, variant: &Variant, view: View, mode: FrameMode, later_frames: u32) -> Result<()> {
        self.check_cancelled()?;
        let built = if variant.numbers.is_some() { &self.input.controls } else { &variant.controls }.clone();
        self.build_for(&built)?;
        let player = &mut self.sketch.player;
        if let Some(graph) = player.renderer.graph_mut() {
            let plan = Arc::clone(&graph.plan);
            for (index, pass) in plan.all_passes.iter().enumerate() {
                let changed = variant.numbers.iter().flatten().find(|(pass, _)| *pass == index).map(|it| &it.1);
                if let Some(numbers) = changed.or(pass.program.live.as_ref().map(|live| &live.numbers)) {
                    graph.set_numbers(&player.gpu, index, numbers);
                }
            }
        }
        let input = &mut player.input;
        input.controls.clone_from(&variant.controls);
        input.resize(view.screen);
        input.region = Some(view.region);
        input.clock.frame = input.clock.frame.wrapping_add(later_frames);
        player.draw_in_slices(mode, &mut || check(&self.is_cancelled))
    }

    fn read(&mut self, view: View) -> Result<Pixels> {
        self.discard_pending()?;
        let player = &self.sketch.player;
        self.reader.add(&player.gpu, player.screen()?, view, 0, 1)?;
        let (_, frame) =
            self.reader.finish(&player.gpu)?.pop().ok_or_else(|| Error::new("cannot read the frame back"))?;
        Ok(Pixels::new(&frame, self.plan.is_transparent))
    }

    /// Frames of cancelled work may still be on their way.
    fn discard_pending(&mut self) -> Result<()> {
        self.reader.finish(&self.sketch.player.gpu).map(drop)
    }
}

fn check(is_cancelled: &AtomicBool) -> Result<()> {
    if is_cancelled.load(Ordering::Relaxed) { Err(Error::new("cancelled")) } else { Ok(()) }
}

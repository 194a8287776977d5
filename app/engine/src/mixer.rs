//! What an audience sees: the sketch's image, with blackout, freeze, hold and cross-fades between sketches.
//!
//! The mixer keeps a copy of the latest complete frame, so it has an image whatever happens to the sketch. It renders
//! nothing itself, except that a build which is held or fading out plays on in a playback of its own.

use glam::Vec2;

use crate::Engine;
use crate::hot_reload::Reloaded;
use crate::playback::Playback;
use crate::render::{DisplayOptions, Gpu, Placement, Texture, Viewer};

#[derive(Default)]
pub struct Mixer {
    pub is_blackout: bool,
    pub is_frozen: bool,
    is_held: bool,
    /// The engine's build is to play on here once it is replaced.
    awaits_outgoing: bool,
    /// The build that is held or is fading out, once another has replaced it in the engine.
    outgoing: Option<Box<Playback>>,
    fade: Fade,
    /// A fade that another has cut into. It runs to its end, from a still of what it led away from.
    interrupted: Fade,
    /// The frames of the outgoing playback and of the engine's, and that still.
    layers: [Layer; 3],
}

#[derive(Clone, Copy, Default)]
struct Fade {
    seconds: f64,
    /// In the playback's seconds. A fade waits for the first frame of what it leads to.
    began: Option<f64>,
}

impl Fade {
    /// From 0 to 1. `None` if it has not begun.
    fn progress(self, now: f64) -> Option<f64> {
        let elapsed = now - self.began?;
        Some(if elapsed >= self.seconds { 1.0 } else { elapsed / self.seconds })
    }
}

#[derive(Default)]
struct Layer {
    frame: Option<Texture>,
    /// The generation of the playback and its count of frames, when `frame` was copied.
    copied_at: Option<(u64, u64)>,
    weight: f64,
}

impl Layer {
    fn copy_from(&mut self, playback: &Playback) {
        let player = &playback.player;
        let moment = (playback.generation(), player.renderer.frames_drawn());
        if let (Ok(screen), true) = (player.screen(), has_frame(playback))
            && self.copied_at.replace(moment) != Some(moment)
        {
            let mut encoder = player.gpu.encoder();
            self.frame = screen.duplicate(&player.gpu, self.frame.take(), &mut encoder).ok();
            encoder.submit();
        }
    }
}

fn has_frame(playback: &Playback) -> bool {
    playback.player.graph().is_some() && playback.player.renderer.frames_drawn() > 0
}

impl Mixer {
    pub fn is_held(&self) -> bool {
        self.is_held
    }

    /// Keeps the current build playing for the audience, whatever the engine builds or opens from now on.
    pub fn hold(&mut self, engine: &mut Engine) {
        self.is_held = true;
        self.keep_current_build();
        // Another build of the same code lets the two playbacks part at once, so that the preview can be paused.
        engine.sketch.rebuild();
    }

    /// Ends a hold with a cross-fade to what the engine plays.
    pub fn release(&mut self, seconds: f64) {
        self.is_held = false;
        self.fade = Fade { seconds, began: None };
        self.awaits_outgoing = false;
    }

    /// Call this just before the engine opens another sketch. The current one plays on until that has a frame, and then
    /// fades out.
    pub fn cross_fade(&mut self, seconds: f64) {
        if !self.is_held {
            self.keep_current_build();
            self.fade = Fade { seconds, began: None };
        }
    }

    /// A fade that has begun gives up its playback. One that has not leaves the audience with the outgoing build, which stays.
    fn keep_current_build(&mut self) {
        if self.fade.began.is_some() {
            // There is room for one still, so the fainter one is dropped.
            if self.layers[0].weight >= self.layers[2].weight {
                self.layers.swap(0, 2);
                self.interrupted = self.fade;
            }
            (self.outgoing, self.fade.began) = (None, None);
        }
        self.awaits_outgoing = self.outgoing.is_none();
    }

    /// Call this in place of [`Engine::install_builds`], so that the mixer gets a build that is held or is to fade out.
    pub fn install_builds(&mut self, engine: &mut Engine) -> Reloaded {
        let mut reloaded = engine.install_builds_keeping(self.awaits_outgoing);
        if let Some(mut outgoing) = reloaded.outgoing.take() {
            (outgoing.transport.audio_time, outgoing.transport.is_scrubbing) = (None, false);
            (self.outgoing, self.awaits_outgoing) = (Some(Box::new(outgoing)), false);
            // The engine's last frame stands in until the new playback has drawn one.
            self.layers.swap(0, 1);
            self.layers[1].copied_at = None;
        }
        reloaded
    }

    /// Whether a build that the engine has replaced is still shown.
    pub fn has_two_sketches(&self) -> bool {
        self.outgoing.is_some() || self.interrupted.began.is_some()
    }

    /// The frames that the mixer's own playback has rendered, if it has one.
    pub fn frames_drawn(&self) -> u64 {
        self.outgoing.as_ref().map_or(0, |outgoing| outgoing.player.renderer.frames_drawn())
    }

    /// Call this after each update of the engine's playback. Unless `is_shown`, only a cross-fade keeps an image. Says
    /// whether another call should follow at once.
    pub fn update(&mut self, live: &Playback, is_shown: bool) -> bool {
        let progress = self.progress(live);
        if progress >= 1.0 {
            (self.outgoing, self.fade.began) = (None, None);
        }
        let is_moving = self.outgoing.as_mut().is_some_and(|outgoing| play_beside(outgoing, live));
        let without_still = self.interrupted.progress(live.now()).unwrap_or(1.0);
        self.interrupted.began.take_if(|_| without_still >= 1.0);
        if !is_shown && !self.has_two_sketches() {
            self.layers = Default::default();
        } else if !self.is_frozen || self.layers.iter().all(|layer| layer.frame.is_none()) {
            let [first, second, still] = &mut self.layers;
            match &self.outgoing {
                Some(outgoing) => first.copy_from(outgoing),
                None => *first = Layer::default(),
            }
            if progress > 0.0 {
                second.copy_from(live);
            }
            (first.weight, second.weight) = ((1.0 - progress) * without_still, progress * without_still);
            still.weight = 1.0 - without_still;
            still.frame.take_if(|_| without_still >= 1.0);
        }
        is_moving || self.fade.began.or(self.interrupted.began).is_some()
    }

    /// The weight of the engine's image, from 0 to 1.
    fn progress(&mut self, live: &Playback) -> f64 {
        if self.outgoing.is_none() {
            return 1.0;
        } else if self.is_held || !has_frame(live) {
            return 0.0;
        }
        self.fade.began.get_or_insert(live.now());
        self.fade.progress(live.now()).unwrap_or(0.0)
    }

    /// Drops all that was on a device that has been lost, which ends a hold and a freeze.
    pub fn forget_graphics(&mut self) {
        *self = Self { is_blackout: self.is_blackout, ..Self::default() };
    }
}

/// The controls and the devices still reach a build that is held, so that it can be played while the next is written.
fn play_beside(outgoing: &mut Playback, live: &Playback) -> bool {
    let is_same_sketch = outgoing.generation() == live.generation();
    // Another sketch may have another shape.
    let keeps_size = !is_same_sketch || outgoing.player.renderer.simulation_size().is_some() || !has_frame(live);
    let (input, given) = (&mut outgoing.player.input, &live.player.input);
    if is_same_sketch {
        input.controls.clone_from(&given.controls);
    }
    if !keeps_size {
        input.screen = given.screen;
    }
    input.microphone.clone_from(&given.microphone);
    input.webcam.clone_from(&given.webcam);
    outgoing.is_hidden = live.is_hidden;
    outgoing.tick(live.now(), false);
    let is_moving = outgoing.update(None);
    outgoing.errors.take_new();
    is_moving
}

/// Draws a mixer's image into targets of one format.
pub struct MixerView([Viewer; 3]);

impl MixerView {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self([(); 3].map(|()| Viewer::additive(gpu, format)))
    }

    /// Fits the image into an area of `pass`, which must be black. The area is given by its top left and its size, in
    /// pixels, and must lie within the target.
    pub fn draw(&mut self, gpu: &Gpu, mixer: &Mixer, [corner, area]: [Vec2; 2], pass: &mut wgpu::RenderPass) {
        for (viewer, layer) in self.0.iter_mut().zip(&mixer.layers) {
            let Some(texture) = &layer.frame else { continue };
            if layer.weight <= 0.0 || mixer.is_blackout {
                continue;
            }
            let [width, height, _] = texture.size().map(|side| side as f32);
            let size = (Vec2::new(width, height) * (area / Vec2::new(width, height)).min_element()).round().min(area);
            let origin = corner + ((area - size) / 2.0).floor();
            let weight = layer.weight;
            pass.set_scissor_rect(origin.x as u32, origin.y as u32, size.x as u32, size.y as u32);
            pass.set_blend_constant(wgpu::Color { r: weight, g: weight, b: weight, a: weight });
            viewer.draw(gpu, Placement { texture, layer: 0, origin, size }, &DisplayOptions::default(), pass);
        }
    }
}

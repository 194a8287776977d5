//! Writes a sketch as one web page, which holds the player of `app/web` and the show that it plays.
//!
//! The show is the plan as data, in the form that `app/web/src/show.d.ts` describes. All that depends on GLSL or on a
//! dialect is decided here. It needs no GPU, but then has no poster.

mod bindings;
mod bundle;
mod controls;
mod html;
mod limits;
mod media;
mod passes;
mod powers;
mod timeline;
mod webgpu;

use serde_json::{Value, json};
use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::{Error, Result, first_error};
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::model::{Motion, Navigation};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::project::{Home, ProjectData, Shape};
use shadepad_sketch::request::Request;
use shadepad_sketch::timeline::Timeline;
use shaderc_core::Diagnostic;
use shaderc_core::inspect::LoopBudget;

use self::media::Media;
use super::sources::Sources;
use super::{Baked, refuse_keyframed_code};
use crate::export::{self, Settings, Still};
use crate::player::{Length, Loaded, Timing};
use crate::render::{AdapterOptions, Gpu};

/// Many sketches are still dark or empty at time 0.
const POSTER_TIME: f64 = 2.0;
const POSTER_SIZE: [u32; 2] = [640, 360];

/// What a page offers besides the image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PageOptions {
    /// The controls and the presets.
    pub shows_controls: bool,
    pub shows_source: bool,
    /// In pixels, if not the default.
    pub poster_size: Option<[u32; 2]>,
    /// In seconds, if not the default.
    pub poster_time: Option<f64>,
}

impl Default for PageOptions {
    fn default() -> Self {
        Self { shows_controls: true, shows_source: false, poster_size: None, poster_time: None }
    }
}

pub struct Page<'a> {
    /// Its constants have the values of `controls`.
    pub request: &'a Request,
    pub controls: &'a Controls,
    /// For the presets.
    pub project: &'a ProjectData,
    pub options: PageOptions,
    /// The adapter that draws the poster.
    pub graphics: &'a AdapterOptions,
}

impl Page<'_> {
    pub fn bake(&self, files: &mut Files) -> Result<Baked> {
        if let Some(error) = &self.project.take_error {
            return Err(first_error(vec![error.clone()]));
        }
        let gpu = Gpu::headless(self.graphics);
        let nan_powers = gpu.clone().and_then(powers::are_nan).unwrap_or(false);
        let plan = compile(self.request, files, nan_powers)?;
        refuse_keyframed_code(&plan, self.controls)?;
        let adjustable = self.with_constants_as_uniforms(&plan, files, nan_powers);
        let shaders = plan.passes().iter().flat_map(|pass| &pass.desc.shaders);
        let sources = Sources::find(self.request, shaders, files);

        let mut media = Media::new(files);
        let mut show = self.frames(&plan, adjustable.as_ref(), &mut media)?;
        let mut warnings = Vec::from_iter(self.controls.modulation_warnings(&plan));
        let changeable = adjustable.as_ref().unwrap_or(&plan);
        show["controls"] = controls::describe_all(&plan, changeable, self.controls);
        let project = if self.options.shows_controls { self.project } else { &ProjectData::default() };
        show["presets"] = controls::presets(changeable, self.controls, project, &mut warnings);
        show["showsControls"] = self.options.shows_controls.into();
        show["title"] = plan.name.as_str().into();
        show["credits"] = json!(Vec::from_iter(plan.credits.iter().cloned().chain(sources.notices())));
        show["sourceFiles"] = json!(if self.options.shows_source { sources.texts() } else { Vec::new() });

        warnings.extend(limits::warnings(&plan, self.controls));
        warnings.append(&mut media.warnings);
        warnings.extend(media.silenced_video(&plan));
        let shape = self.project.shape.or(media.footage_size(&plan).map_or(Shape::Automatic, Shape::Ratio));
        show["aspectRatio"] = json!(shape.ratio());
        let poster = gpu.and_then(|gpu| self.poster(gpu, shape)).map_err(|error| {
            warnings.push(Error::new(format!("the page has no poster: {}", error.message())).into_warning());
        });
        warnings.extend(poster.as_ref().ok().and_then(nan_warning));
        let home = Home::of(self.request);
        let outside_media = media.paths.iter().filter(|path| home.excludes(path) && !files::built_in::contains(path));
        let from_outside = sources.outside_files().chain(outside_media.map(|path| files::identity(path))).collect();
        let text = html::write(&plan.name, &media.bundle.pack(&show)?, poster.ok().map(|still| still.image))?;
        Ok(Baked { bytes: text.into(), from_outside, warnings })
    }

    /// The part of the show that frames are drawn from.
    fn frames(&self, plan: &Plan, adjustable: Option<&Plan>, media: &mut Media) -> Result<Value> {
        let timeline = &self.controls.timeline;
        let screen = plan.screen.as_ref().and_then(|name| plan.targets.get_index_of(name));
        let screen = screen.ok_or_else(|| Error::new("the sketch draws no image"))?;
        let mut describe = |plan| passes::describe_all(plan, self.controls, media);
        let (passes, adjustable_passes) = (describe(plan)?, adjustable.map(describe).transpose()?);
        let soundtrack = plan.soundtrack.as_ref().map(|path| media.clip(path)).transpose()?;
        let sound = if soundtrack.is_none() { plan.sound() } else { None };
        let sound = sound.map(|sound| -> Result<_> {
            // Audio is computed ahead of time, with neither keyframes nor scenes.
            let mut controls = self.controls.clone();
            controls.timeline = Timeline::default().into();
            Ok(json!({
                "pass": passes::describe_all(&sound, &controls, media)?[0],
                "target": passes::target(&sound.targets[0]),
                "seconds": timeline.length.unwrap_or(Length::OF_SOUND_SHADER),
            }))
        });
        let sound = sound.transpose()?;
        // The page's player learns the length of an audio file by itself.
        let (has_sound_shader, is_simulation) = (sound.is_some(), plan.simulation.is_some());
        let length = Length { timeline, audio_file: None, video: None, has_sound_shader, is_simulation }.of_page();

        let in_frame = || plan.passes().iter().filter(|pass| pass.is_in_frame());
        let feeds_move = in_frame().flat_map(|pass| pass.feeds()).any(|feed| feed.motion() == Motion::Always);
        let has_timeline = timeline.last_beat().is_some() || timeline.has_modulation() || timeline.take.has_length();
        let has_audio = soundtrack.is_some() || sound.is_some();
        let moves = plan.simulation.is_some() || feeds_move || has_timeline || has_audio || media.has_streams();
        let step_rate = timeline.exported_step_rate(plan, Timing::default().fps);
        let gestures = plan.gesture_use();
        let navigation = plan.uses_camera().then_some(match plan.navigation {
            Navigation::Orbit => "orbit",
            Navigation::Fly => "fly",
            Navigation::Flat => "flat",
        });
        Ok(json!({
            "blitWgsl": include_str!("../../render/blit.wgsl"),
            "passes": passes,
            "adjustablePasses": adjustable_passes,
            "targets": Vec::from_iter(plan.targets.values().map(passes::target)),
            "buffers": Vec::from_iter(plan.buffers.values().map(passes::buffer)),
            "textures": media.textures(),
            "clips": media.clips(),
            "soundtrack": soundtrack,
            "sound": sound,
            "screen": screen,
            "isTransparent": plan.is_transparent,
            "camera": plan.camera.numbers(),
            "navigation": navigation,
            "stepRate": step_rate,
            "stateDependsOnSize": plan.simulation.as_ref().is_some_and(|simulation| simulation.depends_on_screen),
            "isStill": !moves,
            "tempo": { "bpm": timeline.tempo.bpm, "firstBeat": timeline.tempo.first_beat },
            "length": length,
            "sceneEnds": timeline::scene_ends(timeline),
            "take": timeline::take(&timeline.take, plan, step_rate),
            "usesPointer": gestures.hover || gestures.buttons,
            "hasBrush": plan.has_brush(),
            "usesKeyboard": gestures.keyboard,
            "usesLevels": plan.uses_audio_level(),
            "hearsAudio": self.controls.needs_audio(plan),
        }))
    }

    /// The plan that the player changes to once a viewer sets a constant. `None` if no further constant can be a uniform.
    fn with_constants_as_uniforms(&self, plan: &Plan, files: &mut Files, nan_powers: bool) -> Option<Plan> {
        let wanted = Vec::from_iter(plan.constants().filter(|it| it.is_compiled_in() && !it.selects_code()));
        if wanted.is_empty() {
            return None;
        }
        let mut request = self.request.clone();
        request.overrides.constants.keyframed.extend(wanted.iter().map(|control| control.name.clone()));
        let adjustable = compile(&request, files, nan_powers).ok()?;
        let is_freed = |name: &str| adjustable.control(name).is_some_and(|control| !control.is_compiled_in());
        wanted.iter().any(|control| is_freed(&control.name)).then_some(adjustable)
    }

    fn poster(&self, gpu: Gpu, shape: Shape) -> Result<Still> {
        let mut sketch = Loaded::build(gpu, self.request.clone()).map_err(first_error)?;
        sketch.player.input.controls = self.controls.clone();
        let usual = sketch.player.length().fixed().map_or(POSTER_TIME, |length| POSTER_TIME.min(length / 2.0));
        // A painting is shown when it is finished.
        let finished = self.controls.timeline.take.span().filter(|_| sketch.plan().is_ok_and(|plan| plan.has_brush()));
        let usual = finished.map_or(usual, |[_, end]| end.max(usual));
        let timing = Timing { start: self.options.poster_time.unwrap_or(usual), ..Timing::default() };
        let size = self.options.poster_size.unwrap_or(shape.reshape(POSTER_SIZE));
        export::draw_still(&mut sketch, Settings { size, timing, ..Settings::default() })
    }
}

/// WebGPU promises nothing about NaN, so some viewers' GPUs may give a colour for it. A few such pixels go unseen.
fn nan_warning(Still { image, nan_pixels }: &Still) -> Option<Diagnostic> {
    let percent = (100.0 * *nan_pixels as f64 / image.pixels().len() as f64).round();
    let message = format!("{percent}% of the poster's pixels are NaN, and other GPUs may show them in other colours");
    (percent > 0.0).then(|| Error::new(message).hint("Alt+N marks them in the window").into_warning())
}

/// Compiles for browsers. Loops keep their budget, which a vertex shader has no way to report there.
fn compile(request: &Request, files: &mut Files, nan_powers: bool) -> Result<Plan> {
    let mut budget = LoopBudget::default();
    budget.turns = request.options.loop_budget;
    budget.vertex_stage_reports = false;
    super::compile(request, files, |sketch| {
        for pass in &mut sketch.passes {
            pass.options.loop_budget = Some(budget);
            pass.options.uniform_barriers = true;
            pass.options.nan_powers = nan_powers;
        }
    })
}

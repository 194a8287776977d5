//! A sketch compiled, with every name resolved. Making a plan needs no GPU and no media file, so `check` does only
//! this.

mod annotations;
mod camera_controls;
mod constants;
mod control;
mod debug_view;
mod initialiser_fix;
pub mod limits;
mod link;
mod linked_pass;
pub(crate) mod literals;
mod palettes;
pub mod program;
mod programs;
mod references;
mod resources;
mod simulation;
mod unsupported;

use std::path::PathBuf;

use indexmap::IndexMap;
use rayon::prelude::*;
use shaderc_core::reflect::ViewDimension;
use shaderc_core::{Diagnostic, Location, Program};

pub(crate) use self::annotations::share_a_comment;
pub use self::control::{Constant, Control, Site};
pub(crate) use self::control::{can_hold, narrow};
pub use self::link::is_sampler_2d;
pub use self::linked_pass::{LinkedPass, base_name};
pub use self::programs::Programs;
pub use self::resources::{Buffer, TargetDesc};
pub use self::simulation::Simulation;
use crate::dialect;
use crate::error::{Error, Result, catch_panic, has_errors};
use crate::files::Files;
use crate::gestures::GestureUse;
pub use crate::model::is_user_defined;
use crate::model::{
    Camera, ConstantValues, Content, DebugView, Draw, Feed, Format, Generated, Input, Navigation, SOUND_BLOCK_SIDE,
    Schedule, Size, Sketch, StepRate, Stream, Style, Work,
};
use crate::places::place;
use crate::request::Request;

#[derive(Debug)]
pub struct Plan {
    pub name: String,
    /// See [`Sketch::credits`].
    pub credits: Vec<String>,
    /// The sketch's passes in order, and then any debug views.
    pub all_passes: Vec<LinkedPass>,
    pub targets: IndexMap<String, TargetDesc>,
    pub buffers: IndexMap<String, Buffer>,
    /// Every uniform of every pass, once for each name, then the camera's controls, and then the constants.
    pub controls: IndexMap<String, Control>,
    /// The values that the constants were compiled with.
    pub constant_values: ConstantValues,
    /// The target that is shown.
    pub screen: Option<String>,
    /// Whether the screen's alpha is shown.
    pub is_transparent: bool,
    /// Where the camera starts.
    pub camera: Camera,
    pub navigation: Navigation,
    /// `None` if no frame depends on an earlier one.
    pub simulation: Option<Simulation>,
    /// The rate that the sketch asks for. The timeline may override it.
    pub step_rate: StepRate,
    pub soundtrack: Option<PathBuf>,
}

impl Plan {
    /// Compiles, links and validates a sketch. Returns `None` if it has added an error to `diagnostics`.
    pub fn new(sketch: Sketch, files: &mut Files, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        let plan = Self::unvalidated(sketch, files, &mut Programs::default(), diagnostics)?;
        if let Err(error) = plan.all_passes.par_iter().try_for_each(|pass| program::validate(&pass.program).map(drop)) {
            diagnostics.push(error.into());
            return None;
        }
        Some(plan)
    }

    /// Reads and compiles a sketch. `adjust` may change it in between. There is a plan unless the diagnostics have an error.
    pub fn open(
        request: &Request,
        files: &mut Files,
        adjust: impl FnOnce(&mut Sketch),
    ) -> (Option<Self>, Vec<Diagnostic>) {
        let mut diagnostics = Vec::new();
        let outcome = catch_panic(|| {
            let mut sketch = dialect::open(request, files)?;
            adjust(&mut sketch);
            Ok(Self::new(sketch, files, &mut diagnostics))
        });
        let plan = outcome.flatten().map_err(|error| diagnostics.push(error.into())).ok().flatten();
        (if has_errors(&diagnostics) { None } else { plan }, diagnostics)
    }

    /// Like [`Plan::new`], for a plan that goes to wgpu, which validates the WGSL itself.
    pub fn unvalidated(
        mut sketch: Sketch,
        files: &mut Files,
        known: &mut Programs,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        diagnostics.append(&mut sketch.warnings);
        for pass in &mut sketch.passes {
            let pointers =
                pass.feeds.iter().filter(|(_, feed)| feed.has(|it| it.is_hover() || matches!(it, Feed::Drag)));
            pass.options.pointers = pointers.map(|(name, _)| name.clone()).collect();
        }
        let (programs, constants) = constants::compile(&mut sketch, files, known, diagnostics)?;
        for program in &programs {
            annotations::check(program, diagnostics);
        }
        match Self::link(sketch, programs, constants, diagnostics) {
            Ok(plan) => Some(plan),
            Err(error) => {
                diagnostics.push(error.into());
                None
            }
        }
    }

    fn link(
        mut sketch: Sketch,
        programs: Vec<Program>,
        constants: IndexMap<String, Control>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let (passes, targets) = link::bind(&mut sketch, programs, warnings)?;
        let first_image = targets.values().find(|desc| desc.is_stored && desc.shape == ViewDimension::D2);
        let screen = sketch.screen.take().or(first_image.map(|desc| desc.name.clone()));
        if let Some(screen) = &screen {
            link::target_index(&targets, screen).map_err(|error| error.at(sketch.places.get("screen").cloned()))?;
        }
        for pass in &passes {
            link::check_outputs(pass, &targets)?;
            limits::check_constants(pass)?;
        }
        let mut controls = control::collect(&passes, &sketch);
        references::check(&sketch, &passes, &targets, &controls, warnings)?;
        camera_controls::add(&mut controls, &passes, sketch.camera);
        controls.extend(constants);
        palettes::mark(&mut controls, passes.iter().any(|pass| calls_cos(&pass.program.wgsl)));
        let buffers = link::buffers(&sketch, &passes);
        Ok(Self {
            simulation: Simulation::find(&passes, &targets, &buffers),
            step_rate: sketch.step_rate,
            constant_values: sketch.constants,
            buffers,
            name: sketch.name,
            credits: sketch.credits,
            is_transparent: sketch.is_transparent,
            camera: sketch.camera,
            navigation: sketch.navigation,
            // Without a soundtrack, the first audio file that a sampler reads is played.
            soundtrack: sketch.soundtrack.or_else(|| audio_files(&passes).flatten().next().cloned()),
            all_passes: passes,
            targets,
            controls,
            screen,
        })
    }

    /// Adds a pass for each debug view. A view that cannot be built is left out, with a warning.
    pub fn add_debug_views(&mut self, views: &[DebugView], files: &mut Files, diagnostics: &mut Vec<Diagnostic>) {
        for (number, view) in views.iter().enumerate() {
            if let Err(error) = self.add_debug_view(view, &format!("<debug view {number}>"), files) {
                let message = format!("`{}` cannot be inspected: {}", view.pass, error.message());
                diagnostics.push(Error::new(message).into_warning());
            }
        }
    }

    fn add_debug_view(&mut self, view: &DebugView, name: &str, files: &mut Files) -> Result<()> {
        let original = self.all_passes.iter().find(|pass| pass.desc.name == view.pass && pass.can_be_inspected());
        let original = original.ok_or_else(|| Error::new("there is no fragment pass of that name"))?;
        let pass = debug_view::pass(original, view, name, &mut self.targets, &mut self.buffers, files)?;
        self.all_passes.push(pass);
        Ok(())
    }

    /// The sound shader as a plan of its own, which draws one block of samples in each frame.
    pub fn sound(&self) -> Option<Self> {
        let original = self.passes().iter().find(|pass| matches!(pass.desc.work, Work::Sound))?;
        let mut desc = original.desc.clone();
        desc.work = Work::Draw(Draw::over(Sketch::SCREEN));
        let mut pass = LinkedPass::new(desc, original.program.clone());
        pass.writes.push(Sketch::SCREEN.into());
        for input in &original.inputs {
            // The audio is computed ahead of time, so the shader can read only inputs that never change.
            let is_constant = matches!(input.content, Content::Image(_));
            pass.inputs.push(if is_constant { input.clone() } else { Input::generated(Generated::Nothing) });
        }
        let size = Size::fixed(SOUND_BLOCK_SIDE, SOUND_BLOCK_SIDE);
        let block = TargetDesc::attachment(Sketch::SCREEN.into(), size, Format::RGBA32F);
        let controls =
            original.used_uniforms().filter_map(|it| self.control(original.desc.control_name(base_name(it))));
        Some(Self {
            constant_values: self.constant_values.clone(),
            name: self.name.clone(),
            credits: Vec::new(),
            all_passes: vec![pass],
            targets: IndexMap::from([(block.name.clone(), block)]),
            buffers: IndexMap::new(),
            controls: controls.map(|control| (control.name.clone(), control.clone())).collect(),
            screen: Some(Sketch::SCREEN.into()),
            is_transparent: false,
            camera: self.camera,
            navigation: self.navigation,
            simulation: None,
            step_rate: self.step_rate,
            soundtrack: None,
        })
    }

    /// The passes that are not debug views.
    pub fn passes(&self) -> &[LinkedPass] {
        &self.all_passes[..self.all_passes.partition_point(|pass| pass.debug_view.is_none())]
    }

    /// The indices of the passes, in the order in which they run. A debug view runs just before the pass that it shows.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        let views = self.passes().len()..self.all_passes.len();
        self.passes().iter().enumerate().flat_map(move |(index, pass)| {
            let shows_pass =
                |&view: &usize| self.all_passes[view].debug_view.as_ref().is_some_and(|it| it.pass == pass.desc.name);
            views.clone().filter(shows_pass).chain([index])
        })
    }

    /// The name of the user's main source in the last pass that writes to the screen, or in the last before the effects.
    pub fn main_source(&self) -> Option<&str> {
        let screen = self.screen.as_ref()?;
        let mut pass = self.passes().iter().rfind(|pass| pass.writes.contains(screen))?;
        // An effect or a filter on top is often a shared file, and not what the user is writing.
        if pass.desc.is_effect() {
            let is_own =
                |it: &&LinkedPass| !it.desc.is_effect() && it.desc.draw().is_some() && is_user_defined(&it.desc.name);
            pass = self.passes().iter().rfind(is_own).unwrap_or(pass);
        }
        pass.desc.sources().map(|source| source.name.as_str()).filter(|name| is_user_defined(name)).last()
    }

    /// Whether all that a pass draws goes to the screen, and no pass reads that.
    pub fn is_only_shown(&self, pass: &LinkedPass) -> bool {
        let Some(screen) = &self.screen else { return false };
        let is_read =
            self.all_passes.iter().flat_map(LinkedPass::textures).any(|(texture, input)| {
                texture.used && matches!(&input.content, Content::Target(name) if name == screen)
            });
        let draws_screen = pass.desc.draw().is_some_and(|draw| draw.outputs == std::slice::from_ref(screen));
        draws_screen && !is_read && pass.written_buffers().next().is_none()
    }

    /// Whether a pass writes only to targets that are not shown, and that no other pass reads.
    pub fn is_unused(&self, pass: &LinkedPass) -> bool {
        let is_shown = self.screen.as_ref().is_some_and(|screen| pass.writes.contains(screen));
        let mut others = self.passes().iter().filter(|other| other.desc.name != pass.desc.name);
        !pass.writes.is_empty() && !is_shown && !others.any(|other| simulation::reads_from(other, pass))
    }

    pub fn target(&self, name: &str) -> Option<&TargetDesc> {
        self.targets.get(name)
    }

    pub fn control(&self, name: &str) -> Option<&Control> {
        self.controls.get(name)
    }

    /// The text of a source or an included file, as the compiler has read it.
    pub fn source(&self, name: &str) -> Option<&str> {
        self.all_passes.iter().find_map(|pass| pass.program.source(name))
    }

    /// Where the user has declared a control. For an input of ISF's, that is in the header.
    pub fn locate(&self, control: &Control) -> Option<Location> {
        let declaration = &control.declaration;
        if is_user_defined(&declaration.file) {
            return Some(Location::new(&declaration.file, self.source(&declaration.file)?, declaration.bytes.clone()));
        }
        control.default_site.as_ref().map(|site| place(&site.source, site.bytes.clone()))
    }

    /// The one or four controls of the cosine palette that begins with `first`. They have twelve numbers in all.
    pub fn cosine_palette(&self, first: &Control) -> Option<Vec<&Control>> {
        if first.hints.style != Some(Style::Cosine) {
            return None;
        }
        let index = self.controls.get_index_of(&first.name)?;
        Some(self.controls.values().skip(index).take(12 / first.default.len()).collect())
    }

    pub fn constants(&self) -> impl Iterator<Item = &Control> {
        self.controls.values().filter(|control| control.constant.is_some())
    }

    /// The adjustable controls that hold a value, which a trigger does not.
    pub fn settings(&self) -> impl Iterator<Item = &Control> {
        self.controls.values().filter(|control| control.is_adjustable && !control.is_trigger())
    }

    /// Each number of each adjustable control, as the control and the number's index in it.
    pub fn numbers(&self) -> impl Iterator<Item = (&Control, usize)> {
        let adjustable = self.controls.values().filter(|control| control.is_adjustable);
        adjustable.flat_map(|control| (0..control.default.len()).map(move |index| (control, index)))
    }

    /// The controls that move the camera, if the sketch reads it. They are in the order of [`Camera::CONTROLS`].
    pub fn camera_controls(&self) -> [Option<&Control>; 3] {
        let mut lengths = self.camera.numbers().map(<[f32]>::len).into_iter();
        Camera::CONTROLS.map(|name| {
            let length = lengths.next();
            self.control(name).filter(|control| control.is_adjustable && Some(control.default.len()) == length)
        })
    }

    pub fn uses_camera(&self) -> bool {
        self.all_passes.iter().flat_map(LinkedPass::feeds).any(Feed::uses_camera)
    }

    pub fn gesture_use(&self) -> GestureUse {
        let is_fed = |is_wanted| self.all_passes.iter().flat_map(LinkedPass::feeds).any(|feed| feed.has(is_wanted));
        let mut textures = self.all_passes.iter().flat_map(LinkedPass::textures);
        GestureUse {
            hover: is_fed(Feed::is_hover),
            buttons: is_fed(|feed| matches!(feed, Feed::Drag | Feed::Buttons)),
            keyboard: textures
                .any(|(texture, input)| texture.used && matches!(input.content, Content::Keyboard { .. })),
        }
    }

    /// Whether the pointer paints into a simulation's state, or pushes it, at the place where it is.
    pub fn has_brush(&self) -> bool {
        self.simulation.as_ref().is_some_and(|simulation| simulation.has_brush)
    }

    /// The earlier passes that run once, and whose results `pass` reads.
    pub fn once_passes_read_by<'a>(&'a self, pass: &'a LinkedPass) -> impl Iterator<Item = &'a str> {
        let earlier = self.passes().iter().take_while(|other| other.desc.name != pass.desc.name);
        let read = earlier.filter(|other| other.desc.schedule == Schedule::Once && simulation::reads_from(pass, other));
        read.map(|other| other.desc.name.as_str())
    }

    /// Whether a pass reads the texture of the soundtrack or the microphone.
    pub fn reads_soundtrack(&self) -> bool {
        let mut textures = self.all_passes.iter().filter(|pass| pass.is_in_frame()).flat_map(LinkedPass::textures);
        textures.any(|(texture, input)| {
            texture.used && matches!(input.content, Content::Stream(Stream::Audio { file: None, .. }))
        })
    }

    /// Whether any pass is fed the audio level or its bands.
    pub fn uses_audio_level(&self) -> bool {
        self.all_passes.iter().flat_map(LinkedPass::feeds).any(Feed::uses_audio_level)
    }

    /// Whether the sketch reacts to audio, but has no soundtrack, audio file or sound shader.
    pub fn lacks_audio_source(&self) -> bool {
        let reacts = audio_files(&self.all_passes).any(|file| file.is_none()) || self.uses_audio_level();
        let has_file = audio_files(&self.all_passes).any(|file| file.is_some());
        reacts && !(has_file || self.has_sound_shader() || self.soundtrack.is_some())
    }

    /// Whether a filter that measures in pixels is among the passes.
    pub fn has_pixel_filter(&self) -> bool {
        self.passes().iter().any(|pass| pass.desc.feeds_pixel_filter)
    }

    /// The index of the first pass that scales an image file for such a filter. That file is the pass's only texture.
    pub fn pass_that_scales_photo(&self) -> Option<usize> {
        let reads_file = |pass: &LinkedPass| pass.textures().any(|(_, input)| input.content.is_image_file());
        self.passes().iter().position(|pass| pass.desc.feeds_pixel_filter && reads_file(pass))
    }

    pub fn has_sound_shader(&self) -> bool {
        self.all_passes.iter().any(|pass| matches!(pass.desc.work, Work::Sound))
    }
}

/// For each sampler in use that reads audio, its file if it has one.
fn audio_files(passes: &[LinkedPass]) -> impl Iterator<Item = Option<&PathBuf>> {
    passes.iter().flat_map(LinkedPass::textures).filter_map(|(texture, input)| match &input.content {
        Content::Stream(Stream::Audio { file, .. }) if texture.used => Some(file.as_ref()),
        _ => None,
    })
}

fn calls_cos(wgsl: &str) -> bool {
    wgsl.match_indices("cos(").any(|(at, _)| !wgsl[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_'))
}

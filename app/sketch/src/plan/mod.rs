//! A sketch compiled, with every name resolved. Making one needs no GPU and no media file, so it is what `check` does.

mod annotated;
mod control;
mod debug_view;
pub mod limits;
mod link;
mod mentions;
pub mod program;
mod programs;
mod sound;
mod step;

use std::path::PathBuf;

use rayon::prelude::*;
use shaderc_core::reflect::ViewDimension;
use shaderc_core::{Diagnostic, Location};

pub(crate) use self::annotated::share_a_comment;
pub(crate) use self::control::narrow;
pub use self::control::{Control, base_name};
pub use self::link::is_plain;
pub use self::programs::Programs;
pub use self::step::Step;
use crate::files::Files;
use crate::model::{Camera, Content, Feed, Format, Formula, Scope, Size, Sketch, Stream, Style, Work};
use crate::named::{HasName, Named};

/// Of one kind. Nobody reads more, and each takes a search.
const MOST_WARNINGS: usize = 100;

#[derive(Debug)]
pub struct Plan {
    pub name: String,
    /// The sketch's passes in order, and then any debug views.
    pub steps: Vec<Step>,
    pub targets: Named<TargetDesc>,
    pub buffers: Named<Buffer>,
    /// Every uniform of every pass, once for each name, in order of declaration.
    pub controls: Named<Control>,
    /// The surface that is shown.
    pub screen: Option<String>,
    /// The screen's alpha is shown.
    pub is_transparent: bool,
    pub camera: Camera,
    pub soundtrack: Option<PathBuf>,
}

/// A target, with all that its readers and writers need of it.
#[derive(Clone, Debug)]
pub struct TargetDesc {
    pub name: String,
    pub size: Size,
    pub shape: ViewDimension,
    pub format: Format,
    pub is_drawn: bool,
    pub is_stored: bool,
    pub has_mipmaps: bool,
    pub has_feedback: bool,
    pub origin: Option<Location>,
}

/// A storage buffer, shared by all blocks of its name.
#[derive(Clone, Debug)]
pub struct Buffer {
    pub name: String,
    /// In bytes, with one element of an array sized at run time.
    pub size: u32,
    /// The bytes of each further element.
    pub stride: u32,
    pub elements: Formula,
    pub origin: Option<Location>,
}

impl Plan {
    /// `None` if `diagnostics` has gained an error.
    pub fn new(sketch: Sketch, files: &mut Files, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        let plan = Self::unvalidated(sketch, files, &mut Programs::default(), diagnostics)?;
        let validated = plan.steps.par_iter().try_for_each(|step| program::validate(&step.program).map(drop));
        validated.map(|()| plan).map_err(|error| diagnostics.push(error.into())).ok()
    }

    /// For a plan that goes to wgpu, which validates the WGSL itself.
    pub fn unvalidated(
        mut sketch: Sketch,
        files: &mut Files,
        known: &mut Programs,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        diagnostics.append(&mut sketch.notices);
        let programs = known.compile(&sketch.passes, files, diagnostics)?;
        programs.iter().for_each(|program| annotated::check(program, diagnostics));
        link::link(sketch, programs, diagnostics).map_err(|error| diagnostics.push(error.into())).ok()
    }

    /// The steps that are no debug views.
    pub fn passes(&self) -> &[Step] {
        &self.steps[..self.steps.partition_point(|step| step.debug_view.is_none())]
    }

    /// The indices of the steps, in the order in which they run.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        let debug_views = self.passes().len()..self.steps.len();
        self.passes().iter().enumerate().flat_map(move |(index, step)| {
            let is_on_it = |&debug_view: &usize| {
                self.steps[debug_view].debug_view.as_ref().is_some_and(|it| it.pass == step.pass.name)
            };
            debug_views.clone().filter(is_on_it).chain([index])
        })
    }

    /// The name of the user's text that has the last word on the picture.
    pub fn main_source(&self) -> Option<&str> {
        let step = self.passes().iter().rfind(|step| self.screen.iter().any(|screen| step.writes.contains(screen)))?;
        step.pass.sources().map(|source| source.name.as_str()).filter(|name| is_users(name)).last()
    }

    pub fn target(&self, name: &str) -> Option<&TargetDesc> {
        self.targets.find(name)
    }

    /// The parameters whose controls hold a value, which a trigger does not.
    pub fn settings(&self) -> impl Iterator<Item = &Control> {
        self.controls.iter().filter(|control| control.is_adjustable && control.hints.style != Some(Style::Trigger))
    }

    /// Each number that has a control: its parameter, and its index there.
    pub fn numbers(&self) -> impl Iterator<Item = (&Control, usize)> {
        let controlled = self.controls.iter().filter(|control| control.is_adjustable);
        controlled.flat_map(|control| (0..control.default.len()).map(move |index| (control, index)))
    }

    /// Whether any pass is fed how loud the sound is.
    pub fn listens(&self) -> bool {
        self.steps.iter().flat_map(Step::feeds).any(Feed::listens)
    }

    /// Whether it is fed sound, or reads it, and has none of its own.
    pub fn listens_to_nothing(&self) -> bool {
        let contents =
            || self.steps.iter().flat_map(Step::textures).filter(|(it, _)| it.used).map(|(_, it)| &it.content);
        let reads = contents().any(|content| matches!(content, Content::Stream(Stream::Audio { file: None, .. })));
        let has_file =
            contents().any(|content| matches!(content, Content::Stream(Stream::Audio { file: Some(_), .. })));
        let makes = self.steps.iter().any(|step| matches!(step.pass.work, Work::Sound));
        (reads || self.listens()) && !(has_file || makes || self.soundtrack.is_some())
    }

    pub fn control(&self, name: &str) -> Option<&Control> {
        self.controls.find(name)
    }
}

impl Buffer {
    pub fn bytes(&self, scope: &dyn Scope) -> u64 {
        u64::from(self.size) + u64::from(self.stride) * u64::from(self.elements.count(scope).saturating_sub(1))
    }
}

impl HasName for Buffer {
    fn name(&self) -> &str {
        &self.name
    }
}

impl HasName for TargetDesc {
    fn name(&self) -> &str {
        &self.name
    }
}

impl TargetDesc {
    /// Width, height, and layers or faces.
    pub fn extent(&self, scope: &dyn Scope) -> [u32; 3] {
        let [width, height, depth] = self.size.value(scope);
        match self.shape {
            ViewDimension::D2 => [width, height, 1],
            ViewDimension::Cube | ViewDimension::CubeArray => [width, width, 6],
            ViewDimension::D3 | ViewDimension::D2Array => [width, height, depth],
        }
    }
}

/// Whether the source of this name is a file, and not a dialect's prelude.
pub fn is_users(source: &str) -> bool {
    !(source.starts_with('<') && source.ends_with('>'))
}

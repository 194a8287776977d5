//! A sketch compiled, with every name resolved. Making one needs no GPU and no media file, so it is what `check` does.

mod annotated;
mod link;
mod mentions;
mod parameter;
pub(crate) mod program;

use rayon::prelude::*;
use shaderc_core::reflect::{Declaration, Scalar, Texture, Varying, ViewDimension};
use shaderc_core::{Diagnostic, Location, Program, Stage};

pub(crate) use annotated::share_a_comment;
pub(crate) use parameter::{Parameter, base_name};

use crate::files::Files;
use crate::sketch::{Camera, Format, Formula, Input, Pass, Size, Sketch, Style};

#[derive(Debug)]
pub(crate) struct Plan {
    pub name: String,
    pub steps: Vec<Step>,
    pub surfaces: Vec<Surface>,
    pub buffers: Vec<Buffer>,
    /// Every uniform of every pass, once for each name, in order of declaration.
    pub parameters: Vec<Parameter>,
    /// The surface that is shown.
    pub screen: Option<String>,
    pub camera: Camera,
}

/// A pass with its program.
#[derive(Debug)]
pub(crate) struct Step {
    pub pass: Pass,
    pub program: Program,
    /// What each of the program's textures is bound to, in the order of its reflection.
    pub inputs: Vec<Input>,
    /// The surfaces that it draws to or stores to.
    pub writes: Vec<String>,
    /// Those of them that it also samples. It sees them as they were before it ran.
    pub feedback: Vec<String>,
    pub clears_depth: bool,
    /// Whether another pass goes on from what this one writes.
    pub is_seed: bool,
}

/// A target, with all that its readers and writers need of it.
#[derive(Clone, Debug)]
pub(crate) struct Surface {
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
pub(crate) struct Buffer {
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
    pub(crate) fn new(mut sketch: Sketch, files: &mut Files, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        diagnostics.append(&mut sketch.notices);
        let programs: Vec<_> = sketch.passes.iter().map(|pass| program::compile(pass, files, diagnostics)).collect();
        let programs: Vec<Program> = programs.into_iter().collect::<Option<_>>()?;
        programs.iter().for_each(|program| annotated::check(program, diagnostics));
        let linked = programs.par_iter().try_for_each(|program| program::validate(program).map(drop));
        let linked = linked.and_then(|()| link::link(sketch, programs, diagnostics));
        linked.map_err(|fault| diagnostics.push(fault.into())).ok()
    }

    pub(crate) fn surface(&self, name: &str) -> Option<&Surface> {
        self.surfaces.iter().find(|surface| surface.name == name)
    }

    /// The parameters whose controls hold a value, which a trigger does not.
    pub(crate) fn settings(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters
            .iter()
            .filter(|parameter| parameter.has_control && parameter.hints.style != Some(Style::Trigger))
    }

    pub(crate) fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }
}

impl Step {
    pub(crate) fn textures(&self) -> impl Iterator<Item = (&Texture, &Input)> + Clone {
        self.program.reflection.textures.iter().zip(&self.inputs)
    }

    pub(crate) fn has_stage(&self, stage: Stage) -> bool {
        self.pass.shaders.iter().any(|shader| shader.stage == stage)
    }

    /// Where to show a fault of the whole pass: in the manifest, or else at the start of its code.
    pub(crate) fn origin(&self) -> Option<Location> {
        self.pass.origin.clone().or_else(|| start_of_code(&self.pass))
    }

    /// The type of the colour output at a location.
    pub(crate) fn output_at(&self, location: usize) -> Option<Scalar> {
        let covers =
            |output: &&Varying| (output.location..output.location + output.array_size).contains(&(location as u32));
        self.program.reflection.outputs.iter().filter(|output| output.used).find(covers).map(|output| output.ty.scalar)
    }

    /// The line of a declaration, unless it is in an included file.
    pub(crate) fn place(&self, declaration: &Declaration) -> Option<Location> {
        let source = self.pass.sources().find(|source| source.name == declaration.file && is_users(&source.name))?;
        let mut lines = source.text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(declaration.line.saturating_sub(1) as usize).map(str::len).sum();
        Some(Location::new(&source.name, &source.text, start..start + lines.next()?.trim_end().len()))
    }
}

fn start_of_code(pass: &Pass) -> Option<Location> {
    let source = pass.sources().filter(|source| is_users(&source.name)).last()?;
    Some(Location::new(&source.name, &source.text, 0..0))
}

/// Whether the source of this name is a file, and not a dialect's prelude.
pub(crate) fn is_users(source: &str) -> bool {
    !(source.starts_with('<') && source.ends_with('>'))
}

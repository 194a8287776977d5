//! A sketch compiled, with every name resolved. Making one needs no GPU and no media file, so it is what `check` does.

mod annotated;
mod lens;
mod link;
mod mentions;
mod parameter;
pub(crate) mod program;
mod programs;
mod sound;

use std::path::PathBuf;

use rayon::prelude::*;
use shaderc_core::reflect::{Block, BlockKind, Declaration, Scalar, Texture, Varying, ViewDimension};
use shaderc_core::{Diagnostic, Location, Program, Stage};

pub(crate) use annotated::share_a_comment;
pub(crate) use parameter::{Parameter, base_name};
pub(crate) use programs::Programs;

pub(crate) use crate::sketch::Lens;

use crate::files::Files;
use crate::named::{HasName, Named};
use crate::sketch::{Camera, Feed, Format, Formula, Input, Pass, Scope, Size, Sketch, Style};

/// Of one kind. Nobody reads more, and each takes a search.
const MOST_WARNINGS: usize = 100;

#[derive(Debug)]
pub(crate) struct Plan {
    pub name: String,
    /// The sketch's passes in order, and then any lenses.
    pub steps: Vec<Step>,
    pub surfaces: Named<Surface>,
    pub buffers: Named<Buffer>,
    /// Every uniform of every pass, once for each name, in order of declaration.
    pub parameters: Named<Parameter>,
    /// The surface that is shown.
    pub screen: Option<String>,
    pub camera: Camera,
    pub soundtrack: Option<PathBuf>,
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
    /// For a step that is no pass of the sketch. It runs just before the pass that it looks at.
    pub lens: Option<Lens>,
    /// The targets and buffers of which it takes a copy first, to write to in their place.
    pub copies: Vec<String>,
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
    pub(crate) fn new(sketch: Sketch, files: &mut Files, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        let plan = Self::unvalidated(sketch, files, &mut Programs::default(), diagnostics)?;
        let validated = plan.steps.par_iter().try_for_each(|step| program::validate(&step.program).map(drop));
        validated.map(|()| plan).map_err(|fault| diagnostics.push(fault.into())).ok()
    }

    /// For a plan that goes to wgpu, which validates the WGSL itself.
    pub(crate) fn unvalidated(
        mut sketch: Sketch,
        files: &mut Files,
        known: &mut Programs,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        diagnostics.append(&mut sketch.notices);
        let programs = known.compile(&sketch.passes, files, diagnostics)?;
        programs.iter().for_each(|program| annotated::check(program, diagnostics));
        link::link(sketch, programs, diagnostics).map_err(|fault| diagnostics.push(fault.into())).ok()
    }

    /// The steps that are no lenses.
    pub(crate) fn passes(&self) -> &[Step] {
        &self.steps[..self.steps.partition_point(|step| step.lens.is_none())]
    }

    /// The indices of the steps, in the order in which they run.
    pub(crate) fn order(&self) -> impl Iterator<Item = usize> {
        let lenses = self.passes().len()..self.steps.len();
        self.passes().iter().enumerate().flat_map(move |(index, step)| {
            let is_on_it = |&lens: &usize| self.steps[lens].lens.as_ref().is_some_and(|it| it.pass == step.pass.name);
            lenses.clone().filter(is_on_it).chain([index])
        })
    }

    pub(crate) fn surface(&self, name: &str) -> Option<&Surface> {
        self.surfaces.find(name)
    }

    /// The parameters whose controls hold a value, which a trigger does not.
    pub(crate) fn settings(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters
            .iter()
            .filter(|parameter| parameter.has_control && parameter.hints.style != Some(Style::Trigger))
    }

    /// Each number that has a control: its parameter, and its index there.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = (&Parameter, usize)> {
        let controlled = self.parameters.iter().filter(|parameter| parameter.has_control);
        controlled.flat_map(|parameter| (0..parameter.default.len()).map(move |index| (parameter, index)))
    }

    /// Whether any pass is fed how loud the sound is.
    pub(crate) fn listens(&self) -> bool {
        self.steps.iter().any(|step| {
            let used = step.program.reflection.uniforms.iter().filter(|uniform| uniform.used);
            used.filter_map(|uniform| step.pass.feeds.get(base_name(uniform))).any(Feed::listens)
        })
    }

    pub(crate) fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.find(name)
    }
}

impl HasName for Buffer {
    fn name(&self) -> &str {
        &self.name
    }
}

impl HasName for Surface {
    fn name(&self) -> &str {
        &self.name
    }
}

impl Surface {
    /// Width, height, and layers or faces.
    pub(crate) fn extent(&self, scope: &dyn Scope) -> [u32; 3] {
        let [width, height, depth] = self.size.value(scope);
        match self.shape {
            ViewDimension::D2 => [width, height, 1],
            ViewDimension::Cube | ViewDimension::CubeArray => [width, width, 6],
            ViewDimension::D3 | ViewDimension::D2Array => [width, height, depth],
        }
    }
}

impl Step {
    /// It is not linked yet.
    fn new(pass: Pass, program: Program) -> Self {
        let (inputs, writes, feedback, copies) = Default::default();
        Self { pass, program, inputs, writes, feedback, clears_depth: false, is_seed: false, lens: None, copies }
    }

    /// The storage blocks that it uses, but for those that the compiler has added.
    pub(crate) fn buffers(&self) -> impl Iterator<Item = &Block> {
        let is_added = |block: &Block| [Block::LOOPS, Block::TRACE].contains(&block.name.as_str());
        let blocks = self.program.reflection.blocks.iter();
        blocks.filter(move |block| block.used && block.kind == BlockKind::Storage && !is_added(block))
    }

    pub(crate) fn written_buffers(&self) -> impl Iterator<Item = &str> {
        self.buffers().filter(|block| !block.read_only).map(|block| block.name.as_str())
    }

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

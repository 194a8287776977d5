//! A pass with its program, and the resources that the program reads and writes.

use shaderc_core::reflect::{Block, BlockKind, Declaration, Scalar, Texture, Uniform, Varying};
use shaderc_core::{Location, Program, Stage};

use crate::model::{Blend, DebugView, Draw, Feed, Geometry, Input, Pass, is_user_defined};
use crate::places::{byte_at, place};

#[derive(Debug)]
pub struct LinkedPass {
    /// The pass as the sketch describes it.
    pub desc: Pass,
    pub program: Program,
    /// What each of the program's textures is bound to, in the order of its reflection.
    pub inputs: Vec<Input>,
    /// The samplers that nothing is bound to, and that read a test pattern.
    pub unbound: Vec<String>,
    /// The targets that the pass draws to or stores to.
    pub writes: Vec<String>,
    /// The written targets that the pass also samples. It sees them as they were before it ran.
    pub feedback: Vec<String>,
    pub clears_depth: bool,
    /// Whether another pass writes to a target or buffer that this one writes.
    pub shares_outputs: bool,
    /// Set if this is a debug view and not a pass of the sketch. It runs just before the pass that it shows.
    pub debug_view: Option<DebugView>,
    /// The targets and buffers that a debug view copies first, so that it can write to the copies.
    pub copies: Vec<String>,
}

impl LinkedPass {
    /// A pass that is not linked yet.
    pub(super) fn new(desc: Pass, program: Program) -> Self {
        let (inputs, unbound, writes, feedback, copies) = Default::default();
        Self {
            desc,
            program,
            inputs,
            unbound,
            writes,
            feedback,
            clears_depth: false,
            shares_outputs: false,
            debug_view: None,
            copies,
        }
    }

    /// The storage blocks that the pass uses, except those that the compiler has added.
    pub fn buffers(&self) -> impl Iterator<Item = &Block> {
        let is_added = |block: &Block| [Block::LOOPS, Block::TRACE].contains(&block.name.as_str());
        let blocks = self.program.reflection.blocks.iter();
        blocks.filter(move |block| block.used && block.kind == BlockKind::Storage && !is_added(block))
    }

    pub fn written_buffers(&self) -> impl Iterator<Item = &str> {
        self.buffers().filter(|block| !block.read_only).map(|block| block.name.as_str())
    }

    pub fn textures(&self) -> impl Iterator<Item = (&Texture, &Input)> + Clone {
        self.program.reflection.textures.iter().zip(&self.inputs)
    }

    pub(crate) fn used_uniforms(&self) -> impl Iterator<Item = &Uniform> {
        self.program.reflection.uniforms.iter().filter(|uniform| uniform.used)
    }

    /// The feeds of the uniforms that the pass uses.
    pub fn feeds(&self) -> impl Iterator<Item = &Feed> {
        self.used_uniforms().filter_map(|uniform| self.desc.feeds.get(base_name(uniform)))
    }

    /// The cube map whose spherical harmonics the pass is fed.
    pub fn harmonics_input(&self) -> Option<&Input> {
        self.feeds().find_map(|feed| if let Feed::Harmonics(name) = feed { self.desc.inputs.get(name) } else { None })
    }

    /// Whether the pass samples the texture, or is fed something about it.
    pub fn needs(&self, texture: &Texture) -> bool {
        texture.used || self.feeds().any(|feed| feed.is_about(&texture.name))
    }

    /// Whether nothing of what a target held is left after the pass.
    pub fn replaces(&self, target: &String) -> bool {
        let leaves_holes = |draw: &Draw| self.program.discards && draw.clear.is_none() && draw.outputs.contains(target);
        self.covers(target) && !self.desc.draw().is_some_and(leaves_holes)
    }

    /// Whether the pass clears, and may discard pixels, which then have that colour.
    pub fn shows_clear_color(&self) -> bool {
        self.program.discards && self.desc.draw().is_some_and(|draw| draw.clear.is_some())
    }

    /// Whether the pass clears a target, or runs for each of its texels without blending.
    pub fn covers(&self, target: &String) -> bool {
        self.desc.draw().is_some_and(|draw| {
            let covers = draw.clear.is_some() || (draw.geometry == Geometry::Fullscreen && draw.blend == Blend::None);
            (covers && draw.outputs.contains(target)) || (self.clears_depth && draw.depth.as_ref() == Some(target))
        })
    }

    pub fn is_in_frame(&self) -> bool {
        self.desc.is_in_frame()
    }

    pub fn can_be_inspected(&self) -> bool {
        self.desc.draw().is_some() && self.has_stage(Stage::Fragment)
    }

    /// The name of this pass's copy of a target or a buffer.
    pub fn copy_name(&self, original: &str) -> String {
        format!("{} {original}", self.desc.name)
    }

    pub fn has_stage(&self, stage: Stage) -> bool {
        self.desc.shaders.iter().any(|shader| shader.stage == stage)
    }

    /// The most operations that one invocation of a stage may take, including the overhead of an empty one.
    pub fn most_operations(&self, stage: Stage) -> f64 {
        const OVERHEAD: f64 = 32.0;
        self.program.most_operations(stage).unwrap_or(0) as f64 + OVERHEAD
    }

    pub fn workgroup_size(&self) -> [u32; 3] {
        self.program.reflection.entry_points.iter().find_map(|entry| entry.workgroup_size).unwrap_or([1; 3])
    }

    /// Where to show an error of the whole pass: in the manifest, or else at the start of its code.
    pub fn origin(&self) -> Option<Location> {
        self.desc.origin.clone().or_else(|| start_of_code(&self.desc))
    }

    /// The type of the colour output at a location.
    pub fn output_at(&self, location: usize) -> Option<Scalar> {
        let covers =
            |output: &&Varying| (output.location..output.location + output.array_size).contains(&(location as u32));
        self.program.reflection.outputs.iter().filter(|output| output.used).find(covers).map(|output| output.ty.scalar)
    }

    /// The line of a declaration, unless it is in an included file.
    pub fn place(&self, declaration: &Declaration) -> Option<Location> {
        let source =
            self.desc.sources().find(|source| source.name == declaration.file && is_user_defined(&source.name))?;
        let start = byte_at(&source.text, declaration.line.saturating_sub(1) as usize, 0);
        Some(place(source, start..start + source.text[start..].lines().next()?.trim_end().len()))
    }
}

/// A uniform's name, without the `[0]` of an array.
pub fn base_name(uniform: &Uniform) -> &str {
    uniform.name.strip_suffix("[0]").unwrap_or(&uniform.name)
}

/// The start of the user's main source in a pass.
pub(super) fn start_of_code(pass: &Pass) -> Option<Location> {
    let source = pass.sources().filter(|source| is_user_defined(&source.name)).last()?;
    Some(place(source, 0..0))
}

//! A pass with its program, and what that reads and writes.

use shaderc_core::reflect::{Block, BlockKind, Declaration, Scalar, Texture, Uniform, Varying};
use shaderc_core::{Location, Program, Stage};

use super::{base_name, is_users};
use crate::model::{Blend, DebugView, Feed, Geometry, Input, Pass};
use crate::places::{byte_at, place};

#[derive(Debug)]
pub struct Step {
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
    pub debug_view: Option<DebugView>,
    /// The targets and buffers of which it takes a copy first, to write to in their place.
    pub copies: Vec<String>,
}

impl Step {
    /// It is not linked yet.
    pub(super) fn new(pass: Pass, program: Program) -> Self {
        let (inputs, writes, feedback, copies) = Default::default();
        Self { pass, program, inputs, writes, feedback, clears_depth: false, is_seed: false, debug_view: None, copies }
    }

    /// The storage blocks that it uses, but for those that the compiler has added.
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

    /// Those of the uniforms that it uses.
    pub fn feeds(&self) -> impl Iterator<Item = &Feed> {
        self.used_uniforms().filter_map(|uniform| self.pass.feeds.get(base_name(uniform)))
    }

    /// Whether it samples the texture, or is fed its size.
    pub fn needs(&self, texture: &Texture) -> bool {
        texture.used || self.feeds().any(|feed| matches!(feed, Feed::TextureSize(name) if *name == texture.name))
    }

    /// Whether nothing that a target held is left once it has run.
    pub fn replaces(&self, target: &String) -> bool {
        self.pass.draw().is_some_and(|draw| {
            let covers = draw.clear.is_some() || (draw.geometry == Geometry::Cover && draw.blend == Blend::None);
            (covers && draw.outputs.contains(target)) || (self.clears_depth && draw.depth.as_ref() == Some(target))
        })
    }

    pub fn has_stage(&self, stage: Stage) -> bool {
        self.pass.shaders.iter().any(|shader| shader.stage == stage)
    }

    /// The most operations that one invocation of a stage may take, with what even an empty one costs.
    pub fn most_operations(&self, stage: Stage) -> f64 {
        const OVERHEAD: f64 = 32.0;
        self.program.most_operations(stage).unwrap_or(0) as f64 + OVERHEAD
    }

    pub fn workgroup_size(&self) -> [u32; 3] {
        self.program.reflection.entry_points.iter().find_map(|entry| entry.workgroup_size).unwrap_or([1; 3])
    }

    /// Where to show an error of the whole pass: in the manifest, or else at the start of its code.
    pub fn origin(&self) -> Option<Location> {
        self.pass.origin.clone().or_else(|| start_of_code(&self.pass))
    }

    /// The type of the colour output at a location.
    pub fn output_at(&self, location: usize) -> Option<Scalar> {
        let covers =
            |output: &&Varying| (output.location..output.location + output.array_size).contains(&(location as u32));
        self.program.reflection.outputs.iter().filter(|output| output.used).find(covers).map(|output| output.ty.scalar)
    }

    /// The line of a declaration, unless it is in an included file.
    pub fn place(&self, declaration: &Declaration) -> Option<Location> {
        let source = self.pass.sources().find(|source| source.name == declaration.file && is_users(&source.name))?;
        let start = byte_at(&source.text, declaration.line.saturating_sub(1) as usize, 0);
        Some(place(source, start..start + source.text[start..].lines().next()?.trim_end().len()))
    }
}

pub(super) fn start_of_code(pass: &Pass) -> Option<Location> {
    let source = pass.sources().filter(|source| is_users(&source.name)).last()?;
    Some(place(source, 0..0))
}

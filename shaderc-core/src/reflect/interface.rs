//! The description of a program that a host binds by.

use std::ops::Range;

use serde::Serialize;

use super::ValueType;
use crate::Stage;

/// Everything that a program takes from its host and gives back. It serialises to the JSON of `shadepad reflect`.
///
/// What is declared but never reached from `main` is listed with `used: false` and is absent from the WGSL.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reflection {
    /// The leaves of loose uniforms and of uniform blocks, in order of declaration.
    pub uniforms: Vec<Uniform>,
    /// The leaves of storage blocks. Of an array of structs or of arrays at the top of a block, only the first
    /// element is listed, as in OpenGL.
    pub buffer_variables: Vec<Uniform>,
    /// Every buffer to bind. An array of blocks has an entry for each element: `Lights[0]`, `Lights[1]`.
    pub blocks: Vec<Block>,
    /// Combined samplers, separate textures and storage images, one entry for each leaf of a struct or array.
    pub textures: Vec<Texture>,
    /// Separate, Vulkan-style samplers.
    pub samplers: Vec<Sampler>,
    /// The inputs of the first stage.
    pub inputs: Vec<Varying>,
    /// What the vertex stage hands to the fragment stage, when both were compiled.
    pub varyings: Vec<Varying>,
    /// The outputs of the last stage.
    pub outputs: Vec<Varying>,
    /// One for each stage.
    pub entry_points: Vec<EntryPoint>,
}

/// Where something was declared.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Declaration {
    /// The source's name.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// The comment that follows it on its line, or else the lines of comment right above it, without their markers.
    pub comment: Option<String>,
    /// Its place in [`Program::source`](crate::Program::source), from the name to the end of any initialiser.
    #[serde(skip)]
    pub bytes: Range<usize>,
    /// The place of the comment there, with its markers.
    #[serde(skip)]
    pub comment_bytes: Option<Range<usize>>,
}

/// A precision qualifier. It changes nothing here: everything runs at 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    /// `lowp`.
    Lowp,
    /// `mediump`.
    Mediump,
    /// `highp`, which is also reported where there is no qualifier.
    Highp,
}

/// A scalar, vector or matrix in a buffer, or an array of one of them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Uniform {
    /// As OpenGL names it: `a.b`, `s[1].b`, `v[0]` for an array, `Block.member` if the block has an instance name.
    pub name: String,
    /// The WGSL expression that refers to it.
    pub mapped_name: String,
    /// The type of one element.
    #[serde(rename = "type")]
    pub ty: ValueType,
    /// As declared.
    pub precision: Precision,
    /// 1 if it is no array; 0 if the size of the buffer decides.
    pub array_size: u32,
    /// The name of its [`Block`]; for an array of blocks, without the index.
    pub block: String,
    /// Bytes from the start of the block.
    pub offset: u32,
    /// Bytes between elements; 0 if it is no array.
    pub array_stride: u32,
    /// Bytes between columns, or between rows if `row_major`; 0 if it is no matrix.
    pub matrix_stride: u32,
    /// Whether a matrix is stored row by row.
    pub row_major: bool,
    /// Whether any entry point reaches the variable or block member that this is part of.
    pub used: bool,
    /// The initialiser's components, in the order that [`Uniform::write`] takes. The host must write them.
    pub initial: Option<Vec<f64>>,
    /// Where it was declared.
    #[serde(flatten)]
    pub declaration: Declaration,
    /// For a leaf of a struct, where that struct declares it.
    pub member: Option<Declaration>,
}

/// How a [`Block`] is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum BlockKind {
    /// As a uniform buffer.
    Uniform,
    /// As a storage buffer.
    Storage,
}

/// A buffer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Block {
    /// The block's name, or [`Block::DEFAULT`].
    pub name: String,
    /// The WGSL variable.
    pub mapped_name: String,
    /// Uniform or storage.
    pub kind: BlockKind,
    /// The least size of the buffer in bytes. An array sized at run time counts as one element.
    pub size: u32,
    /// The bytes that each further element of an array sized at run time takes; 0 if there is none.
    pub runtime_stride: u32,
    /// Whether it must be bound read-only.
    pub read_only: bool,
    /// The bind group.
    pub group: u32,
    /// The binding in that group.
    pub binding: u32,
    /// Whether any entry point reaches it.
    pub used: bool,
}

impl Block {
    /// The name of the block that holds all uniforms declared outside of blocks.
    pub const DEFAULT: &'static str = "gl_DefaultUniformBlock";
    /// The name of the block that a [`LoopBudget`](crate::inspect::LoopBudget) reports to.
    pub const LOOPS: &'static str = "gl_Loops";
    /// The name of the block that [`Instruments`](crate::inspect::Instruments) write to.
    pub const TRACE: &'static str = "gl_Trace";
    /// The name of the block of a [`Live`](crate::Live) variant.
    pub const NUMBERS: &'static str = "gl_Numbers";
    /// The name of the uniform block of [`Options::partial_dispatch`](crate::Options::partial_dispatch). It holds two
    /// `uvec4`: the ID of the part's first workgroup, and the whole grid's size minus the part's. Zeros therefore mean
    /// the whole grid. Its members are not listed among the uniforms.
    pub const DISPATCH: &'static str = "gl_Dispatch";
}

/// The view that a [`Texture`] needs. GLSL's 1D, rectangle and buffer textures are 2D ones here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum ViewDimension {
    /// An image.
    #[serde(rename = "2d")]
    D2,
    /// Layers of images.
    #[serde(rename = "2d-array")]
    D2Array,
    /// A volume.
    #[serde(rename = "3d")]
    D3,
    /// Six faces.
    #[serde(rename = "cube")]
    Cube,
    /// Layers of six faces.
    #[serde(rename = "cube-array")]
    CubeArray,
}

/// What the texels of a [`Texture`] are read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SampleType {
    /// Floats.
    Float,
    /// Signed integers. Its sampler must not filter.
    Sint,
    /// Unsigned integers. Its sampler must not filter.
    Uint,
    /// Depth. Its sampler must be a comparison sampler.
    Depth,
}

/// What a program may do with a storage image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// Only load.
    Read,
    /// Only store.
    Write,
    /// Load and store.
    ReadWrite,
}

/// What a storage image has beyond a sampled texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct StorageImage {
    /// WebGPU's name for the format, such as `rgba16float`.
    pub format: &'static str,
    /// The access to bind it with.
    pub access: Access,
}

/// A texture to bind, and the sampler that goes with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Texture {
    /// As OpenGL names it: `noise`, `layers[1]`, `material.albedo`.
    pub name: String,
    /// The WGSL variable.
    pub mapped_name: String,
    /// The GLSL type, such as `sampler2D`.
    #[serde(rename = "type")]
    pub ty: String,
    /// The view to bind.
    pub dimension: ViewDimension,
    /// What its texels are.
    pub sample_type: SampleType,
    /// Whether it has several samples to a texel.
    pub multisampled: bool,
    /// Present for a storage image.
    pub storage: Option<StorageImage>,
    /// Whether a storage image is bound as a read-write storage buffer, because an atomic function touches it.
    ///
    /// The buffer begins with four `u32`: the width, the height, the depth or the number of layers, and the number of
    /// elements from one row to the next. The texels follow row by row, and then layer by layer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_buffer: bool,
    /// The bind group.
    pub group: u32,
    /// The texture's binding in that group.
    pub binding: u32,
    /// Its sampler's binding in the same group. Images and separate, multisampled and buffer textures have none.
    pub sampler_binding: Option<u32>,
    /// Whether any entry point reaches it.
    pub used: bool,
    /// Whether the code reads it with a level of detail, a bias or gradients, and so expects mipmaps.
    #[serde(skip)]
    pub is_read_by_level: bool,
    /// Where it was declared.
    #[serde(flatten)]
    pub declaration: Declaration,
}

/// A separate sampler to bind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sampler {
    /// As OpenGL would name it.
    pub name: String,
    /// The WGSL variable.
    pub mapped_name: String,
    /// Whether it must be a comparison sampler.
    pub comparison: bool,
    /// The bind group.
    pub group: u32,
    /// The binding in that group.
    pub binding: u32,
    /// Whether any entry point reaches it.
    pub used: bool,
}

/// How a [`Varying`] is interpolated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Interpolation {
    /// With perspective.
    #[default]
    Smooth,
    /// Not at all.
    Flat,
    /// Linearly on the screen.
    NoPerspective,
}

/// An attribute, a varying or a colour output; or one leaf of it, if it is a struct or an array of arrays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Varying {
    /// Named like a [`Uniform`]. `gl_FragColor` is listed too.
    pub name: String,
    /// The type of one element. A colour output is widened to four components in the WGSL.
    #[serde(rename = "type")]
    pub ty: ValueType,
    /// 1 if it is no array.
    pub array_size: u32,
    /// Its first location. Each further column and element takes the next.
    pub location: u32,
    /// As declared; integers are always flat.
    pub interpolation: Interpolation,
    /// Whether it is in the WGSL. Attributes and fragment inputs that nothing reads are not.
    pub used: bool,
}

/// A stage's entry point, and all that it reaches through its calls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The WGSL function: `main`, or `vertex_main` and `fragment_main` in a program of two stages.
    pub name: String,
    /// Its stage.
    pub stage: Stage,
    /// For a compute stage, the size of a workgroup.
    pub workgroup_size: Option<[u32; 3]>,
    /// The names of the blocks, textures and samplers that it reaches.
    pub resources: Vec<String>,
    /// The names of the uniforms that it reaches.
    pub uniforms: Vec<String>,
    /// The built-in variables that it reaches, such as `gl_FragCoord`.
    pub builtins: Vec<String>,
}

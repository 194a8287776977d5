//! The bounds that keep time, memory and stack finite for any input. docs/reference/glsl.md lists them for users.

/// Bytes of text in one compilation, counting a file each time that it is included.
pub(crate) const SOURCE_BYTES: usize = 16 << 20;
/// Files that are being included at once.
pub(crate) const INCLUDE_DEPTH: usize = 64;
/// `#include` lines carried out in one stage.
pub(crate) const INCLUDES: usize = 10_000;
/// Tokens in one stage after preprocessing; and, apart from those, the tokens that macro expansion may handle.
pub(crate) const TOKENS: usize = 4_000_000;
/// Characters in a name or number, as in GLSL ES.
pub(crate) const TOKEN_LENGTH: usize = 1024;
/// Brackets, blocks, prefix operators and macro arguments inside one another.
pub(crate) const NESTING: u32 = 512;
/// Links in a chain that is written flat but nests in the tree: `a + b + ...`, `else if`, `a ? b : c ? ...`.
pub(crate) const CHAIN: u32 = 10_000;
/// Arrays and structs inside one another.
pub(crate) const TYPE_DEPTH: u32 = 32;
/// Scalars in one type.
pub(crate) const TYPE_SCALARS: u64 = 1 << 26;
/// Scalars in one variable outside of storage blocks.
pub(crate) const VARIABLE_SCALARS: u64 = 1 << 20;
/// Bytes in one block.
pub(crate) const BLOCK_BYTES: u64 = 1 << 30;
/// Scalars in all constants that one stage computes, compares or names.
pub(crate) const CONSTANT_SCALARS: u64 = 1 << 24;
/// Members of one struct or block.
pub(crate) const MEMBERS: usize = 4096;
/// Parameters of one function, as in WGSL.
pub(crate) const PARAMETERS: usize = 255;
/// Functions that share one name.
pub(crate) const OVERLOADS: usize = 1024;
/// Textures, samplers and blocks, counting each element of an array.
pub(crate) const RESOURCES: u64 = 1024;
/// Entries in the reflection's lists of uniforms and buffer variables.
pub(crate) const UNIFORM_LEAVES: u64 = 1 << 16;
/// Locations of one stage's inputs, or of its outputs.
pub(crate) const LOCATIONS: u32 = 1024;
/// Invocations along one side of a workgroup.
pub(crate) const WORKGROUP_SIDE: u32 = 16_384;
/// Operations that lowering may add when it spells out a copy or a choice between resources.
pub(crate) const EXPANSION: usize = 1_000_000;
/// Large functions in a stage whose calls the quick form merges, and calls that share one call site.
pub(crate) const MERGED_FUNCTIONS: usize = 256;
pub(crate) const MERGED_CALLS: u64 = 256;
/// Statements that are weighed in the search for calls to merge.
pub(crate) const MERGE_STEPS: usize = 2_000_000;
/// Walks over a compute stage in the search for its uniform conditions.
pub(crate) const UNIFORMITY_ROUNDS: usize = 64;
/// Scalars in a table that is read through `select`s.
pub(crate) const SELECTED_TABLE_SCALARS: u64 = 1 << 16;
/// Blocks inside one another in the WGSL, as in WGSL.
pub(crate) const WGSL_NESTING: usize = 127;
/// Bytes of WGSL.
pub(crate) const WGSL_BYTES: usize = 64 << 20;
/// Scalars in one variable that a probe records.
pub(crate) const RECORDED_SCALARS: u64 = 1024;
/// Bytes of live numbers: the largest uniform block that WebGPU promises.
pub(crate) const LIVE_BYTES: usize = 64 << 10;
/// Scalars in one constant whose numbers are live.
pub(crate) const LIVE_TABLE_SCALARS: u64 = 256;
/// Errors, and apart from them warnings, that one compilation reports.
pub(crate) const REPORTS: usize = 100;

/// Every walk recurses over trees that `NESTING` and `CHAIN` bound. This much stack holds the deepest of them in an
/// unoptimised build; only the pages that a shader needs are ever touched.
const STACK_BYTES: usize = 192 << 20;

/// Mapping a stack takes a fifth as long as compiling a usual shader, so a thread that has enough keeps to its own.
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES, STACK_BYTES, work)
}

/// The most constants that one program lists, and the most bytes in the value of each.
pub(crate) const LISTED_CONSTANTS: usize = 512;
pub(crate) const LISTED_VALUE_BYTES: usize = 4096;

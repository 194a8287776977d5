//! The words that a name in WGSL must avoid.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// Keywords and reserved words, which not even a member may have for its name.
const KEYWORDS: &str = "_ NULL Self abstract active alias alignas alignof as asm asm_fragment async attribute auto \
    await become binding_array break case cast catch class co_await co_return co_yield coherent column_major common \
    compile compile_fragment concept const const_assert const_cast consteval constexpr constinit continue continuing \
    crate debugger decltype default delete demote demote_to_helper diagnostic discard do dynamic_cast else enable \
    enum explicit export extends extern external fallthrough false filter final finally fn for friend from fxgroup \
    get goto groupshared highp if impl implements import inline instanceof interface layout let loop lowp macro \
    macro_rules match mediump meta mod module move mut mutable namespace new nil noexcept noinline nointerpolation \
    non_coherent noncoherent noperspective null nullptr of operator override package packoffset partition pass patch \
    pixelfragment precise precision premerge priv protected pub public readonly ref regardless register \
    reinterpret_cast require requires resource restrict return self set shared sizeof smooth snorm static \
    static_assert static_cast std struct subroutine super switch target template this thread_local throw trait true \
    try type typedef typeid typename typeof union unless unorm unsafe unsized use using var varying virtual volatile \
    wgsl where while with writeonly yield";

/// The predeclared names that the output may use, which a declaration would hide.
const PREDECLARED: &str = "bool i32 u32 f32 f16 array atomic ptr sampler sampler_comparison vec2 vec3 vec4 \
    vec2f vec3f vec4f vec2i vec3i vec4i vec2u vec3u vec4u mat2x2f mat2x3f mat2x4f mat3x2f mat3x3f mat3x4f mat4x2f \
    mat4x3f mat4x4f texture_2d texture_2d_array texture_3d texture_cube texture_cube_array texture_multisampled_2d \
    texture_depth_2d texture_depth_2d_array texture_depth_cube texture_depth_cube_array texture_storage_2d \
    texture_storage_2d_array texture_storage_3d function private workgroup uniform storage read write read_write \
    abs acos acosh all any arrayLength asin asinh atan atan2 atanh bitcast ceil clamp cos cosh countOneBits cross \
    degrees determinant distance dot exp exp2 extractBits faceForward firstLeadingBit firstTrailingBit floor fma \
    fract frexp insertBits inverseSqrt ldexp length log log2 max min mix normalize pow radians reflect refract \
    reverseBits round saturate select sign sin sinh smoothstep sqrt step tan tanh transpose trunc dpdx dpdxCoarse \
    dpdxFine dpdy dpdyCoarse dpdyFine fwidth fwidthCoarse fwidthFine textureDimensions textureGather \
    textureGatherCompare textureLoad textureNumLayers textureNumLevels textureNumSamples textureSample \
    textureSampleBias textureSampleCompare textureSampleCompareLevel textureSampleGrad textureSampleLevel \
    textureStore atomicAdd atomicAnd atomicCompareExchangeWeak atomicExchange atomicLoad atomicMax atomicMin atomicOr \
    atomicStore atomicXor pack2x16float pack2x16snorm pack2x16unorm pack4x8snorm pack4x8unorm unpack2x16float \
    unpack2x16snorm unpack2x16unorm unpack4x8snorm unpack4x8unorm storageBarrier textureBarrier workgroupBarrier";

fn is_keyword(word: &str) -> bool {
    static ALL: LazyLock<FxHashSet<&str>> = LazyLock::new(|| KEYWORDS.split(' ').collect());
    ALL.contains(word)
}

fn is_predeclared(word: &str) -> bool {
    static ALL: LazyLock<FxHashSet<&str>> = LazyLock::new(|| PREDECLARED.split(' ').collect());
    let is_format = || word.starts_with('r') && ["norm", "sint", "uint", "float"].iter().any(|end| word.ends_with(end));
    ALL.contains(word) || is_format()
}

/// What stands in for a name that WGSL or our helpers need for themselves.
pub(super) fn respell(name: &str, is_member: bool) -> Option<String> {
    if name.starts_with("__") || name.starts_with(super::helpers::PREFIX) {
        return Some(format!("my_{name}"));
    }
    (is_keyword(name) || !is_member && is_predeclared(name)).then(|| format!("{name}_"))
}

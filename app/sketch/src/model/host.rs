//! What the tool that a shader was written for does with the uniforms and samplers that nothing else sets.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct HostConventions {
    /// By uniform name, the defaults of controls. An initialiser, an annotation or a manifest takes precedence.
    pub defaults: BTreeMap<String, Vec<f64>>,
    /// The uniforms and samplers that the tool supplies and shadepad does not. A number may follow each name.
    pub unsupported: &'static [&'static str],
    /// The sampler whose input an unbound `sampler2D` reads. In OpenGL, one that nobody sets reads texture unit 0.
    pub first_sampler: Option<&'static str>,
    /// Whether the size of an unbound sampler's texture is zero, which is how shaders tell that they have no image.
    pub has_empty_unbound_textures: bool,
    /// Whether a photo brings a sampler for its depth map, and a video samplers for its earlier frames.
    pub derives_textures: bool,
}

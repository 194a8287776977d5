//! The text by which helpers find a texel from GLSL's integer coordinate `p`.

use super::spelling;
use crate::ir::{Dim, Image};
use crate::reflect::ViewDimension;

/// How a helper learns the size of its texture.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub size: &'static str,
    pub layers: &'static str,
}

impl Extent {
    /// From its parameters.
    pub(super) const GIVEN: Self = Self { size: "extent", layers: "layers" };

    /// By asking the texture `t`.
    pub(super) fn asked(image: Image) -> Self {
        let size = if image.has_levels() { "textureDimensions(t, level)" } else { "textureDimensions(t)" };
        Self { size, layers: "textureNumLayers(t)" }
    }
}

pub(super) struct Texel {
    /// The unsigned position within a layer.
    pub at: String,
    /// The component of `p` that is the layer.
    pub layer: Option<u8>,
    /// Whether a variable named `at` lies outside of the texture, or the layer or `level` does.
    pub outside: String,
}

pub(super) fn is_layered(image: Image) -> bool {
    spelling::view(image) == ViewDimension::D2Array
}

pub(super) fn locate(image: Image, Extent { size, layers }: Extent, has_offset: bool) -> Texel {
    let offset = if has_offset { " + offset" } else { "" };
    let (at, layer) = match (image.dim, is_layered(image)) {
        (Dim::Buffer, _) => (format!("vec2u(u32(p) % {size}.x, u32(p) / {size}.x)"), None),
        (Dim::D1, false) => (format!("vec2u(u32(p{offset}), 0u)"), None),
        (Dim::D1, true) => (format!("vec2u(u32(p.x{offset}), 0u)"), Some(1)),
        (Dim::D3, _) => (format!("vec3u(p{offset})"), None),
        (_, false) => (format!("vec2u(p{offset})"), None),
        (_, true) => (format!("vec2u(p.xy{offset})"), Some(2)),
    };
    let outside = [
        image.multisampled.then(|| "u32(level) >= textureNumSamples(t)".into()),
        image.has_levels().then(|| "u32(level) >= textureNumLevels(t)".into()),
        layer.map(|layer| format!("u32(p[{layer}]) >= {layers}")),
        Some(format!("any(at >= {size})")),
    ];
    Texel { at, layer, outside: outside.into_iter().flatten().collect::<Vec<_>>().join(" || ") }
}

/// The body of a helper that says whether there is a texel at `p`.
pub(super) fn holds(image: Image, extent: Extent) -> String {
    let Texel { at, outside, .. } = locate(image, extent, false);
    format!("let at = {at};\nreturn !({outside});")
}

/// The body of a helper that gives the size as GLSL counts it.
pub(super) fn size(image: Image, Extent { size, layers }: Extent) -> String {
    let sides = match image.dim {
        Dim::Buffer => "size.x * size.y",
        Dim::D1 => "size.x",
        _ => "size",
    };
    let all = match (image.arrayed, image.dim) {
        (false, _) => sides.into(),
        (true, Dim::D1) => format!("vec2u({sides}, {layers})"),
        (true, Dim::Cube) if image.is_storage() => format!("vec3u({sides}, {layers} / 6u)"),
        (true, _) => format!("vec3u({sides}, {layers})"),
    };
    format!("let size = {size};\nreturn $R({all});")
}

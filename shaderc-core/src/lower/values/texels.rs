//! Texture and image functions that use no sampler: sizes, fetches and stores.

use super::Values;
use crate::ir::{Dim, ExprId, ExprKind, Image, Operands, TextureCall, TextureOp, Type, TypeId};
use crate::lower::spelling;
use crate::reflect::ViewDimension;

impl Values<'_, '_> {
    pub(super) fn texture(&mut self, call: TextureCall, arguments: &[ExprId], result: TypeId) -> ExprId {
        let module = &mut *self.pass.module;
        let Type::Image(mut image) = module.types[module.ty(arguments[0])] else { return arguments[0] };
        let halves = match module.kind(arguments[0]) {
            ExprKind::Construct(halves) => Operands::from_slice(module.list(halves)),
            _ => Operands::from_slice(&arguments[..1]),
        };
        // The variables' types were settled after these expressions were made.
        let mut all: Operands = (halves.iter())
            .map(|&half| match module.kind(half) {
                ExprKind::Global(global) => module.global(global),
                ExprKind::Local(local) => module.local(local),
                _ => half,
            })
            .collect();
        if let (Type::Image(settled), true) = (module.types[module.ty(all[0])], all.len() == 1) {
            image = settled;
        }
        if matches!(call.op, TextureOp::Sample | TextureOp::Gather | TextureOp::QueryLod) {
            all.extend_from_slice(&arguments[1..]);
            return self.sample(call, image, &all, result);
        }
        all.truncate(1);
        all.extend_from_slice(&arguments[1..]);
        match call.op {
            TextureOp::Size => self.pass.helper("size", "t, level", &all, result, || size(image)),
            TextureOp::Store => self.pass.helper("store", "t, p, texel", &all, result, || store(image)),
            TextureOp::Fetch => {
                let parameters =
                    if image.has_levels() || image.multisampled { "t, p, level, offset" } else { "t, p, offset" };
                self.pass.helper("fetch", parameters, &all, result, || fetch(image, call.offsets > 0))
            }
            _ => {
                let name = if call.op == TextureOp::Levels { "textureNumLevels" } else { "textureNumSamples" };
                let count = self.pass.native(name, &all, TypeId::UINT);
                self.cast(count, result)
            }
        }
    }
}

fn dimensions(image: Image) -> &'static str {
    if image.has_levels() { "textureDimensions(t, level)" } else { "textureDimensions(t)" }
}

fn size(image: Image) -> String {
    let sides = match image.dim {
        Dim::Buffer => "size.x * size.y",
        Dim::D1 => "size.x",
        _ => "size",
    };
    let layers = match (image.arrayed, image.dim) {
        (false, _) => return format!("let size = {};\nreturn $R({sides});", dimensions(image)),
        (true, Dim::Cube) if image.is_storage() => "textureNumLayers(t) / 6u",
        (true, _) => "textureNumLayers(t)",
    };
    let unsigned = if image.dim == Dim::D1 { "vec2u" } else { "vec3u" };
    format!("let size = {};\nreturn $R({unsigned}({sides}, {layers}));", dimensions(image))
}

/// Statements that set `at` and leave with `zero` if it lies outside, and the arguments that then name the texel.
fn locate(image: Image, has_offset: bool, zero: &str) -> (String, String) {
    let is_layered = spelling::view(image) == ViewDimension::D2Array;
    let offset = if has_offset { " + offset" } else { "" };
    let (at, layer) = match (image.dim, is_layered) {
        (Dim::Buffer, _) => ("vec2u(u32(p) % textureDimensions(t).x, u32(p) / textureDimensions(t).x)".into(), None),
        (Dim::D1, false) => (format!("vec2u(u32(p{offset}), 0u)"), None),
        (Dim::D1, true) => (format!("vec2u(u32(p.x{offset}), 0u)"), Some("p.y")),
        (Dim::D3, _) => (format!("vec3u(p{offset})"), None),
        (_, false) => (format!("vec2u(p{offset})"), None),
        (_, true) => (format!("vec2u(p.xy{offset})"), Some("p.z")),
    };
    let levels =
        if image.multisampled { Some("textureNumSamples") } else { image.has_levels().then_some("textureNumLevels") };
    let outside: Vec<_> = (levels.map(|count| format!("u32(level) >= {count}(t)")).into_iter())
        .chain(layer.map(|layer| format!("u32({layer}) >= textureNumLayers(t)")))
        .chain([format!("any(at >= {})", dimensions(image))])
        .collect();
    let arguments: Vec<_> = ["t", "at"].into_iter().chain(layer).chain(levels.map(|_| "level")).collect();
    (format!("let at = {at};\nif {} {{\n    return{zero};\n}}", outside.join(" || ")), arguments.join(", "))
}

/// WebGL gives zero outside of the texture, where WGSL may give any texel.
fn fetch(image: Image, has_offset: bool) -> String {
    let (guard, texel) = locate(image, has_offset, " $R()");
    format!("{guard}\nreturn $R(textureLoad({texel}));")
}

fn store(image: Image) -> String {
    let (guard, texel) = locate(image, false, "");
    format!("{guard}\ntextureStore({texel}, texel);")
}

//! Texture functions that use no sampler: sizes and fetches.

use super::Values;
use crate::ir::{Dim, ExprId, ExprKind, Image, Operands, TextureCall, TextureOp, Type, TypeId};
use crate::lower::texel::{Extent, Texel, locate, size};

impl Values<'_, '_> {
    pub(super) fn texture(&mut self, call: TextureCall, arguments: &[ExprId], result: TypeId) -> ExprId {
        let module = &mut *self.pass.module;
        let Type::Image(image) = module.types[module.ty(arguments[0])] else { return arguments[0] };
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
        if matches!(call.op, TextureOp::Sample | TextureOp::Gather | TextureOp::QueryLod) {
            all.extend_from_slice(&arguments[1..]);
            return self.sample(call, image, &all, result);
        }
        all.truncate(1);
        all.extend_from_slice(&arguments[1..]);
        match call.op {
            TextureOp::Size => self.pass.helper("size", "t, level", &all, result, || size(image, Extent::asked(image))),
            TextureOp::Fetch => {
                let image = self.without_first_level(image, &mut all);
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

    /// Level 0 always exists, so it is fetched as from a rectangle texture, which spares asking for the levels.
    fn without_first_level(&self, image: Image, arguments: &mut Operands) -> Image {
        let is_plain = image.dim == Dim::D2 && !image.arrayed && image.has_levels();
        if !is_plain || self.pass.module.constant_integer(arguments[2]) != Some(0) {
            return image;
        }
        arguments.remove(2);
        Image { dim: Dim::Rect, ..image }
    }
}

/// WebGL gives zero outside of the texture, where WGSL may give any texel.
fn fetch(image: Image, has_offset: bool) -> String {
    let Texel { at, layer, outside } = locate(image, Extent::asked(image), has_offset);
    let layer = layer.map(|layer| format!(", p[{layer}]")).unwrap_or_default();
    // Rectangle and buffer textures have no level in GLSL.
    let level = if image.has_levels() || image.multisampled { "level" } else { "0" };
    format!("let at = {at};\nif {outside} {{\n    return $R();\n}}\nreturn $R(textureLoad(t, at{layer}, {level}));")
}

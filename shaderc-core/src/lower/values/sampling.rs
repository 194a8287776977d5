//! Texture functions that go through a sampler.
//!
//! The plain forms are WGSL's own. The others call a helper that takes GLSL's one coordinate apart.

use super::Values;
use crate::Stage;
use crate::ir::{Dim, ExprId, Image, Level, Operands, TextureCall, TextureOp, TypeId};
use crate::lower::spelling;
use crate::reflect::Scalar;

/// One way of sampling, with all that decides the text of its helper.
struct Sampling {
    call: TextureCall,
    image: Image,
    has_derivatives: bool,
    /// The components of the coordinate `p`.
    size: u8,
    has_bias: bool,
    /// An offset that WGSL takes as it is: constant, and from -8 to 7. Any other is a parameter.
    fixed_offset: Option<Vec<i32>>,
    component: i64,
}

impl Values<'_, '_> {
    /// `arguments` are GLSL's, with the texture and the sampler in place of the first.
    pub(super) fn sample(&mut self, call: TextureCall, image: Image, arguments: &[ExprId], result: TypeId) -> ExprId {
        let module = &*self.pass.module;
        let (mut kept, mut names) = (Operands::from_slice(&arguments[..3]), vec!["t", "s", "p"]);
        let mut rest = arguments[3..].iter().copied();
        let mut keep = |name, argument: Option<ExprId>| {
            kept.extend(argument);
            names.extend(argument.map(|_| name));
            argument.is_some()
        };
        if image.shadow && (call.op == TextureOp::Gather || image.dim == Dim::Cube && image.arrayed) {
            keep("reference", rest.next());
        }
        for name in [&[][..], &["level"], &["dx", "dy"]][call.level as usize] {
            keep(name, rest.next());
        }
        let offset = (call.offsets > 0).then(|| rest.next()).flatten();
        let fixed_offset = (offset.and_then(|offset| module.constant_words(offset)))
            .map(|words| words.iter().map(|word| word.cast_signed()).collect::<Vec<_>>())
            .filter(|parts| {
                call.offsets == 1 && image.scalar == Scalar::Float && parts.iter().all(|it| (-8..8).contains(it))
            });
        keep("offset", offset.filter(|_| fixed_offset.is_none()));
        let (has_bias, component) = match call.op {
            TextureOp::Gather => (false, rest.next().and_then(|it| module.constant_integer(it)).unwrap_or(0)),
            _ => (keep("bias", rest.next()), 0),
        };
        let (has_derivatives, size) = (self.stage == Stage::Fragment, self.ty(arguments[2]).rows());
        let sampling = Sampling { call, image, has_derivatives, size, has_bias, fixed_offset, component };
        if !sampling.is_plain() {
            return self.pass.helper(&sampling.stem(result), &names.join(", "), &kept, result, || sampling.body());
        }
        if call.level == Level::Implicit && !has_derivatives {
            kept.push(self.pass.module.number(TypeId::FLOAT, 0));
        }
        self.pass.native(sampling.function(), &kept, result)
    }
}

impl Sampling {
    fn is_plain(&self) -> bool {
        let Self { call, image, .. } = self;
        (call.op, call.projects, call.offsets) == (TextureOp::Sample, false, 0)
            && (image.scalar, image.arrayed, image.shadow) == (Scalar::Float, false, false)
            && matches!(image.dim, Dim::D2 | Dim::D3 | Dim::Cube)
            && (self.has_derivatives || !self.has_bias)
    }

    /// WGSL compares only at the level that derivatives choose, or at level 0.
    fn function(&self) -> &'static str {
        let is_implicit = self.call.level == Level::Implicit && self.has_derivatives;
        match (self.call.op, self.image.shadow) {
            (TextureOp::Gather, true) => "textureGatherCompare",
            (TextureOp::Gather, false) => "textureGather",
            (TextureOp::QueryLod, _) => "textureQueryLod",
            (_, true) if is_implicit => "textureSampleCompare",
            (_, true) => "textureSampleCompareLevel",
            _ if is_implicit && self.has_bias => "textureSampleBias",
            _ if is_implicit => "textureSample",
            _ if self.call.level == Level::Gradient => "textureSampleGrad",
            _ => "textureSampleLevel",
        }
    }

    fn stem(&self, result: TypeId) -> String {
        let when = |holds: bool, text: &str| if holds { text.to_owned() } else { String::new() };
        let offsets = self.fixed_offset.iter().flatten().map(|part| format!("_{part}").replace('-', "m"));
        let parts = [
            self.function().to_owned(),
            when(self.call.projects, "Proj"),
            when(self.has_bias && !self.function().ends_with("Bias"), "Biased"),
            when(self.image.shadow && self.call.op == TextureOp::Sample && result.is_vector(), "Wide"),
            when(self.component > 0, &self.component.to_string()),
        ];
        parts.into_iter().chain(offsets).collect()
    }

    /// `count` components of `p` from `first` on, after projection.
    fn pick(&self, first: u8, count: u8) -> String {
        let letters = |from: u8, count: u8| &"xyzw"[from.into()..(from + count).into()];
        match self.call.projects {
            true => format!("p.{} / p.{}", letters(first, count), letters(self.size - 1, 1)),
            false if count == self.size => "p".into(),
            false => format!("p.{}", letters(first, count)),
        }
    }

    /// A difference between coordinates, in the units and with the components that the WGSL texture has.
    fn step(&self, text: &str) -> String {
        match self.image.dim {
            Dim::D1 => format!("vec2f({text}, 0.0)"),
            Dim::Rect => format!("{text} / vec2f(textureDimensions(t))"),
            _ => text.into(),
        }
    }

    fn floats(&self) -> &'static str {
        spelling::value(TypeId::FLOAT.with_size(self.image.axes().max(2)))
    }

    /// A run-time offset, in texels.
    fn texels(&self, offset: &str) -> String {
        if self.image.dim == Dim::D1 {
            format!("vec2f(f32({offset}), 0.0)")
        } else {
            format!("{}({offset})", self.floats())
        }
    }

    fn body(&self) -> String {
        let Self { call, image, .. } = self;
        let position = self.pick(0, image.axes());
        let uv = if image.dim == Dim::D1 { format!("vec2f({position}, 0.5)") } else { self.step(&position) };
        let mut lines = vec![format!("let uv = {uv};")];
        if call.op == TextureOp::QueryLod {
            lines.extend(self.computed_level("dpdx(uv)", "dpdy(uv)"));
            lines.push("return vec2f(clamp(level, 0.0, f32(textureNumLevels(t) - 1u)), level);".into());
            return lines.join("\n");
        }
        if image.arrayed {
            let layer = self.pick(image.axes(), 1);
            lines.push(format!("let layer = clamp(i32(floor({layer} + 0.5)), 0, i32(textureNumLayers(t)) - 1);"));
        }
        let level = if call.level == Level::Explicit && !image.shadow { ", i32(level)" } else { "" };
        let shifted =
            |offset: &str| format!("uv + {} / {}(textureDimensions(t{level}))", self.texels(offset), self.floats());
        let value = match call.offsets {
            _ if call.op == TextureOp::Sample && image.scalar != Scalar::Float => self.nearest_integer(&mut lines),
            4 => (0..4).map(|at| self.native(&shifted(&format!("offset[{at}]"))) + ".w").collect::<Vec<_>>().join(", "),
            1 if self.fixed_offset.is_none() => self.native(&shifted("offset")),
            _ => self.native("uv"),
        };
        let is_converted = call.offsets == 4 || image.shadow && call.op == TextureOp::Sample;
        lines.push(if is_converted { format!("return $R({value});") } else { format!("return {value};") });
        lines.join("\n")
    }

    /// The call of WGSL's function at the coordinate `uv`.
    fn native(&self, uv: &str) -> String {
        let (function, image) = (self.function(), self.image);
        let mut arguments = vec!["t".to_owned(), "s".into(), uv.into()];
        arguments.extend(image.arrayed.then(|| "layer".into()));
        let reference_at = (image.axes() + u8::from(image.arrayed)).max(2);
        match function {
            "textureGather" => arguments.insert(0, self.component.to_string()),
            "textureSampleBias" => arguments.push("bias".into()),
            "textureSampleGrad" => arguments.extend([self.step("dx"), self.step("dy")]),
            "textureSampleLevel" => {
                arguments.push(if self.call.level == Level::Explicit { "level" } else { "0.0" }.into())
            }
            "textureSample" => {}
            _ if self.call.op == TextureOp::Gather || reference_at == 4 => arguments.push("reference".into()),
            _ => arguments.push(self.pick(reference_at, 1)),
        }
        arguments.extend(self.fixed_offset.as_deref().map(|offset| match offset {
            [x, y, z] => format!("vec3i({x}, {y}, {z})"),
            _ => format!("vec2i({}, {})", offset[0], offset.get(1).unwrap_or(&0)),
        }));
        format!("{function}({})", arguments.join(", "))
    }

    /// Statements that set `level` from two gradients of `uv`.
    fn computed_level(&self, dx: &str, dy: &str) -> [String; 2] {
        let scale = match self.image.dim {
            Dim::Cube => "f32(textureDimensions(t).x) * 0.5 / max(abs(uv.x), max(abs(uv.y), abs(uv.z)))".into(),
            _ => format!("{}(textureDimensions(t))", self.floats()),
        };
        [format!("let scale = {scale};"), format!("let level = log2(max(length({dx} * scale), length({dy} * scale)));")]
    }

    /// WGSL cannot sample integers. Gathering them honours the sampler's wrapping, but only at level 0 and not in a
    /// volume; elsewhere the texel is loaded, and the coordinate repeats.
    fn nearest_integer(&self, lines: &mut Vec<String>) -> String {
        let (layer, floats) = (if self.image.arrayed { ", layer" } else { "" }, self.floats());
        let offset = if self.call.offsets > 0 { format!(" + {}", self.texels("offset")) } else { String::new() };
        let gather = |at: &str| {
            let components: Vec<_> =
                (0..4).map(|component| format!("textureGather({component}, t, s, {at}{layer}).w")).collect();
            format!("$R(\n    {},\n)", components.join(",\n    "))
        };
        if self.image.dim == Dim::Cube {
            lines.extend(CUBE_CENTRE.lines().map(String::from));
            return gather("at");
        }
        if self.image.dim != Dim::D3 && self.call.level == Level::Implicit {
            lines.push("let size = vec2f(textureDimensions(t));".into());
            lines.push(format!("let at = (floor(uv * size){offset} + 1.0) / size;"));
            return gather("at");
        }
        if self.call.level == Level::Gradient {
            lines.extend(self.computed_level(&self.step("dx"), &self.step("dy")));
        }
        let level = if self.call.level == Level::Implicit { "0.0" } else { "level" };
        lines.push(format!("let mip = clamp(i32(ceil({level} - 0.5)), 0, i32(textureNumLevels(t)) - 1);"));
        lines.push(format!("let size = {floats}(textureDimensions(t, mip));"));
        lines.push(format!("let texel = floor(uv * size){offset};"));
        format!("textureLoad(t, {}(texel - size * floor(texel / size)){layer}, mip)", floats.replace('f', "i"))
    }
}

/// Sets `at` to the direction a quarter of a texel past the centre of the texel that `uv` points at, along both of
/// the face's axes, which makes that texel the last component of a gather.
const CUBE_CENTRE: &str = "\
let size = f32(textureDimensions(t).x);
let reach = abs(uv);
let on_z = reach.z >= max(reach.x, reach.y);
let on_y = !on_z && reach.y >= reach.x;
let along = select(select(vec3f(0.0, -1.0, -sign(uv.x)), vec3f(1.0, 0.0, sign(uv.y)), on_y), vec3f(sign(uv.z), -1.0, 0.0), on_z);
let on_face = uv / max(reach.x, max(reach.y, reach.z));
let centre = (min(floor((on_face + 1.0) * 0.5 * size), vec3f(size - 1.0)) + 0.5) * 2.0 / size - 1.0;
let at = select(centre + along * 0.5 / size, on_face, along == vec3f());";

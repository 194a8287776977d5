//! GLSL for what a GPU does with a shader's colour, since Shadertoy's buffers take each colour as it is.

use std::fmt::Write;

use shadepad_sketch::model::{Blend, Format};
use shadepad_sketch::plan::LinkedPass;
use shadepad_sketch::timeline::{Overlap, Segment};
use wgpu::TextureFormat::*;

use super::literal::float;
use super::subject::Subject;

/// What a target of this format gives back for `color`. Feedback may rely on its rounding and clamping.
pub(super) fn stored(Format(format): Format, color: &str) -> Option<String> {
    let rounded = |levels| format!("round({levels}.0 * clamp({color}, 0.0, 1.0)) / {levels}.0");
    let halved = |part| format!("unpackHalf2x16(packHalf2x16({color}.{part}))");
    let value = match format {
        Rgba32Float | Rg32Float | R32Float => color.into(),
        Rgba16Float | Rg16Float | R16Float => format!("vec4({}, {})", halved("rg"), halved("ba")),
        Rgba16Unorm | Rg16Unorm | R16Unorm => rounded(u16::MAX),
        Rgba8Unorm | Rg8Unorm | R8Unorm => rounded(u8::MAX.into()),
        _ => return None,
    };
    Some(match format.components() {
        1 => format!("vec4(({value}).r, 0.0, 0.0, 1.0)"),
        2 => format!("vec4(({value}).rg, 0.0, 1.0)"),
        _ => value,
    })
}

/// `color` blended over `under`.
pub(super) fn blended(blend: Blend, color: &str, under: &str) -> Option<String> {
    match blend {
        Blend::None => None,
        Blend::Alpha => Some(format!("vec4({color}.rgb * {color}.a, {color}.a) + {under} * (1.0 - {color}.a)")),
        Blend::Premultiplied => Some(format!("{color} + {under} * (1.0 - {color}.a)")),
        Blend::Add => Some(format!("{color} + {under}")),
    }
}

/// A function of the time in seconds that gives the weight of a pass's image over what its target held. It is 0 outside
/// the pass's scenes, and between 0 and 1 in a cross-fade.
pub(super) fn scene_weight(name: &str, Subject { plan, controls, .. }: Subject, pass: &LinkedPass) -> String {
    let mut body = String::new();
    for Segment { span: [start, end], overlap, fades, .. } in
        controls.timeline.segments(plan, pass).into_iter().filter(|it| it.runs)
    {
        let weight = match overlap {
            Some((Overlap { progress, is_leaving }, slope)) if fades => {
                let [first, slope] = if is_leaving { [1.0 - progress, -slope] } else { [progress, slope] };
                format!("{} + (t - {}) * {}", float(first), float(start), float(slope))
            }
            _ => "1.0".into(),
        };
        _ = writeln!(body, "    if (t >= {} && t < {}) return {weight};", float(start), float(end));
    }
    format!("float {name}(float t) {{\n{body}    return 0.0;\n}}\n")
}

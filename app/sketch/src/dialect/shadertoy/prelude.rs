//! What the site puts around a pass: its uniforms, and the `main` that calls its entry point.

use shaderc_core::reflect::ViewDimension;
use shaderc_core::{Rules, Source, Version, outline};

use crate::dialect::top_level::TopLevel;
use crate::dialect::uniforms::CHANNELS;
use crate::model::{Feed, MediaValue, Pass, SOUND_BLOCK_SIDE, Work};

const PRELUDE: &str = "<Shadertoy prelude>";
const CHANNEL_STRUCTS: [&str; 4] = ["iCh0", "iCh1", "iCh2", "iCh3"];
const SAMPLE_RATE: f64 = crate::model::SAMPLE_RATE as f64;

/// Type, name and array size. The last two are gone from the site, but not from the shaders on it.
const UNIFORMS: [(&str, &str, &str); 12] = [
    ("vec3", "iResolution", ""),
    ("float", "iTime", ""),
    ("float", "iTimeDelta", ""),
    ("int", "iFrame", ""),
    ("float", "iFrameRate", ""),
    ("vec4", "iMouse", ""),
    ("vec4", "iDate", ""),
    ("float", "iSampleRate", ""),
    ("float", "iChannelTime", "[4]"),
    ("vec3", "iChannelResolution", "[4]"),
    ("float", "iGlobalTime", ""),
    ("int", "iGlobalFrame", ""),
];

/// The body of `main` for an Image or Buffer pass. It has no swizzle, as it may follow the user's macros, and those are
/// often named `a` or `xy`.
const IMAGE: &str = "
    vec4 shadepad_value = vec4(0.0, 0.0, 0.0, 1.0);
    mainImage(shadepad_value, vec2(gl_FragCoord));
    shadepad_color = shadepad_value;
";

const CUBE: &str = "
    vec2 shadepad_st = 2.0 * gl_FragCoord.xy / shadepad_size - 1.0;
    vec3 shadepad_ray = vec3(shadepad_st, 1.0);
    switch (shadepad_face) {
        case 0: shadepad_ray = shadepad_ray.zyx * vec3(1, -1, -1); break;
        case 1: shadepad_ray = shadepad_ray.zyx * vec3(-1, -1, 1); break;
        case 2: shadepad_ray = shadepad_ray.xzy; break;
        case 3: shadepad_ray = shadepad_ray.xzy * vec3(1, -1, -1); break;
        case 4: shadepad_ray *= vec3(1, -1, 1); break;
        default: shadepad_ray = -shadepad_ray; break;
    }
    vec4 shadepad_value = vec4(0.0, 0.0, 0.0, 1.0);
    mainCubemap(shadepad_value, gl_FragCoord.xy, vec3(0.0), normalize(shadepad_ray));
    shadepad_color = shadepad_value;
";

/// A failed assertion paints its pixel.
const ASSERT: &str = "int shadepad_failed = -1;
void st_assert(bool holds, int kind) { if (!holds) shadepad_failed = kind & 3; }
void st_assert(bool holds) { st_assert(holds, 0); }
";
const SHOW_ASSERT: &str = "    if (shadepad_failed >= 0)
        shadepad_color.rgb = vec3[](vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1), vec3(1, 1, 0))[shadepad_failed];
";

/// A kind of pass, in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PassKind {
    Sound,
    Buffer,
    Cube,
    Image,
}

impl PassKind {
    fn function(self) -> &'static str {
        match self {
            Self::Image | Self::Buffer => "mainImage",
            Self::Cube => "mainCubemap",
            Self::Sound => "mainSound",
        }
    }
}

/// The entry point that a text has in place of `main`. A `main` inside an `#if` is taken to be for another tool.
pub fn recognise(text: &str) -> Option<PassKind> {
    let names = outline(text).identifiers;
    let kind =
        [PassKind::Image, PassKind::Cube, PassKind::Sound].into_iter().find(|kind| names.contains(kind.function()))?;
    (!TopLevel::new([text]).globals().contains("main")).then_some(kind)
}

/// The global names that a tab cannot use for itself, on the site or here.
pub fn global_names() -> impl Iterator<Item = &'static str> {
    let others =
        ["mainImage", "st_assert", "HW_PERFORMANCE", "outColor", "shadepad_color", "shadepad_failed", "shadepad_block"];
    UNIFORMS.into_iter().map(|(_, name, _)| name).chain(CHANNELS).chain(CHANNEL_STRUCTS).chain(others)
}

/// The type of one of the site's uniforms, such as `vec3[4]`.
pub fn uniform_type(name: &str) -> Option<String> {
    UNIFORMS.iter().find(|uniform| uniform.1 == name).map(|(ty, _, array)| format!("{ty}{array}"))
}

/// Completes a pass whose one shader has the entry point of `kind` in place of `main`.
pub fn wrap(pass: &mut Pass, kind: PassKind, channels: [ViewDimension; 4]) {
    pass.options.rules = Rules::Lenient(Version::Es(300));
    pass.options.defines.push(("HW_PERFORMANCE".into(), "1".into()));
    pass.host.first_sampler = (channels[0] == ViewDimension::D2).then_some(CHANNELS[0]);
    match kind {
        PassKind::Cube => pass.feed([("shadepad_size", Feed::Resolution), ("shadepad_face", Feed::Layer)]),
        PassKind::Sound => {
            // Audio is computed ahead of time, a block in each frame, and the site gives it no clock.
            for feed in pass.feeds.values_mut().filter(|feed| **feed == Feed::Frame) {
                *feed = Feed::constant(&[]);
            }
            pass.feed([("shadepad_block", Feed::Frame)]);
            pass.work = Work::Sound;
        }
        PassKind::Image | PassKind::Buffer => {}
    }
    let structs = channel_structs(pass, kind);
    for &(name, channel) in &structs {
        pass.aliases.insert(format!("{name}.sampler"), CHANNELS[channel].into());
        pass.feeds.extend([
            (format!("{name}.size"), Feed::TextureSize(format!("{name}.sampler"))),
            (format!("{name}.time"), Feed::Media(format!("{name}.sampler"), MediaValue::Time)),
            (format!("{name}.loaded"), Feed::IsBound(format!("{name}.sampler"))),
        ]);
    }
    let declare = |&(name, channel): &(&str, usize)| {
        let sampler = sampler_type(channels[channel]);
        format!("uniform struct {{ {sampler} sampler; vec3 size; float time; int loaded; }} {name};\n")
    };
    let structs: String = structs.iter().map(declare).collect();

    for shader in &mut pass.shaders {
        let top_level = TopLevel::new(shader.sources.iter().map(|source| source.text.as_str()));
        let asserts = shader.sources.iter().any(|source| source.text.contains("st_assert"))
            && top_level.parameters("st_assert").is_empty();
        let mut before = declarations(kind, channels, &top_level) + &structs + if asserts { ASSERT } else { "" };
        let main = main(kind, &top_level, asserts);
        // As on the site, `main` comes first, where the user's macros cannot reach it. But an entry point that is
        // itself made by a macro can only be called from after it.
        match prototype(kind, &top_level) {
            Some(prototype) => before.extend([prototype, &main]),
            None => shader.sources.push(Source::new("<Shadertoy main>", main)),
        }
        shader.sources.insert(0, Source::new(PRELUDE, before));
    }
}

/// Whether a tab's text has something that is accepted here and would clash with the site's own prelude: a `#version` or
/// an `#extension`, a declaration of one of its uniforms, or in the Sound tab a `mainImage` that needs those.
pub fn clashes_with_site(text: &str, kind: PassKind) -> bool {
    let mut directives = text.lines().filter_map(|line| Some(line.trim_start().strip_prefix('#')?.trim_start()));
    let is_taken = |name: &str| match kind {
        PassKind::Sound => name == "mainImage",
        _ => CHANNELS.contains(&name) || uniform_type(name).is_some() && !name.starts_with("iGlobal"),
    };
    directives.any(|it| it.starts_with("version") || it.starts_with("extension"))
        || TopLevel::new([text]).globals().into_iter().any(is_taken)
}

/// Whether a pass has been completed by [`wrap`].
pub fn is_wrapped(pass: &Pass) -> bool {
    pass.sources().any(|source| source.name == PRELUDE)
}

/// The structs `iCh0` to `iCh3` that an Image pass uses without declaring them, each with its channel.
fn channel_structs(pass: &Pass, kind: PassKind) -> Vec<(&'static str, usize)> {
    let texts = || pass.sources().map(|source| source.text.as_str());
    let is_wanted = |name: &str| {
        kind == PassKind::Image
            && texts().any(|text| text.contains(name))
            && !TopLevel::new(texts()).possible_globals().contains(name)
    };
    CHANNEL_STRUCTS.into_iter().zip(0..).filter(|(name, _)| is_wanted(name)).collect()
}

fn sampler_type(shape: ViewDimension) -> &'static str {
    match shape {
        ViewDimension::Cube => "samplerCube",
        ViewDimension::D3 => "sampler3D",
        ViewDimension::D2Array => "sampler2DArray",
        ViewDimension::D2 | ViewDimension::CubeArray => "sampler2D",
    }
}

/// The declarations of the prelude, without those that the shader declares for itself.
fn declarations(kind: PassKind, channels: [ViewDimension; 4], top_level: &TopLevel) -> String {
    let samplers = CHANNELS.into_iter().zip(channels).map(|(name, shape)| (sampler_type(shape), name, ""));
    // The site gives a sound pass few of these, so a shader may well declare them for that pass alone.
    let own = if kind == PassKind::Sound { top_level.possible_globals() } else { top_level.globals() };
    let wanted = UNIFORMS.into_iter().chain(samplers).filter(|(_, name, _)| !own.contains(name));

    let mut text = String::from("precision highp float;\nprecision highp int;\nprecision highp sampler3D;\n");
    text.extend(wanted.map(|(ty, name, array)| format!("uniform {ty} {name}{array};\n")));
    if kind == PassKind::Cube {
        text += "uniform vec2 shadepad_size;\nuniform int shadepad_face;\n";
    }
    if kind == PassKind::Sound {
        text += "uniform int shadepad_block;\n";
    }
    text + "out vec4 shadepad_color;\n"
}

/// The entry point's prototype. It is `None` unless the entry point is plainly declared with the site's qualifiers.
fn prototype(kind: PassKind, top_level: &TopLevel) -> Option<&'static str> {
    let is_plain = |words: &Vec<&str>| !words.contains(&"const") && (kind == PassKind::Sound || words.contains(&"out"));
    let declarations = top_level.parameters(kind.function());
    (!declarations.is_empty() && declarations.iter().all(is_plain)).then(|| match kind {
        PassKind::Image | PassKind::Buffer => "void mainImage(out vec4, vec2);\n",
        PassKind::Cube => "void mainCubemap(out vec4, vec2, vec3, vec3);\n",
        PassKind::Sound if takes_only_time(top_level) => "vec2 mainSound(float);\n",
        PassKind::Sound => "vec2 mainSound(int, float);\n",
    })
}

/// Whether `mainSound` has its older form, without the number of the sample.
fn takes_only_time(top_level: &TopLevel) -> bool {
    let declarations = top_level.parameters("mainSound");
    !declarations.is_empty() && declarations.iter().all(|words| !words.contains(&","))
}

fn main(kind: PassKind, top_level: &TopLevel, asserts: bool) -> String {
    let body = match kind {
        PassKind::Image => format!("{IMAGE}#ifndef SHADEPAD_TRANSPARENT\n    shadepad_color[3] = 1.0;\n#endif\n"),
        PassKind::Buffer => IMAGE.into(),
        PassKind::Cube => CUBE.into(),
        PassKind::Sound => {
            let (sample, side) = (if takes_only_time(top_level) { "" } else { "shadepad_sample, " }, SOUND_BLOCK_SIDE);
            format!(
                "
    int shadepad_sample = (shadepad_block * {side} + int(gl_FragCoord[1])) * {side} + int(gl_FragCoord[0]);
    shadepad_color = mainSound({sample}float(shadepad_sample) / {SAMPLE_RATE:.1}).xyxy;
"
            )
        }
    };
    format!("void main() {{{body}{}}}\n", if asserts { SHOW_ASSERT } else { "" })
}

//! Texture functions in GLSL, for a sampler that is more than one of Shadertoy's channels can be.

use shadepad_sketch::model::{Filter, Sampling, Wrap};

/// Where an emulated sampler gets its texels.
pub(super) enum Texels {
    /// A channel that is read as it is, but for mirroring at its edges.
    Mirrored(&'static str),
    /// A texture without mipmaps. `texel` is an expression of `ivec2 at`, and `size` is an `ivec2`.
    Grid { texel: String, size: String, sampling: Sampling },
}

/// In these texts, `$` is the sampler and `@` its channel.
const MIRRORED: &str = "vec2 $_wrap(vec2 uv) { return 1.0 - abs(mod(uv, 2.0) - 1.0); }
ivec2 $_textureSize(int level) { return textureSize(@, level); }
vec4 $_texelFetch(ivec2 at, int level) { return texelFetch(@, at, level); }
vec4 $_texture(vec2 uv, float bias) { return texture(@, $_wrap(uv), bias); }
vec4 $_texture(vec2 uv) { return texture(@, $_wrap(uv)); }
vec4 $_textureLod(vec2 uv, float level) { return textureLod(@, $_wrap(uv), level); }
vec4 $_textureGrad(vec2 uv, vec2 dx, vec2 dy) { return textureGrad(@, $_wrap(uv), dx, dy); }
";
const NEAREST: &str = "vec4 $_texture(vec2 uv) { return $_texelFetch($_wrap(floor(uv * vec2($_textureSize(0)))), 0); }
";
/// The loop keeps a computed texel's code in one place.
const LINEAR: &str = "vec4 $_texture(vec2 uv) {
    vec2 at = uv * vec2($_textureSize(0)) - 0.5;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 corner = floor(at) + vec2(i & 1, i >> 1), weight = 1.0 - abs(at - corner);
        if (weight.x * weight.y > 0.0) sum += weight.x * weight.y * $_texelFetch($_wrap(corner), 0);
    }
    return sum;
}
";
const WITHOUT_LEVELS: &str = "vec4 $_texture(vec2 uv, float bias) { return $_texture(uv); }
vec4 $_textureLod(vec2 uv, float level) { return $_texture(uv); }
vec4 $_textureGrad(vec2 uv, vec2 dx, vec2 dy) { return $_texture(uv); }
";
const BASIC: [&str; 5] = ["textureSize", "texelFetch", "texture", "textureLod", "textureGrad"];
/// The functions that are made from the basic ones.
const DERIVED: [(&str, &str); 4] = [
    (
        "texelFetchOffset",
        "vec4 $_texelFetchOffset(ivec2 at, int level, ivec2 by) { return $_texelFetch(at + by, level); }\n",
    ),
    (
        "textureOffset",
        "vec4 $_textureOffset(vec2 uv, ivec2 by) { return $_texture(uv + vec2(by) / vec2($_textureSize(0))); }\n",
    ),
    (
        "textureLodOffset",
        "vec4 $_textureLodOffset(vec2 uv, float level, ivec2 by) {
    return $_textureLod(uv + vec2(by) / vec2($_textureSize(int(level))), level);
}\n",
    ),
    (
        "textureProj",
        "vec4 $_textureProj(vec3 p) { return $_texture(p.xy / p.z); }
vec4 $_textureProj(vec4 p) { return $_texture(p.xy / p.w); }\n",
    ),
];

/// The names that [`define`] may give to the functions of a sampler.
pub(super) fn names(sampler: &str) -> impl Iterator<Item = String> {
    let functions = BASIC.into_iter().chain(DERIVED.map(|(name, _)| name)).chain(["wrap"]);
    functions.map(move |function| format!("{sampler}_{function}"))
}

/// Defines the texture functions that are `called` for a sampler. An error is the name of one that cannot be emulated.
pub(super) fn define<'a>(sampler: &str, texels: &Texels, called: &[&'a str]) -> Result<String, &'a str> {
    let mut text = match texels {
        Texels::Mirrored(channel) => MIRRORED.replace('@', channel),
        Texels::Grid { texel, size, sampling } => {
            let only_fetches = called.iter().all(|name| name.starts_with("texelFetch") || *name == "textureSize");
            format!(
                "ivec2 $_textureSize(int level) {{ return {size}; }}\n\
                 vec4 $_texelFetch(ivec2 at, int level) {{ return {texel}; }}\n{}",
                if only_fetches { String::new() } else { filtering(*sampling) }
            )
        }
    };
    for &function in called.iter().filter(|function| !BASIC.contains(function)) {
        text += DERIVED.iter().find(|(name, _)| *name == function).ok_or(function)?.1;
    }
    Ok(text.replace('$', sampler))
}

fn filtering(Sampling { magnify, wrap, .. }: Sampling) -> String {
    // Half a texel is added before a division, so that rounding cannot take a whole number to its neighbour.
    let wrapped = match wrap {
        Wrap::Clamp => "clamp(at, vec2(0.0), size - 1.0)",
        Wrap::Repeat => "mod(at + 0.5, size)",
        Wrap::Mirror => "size - abs(mod(at + 0.5, 2.0 * size) - size)",
    };
    let filter = if magnify == Filter::Nearest { NEAREST } else { LINEAR };
    format!(
        "ivec2 $_wrap(vec2 at) {{\n    vec2 size = vec2($_textureSize(0));\n    return ivec2({wrapped});\n}}\n\
         {filter}{WITHOUT_LEVELS}"
    )
}

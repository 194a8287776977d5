
// Linear filtering from nearest samples, which go through the sampler and so keep its wrap mode.

fn shadepad_bilinear(t: texture_2d<f32>, s: sampler, uv: vec2f, level: f32, offset: vec2i) -> vec4f {
    // Mesa's software driver would give `textureDimensions(t, level)` one level for several pixels.
    let size = vec2f(max(textureDimensions(t) >> vec2(u32(level)), vec2(1)));
    let p = uv * size + vec2f(offset) - 0.5;
    // Hardware has eight bits of fraction. Rounding likewise returns a texel's centre exactly.
    let f = round(fract(p) * 256) / 256;
    let low = (floor(p) + 0.5) / size;
    let high = (floor(p) + 1.5) / size;
    let below = mix(textureSampleLevel(t, s, low, level), textureSampleLevel(t, s, vec2(high.x, low.y), level), f.x);
    let above = mix(textureSampleLevel(t, s, vec2(low.x, high.y), level), textureSampleLevel(t, s, high, level), f.x);
    return mix(below, above, f.y);
}

fn shadepad_textureSampleLevel(t: texture_2d<f32>, s: sampler, uv: vec2f, lod: f32, offset: vec2i) -> vec4f {
    let level = clamp(lod, 0, f32(textureNumLevels(t) - 1));
    let fine = shadepad_bilinear(t, s, uv, floor(level), offset);
    if fract(level) == 0 {
        return fine;
    }
    return mix(fine, shadepad_bilinear(t, s, uv, ceil(level), offset), fract(level));
}

fn shadepad_textureSampleGrad(t: texture_2d<f32>, s: sampler, uv: vec2f, dx: vec2f, dy: vec2f, offset: vec2i) -> vec4f {
    let size = vec2f(textureDimensions(t));
    return shadepad_textureSampleLevel(t, s, uv, log2(max(max(length(dx * size), length(dy * size)), 1)), offset);
}

@diagnostic(off, derivative_uniformity)
fn shadepad_textureSampleBias(t: texture_2d<f32>, s: sampler, uv: vec2f, bias: f32, offset: vec2i) -> vec4f {
    return shadepad_textureSampleGrad(t, s, uv, dpdx(uv) * exp2(bias), dpdy(uv) * exp2(bias), offset);
}

fn shadepad_textureSample(t: texture_2d<f32>, s: sampler, uv: vec2f, offset: vec2i) -> vec4f {
    return shadepad_textureSampleBias(t, s, uv, 0, offset);
}

// Shows a texture of any kind. It is preceded by `Source`, the texture's type, and by `load`, which reads one texel.

struct View {
    // The top left of the texture in the target, and the texels to one of the target's pixels.
    origin: vec2f,
    step: vec2f,
    // A channel's value is multiplied by `gain`, and `bias` is added.
    gain: f32,
    bias: f32,
    // Negative for red, green and blue together.
    channel: i32,
    marks: u32,
    slice: i32,
    is_top_first: u32,
    // The width of the filter, in texels.
    support: vec2f,
    // For NaN, infinity and minus infinity.
    mark_colors: array<vec4f, 3>,
    ramp: array<vec4f, 6>,
    has_ramp: u32,
    // Whether texels that are `unreached` are hatched.
    hatches: u32,
    unreached: f32,
    // In pixels. Zero if alpha is ignored.
    checker_side: f32,
}

// The most texels, each way, that make one pixel. Up to a reduction of 6 to 1, none is left out.
const MAX_TAPS = 8.0;
// The steps of the R2 low-discrepancy sequence.
const R2 = vec2(0.7548777, 0.5698403);

@group(0) @binding(0) var source: Source;
@group(0) @binding(1) var<uniform> view: View;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1, index >> 1)) * 4 - 1, 0, 1);
}

// `at` is counted from the top left.
fn stored_at(at: vec2i) -> vec2i {
    let last = vec2i(textureDimensions(source).xy) - 1;
    let inside = clamp(at, vec2(0), last);
    return vec2(inside.x, select(last.y - inside.y, inside.y, view.is_top_first != 0));
}

// Premultiplied by its alpha.
fn shade(at: vec2i) -> vec4f {
    let texel = vec4f(load(stored_at(at)));
    let value = select(vec3(texel[max(view.channel, 0)]), texel.rgb, view.channel < 0);
    // By their bits, as a driver may assume that floats are finite.
    let bits = bitcast<vec3u>(value);
    let is_nan = (bits & vec3(0x7fffffff)) > vec3(0x7f800000);
    var color = select(saturate(value * view.gain + view.bias), vec3(0), is_nan);
    if view.has_ramp != 0 {
        let stop = min(u32(5 * color.r), 4);
        color = mix(view.ramp[stop].rgb, view.ramp[stop + 1].rgb, 5 * color.r - f32(stop));
    }
    if view.hatches != 0 && texel.r == view.unreached {
        let pixel = vec2u(vec2f(at) / view.step);
        color = vec3(select(0.1, 0.2, (pixel.x + pixel.y) % 12 < 4));
    }
    var alpha = 1.0;
    if view.checker_side != 0 && view.channel < 0 {
        alpha = select(saturate(texel.a), 0.0, (bitcast<u32>(texel.a) & 0x7fffffff) > 0x7f800000);
    }
    if view.marks != 0 {
        alpha = select(alpha, 1.0, any((bits & vec3(0x7fffffff)) >= vec3(0x7f800000)));
        color = select(color, view.mark_colors[2].rgb, any(bits == vec3(0xff800000)));
        color = select(color, view.mark_colors[1].rgb, any(bits == vec3(0x7f800000)));
        color = select(color, view.mark_colors[0].rgb, any(is_nan));
    }
    return vec4(color * alpha, alpha);
}

fn over_checkerboard(color: vec4f, position: vec2f) -> vec4f {
    let square = vec2u(position / max(view.checker_side, 1));
    return vec4(color.rgb + (1 - color.a) * select(0.4, 0.6, ((square.x ^ square.y) & 1) == 0), 1);
}

@fragment
fn nearest(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return over_checkerboard(shade(vec2i(floor((position.xy - view.origin) * view.step))), position.xy);
}

// The filter is a trapezoid whose sides are up to two texels wide. For an enlarged texture that is bilinear
// interpolation, and for a reduced one an average in which stripes of single texels cancel out.
@fragment
fn filtered(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let centre = (position.xy - view.origin) * view.step;
    let first = floor(centre - view.support / 2 + 0.5);
    let taps = vec2u(min(ceil(view.support), vec2(MAX_TAPS)));
    let stride = max(view.support / MAX_TAPS, vec2(1));
    let seed = dot(position.xy, R2) % 1 * 64;
    var sum = vec4f();
    var total = 0.0;
    for (var tap = 0u; tap < taps.x * taps.y; tap++) {
        // Where texels have to be left out, jitter turns moiré into fine noise.
        let jitter = fract(R2 * (seed + f32(tap)));
        let texel = first + floor((vec2f(vec2(tap % taps.x, tap / taps.x)) + 0.999 * jitter) * stride);
        let weights = clamp(view.support / 2 - abs(texel + 0.5 - centre), vec2(0), vec2(2));
        sum += weights.x * weights.y * shade(vec2i(texel));
        total += weights.x * weights.y;
    }
    return over_checkerboard(sum / total, position.xy);
}

// A mark is solid if the NaN or infinity gets as far as the output, and otherwise striped.
@fragment
fn origins(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = vec4f(load(stored_at(vec2i(floor((position.xy - view.origin) * view.step)))));
    let is_gap = texel.b == 0 && (u32(position.x) + u32(position.y)) % 4 >= 2;
    if (texel.r == 0 && texel.g == 0) || is_gap {
        discard;
    }
    return select(view.mark_colors[1], view.mark_colors[0], texel.r != 0);
}

@fragment
fn raw(@builtin(position) position: vec4f) -> @location(0) vec4u {
    return bitcast<vec4u>(load(stored_at(vec2i(floor(position.xy - view.origin)))));
}

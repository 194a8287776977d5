// Copies between textures. It filters by hand, so that it works on every float format of every adapter.

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var volume: texture_3d<f32>;
@group(0) @binding(2) var second_image: texture_2d<f32>;

const FULL_WEIGHT = 65536.0;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) number: u32,
}

@vertex
fn cover(@builtin(vertex_index) index: u32, @builtin(instance_index) number: u32) -> Corner {
    let uv = vec2f(vec2(index & 1, index >> 1)) * 2;
    return Corner(vec4(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), uv, number);
}

fn texel(at: vec2i) -> vec4f {
    return textureLoad(image, clamp(at, vec2(0), vec2i(textureDimensions(image)) - 1), 0);
}

fn bilinear(uv: vec2f) -> vec4f {
    let p = uv * vec2f(textureDimensions(image)) - 0.5;
    let at = vec2i(floor(p));
    let f = fract(p);
    return mix(mix(texel(at), texel(at + vec2(1, 0)), f.x), mix(texel(at + vec2(0, 1)), texel(at + 1), f.x), f.y);
}

@fragment
fn flip(corner: Corner) -> @location(0) vec4f {
    return texel(vec2i(vec2(corner.uv.x, 1 - corner.uv.y) * vec2f(textureDimensions(image))));
}

@fragment
fn flip_and_scale(corner: Corner) -> @location(0) vec4f {
    return bilinear(vec2(corner.uv.x, 1 - corner.uv.y));
}

// See `averaging.rs`.
fn average(corner: Corner, clamps: bool, by_alpha: bool) -> vec4f {
    let factor = i32(corner.number);
    let pixel = vec2i(corner.position.xy);
    let first = vec2(pixel.x * factor, i32(textureDimensions(image).y) - (pixel.y + 1) * factor);
    var sum = vec4f();
    for (var i = 0; i < factor * factor; i++) {
        let stored = texel(first + vec2(i % factor, i / factor));
        let value = select(stored, saturate(stored), clamps);
        sum += select(value, vec4(value.rgb, 1) * max(value.a, 1e-6), by_alpha);
    }
    let mean = sum / f32(factor * factor);
    return select(mean, vec4(mean.rgb / mean.a, mean.a), by_alpha);
}

@fragment
fn flip_and_average(corner: Corner) -> @location(0) vec4f {
    return average(corner, false, false);
}

@fragment
fn flip_and_average_clamped(corner: Corner) -> @location(0) vec4f {
    return average(corner, true, false);
}

@fragment
fn flip_and_average_by_alpha(corner: Corner) -> @location(0) vec4f {
    return average(corner, true, true);
}

@fragment
fn mix_images(corner: Corner) -> @location(0) vec4f {
    let pixel = vec2i(corner.position.xy);
    return mix(texel(pixel), textureLoad(second_image, pixel, 0), f32(corner.number) / FULL_WEIGHT);
}

@fragment
fn scale(corner: Corner) -> @location(0) vec4f {
    return bilinear(corner.uv);
}

@fragment
fn halve_volume(corner: Corner) -> @location(0) vec4f {
    let first = 2 * vec3(vec2u(corner.position.xy), corner.number);
    var sum = vec4f();
    for (var i = 0u; i < 8; i++) {
        sum += textureLoad(volume, min(first + vec3(i & 1, (i >> 1) & 1, i >> 2), textureDimensions(volume) - 1), 0);
    }
    return sum / 8;
}

// Sums up a texture: an even grid of its texels, and a count of those whose red or green is not zero.

const SIDE = 64u;

struct Stats {
    // Those with red, those with green alone, and those with blue.
    counts: array<atomic<u32>, 3>,
    // The greatest of their ranks.
    best: atomic<u32>,
    samples: array<vec4f, SIDE * SIDE>,
}

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> stats: Stats;

@compute @workgroup_size(8, 8)
fn sample(@builtin(global_invocation_id) id: vec3u) {
    let at = (2 * id.xy + 1) * textureDimensions(source) / (2 * SIDE);
    stats.samples[id.y * SIDE + id.x] = textureLoad(source, at, 0);
}

@compute @workgroup_size(8, 8)
fn search(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(source);
    if any(id.xy >= size) {
        return;
    }
    let texel = textureLoad(source, id.xy, 0);
    if texel.r != 0 || texel.g != 0 {
        atomicAdd(&stats.counts[u32(texel.r == 0)], 1);
        atomicAdd(&stats.counts[2], u32(texel.b != 0));
        atomicMax(&stats.best, (u32(texel.b != 0) << 31) | (u32(texel.r != 0) << 30) | (id.y * size.x + id.x + 1));
    }
}

// The bits are tested, as a driver may assume that no float is NaN.
@compute @workgroup_size(8, 8)
fn search_non_finite(@builtin(global_invocation_id) id: vec3u) {
    const INFINITY = vec4(0x7f800000u);
    if any(id.xy >= textureDimensions(source)) {
        return;
    }
    let magnitude = bitcast<vec4u>(textureLoad(source, id.xy, 0)) & vec4(0x7fffffffu);
    if any(magnitude >= INFINITY) {
        atomicAdd(&stats.counts[u32(all(magnitude <= INFINITY))], 1);
    }
}

#version 430
layout(local_size_x = 32) in;
layout(rgba8) readonly uniform image2D source;
layout(r32f) writeonly uniform image2D levels;
struct Bin { uint count; bool seen; vec2 last; };
layout(std430) buffer Bins { int brightest; Bin bins[]; };
shared uint counts[32];

uint bin_of(vec4 texel, out float level) {
    level = dot(texel.rgb, vec3(1) / 3);
    return min(uint(level * 32), gl_WorkGroupSize.x - 1u);
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy) % imageSize(source);
    float level;
    uint bin = bin_of(imageLoad(source, at), level), own = gl_LocalInvocationIndex;
    imageStore(levels, at, vec4(level));
    atomicAdd(counts[bin], 1u);
    atomicMax(brightest, findMSB(bin));
    barrier();
    if (own < bins.length() && atomicAdd(bins[own].count, counts[own]) == 0u) bins[own] = Bin(1u, true, vec2(at));
}

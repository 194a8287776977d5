#version 330 core
// Lights the coral as a relief on the sea bed.

#include "lib/color.glsl"

uniform sampler2D chemicals;
uniform vec2 chemicalsResolution, u_resolution;
uniform float u_time;

uniform float relief = 9.0; // @range(0, 20)
uniform vec3 warmColor = vec3(1.0, 0.62, 0.3);
uniform vec3 coolColor = vec3(0.95, 0.27, 0.42);
uniform vec3 waterColor = vec3(0.02, 0.27, 0.36);

out vec4 color;

const vec3 SUN = vec3(-0.45, 0.55, 0.7);

// Four overlapping reads round off the grid, which is coarser than the screen. `p` is in its cells.
vec2 smoothed(vec2 p) {
    vec2 sum = vec2(0);
    for (int i = 0; i < 4; i++) sum += texture(chemicals, (p + vec2(i & 1, i >> 1) - 0.5) / chemicalsResolution).rg;
    return 0.25 * sum;
}

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution, p = uv * chemicalsResolution;
    vec2 here = smoothed(p);
    vec2 slope = vec2(smoothed(p + vec2(0.7, 0)).g, smoothed(p + vec2(0, 0.7)).g) - here.g;
    vec3 normal = normalize(vec3(-relief * slope / 0.7, 1.0));

    float shadow = smoothstep(0.05, 0.25, texture(chemicals, (p + 3.5 * SUN.xy) / chemicalsResolution).g);
    vec3 bed = srgbToLinear(waterColor) * (0.15 + here.r * here.r) * (1.0 - 0.75 * shadow);

    float warmth = 0.5 + 0.5 * sin(5.0 * uv.x + 3.0 * uv.y + 1.5 * sin(6.0 * uv.y - 0.1 * u_time));
    vec3 flesh = srgbToLinear(mix(coolColor, warmColor, warmth));
    float gloss = pow(max(dot(normal, normalize(SUN + vec3(0, 0, 1))), 0.0), 50.0);
    vec3 coral = flesh * (0.15 * flesh + 1.3 * max(dot(normal, SUN), 0.0)) * smoothstep(0.04, 0.34, here.g);
    coral += 0.35 * gloss + srgbToLinear(waterColor) * 2.0 * (1.0 - normal.z);

    float vignette = 1.15 - 1.3 * dot(uv - 0.5, uv - 0.5);
    color = vec4(display(vignette * mix(bed, coral, smoothstep(0.12, 0.16, here.g)), gl_FragCoord.xy), 1.0);
}

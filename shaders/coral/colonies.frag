#version 330 core
// What the reef starts from: colonies of wavering rings, about as far apart as the reaction would space them.

#include "lib/noise.glsl"

uniform vec2 u_resolution;

out vec2 chemicals;

void main() {
    vec2 p = gl_FragCoord.xy / u_resolution.y;
    p += 0.04 * vec2(gradientNoise(7.0 * p), gradientNoise(7.0 * p + 31.0));
    float gap = cellularNoise(2.6 * p + 5.0).x;
    float coral = smoothstep(0.0, 1.0, cos(42.0 * gap));
    chemicals = vec2(0.8 - 0.4 * coral, 0.33 * coral);
}

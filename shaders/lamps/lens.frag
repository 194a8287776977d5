#version 330 core
// A lens scatters a share of all light, not just the bright: so bloom needs no threshold, and adds no energy.

#include "lib/color.glsl"

uniform sampler2D wall, halo;
uniform vec2 u_resolution;

uniform float bloom = 0.35;   // @range(0, 1) The share that is scattered
uniform float exposure = 1.0; // @range(0.2, 4)

out vec4 color;

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    vec3 light = mix(texture(wall, uv).rgb, texture(halo, uv).rgb, bloom);
    float vignette = 1.0 - 1.2 * dot(uv - 0.5, uv - 0.5);
    color = vec4(display(exposure * vignette * light, gl_FragCoord.xy), 1.0);
}

#version 430
// Shows the trails, with a haze from their mipmaps.

#include "lib/color.glsl"

uniform sampler2D trails;
uniform vec2 u_resolution;

uniform float exposure = 1.4; // @range(0.2, 5)
uniform float haze = 0.5;     // @range(0, 2)

out vec4 color;

// The average over about `radius` pixels. Reading around a circle hides the squares of the mipmap.
vec3 blurred(float radius) {
    vec3 sum = vec3(0);
    for (float angle = 0.4; angle < 6.28; angle += 1.0472) {
        vec2 pixel = gl_FragCoord.xy + radius * vec2(cos(angle), sin(angle));
        sum += textureLod(trails, pixel / u_resolution, log2(radius) + 0.5).rgb;
    }
    return sum / 6.0;
}

void main() {
    vec4 sharp = texelFetch(trails, ivec2(gl_FragCoord.xy), 0);
    vec3 light = sharp.rgb + 0.5 * haze * (blurred(0.008 * u_resolution.y) + blurred(0.035 * u_resolution.y));
    vec3 night = vec3(0.003, 0.004, 0.013) * (1.2 - distance(gl_FragCoord.xy / u_resolution, vec2(0.5)));
    color = vec4(display(night + exposure * light / sharp.a, gl_FragCoord.xy), 1.0);
}

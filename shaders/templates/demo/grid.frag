// The second scene: a turning grid of dots that swell with the music.

#include "lib/sdf.glsl"

uniform vec2 u_resolution;
uniform float u_beat, u_audioLevel;

uniform float zoom = 1.0; // @range(0.5, 4)
uniform vec3 tint = vec3(1.0, 0.45, 0.2);

out vec4 color;

void main() {
    vec2 p = zoom * rotation(0.1 * u_beat) * (2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y;
    float gap = sdCircle(repeated(p, vec2(0.5)), 0.05 + 0.3 * u_audioLevel);
    color = vec4(tint.bgr * 0.02 / (abs(gap) + 0.015), 1.0);
}

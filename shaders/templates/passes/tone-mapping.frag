// Rolls off the highlights of the pass before this one, so that colours above 1 keep their detail.

#include "lib/color.glsl"

uniform vec2 u_resolution;
uniform sampler2D u_previous;

uniform float exposure = 0.0; // @range(-4, 4) In stops
uniform bool isLinear = false; // The pass before gives linear light, and not colours for the display

out vec4 color;

void main() {
    vec4 texel = texture(u_previous, gl_FragCoord.xy / u_resolution);
    vec3 light = max(texel.rgb, 0.0);
    color = vec4(display(exp2(exposure) * (isLinear ? light : srgbToLinear(light)), gl_FragCoord.xy), texel.a);
}

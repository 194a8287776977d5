// Turns the sum of all paths into their average, and that into an image.

#include "lib/color.glsl"

uniform sampler2D paths;
uniform float exposure = 1.0; // @range(0.2, 4)

out vec4 color;

void main() {
    vec4 sum = texelFetch(paths, ivec2(gl_FragCoord.xy), 0);
    color = vec4(display(exposure * sum.rgb / sum.a, gl_FragCoord.xy), 1.0);
}

// Shrinks the scene to the window, and puts the backdrop behind it.

#include "lib/color.glsl"

uniform sampler2D scene;
uniform vec2 u_resolution;

uniform vec3 backdropColor = vec3(0.93, 0.86, 0.8);

out vec4 color;

void main() {
    vec4 average = vec4(0);
    for (int i = 0; i < 4; i++) {
        vec2 corner = 0.5 * vec2(i & 1, i >> 1) - 0.25;
        average += 0.25 * texture(scene, (gl_FragCoord.xy + corner) / u_resolution);
    }
    vec3 light = average.rgb + (1.0 - average.a) * 1.3 * srgbToLinear(backdropColor);
    color = vec4(display(light, gl_FragCoord.xy), 1.0);
}

// An image filter. Drop a photo or a video on the window.

#include "lib/color.glsl"

uniform vec2 u_resolution;
uniform sampler2D u_tex0;
uniform vec2 u_tex0Resolution;

uniform float saturation = 1.3; // @range(0, 3)
uniform float vignette = 0.6; // @range(0, 2) How much the corners darken
uniform vec3 tint = vec3(1.0, 0.95, 0.88);

out vec4 color;

void main() {
    // The photo covers the viewport, and keeps its shape.
    vec2 centred = gl_FragCoord.xy / u_resolution - 0.5;
    vec2 scale = u_resolution / u_tex0Resolution;
    vec4 texel = texture(u_tex0, 0.5 + centred * scale / max(scale.x, scale.y));

    vec3 graded = tint * mix(vec3(luminance(texel.rgb)), texel.rgb, saturation);
    color = vec4(graded * exp(-2.0 * vignette * dot(centred, centred)), texel.a);
}

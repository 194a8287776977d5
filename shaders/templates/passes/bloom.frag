// Makes the bright parts of the pass before this one glow.

#include "lib/color.glsl"

uniform vec2 u_resolution;
uniform sampler2D u_previous;

uniform float strength = 1.5; // @range(0, 6)
uniform float threshold = 0.35; // @range(0, 1) Darker colours do not glow
uniform float radius = 0.08; // @range(0.01, 0.3) As a fraction of the image's height

out vec4 color;

// A ring of taps from the mipmap whose texels are as large as the ring.
vec3 glowWithin(vec2 uv, float reach) {
    float level = log2(max(reach * float(textureSize(u_previous, 0).y), 1.0));
    vec3 sum = vec3(0);
    for (int tap = 0; tap < 8; tap++) {
        float angle = 0.7853982 * (float(tap) + 0.5);
        vec2 offset = reach * vec2(cos(angle), sin(angle)) * u_resolution.y / u_resolution;
        vec3 light = srgbToLinear(max(textureLod(u_previous, uv + offset, level).rgb, 0.0));
        sum += light * smoothstep(0.5 * threshold, threshold + 0.1, max(light.r, max(light.g, light.b)));
    }
    return sum / 8.0;
}

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    vec4 texel = textureLod(u_previous, uv, 0.0);
    vec3 glow = vec3(0);
    for (int octave = 0; octave < 4; octave++) {
        glow += glowWithin(uv, radius / float(1 << octave)) / 8.0;
    }
    color = vec4(linearToSrgb(srgbToLinear(max(texel.rgb, 0.0)) + strength * glow), texel.a);
}

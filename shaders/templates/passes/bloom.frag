// Makes the bright parts of the pass before this one glow.

uniform vec2 u_resolution;
uniform sampler2D u_previous;

uniform float strength = 1.0; // @range(0, 4)
uniform float radius = 0.08; // @range(0.01, 0.3) As a fraction of the image's height
uniform float threshold = 1.0; // @range(0, 3) How many times brighter than the image's average a light has to be

out vec4 color;

float brightness(vec3 light) {
    return max(light.r, max(light.g, light.b));
}

// What is above `least`, in a blur of 4 x 4 taps. They read the mipmap whose texels are as far apart as they are, so the
// image's size does not matter.
vec3 blurredLights(vec2 uv, float spacing, float least) {
    float level = log2(max(spacing * float(textureSize(u_previous, 0).y), 1.0));
    vec3 sum = vec3(0);
    for (int tap = 0; tap < 16; tap++) {
        vec2 offset = vec2(tap % 4, tap / 4) - 1.5;
        vec2 weight = 0.5 - 0.25 * abs(offset);
        vec3 light = textureLod(u_previous, uv + offset * spacing * u_resolution.y / u_resolution, level).rgb;
        sum += weight.x * weight.y * light * max(1.0 - least / max(brightness(light), 1e-6), 0.0);
    }
    return sum / (1.0 - least);
}

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    vec4 texel = textureLod(u_previous, uv, 0.0);
    // A fixed threshold would lose thin lines on black, which the mipmaps have dimmed. The last mipmap is the average.
    float least = clamp(threshold * brightness(textureLod(u_previous, uv, 16.0).rgb), 0.0, 0.7);
    vec3 glow = vec3(0);
    for (int octave = 0; octave < 4; octave++) {
        glow += blurredLights(uv, radius / float(1 << octave), least);
    }
    // Light spreads to what is darker, and fills a part of what is left up to white. The lights keep their detail.
    vec3 room = max(1.0 - texel.rgb, 0.0);
    float share = 1.0 - 0.8 * min(brightness(texel.rgb), 1.0);
    color = vec4(texel.rgb + room * (1.0 - exp(-strength * share * glow)), texel.a);
}

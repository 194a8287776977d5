// Makes the bright parts of the pass before this one glow.

uniform vec2 u_resolution;
uniform sampler2D u_previous;

uniform float strength = 1.0; // @range(0, 4)
uniform float radius = 0.08; // @range(0.01, 0.3) As a fraction of the image's height
uniform float threshold = 0.6; // @range(0, 0.9) A dimmer light glows only if its surroundings are dark

out vec4 color;

float brightness(vec3 light) {
    return max(light.r, max(light.g, light.b));
}

// What is above `cutoff`, in a blur of 16 taps. They read the mipmap whose texels are as far apart as they are, so the
// image's size does not matter. They lie on a spiral, as a grid would show as streaks.
vec3 blurredLights(vec2 uv, float spacing, float cutoff) {
    float level = log2(max(spacing * float(textureSize(u_previous, 0).y), 1.0));
    vec3 sum = vec3(0);
    for (int tap = 0; tap < 16; tap++) {
        float angle = 2.39996 * float(tap), share = (float(tap) + 0.5) / 16.0;
        vec2 offset = 1.8 * sqrt(share) * vec2(cos(angle), sin(angle));
        float weight = (1.0 - share) / 8.0;
        vec3 light = textureLod(u_previous, uv + offset * spacing * u_resolution.y / u_resolution, level).rgb;
        sum += weight * light * max(1.0 - cutoff / max(brightness(light), 1e-6), 0.0);
    }
    return sum / max(1.0 - cutoff, 0.1);
}

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    vec4 texel = textureLod(u_previous, uv, 0.0);
    // The threshold alone would lose thin lines on black, which the mipmaps have dimmed.
    float cutoff = min(threshold, 1.5 * brightness(blurredLights(uv, 0.15, 0.0)));
    vec3 glow = vec3(0);
    for (int octave = 0; octave < 4; octave++) {
        glow += blurredLights(uv, radius / float(1 << octave), cutoff);
    }
    // Darker pixels get more of the glow, so that the lights themselves keep their detail.
    float headroom = max(1.0 - dot(texel.rgb, vec3(0.3, 0.5, 0.2)), 0.0);
    color = vec4(texel.rgb + headroom * (1.0 - exp(-strength * headroom * glow)), texel.a);
}

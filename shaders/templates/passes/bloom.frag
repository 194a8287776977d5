// Makes the bright parts of the pass before this one glow.

uniform vec2 u_resolution;
uniform sampler2D u_previous;

uniform float strength = 1.5; // @range(0, 2)
uniform float radius = 0.08; // @range(0.01, 0.3) As a fraction of the image's height

out vec4 color;

// A blur of 4 x 4 taps from the mipmap whose texels are as far apart as the taps, so the image's size does not matter.
vec3 blurred(vec2 uv, float spacing) {
    float level = log2(max(spacing * float(textureSize(u_previous, 0).y), 1.0));
    vec3 sum = vec3(0);
    for (int tap = 0; tap < 16; tap++) {
        vec2 offset = vec2(tap % 4, tap / 4) - 1.5;
        vec2 weight = 0.5 - 0.25 * abs(offset);
        sum += weight.x * weight.y * textureLod(u_previous, uv + offset * spacing * u_resolution.y / u_resolution, level).rgb;
    }
    return sum;
}

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    vec4 texel = textureLod(u_previous, uv, 0.0);
    vec3 mean = vec3(0), brightest = vec3(0);
    for (int octave = 0; octave < 4; octave++) {
        vec3 light = blurred(uv, radius / float(1 << octave));
        mean += light / 4.0;
        brightest = max(brightest, light);
    }
    // Light only spreads to darker pixels. A threshold in place of this would lose thin lines, which the blur has dimmed.
    // A gain above 1 would draw a dark ring around each light, so a greater strength leans to the brightest blur instead.
    vec3 glow = mix(mean, brightest, clamp(strength - 1.0, 0.0, 1.0));
    color = vec4(texel.rgb + min(strength, 1.0) * max(glow - texel.rgb, 0.0), texel.a);
}

// Draws a sound shader that is opened by itself: its waveform over its spectrum.
uniform vec2 u_resolution;
uniform sampler2D u_audio;
out vec4 colour;

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    // The low notes get more of the width.
    float spectrum = texture(u_audio, vec2(uv.x * uv.x, 0.25)).r;
    float above = uv.y - mix(0.1, 0.9, texture(u_audio, vec2(uv.x, 0.75)).r);
    float line = 1.0 - smoothstep(0.5, 1.5, abs(above) / max(fwidth(above), 1e-6));
    vec3 ground = uv.y < 0.9 * spectrum ? vec3(0.13, 0.2, 0.3) : vec3(0.05, 0.055, 0.07);
    colour = vec4(mix(ground, vec3(1.0, 0.65, 0.35), line), 1.0);
}

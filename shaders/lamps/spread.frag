#version 330 core
// Enlarges an image smoothly. Alpha is its share in the blend with the sharper one that is already there.

uniform sampler2D smaller;
uniform vec2 u_resolution;

uniform float reach = 0.75; // @range(0.2, 0.95) How far the bloom spreads

out vec4 color;

void main() {
    vec3 sum = vec3(0);
    for (int i = 0; i < 9; i++) {
        vec2 offset = vec2(i % 3, i / 3) - 1.0, tent = 2.0 - abs(offset);
        sum += tent.x * tent.y * texture(smaller, (gl_FragCoord.xy + 2.0 * offset) / u_resolution).rgb;
    }
    color = vec4(sum / 16.0, reach);
}

#version 330 core
// Halves an image. Each read falls between four texels, so five of them cover sixteen.

uniform sampler2D larger;
uniform vec2 u_resolution;

out vec4 color;

vec4 at(float x, float y) { return texture(larger, (gl_FragCoord.xy + vec2(x, y)) / u_resolution); }

void main() { color = 0.25 * at(0.0, 0.0) + 0.1875 * (at(-0.5, -0.5) + at(0.5, -0.5) + at(-0.5, 0.5) + at(0.5, 0.5)); }

#version 430
// Leaves a share of the last frame, so that each moving point draws a line. Alpha counts the frames that
// are mixed in the image.

uniform sampler2D trails;
uniform float persistence = 0.9; // @range(0, 0.98)

out vec4 color;

void main() { color = persistence * texelFetch(trails, ivec2(gl_FragCoord.xy), 0) + vec4(0, 0, 0, 1); }

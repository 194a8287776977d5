#version 430
// Rounds each square off into a soft dot. The dots add up.

in vec2 corner;
in vec3 light;
out vec4 color;

void main() {
    color = vec4(light * max(1.0 - dot(corner, corner), 0.0), 0.0);
}

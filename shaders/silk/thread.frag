#version 430
// Alpha is left at zero, as only the light adds up.

in vec3 light;
out vec4 color;

void main() { color = vec4(light, 0.0); }

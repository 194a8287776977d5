#version 300 es
precision highp float;
#include "shapes.glsl"
#define BRIGHTEN(c) c * 2
uniform float radius;
out vec4 color;

void main() {
    vec2 p = gl_FragCoord.xy;
    float a = circle(p, raduis);
    float b = circle(p);
    vec3 tint = BRIGHTEN(vec3(1.0));
    radius = p.z;
    float a = mix(p, tint, 0.5);
}

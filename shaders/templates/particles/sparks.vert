#version 430
// Places a square that faces the camera at each particle.

#include "particle.glsl"

layout(std430) readonly buffer Particles { Particle particles[]; };

uniform mat4 u_viewMatrix, u_projectionMatrix;

uniform float size = 0.02; // @range(0.002, 0.1)
uniform vec3 youngColor = vec3(1.0, 0.6, 0.2);
uniform vec3 oldColor = vec3(0.2, 0.3, 1.0);

out vec2 corner;
out vec3 light;

void main() {
    vec2 corners[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
    Particle particle = particles[gl_InstanceID];
    corner = corners[gl_VertexID];
    light = 0.4 * mix(youngColor, oldColor, particle.age) * (1.0 - smoothstep(0.7, 1.0, particle.age));
    gl_Position = u_projectionMatrix * (u_viewMatrix * vec4(particle.position, 1) + vec4(size * corner, 0, 0));
}

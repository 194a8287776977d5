#version 430
// One point for each particle. There are no attributes: the vertex's number is its place in the buffer.

#include "lib/color.glsl"

layout(std430) readonly buffer Particles { vec4 particles[]; };

uniform mat4 u_modelViewProjectionMatrix;
uniform vec2 u_resolution;

uniform vec3 youngColor = vec3(1.0, 0.66, 0.3);
uniform vec3 middleColor = vec3(0.9, 0.25, 0.5);
uniform vec3 oldColor = vec3(0.15, 0.55, 1.0);

out vec3 light;

void main() {
    vec4 particle = particles[gl_VertexID];
    gl_Position = u_modelViewProjectionMatrix * vec4(particle.xyz, 1.0);

    float age = particle.w;
    vec3 tint = mix(mix(youngColor, middleColor, smoothstep(0.0, 0.35, age)), oldColor, smoothstep(0.3, 0.7, age));
    // A point is one pixel at any size, so in a larger image it must be brighter to give the same light.
    float share = u_resolution.y * u_resolution.y / float(particles.length());
    light = srgbToLinear(tint) * 0.24 * share * (1.0 - smoothstep(0.7, 1.0, age));
}

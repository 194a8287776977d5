#version 430
// Moves every particle of a fountain by one step.

#include "lib/hash.glsl"
#include "particle.glsl"

layout(local_size_x = 64) in;
layout(std430) buffer Particles { Particle particles[]; };

uniform float u_delta;
uniform int u_frame;

uniform float gravity = 2.0; // @range(0, 8)
uniform float spread = 0.5; // @range(0, 2)
uniform float lifetime = 4.0; // @range(0.5, 10) In seconds

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= uint(particles.length())) return;
    Particle particle = particles[index];

    if (u_frame == 0 || particle.age >= 1.0) {
        uint seed = hash(uvec2(index, u_frame));
        vec3 velocity = vec3(0, 2.6, 0) + spread * randomDirection(seed);
        // The first particles are already in flight, so that the fountain does not come in waves.
        float age = u_frame == 0 ? random(seed) : 0.0, seconds = age * lifetime;
        vec3 fall = vec3(0, gravity * seconds, 0);
        particle = Particle(seconds * (velocity - 0.5 * fall), age, velocity - fall);
    }

    particle.velocity.y -= gravity * u_delta;
    particle.position += particle.velocity * u_delta;
    particle.age += u_delta / lifetime;
    if (particle.position.y < 0.0) {
        particle.position.y = 0.0;
        particle.velocity.y *= -0.3;
    }
    particles[index] = particle;
}

#version 430
// Carries every particle one step along the current.

#include "lib/hash.glsl"

layout(local_size_x = 64) in;

// The position, and the age from 0 to 1.
layout(std430) buffer Particles { vec4 particles[]; };

uniform float u_time, u_delta;
uniform int u_frame;

uniform float turbulence = 1.0; // @range(0, 2.5)
uniform float lifetime = 8.0;   // @range(1, 12) In seconds
uniform int threads = 700;      // @range(20, 4000) How many places on the ring shed particles

// No component depends on its own coordinate, so the flow has no sinks: threads fold, but never bunch up.
vec3 current(vec3 p) {
    vec3 flow = vec3(-0.5 * p.y, 0.2 * p.x, 0.0);
    float t = 0.08 * u_time;
    for (float k = 1.7; k < 8.0; k *= 2.1) {
        flow += turbulence * 0.36 / k * (sin(k * p.yzx + t + vec3(1.3, 4.1, 2.2) * k) + cos(k * p.zxy - t + 2.0 * k));
    }
    return flow;
}

// The midpoint method, which follows a curve far better than one straight step.
vec3 advanced(vec3 p, float seconds) { return p + seconds * current(p + 0.5 * seconds * current(p)); }

// Where a particle of this age is, if it has just come from the ring.
vec4 born(uint index, float age) {
    float angle = 6.2831853 * float(index % uint(threads)) / float(threads);
    vec3 p = vec3(1.25 * cos(angle), 0.8 * sin(angle), 0.0);
    int steps = int(ceil(20.0 * age));
    for (int i = 0; i < steps; i++) p = advanced(p, age * lifetime / float(steps));
    return vec4(p, age);
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= uint(particles.length())) return;

    float seconds = min(u_delta, 0.05);
    float age = u_frame == 0 ? unitFloat(hash(index)) : particles[index].w + seconds / lifetime;
    bool isNew = u_frame == 0 || age >= 1.0;
    particles[index] = isNew ? born(index, fract(age)) : vec4(advanced(particles[index].xyz, seconds), age);
}

#version 430
layout(local_size_x = 64) in;
struct Particle { vec2 position, velocity; };
layout(std430) buffer Particles { uint alive; Particle particles[]; };
layout(rgba16f) writeonly uniform image2D canvas;
shared uint groupAlive;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < particles.length()) {
        particles[i].position += particles[i].velocity;
        imageStore(canvas, ivec2(particles[i].position), vec4(1));
        atomicAdd(groupAlive, 1u);
    }
    barrier();
    if (gl_LocalInvocationIndex == 0u) atomicAdd(alive, groupAlive);
}

#version 430
// A compute pass, which runs once for each texel of its image. A sampler with the image's name reads it.

layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba16f) writeonly uniform image2D computed;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    imageStore(computed, texel, vec4(vec2(texel) / vec2(imageSize(computed)), 0.5, 1.0));
}

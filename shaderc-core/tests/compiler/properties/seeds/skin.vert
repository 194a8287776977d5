#version 420
layout(std140, row_major) uniform Rig { mat4 bones[3]; mat2 warp; bool rigid; } rig;
uniform sampler2D heights;
layout(location = 0) in vec3 position;
in ivec2 joints;
in mat3 frame;
out Surface { vec2 uv; flat int id; } surface;
out mat3 basis;

void main() {
    float weights[] = { 1, 2 };
    mat4 skin = mat4(0);
    for (int i = 0; i < weights.length(); ++i) skin += rig.bones[joints[i]] * weights[i] / 3;
    basis = transpose(inverse(mat3(skin))) * frame;
    surface.uv = rig.warp * position.xy;
    surface.id = gl_VertexID ^ gl_InstanceID << 2;
    gl_Position = vec4(position + basis[2] * texture(heights, surface.uv).x, 1);
    if (rig.rigid || skin == mat4(1)) return;
    gl_Position *= skin;
}

#version 300 es
layout(std140) uniform Camera { mat4 viewProjection; mat2 uvTransform; float fades[2]; bool mirrored; };
in vec3 position;
in vec2 texcoord;
out vec2 uv;
flat out int layer;

void main() {
    uv = uvTransform * (mirrored ? texcoord.yx : texcoord) * fades[1];
    layer = gl_InstanceID;
    gl_Position = viewProjection * vec4(position, 1.0);
}

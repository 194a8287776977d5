#version 300 es
precision highp float;
uniform highp sampler2DArray albedo;
uniform highp sampler2DShadow shadow;
uniform sampler2D noise;
in vec2 uv;
flat in int layer;
layout(location = 0) out vec4 color;

float grain(sampler2D source) { return texelFetch(source, ivec2(gl_FragCoord.xy), 0).r; }

void main() {
    color = texture(albedo, vec3(uv, layer)) * texture(shadow, vec3(uv, 0.5)) + grain(noise);
}

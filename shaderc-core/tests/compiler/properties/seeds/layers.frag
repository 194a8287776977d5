#version 300 es
precision highp float;
struct Layer { sampler2D map; int mode; };
uniform Layer layers[2];
uniform highp sampler2DShadow shadow;
in vec3 place;
flat in uint flags;
layout(location = 0) out vec4 colour;

vec4 blend(vec4 under, const Layer layer) {
    vec4 over = textureOffset(layer.map, place.xy, ivec2(1, 0));
    switch (layer.mode) {
        case 0: over.rgb *= over.w;
        case 1: under += over; break;
        default: return mix(under, texelFetch(layer.map, ivec2(place) >> 1, 0), lessThan(under, over));
    }
    return clamp(under, 0., 1.);
}

void main() {
    colour = blend(blend(vec4(0), layers[0]), layers[1]);
    uint left = flags;
    do {
        if ((left & 1u) == 0u) continue;
        colour[left % 3u] *= texture(shadow, place) + fwidth(place.z);
    } while ((left >>= 1) != 0u);
}

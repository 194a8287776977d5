// What the host of a GL Transition declares.

uniform sampler2D from, to;
uniform float progress;
uniform float ratio;
uniform vec2 shadepad_resolution;
varying vec2 shadepad_uv;

// An image is scaled to fill the output, and what is left over is cropped. The level of detail is explicit, because
// transitions cut their coordinates into pieces, and derivatives across the cuts would draw seams.
vec4 shadepad_cover(sampler2D image, vec2 uv) {
    vec2 scale = vec2(textureSize(image, 0)) / shadepad_resolution;
    float least = min(scale.x, scale.y);
    return textureLod(image, 0.5 + (uv - 0.5) * least / scale, log2(least));
}

#ifdef SHADEPAD_SCENES
// `from` has the scene that is drawn first, which need not be the one that ends.
uniform bool shadepad_swapped;
vec4 getFromColor(vec2 uv) { return shadepad_swapped ? shadepad_cover(to, uv) : shadepad_cover(from, uv); }
vec4 getToColor(vec2 uv) { return shadepad_swapped ? shadepad_cover(from, uv) : shadepad_cover(to, uv); }
#else
vec4 getFromColor(vec2 uv) { return shadepad_cover(from, uv); }
vec4 getToColor(vec2 uv) { return shadepad_cover(to, uv); }
#endif

// What an ISF host declares in both stages. The file's own inputs follow.

uniform vec2 RENDERSIZE;
uniform float TIME;
uniform float TIMEDELTA;
uniform vec4 DATE;
uniform int FRAMEINDEX;
uniform int PASSINDEX;

varying vec2 isf_FragNormCoord;

vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 uv) { return textureLod(image, uv, 0.0); }
vec4 IMG_PIXEL(sampler2D image, vec2 pixel) { return IMG_NORM_PIXEL(image, pixel / IMG_SIZE(image)); }
vec4 IMG_THIS_NORM_PIXEL(sampler2D image) { return IMG_NORM_PIXEL(image, isf_FragNormCoord); }
vec4 IMG_THIS_PIXEL(sampler2D image) { return IMG_NORM_PIXEL(image, isf_FragNormCoord); }

// Hosts accept a bias too. Their images have no mipmaps, so it changes nothing.
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 uv, float bias) { return IMG_NORM_PIXEL(image, uv); }
vec4 IMG_PIXEL(sampler2D image, vec2 pixel, float bias) { return IMG_PIXEL(image, pixel); }
vec4 IMG_THIS_NORM_PIXEL(sampler2D image, float bias) { return IMG_THIS_NORM_PIXEL(image); }
vec4 IMG_THIS_PIXEL(sampler2D image, float bias) { return IMG_THIS_PIXEL(image); }

// Version 1's names.
#define vv_FragNormCoord isf_FragNormCoord
#define vv_vertShaderInit isf_vertShaderInit

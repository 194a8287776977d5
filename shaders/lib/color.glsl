// Colour spaces and tone mapping. Add and blur light in linear RGB, and encode it as sRGB last of all.
#pragma once

vec3 srgbToLinear(vec3 encoded) {
    vec3 curve = pow(max(encoded + 0.055, 0.0) / 1.055, vec3(2.4));
    return mix(encoded / 12.92, curve, step(0.04045, encoded));
}

vec3 linearToSrgb(vec3 light) {
    vec3 curve = 1.055 * pow(max(light, 0.0), vec3(1.0 / 2.4)) - 0.055;
    return mix(12.92 * light, curve, step(0.0031308, light));
}

float luminance(vec3 light) { return dot(light, vec3(0.2126, 0.7152, 0.0722)); }

// Hue, saturation and value all run from 0 to 1.
vec3 hsvToRgb(vec3 hsv) {
    vec3 fromPrimary = abs(fract(hsv.x - vec3(0, 1, 2) / 3.0 + 0.5) - 0.5);
    return hsv.z * mix(vec3(1), clamp(2.0 - 6.0 * fromPrimary, 0.0, 1.0), hsv.y);
}

// Björn Ottosson's Oklab, in which equal steps look equal. The vector is on the left, so the matrices read by rows.
vec3 linearToOklab(vec3 light) {
    vec3 cones = light * mat3(
        0.4122214708, 0.5363325363, 0.0514459929,
        0.2119034982, 0.6806995451, 0.1073969566,
        0.0883024619, 0.2817188376, 0.6299787005);
    return sign(cones) * pow(abs(cones), vec3(1.0 / 3.0)) * mat3(
        0.2104542553, 0.7936177850, -0.0040720468,
        1.9779984951, -2.4285922050, 0.4505937099,
        0.0259040371, 0.7827717662, -0.8086757660);
}

vec3 oklabToLinear(vec3 lab) {
    vec3 roots = lab * mat3(
        1.0, 0.3963377774, 0.2158037573,
        1.0, -0.1055613458, -0.0638541728,
        1.0, -0.0894841775, -1.2914855480);
    return roots * roots * roots * mat3(
        4.0767416621, -3.3077115913, 0.2309699292,
        -1.2684380046, 2.6097574011, -0.3413193965,
        -0.0041960863, -0.7034186147, 1.7076147010);
}

// Like mix for linear colours, without the muddy middle.
vec3 mixOklab(vec3 a, vec3 b, float share) { return oklabToLinear(mix(linearToOklab(a), linearToOklab(b), share)); }

// Brings any amount of light below 1. As on film, a very bright colour spills into the others and turns white.
vec3 toneMap(vec3 light) {
    light = max(light, 0.0);
    float brightness = luminance(light);
    light = mix(light, vec3(brightness), brightness / (brightness + 8.0));
    return light * inversesqrt(light * light + 0.7);
}

// From linear light to what a screen should be sent, with a grain of one level that hides banding.
vec3 display(vec3 light, vec2 pixel) {
    float grain = fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5;
    return linearToSrgb(toneMap(light)) + grain / 255.0;
}

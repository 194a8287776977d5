#version 330 core
// A honeycomb of lamps, each lit by the part of the photograph behind it. Bright ones go far beyond 1.

#include "lib/color.glsl"
#include "lib/hash.glsl"
#include "lib/sdf.glsl"

uniform sampler2D photo;
uniform vec2 photoResolution, u_resolution;
uniform float u_time;

uniform float rows = 44.0;      // @range(10, 150)
uniform float highlights = 9.0; // @range(0, 30) How much brighter than white the brightest lamps burn
uniform float saturation = 1.5; // @range(0, 2.5)
uniform float shimmer = 0.25;   // @range(0, 1)

out vec4 color;

const vec2 PERIOD = vec2(1.0, 1.7320508);

// A honeycomb is two rectangular grids, with the points of one in the gaps of the other.
vec2 fromNearestLamp(vec2 p) {
    vec2 even = repeated(p, PERIOD), odd = repeated(p + 0.5 * PERIOD, PERIOD);
    return dot(even, even) < dot(odd, odd) ? even : odd;
}

// The photograph fills the window without stretching. The mipmap averages it over the width of a lamp.
vec3 behind(vec2 lamp) {
    vec2 fit = photoResolution / u_resolution;
    float texelsToLamp = min(fit.x, fit.y) * u_resolution.y / rows;
    return srgbToLinear(textureLod(photo, 0.5 + lamp * texelsToLamp / photoResolution, log2(texelsToLamp) - 1.0).rgb);
}

void main() {
    float pixel = rows / u_resolution.y;
    vec2 p = pixel * (gl_FragCoord.xy - 0.5 * u_resolution);
    vec2 offset = fromNearestLamp(p), lamp = p - offset;

    vec3 light = behind(lamp);
    float brightness = luminance(light);
    light = max(mix(vec3(brightness), light, saturation), 0.0);
    // A photograph has clipped its highlights. This guesses them back, so that there is something to bloom.
    light *= 1.3 + highlights * pow(brightness, 5.0) * vec3(2.0, 1.2, 0.55);

    vec3 chance = cellRandom3(2.0 * lamp / PERIOD + 0.5);
    light *= 1.0 + shimmer * sin((1.0 + 2.0 * chance.x) * u_time + 6.28 * chance.y);

    // As in a halftone, a dim lamp is a small one.
    float radius = mix(0.2, 0.43, sqrt(min(brightness, 1.0)));
    float bulb = 1.0 - smoothstep(-pixel, pixel, sdCircle(offset, radius));
    float filament = 0.6 + 1.2 * exp(-3.0 * dot(offset, offset) / (radius * radius));
    color = vec4(bulb * filament * (light + 0.1 * sqrt(light)), 1.0);
}

#version 330 core
// Northern lights over a still lake. Its noise and its tone mapping come from the built-in library.

#include "lib/color.glsl"
#include "lib/noise.glsl"

uniform vec2 u_resolution;
uniform float u_time;

uniform float activity = 1.0; // @range(0, 3) How bright the curtains are
uniform float folds = 1.0;    // @range(0, 2) How much they meander
uniform float ripples = 0.4;  // @range(0, 2)
uniform vec3 hemColor = vec3(0.1, 1.0, 0.42);
uniform vec3 crownColor = vec3(0.62, 0.14, 0.9);

out vec4 color;

const int CURTAINS = 5;
const float HORIZON = 0.27;

// A curtain hangs from space down to a sharp hem, and is streaked along the magnetic field.
vec3 curtain(vec2 p, float index) {
    float t = 0.06 * u_time, nearness = 1.0 - 0.16 * index;
    // The field lines converge overhead.
    float along = p.x / (nearness * (1.0 - 0.3 * p.y)) + 7.3 * index;
    float sway = sin(2.3 * along + 2.0 * t + index) + 0.45 * sin(5.1 * along - 3.0 * t);
    float hem = nearness * nearness * (0.3 + 0.06 * folds * sway + 0.17 * p.x * cos(2.4 * index + 0.5));
    float height = (p.y - hem) / nearness;

    // Where a fold is seen edge on, its rays crowd together and shine brighter.
    float cloth = along + 0.09 * folds * sin(9.0 * along + 4.0 * t + 2.0 * sway);
    float rays = fractalNoise(vec2(24.0 * cloth, 6.0 * t + index), 3);
    float swell = smoothstep(0.15, 0.95, valueNoise(vec2(2.2 * cloth - 3.0 * t, 3.0 * index)));

    float above = max(height, 0.0), onset = smoothstep(-0.018, 0.02, height + 0.02 * (rays - 0.5));
    vec3 light = hemColor * exp(-above / (0.02 + 0.1 * rays * rays));
    light += 2.2 * crownColor * rays * above * exp(-7.0 * above);
    vec3 halo = 0.035 * hemColor * exp(-9.0 * abs(height));
    return nearness * (0.08 + swell) * (onset * (0.35 + rays) * light + halo);
}

vec3 stars(vec2 p) {
    vec2 grid = 70.0 * p;
    vec3 star = cellRandom3(grid);
    float pixels = length(fract(grid) - 0.2 - 0.6 * star.xy) * max(u_resolution.y, 500.0) / 70.0;
    float twinkle = 0.8 + 0.2 * sin(3.0 * u_time + 90.0 * star.x);
    vec3 tint = mix(vec3(0.6, 0.75, 1), vec3(1, 0.8, 0.6), star.y);
    return tint * 0.8 * pow(star.z, 60.0) * twinkle * exp(-pixels * pixels);
}

vec3 sky(vec2 p) {
    vec3 light = vec3(0.001, 0.003, 0.012) + vec3(0.012, 0.05, 0.075) * exp(-6.0 * p.y) + stars(p);
    for (int i = 0; i < CURTAINS; i++) light += activity * curtain(p, float(i));
    return light;
}

// The sky behind three ranges of mountains, each darker than the one beyond it.
vec3 scenery(vec2 p) {
    vec3 light = sky(p);
    for (float range = 0.0; range < 3.0; range++) {
        float rock = fractalNoise(vec2((5.0 - range) * p.x, 0.0) + 11.0 * range + 3.0, 6);
        float crest = rock * rock * (0.2 - 0.07 * range + (0.1 + 0.16 * range) * p.x * p.x) - 0.008 * range;
        float mist = exp(-p.y / (0.15 * max(crest, 0.0) + 0.015));
        vec3 ground = (vec3(0.004, 0.014, 0.026) + activity * mist * vec3(0.008, 0.04, 0.04)) * exp(-1.2 * range);
        light = mix(light, ground, clamp((crest - p.y) * u_resolution.y + 0.5, 0.0, 1.0));
    }
    return light;
}

void main() {
    vec2 p = gl_FragCoord.xy / u_resolution.y - vec2(0.5 * u_resolution.x / u_resolution.y, HORIZON);
    float reflectance = 1.0;
    if (p.y < 0.0) {
        // The lake is a mirror. Its ripples lie in a plane, so they shrink towards the far shore.
        vec2 water = vec2(p.x, 1.0) / (0.03 - p.y);
        float slope = gradientNoise(vec2(2.0, 9.0) * water + vec2(0.0, 0.5 * u_time));
        reflectance = mix(0.25, 0.75, exp(6.0 * p.y));
        p = vec2(p.x, -1.25 * p.y) + ripples * slope * p.y * vec2(0.08, 0.3);
    }
    color = vec4(display(reflectance * scenery(p), gl_FragCoord.xy), 1.0);
}

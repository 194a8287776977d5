// Smooth noise. Each has features about one unit wide.
#pragma once
#include "hash.glsl"

// Rises from 0 to 1 with neither slope nor curvature at its ends, so that lighting shows no grid.
vec3 noiseEase(vec3 t) { return t * t * t * (t * (6.0 * t - 15.0) + 10.0); }

// Blends the values at the corners (0, 0), (1, 0), (0, 1) and (1, 1) of a square.
float noiseBlend(vec4 corners, vec2 t) {
    vec2 sides = mix(corners.xy, corners.zw, t.y);
    return mix(sides.x, sides.y, t.x);
}

// From 0 to 1.
float valueNoise(vec2 p) {
    vec2 cell = floor(p), up = vec2(0, 1);
    vec4 corners = vec4(cellRandom(cell), cellRandom(cell + up.yx), cellRandom(cell + up), cellRandom(cell + 1.0));
    return noiseBlend(corners, noiseEase(vec3(p - cell, 0)).xy);
}

float valueNoise(vec3 p) {
    vec3 cell = floor(p), t = noiseEase(p - cell);
    vec4 corners;
    for (int i = 0; i < 4; i++) {
        vec3 corner = cell + vec3(i & 1, i >> 1, 0);
        corners[i] = mix(cellRandom(corner), cellRandom(corner + vec3(0, 0, 1)), t.z);
    }
    return noiseBlend(corners, t.xy);
}

// From -1 to 1, and 0 at whole coordinates. It is less blocky than value noise.
float gradientNoise(vec2 p) {
    vec2 cell = floor(p);
    vec4 corners;
    for (int i = 0; i < 4; i++) {
        vec2 corner = cell + vec2(i & 1, i >> 1);
        float angle = 6.2831853 * cellRandom(corner);
        corners[i] = dot(vec2(cos(angle), sin(angle)), p - corner);
    }
    return 1.4142 * noiseBlend(corners, noiseEase(vec3(p - cell, 0)).xy);
}

// From 0 to 1: layers of value noise, each twice as fine and half as strong, and turned so that no grids line up.
float fractalNoise(vec2 p, int octaves) {
    float sum = 0.0, total = 0.0, weight = 1.0;
    for (int i = 0; i < octaves; i++) {
        sum += weight * valueNoise(p);
        total += weight;
        weight *= 0.5;
        p = mat2(1.6, 1.2, -1.2, 1.6) * p + 17.0;
    }
    return sum / total;
}

// Of points scattered one to a cell: the distances to the nearest and the next, and a number from 0 to 1 for the
// nearest.
vec3 cellularNoise(vec2 p) {
    vec3 found = vec3(9, 9, 0);
    for (int i = 0; i < 9; i++) {
        vec2 cell = floor(p) + vec2(i % 3, i / 3) - 1.0;
        vec3 point = cellRandom3(cell);
        float gap = distance(p, cell + point.xy);
        found = gap < found.x ? vec3(gap, found.x, point.z) : vec3(found.x, min(gap, found.y), found.z);
    }
    return found;
}

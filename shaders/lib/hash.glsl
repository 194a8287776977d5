// Hashes and random numbers. They work on integers, so every GPU gives the same values, however far from the origin.
#pragma once

// Every bit of the result depends on every bit of x.
uint hash(uint x) {
    x += 0x9e3779b9u;
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
}
uint hash(uvec2 p) { return hash(p.x + hash(p.y)); }
uint hash(uvec3 p) { return hash(p.x + hash(p.yz)); }

// From 0 up to, but never, 1.
float unitFloat(uint bits) { return float(bits >> 8) / 16777216.0; }

// The next number from 0 to 1 in the sequence that `state` stands at. Start it from a hash.
float random(inout uint state) { return unitFloat(hash(state++)); }
vec2 random2(inout uint state) { return vec2(random(state), random(state)); }
vec3 random3(inout uint state) { return vec3(random2(state), random(state)); }

// Spread evenly over the unit sphere.
vec3 randomDirection(inout uint state) {
    float height = 2.0 * random(state) - 1.0, angle = 6.2831853 * random(state);
    return vec3(sqrt(1.0 - height * height) * vec2(cos(angle), sin(angle)), height);
}

// Spread evenly over the unit disc.
vec2 randomInDisc(inout uint state) {
    float radius = sqrt(random(state)), angle = 6.2831853 * random(state);
    return radius * vec2(cos(angle), sin(angle));
}

// A number from 0 to 1 for the cell of the unit grid that holds p.
float cellRandom(vec2 p) { return unitFloat(hash(uvec2(ivec2(floor(p))))); }
float cellRandom(vec3 p) { return unitFloat(hash(uvec3(ivec3(floor(p))))); }

// Three such numbers.
vec3 cellRandom3(vec2 p) {
    uint state = hash(uvec2(ivec2(floor(p))));
    return random3(state);
}

// Signed distances, which are negative inside, and ways to combine them. Shapes are centred on the origin.
#pragma once

float sdCircle(vec2 p, float radius) { return length(p) - radius; }
float sdSphere(vec3 p, float radius) { return length(p) - radius; }

// `reach` is half the size. Subtract from the result to round the corners.
float sdBox(vec2 p, vec2 reach) {
    vec2 beyond = abs(p) - reach;
    float deepest = max(beyond.x, beyond.y);
    return deepest > 0.0 ? length(max(beyond, 0.0)) : deepest;
}

float sdBox(vec3 p, vec3 reach) {
    vec3 beyond = abs(p) - reach;
    float deepest = max(beyond.x, max(beyond.y, beyond.z));
    return deepest > 0.0 ? length(max(beyond, 0.0)) : deepest;
}

// The distance to the line from a to b. Subtract a radius for a capsule.
float sdSegment(vec3 p, vec3 a, vec3 b) {
    float share = dot(p - a, b - a) / max(dot(b - a, b - a), 1e-20);
    return distance(p, mix(a, b, clamp(share, 0.0, 1.0)));
}

float sdSegment(vec2 p, vec2 a, vec2 b) { return sdSegment(vec3(p, 0), vec3(a, 0), vec3(b, 0)); }

// With a corner straight up, at `radius` from the centre.
float sdPolygon(vec2 p, int sides, float radius) {
    float wedge = 3.14159265 / float(sides);
    float angle = abs(mod(atan(p.x, p.y + 1e-20), 2.0 * wedge) - wedge);
    vec2 beyond = length(p) * vec2(cos(angle), sin(angle)) - radius * vec2(cos(wedge), sin(wedge));
    return beyond.y > 0.0 ? sign(beyond.x) * length(beyond) : beyond.x;
}

// Both stand around the y axis.
float sdTorus(vec3 p, float ring, float tube) { return sdCircle(vec2(length(p.xz) - ring, p.y), tube); }
float sdCylinder(vec3 p, float radius, float reach) { return sdBox(vec2(length(p.xz), p.y), vec2(radius, reach)); }

// A union whose crease is filled in where the distances are within `width` of each other.
float smoothMin(float a, float b, float width) {
    float overlap = max(width - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / max(4.0 * width, 1e-20);
}

// An intersection. With -b, it carves b out of a.
float smoothMax(float a, float b, float width) { return -smoothMin(-a, -b, width); }

// Folds space, so that a shape at the origin comes again every `period`.
vec2 repeated(vec2 p, vec2 period) { return p - period * round(p / period); }
vec3 repeated(vec3 p, vec3 period) { return p - period * round(p / period); }

// `rotation(a) * p` turns p anticlockwise.
mat2 rotation(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

#version 330 core
// The sun, as a camera without perspective. This file is read before each of the others.

uniform float sunAngle = -1.1; // @range(-3.14, 3.14)
uniform float sunHeight = 0.7; // @range(0.3, 1.4) In radians

// How far from the origin the shadow map reaches.
const float SUN_REACH = 8.0;

vec3 sunDirection() { return vec3(sin(sunAngle) * cos(sunHeight), sin(sunHeight), cos(sunAngle) * cos(sunHeight)); }

// From the world to the sun's clip space.
vec3 seenFromSun(vec3 point) {
    vec3 back = sunDirection(), right = normalize(cross(vec3(0, 1, 0), back));
    return point * mat3(right, cross(back, right), -back) / SUN_REACH;
}

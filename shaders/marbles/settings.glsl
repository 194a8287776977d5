#version 330 core
// What the light depends on. This file is read before each of the others.

uniform mat4 u_viewMatrix;
uniform vec2 u_screenResolution;

uniform float aperture = 0.07;  // @range(0, 0.3) The radius of the lens
uniform float lampAngle = -2.1; // @range(-3.14, 3.14)
uniform float lampSize = 1.3;   // @range(0.4, 3) A larger lamp casts softer shadows
uniform float refraction = 1.5; // @range(1, 2.4) The index of the glass
uniform float roughness = 0.12; // @range(0, 1) Of the gold

// Changes whenever any of that does.
vec4 fingerprint() {
    vec4 view = u_viewMatrix * vec4(1.3, 2.9, 4.7, 1.0);
    float size = dot(u_screenResolution, vec2(1.0, 0.37));
    return view + vec4(aperture + lampSize, lampAngle + roughness, refraction, size);
}

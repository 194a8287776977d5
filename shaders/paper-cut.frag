#version 330 core
// Sheets of coloured paper, each cut along one contour of a drifting landscape, and stacked.

uniform vec2 u_resolution;
uniform float u_time;

uniform int sheets = 11;      // @range(2, 24)
uniform float zoom = 1.0;     // @range(0.3, 3)
uniform float swirl = 0.55;   // @range(0, 1)
uniform float shadow = 0.6;   // @range(0, 1)
uniform vec2 light = vec2(-0.6, 0.8); // @range(-1, 1) Where the light comes from
uniform vec3 topColor = vec3(1.0, 0.93, 0.8);
uniform vec3 middleColor = vec3(0.93, 0.36, 0.33);
uniform vec3 bottomColor = vec3(0.06, 0.13, 0.3);

out vec4 color;

// From 0 to 1. Each iteration of the loop bends the plane by a finer wave than the one before.
float height(vec2 p) {
    float t = 0.12 * u_time;
    for (float k = 1.0; k < 5.0; k++) {
        p += swirl / k * sin(1.15 * k * p.yx + vec2(t + 1.9 * k, 4.3 * k - 0.8 * t));
    }
    return 0.5 + 0.27 * sin(1.5 * p.x + 0.4) + 0.25 * sin(1.7 * p.y - 0.6 * p.x + t);
}

vec3 paper(float sheet) {
    float share = sheet / float(sheets - 1);
    return share < 0.5 ? mix(bottomColor, middleColor, 2.0 * share) : mix(middleColor, topColor, 2.0 * share - 1.0);
}

// The height counted in sheets: its whole part is the topmost sheet at p.
float level(vec2 p) { return clamp(height(p) * float(sheets), 0.5, float(sheets) - 0.5); }

// How dark a point on a sheet is, given the levels at three distances towards the light.
float shade(float sheet, vec3 ahead, float here) {
    vec3 blocked = smoothstep(vec3(-0.1, -0.25, -0.5), vec3(0.15, 0.4, 0.9), ahead - sheet - 1.0);
    float crevice = smoothstep(0.3, 1.0, here - sheet);
    return 1.0 - shadow * (dot(blocked, vec3(0.3, 0.25, 0.2)) + 0.15 * crevice * crevice);
}

void main() {
    float pixel = 2.6 / (zoom * u_resolution.y);
    vec2 p = pixel * (gl_FragCoord.xy - 0.5 * u_resolution);
    float here = level(p);
    vec3 ahead = vec3(level(p + 0.015 * light), level(p + 0.04 * light), level(p + 0.09 * light));

    // The nearest cut has a sheet on either side of it. Blending them over one pixel smooths the edge.
    float upper = clamp(round(here), 1.0, float(sheets - 1));
    float pixelsInside = (here - upper) / max(length(vec2(dFdx(here), dFdy(here))), 1e-5);
    vec3 below = paper(upper - 1.0) * shade(upper - 1.0, ahead, here);
    vec3 above = paper(upper) * shade(upper, ahead, here);
    above += 0.16 * (1.0 - smoothstep(0.5, 2.5, pixelsInside)) * smoothstep(0.0, 0.03, here - ahead.x);

    uvec2 bits = uvec2(gl_FragCoord.xy) * uvec2(2654435761u, 2246822519u);
    float fibre = float((bits.x ^ bits.y) * 3266489917u >> 24) / 255.0 - 0.5;
    color = vec4(mix(below, above, smoothstep(-0.7, 0.7, pixelsInside)) * (1.0 + 0.03 * fibre), 1.0);
}

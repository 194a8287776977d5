// A ray marcher. Change `distanceTo` to model something else.

#include "lib/color.glsl"
#include "lib/sdf.glsl"

uniform vec2 u_resolution;
uniform float u_time;
uniform vec3 u_camera;
uniform mat3 u_cameraRays;

uniform sampler2D ground; // Drop an image on the window to lay it on the floor.

uniform float melt = 0.35; // @range(0.01, 1) How far the two shapes flow into each other
uniform float sunlight = 2.2; // @range(0, 6)
uniform vec3 objectColor = vec3(0.95, 0.42, 0.22);
uniform vec3 skyColor = vec3(0.2, 0.26, 0.38);

out vec4 color;

// The distance from a point to the nearest surface.
float distanceTo(vec3 p) {
    float ball = sdSphere(p - vec3(0, 0.85 + 0.35 * sin(u_time), 0), 0.45);
    float ring = sdTorus(p - vec3(0, 0.45, 0), 0.8, 0.17);
    return min(smoothMin(ball, ring, melt), p.y);
}

vec3 normalAt(vec3 p) {
    vec2 e = vec2(0.001, 0);
    return normalize(vec3(distanceTo(p + e.xyy), distanceTo(p + e.yxy), distanceTo(p + e.yyx)) - distanceTo(p));
}

// How far a ray gets, up to `limit`.
float march(vec3 origin, vec3 direction, float limit) {
    float travelled = 0.0;
    for (int i = 0; i < 128 && travelled < limit; i++) {
        float gap = distanceTo(origin + travelled * direction);
        if (gap < 0.0005 * travelled) break;
        travelled += gap;
    }
    return min(travelled, limit);
}

// A ray that passes close to a surface is partly shaded by it.
float visibility(vec3 origin, vec3 direction) {
    float share = 1.0, travelled = 0.02;
    for (int i = 0; i < 32 && share > 0.0; i++) {
        float gap = distanceTo(origin + travelled * direction);
        share = min(share, 10.0 * gap / travelled);
        travelled += clamp(gap, 0.02, 0.3);
    }
    return smoothstep(0.0, 1.0, share);
}

void main() {
    vec2 p = (2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y;
    vec3 ray = normalize(u_cameraRays * vec3(p, 1));
    float depth = march(u_camera, ray, 30.0);
    vec3 point = u_camera + depth * ray, normal = normalAt(point);

    vec3 floorColor = texture(ground, vec2(1, -1) * point.xz / 4.0 + 0.5).rgb;
    bool isFloor = point.y < 0.02;
    vec3 albedo = isFloor ? 0.3 * srgbToLinear(floorColor) : srgbToLinear(objectColor);

    vec3 sky = srgbToLinear(skyColor), toSun = normalize(vec3(-0.5, 0.8, 0.4));
    float sun = sunlight * max(dot(normal, toSun), 0.0) * visibility(point + 0.01 * normal, toSun);
    float highlight = isFloor ? 0.0 : 2.0 * pow(max(dot(normal, normalize(toSun - ray)), 0.0), 80.0);
    vec3 light = albedo * (0.5 * sun + sky * (2.5 + normal.y)) + sun * highlight;
    color = vec4(linearToSrgb(mix(light, sky, smoothstep(4.0, 14.0, depth))), 1.0);
}

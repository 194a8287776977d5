// A ray marcher in Shadertoy's dialect: a porcelain ball, carved by a gyroid, with a lamp inside.
// Drag to walk around it. GLSL ES has no initialisers for uniforms, so the comments give their values.

uniform float cells;     // @default(9) @range(3, 14) How fine the carving is
uniform float thickness; // @default(0.42) @range(0.1, 1.2)
uniform float lamp;      // @default(1) @range(0, 3)
uniform vec3 lampColor;  // @default(1, 0.5, 0.18)
uniform vec3 glazeColor; // @default(0.55, 0.75, 0.82)

const float FLOOR = -1.08;
const vec3 KEY = vec3(-0.48, 0.8, 0.36);

mat2 turn(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

// Like max, with the edge rounded off over a width of k.
float roundedMax(float a, float b, float k) {
    float overlap = max(k - abs(a - b), 0.0);
    return max(a, b) + 0.25 * overlap * overlap / k;
}

// The distance to the ball: a hollow sphere, of which only what lies near the gyroid is kept.
float ball(vec3 p) {
    float shell = abs(length(p) - 0.93) - 0.07;
    p.xz *= turn(0.12 * iTime);
    p.xy *= turn(0.5);
    vec3 q = cells * p + vec3(0.0, 0.25 * iTime, 0.0);
    float gyroid = (abs(dot(sin(q), cos(q.yzx))) - thickness) / (1.6 * cells);
    return roundedMax(shell, gyroid, 0.05);
}

// Only the part of the ray inside the unit sphere is marched. Returns -1 for a miss.
float march(vec3 origin, vec3 ray) {
    float middle = -dot(origin, ray);
    float reach = middle * middle - dot(origin, origin) + 1.0;
    if (reach < 0.0) return -1.0;
    float t = middle - sqrt(reach);
    for (int i = 0; i < 90; i++) {
        float gap = ball(origin + t * ray);
        if (gap < 0.0006) break;
        t += gap;
        if (t > middle + sqrt(reach)) return -1.0;
    }
    return t;
}

// How much light passes the shell where the line from its centre to p crosses it.
float opening(vec3 p, float softness) {
    return smoothstep(0.004, 0.004 + softness, ball(0.93 * normalize(p)));
}

vec3 lampLight() { return lamp * pow(lampColor, vec3(2.2)); }

vec3 backdrop(vec3 ray) {
    return mix(vec3(0.006, 0.009, 0.016), vec3(0.02, 0.035, 0.06), smoothstep(-0.3, 0.4, ray.y));
}

vec3 shadeBall(vec3 p, vec3 ray) {
    vec2 e = vec2(0.002, 0.0);
    vec3 normal = normalize(vec3(ball(p + e.xyy), ball(p + e.yxy), ball(p + e.yyx)) - ball(p));
    float outside = smoothstep(0.88, 1.0, length(p));
    float fresnel = 0.04 + 0.96 * pow(clamp(1.0 + dot(normal, ray), 0.0, 1.0), 5.0);
    vec3 mirrored = reflect(ray, normal);

    float key = max(dot(normal, KEY), 0.0) * smoothstep(-0.3, 0.4, dot(p, KEY));
    vec3 cool = (vec3(0.75, 0.85, 1.0) * key + vec3(0.03, 0.05, 0.09) * (1.2 + normal.y)) * outside;
    // The lamp's light wraps around edges, as porcelain lets some of it through.
    float facing = 0.5 - 0.5 * dot(normal, normalize(p));
    vec3 warm = lampLight() * 3.5 * facing * facing * (1.0 - 0.7 * outside);
    vec3 gloss = vec3(0.25, 0.4, 0.6) * max(mirrored.y + 0.4, 0.0) + 22.0 * smoothstep(0.93, 0.98, dot(mirrored, KEY));
    return pow(glazeColor, vec3(2.2)) * cool + warm + gloss * fresnel * outside;
}

vec3 shadeFloor(vec3 p) {
    float range = length(p);
    vec3 thrown = lampLight() * opening(p, 0.02 + 0.012 * range) * -FLOOR / (range * range * range);
    float shadow = smoothstep(0.5, 1.5, length(cross(p, KEY)));
    return 0.9 * thrown + vec3(0.022, 0.032, 0.05) * (0.25 + shadow);
}

vec3 shade(vec2 pixel) {
    vec2 uv = (2.0 * pixel - iResolution.xy) / iResolution.y;
    vec3 origin = vec3(0.0, -0.12, 4.2), ray = normalize(vec3(uv, -2.75));
    mat2 pitch = turn(-0.3), yaw = turn(6.28 * iMouse.x / iResolution.x);
    origin.zy *= pitch; origin.xz *= yaw;
    ray.zy *= pitch; ray.xz *= yaw;

    vec3 light = backdrop(ray);
    float t = march(origin, ray);
    if (t > 0.0) {
        light = shadeBall(origin + t * ray, ray);
    } else if (ray.y < 0.0) {
        vec3 p = origin + ray * (FLOOR - origin.y) / ray.y;
        light = mix(light, shadeFloor(p), exp(-0.03 * dot(p.xz, p.xz)));
    }
    // The lamp itself shows only where the near side of the shell does not hide it.
    float miss = length(cross(origin, ray));
    float visible = t < 0.0 || t > length(origin) ? 1.0 : 0.0;
    return light + lampLight() * (visible * 0.35 / (0.02 + pow(miss, 4.0) * 30.0) + 0.025 * exp(-miss * miss));
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec3 sum = vec3(0.0);
    for (float offset = -0.25; offset < 0.5; offset += 0.5) sum += 1.0 - exp(-1.3 * shade(pixel + offset));
    color = vec4(pow(0.5 * sum, vec3(1.0 / 2.2)), 1.0);
}

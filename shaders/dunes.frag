#version 330 core
// A slow flight over sand dunes, late in the day.
//
// Every uniform below has a control in the panel. The comment beside it sets its range and its tooltip.

uniform vec2 u_resolution;
uniform float u_time;

uniform float sunHeight = 0.14; // @range(0.02, 0.6)
uniform float sunAngle = 0.40;  // @range(-3.14, 3.14) From straight ahead, in radians
uniform float relief = 1.0;     // @range(0, 1.5) How tall the dunes are
uniform float haze = 0.45;      // @range(0, 1)
uniform float speed = 0.35;     // @range(0, 3)
uniform vec3 sandColor = vec3(0.93, 0.58, 0.33);
uniform vec3 skyColor = vec3(0.2, 0.33, 0.6);
uniform vec3 sunColor = vec3(1.0, 0.72, 0.45);
uniform bool ripples = true;

out vec4 color;

const float FAR = 140.0;

vec3 toLinear(vec3 c) { return pow(c, vec3(2.2)); }

// One row of dunes: a long windward slope, a sharp crest and a steep slip face.
float dune(float phase) {
    float x = fract(phase);
    float up = x / 0.66, down = (1.0 - x) / 0.34;
    float slope = 0.5 * (up + down - sqrt((up - down) * (up - down) + 0.004));
    return slope * slope * (2.0 - slope);
}

// Two trains of dunes cross. Sines bend their crests and let them swell and fade.
float ground(vec2 p) {
    vec2 bend = sin(p.yx * vec2(0.23, 0.31) + 1.7 * sin(p * vec2(0.13, 0.11)));
    vec2 q = p + 2.1 * bend;
    float large = dune(dot(q, vec2(-0.085, 0.055))) * (1.25 + 0.55 * sin(0.17 * q.y + 0.09 * q.x));
    float small = dune(dot(q, vec2(-0.12, -0.13)) + 0.2 * bend.x) * (0.26 + 0.24 * bend.y);
    return relief * (large + small);
}

float march(vec3 origin, vec3 ray) {
    float t = 1.0;
    for (int i = 0; i < 96 && t < FAR; i++) {
        vec3 p = origin + t * ray;
        float gap = p.y - ground(p.xz);
        if (gap < 0.001 * t) break;
        t += 1.1 * gap + 0.002 * t;
    }
    return t;
}

// How nearly the way to the sun grazes the sand gives a soft edge to shadows.
float sunlight(vec3 p, vec3 sun) {
    float clearance = 1.0;
    for (float t = 0.12; t < 14.0; t *= 1.3) {
        vec3 q = p + t * sun;
        clearance = min(clearance, 14.0 * (q.y - ground(q.xz)) / t);
    }
    return smoothstep(0.0, 1.0, clearance);
}

vec3 sky(vec3 ray, vec3 sun) {
    float up = max(ray.y, 0.0), toward = max(dot(ray, sun), 0.0);
    vec3 warm = toLinear(sunColor);
    vec3 horizon = mix(vec3(0.55, 0.27, 0.3), warm * 1.1, toward * toward * toward);
    vec3 light = mix(toLinear(skyColor), horizon, exp(-9.0 * up));
    return light + warm * (0.22 * pow(toward, 24.0) + 0.9 * pow(toward, 420.0));
}

vec3 sand(vec3 p, vec3 ray, vec3 sun, float t) {
    vec2 e = vec2(0.01 + 0.001 * t, 0.0);
    p.y = ground(p.xz);
    vec2 slope = (vec2(ground(p.xz + e), ground(p.xz + e.yx)) - p.y) / e.x;
    if (ripples) {
        // They fade out before they grow finer than a pixel.
        float phase = 26.0 * dot(p.xz, vec2(-0.8, 0.6)) + 2.5 * sin(3.1 * p.z + 2.0 * sin(1.7 * p.x)) + 30.0 * p.y;
        slope += 0.085 * cos(phase) * vec2(-0.8, 0.6) * (1.0 - smoothstep(0.0, 1.0, 34.0 * t / u_resolution.y));
    }
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));

    float sheen = pow(max(dot(normal, normalize(sun - ray)), 0.0), 9.0);
    vec3 direct = toLinear(sunColor) * sunlight(p, sun) * max(dot(normal, sun), 0.0) * (4.5 + 3.0 * sheen);
    float skyward = 0.55 + 0.45 * dot(normal, vec3(-0.6, 0.5, 0.6));
    vec3 fromSky = toLinear(skyColor) * vec3(2.0, 1.0, 2.3) * skyward * (0.55 + 0.35 * p.y);
    vec3 fromSand = toLinear(sandColor) * 0.3 * (1.0 - normal.y);
    return toLinear(sandColor) * (direct + fromSky + fromSand);
}

void main() {
    vec2 uv = (2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y;
    float travelled = speed * u_time;
    vec3 origin = vec3(3.0 * sin(0.1 * travelled), 2.0 + 2.6 * relief, travelled + 6.0);
    vec3 ray = normalize(vec3(uv.x, uv.y - 0.33, 2.0));
    vec3 sun = normalize(vec3(sin(sunAngle), sunHeight, cos(sunAngle)));

    vec3 light = sky(ray, sun);
    float t = ray.y < 0.0 ? march(origin, ray) : FAR;
    if (t < FAR) {
        float clear = exp(-0.0005 * haze * t * t) * (1.0 - smoothstep(0.35 * FAR, FAR, t));
        light = mix(light, sand(origin + t * ray, ray, sun, t), clear);
    } else {
        light += toLinear(sunColor) * 14.0 * (1.0 - smoothstep(0.018, 0.021, distance(ray, sun)));
    }

    light *= 1.0 - 0.07 * dot(uv, uv) / (1.0 + 0.1 * dot(uv, uv));
    // A little noise hides the steps of eight bits in the sky.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
    color = vec4(pow(1.0 - exp(-1.5 * light), vec3(1.0 / 2.2)) + dither / 255.0, 1.0);
}

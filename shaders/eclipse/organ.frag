// A field of pillars that rise with the spectrum, as the sun comes back.
uniform vec2 u_resolution;
uniform float u_beat;
uniform sampler2D u_audio;

uniform vec3 tint = vec3(1.0, 0.45, 0.15);
uniform float orbit;           // @angle @group(Organ)
uniform float altitude = 7.0;  // @range(4, 16) @group(Organ)
uniform float lift = 1.0;      // @range(0, 1.5) @group(Organ) How far the sound raises the pillars

out vec4 light;

const float TALLEST = 6.0;

// Low notes are in the middle of the field.
float loudness(vec2 cell) {
    float radius = length(cell);
    float level = textureLod(u_audio, vec2(0.003 + 0.00045 * radius * radius, 0.25), 0.0).r;
    return level * level * exp(-0.07 * radius) * (0.75 + 0.25 * cos(radius - 0.5 * TAU * u_beat));
}

vec3 sky(vec3 ray) {
    float sun = max(dot(ray, normalize(vec3(0.0, 0.04, 1.0))), 0.0);
    vec3 air = mix(0.25 * tint + 0.02, vec3(0.01, 0.02, 0.07), smoothstep(0.0, 0.3, abs(ray.y)));
    return air + tint * (0.5 * pow(sun, 12.0) + 9.0 * smoothstep(0.9975, 0.998, sun));
}

vec3 pillar(vec3 at, vec3 normal, vec2 cell, float height) {
    float glow = pow(lift * loudness(cell), 2.0);
    vec3 stone = vec3(0.04, 0.05, 0.09) * (0.5 + normal.y + 0.3 * normal.x) + 0.15 * tint * max(normal.z, 0.0);
    float rim = smoothstep(0.36, 0.48, max(abs(at.x - cell.x), abs(at.z - cell.y)));
    float lit = normal.y > 0.5 ? 0.25 + rim : 0.3 * exp(2.5 * (at.y - height));
    return stone * exp(0.6 * (at.y - height)) + (0.03 + 7.0 * glow) * lit * mix(tint.bgr, tint, min(6.0 * glow, 1.0));
}

// Walks the grid a cell at a time.
vec3 trace(vec3 eye, vec3 ray) {
    float entry = max((TALLEST - eye.y) / min(ray.y, -1e-4), 0.0);
    vec2 cell = round(eye.xz + entry * ray.xz), stride = sign(ray.xz);
    vec2 exits = (cell + 0.5 * stride - eye.xz) / ray.xz;
    vec3 normal = vec3(0.0, 1.0, 0.0);
    for (int i = 0; i < 80 && entry < 60.0; i++) {
        float height = min(0.4 * cellRandom(cell) + TALLEST * lift * loudness(cell), TALLEST);
        float leave = min(exits.x, exits.y);
        if (eye.y + leave * ray.y < height) {
            float top = (height - eye.y) / ray.y;
            if (top > entry) { entry = top; normal = vec3(0.0, 1.0, 0.0); }
            return mix(pillar(eye + entry * ray, normal, cell, height), sky(ray), smoothstep(15.0, 60.0, entry));
        }
        vec2 crossed = exits.x < exits.y ? vec2(stride.x, 0.0) : vec2(0.0, stride.y);
        cell += crossed;
        exits += abs(crossed / ray.xz);
        normal = vec3(-crossed.x, 0.0, -crossed.y);
        entry = leave;
    }
    return sky(ray);
}

void main() {
    vec2 around = rotation(orbit) * vec2(0.0, -17.0);
    vec3 eye = vec3(around.x, altitude, around.y), ahead = normalize(vec3(0.0, 3.0, 0.0) - eye);
    vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), ahead));
    vec3 ray = mat3(right, cross(ahead, right), ahead) * vec3(centred(gl_FragCoord.xy, u_resolution), 1.0);
    // A ray along an axis would divide by zero.
    light = vec4(trace(eye, normalize(ray + 1e-5)), 1.0);
}

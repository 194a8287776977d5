// Follows one path of light backwards from the lens, and adds it to the sum. Alpha counts the paths.

#include "lib/hash.glsl"

uniform sampler2D paths, memory;
uniform mat4 u_projectionMatrix;
uniform vec3 u_camera;
uniform int u_frame;

out vec4 sum;

const int BOUNCES = 7;
const float FAR = 1e4, SKIN = 1e-3;
const int GLAZED = 0, METAL = 1, GLASS = 2, GLOWING = 3;

// Each rests on the floor, at `place`.
struct Marble { vec2 place; float radius; int material; vec3 color; };

const Marble MARBLES[9] = Marble[](
    Marble(vec2(0.0, 0.0), 0.8, GLASS, vec3(0.92, 0.99, 0.98)),
    Marble(vec2(-1.65, -0.7), 0.66, GLAZED, vec3(0.62, 0.025, 0.015)),
    Marble(vec2(1.6, -0.5), 0.62, METAL, vec3(1.0, 0.72, 0.3)),
    Marble(vec2(-1.0, 0.95), 0.27, METAL, vec3(0.9, 0.9, 0.92)),
    Marble(vec2(1.05, 0.95), 0.3, GLAZED, vec3(0.02, 0.25, 0.35)),
    Marble(vec2(2.15, 0.75), 0.22, GLASS, vec3(1.0, 0.6, 0.25)),
    Marble(vec2(-2.05, 0.7), 0.2, GLOWING, vec3(5.0, 1.9, 0.45)),
    Marble(vec2(0.9, -3.4), 0.7, GLAZED, vec3(0.85, 0.8, 0.7)),
    Marble(vec2(-3.6, -4.2), 0.55, GLAZED, vec3(0.03, 0.1, 0.4)));

struct Hit { float distance; vec3 normal; int material; vec3 color; };

uint seed;

// The distance along a ray to a sphere, from outside or inside it.
float sphere(vec3 fromCentre, vec3 ray, float radius) {
    float closest = -dot(fromCentre, ray);
    float chord = radius * radius - dot(fromCentre, fromCentre) + closest * closest;
    if (chord < 0.0) return FAR;
    float entry = closest - sqrt(chord), exit = closest + sqrt(chord);
    return entry > SKIN ? entry : exit > SKIN ? exit : FAR;
}

Hit trace(vec3 origin, vec3 ray) {
    Hit hit = Hit(ray.y < 0.0 ? min(-origin.y / ray.y, FAR) : FAR, vec3(0, 1, 0), GLAZED, vec3(0));
    vec2 ground = (origin + hit.distance * ray).xz, tile = floor(mat2(0.8, 0.6, -0.6, 0.8) * ground * 1.1);
    hit.color = mix(vec3(0.42, 0.36, 0.28), vec3(0.03, 0.06, 0.08), mod(tile.x + tile.y, 2.0));
    // The floor darkens with distance, which sets the marbles on a stage.
    hit.color *= exp(-0.035 * dot(ground, ground));
    for (int i = 0; i < MARBLES.length(); i++) {
        Marble marble = MARBLES[i];
        vec3 fromCentre = origin - vec3(marble.place.x, marble.radius, marble.place.y);
        float t = sphere(fromCentre, ray, marble.radius);
        if (t < hit.distance) hit = Hit(t, normalize(fromCentre + t * ray), marble.material, marble.color);
    }
    return hit;
}

// The lamp is infinitely far away: a disc in the sky, whose total light does not depend on its size.
vec3 lampDirection() { return normalize(vec3(sin(lampAngle), 0.8, cos(lampAngle))); }
float lampCosine() { return cos(0.15 * lampSize); }
const vec3 LAMP = vec3(4.6, 3.7, 2.7);
const float PI = 3.14159265;

vec3 sky(vec3 ray, bool seesLamp) {
    vec3 light = mix(vec3(0.03, 0.04, 0.06), vec3(0.08, 0.15, 0.3), sqrt(max(ray.y, 0.0)));
    float window = smoothstep(0.86, 0.9, dot(ray, normalize(vec3(0.7, 0.6, 0.6))));
    bool isLamp = seesLamp && dot(ray, lampDirection()) > lampCosine();
    return light + window * vec3(1.5, 1.8, 2.2) + float(isLamp) * LAMP / (2.0 * PI * (1.0 - lampCosine()));
}

// A matte surface would rarely hit the lamp by chance, so it aims a ray there.
vec3 directLight(vec3 point, vec3 normal) {
    vec3 axis = lampDirection(), aside = normalize(cross(axis, randomDirection(seed)));
    float cosine = mix(lampCosine(), 1.0, random(seed));
    vec3 ray = cosine * axis + sqrt(1.0 - cosine * cosine) * aside;
    return trace(point, ray).distance < FAR ? vec3(0) : LAMP * max(dot(normal, ray), 0.0) / PI;
}

// The share of light that a clear surface reflects, after Schlick.
float fresnel(float cosine, float index) {
    float headOn = (index - 1.0) / (index + 1.0);
    return mix(headOn * headOn, 1.0, pow(clamp(1.0 - cosine, 0.0, 1.0), 5.0));
}

vec3 throughGlass(vec3 ray, vec3 normal) {
    bool enters = dot(ray, normal) < 0.0;
    vec3 facing = enters ? normal : -normal;
    vec3 bent = refract(ray, facing, enters ? 1.0 / refraction : refraction);
    // The angle that counts is the one in the air. A ray that cannot leave has none, and is always reflected.
    float cosine = -dot(enters ? ray : bent, facing);
    return random(seed) < fresnel(cosine, refraction) ? reflect(ray, facing) : bent;
}

vec3 radiance(vec3 origin, vec3 ray) {
    vec3 light = vec3(0), carried = vec3(1);
    bool seesLamp = true;
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        Hit hit = trace(origin, ray);
        if (hit.distance >= FAR) return light + carried * sky(ray, seesLamp);
        if (hit.material == GLOWING) return light + carried * hit.color;
        origin += hit.distance * ray;
        seesLamp = true;

        if (hit.material == GLASS) {
            ray = throughGlass(ray, hit.normal);
            carried *= hit.color;
        } else if (hit.material == METAL) {
            ray = normalize(reflect(ray, hit.normal) + 0.99 * roughness * randomDirection(seed));
            carried *= hit.color;
        } else if (random(seed) < fresnel(-dot(ray, hit.normal), 1.5)) {
            ray = reflect(ray, hit.normal);
        } else {
            // What the glaze lets through is scattered by the matte body under it.
            carried *= hit.color;
            light += carried * directLight(origin, hit.normal);
            ray = normalize(hit.normal + 0.999 * randomDirection(seed));
            seesLamp = false;
        }
    }
    return light;
}

void main() {
    seed = hash(uvec3(gl_FragCoord.xy, u_frame));
    vec2 film = 2.0 * (gl_FragCoord.xy + random2(seed) - 0.5) / u_screenResolution - 1.0;
    mat3 toWorld = transpose(mat3(u_viewMatrix));

    // Rays from all over the lens meet in the plane of focus, which passes through the front of the glass marble.
    float focus = max(-(u_viewMatrix * vec4(0, 0.8, 0, 1)).z - 0.3, 0.1);
    vec3 aim = focus * vec3(film / vec2(u_projectionMatrix[0][0], u_projectionMatrix[1][1]), -1.0);
    vec3 lens = vec3(aperture * randomInDisc(seed), 0.0);
    vec3 light = radiance(u_camera + toWorld * lens, toWorld * normalize(aim - lens));

    // Capping the rare, very bright paths trades a little of the caustics' light for far less noise.
    sum = vec4(min(light, 12.0), 1.0);
    bool isUnchanged = distance(texelFetch(memory, ivec2(0), 0), fingerprint()) < 1e-3;
    if (isUnchanged) sum += texelFetch(paths, ivec2(gl_FragCoord.xy), 0);
}

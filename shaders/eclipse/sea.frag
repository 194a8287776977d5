// The moon covers the sun, low over a calm sea.
uniform vec2 u_resolution;
uniform float u_time, u_audioLevel;

uniform vec3 tint = vec3(1.0, 0.45, 0.15); // The colour of the light
uniform float cover = 0.8; // @range(0, 1) @group(Sea) How far the moon has come
uniform float zoom = 1.0;  // @range(1, 20) @log @group(Sea)

out vec4 light;

const vec2 SUN = vec2(0.0, 0.12);
const float RADIUS = 0.13, HORIZON = -0.12;

vec3 sky(vec2 p, float blur) {
    vec2 fromSun = p - SUN;
    float rim = sdCircle(fromSun, RADIUS);
    float moon = sdCircle(fromSun - (1.0 - cover) * vec2(0.3, 0.1), RADIUS * 1.01);
    float day = below(0.3, 1.0, cover);

    float low = exp(-5.0 * (p.y - HORIZON));
    vec3 air = vec3(0.01, 0.02, 0.06) * (0.3 + 3.0 * day) + tint * low * (0.05 + 0.5 * day);
    vec3 star = cellRandom3(p * 40.0);
    float stars = below(0.0, 0.1, distance(fract(p * 40.0), 0.1 + 0.8 * star.xy)) * pow(star.z, 20.0);

    float rays = fractalNoise(normalize(fromSun + 1e-5) * 3.0 + 0.15 * u_time, 3);
    float reach = 0.035 * (1.0 + 1.2 * rays) + 0.06 * u_audioLevel;
    vec3 corona = tint * 1.6 * exp(-max(rim, 0.0) / reach) + 2.0 * exp(-120.0 * abs(rim));
    vec3 sun = (tint + 0.5) * 6.0 * below(-blur, blur, rim);

    float shade = below(-blur, blur, moon) * below(0.0, 0.15, rim);
    return mix(air + stars * (1.0 - day) + corona + sun, 0.4 * air, shade);
}

void main() {
    vec2 p = centred(gl_FragCoord.xy, u_resolution) / zoom + SUN * (1.0 - 1.0 / zoom);
    float depth = HORIZON - p.y, pixel = 1.0 / (u_resolution.y * zoom);
    if (depth < 0.0) {
        light = vec4(sky(p, pixel), 1.0);
        return;
    }
    vec2 water = vec2(p.x, 1.0) / (depth + 0.03);
    float swell = fractalNoise(water * vec2(2.0, 5.0) + vec2(0.0, u_time), 3);
    vec3 mirrored = sky(vec2(p.x + 0.1 * depth * swell, HORIZON + depth * (1.0 + 0.5 * swell)), 0.02);
    light = vec4(mirrored * mix(0.6, 0.15, sqrt(depth)), 1.0);
}

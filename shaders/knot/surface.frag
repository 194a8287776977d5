// Lights a surface with the sun, where the shadow map lets it through, and with the sky.

uniform sampler2DShadow shadow;
uniform vec3 u_camera;

uniform float softness = 0.04; // @range(0, 0.15) The width of a shadow's edge
uniform vec3 sunColor = vec3(1.0, 0.84, 0.64);

in vec3 position, normal;
in vec3 paint;
in float gloss, openness;
out vec4 color;

const int TAPS = 8;

// Each tap compares four texels. They lie on a spiral in the plane of the surface, a little above it, so that the
// surface does not shade itself.
float sunlight(vec3 n) {
    vec3 across = normalize(cross(n, vec3(0.36, 0.48, 0.8))), along = cross(n, across);
    float lit = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float angle = 2.4 * float(i), radius = softness * sqrt((float(i) + 0.5) / float(TAPS));
        vec3 point = position + 0.022 * n + radius * (cos(angle) * across + sin(angle) * along);
        lit += texture(shadow, 0.5 * seenFromSun(point) + 0.5);
    }
    return lit / float(TAPS);
}

vec3 sky(vec3 ray) { return mix(vec3(0.26, 0.26, 0.22), vec3(0.2, 0.3, 0.46), smoothstep(-0.4, 0.4, ray.y)); }

void main() {
    vec3 n = normalize(normal), toEye = normalize(u_camera - position), toSun = sunDirection();
    vec3 sun = 2.0 * sunColor * max(dot(n, toSun), 0.0) * sunlight(n);
    vec3 light = paint * (sun + sky(n) * max(openness, 0.05));

    float highlight = pow(max(dot(n, normalize(toSun + toEye)), 0.0), 120.0);
    float fresnel = 0.05 + 0.95 * pow(clamp(1.0 - dot(n, toEye), 0.0, 1.0), 4.0);
    light += gloss * (2.5 * highlight * sun + 2.0 * fresnel * sky(reflect(-toEye, n)));

    // The pond dissolves into the backdrop before its edge. Alpha says how much of it is left.
    float presence = 1.0 - smoothstep(3.8, 7.0, length(position.xz));
    color = presence * vec4(light, 1.0);
}

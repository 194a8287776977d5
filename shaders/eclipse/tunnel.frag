// A fall through the ring of the corona, which has become many rings.
uniform vec2 u_resolution;
uniform float u_beat;
uniform vec4 u_audioBands;

uniform vec3 tint = vec3(1.0, 0.45, 0.15);
uniform float travel;      // @range(0, 100) @group(Tunnel) How many rings have passed
uniform float twist = 0.1; // @range(-0.5, 0.5) @group(Tunnel) From each ring to the next
uniform int sides = 6;     // @range(3, 32) @group(Tunnel)

out vec4 light;

const int RINGS = 20;

vec2 path(float along) { return vec2(0.9 * sin(0.17 * along), 0.5 * sin(0.23 * along)); }

void main() {
    vec2 p = centred(gl_FragCoord.xy, u_resolution);
    vec3 sum = vec3(0.002, 0.003, 0.012);
    for (int i = 1; i <= RINGS; i++) {
        float ring = floor(travel) + float(i), away = ring - travel;
        vec2 q = p * away * 0.9 + path(travel) - path(ring);
        float edge = abs(sdPolygon(rotation(twist * ring) * q, sides, 1.0 + 0.25 * u_audioBands.x));

        // Each beat sends a wave of light into the distance.
        float wave = exp(-0.3 * abs(away - 16.0 * fract(u_beat))) * pulse(u_beat, 1.5);
        float width = 0.006 + away / u_resolution.y;
        float fade = below(4.0, float(RINGS), away) * smoothstep(0.0, 0.6, away);
        vec3 colour = mod(ring, 4.0) == 0.0 ? tint.bgr : tint;
        sum += colour * fade * (0.5 + 4.0 * wave) * (exp(-edge / width) + 0.07 * exp(-7.0 * edge));
    }
    light = vec4(sum, 1.0);
}

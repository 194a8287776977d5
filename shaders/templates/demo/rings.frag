// The first scene: rings that leave the centre on the beat.

uniform vec2 u_resolution;
uniform float u_beat;

uniform float zoom = 1.0; // @range(0.5, 4)
uniform vec3 tint = vec3(1.0, 0.45, 0.2);

out vec4 color;

void main() {
    vec2 p = zoom * (2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y;
    float gap = abs(fract(2.0 * length(p) - u_beat) - 0.5);
    color = vec4(tint * 0.12 / (gap + 0.08) * exp(-0.6 * length(p)), 1.0);
}

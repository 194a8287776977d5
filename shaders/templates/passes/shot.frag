// A scene. Its row in the timeline (Ctrl+T) says when it runs.

uniform vec2 u_resolution;
uniform float u_beat;

out vec4 color;

void main() {
    vec2 p = (2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y;
    float stripe = smoothstep(0.2, 0.25, abs(fract(2.0 * (p.x + p.y) - u_beat) - 0.5));
    color = vec4(mix(vec3(0.05, 0.1, 0.2), vec3(0.3, 0.8, 0.7), stripe), 1.0);
}

// A buffer. Any other pass reads it through a `uniform sampler2D` with this pass's name.

uniform vec2 u_resolution;
uniform float u_time;
uniform sampler2D history; // What this pass drew in the last frame

out vec4 color;

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    float spot = smoothstep(0.05, 0.04, distance(uv, 0.5 + 0.3 * vec2(cos(u_time), sin(u_time))));
    color = max(0.98 * texture(history, uv), vec4(spot));
}

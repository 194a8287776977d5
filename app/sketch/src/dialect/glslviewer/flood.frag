// One step of jump flooding. A texel has the position of its nearest seed in red and green, or zeros if it knows none.

uniform sampler2D u_floodSrc;
uniform int u_floodIndex, u_floodTotal;
uniform vec2 u_resolution;

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    vec2 jump = exp2(float(u_floodTotal - 1 - u_floodIndex)) / u_resolution;
    float least = 1e9;
    gl_FragColor = vec4(0.0);
    for (int tap = 0; tap < 9; tap++) {
        vec4 seed = textureLod(u_floodSrc, uv + jump * vec2(tap % 3 - 1, tap / 3 - 1), 0.0);
        if (seed.xy != vec2(0.0) && distance(seed.xy, uv) < least) {
            least = distance(seed.xy, uv);
            gl_FragColor = seed;
        }
    }
}

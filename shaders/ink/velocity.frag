// Lets the pressure push back, and stops the water at the walls.

uniform sampler2D stirred, pressure;

out vec2 velocity;

void main() {
    vec2 slope = vec2(neighbour(pressure, 1, 0).r, neighbour(pressure, 0, 1).r)
        - vec2(neighbour(pressure, -1, 0).r, neighbour(pressure, 0, -1).r);
    vec2 fromWalls = min(gl_FragCoord.xy, u_resolution - gl_FragCoord.xy);
    velocity = (neighbour(stirred, 0, 0).xy - 0.5 * slope) * smoothstep(0.5, 3.0, min(fromWalls.x, fromWalls.y));
}

// Lets the pressure push back, and stops the water at the walls.

uniform sampler2D stirred, pressure;

out vec2 velocity;

void main() {
    const ivec2 X = ivec2(1, 0), Y = ivec2(0, 1);
    vec2 slope = vec2(neighbour(pressure, X).r - neighbour(pressure, -X).r, neighbour(pressure, Y).r - neighbour(pressure, -Y).r);
    vec2 fromWalls = min(gl_FragCoord.xy, u_resolution - gl_FragCoord.xy);
    velocity = (neighbour(stirred, ivec2(0)).xy - 0.5 * slope) * smoothstep(0.5, 3.0, min(fromWalls.x, fromWalls.y));
}

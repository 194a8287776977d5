// One Jacobi iteration towards the pressure that would stop the water from piling up. It starts from the last step's.

uniform sampler2D stirred, pressure;

out float next;

void main() {
    const ivec2 X = ivec2(1, 0), Y = ivec2(0, 1);
    float outflow = neighbour(stirred, X).x - neighbour(stirred, -X).x + neighbour(stirred, Y).y - neighbour(stirred, -Y).y;
    float around = neighbour(pressure, X).r + neighbour(pressure, -X).r + neighbour(pressure, Y).r + neighbour(pressure, -Y).r;
    // The slight leak keeps old pressure from ringing on.
    next = 0.2495 * (around - 0.5 * outflow);
}

// One Jacobi iteration towards the pressure that would stop the water from piling up. It starts from the last step's.

uniform sampler2D stirred, pressure;
uniform int u_iteration;

out float next;

void main() {
    const ivec2 X = ivec2(1, 0), Y = ivec2(0, 1);
    float outflow = neighbour(stirred, X).x - neighbour(stirred, -X).x + neighbour(stirred, Y).y - neighbour(stirred, -Y).y;
    float around = neighbour(pressure, X).r + neighbour(pressure, -X).r + neighbour(pressure, Y).r + neighbour(pressure, -Y).r;
    // So few iterations do not converge, and without some damping the old pressure would ring ever louder.
    next = 0.25 * ((u_iteration == 0 ? 0.75 : 1.0) * around - 0.5 * outflow);
}

// One Jacobi iteration towards the pressure that would stop the water from piling up. It starts from the last step's.

uniform sampler2D stirred, pressure;
uniform int u_iteration;

out float next;

void main() {
    float outflow = neighbour(stirred, 1, 0).x - neighbour(stirred, -1, 0).x
        + neighbour(stirred, 0, 1).y - neighbour(stirred, 0, -1).y;
    float around = neighbour(pressure, 1, 0).r + neighbour(pressure, -1, 0).r
        + neighbour(pressure, 0, 1).r + neighbour(pressure, 0, -1).r;
    // So few iterations do not converge, and without some damping the old pressure would ring ever louder.
    next = 0.25 * ((u_iteration == 0 ? 0.75 : 1.0) * around - 0.5 * outflow);
}

// Carries the velocity along with itself, and adds the push of the brush.

uniform sampler2D velocity;

uniform float swirl = 3.5; // @range(0, 15) How much small eddies are kept alive
uniform float drag = 1.0; // @range(0, 3) How fast the water comes to rest

out vec2 stirred;

float curl(int x, int y) {
    return neighbour(velocity, x + 1, y).y - neighbour(velocity, x - 1, y).y
        - neighbour(velocity, x, y + 1).x + neighbour(velocity, x, y - 1).x;
}

void main() {
    stirred = texture(velocity, upstream(velocity)).xy * exp(-drag * timeStep());

    // Vorticity confinement gives back the spin that the coarse grid smears out. It spares faint eddies, which would
    // never die.
    vec2 inward = vec2(abs(curl(1, 0)) - abs(curl(-1, 0)), abs(curl(0, 1)) - abs(curl(0, -1)));
    stirred += swirl * timeStep() * curl(0, 0) * vec2(inward.y, -inward.x) / (length(inward) + 0.03);

    stirred = mix(stirred, 0.45 * strokeMotion() / max(u_delta, 1e-4), 0.5 * strokeCover(1.3 * brushSize));
}

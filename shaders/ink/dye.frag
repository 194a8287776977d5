// Carries three inks along with the water. Each stroke adds the next of them.

uniform sampler2D velocity, dye;

uniform float fading = 0.02; // @range(0, 1)
uniform bool rinse = false;  // @trigger

out vec3 amounts;

void main() {
    amounts = rinse ? vec3(0) : texture(dye, upstream(velocity)).rgb * exp(-fading * timeStep());
    vec3 ink = vec3(equal(ivec3(lastBrush().w) % 3, ivec3(0, 1, 2)));
    amounts = max(amounts, 2.2 * ink * strokeCover(brushSize));
}

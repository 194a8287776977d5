// Stands each instance of the cube in its place in a grid, and lifts it with a ripple.

#include "lib/color.glsl"
#include "lib/hash.glsl"
#include "vertex.glsl"

in vec3 a_position, a_normal;

uniform float swell = 0.26; // @range(0, 0.5)
uniform vec3 crestColor = vec3(0.96, 0.91, 0.82);
uniform vec3 troughColor = vec3(0.1, 0.52, 0.6);

const int SIDE = 48;
const float SPACING = 0.3, DEPTH = 1.0;

void main() {
    vec2 cell = vec2(gl_InstanceID % SIDE, gl_InstanceID / SIDE);
    vec2 place = SPACING * (cell - 0.5 * float(SIDE - 1));
    float ripple = sin(2.3 * length(place) - 0.9 * u_time - 2.4) + 0.35 * (cellRandom(cell) - 0.5);

    vec3 reach = vec3(0.46 * SPACING, 0.5 * DEPTH, 0.46 * SPACING);
    position = vec3(place.x, swell * ripple - reach.y, place.y) + reach * a_position;
    normal = a_normal;
    paint = mixOklab(srgbToLinear(troughColor), srgbToLinear(crestColor), smoothstep(-1.1, 0.7, ripple));
    gloss = 0.15;
    // Less of the sky reaches down into the gaps. This goes below zero at the foot, which is never seen.
    openness = a_position.y > 0.0 ? 0.9 + 0.1 * ripple : -1.0;
    gl_Position = projected(position);
}

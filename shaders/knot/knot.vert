// Ties the built-in torus into a trefoil: its texture coordinates say how far along and around the tube a vertex is.

#include "lib/color.glsl"
#include "lib/sdf.glsl"
#include "vertex.glsl"

in vec2 a_texcoord;

uniform float thickness = 0.25; // @range(0.05, 0.33)
uniform vec3 knotColor = vec3(0.86, 0.17, 0.09);

vec3 centreLine(float angle) {
    vec3 p = vec3((0.85 + 0.38 * cos(3.0 * angle)) * vec2(sin(2.0 * angle), cos(2.0 * angle)), 0.42 * sin(3.0 * angle));
    p.xy = rotation(0.2 * u_time) * p.xy;
    p.xz = rotation(0.35 * sin(0.3 * u_time) - 0.25) * p.xz;
    return p;
}

void main() {
    vec2 angles = 6.2831853 * a_texcoord;
    vec3 centre = centreLine(angles.x);
    vec3 along = normalize(centreLine(angles.x + 0.01) - centreLine(angles.x - 0.01));
    vec3 aside = normalize(cross(along, centre));

    normal = cos(angles.y) * aside + sin(angles.y) * cross(along, aside);
    position = centre + thickness * normal + vec3(0, 1.85, 0);
    paint = srgbToLinear(knotColor);
    gloss = 1.0;
    openness = 0.7 + 0.3 * dot(normal, normalize(centre));
    gl_Position = projected(position);
}

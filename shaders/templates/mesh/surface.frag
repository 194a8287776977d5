// Lights the surface with a lamp, the sky and a rim light.

#include "lib/color.glsl"

uniform vec3 u_camera;

uniform vec3 surfaceColor = vec3(0.2, 0.62, 0.7);
uniform float gloss = 60.0; // @range(4, 200)

in vec3 position, normal;
out vec4 color;

void main() {
    vec3 n = normalize(normal), toEye = normalize(u_camera - position), toLamp = normalize(vec3(-0.5, 0.8, 0.4));
    float diffuse = max(dot(n, toLamp), 0.0) + 0.12 + 0.08 * n.y;
    float highlight = pow(max(dot(n, normalize(toEye + toLamp)), 0.0), gloss);
    float rim = pow(1.0 - clamp(dot(n, toEye), 0.0, 1.0), 4.0);
    color = vec4(linearToSrgb(srgbToLinear(surfaceColor) * diffuse + 0.6 * highlight + 0.2 * rim), 1.0);
}

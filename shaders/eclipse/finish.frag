// The cuts and fades, and the way from light to the screen.
uniform vec2 u_resolution;
uniform sampler2D scene;

uniform float exposure = 1.0; // @range(0, 2)
uniform float flash;          // @range(0, 4) White that hides a cut

out vec4 colour;

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution, outward = uv - 0.5;
    vec2 fringe = outward * (0.003 + 0.02 * flash);
    vec3 light = vec3(texture(scene, uv - fringe).r, texture(scene, uv).g, texture(scene, uv + fringe).b);
    light = (light * (1.0 + flash) + 0.2 * flash * flash) * (1.0 - 1.2 * dot(outward, outward));
    colour = vec4(display(exposure * light, gl_FragCoord.xy), 1.0);
}

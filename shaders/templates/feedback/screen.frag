// Turns the light that the first pass has gathered into colours for the display.

uniform vec2 u_resolution;
uniform sampler2D trails;

uniform vec3 background = vec3(0.05, 0.06, 0.1);
uniform float exposure = 1.0; // @range(0, 4)

out vec4 color;

void main() {
    vec3 light = texture(trails, gl_FragCoord.xy / u_resolution).rgb;
    color = vec4(mix(background, vec3(1), 1.0 - exp(-exposure * light)), 1.0);
}

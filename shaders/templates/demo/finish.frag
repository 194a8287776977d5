// Fades and flashes whichever scene is playing.

uniform vec2 u_resolution;
uniform float u_beat;
uniform sampler2D scene;

uniform float brightness = 1.0; // @range(0, 2)
uniform float flash = 0.5; // @range(0, 2) How much brighter the image is on the beat

out vec4 color;

void main() {
    vec3 light = texture(scene, gl_FragCoord.xy / u_resolution).rgb;
    color = vec4(light * brightness * (1.0 + flash * exp(-6.0 * fract(u_beat))), 1.0);
}

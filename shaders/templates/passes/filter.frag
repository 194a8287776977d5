// A filter. `u_previous` reads the pass before this one.

uniform vec2 u_resolution;
uniform sampler2D u_previous;

uniform vec3 tint = vec3(1.0, 1.0, 1.0);

out vec4 color;

void main() {
    vec4 texel = texture(u_previous, gl_FragCoord.xy / u_resolution);
    color = vec4(tint * texel.rgb, texel.a);
}

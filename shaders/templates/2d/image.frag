// The image follows as you type, and every uniform gets a control.

uniform vec2 u_resolution;
uniform float u_time;

uniform float rings = 6.0; // @range(1, 20)
uniform vec3 tint = vec3(0.95, 0.55, 0.3);

out vec4 color;

void main() {
    vec2 p = (2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y;
    float wave = 0.5 + 0.5 * cos(3.0 * rings * length(p) - u_time);
    color = vec4(tint * wave * exp(-length(p)), 1.0);
}

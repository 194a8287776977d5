// Draws a moving light over a fading copy of this pass's last frame.

uniform vec2 u_resolution;
uniform float u_time;
uniform sampler2D trails; // A pass that reads itself gets its last frame.

uniform float radius = 0.04; // @range(0.005, 0.2)
uniform float fade = 0.02;   // @range(0, 0.2) How much of the trail is lost in a frame

out vec4 color;

void main() {
    vec2 p = (2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y;
    vec2 light = vec2(1.1 * sin(1.3 * u_time), 0.6 * sin(2.1 * u_time));
    vec3 hue = 0.6 + 0.4 * cos(u_time + vec3(0, 2, 4));

    vec3 before = texture(trails, gl_FragCoord.xy / u_resolution).rgb;
    float glow = pow(radius / max(distance(p, light), radius), 3.0);
    color = vec4(before * (1.0 - fade) + hue * glow, 1.0);
}

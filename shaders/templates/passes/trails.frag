// Lets whatever moves in the pass before this one leave a fading trail.

uniform vec2 u_resolution;
uniform float u_delta;
uniform sampler2D u_previous;
uniform sampler2D history; // What this pass drew in the last frame

uniform float halfLife = 0.3; // @range(0.01, 3) The seconds in which a trail loses half its brightness

out vec4 color;

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    color = max(texture(u_previous, uv), texture(history, uv) * exp2(-u_delta / halfLife));
}

// The piece of a stroke that the pointer has made in this step. Lengths are in heights of the image.

uniform sampler2D brush;
uniform vec2 u_resolution, u_screenResolution, u_mouse;
uniform vec3 u_buttons;
uniform float u_delta;

uniform float brushSize = 0.03; // @range(0.005, 0.1)

// A slow GPU leaves steps out, and a much longer one would tear the fluid apart.
float timeStep() { return min(u_delta, 1.0 / 20.0); }

vec2 pointer() { return u_mouse / u_screenResolution.y; }

// The last step's pointer, whether its button was down, and the number of strokes so far.
vec4 lastBrush() { return texelFetch(brush, ivec2(0), 0); }

vec2 strokeMotion() { return u_buttons.x * lastBrush().z * (pointer() - lastBrush().xy); }

// How much of the brush covers this pixel.
float strokeCover(float radius) {
    vec2 motion = strokeMotion(), offset = pointer() - gl_FragCoord.xy / u_resolution.y;
    offset -= motion * clamp(dot(offset, motion) / max(dot(motion, motion), 1e-9), 0.0, 1.0);
    return u_buttons.x * exp(-dot(offset, offset) / (radius * radius));
}

// Where the fluid at this pixel was one step ago, as a texture coordinate.
vec2 upstream(sampler2D flow) {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    return uv - timeStep() * texture(flow, uv).xy * u_resolution.y / u_resolution;
}

vec4 neighbour(sampler2D grid, int x, int y) {
    return texelFetch(grid, clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), ivec2(u_resolution) - 1), 0);
}

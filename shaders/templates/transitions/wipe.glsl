// A straight edge crosses the image.

uniform float angle; // = 0.0
uniform float softness; // = 0.05

vec4 transition(vec2 uv) {
    vec2 direction = vec2(cos(angle), sin(angle));
    vec2 size = vec2(ratio, 1.0);
    // From 0 at the corner that the edge reaches first to 1 at the opposite one.
    float along = 0.5 + dot((uv - 0.5) * size, direction) / dot(size, abs(direction));
    float width = max(softness, 1e-4), edge = progress * (1.0 + width);
    return mix(getToColor(uv), getFromColor(uv), smoothstep(edge - width, edge, along));
}

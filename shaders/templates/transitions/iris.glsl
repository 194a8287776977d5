// The next scene opens in a growing circle.

uniform vec2 centre; // = vec2(0.5, 0.5)
uniform float softness; // = 0.05

vec4 transition(vec2 uv) {
    vec2 size = vec2(ratio, 1.0);
    // From 0 at the centre to 1 at the corner that is furthest from it.
    float radius = length((uv - centre) * size) / length(max(centre, 1.0 - centre) * size);
    float width = max(softness, 1e-4), edge = progress * (1.0 + width);
    return mix(getToColor(uv), getFromColor(uv), smoothstep(edge - width, edge, radius));
}

// The next scene pushes the last one out to the left.

vec4 transition(vec2 uv) {
    vec2 moved = uv + vec2(smoothstep(0.0, 1.0, progress), 0.0);
    return moved.x < 1.0 ? getFromColor(moved) : getToColor(moved - vec2(1.0, 0.0));
}

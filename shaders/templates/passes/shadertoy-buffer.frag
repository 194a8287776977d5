// A buffer. `iChannel0` reads what it drew in the last frame. Drag from it in the Passes tab to have another pass read it.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    float spot = smoothstep(0.05, 0.04, distance(uv, 0.5 + 0.3 * vec2(cos(iTime), sin(iTime))));
    fragColor = max(0.98 * texture(iChannel0, uv), vec4(spot));
}

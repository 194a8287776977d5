// One scene fades to a colour, and the next fades in from it.

uniform vec3 colour; // = vec3(0.0, 0.0, 0.0)

vec4 transition(vec2 uv) {
    vec4 scene = progress < 0.5 ? getFromColor(uv) : getToColor(uv);
    return mix(vec4(colour, 1.0), scene, smoothstep(0.0, 0.5, abs(progress - 0.5)));
}

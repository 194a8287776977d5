// A cube map, which is drawn once for each face.

void mainCubemap(out vec4 fragColor, in vec2 fragCoord, in vec3 rayOrigin, in vec3 rayDirection) {
    fragColor = vec4(0.5 + 0.5 * rayDirection, 1.0);
}

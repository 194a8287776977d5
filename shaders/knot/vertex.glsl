// What both vertex shaders hand on.

uniform mat4 u_modelViewProjectionMatrix;
uniform float u_time;

out vec3 position, normal;
out vec3 paint;
out float gloss, openness;

vec4 projected(vec3 point) {
#ifdef FROM_SUN
    return vec4(seenFromSun(point), 1.0);
#else
    return u_modelViewProjectionMatrix * vec4(point, 1.0);
#endif
}

// Moves each vertex along its normal, and projects it.

uniform mat4 u_modelMatrix, u_viewMatrix, u_projectionMatrix;
uniform float u_time;

uniform float ripple = 0.03; // @range(0, 0.15)

in vec3 a_position, a_normal;
out vec3 position, normal;

void main() {
    normal = normalize(mat3(u_modelMatrix) * a_normal);
    position = (u_modelMatrix * vec4(a_position, 1)).xyz;
    position += ripple * sin(7.0 * position.x + 2.0 * u_time) * normal;
    gl_Position = u_projectionMatrix * u_viewMatrix * vec4(position, 1);
}

// Draws a mesh for a fragment shader that comes without a vertex shader. Its outputs are in world space.

uniform mat4 u_modelMatrix, u_modelViewProjectionMatrix, u_lightMatrix;

attribute vec4 a_position, a_color, a_tangent;
attribute vec3 a_normal;
attribute vec2 a_texcoord;

varying vec4 v_position, v_color, v_tangent, v_lightCoord;
varying vec3 v_normal;
varying vec2 v_texcoord;
varying mat3 v_tangentToWorld;

void main() {
    v_position = u_modelMatrix * a_position;
    v_color = a_color;
    v_texcoord = a_texcoord;
    // The model matrix neither rotates nor shears.
    v_normal = a_normal;
    v_tangent = a_tangent;
    v_tangentToWorld = mat3(a_tangent.xyz, cross(a_normal, a_tangent.xyz), a_normal);
    v_lightCoord = u_lightMatrix * v_position;
    gl_Position = u_modelViewProjectionMatrix * a_position;
}

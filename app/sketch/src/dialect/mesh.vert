// Draws a mesh for a fragment shader that comes without a vertex shader.

uniform mat4 u_modelViewProjectionMatrix;

attribute vec4 a_position;
attribute vec3 a_normal;
attribute vec2 a_texcoord;
attribute vec4 a_color;

varying vec4 v_position;
varying vec3 v_normal;
varying vec2 v_texcoord;
varying vec4 v_color;

void main() {
    v_position = a_position;
    v_normal = a_normal;
    v_texcoord = a_texcoord;
    v_color = a_color;
    gl_Position = u_modelViewProjectionMatrix * a_position;
}

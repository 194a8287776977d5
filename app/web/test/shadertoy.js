// Plays the buffers and the Image tab of a Shadertoy project in WebGL 2, for the tests of baked projects.
/* exported drawProject */

const HEADER = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
uniform vec3 iResolution;
uniform float iTime, iTimeDelta, iFrameRate;
uniform int iFrame;
uniform vec4 iMouse;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
out vec4 outColor;
void mainImage(out vec4, vec2);
void main() { mainImage(outColor, gl_FragCoord.xy); }
`;
const TRIANGLE = `#version 300 es
void main() { gl_Position = vec4(4 * ivec2(gl_VertexID & 1, gl_VertexID >> 1) - 1, 0, 1); }`;

function compileTab(gl, code) {
  const program = gl.createProgram();
  for (const stage of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, stage === gl.VERTEX_SHADER ? TRIANGLE : HEADER + code);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

function floatTexture(gl) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA32F, gl.canvas.width, gl.canvas.height);
  return texture;
}

function bindChannel(gl, program, { channel, sampler }, texture) {
  gl.activeTexture(gl.TEXTURE0 + channel);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
    gl.texParameteri(gl.TEXTURE_2D, name, sampler.filter === "nearest" ? gl.NEAREST : gl.LINEAR);
  }
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
    gl.texParameteri(gl.TEXTURE_2D, name, sampler.wrap === "repeat" ? gl.REPEAT : gl.CLAMP_TO_EDGE);
  }
  gl.uniform1i(gl.getUniformLocation(program, `iChannel${channel}`), channel);
}

/** Returns the last frame as the data URL of a PNG. */
function drawProject([image, ...buffers], width, height, frames) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false });
  gl.getExtension("EXT_color_buffer_float");
  gl.getExtension("OES_texture_float_linear");
  const tabs = [...buffers, image].map((tab) => ({ ...tab, program: compileTab(gl, tab.code) }));
  const latest = new Map(buffers.map((tab) => [tab.outputs[0].id, floatTexture(gl)]));
  const framebuffer = gl.createFramebuffer();
  let spare = floatTexture(gl);
  for (let frame = 0; frame < frames; frame++) {
    for (const { program, inputs, outputs, type } of tabs) {
      gl.useProgram(program);
      gl.uniform3f(gl.getUniformLocation(program, "iResolution"), width, height, 1);
      gl.uniform1f(gl.getUniformLocation(program, "iTime"), frame / 60);
      gl.uniform1i(gl.getUniformLocation(program, "iFrame"), frame);
      inputs.forEach((input) => bindChannel(gl, program, input, latest.get(input.id)));
      gl.bindFramebuffer(gl.FRAMEBUFFER, type === "buffer" ? framebuffer : null);
      if (type === "buffer") {
        gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, spare, 0);
        const former = latest.get(outputs[0].id);
        latest.set(outputs[0].id, spare);
        spare = former;
      }
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    }
  }
  return canvas.toDataURL();
}

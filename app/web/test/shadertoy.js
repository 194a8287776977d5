// Plays a Shadertoy project in WebGL 2, as a reference for the tests.
/* exported drawProject */

const HEADER = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler3D;
precision highp samplerCube;
uniform vec3 iResolution;
uniform float iTime, iTimeDelta, iFrameRate;
uniform int iFrame, cubeFace;
uniform vec4 iMouse;
out vec4 outColor;
`;
const MAIN = "\nvoid main() { mainImage(outColor, gl_FragCoord.xy); }";
// The directions are those of the table of cube map faces in the OpenGL ES specification.
const CUBE_MAIN = `
void main() {
    vec2 st = 2.0 * gl_FragCoord.xy / iResolution.xy - 1.0;
    vec3 rays[] = vec3[](vec3(1, -st.t, -st.s), vec3(-1, -st.t, st.s), vec3(st.s, 1, st.t),
                         vec3(st.s, -1, -st.t), vec3(st.s, -st.t, 1), vec3(-st.s, -st.t, -1));
    mainCubemap(outColor, gl_FragCoord.xy, vec3(0), normalize(rays[cubeFace]));
}`;
const TRIANGLE = `#version 300 es
void main() { gl_Position = vec4(4 * ivec2(gl_VertexID & 1, gl_VertexID >> 1) - 1, 0, 1); }`;
const CUBE_SIDE = 1024;

function compileTab(gl, { code, type, inputs }) {
  const samplerOf = (input) => ({ cubemap: "samplerCube", volume: "sampler3D" })[input.ctype] ?? "sampler2D";
  const samplers = inputs.map((input) => `uniform ${samplerOf(input)} iChannel${input.channel};\n`).join("");
  const fragment = HEADER + samplers + code + (type === "cubemap" ? CUBE_MAIN : MAIN);
  const program = gl.createProgram();
  for (const stage of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, stage === gl.VERTEX_SHADER ? TRIANGLE : fragment);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

function createTexture(gl, kind, fill) {
  const texture = gl.createTexture();
  gl.bindTexture(kind, texture);
  fill(kind);
  return { texture, kind };
}

function createTarget(gl, type) {
  const levels = 1 + Math.log2(CUBE_SIDE);
  return type === "cubemap"
    ? createTexture(gl, gl.TEXTURE_CUBE_MAP, (kind) => gl.texStorage2D(kind, levels, gl.RGBA16F, CUBE_SIDE, CUBE_SIDE))
    : createTexture(gl, gl.TEXTURE_2D, (kind) =>
        gl.texStorage2D(kind, 1, gl.RGBA32F, gl.canvas.width, gl.canvas.height),
      );
}

function upload(gl, { size, bytes, isSrgb }) {
  const texels = [...size, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.from(bytes)];
  return size.length === 3
    ? createTexture(gl, gl.TEXTURE_3D, (kind) => gl.texImage3D(kind, 0, gl.RGBA8, ...texels))
    : createTexture(gl, gl.TEXTURE_2D, (kind) =>
        gl.texImage2D(kind, 0, isSrgb ? gl.SRGB8_ALPHA8 : gl.RGBA8, ...texels),
      );
}

function bindChannel(gl, program, { channel, sampler }, { texture, kind }) {
  gl.activeTexture(gl.TEXTURE0 + channel);
  gl.bindTexture(kind, texture);
  const filter = sampler.filter === "nearest" ? gl.NEAREST : gl.LINEAR;
  if (sampler.filter === "mipmap") gl.generateMipmap(kind);
  gl.texParameteri(kind, gl.TEXTURE_MIN_FILTER, sampler.filter === "mipmap" ? gl.LINEAR_MIPMAP_LINEAR : filter);
  gl.texParameteri(kind, gl.TEXTURE_MAG_FILTER, filter);
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) {
    gl.texParameteri(kind, name, sampler.wrap === "repeat" ? gl.REPEAT : gl.CLAMP_TO_EDGE);
  }
  gl.uniform1i(gl.getUniformLocation(program, `iChannel${channel}`), channel);
}

/** `target` is missing for the Image tab. */
function drawTab(gl, program, target) {
  const isCube = target?.kind === gl.TEXTURE_CUBE_MAP;
  const size = isCube ? [CUBE_SIDE, CUBE_SIDE] : [gl.canvas.width, gl.canvas.height];
  gl.viewport(0, 0, ...size);
  gl.uniform3f(gl.getUniformLocation(program, "iResolution"), ...size, 1);
  gl.bindFramebuffer(gl.FRAMEBUFFER, target ? gl.createFramebuffer() : null);
  for (let face = 0; face < (isCube ? 6 : 1); face++) {
    const side = isCube ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : gl.TEXTURE_2D;
    if (target) gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, side, target.texture, 0);
    gl.uniform1i(gl.getUniformLocation(program, "cubeFace"), face);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
}

/**
 * Returns the last frame as the data URL of a PNG. The Image tab comes first, as on the site. `media` has the texels of
 * inputs by their ids, and `mouse` has `iMouse` for each frame.
 */
function drawProject({ renderpass: [image, ...others], media = {}, mouse = [] }, width, height, frames) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false });
  gl.getExtension("EXT_color_buffer_float");
  gl.getExtension("OES_texture_float_linear");
  const textures = Object.fromEntries(Object.entries(media).map(([id, texels]) => [id, upload(gl, texels)]));
  others.forEach((tab) => (textures[tab.outputs[0].id] = createTarget(gl, tab.type)));
  const tabs = [...others, image].map((tab) => {
    return { ...tab, program: compileTab(gl, tab), spare: tab === image ? null : createTarget(gl, tab.type) };
  });
  for (let frame = 0; frame < frames; frame++) {
    for (const tab of tabs) {
      const { program, inputs, outputs, spare } = tab;
      gl.useProgram(program);
      gl.uniform1f(gl.getUniformLocation(program, "iTime"), frame / 60);
      gl.uniform1i(gl.getUniformLocation(program, "iFrame"), frame);
      gl.uniform4fv(gl.getUniformLocation(program, "iMouse"), mouse[frame] ?? [0, 0, 0, 0]);
      inputs.forEach((input) => bindChannel(gl, program, input, textures[input.id]));
      drawTab(gl, program, spare);
      if (spare) [tab.spare, textures[outputs[0].id]] = [textures[outputs[0].id], spare];
    }
  }
  return canvas.toDataURL();
}

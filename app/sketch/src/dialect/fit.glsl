// Scales an image to fill the target, and crops what is left over.

uniform sampler2D picture;
uniform vec2 pictureResolution, RENDERSIZE;

void main() {
    vec2 ratio = pictureResolution / RENDERSIZE;
    vec2 texel = (gl_FragCoord.xy - 0.5 * RENDERSIZE) * min(ratio.x, ratio.y);
    gl_FragColor = texture(picture, 0.5 + texel / pictureResolution);
#ifdef SHADEPAD_CLAMPED
    gl_FragColor = mix(clamp(gl_FragColor, 0.0, 1.0), vec4(0), isnan(gl_FragColor));
#endif
#if defined(SHADEPAD_OPAQUE) && !defined(SHADEPAD_TRANSPARENT)
    gl_FragColor.a = 1.0;
#endif
}

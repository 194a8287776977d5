// One level of a convolution pyramid that fills in whatever has no alpha. The weights are those for boundary
// interpolation in Farbman, Fattal and Lischinski, "Convolution Pyramids", 2011.

uniform sampler2D u_pyramidTex0, u_pyramidTex1;
uniform bool u_pyramidUpscaling;
uniform vec2 u_resolution;

const vec3 RESAMPLING = vec3(1.0334, 0.6836, 0.1507);
const vec3 SAME_LEVEL = vec3(0.7753, 0.0312, 0.0);
const float COARSER_GAIN = 0.027;

// `kernel` has the weights at 0, 1 and 2 taps from the centre. Taps are `spacing` pixels of the output apart.
vec4 convolve(sampler2D image, vec3 kernel, float spacing) {
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < 25; tap++) {
        ivec2 offset = ivec2(tap % 5, tap / 5) - 2;
        vec2 uv = (gl_FragCoord.xy + spacing * vec2(offset)) / u_resolution;
        if (all(lessThan(abs(uv - 0.5), vec2(0.5)))) {
            sum += kernel[abs(offset.x)] * kernel[abs(offset.y)] * textureLod(image, uv, 0.0);
        }
    }
    return sum;
}

void main() {
    vec4 sum = u_pyramidUpscaling
        ? convolve(u_pyramidTex0, SAME_LEVEL, 1.0) + COARSER_GAIN * convolve(u_pyramidTex1, RESAMPLING, 2.0)
        : convolve(u_pyramidTex0, RESAMPLING, 0.5);
    gl_FragColor = sum.a == 0.0 ? sum : sum / sum.a;
}

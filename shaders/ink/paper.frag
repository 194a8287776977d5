// Shows the inks over paper. Each absorbs the light that is not of its colour.

#include "lib/noise.glsl"

uniform sampler2D dye;

uniform vec3 firstColor = vec3(0.16, 0.36, 0.58);
uniform vec3 secondColor = vec3(0.9, 0.33, 0.24);
uniform vec3 thirdColor = vec3(0.96, 0.74, 0.25);
uniform vec3 paperColor = vec3(0.96, 0.94, 0.89);

out vec4 color;

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    vec3 amounts = texture(dye, uv).rgb;
    // Pigment gathers at the edge of a wash, and in the grain of the paper.
    vec3 edge = abs(texture(dye, uv + vec2(1.0, -1.0) / vec2(textureSize(dye, 0))).rgb - amounts);
    amounts = (amounts + 0.8 * edge) * (1.0 + 0.1 * gradientNoise(260.0 * gl_FragCoord.xy / u_resolution.y));

    mat3 absorption = mat3(log(max(firstColor, 0.01)), log(max(secondColor, 0.01)), log(max(thirdColor, 0.01)));
    color = vec4(paperColor * exp(absorption * amounts) * (1.0 - 0.18 * dot(uv - 0.5, uv - 0.5)), 1.0);
}

// A Gaussian blur of the pass before this one.

uniform vec2 u_resolution;
uniform sampler2D u_previous;

uniform float radius = 0.01; // @range(0, 0.05) The standard deviation, as a fraction of the image's height

out vec4 color;

void main() {
    // The taps are half a deviation apart, and read the mipmap whose texels are as large as that.
    vec2 spacing = 0.5 * radius * u_resolution.y / u_resolution;
    float level = log2(max(spacing.y * float(textureSize(u_previous, 0).y), 1.0));

    vec4 sum = vec4(0);
    float total = 0.0;
    for (int y = -5; y <= 5; y++) {
        for (int x = -5; x <= 5; x++) {
            float weight = exp(-float(x * x + y * y) / 8.0);
            sum += weight * textureLod(u_previous, gl_FragCoord.xy / u_resolution + spacing * vec2(x, y), level);
            total += weight;
        }
    }
    color = sum / total;
}

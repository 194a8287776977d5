// The functions that twigl's geekest style may call.

#define FC gl_FragCoord

const float PI = 3.141592653589793;
const float PI2 = 2.0 * PI;

vec3 hsv(float hue, float saturation, float value) {
    vec3 pure = clamp(abs(mod(6.0 * hue + vec3(0, 4, 2), 6.0) - 3.0) - 1.0, 0.0, 1.0);
    return value * mix(vec3(1), pure, saturation);
}

mat2 rotate2D(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

mat3 rotate3D(float angle, vec3 axis) {
    vec3 n = normalize(axis);
    mat3 crossing = mat3(0, n.z, -n.y, -n.z, 0, n.x, n.y, -n.x, 0);
    return mat3(cos(angle)) + sin(angle) * crossing + (1.0 - cos(angle)) * outerProduct(n, n);
}

float fsnoise(vec2 p) { return fract(43758.5453 * sin(dot(p, vec2(12.9898, 78.233)))); }
float fsnoiseDigits(vec2 p) { return fract(437.585453 * sin(dot(p, vec2(0.129898, 0.78233)))); }

// Simplex noise in as many dimensions as `axes` has ones. It visits the corners of the simplex around p by stepping
// along one axis after another, in the order of p's offsets within its cell.
float shadepad_simplex(vec4 p, vec4 axes) {
    float n = dot(axes, axes), root = sqrt(n + 1.0), unskew = (1.0 - 1.0 / root) / n;
    vec4 skewed = p + axes * dot(p, axes) * (root - 1.0) / n;
    vec4 cell = floor(skewed), f = skewed - cell;
    // For each axis, how many others come before it. Of two that tie, the earlier one does.
    vec3 first = step(f.yzw, f.xxx), rest = step(f.zww, f.yyz);
    vec4 rank = vec4(3.0 - first.x - first.y - first.z, first);
    rank.yzw += vec3(2.0 - rest.x - rest.y, 1.0 + rest.x - rest.z, rest.y + rest.z);

    float sum = 0.0;
    for (int k = 0; k <= int(n); k++) {
        vec4 corner = cell + axes * step(rank, vec4(float(k) - 0.5));
        vec4 offset = p - corner + axes * dot(corner, axes) * unskew;
        uvec4 lattice = uvec4(ivec4(corner)) * uvec4(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du, 0x27d4eb2fu);
        uint bits = lattice.x + lattice.y + lattice.z + lattice.w + 0x632be5abu;
        bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
        bits = (bits ^ bits >> 13) * 0x297a2d39u;
        vec4 gradient = normalize(axes * (vec4(uvec4(bits) >> uvec4(26, 20, 14, 8) & 63u) - 31.5));
        float weight = max(0.5 - dot(offset, offset), 0.0);
        sum += weight * weight * weight * weight * dot(gradient, offset);
    }
    return sum;
}

float snoise2D(vec2 p) { return 99.0 * shadepad_simplex(vec4(p, 0, 0), vec4(1, 1, 0, 0)); }
float snoise3D(vec3 p) { return 107.0 * shadepad_simplex(vec4(p, 0), vec4(1, 1, 1, 0)); }
float snoise4D(vec4 p) { return 108.0 * shadepad_simplex(p, vec4(1)); }

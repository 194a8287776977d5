#version 330
// GLSL that WGSL has no direct form for.
uniform int mode;
out vec4 color;

const float WEIGHTS[3] = float[](0.25, 0.5, 0.25);

void split(float x, out float whole, inout float rest) {
    whole = floor(x);
    rest += x - whole;
}

void main() {
    vec4 let = gl_FragCoord;
    let.zw = let.yx;
    split(let.x, let.y, let.z);

    int i = 0;
    float sum = WEIGHTS[i++] + WEIGHTS[i++];
    do sum *= 0.5; while (sum > 0.1 && ++i < 8);

    switch (mode) {
        case 0: sum += 1.0;
        case 1: sum *= 2.0; break;
        default: discard;
    }
    color = vec4(inverse(mat2(let)) * let.xy, sum, let.xy == let.zw);
}

#version 400
out vec4 color;

float positive(float x) {
    if (x > 0.0) return x;
}

void main() {
    float sum;
    double precision64 = 1.0;
    color = vec4(sum, positive(gl_FragCoord.x), pow(-2.0, 0.5), 1 / 0);
}

#version 330
out vec4 color;

float wave(float x) {
    float y = sin(x)
    return y;
}

void main() {
    color = vec4(wave(1.0), (0.5 + ), 0.0, 1.0);
}

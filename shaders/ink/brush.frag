// One pixel that remembers the pointer until the next step, and counts the strokes.

out vec4 remembered;

void main() {
    bool hasEnded = lastBrush().z > u_buttons.x;
    remembered = vec4(pointer(), u_buttons.x, lastBrush().w + float(hasEnded));
}

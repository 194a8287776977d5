
// p5.js draws a rectangle whose corners are at 0 and 1, but many shaders are written for a quad from -1 to 1.
// Only one that expects the rectangle sends the origin to a corner of the image.
void main() {
    aPosition = shadepad_position;
    aPosition.xy = vec2(0);
    shadepad_main();
    bool is_rectangle = all(greaterThan(abs(gl_Position.xy), vec2(0.5 * gl_Position.w)));

    aPosition = shadepad_position;
    if (is_rectangle) aPosition.xy = 0.5 * aPosition.xy + 0.5;
    shadepad_main();
}

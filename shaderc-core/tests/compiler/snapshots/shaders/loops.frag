void main() {
    float d = gl_FragCoord.x;
    for (int i = 0; i < 4; i++) d += 0.25;  // proven finite
    while (d > 0.001) d *= 0.5;             // uses the budget
    gl_FragColor = vec4(d);
}

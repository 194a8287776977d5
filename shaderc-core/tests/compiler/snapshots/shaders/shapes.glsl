float circle(vec2 p, float radius) {
    return abs(p) - radius;
}

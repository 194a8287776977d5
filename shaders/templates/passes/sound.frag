// A sound shader, which gives the left and the right sample at a time in seconds.

vec2 mainSound(int index, float time) {
    return vec2(0.2 * sin(6.2831853 * 440.0 * time) * exp(-6.0 * fract(time)));
}

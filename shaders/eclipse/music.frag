// Sixteen bars in A minor. Each instrument is a function of the beat.
uniform float u_bpm;

// A chord to a bar, in semitones from the A above middle C.
const vec3 CHORDS[4] = vec3[](vec3(-12, -9, -5), vec3(-16, -12, -9), vec3(-14, -9, -5), vec3(-14, -10, -7));
const float ROOTS[4] = float[](-36.0, -40.0, -33.0, -38.0);

int bar(float beat) { return int(beat / 4.0) & 3; }
float seconds(float beats) { return beats * 60.0 / u_bpm; }
float during(float beat, float from, float to) { return step(from, beat) * step(beat, to); }

// A sine that bends its own phase, which adds overtones.
float tone(float note, float time, float brightness) {
    float phase = TAU * fract(440.0 * exp2(note / 12.0) * time);
    return sin(phase + brightness * sin(phase));
}

// Rises and falls within a note of this length, so that it does not click.
float gate(float time, float span, float edge) { return smoothstep(0.0, edge, time) * below(span - edge, span, time); }

vec2 pad(float beat) {
    float time = seconds(mod(beat, 4.0));
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 3; i++) {
        float note = CHORDS[bar(beat)][i];
        sum += vec2(tone(note - 0.07, time, 0.9), tone(note + 0.07, time, 0.9)) + 0.4 * tone(note + 12.0, time, 0.3);
    }
    return sum * gate(time, seconds(4.0), 0.25);
}

float bell(float beat) {
    float sixteenth = floor(4.0 * beat), time = seconds(beat - sixteenth / 4.0);
    float note = CHORDS[bar(beat)][int(sixteenth) % 3] + (int(sixteenth) % 8 < 5 ? 12.0 : 24.0);
    float brightness = 2.5 * smoothstep(0.0, 44.0, beat) * exp(-14.0 * time);
    return tone(note, time, brightness) * exp(-16.0 * time) * gate(time, seconds(0.25), 0.003) * during(beat, 4.0, 60.0);
}

float kick(float beat) {
    float time = seconds(fract(beat));
    return sin(TAU * (46.0 * time - 4.5 * exp(-32.0 * time) + 4.5)) * exp(-8.0 * time) * gate(time, seconds(1.0), 0.002);
}

float bass(float beat) {
    float time = seconds(mod(beat, 0.5));
    return tone(ROOTS[bar(beat)], time, 0.6 + 2.2 * exp(-9.0 * time)) * gate(time, seconds(0.5), 0.01);
}

vec2 mainSound(int index, float time) {
    float beat = time / seconds(1.0);
    vec2 hiss = vec2(unitFloat(hash(uint(index))), unitFloat(hash(~uint(index)))) - 0.5;
    float drums = during(beat, 16.0, 38.0) + during(beat, 40.0, 60.0);
    // The kick pushes the rest aside.
    float duck = 1.0 - 0.7 * drums * pulse(beat, 5.0);

    vec2 sum = 0.05 * duck * pad(beat);
    sum += 0.13 * (bell(beat) + vec2(0.5 * bell(max(beat - 0.75, 0.0)), 0.35 * bell(max(beat - 1.5, 0.0))));
    sum += drums * (0.45 * kick(beat) + 0.2 * duck * bass(beat) + 0.14 * hiss * pulse(beat + 0.5, 22.0));
    sum += 0.3 * hiss * during(beat, 41.0, 60.0) * pulse(0.5 * beat + 0.5, 20.0);
    // A swell up to each cut, and a crash after it.
    for (float cut = 16.0; cut < 41.0; cut += 24.0) sum += 0.25 * hiss * exp(-abs(beat - cut) * (beat < cut ? 1.2 : 2.0));
    return tanh(1.2 * sum) * smoothstep(0.0, 2.0, beat) * below(60.0, 64.0, beat);
}

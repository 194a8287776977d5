// A kick drum on every beat, and a note on every half beat.

uniform float u_bpm;
uniform float rootPitch; // @default(220) @range(55, 880) In hertz

vec2 mainSound(int index, float time) {
    float beat = time * u_bpm / 60.0, secondsPerBeat = 60.0 / u_bpm;

    float sinceKick = fract(beat) * secondsPerBeat;
    float kick = sin(280.0 * sinceKick + 25.0 * (1.0 - exp(-30.0 * sinceKick))) * exp(-10.0 * sinceKick);

    const float semitones[4] = float[](0.0, 7.0, 3.0, 10.0);
    float pitch = rootPitch * exp2(semitones[int(2.0 * beat) % 4] / 12.0);
    float sinceNote = fract(2.0 * beat) * 0.5 * secondsPerBeat;
    float note = sin(6.2831853 * pitch * sinceNote) * exp(-18.0 * sinceNote);

    return vec2(0.5 * kick + 0.2 * note);
}

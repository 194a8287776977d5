//! Modulation and cues in what `render` draws, against values that are computed here.

use std::f64::consts::TAU;

use crate::support::{Folder, shader};

fn sketch(declarations: &str, color: &str, values: &str) -> Folder {
    Folder::with(&[("a.frag", &shader(declarations, color)), ("a.frag.values.toml", &format!("format = 1\n{values}"))])
}

#[test]
fn a_value_gets_depth_times_its_source_at_any_frame_rate() {
    let values = "values.a = 0.5\ntimeline = { bpm = 90, first_beat = 0.1, tracks.b = [[0, 0], [100, 100]] }\n[modulation]\n\
        a = { source = 'sine', beats = 4, depth = 0.3 }\nb = { source = 'saw', seconds = 2, depth = -2, phase = 0.25 }\n\
        K = { source = 'square', beats = 2, depth = 0.25 }\n'v.y' = { source = 'triangle', beats = 3 }";
    let folder = sketch("uniform float a, b; uniform vec2 v;\n#define K 2.0", "a, b, K, v.x + v.y", values);
    for time in [0.2, 1.0, 2.4] {
        let beat: f64 = (time - 0.1) * 1.5;
        let saw = 2.0 * ((time / 2.0 + 0.25) - (time / 2.0 + 0.25_f64).round());
        let triangle = (TAU * beat / 3.0).sin().asin() * 4.0 / TAU;
        let expected = [
            0.5 + 0.3 * (TAU * beat / 4.0).sin(),
            beat - 2.0 * saw,
            2.0 + 0.25 * (TAU * beat / 2.0).sin().signum(),
            triangle,
        ];
        for fps in [25.0, 60.0] {
            let frames = (time * fps).round() + 1.0;
            folder.render(&format!("a.frag --fps {fps} --frames {frames}")).has(0, 0, &expected.map(|it| it as f32));
        }
    }
}

#[test]
fn audio_gives_its_level_a_band_and_onsets_with_their_release() {
    let values = "timeline.soundtrack = 'a.wav'\n[modulation]\nlevel = { source = 'level' }\n\
        low = { source = 'band', band = [20, 250], release = 2 }\nhit = { source = 'onset', band = [20, 250] }\n\
        late = { source = 'band', band = [20, 250], phase = 0.9 }";
    let folder = sketch("uniform float level, low, hit, late;", "level, low, hit, late", values);
    // A high tone throughout, and a low one from 1 to 2 s.
    let tone = |hertz: f64, time: f64| (TAU * hertz * time).sin();
    folder.write_audio("a.wav", 44_100, 4.0, |time| {
        [0.3 * tone(2000.0, time) + 0.4 * f64::from((1.0..2.0).contains(&time)) * tone(130.0, time); 2]
    });
    let at = |time: f64| folder.render(&format!("a.frag --time {time}"));
    at(0.9).has(0, 0, &[0.3, 0.0, 0.0, 0.0]);
    assert_eq!(at(1.04).at(0, 0)[2], 1.0);
    at(1.3).has(0, 0, &[0.5, 0.4, 0.0, 0.0]);
    // The analysis is a fortieth of a second behind, and a release covers 99% in its time.
    at(2.4).has(0, 0, &[0.3, 0.4 * 0.01_f32.powf(0.38 / 2.0), 0.0, 0.4]);
    assert_eq!(folder.render("a.frag --fps 25 --frames 61"), folder.render("a.frag --fps 60 --frames 145"));
}

#[test]
fn presets_and_cues_bring_their_values_and_modulation() {
    let values = "values.a = 0.1\nmodulation.b = { source = 'square', beats = 100, depth = 0.2 }\n\
        presets.up = { values = { a = 0.9, on = true }, modulation.b = { source = 'square', beats = 100, depth = 0.6 } }\n\
        presets.off.values = {}\n";
    let folder = sketch("uniform float a, b; uniform bool on;", "a, b, on, 1", values);
    folder.render("a.frag --preset up").has(0, 0, &[0.9, 0.6, 1.0]);
    folder.render("a.frag --preset off").has(0, 0, &[0.0, 0.0, 0.0]);
    folder.write(
        "a.frag.values.toml",
        format!("format = 1\n{values}timeline.cues = [[2, 'up', 4], [7, 'gone'], [8, 'off']]"),
    );
    for (time, expected) in [(0.9, [0.1, 0.2, 0.0]), (1.5, [0.3, 0.3, 0.0]), (3.9, [0.9, 0.6, 1.0]), (4.0, [0.0; 3])] {
        folder.render(&format!("a.frag --time {time}")).has(0, 0, &expected);
    }
    folder.render("a.frag --time 3.9 --set a=0.5").has(0, 0, &[0.5, 0.6]);
}

#[test]
fn a_constant_that_has_to_stay_constant_is_named() {
    let folder = sketch("#define N 2\nfloat a[N];", "a.length(), 0, 0, 1", "modulation.N.source = 'square'");
    folder.run("render a.frag -o a.png").succeeds().reports(&["`N` is not modulated", "a.frag:2"]);
}

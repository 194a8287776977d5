//! Writes a track of keyframes as a GLSL function of time.

use std::fmt::Write;

use shadepad_sketch::timeline::{Easing, Tempo, Track};

use super::literal::float;

/// The function takes seconds, as `iTime` has them, so that a step falls on the same frame however the beat would
/// round.
pub(super) fn function(name: &str, track: &Track, tempo: Tempo) -> String {
    let (keys, mut body) = (track.keyframes(), String::new());
    let time = |beat| float(tempo.seconds(beat));
    if let [first, _, ..] = keys {
        _ = writeln!(body, "    if (t < {}) return {};", time(first.beat), float(first.value));
    }
    for (index, [from, to]) in keys.array_windows().enumerate() {
        let (start, end) = (time(from.beat), time(to.beat));
        let fraction = format!("(t - {start}) / {}", float(tempo.duration_of(to.beat - from.beat)));
        let between = |fraction: String| format!("mix({}, {}, {fraction})", float(from.value), float(to.value));
        let value = match from.easing {
            Easing::Step => float(from.value),
            Easing::EaseIn | Easing::EaseOut | Easing::Spline if track.cubic(index) == [0.0; 3] => float(from.value),
            Easing::EaseIn | Easing::EaseOut | Easing::Spline => {
                let [a, b, c] = track.cubic(index).map(float);
                let u = format!("({fraction})");
                format!("{} + {u} * ({a} + {u} * ({b} + {u} * {c}))", float(from.value))
            }
            _ if from.value == to.value => float(from.value),
            Easing::Linear => between(fraction),
            Easing::Smooth => between(format!("smoothstep(0.0, 1.0, {fraction})")),
            Easing::Ramp => between(format!("{fraction} * {fraction}")),
        };
        _ = writeln!(body, "    if (t < {end}) return {value};");
    }
    let last = float(keys.last().map_or(0.0, |key| key.value));
    format!("float {name}(float t) {{\n{body}    return {last};\n}}\n")
}

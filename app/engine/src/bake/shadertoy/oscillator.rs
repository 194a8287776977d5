//! Writes a modulator as a GLSL function of time.

use shadepad_sketch::timeline::modulation::Source;
use shadepad_sketch::timeline::{Easing, Keyframe, Modulator, Tempo, Track};

use super::curve;
use super::literal::float;

/// The samples of one period of a wave that has an attack or a release, and how far its curve may lie from them.
const SAMPLES: u32 = 1024;
const TOLERANCE: f64 = 0.002;

/// The function `name`, and for a smoothed wave a second whose name ends in `Cycle`. An error is what Shadertoy lacks.
pub(super) fn function(name: &str, modulator: &Modulator, index: usize, tempo: Tempo) -> Result<String, &'static str> {
    let period = modulator.period_in_seconds(tempo);
    let at_zero = modulator.cycles(tempo, 0.0);
    let mut helper = String::new();
    let value = match modulator.source {
        Source::Level | Source::Band | Source::Onset => return Err("it follows audio"),
        Source::Noise if modulator.is_smoothed() => return Err("it is noise with an attack or a release"),
        _ if modulator.is_smoothed() => {
            let sample = |step: u32| {
                let cycles = f64::from(step) / f64::from(SAMPLES);
                let value = modulator.signal(index, tempo, (cycles - at_zero) * period, &mut |_, _| 0.0);
                Keyframe::new(cycles, value, Easing::Linear)
            };
            let mut cycle = Track::from_iter((0..=SAMPLES).map(sample));
            cycle.simplify([0.0, 1.0], TOLERANCE);
            helper = curve::function(&format!("{name}Cycle"), &cycle, Tempo { bpm: 60.0, ..Tempo::default() });
            format!("return {name}Cycle(fract(x));")
        }
        Source::Sine => "return sin(6.2831853 * fract(x));".into(),
        Source::Triangle => "return 1.0 - 4.0 * abs(fract(x + 0.25) - 0.5);".into(),
        Source::Saw => "return 2.0 * fract(x + 0.5) - 1.0;".into(),
        Source::Square => "return fract(x) < 0.5 ? 1.0 : -1.0;".into(),
        Source::Pulse => "return pow(1.0 - fract(x), 4.0);".into(),
        Source::Noise => format!(
            "uvec2 bits = uint(int(floor(x))) + {}u + uvec2(0, 1);
    bits = ((bits ^ bits >> 15) + 0x632be5abu) * 0x85ebca6bu;
    bits = ((bits ^ bits >> 15) + 0x632be5abu) * 0xc2b2ae35u;
    vec2 ends = vec2(bits >> 8) / 8388608.0 - 1.0;
    return mix(ends.x, ends.y, smoothstep(0.0, 1.0, fract(x)));",
            modulator.noise_offset(index)
        ),
    };
    // A frame on a beat must not miss it by the rounding of 32-bit floats.
    let cycles = format!("t / {} + {}", float(period), float(at_zero + 1e-5));
    Ok(format!("{helper}float {name}(float t) {{\n    float x = {cycles};\n    {value}\n}}\n"))
}

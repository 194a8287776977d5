//! Describes the controls with their keyframes and modulation, and the presets.

use serde_json::{Value, json};
use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::Error;
use shadepad_sketch::model::Style;
use shadepad_sketch::plan::{Control, Plan};
use shadepad_sketch::project::ProjectData;
use shadepad_sketch::timeline::modulation::{ALL_FREQUENCIES, AUDIO_RATE, Source};
use shadepad_sketch::timeline::{Timeline, Track};
use shaderc_core::Diagnostic;
use shaderc_core::reflect::Scalar;

/// A control with more numbers gets no widget. A script can still set it.
const MOST_NUMBERS: usize = 64;

/// `changeable` is the plan that has as many constants as uniforms as can be.
pub(super) fn describe_all(plan: &Plan, changeable: &Plan, controls: &Controls) -> Value {
    let describe = |control: &Control| {
        let is_fixed = !control.is_adjustable || changeable.control(&control.name).is_none_or(Control::is_compiled_in);
        let timeline = &*controls.timeline;
        let numbers = || 0..control.default.len();
        let tracks = numbers().map(|index| controls.track(control, index).map(track));
        let menu = if let Some(Style::Menu(entries)) = &control.hints.style { &entries[..] } else { &[] };
        json!({
            "name": control.name,
            "label": control.hints.label.as_ref().unwrap_or(&control.name),
            "help": control.hints.help,
            "scalar": scalar_name(control.ty.scalar),
            "widget": if is_fixed { None } else { widget(control) },
            "value": controls.without_keyframes(control).unwrap_or(&control.default),
            "components": control.ty.components(),
            "ranges": Vec::from_iter(numbers().take(MOST_NUMBERS).map(|index| control.reach(index))),
            "step": control.hints.step,
            "isLogarithmic": control.hints.is_logarithmic,
            "menu": menu,
            "isConstant": control.is_compiled_in(),
            "isFixed": is_fixed,
            "tracks": Vec::from_iter(tracks),
            "modulators": if is_fixed { Vec::new() } else { modulators(control, timeline) },
        })
    };
    plan.controls.values().map(describe).collect()
}

/// A preset that needs other code than the page has is left out, with a warning.
pub(super) fn presets(
    plan: &Plan,
    controls: &Controls,
    project: &ProjectData,
    warnings: &mut Vec<Diagnostic>,
) -> Value {
    let mut described = Vec::new();
    for name in project.presets.keys() {
        let Ok(preset) = project.applied_preset(name, plan) else { continue };
        let (fixed, free): (Vec<_>, Vec<_>) = plan.settings().partition(|control| control.is_compiled_in());
        if let Some(control) = fixed.iter().find(|it| !it.is_same(preset.values.get(it), controls.value(it))) {
            let message = format!("the preset `{name}` is left out, as a page cannot change `{}`", control.name);
            warnings.push(Error::new(message).at(plan.locate(control)).into_warning());
            continue;
        }
        let timeline =
            Timeline { tempo: controls.timeline.tempo, modulation: preset.modulation.clone(), ..Timeline::default() };
        let entries = free.into_iter().map(|control| {
            let (value, modulators) = (preset.values.get(control), modulators(control, &timeline));
            let is_cued = project.timeline.has_cues() && !project.timeline.has_keyframes(control);
            json!({ "name": control.name, "value": value, "modulators": modulators, "isCued": is_cued })
        });
        described.push(json!({ "name": name, "controls": Vec::from_iter(entries) }));
    }
    described.into()
}

fn widget(control: &Control) -> Option<&'static str> {
    if control.is_camera || !control.is_used || control.default.len() > MOST_NUMBERS {
        return None;
    }
    Some(match control.hints.style {
        Some(Style::Trigger) if control.default.len() == 1 => "trigger",
        Some(Style::Menu(_)) if control.default.len() == 1 => "menu",
        _ if control.is_color() => "color",
        _ if control.ty.scalar == Scalar::Bool => "checkbox",
        _ => "slider",
    })
}

fn track(track: &Track) -> Vec<[f64; 5]> {
    let keyframes = track.keyframes();
    let describe = |index: usize| {
        let [a, b, c] = if index + 1 < keyframes.len() { track.cubic(index) } else { [0.0; 3] };
        [keyframes[index].beat, keyframes[index].value, a, b, c]
    };
    (0..keyframes.len()).map(describe).collect()
}

/// Those of each number.
fn modulators(control: &Control, timeline: &Timeline) -> Vec<Vec<Value>> {
    let tempo = timeline.tempo;
    let of_number = |index| {
        let described = timeline.modulators(control, index).map(|(modulator, weight)| {
            json!({
                "source": modulator.source,
                "cycles": [modulator.period_in_seconds(tempo).recip(), modulator.cycles(tempo, 0.0)],
                "depth": modulator.depth,
                "delay": (tempo.duration_of(modulator.phase) * AUDIO_RATE).round(),
                "attack": modulator.attack,
                "release": modulator.release,
                "band": if modulator.source == Source::Level { ALL_FREQUENCIES } else { modulator.band },
                "noiseOffset": modulator.noise_offset(index),
                "weight": weight.map(track),
            })
        });
        described.collect()
    };
    (0..control.default.len()).map(of_number).collect()
}

pub(super) fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Float => "float",
        Scalar::Int => "int",
        Scalar::Uint => "uint",
        Scalar::Bool => "bool",
    }
}

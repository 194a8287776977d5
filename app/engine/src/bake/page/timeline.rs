//! Turns the scenes and the take into tables that the player only has to look up.

use serde_json::{Value, json};
use shadepad_sketch::gestures::Gestures;
use shadepad_sketch::plan::{LinkedPass, Plan};
use shadepad_sketch::timeline::{Canvases, Segment, Take, Tick, Timeline};
use wgpu::TextureSampleType;

use crate::player::{Script, Timing};

/// The stretches of time within which no scene begins or ends, each with what the pass does there.
pub(super) fn scenes(plan: &Plan, pass: &LinkedPass, timeline: &Timeline) -> Vec<Value> {
    let is_float = |name: &String| {
        let sample_type = plan.target(name).and_then(|desc| desc.format.0.sample_type(None, None));
        matches!(sample_type, Some(TextureSampleType::Float { .. }))
    };
    let can_fade = pass.desc.draw().is_some_and(|draw| draw.outputs.iter().all(is_float));
    let describe = |Segment { span: [from, _], runs, overlap, fades }| {
        json!({
            "from": from,
            "runs": runs,
            "progress": overlap.map(|(start, slope)| [start.progress - slope * from, slope]),
            "isLeaving": overlap.is_some_and(|(start, _)| start.is_leaving),
            "fades": can_fade && fades,
        })
    };
    timeline.segments(plan, pass).into_iter().map(describe).collect()
}

/// In seconds, in order.
pub(super) fn scene_ends(timeline: &Timeline) -> Vec<f64> {
    let spans = timeline.scenes.values().flat_map(|spans| spans.iter());
    let mut ends = Vec::from_iter(spans.map(|&[_, to]| timeline.tempo.seconds(to)).filter(|&end| end > 0.0));
    ends.sort_by(f64::total_cmp);
    ends.dedup();
    ends
}

/// Plays the take as `render` does, and notes each change. `step_rate` is that of a simulation.
pub(super) fn take(take: &Take, plan: &Plan, step_rate: Option<f64>) -> Value {
    let (rate, none) = (step_rate.unwrap_or(Timing::default().fps), Take::default());
    let script = Script { takes: [&none, if step_rate.is_some() { take } else { &none }], rate, origin: 0.0 };
    // The step after the end lets go of what is held.
    let end = take.span().map_or(f64::MIN, |[_, end]| end + 2.0 / rate);
    let steps = std::iter::successors(Some(script.step_after(None)), |&step| Some(script.step_after(Some(step))));
    let ticks = Vec::from_iter(steps.map(|step| step.tick).take_while(|tick| tick.time <= end));

    let (canvases, mut changes, mut latest) = (Canvases::of(take, plan), Vec::new(), None);
    for &tick in &ticks {
        let gestures = if step_rate.is_some() { take.gestures(tick) } else { take.held_gestures(tick) };
        let mut gestures = gestures.unwrap_or_default();
        if let Some(canvases) = &canvases {
            gestures = canvases.outermost(gestures);
        }
        if latest.as_ref() != Some(&gestures) {
            changes.push(describe_gestures(tick.time, latest.insert(gestures)));
        }
    }
    let is_regular = ticks.array_windows().all(|[before, tick]| *tick == Tick::regular_after(before.time, rate));
    let ticks = if is_regular { Vec::new() } else { ticks.iter().map(|tick| (tick.time, tick.delta)).collect() };
    json!({ "ticks": ticks, "gestures": changes })
}

fn describe_gestures(time: f64, Gestures { screen, pointer, keyboard }: &Gestures) -> Value {
    let keys = keyboard.texels().iter().enumerate().filter(|(_, texel)| **texel != 0).map(|(index, _)| index);
    json!({
        "time": time,
        "screen": screen,
        "hover": pointer.hover,
        "drag": pointer.drag(),
        "buttons": pointer.buttons.map(u8::from),
        "keys": Vec::from_iter(keys),
    })
}

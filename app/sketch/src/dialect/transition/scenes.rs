//! A transition in place of the cross-fade between two scenes of a manifest.

use shaderc_core::Source;

use crate::dialect::parts;
use crate::error::{Error, Result};
use crate::model::{Draw, Feed, Format, Input, Pass, Sketch, Target, Work, nested_name, transition_prefix};
use crate::request::Request;

/// The passes that go before and after a scene's own: one keeps the other scene's image, and one blends the two.
pub(crate) fn around(scene: &Pass, source: Source, sketch: &mut Sketch) -> Result<[Pass; 2]> {
    let target = scene.draw().and_then(|draw| sketch.targets.get(draw.outputs.first()?));
    let target = target.ok_or_else(|| Error::new("only a pass that draws can have a transition"))?.clone();
    let kept = nested_name(&scene.name, "<other scene>");
    sketch.add_target(Target { name: kept.clone(), format: Some(Format::RGBA32F), ..target.clone() });
    let keep = parts::copy(kept.clone(), Input::target(&target.name), &kept);

    let request = Request::new(&source.name);
    let mut own = super::read(source, &request)?;
    let name = nested_name(&scene.name, "transition");
    let prefix = transition_prefix(&scene.name);
    sketch.default_sites.extend(own.default_sites.into_iter().map(|(name, site)| (format!("{prefix}.{name}"), site)));
    sketch.warnings.append(&mut own.warnings);
    let work = Work::Draw(Draw::over(&target.name));
    let mut blend =
        Pass { name, work, control_prefix: Some(prefix), inputs: scene.inputs.clone(), ..own.passes.remove(0) };
    blend.inputs.extend([("from".into(), Input::target(kept)), ("to".into(), Input::target(target.name))]);
    blend.define("SHADEPAD_SCENES", "1");
    blend.feed([
        ("progress", Feed::Overlap(scene.name.clone())),
        ("shadepad_swapped", Feed::IsLeaving(scene.name.clone())),
    ]);
    let name = Some(scene.name.clone());
    Ok([keep, blend].map(|pass| Pass {
        part_of: name.clone(),
        transition_of: name.clone(),
        origin: scene.origin.clone(),
        ..pass
    }))
}

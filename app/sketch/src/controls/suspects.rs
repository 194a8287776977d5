//! What is the likely cause if a frame is all black, of one colour or NaN.

use shaderc_core::reflect::Scalar;

use super::Controls;
use crate::model::{Content, Feed, Generated, Stream};
use crate::plan::{Plan, base_name};

#[derive(Debug, Default, PartialEq)]
pub struct Suspects {
    /// The uniforms that are zero only because nothing has given them a value.
    pub controls: Vec<String>,
    /// The samplers that nothing is bound to.
    pub samplers: Vec<String>,
    /// Whether audio is read, and there is none.
    pub is_silent: bool,
}

impl Suspects {
    pub fn of(plan: &Plan, controls: &Controls, has_audio: bool) -> Self {
        let mut suspects = Self::default();
        for pass in plan.passes().iter().filter(|pass| pass.is_in_frame()) {
            for uniform in pass.used_uniforms() {
                let name = base_name(uniform);
                // A shader may ask only for the size of a texture that it lacks.
                let sized = pass.unbound.iter().find(|sampler| name.strip_prefix(*sampler) == Some("Resolution"));
                suspects.samplers.extend(sized.cloned());
                let control = plan.control(pass.desc.control_name(name)).filter(|control| control.is_adjustable);
                let Some(control) = control.filter(|it| {
                    it.ty.scalar != Scalar::Bool
                        && controls.tweaked(it).is_none()
                        && !controls.timeline.is_modulated(it)
                }) else {
                    continue;
                };
                let has_default =
                    uniform.initial.is_some() || control.hints.default.as_ref().is_some_and(|it| !it.is_empty());
                if !has_default && control.default.iter().all(|&number| number == 0.0) {
                    suspects.controls.push(control.name.clone());
                }
            }
            for (texture, input) in pass.textures().filter(|(texture, _)| texture.used) {
                let is_nothing = matches!(&input.content, Content::Image(image) if image.files.is_empty() && image.generated == Generated::Nothing);
                if is_nothing || pass.unbound.contains(&texture.name) {
                    suspects.samplers.push(texture.name.clone());
                }
                suspects.is_silent |= matches!(input.content, Content::Stream(Stream::Audio { file: None, .. }));
            }
            suspects.is_silent |= pass.feeds().any(Feed::uses_audio_level);
        }
        suspects.is_silent &= !has_audio;
        for names in [&mut suspects.controls, &mut suspects.samplers] {
            names.sort();
            names.dedup();
        }
        suspects
    }
}

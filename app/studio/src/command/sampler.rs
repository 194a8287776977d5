//! What a picture, a video or a sound is bound to.

use shadepad_sketch::model::Input;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::request::TextureChoice;
use shaderc_core::reflect::Texture;

/// A sampler's name, and those passes in which it reads the same thing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sampler {
    pub name: String,
    pub passes: Vec<String>,
}

impl Sampler {
    /// Its declaration and what it reads, in the first of its passes.
    pub(crate) fn find<'a>(&self, plan: &'a Plan) -> Option<(&'a Texture, &'a Input)> {
        let step = plan.passes().iter().find(|step| self.passes.contains(&step.pass.name))?;
        step.textures().find(|(texture, _)| texture.name == self.name)
    }

    /// Under which its wiring is kept.
    pub(crate) fn keys(&self) -> impl Iterator<Item = (String, String)> {
        self.passes.iter().map(|pass| (pass.clone(), self.name.clone()))
    }

    pub(crate) fn is_chosen_by(&self, choice: &TextureChoice) -> bool {
        self.is(choice.pass.as_ref(), &choice.sampler)
    }

    /// No pass stands for every pass.
    pub(crate) fn is(&self, pass: Option<&String>, name: &str) -> bool {
        name == self.name && pass.is_none_or(|pass| self.passes.contains(pass))
    }
}

//! Names the sampler that an image, a video or an audio file is bound to.

use shaderc_core::reflect::Texture;

use crate::model::Input;
use crate::plan::Plan;
use crate::request::TextureChoice;

/// A sampler uniform's name, and the passes in which it reads the same input.
#[derive(Clone, Debug, PartialEq)]
pub struct Sampler {
    pub name: String,
    pub passes: Vec<String>,
}

impl Sampler {
    /// The sampler's declaration and its input, in the first of its passes.
    pub fn find<'a>(&self, plan: &'a Plan) -> Option<(&'a Texture, &'a Input)> {
        let pass = plan.passes().iter().find(|pass| self.passes.contains(&pass.desc.name))?;
        pass.textures().find(|(texture, _)| texture.name == self.name)
    }

    /// The keys of the sampler's entries in [`ProjectData::wiring`](super::ProjectData::wiring).
    pub fn wiring_keys(&self) -> impl Iterator<Item = (String, String)> {
        self.passes.iter().map(|pass| (pass.clone(), self.name.clone()))
    }

    pub fn is_chosen_by(&self, choice: &TextureChoice) -> bool {
        self.matches(choice.pass.as_ref(), &choice.sampler)
    }

    /// Whether it reads the filter before it, and so takes no file that is chosen for every pass.
    pub fn is_chained(&self, plan: &Plan) -> bool {
        let mut own = plan.passes().iter().filter(|pass| self.passes.contains(&pass.desc.name));
        own.all(|pass| pass.desc.chained_inputs.contains(&self.name.as_str()))
    }

    /// A `pass` of `None` stands for every pass.
    pub(super) fn matches(&self, pass: Option<&String>, name: &str) -> bool {
        name == self.name && pass.is_none_or(|pass| self.passes.contains(pass))
    }
}

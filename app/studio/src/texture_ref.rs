//! Names a texture of the sketch, so that it can be looked at from one build to the next.

use shadepad_engine::player::Player;
use shadepad_engine::render::Texture;
use shadepad_sketch::plan::Plan;

/// The index of a pass, and of a texture in it.
pub(crate) type Binding = (usize, usize);

/// A texture that can be looked at.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum TextureRef {
    #[default]
    Screen,
    Target(String),
    /// What a sampler reads.
    Input(Binding),
}

impl TextureRef {
    pub(crate) fn of_target(plan: &Plan, name: &String) -> Self {
        if plan.screen.as_ref() == Some(name) { Self::Screen } else { Self::Target(name.clone()) }
    }

    pub(crate) fn resolve<'a>(&self, player: &'a Player) -> Option<&'a Texture> {
        match self {
            Self::Screen => player.plan()?.screen.as_ref().and_then(|name| player.renderer.target(name)),
            Self::Target(name) => player.renderer.target(name),
            Self::Input((pass, texture)) => player.renderer.texture(*pass, *texture),
        }
    }

    pub(crate) fn target(&self) -> Option<&String> {
        if let Self::Target(name) = self { Some(name) } else { None }
    }

    /// `None` if the plan has no such thing.
    pub(crate) fn name(&self, plan: &Plan) -> Option<String> {
        match self {
            Self::Screen => Some("Output".into()),
            Self::Target(name) => plan.target(name).map(|_| name.replace(['<', '>'], "")),
            Self::Input((pass, texture)) => Some(plan.all_passes.get(*pass)?.textures().nth(*texture)?.0.name.clone()),
        }
    }
}

impl From<Binding> for TextureRef {
    fn from(binding: Binding) -> Self {
        Self::Input(binding)
    }
}

//! The built-in inputs, and the wiring by which the user connects a sampler to one of them or to a target.

use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Serialize};

use super::input::{Content, Filter, Generated, Input, Sampling, Wrap};
use super::stream::Layout;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String", rename_all = "lowercase")]
pub enum Builtin {
    Keyboard,
    Audio,
    Webcam,
    #[serde(untagged)]
    Generated(Generated),
}

impl TryFrom<String> for Builtin {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match name.as_str() {
            "keyboard" => Ok(Self::Keyboard),
            "audio" => Ok(Self::Audio),
            "webcam" => Ok(Self::Webcam),
            _ => Generated::deserialize(name.into_deserializer())
                .map(Self::Generated)
                .map_err(|error: de::value::Error| format!("{error}, `keyboard`, `audio`, `webcam`")),
        }
    }
}

impl Builtin {
    pub fn input(self) -> Input {
        match self {
            Self::Keyboard => Input::new(Content::Keyboard { rows: 3 }),
            Self::Audio => Input::audio(Layout::Shadertoy, None),
            Self::Webcam => Input::webcam(),
            Self::Generated(Generated::Silence) => {
                Input { sampling: Sampling::new(Filter::Linear, Wrap::Clamp), ..Input::generated(Generated::Silence) }
            }
            Self::Generated(generated) => Input::generated(generated),
        }
    }
}

/// The user's choices for one sampler of one pass, which override what the sketch says.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Wiring {
    /// The name of the target to read.
    pub pass: Option<String>,
    pub builtin: Option<Builtin>,
    pub filter: Option<Filter>,
    pub mipmaps: Option<bool>,
    pub wrap: Option<Wrap>,
}

impl Wiring {
    pub fn has_source(&self) -> bool {
        self.pass.is_some() || self.builtin.is_some()
    }

    pub(crate) fn forget_source(&mut self) {
        (self.pass, self.builtin) = (None, None);
    }

    /// This wiring, with whatever it leaves unset taken from `earlier`.
    pub fn after(&self, earlier: &Self) -> Self {
        Self {
            filter: self.filter.or(earlier.filter),
            mipmaps: self.mipmaps.or(earlier.mipmaps),
            wrap: self.wrap.or(earlier.wrap),
            ..if self.has_source() { self } else { earlier }.clone()
        }
    }

    /// Applies the wiring to `input`. A source that no longer `fits` is ignored, as the code may be in mid-edit.
    pub fn apply(&self, input: &mut Input, fits: impl Fn(&Content) -> bool) {
        let source = self.pass.as_ref().map(Input::target).or(self.builtin.map(Builtin::input));
        if let Some(source) = source.filter(|source| fits(&source.content)) {
            let are_targets = matches!((&input.content, &source.content), (Content::Target(_), Content::Target(_)));
            *input = Input { sampling: if are_targets { input.sampling } else { source.sampling }, ..source };
        }
        if input.content.has_free_sampling() {
            input.sampling.adjust(self.filter, self.mipmaps, self.wrap);
        }
    }
}

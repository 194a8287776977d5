//! The built-in starting points for sketches and for passes. Their files are in `shaders/templates`.

use std::path::PathBuf;

use crate::files::{self, built_in};

/// A whole sketch to start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Template {
    /// As `shadepad new --template` takes it.
    pub name: &'static str,
    pub title: &'static str,
}

impl Template {
    pub const FILTER: Self = Self { name: "filter", title: "Image filter" };
    pub const ALL: [Self; 7] = [
        Self { name: "2d", title: "2D sketch" },
        Self { name: "ray-marcher", title: "Ray marcher with a camera" },
        Self { name: "feedback", title: "Feedback simulation" },
        Self::FILTER,
        Self { name: "particles", title: "Compute particles" },
        Self { name: "mesh", title: "Mesh" },
        Self { name: "demo", title: "Demo with scenes and music" },
    ];

    /// The built-in folder, which opens like any other sketch.
    pub fn path(self) -> PathBuf {
        built_in::templates().join(self.name)
    }

    pub fn files(self) -> Vec<(PathBuf, Vec<u8>)> {
        built_in::files_in(&self.path()).map(|(name, bytes)| (name, bytes.into())).collect()
    }

    /// The shader of the 2D sketch, which also works as a single file.
    pub fn single_shader() -> String {
        files::decode(built_in::read(&Self::ALL[0].path().join("image.frag")).unwrap_or_default())
    }
}

/// A pass to add to a sketch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassTemplate {
    Buffer,
    Filter,
    Scene,
    Compute,
    Cube,
    Sound,
    Blur,
    Bloom,
    Trails,
    ToneMapping,
}

impl PassTemplate {
    /// Passes that only have enough code to start from.
    pub const BLANKS: [Self; 6] = [Self::Buffer, Self::Filter, Self::Scene, Self::Compute, Self::Cube, Self::Sound];
    pub const EFFECTS: [Self; 4] = [Self::Blur, Self::Bloom, Self::Trails, Self::ToneMapping];

    pub fn title(self) -> &'static str {
        match self {
            Self::Buffer => "Buffer",
            Self::Filter => "Filter",
            Self::Scene => "Scene",
            Self::Compute => "Compute shader",
            Self::Cube => "Cube map",
            Self::Sound => "Sound shader",
            Self::Blur => "Blur",
            Self::Bloom => "Bloom",
            Self::Trails => "Trails",
            Self::ToneMapping => "Tone mapping",
        }
    }

    /// Whether the pass works on the final image, and so goes last. A scene follows the other scenes, and the rest go first.
    pub(super) fn is_filter(self) -> bool {
        self == Self::Filter || Self::EFFECTS.contains(&self)
    }

    pub(super) fn file_name(self) -> &'static str {
        match self {
            Self::Buffer => "buffer.frag",
            Self::Filter => "filter.frag",
            Self::Scene => "shot.frag",
            Self::Compute => "compute.comp",
            Self::Cube => "cube.frag",
            Self::Sound => "sound.frag",
            Self::Blur => "blur.frag",
            Self::Bloom => "bloom.frag",
            Self::Trails => "trails.frag",
            Self::ToneMapping => "tone-mapping.frag",
        }
    }

    /// The pass's code, and the sampler with which that reads its own last frame.
    pub fn code(self, is_among_shadertoy: bool) -> (String, Option<&'static str>) {
        match self {
            Self::Buffer if is_among_shadertoy => (pass_file("shadertoy-buffer.frag"), Some("iChannel0")),
            Self::Buffer | Self::Trails => (pass_file(self.file_name()), Some("history")),
            _ => (pass_file(self.file_name()), None),
        }
    }
}

/// A GL Transition to start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TransitionTemplate {
    pub(super) name: &'static str,
    pub title: &'static str,
}

impl TransitionTemplate {
    pub const ALL: [Self; 4] = [
        Self { name: "wipe", title: "Wipe" },
        Self { name: "iris", title: "Iris" },
        Self { name: "push", title: "Push" },
        Self { name: "dip", title: "Dip to a colour" },
    ];

    pub(super) fn code(self) -> Vec<u8> {
        let path = built_in::templates().join("transitions").join(self.name).with_extension("glsl");
        built_in::read(&path).unwrap_or_default().into()
    }
}

pub(super) fn pass_file(name: &str) -> String {
    files::decode(built_in::read(&built_in::templates().join("passes").join(name)).unwrap_or_default())
}

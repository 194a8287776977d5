//! The one model of what can be played. Every dialect is read into it, and nothing after it knows a dialect.
//!
//! A sketch is a list of passes that run in order, each frame, and write to named targets. A sampler that reads a
//! target gets its newest finished content: this frame's if its writer has run, and otherwise the last frame's.

mod annotation;
mod debug_view;
mod feed;
mod formula;
mod hints;
mod input;
pub mod manifest;
mod pass;
mod stream;
mod target;
mod tile;
mod wiring;

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::Vec3;
use serde::Deserialize;
use shaderc_core::{Diagnostic, Location};

pub use self::annotation::{Annotation, annotations};
pub use self::debug_view::DebugView;
pub use self::feed::{Feed, MediaValue, Motion};
pub use self::formula::{Formula, Operator, Scope};
pub use self::hints::{Hints, Style};
pub use self::input::{Content, Filter, Generated, Image, Input, Sampling, Wrap};
pub use self::pass::{Blend, Cull, Draw, Geometry, Mesh, Pass, Schedule, Shape, Topology, Work};
pub use self::stream::{Layout, SAMPLE_RATE, SOUND_BLOCK_SIDE, Stream};
pub use self::target::{Format, Size, Target};
pub use self::tile::Tile;
pub use self::wiring::{Builtin, Wiring};
use crate::named::Named;

#[derive(Clone, Debug, Default)]
pub struct Sketch {
    pub name: String,
    pub passes: Vec<Pass>,
    /// Storage images need not be listed: those that are missing get the size of the screen.
    pub targets: Named<Target>,
    /// The target that is shown. Without one, it is the first storage image.
    pub screen: Option<String>,
    /// The screen's alpha is shown.
    pub is_transparent: bool,
    /// What samplers read, by name, where their pass does not say.
    pub inputs: BTreeMap<String, Input>,
    /// For a storage block that ends in an array without a size, the number of its elements.
    pub buffers: BTreeMap<String, Formula>,
    /// By uniform. They take precedence over initialisers and comments.
    pub hints: BTreeMap<String, Hints>,
    pub camera: Camera,
    pub soundtrack: Option<PathBuf>,
    /// Where the keys of `buffers` and `hints`, and `screen`, were written, if a mistake in them should be told.
    pub places: BTreeMap<String, Location>,
    /// Warnings from reading it.
    pub notices: Vec<Diagnostic>,
}

impl Sketch {
    /// The name of the only target of a sketch of one pass.
    pub const SCREEN: &'static str = "<screen>";

    /// A sketch of one pass, which draws to [`Sketch::SCREEN`] if it draws.
    pub fn single(name: String, pass: Pass) -> Self {
        let screen = matches!(pass.work, Work::Draw(_)).then(|| Self::SCREEN.to_owned());
        let targets = screen.iter().map(Target::new).collect();
        Self { name, passes: vec![pass], targets, screen, ..Self::default() }
    }
}

/// Where the orbit camera starts.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    pub eye: [f32; 3],
    pub target: [f32; 3],
    /// From the bottom of the picture to its top, in degrees.
    pub fov: f32,
}

impl Camera {
    pub fn is_usable(&self) -> bool {
        let offset = Vec3::from(self.eye) - Vec3::from(self.target);
        offset.try_normalize().is_some() && self.fov > 0.0 && self.fov < 180.0
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self { eye: [0.0, 0.0, 3.0], target: [0.0; 3], fov: 45.0 }
    }
}

//! The one model of what can be played. Every dialect is read into it, and nothing after it knows a dialect.
//!
//! A sketch is a list of passes that run in order, each frame, and write to named targets. A sampler that reads a
//! target gets its newest finished content: this frame's if its writer has run, and otherwise the last frame's.

mod camera;
mod constant_values;
mod debug_view;
mod default_site;
mod dialect;
mod feed;
mod formula;
mod hints;
mod host;
mod input;
mod light;
pub mod manifest;
mod pass;
mod step_rate;
mod stream;
mod target;
mod tile;
mod wiring;

use std::collections::BTreeMap;
use std::path::PathBuf;

use indexmap::IndexMap;
use shaderc_core::{Diagnostic, Location};

pub use self::camera::{Camera, Navigation};
pub use self::constant_values::ConstantValues;
pub use self::debug_view::DebugView;
pub use self::default_site::DefaultSite;
pub use self::dialect::Dialect;
pub use self::feed::{Feed, MediaValue, Motion, SamplerValue};
pub use self::formula::{Formula, Operator, Scope};
pub(crate) use self::hints::parse_number;
pub use self::hints::{Annotation, Hints, Style, annotations};
pub use self::host::HostConventions;
pub use self::input::{Content, Filter, Generated, Image, ImagePart, Input, Sampling, Wrap};
pub use self::light::{Light, LightMatrix};
pub use self::pass::{Blend, Cull, Draw, Geometry, Mesh, Pass, Schedule, Shape, Topology, Work};
pub use self::pass::{control_prefix, is_user_defined, nested_name, transition_prefix};
pub use self::step_rate::StepRate;
pub use self::stream::{Layout, SAMPLE_RATE, SOUND_BLOCK_SIDE, Stream};
pub use self::target::{Format, Size, Target};
pub use self::tile::Tile;
pub use self::wiring::{Builtin, Wiring};

#[derive(Clone, Debug, Default)]
pub struct Sketch {
    pub name: String,
    /// Sentences on its author and licence, where those are given outside the shaders' comments.
    pub credits: Vec<String>,
    pub passes: Vec<Pass>,
    /// Storage images need not be listed: those that are missing get the size of the screen.
    pub targets: IndexMap<String, Target>,
    /// The target that is shown. Without one, it is the first storage image.
    pub screen: Option<String>,
    /// Whether the screen's alpha is shown.
    pub is_transparent: bool,
    /// What samplers read, by name, where their pass does not say.
    pub inputs: BTreeMap<String, Input>,
    /// The files that were opened along with the shader, such as images for its samplers.
    pub companions: Vec<PathBuf>,
    /// What a `sampler2D` reads, by name, if it has neither an input nor a target of its own name.
    pub fallback_inputs: BTreeMap<String, Input>,
    /// A uniform whose name is a sampler's followed by one of these suffixes is fed that value of the sampler.
    pub sampler_suffixes: &'static [(&'static str, SamplerValue)],
    /// For a storage block that ends in an array without a size, the number of its elements.
    pub buffers: BTreeMap<String, Formula>,
    /// Hints by uniform name. They take precedence over initialisers and comments.
    pub hints: BTreeMap<String, Hints>,
    /// By uniform name, the defaults that are written outside the GLSL.
    pub default_sites: BTreeMap<String, DefaultSite>,
    pub constants: ConstantValues,
    pub camera: Camera,
    pub navigation: Navigation,
    pub step_rate: StepRate,
    pub soundtrack: Option<PathBuf>,
    /// Where the keys of `buffers` and `hints`, and `screen`, were written, for those whose mistakes should be
    /// reported.
    pub places: BTreeMap<String, Location>,
    /// Warnings from reading the sketch's files.
    pub warnings: Vec<Diagnostic>,
}

impl Sketch {
    /// The name of the only target of a sketch of one pass.
    pub const SCREEN: &'static str = "<screen>";

    /// A sketch of one pass, which draws to [`Sketch::SCREEN`] if it draws.
    pub fn single(name: String, pass: Pass) -> Self {
        let mut sketch = Self { name, ..Self::default() };
        if pass.draw().is_some() {
            sketch.add_target(Target::new(Self::SCREEN));
            sketch.screen = Some(Self::SCREEN.into());
        }
        sketch.passes.push(pass);
        sketch
    }

    /// Declares a target, unless there is already one of its name.
    pub fn add_target(&mut self, target: Target) {
        self.targets.entry(target.name.clone()).or_insert(target);
    }

    /// Makes the sketch draw one tile of a larger image. Its shaders see the coordinates and resolution of the whole.
    pub fn restrict_to(&mut self, tile: Tile) {
        let [x, y] = tile.corner;
        let [width, height] = tile.whole.map(f64::from);
        let depends_on_screen = |name: &String| self.targets.get(name).is_some_and(|it| it.size.depends_on_screen());
        for pass in &mut self.passes {
            let Work::Draw(draw) = &mut pass.work else { continue };
            // A pass that a dialect has added only copies the tile.
            if !is_user_defined(&pass.name) || !draw.outputs.iter().any(depends_on_screen) {
                continue;
            }
            draw.tile = Some(tile);
            pass.options.defines.push(("gl_FragCoord".into(), format!("(gl_FragCoord + vec4({x}, {y}, 0, 0))")));
            for feed in pass.feeds.values_mut().filter(|feed| **feed == Feed::Resolution) {
                *feed = Feed::constant(&[width, height, 1.0]);
            }
        }
    }
}

//! A pass: one shader program, and the pixels, vertices or invocations that it runs for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glam::Mat4;
use serde::Deserialize;
use shaderc_core::{Location, Options, Shader, Source};

use super::feed::Feed;
use super::formula::Formula;
use super::host::HostConventions;
use super::input::Input;
use super::target::Size;
use super::tile::Tile;
use super::wiring::Wiring;
use crate::files;

/// Whether a source, pass or target is the user's. The names of those that a dialect adds are in `<` and `>`.
pub fn is_user_defined(name: &str) -> bool {
    !(name.starts_with('<') && name.ends_with('>'))
}

/// The name in a manifest's sketch of a pass or target that is called `inner` in the shader of the pass `outer`.
pub fn nested_name(outer: &str, inner: &str) -> String {
    match inner.strip_prefix('<') {
        Some(rest) => format!("<{outer}.{rest}"),
        None => format!("{outer}.{inner}"),
    }
}

/// A pass's name as the first part of a control's name, which OSC and the command line must be able to spell.
pub fn control_prefix(pass: &str) -> String {
    pass.replace(|c: char| !c.is_alphanumeric() && c != '_', "")
}

/// The same for the controls of a scene's transition.
pub fn transition_prefix(scene: &str) -> String {
    control_prefix(scene) + "_transition"
}

#[derive(Clone, Debug)]
pub struct Pass {
    /// Unique in its sketch.
    pub name: String,
    /// One shader for each stage.
    pub shaders: Vec<Shader>,
    pub options: Options,
    pub work: Work,
    pub schedule: Schedule,
    /// Inputs by sampler name. A sampler that is named neither here nor by the sketch reads the target of its own name,
    /// if there is one.
    pub inputs: BTreeMap<String, Input>,
    /// By sampler, the other sampler whose input it reads if it has none of its own.
    pub aliases: BTreeMap<String, String>,
    /// The samplers that read the pass before this one if nothing else is bound to them.
    pub filter_inputs: &'static [&'static str],
    /// The samplers that a file which is chosen for every pass does not go to, as it would cut a chain of filters.
    pub chained_inputs: &'static [&'static str],
    /// The pass scales an image for a filter that measures in pixels, and so looks right only at that image's size.
    pub feeds_pixel_filter: bool,
    /// Whether a sampler that the code reads with a level of detail gets mipmaps, unless its input says otherwise.
    pub adds_mipmaps: bool,
    pub host: HostConventions,
    /// What the user has chosen in the window, by sampler name.
    pub wiring: BTreeMap<String, Wiring>,
    /// Feeds by uniform name, without `[0]`. The uniforms that are not fed are the sketch's controls.
    pub feeds: BTreeMap<String, Feed>,
    /// By uniform name, the keyframed constant that each stands in for.
    pub constant_uniforms: BTreeMap<String, String>,
    /// If the pass shares no uniform with other passes, what goes before the names of its controls.
    pub control_prefix: Option<String>,
    /// By uniform name, the controls that have that prefix. Linking fills this in.
    pub prefixed_controls: BTreeMap<String, String>,
    /// A shader with several passes can be one pass of a manifest. All but the last of them are parts of that one.
    pub part_of: Option<String>,
    /// The pass runs only while the scene of the pass with this name overlaps another, and takes the place of their
    /// cross-fade.
    pub transition_of: Option<String>,
    pub origin: Option<Location>,
}

impl Pass {
    pub fn new(name: impl Into<String>, shaders: Vec<Shader>, work: Work) -> Self {
        Self {
            name: name.into(),
            shaders,
            options: Options::default(),
            work,
            schedule: Schedule::EachFrame(1),
            inputs: BTreeMap::new(),
            aliases: BTreeMap::new(),
            filter_inputs: &[],
            chained_inputs: &[],
            feeds_pixel_filter: false,
            adds_mipmaps: false,
            host: HostConventions::default(),
            wiring: BTreeMap::new(),
            feeds: BTreeMap::new(),
            constant_uniforms: BTreeMap::new(),
            control_prefix: None,
            prefixed_controls: BTreeMap::new(),
            part_of: None,
            transition_of: None,
            origin: None,
        }
    }

    pub fn feed<'a>(&mut self, feeds: impl IntoIterator<Item = (&'a str, Feed)>) {
        self.feeds.extend(feeds.into_iter().map(|(name, feed)| (name.to_owned(), feed)));
    }

    pub(crate) fn define(&mut self, name: &str, value: impl Into<String>) {
        self.options.defines.push((name.into(), value.into()));
    }

    /// The name of the control that gives a uniform its value.
    pub fn control_name<'a>(&'a self, uniform: &'a str) -> &'a str {
        self.constant_uniforms.get(uniform).or(self.prefixed_controls.get(uniform)).map_or(uniform, String::as_str)
    }

    /// Whether the pass stands alone, with controls of its own, as effects, filters and transitions do.
    pub fn is_effect(&self) -> bool {
        self.control_prefix.is_some()
    }

    /// The name of a uniform's control, if that has this pass's prefix. A uniform that is fed keeps its name.
    pub(crate) fn prefixed_name(&self, uniform: &str) -> Option<String> {
        let prefix = self.control_prefix.as_ref().filter(|_| !self.feeds.contains_key(uniform))?;
        Some(format!("{prefix}.{uniform}"))
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.shaders.iter().flat_map(|shader| &shader.sources)
    }

    /// Whether a source or an included file is the user's own code. One that does not lie beside the shader is taken for
    /// a library.
    pub fn owns(&self, file: &str) -> bool {
        let folder = |name: &str| files::normalised(files::folder_of(Path::new(name)));
        let mut own = self.sources().filter(|source| is_user_defined(&source.name));
        is_user_defined(file) && own.any(|source| folder(&source.name) == folder(file))
    }

    /// A sound shader takes no part in frames.
    pub fn is_in_frame(&self) -> bool {
        !matches!(self.work, Work::Sound)
    }

    pub fn draw(&self) -> Option<&Draw> {
        match &self.work {
            Work::Draw(draw) => Some(draw),
            Work::Compute(_) | Work::Sound => None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Work {
    Draw(Draw),
    /// Runs this many invocations. The default is one for each texel of the first image that it writes, or else for
    /// each element of its first buffer that is sized at run time, or else one workgroup.
    Compute(Option<Size>),
    /// A sound shader, which computes the soundtrack and takes no part in frames.
    Sound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// On the first frame, and again when its code changes.
    Once,
    /// This many times in a row.
    EachFrame(u32),
}

/// Drawing into a cube, volume or array is done once for each face or layer.
#[derive(Clone, Debug)]
pub struct Draw {
    /// The target of each colour output, by location. All have one size.
    pub outputs: Vec<String>,
    /// The target to test depth against. The first pass to use it in a frame clears it.
    pub depth: Option<String>,
    pub geometry: Geometry,
    pub instances: Formula,
    pub topology: Topology,
    pub cull: Cull,
    pub blend: Blend,
    /// What the outputs are filled with first.
    pub clear: Option<[f64; 4]>,
    /// Set if the outputs are one tile of a larger image.
    pub tile: Option<Tile>,
    /// The model matrix, in place of the one that fits a mesh file into the unit sphere.
    pub placement: Option<Mat4>,
    /// Draws only the part of a mesh file that has the material with this index.
    pub material: Option<usize>,
}

impl Draw {
    pub const BLACK: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

    /// Covers the whole of one target.
    pub fn over(target: impl Into<String>) -> Self {
        Self {
            outputs: vec![target.into()],
            depth: None,
            geometry: Geometry::Fullscreen,
            instances: Formula::Number(1.0),
            topology: Topology::default(),
            cull: Cull::default(),
            blend: Blend::default(),
            clear: None,
            tile: None,
            placement: None,
            material: None,
        }
    }

    pub fn targets(&self) -> impl Iterator<Item = &String> {
        self.outputs.iter().chain(&self.depth)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Geometry {
    /// Every pixel. The pass has no vertex shader, and its fragment inputs are given texture coordinates.
    Fullscreen,
    /// This many vertices without attributes.
    Vertices(Formula),
    Mesh(Mesh),
}

impl Geometry {
    pub const QUAD: Self = Self::Mesh(Mesh::Shape(Shape::Quad));
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Mesh {
    Shape(Shape),
    /// OBJ, glTF, PLY or STL.
    File(PathBuf),
}

/// A built-in mesh. Each spans -1 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// In the xy plane, so that it covers the screen if it is not transformed.
    Quad,
    /// In the xz plane, finely divided.
    Plane,
    Cube,
    Sphere,
    Torus,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topology {
    Points,
    Lines,
    LineStrip,
    #[default]
    Triangles,
    TriangleStrip,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cull {
    #[default]
    None,
    Back,
    Front,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Blend {
    #[default]
    None,
    Alpha,
    Premultiplied,
    Add,
}

//! `shadepad.toml` as it is written. `docs/reference/manifest.md` explains each key.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};
use shaderc_core::Source;
use shaderc_core::reflect::ViewDimension;
use toml::{Spanned, Value};

use super::{
    Blend, Builtin, Camera, Cull, Dialect, Feed, Filter, Format, Formula, Shape, Size, StepRate, Topology, Wrap,
};
use crate::error::{Error, Result};
use crate::files;
use crate::places::place;

pub const FILE_NAME: &str = "shadepad.toml";
/// The extension that is added to a sketch's name to name its values file.
pub const VALUES_EXTENSION: &str = "values.toml";
pub const FORMAT: i64 = 1;
pub const REPEAT_LIMIT: u32 = 1024;
/// The folder of a sketch in which stock media are looked for.
pub(crate) const MEDIA_FOLDER: &str = "media";

pub type Textures = BTreeMap<String, Spanned<TextureEntry>>;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    #[serde(rename = "format")]
    _format: i64,
    pub name: Option<String>,
    pub author: Option<String>,
    pub license: Option<String>,
    pub common: Option<Spanned<String>>,
    pub screen: Option<Spanned<String>>,
    pub camera: Option<Spanned<Camera>>,
    #[serde(default)]
    pub step_rate: StepRate,
    #[serde(default, rename = "pass")]
    pub passes: Vec<Spanned<PassEntry>>,
    #[serde(default)]
    pub textures: Textures,
    #[serde(default)]
    pub images: BTreeMap<String, Spanned<ImageEntry>>,
    #[serde(default)]
    pub buffers: BTreeMap<String, Spanned<Formula>>,
    #[serde(default)]
    pub values: BTreeMap<String, Spanned<Numbers>>,
    #[serde(default)]
    pub feeds: BTreeMap<String, Feed>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PassEntry {
    pub name: Option<Spanned<String>>,
    pub vertex: Option<Spanned<String>>,
    pub fragment: Option<Spanned<String>>,
    pub compute: Option<Spanned<String>>,
    pub dialect: Option<Spanned<Dialect>>,
    pub transition: Option<Spanned<String>>,
    pub size: Option<Spanned<Size>>,
    pub format: Option<Spanned<Format>>,
    pub kind: Option<Kind>,
    pub outputs: Option<Spanned<Vec<String>>>,
    #[serde(default)]
    pub once: bool,
    #[serde(default)]
    pub bypass: bool,
    #[serde(default)]
    pub standalone: bool,
    #[serde(default)]
    pub sound: bool,
    pub repeat: Option<Spanned<u32>>,
    pub vertices: Option<Formula>,
    pub shape: Option<Shape>,
    pub mesh: Option<Spanned<String>>,
    pub instances: Option<Formula>,
    #[serde(default)]
    pub topology: Topology,
    #[serde(default)]
    pub cull: Cull,
    #[serde(default)]
    pub blend: Blend,
    pub depth: Option<bool>,
    pub clear: Option<Clear>,
    #[serde(default)]
    pub defines: BTreeMap<String, Value>,
    #[serde(default)]
    pub textures: Textures,
}

impl PassEntry {
    /// The pass's `name`, or else the name of its file.
    pub fn name(&self) -> String {
        if let Some(name) = &self.name {
            return name.get_ref().clone();
        }
        self.files().next().map(|file| files::stem(file.replace('\\', "/").as_ref())).unwrap_or_default()
    }

    /// The render targets that the pass draws to.
    pub fn outputs(&self) -> Vec<String> {
        match &self.outputs {
            Some(names) => names.get_ref().clone(),
            None => Vec::from_iter(self.compute.is_none().then(|| self.name())),
        }
    }

    /// Whether the pass leaves its geometry, or its vertex shader, to its dialect, as a shader that is opened alone does.
    pub fn has_companions(&self) -> bool {
        let dialect = self.dialect.as_ref().map(Spanned::get_ref);
        let is_complete = dialect == Some(&Dialect::Glsl) && self.vertex.is_some() && self.mesh.is_some();
        dialect.is_some_and(|dialect| *dialect != Dialect::Shadertoy)
            && self.fragment.is_some()
            && (self.vertex.is_some() || self.mesh.is_some())
            && !(is_complete || self.vertices.is_some() || self.shape.is_some())
    }

    /// Whether the pass has a shape or a mesh, and neither a vertex shader nor a dialect that would bring one.
    pub fn needs_mesh_vertex_shader(&self) -> bool {
        self.vertex.is_none() && (self.shape.is_some() || self.mesh.is_some()) && !self.has_companions()
    }

    /// The pass's shader files as they are written, with the main one first.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        [&self.fragment, &self.compute, &self.vertex].into_iter().flatten().map(Spanned::get_ref)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImageEntry {
    pub size: Size,
}

/// A table, or a string that is short for `{ file = "..." }`.
#[derive(Debug, Default, Deserialize)]
#[serde(remote = "Self", default, deny_unknown_fields)]
pub struct TextureEntry {
    pub file: Option<String>,
    pub files: Vec<String>,
    pub pass: Option<String>,
    pub builtin: Option<Builtin>,
    pub stock: Option<String>,
    pub kind: Option<Kind>,
    pub filter: Option<Filter>,
    pub wrap: Option<Wrap>,
    pub mipmaps: Option<bool>,
    pub flip: Option<bool>,
    pub srgb: bool,
    pub red_only: bool,
}

impl TextureEntry {
    /// Whether it is one flat image or a video, as a filter works on.
    pub fn is_footage(&self) -> bool {
        let is_file = self.file.as_ref().map(Path::new).is_some_and(|it| files::is_image(it) || files::is_video(it));
        self.kind.is_none() && (is_file || matches!(self.builtin, Some(Builtin::Generated(_))))
    }
}

impl<'de> Deserialize<'de> for TextureEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = TextureEntry;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a file name, or a table such as { pass = \"blur\" }")
            }

            fn visit_str<E>(self, file: &str) -> Result<TextureEntry, E> {
                Ok(TextureEntry { file: Some(file.into()), ..TextureEntry::default() })
            }

            fn visit_map<M: de::MapAccess<'de>>(self, map: M) -> Result<TextureEntry, M::Error> {
                TextureEntry::deserialize(MapAccessDeserializer::new(map))
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Flat,
    Cube,
    Volume,
    Array,
}

impl From<Kind> for ViewDimension {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Flat => Self::D2,
            Kind::Cube => Self::Cube,
            Kind::Volume => Self::D3,
            Kind::Array => Self::D2Array,
        }
    }
}

/// A number, a boolean or a list of them.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Value")]
pub struct Numbers(pub Vec<f64>);

impl TryFrom<Value> for Numbers {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        Ok(Self(match value {
            Value::Integer(number) => vec![number as f64],
            Value::Float(number) => vec![number],
            Value::Boolean(flag) => vec![f64::from(flag)],
            Value::Array(items) => {
                let parts = items.into_iter().map(|item| Self::try_from(item).map(|numbers| numbers.0));
                parts.collect::<Result<Vec<_>, _>>()?.concat()
            }
            _ => return Err("expected a number, `true`, `false` or a list of numbers"),
        }))
    }
}

/// A colour, or `false` to keep what is there.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub struct Clear(pub Option<[f64; 4]>);

impl TryFrom<Value> for Clear {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        if let Value::Boolean(clear) = value {
            return Ok(Self(clear.then_some(super::Draw::BLACK)));
        }
        match Numbers::try_from(value)?.0[..] {
            [red, green, blue] => Ok(Self(Some([red, green, blue, 1.0]))),
            [red, green, blue, alpha] => Ok(Self(Some([red, green, blue, alpha]))),
            _ => Err("expected a colour of 3 or 4 numbers, or `false`"),
        }
    }
}

impl Manifest {
    pub fn parse(source: &Source) -> Result<Self> {
        parse(source, "the manifest")
    }
}

/// Reads a file in the manifest's format. Messages call it `title`.
pub fn parse<T: DeserializeOwned>(source: &Source, title: &str) -> Result<T> {
    /// Read first and alone, as a newer format may have keys that this one would call mistakes.
    #[derive(Deserialize)]
    struct Header {
        format: Option<Spanned<i64>>,
    }

    match deserialize::<Header>(source)?.format {
        Some(format) if *format.get_ref() == FORMAT => deserialize(source),
        Some(format) => {
            let message = format!("this shadepad reads format {FORMAT}, not {}", format.get_ref());
            Err(Error::new(message).at(place(source, format.span())))
        }
        None => Err(Error::new(format!("{title} has no format number"))
            .at(place(source, 0..0))
            .hint(format!("begin it with `format = {FORMAT}`"))),
    }
}

fn deserialize<T: DeserializeOwned>(source: &Source) -> Result<T> {
    toml::from_str(&source.text).map_err(|error| {
        let place = place(source, error.span().unwrap_or_default());
        let is_single_pass = place.source_line.trim_start().starts_with("[pass]");
        let error = explain(error.message()).at(place);
        if is_single_pass { error.hint("each pass begins with `[[pass]]`, in double brackets") } else { error }
    })
}

/// Turns serde's "unknown field `a`, expected one of `b`, `c`" into a short message with a suggestion. serde gives
/// its errors only as text.
fn explain(message: &str) -> Error {
    let (what, expected) = match message.split_once(", expected ") {
        Some(parts) if message.starts_with("unknown ") => parts,
        _ => return Error::new(message),
    };
    let written = what.split('`').nth(1).unwrap_or_default();
    Error::new(what.replacen("unknown field", "unknown key", 1).replacen("unknown variant", "unknown value", 1))
        .suggest(written, expected.split('`').skip(1).step_by(2))
        .hint(format!("expected {expected}"))
}

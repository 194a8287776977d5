//! The textures that passes write.

use serde::Deserialize;
use shaderc_core::Location;
use shaderc_core::reflect::ViewDimension;
use wgpu_types::TextureFormat;

use super::formula::{Formula, Scope};

/// A render target or storage image. It starts as zeros, and keeps its content from frame to frame.
#[derive(Clone, Debug)]
pub struct Target {
    pub name: String,
    pub size: Size,
    /// The default is what its writer declares: a storage image's format, or 32 bits of the output's type.
    pub format: Option<Format>,
    /// The default is the storage image's shape, or 2D.
    pub shape: Option<ViewDimension>,
    pub origin: Option<Location>,
}

impl Target {
    /// As the name of an input's target: whichever image the passes before the reader have drawn last.
    pub(crate) const PREVIOUS: &'static str = "<previous>";

    /// A target as large as the screen.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), size: Size::relative(1.0), format: None, shape: None, origin: None }
    }

    /// The depth buffer that goes with this target.
    pub fn depth(&self) -> Self {
        Self { name: Self::depth_name(&self.name), format: Some(Format::DEPTH), ..self.clone() }
    }

    pub(crate) fn depth_name(target: &str) -> String {
        format!("{target}_depth")
    }
}

/// Width, height, and depth or layers.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Size(pub [Formula; 3]);

impl Size {
    pub fn flat(width: Formula, height: Formula) -> Self {
        Self([width, height, Formula::Number(1.0)])
    }

    pub fn fixed(width: u32, height: u32) -> Self {
        Self::flat(Formula::Number(width.into()), Formula::Number(height.into()))
    }

    /// A fraction of the screen's width and height.
    pub fn relative(fraction: f64) -> Self {
        Self::flat(Formula::Width.times(Formula::Number(fraction)), Formula::Height.times(Formula::Number(fraction)))
    }

    /// Whether this size changes with the size of the screen.
    pub fn depends_on_screen(&self) -> bool {
        struct Square(u32);
        impl Scope for Square {
            fn screen(&self) -> [u32; 2] {
                [self.0; 2]
            }
            fn control(&self, _: &str) -> f64 {
                1.0
            }
        }
        self.value(&Square(1)) != self.value(&Square(1 << 20))
    }

    /// The size in texels, which is at least 1 along each axis.
    pub fn value(&self, scope: &dyn Scope) -> [u32; 3] {
        self.0.each_ref().map(|formula| formula.count(scope).max(1))
    }
}

impl TryFrom<toml::Value> for Size {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let positive = |value: toml::Value| match Formula::try_from(value)? {
            Formula::Number(number) if number <= 0.0 => Err("a size must be above 0".to_owned()),
            formula => Ok(formula),
        };
        let wrong = || "expected a fraction of the window such as 0.5, or pixels such as [512, 256]".to_owned();
        match value {
            toml::Value::Array(extents) if (1..=3).contains(&extents.len()) => {
                let mut size = Self::fixed(1, 1);
                for (slot, extent) in size.0.iter_mut().zip(extents) {
                    *slot = positive(extent)?;
                }
                Ok(size)
            }
            toml::Value::Integer(_) | toml::Value::Float(_) => match positive(value)? {
                Formula::Number(fraction) if fraction <= 16.0 => Ok(Self::relative(fraction)),
                _ => Err(wrong()),
            },
            _ => Err(wrong()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Format(pub TextureFormat);

/// GLSL's name, WebGPU's name, and the format.
const FORMATS: &[(&str, &str, TextureFormat)] = &[
    ("rgba8", "rgba8unorm", TextureFormat::Rgba8Unorm),
    ("rgba16f", "rgba16float", TextureFormat::Rgba16Float),
    ("rgba32f", "rgba32float", TextureFormat::Rgba32Float),
    ("rg8", "rg8unorm", TextureFormat::Rg8Unorm),
    ("rg16f", "rg16float", TextureFormat::Rg16Float),
    ("rg32f", "rg32float", TextureFormat::Rg32Float),
    ("r8", "r8unorm", TextureFormat::R8Unorm),
    ("r16f", "r16float", TextureFormat::R16Float),
    ("r32f", "r32float", TextureFormat::R32Float),
    ("rgba16", "rgba16unorm", TextureFormat::Rgba16Unorm),
    ("rg16", "rg16unorm", TextureFormat::Rg16Unorm),
    ("r16", "r16unorm", TextureFormat::R16Unorm),
    ("rgba8_snorm", "rgba8snorm", TextureFormat::Rgba8Snorm),
    ("rgb10_a2", "rgb10a2unorm", TextureFormat::Rgb10a2Unorm),
    ("r11f_g11f_b10f", "rg11b10ufloat", TextureFormat::Rg11b10Ufloat),
    ("rgba8i", "rgba8sint", TextureFormat::Rgba8Sint),
    ("rgba16i", "rgba16sint", TextureFormat::Rgba16Sint),
    ("rgba32i", "rgba32sint", TextureFormat::Rgba32Sint),
    ("rg32i", "rg32sint", TextureFormat::Rg32Sint),
    ("r32i", "r32sint", TextureFormat::R32Sint),
    ("rgba8ui", "rgba8uint", TextureFormat::Rgba8Uint),
    ("rgba16ui", "rgba16uint", TextureFormat::Rgba16Uint),
    ("rgba32ui", "rgba32uint", TextureFormat::Rgba32Uint),
    ("rg32ui", "rg32uint", TextureFormat::Rg32Uint),
    ("r32ui", "r32uint", TextureFormat::R32Uint),
];

impl Format {
    pub(crate) const RGBA8: Self = Self(TextureFormat::Rgba8Unorm);
    pub(crate) const RGBA16F: Self = Self(TextureFormat::Rgba16Float);
    pub const RGBA32F: Self = Self(TextureFormat::Rgba32Float);
    pub const DEPTH: Self = Self(TextureFormat::Depth32Float);

    /// By GLSL's name for it or WebGPU's.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        FORMATS.iter().find(|(glsl, webgpu, _)| [*glsl, *webgpu].contains(&name.as_str())).map(|entry| Self(entry.2))
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        FORMATS.iter().map(|entry| entry.0)
    }

    pub fn name(self) -> &'static str {
        FORMATS.iter().find(|entry| entry.2 == self.0).map_or("depth", |entry| entry.0)
    }

    pub fn webgpu_name(self) -> &'static str {
        FORMATS.iter().find(|entry| entry.2 == self.0).map_or("depth32float", |entry| entry.1)
    }
}

impl TryFrom<String> for Format {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::named(&name).ok_or_else(|| {
            let known: Vec<String> = Self::names().map(|name| format!("`{name}`")).collect();
            format!("unknown format `{name}`, expected one of {}", known.join(", "))
        })
    }
}

//! The values that the player can supply to a uniform.

use serde::{Deserialize, Serialize};

use super::formula::Formula;
use super::light::{Light, LightMatrix};

/// What a uniform is fed. A uniform with fewer components takes the first ones; integers are truncated.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Feed {
    /// The time in seconds.
    Time,
    /// Seconds since the last frame.
    Delta,
    /// Like `Delta`, but 0 in the first frame.
    #[serde(skip_deserializing)]
    DeltaAfterFirst,
    /// The frame's number, from 0.
    Frame,
    /// The frame's number, from 1.
    FrameCount,
    FrameRate,
    /// Beats since time 0.
    Beat,
    /// Beats per minute.
    Tempo,
    /// The audio level. A sine wave at full scale gives 1.
    Level,
    /// The audio levels of the bass, the low and high mids and the treble.
    Bands,
    /// Year, month from 0, day from 1, seconds since local midnight.
    Date,
    /// Like `Date`, with the month from 1.
    CalendarDate,
    /// The pass's width, height and depth.
    Resolution,
    /// One over the pass's width and height.
    #[serde(skip_deserializing)]
    TexelSize,
    /// The screen's width and height.
    ScreenResolution,
    /// Physical pixels per logical pixel.
    PixelDensity,
    /// Where the pointer hovers, in pixels of the screen from its bottom left.
    Pointer,
    /// The pointer's position from 0 to 1. It is zero until the pointer has been seen.
    PointerShare,
    /// Like `PointerShare`, but in the centre until the pointer has been seen.
    PointerShareCentred,
    /// Where the pointer was last dragged to; then where that drag began, with x negative once it has ended and y
    /// negative after its first frame.
    Drag,
    /// 1 for each of the left, right and middle buttons that is held.
    Buttons,
    /// Which of this frame's runs of the pass this is, from 0.
    Iteration,
    /// The cube face, slice or layer that is being drawn.
    Layer,
    /// The camera's position.
    Eye,
    /// The point that the camera looks at.
    CameraTarget,
    /// From the eye to the target.
    CameraDistance,
    /// The width and height of what the camera sees at that distance.
    #[serde(skip_deserializing)]
    ViewSize,
    NearClip,
    FarClip,
    /// See [`Camera::rays`](super::Camera::rays).
    CameraRays,
    /// Brings the pass's mesh file to the origin and to a radius of 1.
    Model,
    View,
    Projection,
    InverseView,
    InverseProjection,
    ModelView,
    ModelViewProjection,
    /// A `mat3` that takes normals to view space.
    NormalMatrix,
    #[serde(skip_deserializing)]
    Light(Light, LightMatrix),
    /// Nine colours: the spherical harmonics of the light from the cube map that the pass's input of this name has.
    #[serde(skip_deserializing)]
    Harmonics(String),
    /// How far the scene of the pass with this name has overlapped another, from 0 to 1.
    #[serde(skip_deserializing)]
    Overlap(String),
    /// 1 if that scene is the one that ends.
    #[serde(skip_deserializing)]
    IsLeaving(String),
    /// The width, height and depth of what the sampler with this name reads; zeros if it reads nothing.
    TextureSize(String),
    /// Something about the video or audio that the sampler with this name reads; 0 if it reads neither.
    #[serde(skip_deserializing)]
    Media(String, MediaValue),
    /// 1 if the sampler with this name reads anything.
    #[serde(skip_deserializing)]
    IsBound(String),
    /// One formula for each component.
    Formulas(Vec<Formula>),
    /// The values of several feeds in a row, for an array.
    List(Vec<Feed>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MediaValue {
    /// The playback position in seconds.
    Time,
    Duration,
    FrameRate,
    CurrentFrame,
    TotalFrames,
}

/// What a uniform that is named after a sampler is fed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SamplerValue {
    Size,
    /// Fed only if the sampler reads video or audio. Beside any other sampler, the uniform is likely meant as a
    /// control.
    Media(MediaValue),
}

/// When something may differ from one frame to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Motion {
    #[default]
    Never,
    /// When the pointer or a key has moved.
    WithInput,
    Always,
}

impl Feed {
    /// Whether the feed, or any of a list, is one that is wanted.
    pub fn has(&self, is_wanted: fn(&Self) -> bool) -> bool {
        if let Self::List(feeds) = self { feeds.iter().any(|feed| feed.has(is_wanted)) } else { is_wanted(self) }
    }

    /// Whether the feed is the pointer's position, with or without a button.
    pub fn is_hover(&self) -> bool {
        matches!(self, Self::Pointer | Self::PointerShare | Self::PointerShareCentred)
    }

    /// Whether the feed, or any of a list, tells something of what the sampler with this name reads.
    pub fn is_about(&self, sampler: &str) -> bool {
        match self {
            Self::TextureSize(name) | Self::IsBound(name) | Self::Media(name, _) => name == sampler,
            Self::List(feeds) => feeds.iter().any(|feed| feed.is_about(sampler)),
            _ => false,
        }
    }

    pub fn uses_audio_level(&self) -> bool {
        self.has(|feed| matches!(feed, Self::Level | Self::Bands))
    }

    pub fn uses_date(&self) -> bool {
        self.has(|feed| matches!(feed, Self::Date | Self::CalendarDate))
    }

    pub fn uses_camera(&self) -> bool {
        self.has(|feed| {
            matches!(feed, Self::Eye | Self::CameraTarget | Self::CameraDistance | Self::NearClip | Self::FarClip)
                || matches!(feed, Self::View | Self::InverseView | Self::Projection | Self::InverseProjection)
                || matches!(
                    feed,
                    Self::ViewSize
                        | Self::CameraRays
                        | Self::ModelView
                        | Self::ModelViewProjection
                        | Self::NormalMatrix
                )
        })
    }

    /// When the feed's value changes, leaving aside resizes and edits, which redraw even a paused frame.
    pub fn motion(&self) -> Motion {
        match self {
            Self::Time | Self::Delta | Self::Frame | Self::FrameCount | Self::FrameRate | Self::Beat => Motion::Always,
            Self::Level | Self::Bands | Self::Date | Self::CalendarDate => Motion::Always,
            Self::DeltaAfterFirst | Self::Media(_, MediaValue::Time | MediaValue::CurrentFrame) => Motion::Always,
            Self::Media(..) | Self::IsBound(_) => Motion::Never,
            Self::Pointer | Self::PointerShare | Self::PointerShareCentred => Motion::WithInput,
            Self::Drag | Self::Buttons | Self::PixelDensity => Motion::WithInput,
            Self::Tempo | Self::Resolution | Self::ScreenResolution | Self::Iteration | Self::Layer => Motion::Never,
            Self::Eye | Self::Model | Self::View | Self::Projection | Self::ModelViewProjection => Motion::Never,
            Self::CameraTarget | Self::CameraRays | Self::CameraDistance => Motion::Never,
            Self::NearClip | Self::FarClip | Self::InverseView | Self::InverseProjection | Self::ModelView => {
                Motion::Never
            }
            Self::NormalMatrix | Self::TextureSize(_) | Self::Formulas(_) => Motion::Never,
            Self::TexelSize | Self::ViewSize | Self::Light(..) | Self::Harmonics(_) => Motion::Never,
            Self::Overlap(_) | Self::IsLeaving(_) => Motion::Always,
            Self::List(feeds) => feeds.iter().map(Self::motion).max().unwrap_or_default(),
        }
    }

    /// The GLSL type with which a uniform for this feed is normally declared.
    pub(crate) fn usual_type(&self) -> Option<&'static str> {
        Some(match self {
            Self::Time | Self::Delta | Self::FrameRate | Self::Beat | Self::Tempo | Self::Level => "float",
            Self::PixelDensity | Self::DeltaAfterFirst | Self::Media(..) => "float",
            Self::CameraDistance | Self::NearClip | Self::FarClip => "float",
            Self::IsBound(_) => "int",
            Self::Frame | Self::FrameCount | Self::Iteration | Self::Layer => "int",
            Self::Resolution | Self::ScreenResolution | Self::TextureSize(_) => "vec2",
            Self::Pointer | Self::PointerShare | Self::PointerShareCentred => "vec2",
            Self::Buttons | Self::Eye | Self::CameraTarget => "vec3",
            Self::Bands | Self::Date | Self::CalendarDate | Self::Drag => "vec4",
            Self::NormalMatrix | Self::CameraRays => "mat3",
            Self::Model | Self::View | Self::Projection | Self::ModelViewProjection => "mat4",
            Self::InverseView | Self::InverseProjection | Self::ModelView => "mat4",
            Self::Light(..) => "mat4",
            Self::ViewSize | Self::TexelSize => "vec2",
            Self::Overlap(_) => "float",
            Self::Formulas(_) | Self::List(_) | Self::Harmonics(_) | Self::IsLeaving(_) => return None,
        })
    }

    /// The identity matrix with `side` columns.
    pub(crate) fn identity(side: u32) -> Self {
        Self::Formulas((0..side * side).map(|index| Formula::Number((index / side == index % side).into())).collect())
    }

    pub fn constant(values: &[f64]) -> Self {
        Self::Formulas(values.iter().copied().map(Formula::Number).collect())
    }
}

//! The GLSL expression that replaces each uniform: a literal, a curve, or a function of Shadertoy's own uniforms.

use std::collections::BTreeMap;

use shadepad_sketch::controls::Controls;
use shadepad_sketch::dialect::shadertoy::{self, CHANNELS};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::{Feed, MediaValue};
use shadepad_sketch::plan::{Control, LinkedPass};
use shaderc_core::flatten::Slot;
use shaderc_core::reflect::{Scalar, ValueType};

use super::functions::Functions;
use super::literal::{float, literal};
use super::subject::Subject;

/// What the uniforms of one draw depend on, besides the site's own.
#[derive(Default)]
pub(super) struct Invocation {
    /// An `ivec2` for the size of the target, unless that is the screen's.
    pub size: Option<String>,
    pub iteration: u32,
    /// By sampler.
    pub textures: BTreeMap<String, TextureSource>,
    /// For a sound shader, an `int` for its block of samples.
    pub sound_block: Option<String>,
    /// The channel from which the audio level is taken.
    pub audio_channel: Option<usize>,
}

pub(super) enum TextureSource {
    Channel(usize),
    /// `size` is an `ivec2`.
    Emulated {
        size: String,
    },
}

pub(super) struct Uniforms<'a> {
    subject: Subject<'a>,
    pass: &'a LinkedPass,
    invocation: Invocation,
    functions: &'a mut Functions,
}

impl<'a> Uniforms<'a> {
    pub(super) fn new(
        subject: Subject<'a>,
        pass: &'a LinkedPass,
        invocation: Invocation,
        functions: &'a mut Functions,
    ) -> Self {
        Self { subject, pass, invocation, functions }
    }

    /// A vector whose `x` and `y` are the size of the target.
    pub(super) fn resolution(&self) -> String {
        self.invocation.size.as_ref().map_or("iResolution".into(), |size| format!("vec2({size})"))
    }

    /// The channel of a sampler. One that is named after a channel has that, even if it is not used.
    fn channel(&self, sampler: &str) -> Option<usize> {
        match self.invocation.textures.get(sampler) {
            Some(TextureSource::Channel(index)) => Some(*index),
            Some(TextureSource::Emulated { .. }) => None,
            None => CHANNELS.iter().position(|name| *name == sampler),
        }
    }

    /// Whether the site's uniform for a feed has the value that the draw needs.
    fn is_as_on_the_site(&self, feed: &Feed) -> bool {
        match feed {
            Feed::Time | Feed::Frame => self.invocation.sound_block.is_none(),
            Feed::Resolution => self.invocation.size.is_none(),
            Feed::TextureSize(sampler) | Feed::Media(sampler, _) => {
                self.channel(sampler).is_some_and(|index| CHANNELS[index] == sampler)
            }
            Feed::List(feeds) => feeds.iter().all(|feed| self.is_as_on_the_site(feed)),
            _ => true,
        }
    }

    /// The uniforms that are exactly one of the site's.
    pub(super) fn stand_ins(&self) -> impl Iterator<Item = (String, String)> {
        let free = self
            .subject
            .plan
            .controls
            .values()
            .filter(|control| self.subject.controls.values.tweaked(control).is_none());
        free.filter_map(|control| {
            let feed = self.pass.desc.feeds.get(&control.name).filter(|feed| self.is_as_on_the_site(feed))?;
            let (name, _) = shadertoy::feeds().into_iter().find(|(_, theirs)| theirs == feed)?;
            let length = control.default.len() / control.ty.components();
            let array = if length > 1 { format!("[{length}]") } else { String::new() };
            let is_alike = shadertoy::uniform_type(name)? == format!("{}{array}", control.ty);
            is_alike.then(|| (control.name.clone(), name.into()))
        })
    }

    pub(super) fn value(&mut self, slot: &Slot) -> Result<String> {
        let (plan, pass) = (self.subject.plan, self.pass);
        let control = plan.control(pass.desc.control_name(&slot.name));
        let control = control.ok_or_else(|| Error::new(format!("nothing is known of `{}`", slot.name)))?;
        let first = slot.element as usize * slot.ty.components();
        let indices = first..first + slot.ty.components();
        let parts = match (pass.desc.feeds.get(&slot.name), self.subject.controls.values.tweaked(control)) {
            (Some(feed), None) => {
                let fed = self.feed(feed).ok_or_else(|| self.unsupported_uniform(slot))?;
                let convert = |part: &String| match slot.ty.scalar {
                    Scalar::Float => part.clone(),
                    scalar => format!("{}({part})", ValueType { scalar, columns: 1, rows: 1 }),
                };
                indices.map(|index| fed.get(index).map_or(literal(slot.ty.scalar, 0.0), convert)).collect()
            }
            _ => Vec::from_iter(indices.map(|index| self.number(control, index))),
        };
        Ok(assemble(slot.ty, &parts))
    }

    fn unsupported_uniform(&self, Slot { name, ty, .. }: &Slot) -> Error {
        let uniform = self.pass.program.reflection.uniforms.iter().find(|uniform| uniform.name == *name);
        Error::new(format!("Shadertoy has nothing that `{name}` could be made from"))
            .at(uniform.and_then(|uniform| self.pass.place(&uniform.declaration)))
            .hint(format!(
                "replace it in the code, or give it a fixed value with `--set {name}={}`",
                vec!["0"; ty.components()].join(",")
            ))
    }

    fn number(&mut self, control: &Control, index: usize) -> String {
        self.functions.number(self.subject, control, index)
    }

    /// A `float` expression for each component of a feed. Shadertoy knows the pointer only while a button is held.
    pub(super) fn feed(&mut self, feed: &Feed) -> Option<Vec<String>> {
        let (tempo, size) = (self.subject.controls.timeline.tempo, self.resolution());
        let parts: &[&str] = match feed {
            Feed::Frame if let Some(block) = &self.invocation.sound_block => &[&format!("float({block})")],
            Feed::Time if self.invocation.sound_block.is_some() => &["0.0"],
            Feed::Time => &["iTime"],
            Feed::Delta => &["iTimeDelta"],
            Feed::DeltaAfterFirst => &["iFrame == 0 ? 0.0 : iTimeDelta"],
            Feed::Frame => &["float(iFrame)"],
            Feed::FrameCount => &["float(iFrame + 1)"],
            Feed::FrameRate => &["iFrameRate"],
            Feed::Beat if tempo.first_beat == 0.0 => &[&format!("iTime * {}", float(tempo.beats_in(1.0)))],
            Feed::Beat => &[&format!("(iTime - {}) * {}", float(tempo.first_beat), float(tempo.beats_in(1.0)))],
            Feed::Tempo => &[&float(tempo.bpm)],
            Feed::Date => &["iDate.x", "iDate.y", "iDate.z", "iDate.w"],
            Feed::CalendarDate => &["iDate.x", "iDate.y + 1.0", "iDate.z", "iDate.w"],
            Feed::Resolution => &[&format!("{size}.x"), &format!("{size}.y"), "1.0"],
            Feed::ScreenResolution => &["iResolution.x", "iResolution.y"],
            Feed::PixelDensity => &["1.0"],
            Feed::Pointer => &["iMouse.x", "iMouse.y"],
            Feed::PointerShare => &["iMouse.x / iResolution.x", "iMouse.y / iResolution.y"],
            Feed::PointerShareCentred => &[
                "iMouse == vec4(0.0) ? 0.5 : iMouse.x / iResolution.x",
                "iMouse == vec4(0.0) ? 0.5 : iMouse.y / iResolution.y",
            ],
            Feed::Drag => &["iMouse.x", "iMouse.y", "iMouse.z", "iMouse.w"],
            Feed::Buttons => &["float(iMouse.z > 0.0)"],
            Feed::Iteration => &[&float(self.invocation.iteration.into())],
            Feed::Layer => &["0.0"],
            Feed::TexelSize => &[&format!("1.0 / {size}.x"), &format!("1.0 / {size}.y")],
            Feed::Eye | Feed::CameraTarget | Feed::View | Feed::ViewSize | Feed::CameraRays => {
                return self.camera(feed);
            }
            Feed::Light(..) | Feed::Harmonics(_) | Feed::Overlap(_) | Feed::IsLeaving(_) => return None,
            Feed::TextureSize(sampler)
                if let Some(TextureSource::Emulated { size }) = self.invocation.textures.get(sampler) =>
            {
                &[&format!("float({size}.x)"), &format!("float({size}.y)"), "1.0"]
            }
            Feed::TextureSize(sampler) => {
                let channel = self.channel(sampler)?;
                return Some(["x", "y", "z"].map(|axis| format!("iChannelResolution[{channel}].{axis}")).into());
            }
            Feed::Media(sampler, MediaValue::Time) => match self.channel(sampler) {
                Some(channel) => &[&format!("iChannelTime[{channel}]")],
                None => &["0.0"],
            },
            Feed::IsBound(sampler) => &[&format!("sign({})", self.feed(&Feed::TextureSize(sampler.clone()))?[0])],
            Feed::Formulas(formulas) => {
                return Some(formulas.iter().map(|formula| self.functions.formula(self.subject, formula)).collect());
            }
            Feed::List(feeds) => {
                return Some(Option::<Vec<_>>::from_iter(feeds.iter().map(|it| self.feed(it)))?.concat());
            }
            Feed::Level if self.invocation.sound_block.is_some() => &["0.0"],
            Feed::Level => &[&self.functions.audio_level(CHANNELS[self.invocation.audio_channel?])],
            // The site's spectrum ends at -30 dB, which most music exceeds.
            Feed::Bands | Feed::Media(..) => return None,
            Feed::Model | Feed::Projection | Feed::ModelViewProjection | Feed::NormalMatrix => return None,
            Feed::InverseView | Feed::InverseProjection | Feed::ModelView => return None,
            Feed::CameraDistance | Feed::NearClip | Feed::FarClip => return None,
        };
        Some(parts.iter().map(|&part| part.into()).collect())
    }

    /// A camera without keyframes gives plain numbers.
    fn camera(&mut self, feed: &Feed) -> Option<Vec<String>> {
        let (plan, Controls { timeline, .. }) = (self.subject.plan, self.subject.controls);
        let [eye, target, fov] = plan.camera_controls();
        let controls = [eye?, target?, fov?];
        let moves = controls.iter().any(|it| timeline.is_modulated(it) || self.subject.controls.follows_keyframes(it));
        let (camera, size) = (self.subject.controls.camera(plan), self.resolution());
        let numbers = |numbers: &[f32]| Some(numbers.iter().map(|&number| float(number.into())).collect());
        let mut parts =
            |control: &Control| Vec::from_iter((0..control.default.len()).map(|it| self.number(control, it)));
        let [eye, target, fov] = match feed {
            Feed::Eye => return Some(parts(controls[0])),
            Feed::CameraTarget => return Some(parts(controls[1])),
            Feed::ViewSize => {
                let [eye, target, fov] = controls.map(|control| parts(control).join(", "));
                let moving = format!("(2.0 * distance(vec3({eye}), vec3({target})) * tan(radians({fov}) / 2.0))");
                let height = if moves { moving } else { float(camera.view_height().into()) };
                return Some(vec![format!("{height} * {size}.x / {size}.y"), height]);
            }
            Feed::View if !moves => return numbers(&camera.view().to_cols_array()),
            _ if !moves => return numbers(&camera.rays().to_cols_array()),
            _ => controls.map(|control| parts(control).join(", ")),
        };
        Some(match feed {
            Feed::View => cells(&self.functions.camera_view(&eye, &target), [4, 4]),
            _ => cells(&self.functions.camera_rays(&eye, &target, &fov), [3, 3]),
        })
    }
}

/// The components of a matrix, column by column.
fn cells(matrix: &str, [columns, rows]: [u8; 2]) -> Vec<String> {
    (0..columns).flat_map(|column| (0..rows).map(move |row| format!("{matrix}[{column}][{row}]"))).collect()
}

/// The shortest expression that has these components.
pub(super) fn assemble(ty: ValueType, parts: &[String]) -> String {
    let is_whole = |matrix: &&str| parts == cells(matrix, [ty.columns, ty.rows]);
    match parts {
        [only] => only.clone(),
        [first, ..] if let Some(matrix) = first.strip_suffix("[0][0]").filter(is_whole) => matrix.into(),
        _ => format!("{ty}({})", parts.join(", ")),
    }
}

/// Whether a pass that draws needs the audio level, which has been given no fixed value.
pub(super) fn reads_level(Subject { plan, controls, .. }: Subject, pass: &LinkedPass) -> bool {
    let is_level = |name: &String| {
        let is_fixed =
            plan.control(pass.desc.control_name(name)).is_some_and(|it| controls.values.tweaked(it).is_some());
        pass.desc.feeds.get(name) == Some(&Feed::Level) && !is_fixed
    };
    pass.is_in_frame() && pass.program.reflection.uniforms.iter().any(|uniform| uniform.used && is_level(&uniform.name))
}

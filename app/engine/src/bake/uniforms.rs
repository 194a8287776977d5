//! The GLSL expression that replaces each uniform: a literal, a curve, or a function of Shadertoy's own uniforms.

use shadepad_sketch::controls::Controls;
use shadepad_sketch::dialect::shadertoy;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::{Feed, Formula, MediaValue, Operator};
use shadepad_sketch::plan::{Control, Plan, Step};
use shadepad_sketch::timeline::track_name;
use shaderc_core::flatten::Slot;
use shaderc_core::reflect::{Scalar, ValueType};

use super::channels::Channels;
use super::literal::{float, literal};
use super::{curve, oscillator};

/// Rounds as the timeline does. GLSL's `round` may take a half either way.
const NEAREST: (&str, &str) = ("nearest", "float nearest(float x) { return trunc(x + 0.5 * sign(x)); }\n");

/// The directions right, up and backwards, as the camera has them.
const CAMERA_BASIS: (&str, &str) = (
    "cameraBasis",
    "mat3 cameraBasis(vec3 eye, vec3 target) {
    vec3 back = normalize(eye - target), right = normalize(cross(vec3(0, 1, 0), back));
    return mat3(right, cross(back, right), back);
}
",
);

pub(super) struct Uniforms<'a> {
    plan: &'a Plan,
    step: &'a Step,
    controls: &'a Controls,
    channels: &'a Channels<'a>,
    /// The name and the text of each function that the expressions so far call.
    functions: Vec<(String, String)>,
}

impl<'a> Uniforms<'a> {
    pub(super) fn new(plan: &'a Plan, step: &'a Step, controls: &'a Controls, channels: &'a Channels<'a>) -> Self {
        Self { plan, step, controls, channels, functions: Vec::new() }
    }

    /// The names of all functions that [`Self::functions`] may come to define.
    pub(super) fn function_names(&self) -> impl Iterator<Item = String> {
        let moving = self.plan.numbers().filter(|&number| self.moves(number));
        moving.flat_map(|(control, index)| {
            let name = self.curve_name(control, index);
            let layers = 0..self.controls.timeline.modulators(control, index).count();
            let parts = layers.flat_map(|layer| ["", "Cycle", "Weight"].map(|part| format!("{name}Wave{layer}{part}")));
            Vec::from_iter(parts.chain([name.clone(), NEAREST.0.into(), CAMERA_BASIS.0.into()]))
        })
    }

    fn moves(&self, (control, index): (&Control, usize)) -> bool {
        let timeline = &self.controls.timeline;
        timeline.track(control, index).is_some() || timeline.modulators(control, index).next().is_some()
    }

    pub(super) fn functions(&self) -> String {
        Vec::from_iter(self.functions.iter().map(|(_, text)| text.as_str())).join("\n")
    }

    /// The uniforms that are exactly one of the site's.
    pub(super) fn stand_ins(&self) -> impl Iterator<Item = (String, String)> {
        let free = self.plan.controls.values().filter(|control| self.controls.values.tweaked(control).is_none());
        free.filter_map(|control| {
            let feed = self.step.pass.feeds.get(&control.name)?;
            let (name, _) = shadertoy::feeds().into_iter().find(|(_, theirs)| theirs == feed)?;
            let length = control.default.len() / control.ty.components();
            let array = if length > 1 { format!("[{length}]") } else { String::new() };
            let is_alike = shadertoy::uniform_type(name)? == format!("{}{array}", control.ty);
            is_alike.then(|| (control.name.clone(), name.into()))
        })
    }

    pub(super) fn value(&mut self, slot: &Slot) -> Result<String> {
        let (plan, step) = (self.plan, self.step);
        let control = plan.control(step.pass.control_name(&slot.name));
        let control = control.ok_or_else(|| Error::new(format!("nothing is known of `{}`", slot.name)))?;
        let first = slot.element as usize * slot.ty.components();
        let indices = first..first + slot.ty.components();
        let parts = match (step.pass.feeds.get(&slot.name), self.controls.values.tweaked(control)) {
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
        Ok(if let [only] = &parts[..] { only.clone() } else { format!("{}({})", slot.ty, parts.join(", ")) })
    }

    fn unsupported_uniform(&self, Slot { name, ty, .. }: &Slot) -> Error {
        let uniform = self.step.program.reflection.uniforms.iter().find(|uniform| uniform.name == *name);
        Error::new(format!("Shadertoy has nothing that `{name}` could be made from"))
            .at(uniform.and_then(|uniform| self.step.place(&uniform.declaration)))
            .hint(format!("`--set {name}={}` gives it a fixed value", vec!["0"; ty.components()].join(",")))
    }

    fn number(&mut self, control: &Control, index: usize) -> String {
        let Controls { timeline, values, overridden, .. } = self.controls;
        let scalar = control.ty.scalar;
        let follows_keyframes = control.is_adjustable && !overridden.contains(&control.name);
        let track = timeline.track(control, index).filter(|_| follows_keyframes);
        let base = values.get(control).get(index).copied().unwrap_or(0.0);
        if track.is_none() && timeline.modulators(control, index).next().is_none() {
            return literal(scalar, base);
        }
        let (name, comment) = (self.curve_name(control, index), format!("// {}\n", track_name(control, index)));
        let mut terms = vec![float(base)];
        if let Some(track) = track {
            self.define(&name, format!("{comment}{}", curve::function(&name, track, timeline.tempo)));
            terms = vec![format!("{name}(iTime)")];
        }
        for (layer, (modulator, weight)) in timeline.modulators(control, index).enumerate() {
            let name = format!("{name}Wave{layer}");
            let Ok(mut text) = oscillator::function(&name, modulator, index, timeline.tempo) else { continue };
            let mut term = format!("{} * {name}(iTime)", float(modulator.depth));
            if let Some(weight) = weight {
                text += &curve::function(&format!("{name}Weight"), weight, timeline.tempo);
                term += &format!(" * {name}Weight(iTime)");
            }
            self.define(&name, format!("{comment}{text}"));
            terms.push(term);
        }
        let sum = terms.join(" + ");
        match scalar {
            Scalar::Float if terms.len() == 1 => sum,
            Scalar::Float => format!("({sum})"),
            Scalar::Bool if terms.len() > 1 => format!("({sum} >= 0.5)"),
            _ => {
                self.define(NEAREST.0, NEAREST.1.into());
                format!("{}(nearest({sum}))", ValueType { scalar, columns: 1, rows: 1 })
            }
        }
    }

    fn curve_name(&self, control: &Control, index: usize) -> String {
        let is_it = |(other, at): (&Control, usize)| other.name == control.name && at == index;
        let moving = self.plan.numbers().filter(|&number| self.moves(number));
        format!("curve{}", moving.take_while(|&number| !is_it(number)).count())
    }

    fn define(&mut self, name: &str, text: String) {
        if self.functions.iter().all(|(defined, _)| defined != name) {
            self.functions.push((name.into(), text));
        }
    }

    /// A `float` expression for each component of a feed. Shadertoy knows the pointer only while a button is held.
    pub(super) fn feed(&mut self, feed: &Feed) -> Option<Vec<String>> {
        let tempo = self.controls.timeline.tempo;
        let parts: &[&str] = match feed {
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
            Feed::Resolution => &["iResolution.x", "iResolution.y", "1.0"],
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
            Feed::Iteration | Feed::Layer => &["0.0"],
            Feed::TexelSize => &["1.0 / iResolution.x", "1.0 / iResolution.y"],
            Feed::Eye | Feed::CameraTarget | Feed::View | Feed::ViewSize | Feed::CameraRays => {
                return self.camera(feed);
            }
            Feed::Light(..) | Feed::Harmonics(_) | Feed::Overlap(_) | Feed::IsLeaving(_) => return None,
            Feed::TextureSize(sampler) => {
                let channel = self.channels.index(sampler)?;
                return Some(["x", "y", "z"].map(|axis| format!("iChannelResolution[{channel}].{axis}")).into());
            }
            Feed::Media(sampler, MediaValue::Time) => match self.channels.index(sampler) {
                Some(channel) => &[&format!("iChannelTime[{channel}]")],
                None => &["0.0"],
            },
            Feed::IsBound(sampler) => &[&format!("sign(iChannelResolution[{}].x)", self.channels.index(sampler)?)],
            Feed::Formulas(formulas) => return Some(formulas.iter().map(|formula| self.formula(formula)).collect()),
            Feed::List(feeds) => {
                return Some(Option::<Vec<_>>::from_iter(feeds.iter().map(|it| self.feed(it)))?.concat());
            }
            Feed::Level | Feed::Bands | Feed::Media(..) => return None,
            Feed::Model | Feed::Projection | Feed::ModelViewProjection | Feed::NormalMatrix => return None,
            Feed::InverseView | Feed::InverseProjection | Feed::ModelView => return None,
            Feed::CameraDistance | Feed::NearClip | Feed::FarClip => return None,
        };
        Some(parts.iter().map(|&part| part.into()).collect())
    }

    /// A camera without keyframes gives plain numbers.
    fn camera(&mut self, feed: &Feed) -> Option<Vec<String>> {
        let (plan, Controls { timeline, overridden, .. }) = (self.plan, self.controls);
        let [eye, target, fov] = plan.camera_controls();
        let controls = [eye?, target?, fov?];
        let moves = controls
            .iter()
            .any(|it| timeline.is_modulated(it) || timeline.has_keyframes(it) && !overridden.contains(&it.name));
        let camera = self.controls.camera(plan);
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
                return Some(vec![format!("{height} * iResolution.x / iResolution.y"), height]);
            }
            Feed::View if !moves => return numbers(&camera.view().to_cols_array()),
            _ if !moves => return numbers(&camera.rays().to_cols_array()),
            _ => controls.map(|control| parts(control).join(", ")),
        };
        self.define(CAMERA_BASIS.0, CAMERA_BASIS.1.into());
        let basis = format!("{}(vec3({eye}), vec3({target}))", CAMERA_BASIS.0);
        let view = |(column, row): (usize, usize)| match (column, row) {
            (3, 3) => "1.0".into(),
            (_, 3) => "0.0".into(),
            (3, _) => format!("-dot({basis}[{row}], vec3({eye}))"),
            _ => format!("{basis}[{row}][{column}]"),
        };
        let rays = |(column, row): (usize, usize)| match column {
            2 => format!("-{basis}[2][{row}]"),
            _ => format!("{basis}[{column}][{row}] * tan(radians({fov}) / 2.0)"),
        };
        let cells = |side: usize| (0..side * side).map(move |index| (index / side, index % side));
        Some(if *feed == Feed::View { cells(4).map(view).collect() } else { cells(3).map(rays).collect() })
    }

    fn formula(&mut self, formula: &Formula) -> String {
        let (operator, operands) = match formula {
            Formula::Number(number) => return float(*number),
            Formula::Width => return "iResolution.x".into(),
            Formula::Height => return "iResolution.y".into(),
            Formula::Control(name) => {
                let value = self.plan.control(name).map(|control| self.number(control, 0));
                return format!("float({})", value.unwrap_or_else(|| "0".into()));
            }
            Formula::Apply(operator, operands) => {
                (operator, Vec::from_iter(operands.iter().map(|it| self.formula(it))))
            }
        };
        match operator {
            Operator::Add => format!("({})", operands.join(" + ")),
            Operator::Subtract => format!("({})", operands.join(" - ")),
            Operator::Multiply => format!("({})", operands.join(" * ")),
            Operator::Divide => format!("({})", operands.join(" / ")),
            function => format!("{}({})", function.function_name().unwrap_or_default(), operands.join(", ")),
        }
    }
}

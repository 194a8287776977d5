//! The GLSL expressions for controls and formulas, and the functions that they call.

use shadepad_sketch::controls::Controls;
use shadepad_sketch::model::{Formula, Operator, Size};
use shadepad_sketch::plan::Control;
use shadepad_sketch::timeline::track_name;
use shaderc_core::reflect::{Scalar, ValueType};

use super::literal::{float, literal};
use super::subject::Subject;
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

const CAMERA_RAYS: (&str, &str) = (
    "cameraRays",
    "mat3 cameraRays(vec3 eye, vec3 target, float fov) {
    mat3 basis = cameraBasis(eye, target);
    float spread = tan(radians(fov) / 2.0);
    return mat3(spread * basis[0], spread * basis[1], -basis[2]);
}
",
);

const CAMERA_VIEW: (&str, &str) = (
    "cameraView",
    "mat4 cameraView(vec3 eye, vec3 target) {
    mat3 rotation = transpose(cameraBasis(eye, target));
    mat4 view = mat4(rotation);
    view[3].xyz = -(rotation * eye);
    return view;
}
",
);

/// The margin keeps a size that should be whole from being rounded down.
const TARGET_SIZE: (&str, &str) = (
    "targetSize",
    "ivec2 targetSize(float width, float height) { return max(ivec2(vec2(width, height) + 0.001), 1); }\n",
);

/// The second row of an audio channel is the waveform. A sine wave at full scale gives 1.
const AUDIO_LEVEL: (&str, &str) = (
    "audioLevel",
    "float audioLevel(sampler2D audio) {
    if (textureSize(audio, 0).x < 512) return 0.0;
    float power = 0.0;
    for (int i = 0; i < 128; i++) {
        float wave = texelFetch(audio, ivec2(4 * i, 1), 0).r * 255.0 / 128.0 - 1.0;
        power += wave * wave / 128.0;
    }
    return sqrt(2.0 * power);
}
",
);

/// The name and the text of each function that the expressions of a tab call.
#[derive(Default)]
pub(super) struct Functions {
    functions: Vec<(String, String)>,
}

impl Functions {
    /// The names of all functions that may come to be defined.
    pub(super) fn names(subject: Subject) -> impl Iterator<Item = String> {
        let curves = moving_numbers(subject).flat_map(move |(control, index)| {
            let name = curve_name(subject, control, index);
            let layers = 0..subject.controls.timeline.modulators(control, index).count();
            let parts = layers.flat_map(|layer| ["", "Cycle", "Weight"].map(|part| format!("{name}Wave{layer}{part}")));
            Vec::from_iter(parts.chain([name.clone()]))
        });
        curves.chain(
            [NEAREST, CAMERA_BASIS, CAMERA_RAYS, CAMERA_VIEW, TARGET_SIZE, AUDIO_LEVEL].map(|(name, _)| name.into()),
        )
    }

    pub(super) fn text(&self) -> String {
        Vec::from_iter(self.functions.iter().map(|(_, text)| text.as_str())).join("\n")
    }

    /// A `mat3`. `eye` and `target` are lists of three numbers.
    pub(super) fn camera_rays(&mut self, eye: &str, target: &str, fov: &str) -> String {
        self.define(CAMERA_BASIS.0, CAMERA_BASIS.1.into());
        self.define(CAMERA_RAYS.0, CAMERA_RAYS.1.into());
        format!("{}(vec3({eye}), vec3({target}), {fov})", CAMERA_RAYS.0)
    }

    /// A `mat4`.
    pub(super) fn camera_view(&mut self, eye: &str, target: &str) -> String {
        self.define(CAMERA_BASIS.0, CAMERA_BASIS.1.into());
        self.define(CAMERA_VIEW.0, CAMERA_VIEW.1.into());
        format!("{}(vec3({eye}), vec3({target}))", CAMERA_VIEW.0)
    }

    pub(super) fn audio_level(&mut self, channel: &str) -> String {
        self.define(AUDIO_LEVEL.0, AUDIO_LEVEL.1.into());
        format!("{}({channel})", AUDIO_LEVEL.0)
    }

    /// An `ivec2`.
    pub(super) fn size(&mut self, subject: Subject, Size([width, height, _]): &Size) -> String {
        self.define(TARGET_SIZE.0, TARGET_SIZE.1.into());
        format!("{}({}, {})", TARGET_SIZE.0, self.formula(subject, width), self.formula(subject, height))
    }

    /// One component of a control: a literal, or a function of `iTime`.
    pub(super) fn number(&mut self, subject: Subject, control: &Control, index: usize) -> String {
        let Controls { timeline, values, .. } = subject.controls;
        let scalar = control.ty.scalar;
        let track = subject.controls.track(control, index);
        let base = values.get(control).get(index).copied().unwrap_or(0.0);
        if track.is_none() && timeline.modulators(control, index).next().is_none() {
            return literal(scalar, base);
        }
        let (name, comment) = (curve_name(subject, control, index), format!("// {}\n", track_name(control, index)));
        let mut terms = vec![float(base)];
        if let Some(track) = track {
            self.define(&name, format!("{comment}{}", curve::function(&name, track, timeline.tempo)));
            terms = vec![format!("{name}({})", subject.timeline_time())];
        }
        for (layer, (modulator, weight)) in timeline.modulators(control, index).enumerate() {
            let name = format!("{name}Wave{layer}");
            let Ok(mut text) = oscillator::function(&name, modulator, index, timeline.tempo) else { continue };
            let mut term = format!("{} * {name}(iTime)", float(modulator.depth));
            if let Some(weight) = weight {
                text += &curve::function(&format!("{name}Weight"), weight, timeline.tempo);
                term += &format!(" * {name}Weight({})", subject.timeline_time());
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

    fn define(&mut self, name: &str, text: String) {
        if self.functions.iter().all(|(defined, _)| defined != name) {
            self.functions.push((name.into(), text));
        }
    }

    pub(super) fn formula(&mut self, subject: Subject, formula: &Formula) -> String {
        let (operator, operands) = match formula {
            Formula::Number(number) => return float(*number),
            Formula::Width => return "iResolution.x".into(),
            Formula::Height => return "iResolution.y".into(),
            Formula::Control(name) => {
                let value = subject.plan.control(name).map(|control| self.number(subject, control, 0));
                return format!("float({})", value.unwrap_or_else(|| "0".into()));
            }
            Formula::Apply(operator, operands) => {
                (operator, Vec::from_iter(operands.iter().map(|it| self.formula(subject, it))))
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

fn moving_numbers(Subject { plan, controls, .. }: Subject<'_>) -> impl Iterator<Item = (&Control, usize)> {
    plan.numbers().filter(|&(control, index)| {
        controls.timeline.track(control, index).is_some()
            || controls.timeline.modulators(control, index).next().is_some()
    })
}

fn curve_name(subject: Subject, control: &Control, index: usize) -> String {
    let before = moving_numbers(subject).take_while(|&(other, at)| other.name != control.name || at != index);
    format!("curve{}", before.count())
}

//! Fills the `${...}` slots of a case's sources, which makes whole programs of them.
//!
//! Inputs arrive as attributes, so nothing about them is known at compile time. Values cross between the stages as
//! floats, the only varyings of GLSL ES 1.00. The text of every slot is one line, so the sources keep their numbering.

use shaderc_core::Version;
use shaderc_core::reflect::{Scalar, ValueType};

use super::{Case, Sources, Variable};
use crate::harness::report::{Report, is_modern};

/// The attribute that cases take their vertices from.
pub(super) const POSITION: &str = "dEQP_Position";

/// One program of a case.
pub(super) struct Variant {
    /// Which of its stages come from the case.
    pub name: &'static str,
    pub vertex: String,
    pub fragment: String,
    /// How its fragment stage reports the case's outputs.
    pub report: Report,
}

pub(super) fn variants(case: &Case) -> Vec<Variant> {
    match &case.sources {
        Sources::Both(text) => vec![in_vertex_stage(case, text), in_fragment_stage(case, text)],
        Sources::Pair { vertex, fragment } => {
            vec![link("linked", (vertex, Slots::vertex(case)), (fragment, Slots::fragment(case)))]
        }
    }
}

fn in_vertex_stage(case: &Case, text: &str) -> Variant {
    let (mut vertex, mut fragment) = (Slots::vertex(case), Slots::fragment(case));
    for output in &case.outputs {
        vertex.declare("", output.ty(), &output.name);
        vertex.send(output);
        fragment.declare(fragment.varying("in"), as_float(output.ty()), &varying_name(output));
        fragment.setup += &format!("{} = {}; ", output.name, from_float(output.ty(), &varying_name(output)));
    }
    link("vertex", (text, vertex), (&partner(case), fragment))
}

fn in_fragment_stage(case: &Case, text: &str) -> Variant {
    let (mut vertex, mut fragment) = (Slots::bare_vertex(case), Slots::fragment(case));
    for input in &case.inputs {
        // The partner's attribute needs a name of its own, since a float input's varying has the input's.
        let (attribute, varying, ty) = (attribute_name(input), carrier_name(input, varying_name), as_float(input.ty()));
        vertex.declare(vertex.attribute(), ty, &attribute);
        vertex.declare(vertex.varying("out"), ty, &varying);
        vertex.output += &format!("{varying} = {attribute}; ");
        fragment.receive(fragment.varying("in"), input, &varying);
    }
    link("fragment", (&partner(case), vertex), (text, fragment))
}

/// The source of the stage that a `both` text is linked with.
fn partner(case: &Case) -> String {
    let version = match case.version {
        Version::Es(number @ 300..) => format!("{number} es"),
        Version::Es(number) | Version::Desktop(number) => number.to_string(),
    };
    format!("#version {version}\n${{DECLARATIONS}}\nvoid main() {{\n${{SETUP}}\n${{OUTPUT}}\n}}\n")
}

fn link(name: &'static str, vertex: (&str, Slots<'_>), fragment: (&str, Slots<'_>)) -> Variant {
    Variant {
        name,
        vertex: vertex.1.fill(vertex.0, "VERTEX_"),
        fragment: fragment.1.fill(fragment.0, "FRAGMENT_"),
        report: fragment.1.report,
    }
}

/// The attribute of an input that cannot itself be one.
pub(super) fn attribute_name(input: &Variable) -> String {
    format!("attribute_{}", input.name)
}

fn varying_name(variable: &Variable) -> String {
    format!("varying_{}", variable.name)
}

/// A float input is itself the stage's input, because sources that have only those leave out `${SETUP}`.
fn carrier_name(input: &Variable, otherwise: fn(&Variable) -> String) -> String {
    if input.ty().scalar == Scalar::Float { input.name.clone() } else { otherwise(input) }
}

fn as_float(ty: ValueType) -> ValueType {
    ValueType { scalar: Scalar::Float, ..ty }
}

/// Rounds, since interpolating a constant need not give it back exactly.
fn from_float(ty: ValueType, carrier: &str) -> String {
    if ty.scalar == Scalar::Float { carrier.to_owned() } else { format!("{ty}(floor({carrier} + 0.5))") }
}

fn with_precision(ty: ValueType) -> String {
    if ty.scalar == Scalar::Bool { ty.to_string() } else { format!("highp {ty}") }
}

/// The text for the slots of one stage.
struct Slots<'a> {
    case: &'a Case,
    declarations: String,
    setup: String,
    output: String,
    /// The stage's main output variable.
    result: &'static str,
    report: Report,
}

impl<'a> Slots<'a> {
    fn new(case: &'a Case, result: &'static str) -> Self {
        let [declarations, setup, output] = Default::default();
        let mut slots = Self { case, declarations, setup, output, result, report: Report::default() };
        // A `both` source declares all of its uniforms itself, and any source the struct behind a dotted name.
        let is_pair = matches!(case.sources, Sources::Pair { .. });
        for uniform in case.uniforms.iter().filter(|uniform| is_pair && !uniform.name.contains('.')) {
            slots.declare("uniform", uniform.ty(), &uniform.name);
        }
        slots
    }

    fn bare_vertex(case: &'a Case) -> Self {
        let mut slots = Self::new(case, "gl_Position");
        slots.declarations += &format!("{} highp vec4 {POSITION}; ", slots.attribute());
        slots.output += &format!("gl_Position = {POSITION}; ");
        slots
    }

    fn vertex(case: &'a Case) -> Self {
        let mut slots = Self::bare_vertex(case);
        for input in &case.inputs {
            slots.receive(slots.attribute(), input, &carrier_name(input, attribute_name));
        }
        slots
    }

    fn fragment(case: &'a Case) -> Self {
        let modern = is_modern(case.version);
        let colour = if modern { "dEQP_FragColor" } else { "gl_FragColor" };
        let mut slots = Self::new(case, colour);
        if modern {
            slots.declarations += &format!("layout(location = 0) out highp vec4 {colour}; ");
        }
        if case.outputs.is_empty() {
            slots.output += &format!("{colour} = vec4(1.0); ");
        } else {
            slots.declarations += &Report::functions(case.version, colour);
        }
        for output in &case.outputs {
            slots.declare("", output.ty(), &output.name);
            slots.output += &slots.report.add(&output.name, output.ty());
        }
        slots
    }

    fn attribute(&self) -> &'static str {
        if is_modern(self.case.version) { "in" } else { "attribute" }
    }

    fn varying(&self, direction: &'static str) -> &'static str {
        if is_modern(self.case.version) { direction } else { "varying" }
    }

    fn declare(&mut self, qualifier: &str, ty: ValueType, name: &str) {
        self.declarations += &format!("{qualifier} {} {name}; ", with_precision(ty));
    }

    /// Takes `input` from the stage's input named `carrier`.
    fn receive(&mut self, qualifier: &str, input: &Variable, carrier: &str) {
        let (name, ty) = (&input.name, input.ty());
        self.declare(qualifier, as_float(ty), carrier);
        if carrier != name {
            self.setup += &format!("{} {name} = {}; ", with_precision(ty), from_float(ty, carrier));
        }
    }

    fn send(&mut self, output: &Variable) {
        let (varying, ty) = (varying_name(output), as_float(output.ty()));
        self.declare(self.varying("out"), ty, &varying);
        self.output += &format!("{varying} = {ty}({}); ", output.name);
    }

    fn fill(&self, source: &str, stage_prefix: &str) -> String {
        let mut text = source.replace(":single-line}", "}").replace(&format!("${{{stage_prefix}"), "${");
        let slots = [
            ("${DECLARATIONS}", &*self.declarations),
            ("${SETUP}", &self.setup),
            ("${OUTPUT}", &self.output),
            ("${POSITION_FRAG_COLOR}", self.result),
            ("${FRAG_COLOR}", self.result),
        ];
        for (slot, filling) in slots {
            text = text.replace(slot, filling);
        }
        // A slot left open would get an invalid case refused for the wrong reason.
        assert!(!text.contains("${"), "unknown slot");
        for extension in &self.case.extensions {
            text = text.replacen('\n', &format!("\n#extension {extension} : require\n"), 1);
        }
        text
    }
}

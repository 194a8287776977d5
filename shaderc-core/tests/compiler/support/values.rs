//! Checks values on the GPU, in a fragment shader.
//!
//! A line `expression => value` evaluates the expression at that point, and expects the value: a literal, or a
//! constructor of literals. The float `z`, the int `zi` and the uint `zu` are zeros that the compiler cannot see
//! through, because they are uniforms. The program's live variant is held to the same values.

use shaderc_core::{Program, Version};

use super::{succeed, whole};
use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Gpu, Inputs, Target};
use crate::harness::report::{Report, is_modern};
use crate::harness::value::Value;

/// Loose enough for any driver's transcendental functions. To be exact, check bits or a comparison.
const TOLERANCE: f64 = 5e-4;

/// Checks `text`, and again with constant zeros, so that the constant folder is held to the same values.
#[track_caller]
pub(crate) fn check(text: &str) {
    check_at_run_time(text);
    if text.split(|it: char| !it.is_alphanumeric()).any(|word| matches!(word, "z" | "zi" | "zu")) {
        succeed(Checks::new(text, Zeros::Constant).verify(Glsl::fragment, Inputs::default()));
    }
}

/// For text that would be invalid, or undefined, with constant zeros.
#[track_caller]
pub(crate) fn check_at_run_time(text: &str) {
    check_with(text, Inputs::default());
}

/// For values that GLSL leaves undefined, and that come out otherwise when the driver cannot see the numbers.
#[track_caller]
pub(crate) fn check_without_twin(text: &str) {
    succeed(Checks { has_twin: false, ..Checks::new(text, Zeros::Uniform) }.verify(Glsl::fragment, Inputs::default()));
}

#[track_caller]
pub(crate) fn check_with(text: &str, inputs: Inputs) {
    succeed(try_check(text, inputs));
}

pub(crate) fn try_check(text: &str, inputs: Inputs) -> Result<(), String> {
    Checks::new(text, Zeros::Uniform).verify(Glsl::fragment, inputs)
}

/// Checks `text` as the fragment stage after `vertex`, whose triangle must cover the target.
#[track_caller]
pub(crate) fn check_linked(vertex: &str, text: &str, inputs: Inputs) {
    succeed(Checks::new(text, Zeros::Uniform).verify(|fragment| Glsl::linked(&whole(vertex), fragment), inputs));
}

/// Checks `text` after `configure` has added files, macros or rules.
#[track_caller]
pub(crate) fn check_configured(text: &str, configure: impl FnOnce(Glsl) -> Glsl) {
    succeed(Checks::new(text, Zeros::Uniform).verify(|it| configure(Glsl::fragment(it)), Inputs::default()));
}

#[track_caller]
pub(crate) fn check_top_down(text: &str, inputs: Inputs) {
    let build = |text: &str| {
        let mut glsl = Glsl::fragment(text);
        glsl.options.top_down_textures = true;
        glsl
    };
    succeed(Checks::new(text, Zeros::Uniform).verify(build, inputs));
}

#[derive(Clone, Copy)]
enum Zeros {
    Uniform,
    Constant,
}

/// A shader that reports its checked expressions, and what they should be.
struct Checks {
    source: String,
    report: Report,
    has_twin: bool,
    expected: Vec<(String, Value)>,
}

impl Checks {
    fn new(text: &str, zeros: Zeros) -> Self {
        let text = whole(text);
        let is_header = |line: &&str| ["#version", "#extension"].iter().any(|it| line.trim_start().starts_with(it));
        let header: String = text.split_inclusive('\n').take_while(is_header).collect();
        let source = format!("{header}{}\n", prelude(version(&header), zeros));
        let mut checks = Self { source, report: Report::default(), has_twin: true, expected: Vec::new() };
        text[header.len()..].lines().for_each(|line| checks.add_line(line));
        assert!(!checks.expected.is_empty(), "nothing is checked in:\n{text}");
        checks
    }

    fn add_line(&mut self, line: &str) {
        if let Some((expression, value)) = line.split_once(" => ") {
            let (expression, value) = (expression.trim(), succeed(Value::parse(value.trim())));
            let reports = self.report.add("got_", value.ty);
            self.source += &format!("{{ {} got_ = {expression}; {reports}}}", value.ty);
            self.expected.push((expression.to_owned(), value));
        } else {
            self.source += line;
        }
        self.source.push('\n');
    }

    fn verify(&self, build: impl FnOnce(&str) -> Glsl, inputs: Inputs) -> Result<(), String> {
        let mut glsl = build(&self.source);
        glsl.options.live_numbers = self.has_twin;
        let compiled = glsl.compile();
        let target = Target::new(self.report.width(), 1);
        let run =
            |program: &Program, inputs| self.compare(&Gpu::shared().draw(program, &target, &[inputs])?.colours[&0]);
        let run_both = |program| {
            run(program, inputs.clone())?;
            let Some((variant, inputs)) = inputs.for_live_variant(program) else { return Ok(()) };
            run(&variant, inputs).map_err(|cause| format!("{}\nwith live numbers, {cause}", variant.wgsl))
        };
        compiled.validated().and_then(run_both).map_err(|cause| format!("{compiled}\n{cause}"))
    }

    fn compare(&self, row: &[[f64; 4]]) -> Result<(), String> {
        let pairs = self.expected.iter().zip(self.report.read(row));
        let problems: String = pairs
            .filter(|((_, expected), actual)| !expected.matches(actual, TOLERANCE))
            .map(|((expression, expected), actual)| format!("`{expression}` is {actual}, not {expected}\n"))
            .collect();
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }
}

/// A text without a `#version` may use all that the newest one has.
fn version(header: &str) -> Version {
    let words: Vec<_> = header.split_whitespace().collect();
    let number = |word: &str| word.parse().expect("the version is a number");
    match words[..] {
        ["#version", word, "es", ..] | ["#version", word @ "100", ..] => Version::Es(number(word)),
        ["#version", word, ..] => Version::Desktop(number(word)),
        _ => Version::Desktop(460),
    }
}

fn prelude(version: Version, zeros: Zeros) -> String {
    let modern = is_modern(version);
    let precision = if matches!(version, Version::Es(_)) { "precision highp float; precision highp int; " } else { "" };
    let (output, colour) = if modern { ("out vec4 colour_; ", "colour_") } else { ("", "gl_FragColor") };
    let variables = [("float z", "0."), ("int zi", "0"), ("uint zu", "0u")];
    let declare = |(variable, zero): &(&str, &str)| match zeros {
        Zeros::Uniform => format!("uniform {variable}; "),
        Zeros::Constant => format!("const {variable} = {zero}; "),
    };
    let zeros: String = variables[..if modern { 3 } else { 2 }].iter().map(declare).collect();
    format!("{precision}{output}{zeros}{}", Report::functions(version, colour))
}

//! A program's sources, and what the compiler made of them.

use std::fmt;

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shaderc_core::{Compilation, Includes, Options, Program, Rules, Shader, Source, Stage, compile};

/// Everything that one compilation is given.
#[derive(Clone, Debug)]
pub(crate) struct Glsl {
    pub shaders: Vec<Shader>,
    pub options: Options,
    files: Vec<Source>,
}

impl Glsl {
    pub(crate) fn new(stages: &[(Stage, &str)]) -> Self {
        let shader = |&(stage, text): &(Stage, &str)| Shader::new(stage, Source::new(stage.to_string(), text));
        Self { shaders: stages.iter().map(shader).collect(), options: Options::default(), files: Vec::new() }
    }

    pub(crate) fn vertex(text: &str) -> Self {
        Self::new(&[(Stage::Vertex, text)])
    }

    pub(crate) fn fragment(text: &str) -> Self {
        Self::new(&[(Stage::Fragment, text)])
    }

    pub(crate) fn compute(text: &str) -> Self {
        Self::new(&[(Stage::Compute, text)])
    }

    pub(crate) fn linked(vertex: &str, fragment: &str) -> Self {
        Self::new(&[(Stage::Vertex, vertex), (Stage::Fragment, fragment)])
    }

    pub(crate) fn rules(mut self, rules: Rules) -> Self {
        self.options.rules = rules;
        self
    }

    pub(crate) fn define(mut self, name: &str, replacement: &str) -> Self {
        self.options.defines.push((name.into(), replacement.into()));
        self
    }

    pub(crate) fn live(mut self) -> Self {
        self.options.live_numbers = true;
        self
    }

    /// Adds a file for `#include` to find.
    pub(crate) fn file(mut self, name: &str, text: &str) -> Self {
        self.files.push(Source::new(name, text));
        self
    }

    /// Puts a source named `prelude` before those of the first shader.
    pub(crate) fn prelude(mut self, text: &str) -> Self {
        self.shaders[0].sources.insert(0, Source::new("prelude", text));
        self
    }

    pub(crate) fn compile(&self) -> Compiled<'_> {
        Compiled { glsl: self, result: compile(&self.shaders, &self.options, &mut Files(&self.files)) }
    }
}

/// Finds a path in the folder of the file that includes it.
struct Files<'a>(&'a [Source]);

impl Includes for Files<'_> {
    fn read(&mut self, path: &str, from: &str) -> Result<Source, String> {
        let folder = &from[..from.rfind('/').map_or(0, |slash| slash + 1)];
        let name = format!("{folder}{path}");
        self.0.iter().find(|file| file.name == name).cloned().ok_or_else(|| "no such file".into())
    }
}

/// One compilation. `Display` lists its GLSL, diagnostics and WGSL.
pub(crate) struct Compiled<'a> {
    glsl: &'a Glsl,
    pub result: Compilation,
}

impl Compiled<'_> {
    /// The program, if there is one and naga finds its WGSL valid and can convert it.
    pub(crate) fn validated(&self) -> Result<&Program, String> {
        let Some(program) = &self.result.program else {
            let error = self.result.diagnostics.iter().find(|it| it.severity == shaderc_core::Severity::Error);
            return Err(format!("refused: {}", error.map_or("no error is given", |error| &error.message)));
        };
        to_hlsl(&program.wgsl).map_err(|cause| format!("invalid WGSL: {cause}"))?;
        program
            .live
            .iter()
            .try_for_each(|live| to_hlsl(&live.wgsl).map(drop))
            .map_err(|cause| format!("invalid live variant: {cause}"))?;
        Ok(program)
    }
}

/// Validates the WGSL, and writes it as MSL and as HLSL, as wgpu would for Metal and DX12.
pub(crate) fn to_hlsl(wgsl: &str) -> Result<String, String> {
    // Beyond core WebGPU, only what wgpu needs for packed halves.
    let capabilities = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32;
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.emit_to_string(wgsl))?;
    let mut validator = Validator::new(ValidationFlags::all(), capabilities);
    let info = validator.validate(&module).map_err(|error| error.emit_to_string(wgsl))?;

    let options = msl::Options { lang_version: (3, 1), ..Default::default() };
    msl::write_string(&module, &info, &options, &Default::default()).map_err(|error| format!("MSL: {error}"))?;
    let (mut text, options) =
        (String::new(), hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() });
    let written = hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None).map(drop);
    written.map(|()| text).map_err(|error| format!("HLSL: {error}"))
}

impl fmt::Display for Compiled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for source in self.glsl.shaders.iter().flat_map(|shader| &shader.sources).chain(&self.glsl.files) {
            list(f, &source.name, &source.text)?;
        }
        for diagnostic in self.result.diagnostics.iter().take(20) {
            writeln!(f, "{diagnostic}")?;
        }
        self.result.program.iter().try_for_each(|program| list(f, "WGSL", &program.wgsl))
    }
}

/// Writes numbered lines, cut short so that a generated giant does not bury the failure.
fn list(f: &mut fmt::Formatter<'_>, title: &str, text: &str) -> fmt::Result {
    writeln!(f, "---- {title}")?;
    (1..=600).zip(text.lines()).try_for_each(|(number, line)| writeln!(f, "{number:4} {line:.2000}"))
}

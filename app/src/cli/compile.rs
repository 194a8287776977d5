//! `shadepad compile` and `shadepad reflect`, which both show one pass as the compiler leaves it.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use naga::back::{hlsl, msl, spv};
use shaderc_core::Program;

use super::options::Reading;
use super::{print, report};
use crate::dialect;
use crate::fault::{Fault, Result, contain, with_causes};
use crate::files::{self, Files};
use crate::plan::{is_users, program};

#[derive(Args)]
struct Subject {
    /// A shader, a sketch folder or its manifest, or Shadertoy JSON
    file: PathBuf,
    /// Which pass of a sketch [default: the last]
    #[arg(long, value_name = "NAME")]
    pass: Option<String>,
    #[command(flatten)]
    reading: Reading,
}

impl Subject {
    /// Compiles the pass, and if that works, hands it to `then`.
    fn compile(&self, then: impl FnOnce(&Program) -> Result<()>) -> Result<ExitCode> {
        let request = self.reading.request(self.file.clone());
        let mut files = Files::new(&request.include_folders);
        let mut sketch = dialect::open(&request, &mut files)?;
        let pass = sketch
            .passes
            .iter()
            .rfind(|pass| self.pass.as_ref().map_or(is_users(&pass.name), |name| *name == pass.name));
        let pass = pass.ok_or_else(|| {
            let name = self.pass.as_deref().unwrap_or_default();
            let known = sketch.passes.iter().map(|pass| pass.name.as_str());
            Fault::in_file(&self.file, format_args!("has no pass `{name}`")).suggest(name, known)
        })?;
        let program = contain(|| program::compile(pass, &mut files, &mut sketch.notices))?;
        let status = report(&sketch.notices);
        contain(|| program.as_ref().map_or(Ok(()), then))??;
        Ok(status)
    }
}

#[derive(Args)]
pub(crate) struct Compile {
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The language to convert to
    #[arg(long, default_value = "wgsl", ignore_case = true)]
    target: Language,
    #[command(flatten)]
    subject: Subject,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Wgsl,
    Spirv,
    Msl,
    Hlsl,
}

impl Compile {
    pub(crate) fn run(self) -> Result<ExitCode> {
        self.subject.compile(|program| {
            let (module, info) = program::validate(program)?;
            let converted = match self.target {
                Language::Wgsl => Ok(program.wgsl.clone().into_bytes()),
                Language::Spirv => to_spirv(&module, &info),
                Language::Msl => to_msl(&module, &info),
                Language::Hlsl => to_hlsl(&module, &info),
            };
            let bytes = converted.map_err(|error| {
                Fault::in_file(&self.subject.file, format_args!("cannot be converted: {}", with_causes(error.as_ref())))
            })?;
            self.output.as_ref().map_or_else(|| print(&bytes), |path| files::write(path, &bytes))
        })
    }
}

type Converted = Result<Vec<u8>, Box<dyn std::error::Error>>;

fn to_spirv(module: &naga::Module, info: &naga::valid::ModuleInfo) -> Converted {
    let words = spv::write_vec(module, info, &spv::Options { lang_version: (1, 3), ..Default::default() }, None)?;
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

fn to_msl(module: &naga::Module, info: &naga::valid::ModuleInfo) -> Converted {
    let options = msl::Options { lang_version: (3, 1), ..Default::default() };
    let (text, translation) = msl::write_string(module, info, &options, &msl::PipelineOptions::default())?;
    // An entry point that cannot be written is left out of the text, and its error is put here.
    translation.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    Ok(text.into_bytes())
}

fn to_hlsl(module: &naga::Module, info: &naga::valid::ModuleInfo) -> Converted {
    let (mut text, options) =
        (String::new(), hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() });
    let reflection =
        hlsl::Writer::new(&mut text, &options, &hlsl::PipelineOptions::default()).write(module, info, None)?;
    reflection.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    Ok(text.into_bytes())
}

#[derive(Args)]
pub(crate) struct Reflect {
    #[command(flatten)]
    subject: Subject,
}

impl Reflect {
    pub(crate) fn run(self) -> Result<ExitCode> {
        self.subject.compile(|program| {
            print(
                serde_json::to_string_pretty(&program.reflection).map_err(|error| Fault::new(error.to_string()))?
                    + "\n",
            )
        })
    }
}

//! `shadepad compile` and `shadepad reflect`, which both show one pass as the compiler leaves it.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use shadepad_sketch::dialect;
use shadepad_sketch::error::{Error, Result, catch_panic};
use shadepad_sketch::files::Files;
use shadepad_sketch::plan::{is_user_defined, program};
use shaderc_core::inspect::LoopBudget;
use shaderc_core::{Options, Program};

use super::language::Language;
use super::options::ReadOptions;
use super::output::{deliver, print, report};

#[derive(Args)]
struct PassOptions {
    /// A shader, a sketch folder or its manifest, or Shadertoy JSON
    file: PathBuf,
    /// Which pass of a sketch [default: the last]
    #[arg(long, value_name = "NAME")]
    pass: Option<String>,
    #[command(flatten)]
    reading: ReadOptions,
}

impl PassOptions {
    /// Compiles the pass with the options that `adjust` sets, and if that works, hands it to `then`.
    fn compile(
        &self,
        adjust: impl Fn(&mut Options),
        then: impl FnOnce(&Program, &Files) -> Result<()>,
    ) -> Result<ExitCode> {
        let request = self.reading.request(self.file.clone());
        let mut files = request.source.files();
        let mut sketch = dialect::open(&request, &mut files)?;
        for pass in &mut sketch.passes {
            adjust(&mut pass.options);
        }
        let pass = sketch
            .passes
            .iter()
            .rfind(|pass| self.pass.as_ref().map_or(is_user_defined(&pass.name), |name| *name == pass.name));
        let pass = pass.ok_or_else(|| {
            let name = self.pass.as_deref().unwrap_or_default();
            let known = sketch.passes.iter().map(|pass| pass.name.as_str());
            Error::in_file(&self.file, format_args!("has no pass `{name}`")).suggest(name, known)
        })?;
        let program = catch_panic(|| program::compile(pass, &mut files, &mut sketch.warnings))?;
        let status = report(&sketch.warnings);
        if let Some(program) = &program {
            catch_panic(|| then(program, &files))??;
        }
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
    /// Give the form that drivers compile soonest, with the same interface and results
    #[arg(long)]
    quick: bool,
    /// Make loops that may be endless draw on the loop budget, as they do when shadepad runs them
    #[arg(long)]
    budget: bool,
    #[command(flatten)]
    options: PassOptions,
}

impl Compile {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let adjust = |options: &mut Options| {
            options.unguarded_images = self.target == Language::Hlsl;
            options.uniform_barriers = self.target == Language::Wgsl;
            options.quick = self.quick;
            options.loop_budget = self.budget.then(LoopBudget::default);
        };
        self.options
            .compile(adjust, |program, inputs| deliver(&self.target.write(program)?, self.output.as_deref(), inputs))
    }
}

#[derive(Args)]
pub(crate) struct Reflect {
    #[command(flatten)]
    options: PassOptions,
}

impl Reflect {
    pub(crate) fn run(self) -> Result<ExitCode> {
        self.options.compile(
            |options| options.uniform_barriers = true,
            |program, _| {
                let json = serde_json::to_string_pretty(&program.reflection);
                print(json.map_err(|error| Error::new(error.to_string()))? + "\n")
            },
        )
    }
}

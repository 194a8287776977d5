//! `shadepad check`: compiles and validates sketches without a GPU.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use rayon::prelude::*;
use serde::Serialize;
use shadepad_engine::render::vertex_attributes;
use shadepad_sketch::dialect;
use shadepad_sketch::error::{Result, catch_panic, has_errors, print_diagnostics, printable_path};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::request::Request;
use shaderc_core::{Code, Diagnostic, Severity, Stage};

use super::language::Language;
use super::options::ReadOptions;
use super::output::{print, print_json};

/// Paths are checked in batches of this many, so that results come in order and yet without a long wait.
const BATCH: usize = 256;

#[derive(Args)]
pub(crate) struct Check {
    /// Shaders, sketch folders or manifests, or Shadertoy JSON
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one line of JSON for each path
    #[arg(long)]
    json: bool,
    /// Also convert every pass to these languages
    #[arg(long = "target", value_name = "LANGUAGE", value_delimiter = ',', ignore_case = true)]
    targets: Vec<Language>,
    #[command(flatten)]
    reading: ReadOptions,
}

#[derive(Serialize)]
struct CheckResult<'a> {
    path: &'a str,
    ok: bool,
    diagnostics: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    severity: Severity,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'static str>,
    message: &'a str,
    file: &'a str,
    line: u32,
    column: u32,
    hints: &'a [String],
}

impl Check {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let mut status = ExitCode::SUCCESS;
        for paths in self.paths.chunks(BATCH) {
            let results: Vec<_> =
                paths.par_iter().map(|path| check(&self.reading.request(path.clone()), &self.targets)).collect();
            for (path, diagnostics) in paths.iter().zip(&results) {
                self.report(path, diagnostics)?;
                if has_errors(diagnostics) {
                    status = ExitCode::FAILURE;
                }
            }
        }
        Ok(status)
    }

    fn report(&self, path: &Path, diagnostics: &[Diagnostic]) -> Result<()> {
        let ok = !has_errors(diagnostics);
        if !self.json {
            print_diagnostics(diagnostics);
            return print(format!("{}: {}\n", printable_path(path), if ok { "ok" } else { "failed" }));
        }
        let path = path.to_string_lossy();
        let diagnostics = diagnostics.iter().map(|diagnostic| Entry::new(diagnostic, &path)).collect();
        print_json(&CheckResult { path: &path, ok, diagnostics })
    }
}

impl<'a> Entry<'a> {
    /// An error of the whole input is placed at its start.
    fn new(diagnostic: &'a Diagnostic, path: &'a str) -> Self {
        let place = diagnostic.location.as_ref();
        let (file, line, column) = place.map_or((path, 1, 1), |place| (&place.file, place.line, place.column));
        Self {
            severity: diagnostic.severity,
            code: diagnostic.code.as_ref().map(Code::as_str),
            message: &diagnostic.message,
            file,
            line,
            column,
            hints: &diagnostic.hints,
        }
    }
}

fn check(request: &Request, targets: &[Language]) -> Vec<Diagnostic> {
    let (mut files, mut diagnostics) = (request.source.files(), Vec::new());
    let outcome = catch_panic(|| {
        for sketch in dialect::open_all(request, &mut files)? {
            for pass in Plan::new(sketch, &mut files, &mut diagnostics).iter().flat_map(|plan| &plan.all_passes) {
                let errors = targets.iter().filter_map(|target| target.write(&pass.program).err());
                diagnostics.extend(errors.map(|error| error.at(pass.origin()).into()));
                // This stops shadepad from drawing the pass, but the shaders may be meant for another program's meshes.
                if let (Err(error), true) = (vertex_attributes(pass), pass.has_stage(Stage::Fragment)) {
                    diagnostics.push(error.at(pass.origin()).into_warning());
                }
            }
        }
        Ok(())
    });
    diagnostics.extend(outcome.flatten().err().map(Diagnostic::from));
    diagnostics
}

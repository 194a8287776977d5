//! `shadepad controls`: lists a sketch's uniforms, constants and switches.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde::Serialize;
use shadepad_sketch::error::Result;
use shadepad_sketch::plan::Control;

use super::options::{PlayOptions, ReadOptions};
use super::output::print_json;
use super::planned::Planned;

#[derive(Args)]
pub(crate) struct ListControls {
    /// A shader, a sketch folder or its manifest, or Shadertoy JSON
    path: PathBuf,
    #[command(flatten)]
    playing: PlayOptions,
    #[command(flatten)]
    reading: ReadOptions,
}

#[derive(Serialize)]
struct Listing<'a> {
    controls: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    origin: &'static str,
    #[serde(rename = "type")]
    ty: String,
    value: &'a [f64],
    default: &'a [f64],
    /// The ends of the slider for each component.
    range: Vec<[f64; 2]>,
    file: String,
    line: u32,
    /// The declarations in other passes that the control also sets.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    copies: Vec<Place<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
}

#[derive(Serialize)]
struct Place<'a> {
    file: &'a str,
    line: u32,
}

impl ListControls {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let Some(planned) = Planned::open(self.path, (&self.playing, &self.reading))? else {
            return Ok(ExitCode::FAILURE);
        };
        let adjustable = planned.plan.controls.values().filter(|control| control.is_adjustable);
        print_json(&Listing { controls: adjustable.map(|control| Entry::new(control, &planned)).collect() })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl<'a> Entry<'a> {
    fn new(control: &'a Control, planned: &'a Planned) -> Self {
        let (ty, elements) = (control.ty, control.default.len() / control.ty.components());
        let (file, line) = match planned.plan.locate(control) {
            Some(place) => (place.file, place.line),
            None => (planned.request.source.path.display().to_string(), 1),
        };
        Self {
            name: &control.name,
            origin: match control.constant {
                None => "uniform",
                Some(_) if control.is_switch() => "switch",
                Some(_) => "constant",
            },
            ty: if elements > 1 { format!("{ty}[{elements}]") } else { ty.to_string() },
            value: planned.controls.value(control),
            default: &control.default,
            range: (0..ty.components()).map(|component| control.reach(component)).collect(),
            file,
            line,
            copies: control.sites().iter().skip(1).map(|site| Place { file: &site.file, line: site.line }).collect(),
            group: control.hints.group.as_deref(),
            help: control.hints.help.as_deref(),
        }
    }
}

//! `shadepad probe`: prints the variables in scope each time that a line runs for one pixel.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use serde::Serialize;
use shadepad_engine::player::Player;
use shadepad_sketch::error::{Error, Result, print_diagnostics};
use shadepad_sketch::files::Files;
use shadepad_sketch::model::DebugView;
use shadepad_sketch::places::byte_at;
use shadepad_sketch::plan::{LinkedPass, Plan, is_user_defined};
use shadepad_sketch::request::Request;
use shaderc_core::Stage;
use shaderc_core::inspect::{Hit, Instruments, Question, Trace, Value, Variable};

use super::options::position;
use super::output::{print_json, report};
use super::run::RunOptions;

#[derive(Args)]
pub(crate) struct Probe {
    /// A shader, a sketch folder or its manifest, or Shadertoy JSON
    path: PathBuf,
    /// The pixel of the pass's target, counted from the bottom left
    #[arg(long, value_name = "X,Y", value_parser = position, allow_hyphen_values = true)]
    pixel: [f64; 2],
    /// The line, counted from 1
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    line: i64,
    /// The file of that line: an include, or a Shadertoy tab such as Common [default: the pass's own]
    #[arg(long, value_name = "NAME")]
    file: Option<String>,
    /// Which pass of a sketch [default: the last that has the file]
    #[arg(long, value_name = "NAME")]
    pass: Option<String>,
    /// The face or layer, for a pass that draws a cube map, an array or a volume
    #[arg(long, value_name = "N", default_value = "0")]
    layer: u32,
    #[command(flatten)]
    run: RunOptions,
}

#[derive(Serialize)]
struct ProbeResult {
    hits: Vec<Variables>,
    /// How often the line ran, which is more than there are hits if they were cut short.
    runs: u64,
    truncated: bool,
}

#[derive(Serialize)]
struct Variables {
    variables: Value,
    /// The variables that are too large to record.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    omitted: Vec<String>,
}

impl Probe {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let mut request = self.run.playing.request(&self.run.reading, self.path.clone())?;
        let mut inputs = request.source.files();
        let (plan, diagnostics) = Plan::open(&request, &mut inputs, |_| {});
        let Some(plan) = plan else { return Ok(report(&diagnostics)) };
        request.options.debug_views = vec![self.debug_view(&plan, &request, &inputs)?];
        let Some(mut sketch) = self.run.load(request)? else { return Ok(ExitCode::FAILURE) };
        let plan = sketch.player.plan().ok_or_else(|| Error::new("no sketch is running"))?;
        let Some(pass) = plan.all_passes.get(plan.passes().len()) else { return Ok(ExitCode::FAILURE) };
        let instruments = pass.program.instruments().filter(|instruments| !instruments.sites.is_empty());
        let instruments = instruments.ok_or_else(|| self.no_statement(pass))?;

        self.aim(&mut sketch.player, pass)?;
        self.run.run_up(&mut sketch)?.draw(&mut sketch, &mut || Ok(()))?;
        let mut reports = sketch.player.renderer.await_reports()?;
        let result = result_of(instruments, &reports.traces.pop().map(|(_, trace)| trace).unwrap_or_default());
        print_json(&result)?;
        if result.truncated {
            let message = format!("the probe was cut short: it holds {} of {} hits", result.hits.len(), result.runs);
            print_diagnostics(&[Error::new(message).into_warning()]);
        }
        // The hits are printed even for an endless loop, since they show why it is endless.
        reports.check().map(|()| ExitCode::SUCCESS)
    }

    fn debug_view(&self, plan: &Plan, request: &Request, inputs: &Files) -> Result<DebugView> {
        let passes =
            || plan.passes().iter().rev().filter(|pass| pass.can_be_inspected() && is_user_defined(&pass.desc.name));
        if let Some(name) = self.pass.as_ref().filter(|&name| passes().all(|pass| pass.desc.name != *name)) {
            let error = Error::in_file(&request.source.path, format_args!("has no fragment pass `{name}`"));
            return Err(error.suggest(name, passes().map(|pass| pass.desc.name.as_str())));
        }
        let mut chosen = passes().filter(|pass| self.pass.as_ref().is_none_or(|name| pass.desc.name == *name));
        let found = chosen.find_map(|pass| Some((pass, self.source(pass, inputs)?)));
        let (pass, file) = found.ok_or_else(|| match &self.file {
            Some(file) if passes().next().is_some() => Error::new(format!("no fragment pass has a file `{file}`")),
            _ => Error::in_file(&request.source.path, "has no fragment pass, and only those can be probed"),
        })?;

        let lines = pass.program.source(&file).unwrap_or_default().lines().count();
        let line = u32::try_from(self.line).ok().filter(|&line| (1..=lines).contains(&(line as usize)));
        let line = line.ok_or_else(|| {
            Error::in_file(Path::new(&file), format_args!("has no line {}; its lines are 1 to {lines}", self.line))
        })?;
        Ok(DebugView { pass: pass.desc.name.clone(), question: Question::Scope { file, line }, layer: self.layer })
    }

    /// The name of the source that is meant, if the pass has it.
    fn source(&self, pass: &LinkedPass, inputs: &Files) -> Option<String> {
        let shader = pass.desc.shaders.iter().find(|shader| shader.stage == Stage::Fragment)?;
        let mut own =
            shader.sources.iter().rev().map(|source| source.name.clone()).filter(|name| is_user_defined(name));
        let Some(wanted) = &self.file else { return own.next() };
        let is_meant = |name: &String| {
            let is_same_file =
                Path::new(wanted).canonicalize().is_ok_and(|it| Path::new(name).canonicalize().ok() == Some(it));
            let is_tab = name.rsplit_once('#').is_some_and(|(_, tab)| tab.eq_ignore_ascii_case(wanted));
            pass.program.source(name).is_some() && (is_same_file || is_tab || Path::new(name).ends_with(wanted))
        };
        own.chain(inputs.texts.keys().map(|path| path.display().to_string())).find(is_meant)
    }

    fn no_statement(&self, pass: &LinkedPass) -> Error {
        let file = match pass.debug_view.as_ref().map(|debug_view| &debug_view.question) {
            Some(Question::Scope { file, .. }) => file.as_str(),
            _ => "",
        };
        let text = pass.program.source(file).unwrap_or_default();
        let start = byte_at(text, self.line as usize - 1, 0);
        Error::new(format!("line {} has no statement to probe", self.line))
            .at(shaderc_core::Location::new(file, text, start..start))
            .hint("choose a line with a statement inside a function of the fragment shader")
    }

    fn aim(&self, player: &mut Player, pass: &LinkedPass) -> Result<()> {
        let pass = pass.debug_view.as_ref().map_or("", |debug_view| debug_view.pass.as_str());
        let [width, height, layers] = player.size_of_pass(pass).unwrap_or_default();
        let [x, y] = self.pixel.map(f64::floor);
        if !(0.0..width.into()).contains(&x) || !(0.0..height.into()).contains(&y) {
            let message = format!("the pixel {x},{y} is outside the {width}x{height} pixels of `{pass}`");
            return Err(Error::new(message).hint("pixels count from 0,0 at the bottom left"));
        }
        if self.layer >= layers {
            return Err(Error::new(format!("`{pass}` has no layer {}; the last is {}", self.layer, layers - 1)));
        }
        player.input.aim.pixel = [x as u32, y as u32];
        Ok(())
    }
}

fn result_of(instruments: &Instruments, trace: &Trace) -> ProbeResult {
    // A dialect's own variables are no concern of the user's.
    let is_shown = |variable: &Variable| is_user_defined(&variable.file) || !variable.name.starts_with("shadepad_");
    let hit = |hit: &Hit| {
        let (mut known, mut omitted) = (Vec::new(), Vec::new());
        for (variable, value) in instruments.sites[hit.site].variables.iter().zip(&hit.values) {
            match value.clone() {
                _ if !is_shown(variable) => {}
                Some(value) => known.push((variable.name.clone(), value)),
                None => omitted.push(variable.name.clone()),
            }
        }
        Variables { variables: Value::Struct(known), omitted }
    };
    let runs = trace.counts.iter().copied().map(u64::from).sum();
    ProbeResult { hits: trace.hits.iter().map(hit).collect(), runs, truncated: trace.is_cut_short }
}

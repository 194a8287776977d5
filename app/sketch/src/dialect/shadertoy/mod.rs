//! Shadertoy: single shaders with `mainImage`, and whole projects as JSON.

mod import;
mod json;
mod new_tab;
mod outputs;
mod prelude;
mod project;
mod rewrite;
mod stock;

use std::ops::Range;

use shaderc_core::reflect::ViewDimension;
use shaderc_core::{Shader, Source, Stage};

pub use self::import::import;
pub use self::new_tab::with_new_tab;
pub use self::outputs::Output;
pub use self::prelude::{PassKind, clashes_with_site, global_names, is_wrapped, recognise, uniform_type, wrap};
pub use self::project::CUBE_SIZE;
use self::project::{Channel, ChannelSource, DEFAULT_LICENSE, Project, Tab};
pub use self::rewrite::{replaced, rewrite};
pub use self::stock::{stock, stock_file, stock_file_like, stock_title};
use super::glsl;
use super::top_level::TopLevel;
pub use super::uniforms::{CHANNELS, shadertoy_feeds as feeds};
use crate::error::Result;
use crate::files;
use crate::model::{
    Builtin, Content, Draw, Filter, Format, Generated, Input, Layout, Sampling, Size, Sketch, Stream, Target, Work,
};
use crate::request::{Request, SketchSource};

/// Reads a file that has one of the site's entry points, or both `mainImage` and `mainSound`. The companion files are
/// its channels, in order.
pub(crate) fn read_shader(source: Source, request: &Request) -> Sketch {
    let kind = recognise(&source.text).unwrap_or(PassKind::Image);
    let pass = |name: &str, kind| {
        let draw = Draw::over(Sketch::SCREEN);
        let mut pass = glsl::pass(name, vec![Shader::new(Stage::Fragment, source.clone())], Work::Draw(draw));
        wrap(&mut pass, kind, [ViewDimension::D2; 4]);
        pass
    };

    let mut sketch = Sketch::single(files::stem(&request.source.path), pass("main", kind));
    if kind == PassKind::Image && TopLevel::new([source.text.as_str()]).globals().contains("mainSound") {
        sketch.passes.insert(0, pass("sound", PassKind::Sound));
    }
    let images = request.source.companions.iter().cloned().map(Input::file);
    sketch.inputs.extend(CHANNELS.map(String::from).into_iter().zip(images));
    if kind == PassKind::Sound {
        add_scope(&mut sketch);
    }
    sketch
}

/// Adds a pass that draws the waveform, for a sketch that has only a sound shader.
pub(super) fn add_scope(sketch: &mut Sketch) {
    let shader = Shader::new(Stage::Fragment, Source::new("<scope>", include_str!("scope.glsl")));
    sketch.passes.push(glsl::pass("<scope>", vec![shader], Work::Draw(Draw::over(Sketch::SCREEN))));
    sketch.add_target(Target::new(Sketch::SCREEN));
    sketch.screen = Some(Sketch::SCREEN.into());
}

/// The projects in a JSON file.
pub(crate) fn read_projects(source: &Source, request: &Request) -> Result<Vec<Sketch>> {
    Ok(Project::read_all(source, request)?.iter().map(|project| sketch(project, request)).collect())
}

/// The tabs of the project that would be played, each with the bytes of its string in `json`. The name of each is what
/// follows the file's in a diagnostic, such as `#Buffer A`.
pub fn tabs(json: &str, project: Option<&str>) -> Option<Vec<(Source, Range<usize>)>> {
    let request = SketchSource { project: project.map(String::from), ..SketchSource::default() }.into();
    let project = Project::read_all(&Source::new("", json), &request).ok()?.into_iter().next()?;
    let codes = project.common.into_iter().chain(project.tabs.into_iter().map(|tab| tab.code));
    Some(codes.zip(project.literals).collect())
}

/// The id, the title and all the code of each project in a JSON file.
pub(crate) fn summaries(source: &Source) -> Result<Vec<[String; 3]>> {
    let summary = |project: Project| {
        let sources = project.common.iter().chain(project.tabs.iter().map(|tab| &tab.code));
        let code = sources.map(|source| source.text.as_str()).collect();
        [project.id, project.name, code]
    };
    Ok(Project::read_all(source, &Request::default())?.into_iter().map(summary).collect())
}

fn sketch(project: &Project, request: &Request) -> Sketch {
    let mut sketch = Sketch { name: project.name.clone(), ..Sketch::default() };
    if !project.author.is_empty() {
        let origin = format!("From Shadertoy project {}, by {}", project.id, project.author);
        sketch.credits = vec![origin, format!("Licence: {DEFAULT_LICENSE}")];
    }
    for tab in &project.tabs {
        let shader =
            Shader { stage: Stage::Fragment, sources: project.common.iter().chain([&tab.code]).cloned().collect() };
        // The site never clears its canvas, and shaders use `discard` to keep what earlier frames have drawn.
        let mut pass = glsl::pass(&tab.name, vec![shader], Work::Draw(Draw::over(&tab.name)));
        wrap(&mut pass, tab.kind, tab.channels.each_ref().map(|channel| channel.shape));
        let inputs = tab.channels.iter().map(|channel| input(channel, request));
        pass.inputs.extend(CHANNELS.map(String::from).into_iter().zip(inputs));
        sketch.passes.push(pass);
        if let Some(target) = target(tab) {
            sketch.add_target(target);
        }
        if tab.kind == PassKind::Image {
            sketch.screen = Some(tab.name.clone());
        }
    }
    sketch
}

fn target(tab: &Tab) -> Option<Target> {
    let default = Target::new(&tab.name);
    match tab.kind {
        PassKind::Image | PassKind::Buffer => Some(Target { format: Some(Format::RGBA32F), ..default }),
        PassKind::Cube => {
            let size = Size::fixed(CUBE_SIZE, CUBE_SIZE);
            Some(Target { size, format: Some(Format::RGBA16F), shape: Some(ViewDimension::Cube), ..default })
        }
        PassKind::Sound => None,
    }
}

fn input(channel: &Channel, request: &Request) -> Input {
    let mut input = match &channel.source {
        ChannelSource::Nothing => return Input::generated(Generated::Nothing),
        ChannelSource::Keyboard => return Builtin::Keyboard.input(),
        ChannelSource::Audio => Input::audio(Layout::Shadertoy, None),
        ChannelSource::Webcam => Input::webcam(),
        ChannelSource::Video => Input::generated(Generated::Landscape),
        ChannelSource::Tab(name) => Input::target(name),
        ChannelSource::Stock(name) => stock(name, channel.shape, &request.source.media),
    };
    input.set_flip(channel.flip);
    match &mut input.content {
        Content::Image(image) => image.red_only = channel.red_only,
        Content::Stream(Stream::Audio { .. }) => return input,
        _ => {}
    }
    let mipmaps = channel.mipmaps.then_some(Filter::Linear);
    Input { sampling: Sampling { mipmaps, ..Sampling::new(channel.filter, channel.wrap) }, ..input }
}

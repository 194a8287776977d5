//! A project in one form, whichever spelling of the JSON it came from. Both playing and importing start from this.

use std::ops::Range;
use std::path::Path;

use shaderc_core::Source;
use shaderc_core::reflect::ViewDimension;

use super::json;
use super::outputs::{Output, title};
use super::prelude::PassKind;
use crate::error::{Error, Result};
use crate::files;
use crate::model::{Filter, Wrap};
use crate::request::Request;

/// What the site's terms give a project.
pub(super) const DEFAULT_LICENSE: &str = "CC BY-NC-SA 3.0, unless the code names another";
/// The side of a Cube pass, in pixels.
pub const CUBE_SIZE: u32 = 1024;

/// The ids of the stock textures that the site loads with one channel.
const RED_ONLY: [&str; 7] = ["15", "17", "47", "4sf3Rn", "4dXGzn", "4sf3Rr", "Xdf3zn"];

pub(crate) struct Project {
    pub id: String,
    pub name: String,
    pub author: String,
    pub common: Option<Source>,
    /// The tabs, in the order in which they run.
    pub tabs: Vec<Tab>,
    /// For Common and then each tab, the bytes of its string in the file.
    pub literals: Vec<Range<usize>>,
}

pub(crate) struct Tab {
    /// Chosen here and never taken from the file, so it is safe as the name of a file.
    pub name: String,
    pub kind: PassKind,
    pub code: Source,
    pub channels: [Channel; 4],
}

pub(crate) struct Channel {
    pub source: ChannelSource,
    pub shape: ViewDimension,
    pub filter: Filter,
    pub mipmaps: bool,
    pub wrap: Wrap,
    pub flip: bool,
    pub red_only: bool,
}

pub(crate) enum ChannelSource {
    Nothing,
    Tab(String),
    /// A stock file, by its path on the site.
    Stock(String),
    Keyboard,
    /// The microphone, or music that has no file.
    Audio,
    Webcam,
    /// A video that has no file.
    Video,
}

impl Project {
    /// All projects in the file, or the one that the request asks for.
    pub(crate) fn read_all(source: &Source, request: &Request) -> Result<Vec<Self>> {
        request.source.refuse_companions()?;
        let documents = json::parse(source)?;
        let is_bulk = documents.len() > 1;
        let read = |(index, document): (usize, &json::Document)| {
            let id = if document.info.id.0.is_empty() { (index + 1).to_string() } else { document.info.id.0.clone() };
            let prefix = if is_bulk { format!("{}#{id}/", source.name) } else { format!("{}#", source.name) };
            Self::new(document, id, &prefix, &request.source.path, &source.text)
        };
        let mut projects = documents.iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;
        let Some(wanted) = &request.source.project else { return Ok(projects) };
        match projects.iter().position(|project| [&project.id, &project.name].contains(&wanted)) {
            Some(index) => Ok(vec![projects.swap_remove(index)]),
            None => Err(Error::in_file(&request.source.path, format_args!("has no project `{wanted}`"))
                .suggest(wanted, projects.iter().flat_map(|project| [project.id.as_str(), &project.name]))),
        }
    }

    /// `prefix` goes before a tab's title to name its source.
    fn new(document: &json::Document, id: String, prefix: &str, path: &Path, text: &str) -> Result<Self> {
        let mut common = None;
        let mut named = Vec::new();
        for pass in &document.renderpass {
            match kind(pass).map_err(|cause| Error::in_file(path, cause))? {
                Some(kind) => named.push(NamedPass { name: tab_name(pass, kind, &named), kind, pass }),
                // Some projects were saved with their tabs twice over.
                None => common = Some(&pass.code),
            }
        }
        if named.is_empty() {
            return Err(Error::in_file(path, "has only a Common tab"));
        }
        named.sort_by_key(|tab| tab.kind);

        let tab = |tab: &NamedPass| {
            let channel = |index: usize| {
                let input = tab.pass.inputs.iter().rfind(|input| input.channel.0 == index.to_string());
                channel(input.unwrap_or(&json::Input::default()), &named)
            };
            let code = Source::new(format!("{prefix}{}", title(&tab.name)), &tab.pass.code.text);
            Tab { name: tab.name.clone(), kind: tab.kind, code, channels: std::array::from_fn(channel) }
        };
        let info = &document.info;
        let name = if info.name.0.is_empty() { files::stem(path) } else { info.name.0.clone() };
        let codes = common.into_iter().chain(named.iter().map(|tab| &tab.pass.code));
        let literals = codes.map(|code| code.literal(text)).collect();
        let common = common.map(|code| Source::new(format!("{prefix}Common"), &code.text));
        Ok(Self { id, name, author: info.username.0.clone(), common, tabs: named.iter().map(tab).collect(), literals })
    }
}

struct NamedPass<'a> {
    name: String,
    kind: PassKind,
    pass: &'a json::RenderPass,
}

/// `None` for Common. Old projects give a pass no type, only a name.
fn kind(pass: &json::RenderPass) -> Result<Option<PassKind>, String> {
    let kind = if pass.kind.0.is_empty() { &pass.name.0 } else { &pass.kind.0 }.to_lowercase();
    match kind.as_str() {
        "common" => Ok(None),
        "image" | "" => Ok(Some(PassKind::Image)),
        "sound" => Ok(Some(PassKind::Sound)),
        _ if kind.starts_with("buf") => Ok(Some(PassKind::Buffer)),
        _ if kind.starts_with("cube") => Ok(Some(PassKind::Cube)),
        _ => Err(format!("has a pass of the unknown type `{kind}`")),
    }
}

fn tab_name(pass: &json::RenderPass, kind: PassKind, earlier: &[NamedPass]) -> String {
    let buffers = || Output::BUFFERS.into_iter();
    let by_id = || buffers().find(|buffer| pass.outputs.iter().any(|output| buffer.has_id(&output.id.0)));
    let by_letter = || buffers().find(|it| pass.name.0.to_lowercase().replace(' ', "_").ends_with(&it.name[6..]));
    let default = match kind {
        PassKind::Image => "image",
        PassKind::Sound => "sound",
        PassKind::Cube => "cube_a",
        PassKind::Buffer => by_id().or_else(by_letter).map_or("buffer", |output| output.name),
    };
    if earlier.iter().any(|tab| tab.name == default) { format!("{default}_{}", earlier.len()) } else { default.into() }
}

fn channel(input: &json::Input, tabs: &[NamedPass]) -> Channel {
    let id = input.id.0.as_str();
    let known = Output::all().find(|output| output.has_id(id) || output.has_path(input.path()));
    let tab = |kind: PassKind| {
        let candidates = || tabs.iter().filter(|tab| tab.kind == kind);
        let by_id = candidates().find(|tab| tab.pass.outputs.iter().any(|output| output.id.0 == id));
        let found =
            by_id.or_else(|| candidates().find(|tab| known.as_ref().is_some_and(|output| output.name == tab.name)));
        found.map(|tab| ChannelSource::Tab(tab.name.clone()))
    };
    let stock = || ChannelSource::Stock(input.path().into());
    let (source, shape) = match input.kind() {
        "buffer" => (tab(PassKind::Buffer).unwrap_or(ChannelSource::Nothing), ViewDimension::D2),
        "cubemap" if known.is_some() => (tab(PassKind::Cube).unwrap_or(ChannelSource::Nothing), ViewDimension::Cube),
        "cubemap" => (tab(PassKind::Cube).unwrap_or_else(stock), ViewDimension::Cube),
        "volume" => (stock(), ViewDimension::D3),
        "texture" => (stock(), ViewDimension::D2),
        "keyboard" => (ChannelSource::Keyboard, ViewDimension::D2),
        "music" if files::is_audio(input.path().as_ref()) => (stock(), ViewDimension::D2),
        "video" if files::is_video(input.path().as_ref()) => (stock(), ViewDimension::D2),
        "music" | "musicstream" | "mic" => (ChannelSource::Audio, ViewDimension::D2),
        "video" => (ChannelSource::Video, ViewDimension::D2),
        "webcam" => (ChannelSource::Webcam, ViewDimension::D2),
        _ => (ChannelSource::Nothing, ViewDimension::D2),
    };
    let sampler = &input.sampler;
    Channel {
        source,
        shape,
        filter: if sampler.filter.0 == "nearest" { Filter::Nearest } else { Filter::Linear },
        mipmaps: sampler.filter.0 == "mipmap",
        wrap: if sampler.wrap.0 == "repeat" { Wrap::Repeat } else { Wrap::Clamp },
        flip: sampler.vflip.0.eq_ignore_ascii_case("true") && shape != ViewDimension::D3,
        red_only: input.kind() == "texture" && RED_ONLY.contains(&id),
    }
}

//! Tabs and channels in the form of the site's API.

use serde_json::{Value, json};
use shadepad_sketch::dialect::shadertoy::{self, CHANNELS, Output};
use shadepad_sketch::error::Result;
use shadepad_sketch::files;
use shadepad_sketch::model::{Content, Generated, Image, Input, Stream};
use shaderc_core::reflect::ViewDimension;

use super::channels::{Channel, Channels, filter_name, wrap_name};

pub(super) const BUFFERS: usize = Output::BUFFERS.len();

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TabKind {
    Image,
    Common,
    /// With its index.
    Buffer(usize),
    Cube,
    Sound,
}

pub(super) fn tab(kind: TabKind, code: &str, channels: &Channels) -> Result<Value> {
    let (name, kind, id) = match kind {
        TabKind::Image => ("Image".into(), "image", Some(37)),
        TabKind::Common => ("Common".into(), "common", None),
        TabKind::Buffer(index) => (Output::BUFFERS[index].title(), "buffer", Some(Output::BUFFERS[index].number)),
        TabKind::Cube => (Output::CUBE.title(), "cubemap", Some(Output::CUBE.number)),
        TabKind::Sound => ("Sound".into(), "sound", Some(38)),
    };
    let inputs = channels.bound().filter_map(|(index, channel)| input(index, channel).transpose());
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let outputs = Vec::from_iter(id.map(|id| json!({ "id": id, "channel": 0 })));
    Ok(json!({ "name": name, "type": kind, "description": "", "code": code, "inputs": inputs, "outputs": outputs }))
}

/// `None` for a channel that stays empty.
pub(super) fn input(index: usize, channel: &Channel) -> Result<Option<Value>> {
    let Some((kind, id, path)) = source(channel)? else { return Ok(None) };
    let (flips, is_srgb) = match &channel.input.content {
        Content::Image(Image { flip, srgb, .. }) => (flip.unwrap_or(channel.shape == ViewDimension::D2), *srgb),
        Content::Stream(Stream::Video { flip, srgb, .. }) => (*flip, *srgb),
        _ => (true, false),
    };
    if is_srgb {
        return Err(channel.refusal("decodes sRGB, which Shadertoy does not"));
    }
    let sampler = json!({
        "filter": filter_name(channel.input.sampling),
        "wrap": wrap_name(channel.input.sampling),
        "vflip": flips.to_string(),
        "srgb": "false",
        "internal": "byte",
    });
    Ok(Some(json!({ "id": id, "src": path, "ctype": kind, "channel": index, "sampler": sampler, "published": 1 })))
}

/// The site's kind, id and path for what a channel holds.
fn source(channel: &Channel) -> Result<Option<(&'static str, u32, String)>> {
    let Channel { input, buffer, shape, .. } = channel;
    let is_empty =
        matches!(&input.content, Content::Image(it) if it.generated == Generated::Nothing && it.files.is_empty());
    let stock = input.stock.as_deref().and_then(shadertoy::stock_file).or_else(|| substitute(input, *shape));
    Ok(Some(match (&input.content, shape) {
        _ if let Some((id, name)) = stock => {
            let kind = match shape {
                ViewDimension::Cube => "cubemap",
                ViewDimension::D3 => "volume",
                _ if files::is_audio(name.as_ref()) => "music",
                _ if files::is_video(name.as_ref()) => "video",
                _ => "texture",
            };
            (kind, id, format!("/media/a/{name}"))
        }
        (content, ViewDimension::Cube) if is_empty || matches!(content, Content::Target(_)) => {
            ("cubemap", Output::CUBE.number, Output::CUBE.path())
        }
        (Content::Target(_), ViewDimension::D2) => {
            let Some(index) = buffer else { return Ok(None) };
            ("buffer", Output::BUFFERS[*index].number, Output::BUFFERS[*index].path())
        }
        (_, ViewDimension::D2) if is_empty => return Ok(None),
        (Content::Keyboard { .. }, _) => ("keyboard", 33, "/presets/tex00.jpg".into()),
        (Content::Stream(Stream::Audio { file: None, .. }), _) => ("mic", 32, "/presets/mic.png".into()),
        (Content::Stream(Stream::Video { file: None, .. }), _) => ("webcam", 31, "/presets/webcam.png".into()),
        _ => {
            let error = channel.refusal("reads an image or a file, which Shadertoy cannot be given");
            return Err(error.hint("choose a built-in image for it, and one of the site's textures takes its place"));
        }
    }))
}

/// The id and the name of the site's texture that takes the place of a built-in image.
pub(super) fn substitute(input: &Input, shape: ViewDimension) -> Option<(u32, &'static str)> {
    let Content::Image(image) = &input.content else { return None };
    let is_built_in = image.files.is_empty() && input.stock.is_none() && image.generated != Generated::Nothing;
    if is_built_in { shadertoy::stock_file_like(image.generated, shape) } else { None }
}

/// What has to be entered on the site for one tab of a project.
#[derive(Clone, Debug, PartialEq)]
pub struct ProjectTab {
    pub name: String,
    pub code: String,
    /// For each channel that is in use, its name, its content and its settings.
    pub channels: Vec<[String; 3]>,
}

impl ProjectTab {
    /// The tabs of a project that [`bake_project`](super::bake_project) has written.
    pub fn all(project: &[u8]) -> Vec<Self> {
        let project: Value = serde_json::from_slice(project).unwrap_or_default();
        let tab = |pass: &Value| {
            let mut channels = Vec::from_iter(items(&pass["inputs"]).filter_map(describe_input));
            channels.sort();
            let name = Some(text(&pass["name"])).filter(|name| !name.is_empty()).unwrap_or_else(|| text(&pass["type"]));
            Self { name, code: text(&pass["code"]), channels }
        };
        items(&project["Shader"]["renderpass"]).map(tab).collect()
    }
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| if value.is_null() { String::new() } else { value.to_string() }, String::from)
}

fn describe_input(input: &Value) -> Option<[String; 3]> {
    let channel = CHANNELS.get(text(&input["channel"]).parse::<usize>().ok()?)?;
    let (kind, id, sampler) =
        (text(&input["ctype"]), input["id"].as_u64().unwrap_or_default() as u32, &input["sampler"]);
    let content = match kind.as_str() {
        "buffer" | "cubemap" if let Some(output) = Output::all().find(|output| output.number == id) => output.title(),
        "keyboard" => "Keyboard".into(),
        "mic" => "Microphone".into(),
        "webcam" => "Webcam".into(),
        _ => {
            let path = text(&input["src"]);
            let name = path.rsplit('/').next().unwrap_or_default();
            shadertoy::stock_title(name)
                .map_or_else(|| format!("{kind} {name:.12}"), |title| format!("{kind} of {title}"))
        }
    };
    let mut settings = format!("filter {}, wrap {}", text(&sampler["filter"]), text(&sampler["wrap"]));
    if ["texture", "cubemap", "video", "webcam"].contains(&kind.as_str()) && id != Output::CUBE.number {
        settings += if text(&sampler["vflip"]) == "true" { ", VFlip on" } else { ", VFlip off" };
    }
    Some([(*channel).into(), content, settings])
}

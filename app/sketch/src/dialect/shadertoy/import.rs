//! Writes a project out as a sketch folder that draws the same.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use shaderc_core::reflect::ViewDimension;
use toml::Value;

use super::prelude::PassKind;
use super::project::{CUBE_SIZE, Channel, ChannelSource, DEFAULT_LICENSE, Project, Tab};
use super::stock;
use crate::dialect::uniforms::CHANNELS;
use crate::error::Result;
use crate::files::{self, Files};
use crate::model::manifest::MEDIA_FOLDER;
use crate::model::{Filter, Wrap, manifest};
use crate::request::Request;

const COMMON: &str = "common.glsl";

/// The files to write, by relative path. Each project of a bulk export gets a folder.
pub fn import(request: &Request, files: &mut Files) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let projects = Project::read_all(&files.source(&request.source.path)?, request)?;
    let mut written = BTreeMap::new();
    for (index, project) in projects.iter().enumerate() {
        let folder = if projects.len() > 1 { folder_name(index, &project.name) } else { PathBuf::new() };
        written.insert(folder.join(manifest::FILE_NAME), manifest(project).into_bytes());
        if let Some(common) = &project.common {
            written.insert(folder.join(COMMON), common.text.clone().into_bytes());
        }
        for tab in &project.tabs {
            written.insert(folder.join(format!("{}.frag", tab.name)), tab.code.text.clone().into_bytes());
            for (name, path) in
                used_channels(project, tab).flat_map(|channel| found_media(channel, &request.source.media))
            {
                written.insert(folder.join(MEDIA_FOLDER).join(name), files.bytes(&path)?);
            }
        }
    }
    Ok(written.into_iter().collect())
}

fn folder_name(index: usize, title: &str) -> PathBuf {
    let words: Vec<&str> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").to_lowercase().chars().take(40).collect();
    format!("{:03}-{slug}", index + 1).trim_end_matches('-').into()
}

/// The channels whose media the code may read or measure, and those whose audio plays even if it does not.
fn used_channels<'a>(project: &Project, tab: &'a Tab) -> impl Iterator<Item = &'a Channel> {
    let sources = project.common.iter().chain([&tab.code]);
    let names = BTreeSet::from_iter(sources.flat_map(|source| shaderc_core::outline(&source.text).identifiers));
    // A macro can paste a number to `iChannel`, and an included file can mention any channel.
    let may_use_any =
        ["iChannel", "iChannelResolution", "iChannelTime", "include"].iter().any(|it| names.contains(*it));
    let may_have_audio =
        |channel: &Channel| matches!(&channel.source, ChannelSource::Stock(path) if !files::is_image(path.as_ref()));
    let channels = CHANNELS.into_iter().zip(&tab.channels);
    channels
        .filter(move |(name, channel)| may_use_any || names.contains(*name) || may_have_audio(channel))
        .map(|it| it.1)
}

fn found_media(channel: &Channel, media: &[PathBuf]) -> Vec<(String, PathBuf)> {
    let ChannelSource::Stock(path) = &channel.source else { return Vec::new() };
    let find = |name: String| {
        let path = media.iter().map(|folder| Path::join(folder, &name)).find(|path| path.is_file())?;
        Some((name, path))
    };
    stock::file_names(path, channel.shape).into_iter().filter_map(find).collect()
}

fn manifest(project: &Project) -> String {
    let mut lines = Vec::new();
    if !project.author.is_empty() {
        let credit = format!("# From Shadertoy project {}, by {}, whose licence applies.", project.id, project.author);
        lines.push(credit.replace(char::is_control, " "));
    }
    lines.push(format!("format = {}", manifest::FORMAT));
    lines.push(format!("name = {}", Value::from(project.name.as_str())));
    if !project.author.is_empty() {
        lines.push(format!("license = \"{DEFAULT_LICENSE}\""));
    }
    if project.common.is_some() {
        lines.push(format!("common = \"{COMMON}\""));
    }
    lines.extend(project.tabs.iter().flat_map(pass));
    lines.join("\n") + "\n"
}

fn pass(tab: &Tab) -> Vec<String> {
    let mut lines = vec!["\n[[pass]]".into(), format!("fragment = \"{}.frag\"", tab.name)];
    match tab.kind {
        PassKind::Cube => {
            lines.push(format!("kind = \"cube\"\nsize = [{CUBE_SIZE}, {CUBE_SIZE}]\nformat = \"rgba16f\""))
        }
        PassKind::Image | PassKind::Buffer | PassKind::Sound => {}
    }
    let entry = |(name, channel)| format!("textures.{name} = {{ {} }}", texture(channel).join(", "));
    lines.extend(CHANNELS.into_iter().zip(&tab.channels).map(entry));
    lines
}

fn texture(channel: &Channel) -> Vec<String> {
    let text = |key: &str, value: &str| format!("{key} = {}", Value::from(value));
    let mut keys = vec![match &channel.source {
        ChannelSource::Nothing => text("builtin", "nothing"),
        ChannelSource::Keyboard => text("builtin", "keyboard"),
        ChannelSource::Audio => text("builtin", "audio"),
        ChannelSource::Webcam => text("builtin", "webcam"),
        ChannelSource::Video => text("builtin", "landscape"),
        ChannelSource::Tab(name) => text("pass", name),
        ChannelSource::Stock(path) => text("stock", &stock::file_names(path, channel.shape)[0]),
    }];
    match channel.shape {
        ViewDimension::Cube => keys.push(text("kind", "cube")),
        ViewDimension::D3 => keys.push(text("kind", "volume")),
        _ => {}
    }
    if matches!(&channel.source, ChannelSource::Stock(path) if files::is_audio(path.as_ref())) {
        return keys;
    }
    if matches!(
        channel.source,
        ChannelSource::Tab(_) | ChannelSource::Stock(_) | ChannelSource::Video | ChannelSource::Webcam
    ) {
        keys.push(text("filter", if channel.filter == Filter::Nearest { "nearest" } else { "linear" }));
        keys.push(text("wrap", if channel.wrap == Wrap::Repeat { "repeat" } else { "clamp" }));
        keys.push(format!("mipmaps = {}", channel.mipmaps));
    }
    if matches!(channel.source, ChannelSource::Stock(_) | ChannelSource::Video | ChannelSource::Webcam) {
        keys.push(format!("flip = {}", channel.flip));
        if channel.red_only {
            keys.push("red_only = true".into());
        }
    }
    keys
}

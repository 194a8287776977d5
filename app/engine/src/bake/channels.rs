//! Which of Shadertoy's four channels each sampler becomes.

use shadepad_sketch::dialect::shadertoy::CHANNELS;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::{Content, Filter, Input, Layout, Sampling, Stream, Wrap};
use shadepad_sketch::plan::Step;
use shaderc_core::reflect::{Texture, ViewDimension};

pub(super) struct Channels<'a>([Option<(&'a Texture, &'a Input)>; 4]);

impl<'a> Channels<'a> {
    /// A sampler that is named after a channel keeps that channel. A sampler whose size alone is used needs a channel
    /// too.
    pub(super) fn assign(step: &'a Step) -> Result<Self> {
        let wanted = step.textures().filter(|(texture, _)| step.needs(texture));
        let own = |texture: &Texture| CHANNELS.iter().position(|name| *name == texture.name);
        let (named, others): (Vec<_>, Vec<_>) = wanted.partition(|(texture, _)| own(texture).is_some());
        let mut channels = [None; 4];
        for (texture, input) in named.into_iter().chain(others) {
            let refuse = |cause| Error::new(format!("`{}` {cause}", texture.name)).at(step.place(&texture.declaration));
            match &input.content {
                _ if texture.storage.is_some() => return Err(refuse("is an image, which Shadertoy lacks")),
                Content::Stream(Stream::Audio { layout, .. }) if *layout != Layout::Shadertoy => {
                    return Err(refuse("holds audio in a layout that Shadertoy lacks"));
                }
                _ => {}
            }
            let free = own(texture).or_else(|| channels.iter().position(Option::is_none));
            channels[free.ok_or_else(|| refuse("is a fifth texture, and Shadertoy has four channels"))?] =
                Some((texture, input));
        }
        Ok(Self(channels))
    }

    /// Each channel that is in use, by its index.
    pub(super) fn bound(&self) -> impl Iterator<Item = (usize, &'a Texture, &'a Input)> {
        self.0
            .into_iter()
            .enumerate()
            .filter_map(|(index, bound)| bound.map(|(texture, input)| (index, texture, input)))
    }

    fn iter(&self) -> impl Iterator<Item = (&'static str, &'a Texture, &'a Input)> {
        self.bound().map(|(index, texture, input)| (CHANNELS[index], texture, input))
    }

    pub(super) fn stand_ins(&self) -> impl Iterator<Item = (String, String)> {
        self.iter().map(|(channel, texture, _)| (texture.name.clone(), channel.into()))
    }

    /// The channel of a sampler. One that is named after a channel has that, even if it is not used.
    pub(super) fn index(&self, sampler: &str) -> Option<usize> {
        let bound = self.0.iter().position(|bound| bound.is_some_and(|(texture, _)| texture.name == sampler));
        bound.or_else(|| CHANNELS.iter().position(|name| *name == sampler))
    }

    pub(super) fn shapes(&self) -> [ViewDimension; 4] {
        self.0.map(|bound| bound.map_or(ViewDimension::D2, |(texture, _)| texture.dimension))
    }

    /// For each channel, what the user has to choose on the site.
    pub(super) fn instructions(&self) -> impl Iterator<Item = String> {
        self.iter().map(|(channel, texture, input)| {
            let filter = filter_name(input.sampling);
            let wrap = if input.sampling.wrap == Wrap::Clamp { "clamp" } else { "repeat" };
            format!("{channel}: {} for {} (filter {filter}, wrap {wrap})", describe(&input.content), texture.name)
        })
    }
}

/// The site's name for a channel's filter.
pub(super) fn filter_name(sampling: Sampling) -> &'static str {
    match sampling.magnify {
        _ if sampling.mipmaps.is_some() => "mipmap",
        Filter::Linear => "linear",
        Filter::Nearest => "nearest",
    }
}

fn describe(content: &Content) -> String {
    let (file, otherwise) = match content {
        Content::Image(image) => (image.files.first(), "an image"),
        Content::Stream(Stream::Audio { file, .. }) => (file.as_ref(), "music"),
        Content::Stream(Stream::Video { file, .. }) => (file.as_ref(), "the webcam"),
        Content::Keyboard { .. } => (None, "the keyboard"),
        Content::Target(_) => (None, "a black image"),
    };
    // The name is quoted with escapes, so that it cannot end the comment that it stands in.
    file.and_then(|path| path.file_name()).map_or(otherwise.into(), |name| format!("{:?}", name.to_string_lossy()))
}

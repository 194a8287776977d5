//! What each of a tab's four channels holds.

use shadepad_sketch::dialect::shadertoy::CHANNELS;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::{Content, Filter, Input, Layout, Sampling, Stream, Wrap};
use shadepad_sketch::plan::LinkedPass;
use shaderc_core::Location;
use shaderc_core::reflect::{Texture, ViewDimension};

pub(super) struct Channel {
    pub input: Input,
    /// The index of the buffer that holds the input, if that is a render target.
    pub buffer: Option<usize>,
    pub shape: ViewDimension,
    /// The name of the first sampler that reads the channel, and its place.
    pub reader: (String, Option<Location>),
}

impl Channel {
    pub(super) fn of_sampler(
        pass: &LinkedPass,
        texture: &Texture,
        input: &Input,
        buffer: Option<usize>,
    ) -> Result<Self> {
        let reader = (texture.name.clone(), pass.place(&texture.declaration).or_else(|| pass.origin()));
        let channel = Self { input: input.clone(), buffer, shape: texture.dimension, reader };
        match &input.content {
            _ if texture.storage.is_some() => Err(channel.refusal("is an image, which Shadertoy lacks")),
            Content::Stream(Stream::Audio { layout, .. }) if *layout != Layout::Shadertoy => {
                Err(channel.refusal("holds audio in a layout that Shadertoy lacks"))
            }
            _ => Ok(channel),
        }
    }

    /// A channel for the texels of the render target that a buffer holds.
    fn of_buffer(target: &str, buffer: usize) -> Self {
        Self {
            input: Input::target(target),
            buffer: Some(buffer),
            shape: ViewDimension::D2,
            reader: (target.into(), None),
        }
    }

    pub(super) fn refusal(&self, cause: &str) -> Error {
        Error::new(format!("`{}` {cause}", self.reader.0)).at(self.reader.1.clone())
    }
}

#[derive(Default)]
pub(super) struct Channels(pub [Option<Channel>; 4]);

impl Channels {
    /// Returns the index of the channel. A sampler that is named after a channel gets that one, if it is free.
    pub(super) fn bind(&mut self, channel: Channel) -> Result<usize> {
        let is_same = |other: &Channel| {
            (&other.input.content, other.input.sampling, other.buffer, other.shape)
                == (&channel.input.content, channel.input.sampling, channel.buffer, channel.shape)
        };
        // Samplers that read a stand-in differ on the site, where the user chooses an image for each.
        let is_shared =
            |other: &Channel| is_same(other) && (other.buffer.is_some() || other.reader.0 == channel.reader.0);
        let own = CHANNELS.iter().position(|name| *name == channel.reader.0);
        let index = own
            .filter(|&index| self.0[index].as_ref().is_none_or(is_same))
            .or_else(|| self.0.iter().position(|other| other.as_ref().is_some_and(is_shared)))
            .or_else(|| self.0.iter().position(Option::is_none))
            .ok_or_else(|| channel.refusal("is a fifth texture, and Shadertoy has four channels"))?;
        self.0[index].get_or_insert(channel);
        Ok(index)
    }

    /// Like [`Self::bind`], for a buffer that is only fetched from, so that its filter and wrap mode do not matter.
    pub(super) fn bind_texels(&mut self, target: &str, buffer: usize) -> Result<usize> {
        let known = self.bound().find(|(_, channel)| channel.buffer == Some(buffer)).map(|(index, _)| index);
        known.map_or_else(|| self.bind(Channel::of_buffer(target, buffer)), Ok)
    }

    /// A channel with the sketch's audio, for the level that `pass` reads.
    pub(super) fn bind_audio(&mut self, pass: &LinkedPass) -> Result<usize> {
        let input = Input::audio(Layout::Shadertoy, None);
        let known = self.bound().find(|(_, channel)| channel.input.content == input.content).map(|(index, _)| index);
        let reader = ("the audio level".into(), pass.origin());
        known.map_or_else(|| self.bind(Channel { input, buffer: None, shape: ViewDimension::D2, reader }), Ok)
    }

    /// Each channel that is in use, with its index.
    pub(super) fn bound(&self) -> impl Iterator<Item = (usize, &Channel)> {
        self.0.iter().enumerate().filter_map(|(index, channel)| Some((index, channel.as_ref()?)))
    }

    pub(super) fn shapes(&self) -> [ViewDimension; 4] {
        self.0.each_ref().map(|channel| channel.as_ref().map_or(ViewDimension::D2, |it| it.shape))
    }

    /// For each channel, what the user has to choose on the site.
    pub(super) fn instructions(&self) -> impl Iterator<Item = String> {
        self.bound().map(|(index, Channel { input, reader: (sampler, _), .. })| {
            let (filter, wrap) = (filter_name(input.sampling), wrap_name(input.sampling));
            format!("{}: {} for {sampler} (filter {filter}, wrap {wrap})", CHANNELS[index], describe(&input.content))
        })
    }
}

/// `iChannelResolution` is about all four channels, so it is no reason to fill one that is neither read nor bound.
pub(super) fn is_used_or_bound(pass: &LinkedPass, texture: &Texture) -> bool {
    texture.used || !pass.unbound.contains(&texture.name)
}

/// The site's name for a channel's wrap mode. The code mirrors, and needs the channel clamped for that.
pub(super) fn wrap_name(sampling: Sampling) -> &'static str {
    if sampling.wrap == Wrap::Repeat { "repeat" } else { "clamp" }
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

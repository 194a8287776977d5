//! Takes the place of `midi.rs` in a build without the `devices` feature.

pub(crate) enum Controllers {}

impl Controllers {
    pub(crate) fn open(_: impl Fn(&[u8]) + Clone + Send + 'static) -> shadepad_sketch::error::Result<Self> {
        Err(shadepad_sketch::error::Error::new("this shadepad was built without MIDI"))
    }

    pub(crate) fn names(&self) -> Vec<String> {
        match *self {}
    }
}

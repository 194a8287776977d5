//! What a test gives a program, by the names in its reflection.

use std::collections::BTreeMap;
use std::rc::Rc;

use shaderc_core::Program;

/// The inputs of one draw or dispatch. A value that is not given is its initialiser, or else zero.
#[derive(Clone, Default)]
pub(crate) struct Inputs {
    pub(super) values: BTreeMap<String, Vec<f64>>,
    pub(super) blocks: BTreeMap<String, Vec<u8>>,
    pub(super) attributes: BTreeMap<String, Vec<f64>>,
    pub(super) images: BTreeMap<String, Image>,
    pub(super) linear_samplers: Vec<String>,
}

impl Inputs {
    /// Sets a uniform or a buffer variable. An array sized at run time grows to hold `values`.
    pub(crate) fn set(mut self, name: &str, values: &[impl Into<f64> + Copy]) -> Self {
        self.values.insert(name.into(), widen(values));
        self
    }

    /// Gives the bytes of a block directly, so that its layout is the test's and not the reflection's.
    pub(crate) fn words(mut self, block: &str, words: impl IntoIterator<Item = u32>) -> Self {
        self.blocks.insert(block.into(), words.into_iter().flat_map(u32::to_le_bytes).collect());
        self
    }

    /// The live variant of `program` as a program of its own, and these inputs with its numbers.
    pub(crate) fn for_live_variant(mut self, program: &Program) -> Option<(Program, Self)> {
        let mut variant = program.clone();
        let live = variant.live.take()?;
        variant.reflection.entry_points.iter_mut().for_each(|entry| entry.resources.push(live.block.name.clone()));
        self.blocks.insert(live.block.name.clone(), live.numbers);
        variant.reflection.blocks.push(live.block);
        variant.wgsl = live.wgsl;
        Some((variant, self))
    }

    /// Fills a block with `count` floats, each of which is its own offset in bytes.
    pub(crate) fn offsets(self, block: &str, count: u16) -> Self {
        self.words(block, (0..count).map(|word| f32::from(4 * word).to_bits()))
    }

    /// Sets an attribute, vertex after vertex. The values repeat for as many vertices as are drawn.
    pub(crate) fn attribute(mut self, name: &str, values: &[impl Into<f64> + Copy]) -> Self {
        self.attributes.insert(name.into(), widen(values));
        self
    }

    /// Binds a texture or a storage image.
    pub(crate) fn image(mut self, name: &str, image: Image) -> Self {
        self.images.insert(name.into(), image);
        self
    }

    /// Makes a combined or separate sampler filter linearly. All others take the nearest texel of the nearest level.
    pub(crate) fn linear(mut self, sampler: &str) -> Self {
        self.linear_samplers.push(sampler.into());
        self
    }
}

fn widen(values: &[impl Into<f64> + Copy]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}

/// The texels of a texture of any kind. Its third axis is depth, layer, cube face or sample, as the kind has it.
#[derive(Clone)]
pub(crate) struct Image {
    pub(super) size: [u32; 3],
    pub(super) levels: u32,
    pub(super) texel: Rc<dyn Fn([f64; 4]) -> [f64; 4]>,
}

impl Image {
    /// An image whose texels are a function of x, y, z and level.
    pub(crate) fn new(size: [u32; 3], texel: impl Fn([f64; 4]) -> [f64; 4] + 'static) -> Self {
        Self { size, levels: 1, texel: Rc::new(texel) }
    }

    /// An image whose every texel is its own x, y, z and level.
    pub(crate) fn coordinates(size: [u32; 3]) -> Self {
        Self::new(size, |place| place)
    }

    /// One texel, with `value` in every channel.
    pub(crate) fn solid(value: impl Into<f64>) -> Self {
        let value = value.into();
        Self::new([1; 3], move |_| [value; 4])
    }

    pub(crate) fn levels(self, levels: u32) -> Self {
        Self { levels, ..self }
    }
}

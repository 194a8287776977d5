//! The interface that a host binds by.

mod bindings;
mod comment;
mod describe;
mod interface;
mod uniforms;
mod value;

pub(crate) use bindings::{Bindings, assign as assign_bindings};
pub(crate) use comment::declaration;
pub(crate) use describe::describe;
pub use interface::{
    Access, Block, BlockKind, Declaration, EntryPoint, Interpolation, Precision, Reflection, SampleType, Sampler,
    StorageImage, Texture, Uniform, Varying, ViewDimension,
};
pub use value::{Scalar, ValueType};

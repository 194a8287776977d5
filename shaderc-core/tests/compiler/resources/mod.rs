//! What a host binds, and the reflection that it binds by.

mod blocks;
mod compute;
mod images;
mod reflection;
mod samplers;
mod sampling;
mod uniform_reflection;

//! The language at large: its preprocessor, library, versions and stages.

mod includes;
mod library;
mod preprocessor;
mod varyings;
mod versions;

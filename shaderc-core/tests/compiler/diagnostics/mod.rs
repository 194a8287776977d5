//! What the compiler tells its user: errors, warnings, and the WGSL itself.

mod advice;
mod errors;
mod output;
mod warnings;

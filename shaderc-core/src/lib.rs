//! A compiler from GLSL to WGSL, with reflection and precise diagnostics.
//!
//! It reads GLSL ES 1.00 to 3.20 and desktop GLSL 1.10 to 4.60, for the vertex, fragment and compute stages, and
//! keeps GLSL's meaning where WGSL's differs. It knows no disk and no GPU: text goes in, and text and a description
//! of the interface come out.
//!
//! ```
//! use shaderc_core::{NoIncludes, Options, Shader, Source, Stage, compile};
//!
//! let glsl = "
//!     uniform vec3 tint = vec3(1.0, 0.5, 0.25); // The colour of the stripes
//!     void main() { gl_FragColor = vec4(tint * mod(gl_FragCoord.x, 2.0), 1.0); }";
//! let shader = Shader::new(Stage::Fragment, Source::new("stripes.frag", glsl));
//!
//! let compilation = compile(&[shader], &Options::default(), &mut NoIncludes);
//! for diagnostic in &compilation.diagnostics {
//!     eprintln!("{diagnostic}");
//! }
//! let program = compilation.program.expect("the shader is valid");
//! assert!(program.wgsl.contains("@fragment"));
//!
//! // The host fills each buffer through the reflection, and needs to know no layout rule.
//! let (block, tint) = (&program.reflection.blocks[0], &program.reflection.uniforms[0]);
//! let mut bytes = vec![0; block.size as usize];
//! tint.write(&mut bytes, tint.initial.as_deref().unwrap_or_default());
//! assert_eq!(tint.read(&bytes), [1.0, 0.5, 0.25]);
//! assert_eq!(tint.declaration.comment.as_deref(), Some("The colour of the stripes"));
//! ```
//!
//! # Coordinates
//!
//! A program draws in OpenGL's row order: row 0 of a target is the bottom of the image. So `gl_FragCoord`, `dFdy`
//! and textures that were drawn to all mean what they do in OpenGL. The host flips the image once, when it
//! shows it, and counts clockwise triangles as facing the front.

#![warn(missing_docs)]

mod analysis;
mod arena;
pub mod assist;
mod bindings;
mod check;
mod comment;
mod constants;
mod context;
mod describe;
mod diagnostic;
pub mod flatten;
mod fold;
mod format;
mod highlight;
mod input;
pub mod inspect;
mod instrument;
mod ir;
mod language;
mod layout;
mod limits;
mod live;
mod lower;
mod name_log;
mod naming;
mod occurrence;
mod operator;
mod outline;
mod pipeline;
mod preprocess;
mod quick;
pub mod reflect;
mod source;
mod stage;
mod survey;
mod symbol;
mod syntax;
mod tokens;
mod wgsl;

pub use constants::{Constant, ConstantKind};
pub use diagnostic::{Code, Diagnostic, Fix, Related, Severity};
pub use format::format;
pub use highlight::{Highlighter, TokenClass};
pub use input::{Includes, NoIncludes, Options, Replacement, Rules, Shader, Source, Version};
pub use live::Live;
pub use outline::{Outline, outline};
pub use pipeline::{Compilation, Program, compile};
pub use quick::Quick;
pub use source::Location;
pub use stage::Stage;
pub use tokens::{Token, TokenKind, Tokens};

//! Checks baked text by the site's rules.

use shadepad_sketch::dialect::shadertoy::{self, PassKind};
use shadepad_sketch::error::{Result, first_error, has_errors};
use shadepad_sketch::model::{Draw, Pass, Sketch, Work};
use shaderc_core::reflect::ViewDimension;
use shaderc_core::{Rules, Shader, Source, Stage, Version};

/// Compiles the text as GLSL ES 3.00, which lacks some of what a sketch may use.
pub(super) fn verify(text: &str, kind: PassKind, shapes: [ViewDimension; 4]) -> Result<()> {
    let shader = Shader::new(Stage::Fragment, Source::new("the baked shader", text));
    let mut pass = Pass::new("Image", vec![shader], Work::Draw(Draw::over(Sketch::SCREEN)));
    shadertoy::wrap(&mut pass, kind, shapes);
    pass.options.rules = Rules::Strict(Version::Es(300));
    let diagnostics = shaderc_core::compile(&pass.shaders, &pass.options, &mut shaderc_core::NoIncludes).diagnostics;
    if has_errors(&diagnostics) {
        return Err(first_error(diagnostics).hint("Shadertoy has only GLSL ES 3.00"));
    }
    Ok(())
}

//! The two compilers, each with the wrapper that it needs around a pass.

use std::panic::{AssertUnwindSafe, catch_unwind};

use naga::back::wgsl::{WriterFlags, write_string};
use naga::front::glsl::Frontend;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shaderc_core::{NoIncludes, Options, Rules, Shader, Source, Stage, Version};

use crate::archive::Pass;

const UNIFORMS: [&str; 10] = [
    "vec3 iResolution",
    "float iTime",
    "float iTimeDelta",
    "int iFrame",
    "float iFrameRate",
    "vec4 iMouse",
    "vec4 iDate",
    "float iSampleRate",
    "float iChannelTime[4]",
    "vec3 iChannelResolution[4]",
];

pub trait Compiler {
    /// The whole text that it is given for `pass`.
    fn wrap(&self, pass: &Pass) -> String;

    /// The WGSL, unless it refuses the text.
    fn translate(&mut self, text: &str) -> Option<String>;
}

fn wrap(declarations: &str, pass: &Pass) -> String {
    let Pass { code, main, .. } = pass;
    format!(
        "{declarations}layout(location = 0) out vec4 shadepad_color;\n\
         #define HW_PERFORMANCE 1\n{code}void main() {{ {main} }}\n"
    )
}

/// All of `compile`, so with the reflection, the warnings and the source map, which naga is not asked for.
pub struct Shadepad(Options);

impl Shadepad {
    pub fn plain() -> Self {
        let mut options = Options::default();
        options.rules = Rules::Lenient(Version::Es(300));
        Self(options)
    }

    /// With a loop budget, and with the live variant, so it writes two programs.
    pub fn for_window() -> Self {
        let Self(mut options) = Self::plain();
        (options.loop_budget, options.live_numbers) = (Some(Default::default()), true);
        Self(options)
    }
}

impl Compiler for Shadepad {
    fn wrap(&self, pass: &Pass) -> String {
        let mut text = String::from("precision highp float;\nprecision highp sampler3D;\n");
        text.extend(UNIFORMS.map(|uniform| format!("uniform {uniform};\n")));
        text.extend((0..).zip(pass.channels).map(|(n, shape)| format!("uniform sampler{shape} iChannel{n};\n")));
        wrap(&text, pass)
    }

    fn translate(&mut self, text: &str) -> Option<String> {
        let shader = Shader::new(Stage::Fragment, Source::new("pass", text));
        Some(shaderc_core::compile(&[shader], &self.0, &mut NoIncludes).program?.wgsl)
    }
}

/// It keeps its front end and its validator from one shader to the next, as its documentation advises.
pub struct Naga(Frontend, Validator);

impl Default for Naga {
    fn default() -> Self {
        Self(Frontend::default(), Validator::new(ValidationFlags::all(), Capabilities::all()))
    }
}

impl Compiler for Naga {
    /// naga reads only Vulkan's GLSL, which has no loose uniforms, and no combined samplers either.
    fn wrap(&self, pass: &Pass) -> String {
        let mut text = format!("#version 450\nlayout(binding = 0) uniform Site {{ {}; }};\n", UNIFORMS.join("; "));
        text += "layout(binding = 1) uniform sampler shadepad_sampler;\n";
        text.extend((0..).zip(pass.channels).map(|(n, shape)| {
            format!(
                "layout(set = 1, binding = {n}) uniform texture{shape} shadepad_texture{n};\n\
                 #define iChannel{n} sampler{shape}(shadepad_texture{n}, shadepad_sampler)\n"
            )
        }));
        wrap(&text, pass)
    }

    fn translate(&mut self, text: &str) -> Option<String> {
        let translate = AssertUnwindSafe(|| {
            let module = self.0.parse(&naga::ShaderStage::Fragment.into(), text).ok()?;
            let info = self.1.validate(&module).ok()?;
            write_string(&module, &info, WriterFlags::empty()).ok()
        });
        catch_unwind(translate).ok().flatten()
    }
}

//! Which versions of GLSL have what, and how hard a shader is held to its version.

use crate::diagnostic::{Report, Reports, Severity};
use crate::source::Span;
use crate::{Rules, Version};

/// Stands for the version number of something that a family of versions never had.
pub(crate) const NEVER: u16 = u16::MAX;

/// The versions that have a feature.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Since {
    es: u16,
    desktop: u16,
    /// GLSL ES 3.00 dropped it. Desktop drivers keep such things in every profile.
    legacy: bool,
    /// Extensions that bring it to other versions, without their `GL_VENDOR_` prefix.
    extensions: &'static [&'static str],
}

pub(crate) const fn since(es: u16, desktop: u16) -> Since {
    Since { es, desktop, legacy: false, extensions: &[] }
}

impl Since {
    pub(crate) const ALWAYS: Self = since(100, 110);
    pub(crate) const LEGACY: Self = Self::ALWAYS.legacy();
    pub(crate) const DESKTOP: Self = since(NEVER, 110);
    /// Unsigned and bit operations, `switch`, `in` and `out`, and the `texture` family.
    pub(crate) const MODERN: Self = since(300, 130).or(&["gpu_shader4"]);
    /// Array constructors, `length()` and matrices that are not square.
    pub(crate) const ARRAYS: Self = since(300, 120);
    pub(crate) const COMPUTE: Self = since(310, 430).or(&["compute_shader"]);
    pub(crate) const STORAGE: Self = since(310, 430).or(&["shader_storage_buffer_object"]);
    pub(crate) const IMAGES: Self = since(310, 420).or(&["shader_image_load_store"]);
    pub(crate) const SHADER5: Self = since(320, 400).or(&["gpu_shader5"]);
    pub(crate) const SAMPLES: Self =
        since(320, 400).or(&["sample_variables", "sample_shading", "shader_multisample_interpolation"]);
    /// Initialiser lists, scalar swizzles and the other comforts of GLSL 4.20.
    pub(crate) const PACK420: Self = since(NEVER, 420).or(&["shading_language_420pack"]);
    /// Any order of qualifiers, and `binding`.
    pub(crate) const BINDINGS: Self = since(310, 420).or(&["shading_language_420pack"]);
    /// Separate textures and samplers, and `set`.
    pub(crate) const VULKAN: Self = since(310, 140);

    pub(crate) const fn legacy(self) -> Self {
        Self { legacy: true, ..self }
    }

    pub(crate) const fn or(self, extensions: &'static [&'static str]) -> Self {
        Self { extensions, ..self }
    }

    pub(crate) fn includes(self, version: Version) -> bool {
        match version {
            Version::Es(number) => number >= self.es && !(self.legacy && number >= 300),
            Version::Desktop(number) => number >= self.desktop,
        }
    }

    fn advice(self, version: Version) -> String {
        let is_es = matches!(version, Version::Es(_));
        if self.legacy && is_es {
            return "GLSL ES 3.00 dropped it".into();
        }
        let versions = [(self.es, Version::Es(self.es)), (self.desktop, Version::Desktop(self.desktop))];
        let mut ways: Vec<_> =
            versions.iter().filter(|(number, _)| *number != NEVER).map(|(_, version)| version.to_string()).collect();
        let fits = |name: &&&str| self.extensions.contains(&without_vendor(name)) && !(is_es && is_desktop_only(name));
        ways.extend(EXTENSIONS.iter().find(fits).map(|name| format!("`#extension {name} : enable`")));
        format!("it needs {}", ways.join(" or "))
    }
}

pub(crate) fn is_desktop_only(extension: &str) -> bool {
    extension.starts_with("GL_ARB") || extension == "GL_EXT_gpu_shader4"
}

/// The extensions that a shader may enable. Each is also a macro.
pub(crate) const EXTENSIONS: &[&str] = &[
    "GL_ARB_arrays_of_arrays",
    "GL_ARB_compute_shader",
    "GL_ARB_conservative_depth",
    "GL_ARB_derivative_control",
    "GL_ARB_draw_buffers",
    "GL_ARB_enhanced_layouts",
    "GL_ARB_explicit_attrib_location",
    "GL_ARB_explicit_uniform_location",
    "GL_ARB_gpu_shader5",
    "GL_ARB_gpu_shader_fp64",
    "GL_ARB_sample_shading",
    "GL_ARB_separate_shader_objects",
    "GL_ARB_shader_bit_encoding",
    "GL_ARB_shader_image_load_store",
    "GL_ARB_shader_image_size",
    "GL_ARB_shader_storage_buffer_object",
    "GL_ARB_shader_texture_lod",
    "GL_ARB_shading_language_420pack",
    "GL_ARB_shading_language_include",
    "GL_ARB_shading_language_packing",
    "GL_ARB_texture_cube_map_array",
    "GL_ARB_texture_gather",
    "GL_ARB_texture_multisample",
    "GL_ARB_texture_query_levels",
    "GL_ARB_texture_query_lod",
    "GL_ARB_texture_rectangle",
    "GL_ARB_uniform_buffer_object",
    "GL_EXT_draw_buffers",
    "GL_EXT_frag_depth",
    "GL_EXT_gpu_shader4",
    "GL_EXT_gpu_shader5",
    "GL_EXT_samplerless_texture_functions",
    "GL_EXT_shader_implicit_conversions",
    "GL_EXT_shader_integer_mix",
    "GL_EXT_shader_io_blocks",
    "GL_EXT_shader_non_constant_global_initializers",
    "GL_EXT_shader_texture_lod",
    "GL_EXT_shadow_samplers",
    "GL_EXT_texture_buffer",
    "GL_EXT_texture_cube_map_array",
    "GL_GOOGLE_cpp_style_line_directive",
    "GL_GOOGLE_include_directive",
    "GL_OES_gpu_shader5",
    "GL_OES_sample_variables",
    "GL_OES_shader_io_blocks",
    "GL_OES_shader_multisample_interpolation",
    "GL_OES_standard_derivatives",
    "GL_OES_texture_3D",
    "GL_OES_texture_buffer",
    "GL_OES_texture_cube_map_array",
];

fn without_vendor(extension: &str) -> &str {
    extension.splitn(3, '_').last().unwrap_or(extension)
}

/// The rules that one stage is held to.
#[derive(Clone, Debug)]
pub(crate) struct Language {
    /// The version whose rules are checked; with none, anything goes.
    pub version: Option<Version>,
    /// Whether breaking a rule that some driver lets pass is an error, and not a warning.
    pub strict: bool,
    /// See [`Options::run_time_constants`](crate::Options::run_time_constants).
    pub has_run_time_constants: bool,
    extensions: Vec<&'static str>,
}

impl Language {
    pub(crate) fn new(declared: Option<Version>, rules: Rules) -> Self {
        let (version, strict) = match rules {
            Rules::Declared => (declared, declared.is_some()),
            Rules::Strict(version) => (declared.or(Some(version)), true),
            Rules::Lenient(version) => (declared.or(Some(version)), false),
        };
        Self { version, strict, has_run_time_constants: false, extensions: Vec::new() }
    }

    pub(crate) fn set_extension(&mut self, name: &'static str, enabled: bool) {
        self.extensions.retain(|old| *old != name);
        self.extensions.extend(enabled.then_some(name));
    }

    pub(crate) fn has(&self, feature: Since) -> bool {
        self.version.is_none_or(|version| feature.includes(version))
            || self.extensions.iter().any(|name| feature.extensions.contains(&without_vendor(name)))
    }

    /// Whether a shader may use `feature`, if only with a warning.
    pub(crate) fn allows(&self, feature: Since) -> bool {
        !self.strict || self.has(feature)
    }

    pub(crate) fn is_strict_es(&self) -> bool {
        self.strict && matches!(self.version, Some(Version::Es(_)))
    }

    /// Reports the breach of a rule that some common driver does not enforce.
    pub(crate) fn breach<'a>(&self, reports: &'a mut Reports, span: Span, message: String) -> &'a mut Report {
        let severity = if self.strict { Some(Severity::Error) } else { self.version.map(|_| Severity::Warning) };
        reports.add(severity, span, message)
    }

    /// Whether to accept, with a warning, what only NVIDIA's compiler does. That is so for lenient desktop GLSL, whose
    /// authors may have had that driver. Anywhere else such code has never run, and is a mistake.
    pub(crate) fn follows_nvidia(&self) -> bool {
        !self.strict && matches!(self.version, Some(Version::Desktop(_)))
    }

    /// Reports a breach unless the version has `feature`, which `what` describes.
    pub(crate) fn require<'a>(
        &self,
        reports: &'a mut Reports,
        feature: Since,
        span: Span,
        what: impl std::fmt::Display,
    ) -> Option<&'a mut Report> {
        let version = self.version.filter(|_| !self.has(feature))?;
        Some(self.breach(reports, span, format!("{version} does not allow {what}")).hint(feature.advice(version)))
    }
}

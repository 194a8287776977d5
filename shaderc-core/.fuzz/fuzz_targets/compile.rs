//! No input makes the compiler panic, and every program that it gives is valid WGSL.
//!
//! From `shaderc-core`, on a stable toolchain:
//!
//! ```sh
//! mkdir -p .fuzz/corpus/compile
//! cargo fuzz run --fuzz-dir .fuzz --sanitizer none compile .fuzz/corpus/compile tests/compiler/properties/seeds \
//!     -- -dict=.fuzz/glsl.dict
//! ```

#![no_main]

use libfuzzer_sys::fuzz_target;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shaderc_core::{Includes, Options, Rules, Severity, Shader, Source, Stage, Version, compile, outline};

fuzz_target!(|bytes: &[u8]| {
    // An input is plain GLSL, so that any shader can seed the corpus. What follows a form feed is a second file.
    let text = String::from_utf8_lossy(bytes);
    let (first, second) = text.split_once('\x0c').unwrap_or((&text, ""));
    let shader = |stage, text| Shader::new(stage, Source::new("input", text));

    outline(first);
    for stage in [Stage::Vertex, Stage::Fragment, Stage::Compute] {
        check(&[shader(stage, first)], Rules::Declared, second);
    }
    check(&[shader(Stage::Fragment, first)], Rules::Lenient(Version::Es(300)), second);
    if !second.is_empty() {
        check(&[shader(Stage::Vertex, first), shader(Stage::Fragment, second)], Rules::Declared, "");
    }
});

/// Answers every `#include` with the same text.
struct Always<'a>(&'a str);

impl Includes for Always<'_> {
    fn read(&mut self, path: &str, _from: &str) -> Result<Source, String> {
        Ok(Source::new(path, self.0))
    }
}

fn check(shaders: &[Shader], rules: Rules, included: &str) {
    let mut options = Options::default();
    options.rules = rules;
    let compilation = compile(shaders, &options, &mut Always(included));

    // Drawing a diagnostic slices its source line, which must not panic either.
    let shown: String = compilation.diagnostics.iter().take(4).map(ToString::to_string).collect();
    let has_error = compilation.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    assert_eq!(compilation.program.is_none(), has_error, "{shown}");

    let Some(program) = compilation.program else { return };
    let wgsl = &program.wgsl;
    let module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    if let Err(error) = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module) {
        panic!("{}", error.emit_to_string(wgsl));
    }
}

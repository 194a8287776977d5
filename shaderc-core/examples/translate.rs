//! Prints a GLSL file as WGSL, and lists what a host would bind.
//!
//! ```sh
//! cargo run -p shaderc-core --example translate -- path/to/shader.frag
//! ```

use std::path::Path;
use std::process::ExitCode;

use shaderc_core::{Includes, Options, Shader, Source, Stage, compile};

/// Finds an included file beside the one that includes it.
struct Disk;

impl Includes for Disk {
    fn read(&mut self, path: &str, from: &str) -> Result<Source, String> {
        let path = Path::new(from).with_file_name(path);
        let text = std::fs::read_to_string(&path).map_err(|error| error.to_string())?;
        Ok(Source::new(path.to_string_lossy(), text))
    }
}

fn main() -> Result<ExitCode, String> {
    let path = std::env::args().nth(1).ok_or("name a .frag, .vert or .comp file")?;
    let stage = match path.rsplit('.').next() {
        Some("vert") => Stage::Vertex,
        Some("comp") => Stage::Compute,
        _ => Stage::Fragment,
    };
    let shader = Shader::new(stage, Disk.read(&path, "")?);

    let compilation = compile(&[shader], &Options::default(), &mut Disk);
    for diagnostic in &compilation.diagnostics {
        eprintln!("{diagnostic}\n");
    }
    let Some(program) = compilation.program else { return Ok(ExitCode::FAILURE) };
    print!("{}", program.wgsl);
    for uniform in &program.reflection.uniforms {
        eprintln!("{} {} lies at byte {} of {}", uniform.ty, uniform.name, uniform.offset, uniform.block);
    }
    for texture in &program.reflection.textures {
        eprintln!("{} {} is binding {} of group {}", texture.ty, texture.name, texture.binding, texture.group);
    }
    Ok(ExitCode::SUCCESS)
}

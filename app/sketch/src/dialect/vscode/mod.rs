//! The shader-toy extension of VS Code: Shadertoy's uniforms, and directives that join files into a graph of passes.

mod directives;
mod prelude;

use std::path::{Path, PathBuf};

use shaderc_core::reflect::ViewDimension;
use shaderc_core::{Rules, Shader, Source, Stage};

use self::directives::{Address, Channel, Directives};
use super::clues::Clues;
use super::shadertoy::{self, PassKind};
use super::top_level::TopLevel;
use super::{glsl, parts};
use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::model::{
    Camera, Content, Draw, Format, Formula, Generated, Geometry, Image, Input, Layout, Navigation, Pass, Sketch, Work,
};
use crate::request::Request;

const PASS_LIMIT: usize = 64;
const SHADER_EXTENSIONS: [&str; 7] = ["glsl", "frag", "fs", "fsh", "shader", "txt", ""];

/// What `{}` in a cube map's path may stand for, in the order +x, -x, +y, -y, +z, -z.
const FACES: [[&str; 6]; 4] = [
    ["e", "w", "u", "d", "n", "s"],
    ["east", "west", "up", "down", "north", "south"],
    ["px", "nx", "py", "ny", "pz", "nz"],
    ["posx", "negx", "posy", "negy", "posz", "negz"],
];

/// The extension is the only host that declares Shadertoy's uniforms for a shader with its own `main`, so such a shader
/// is recognised even without a directive.
pub(crate) fn recognise(text: &str, clues: &Clues) -> bool {
    let expects = |names: &[&str]| names.iter().any(|name| clues.expects(name));
    let has_bare_main = || !clues.has_directive("version") && TopLevel::new([text]).globals().contains("main");
    has_directives(clues)
        || expects(&["iMouseButton", "iViewMatrix"])
        || (expects(&["iResolution", "iTime", "iGlobalTime"]) && has_bare_main())
}

pub(crate) fn has_directives(clues: &Clues) -> bool {
    clues.directives().any(|line| directives::is_directive(&line))
}

/// The companion files are the shader's channels, in order. They override its directives.
pub(crate) fn read(source: Source, request: &Request, files: &mut Files) -> Result<Sketch> {
    let sketch = Sketch { name: files::stem(&request.source.path), ..Sketch::default() };
    let mut reader = Reader { request, files, sketch, visited: Vec::new(), stripped: Vec::new(), is_root_read: false };
    let root = reader.visit(source)?;
    let Reader { mut sketch, stripped, is_root_read, .. } = reader;
    for source in stripped {
        files.substitute(source);
    }

    if let Some(pass) = sketch.passes.last_mut() {
        let images = request.source.companions.iter().cloned().map(Input::file);
        pass.inputs.extend((0..).map(prelude::channel_name).zip(images));
    }
    if is_root_read {
        parts::show_opaque(&mut sketch, &root);
    } else {
        sketch.screen = Some(root);
    }
    Ok(sketch)
}

struct Reader<'a> {
    request: &'a Request,
    files: &'a mut Files,
    sketch: Sketch,
    /// The names of the shaders met so far, the root first. Each names its pass and its target too.
    visited: Vec<String>,
    /// Every source, as the compiler must see it.
    stripped: Vec<Source>,
    /// If the root feeds back, its alpha is data and must be kept.
    is_root_read: bool,
}

impl Reader<'_> {
    /// Adds a shader's pass after those that it reads, and returns its name. In a cycle, the pass that closes it
    /// reads the last frame.
    fn visit(&mut self, source: Source) -> Result<String> {
        let name = source.name.clone();
        if let Some(index) = self.visited.iter().position(|visited| *visited == name) {
            self.is_root_read |= index == 0;
            return Ok(name);
        }
        if self.visited.len() == PASS_LIMIT {
            return Err(Error::new(format!("there may be at most {PASS_LIMIT} passes")));
        }
        let is_root = self.visited.is_empty();
        self.visited.push(name.clone());

        let directives = Directives::read(source.clone(), self.files)?;
        let mut inputs = Vec::new();
        for (&index, channel) in &directives.channels {
            let Some(address) = &channel.address else { continue };
            let input = self.input(channel, address, &source).map_err(|error| error.at(address.origin.clone()))?;
            inputs.push((prelude::channel_name(index), input));
        }
        inputs.push(("iKeyboard".into(), Input::new(Content::Keyboard { rows: 4 })));

        let kind = if is_root && !self.is_root_read { PassKind::Image } else { PassKind::Buffer };
        let mut pass = pass(&name, &directives, kind);
        pass.inputs.extend(inputs);
        self.add_vertex_shader(&mut pass, &directives)?;
        self.sketch.passes.push(pass);
        self.sketch.add_target(parts::target(&name, Format::RGBA32F));
        self.record_directives(directives);
        Ok(name)
    }

    fn record_directives(&mut self, directives: Directives) {
        for uniform in directives.uniforms {
            self.sketch.hints.insert(uniform.name.clone(), uniform.hints);
            self.sketch.default_sites.insert(uniform.name, uniform.default_site);
        }
        self.stripped.extend(directives.sources);
        if directives.has_camera {
            // The extension's camera starts at the origin.
            self.sketch.camera = Camera { eye: [0.0; 3], target: [0.0, 0.0, -2.0], ..Camera::default() };
            self.sketch.navigation = Navigation::Fly;
        }
    }

    /// A pass with an `#iVertex` shader draws one triangle.
    fn add_vertex_shader(&mut self, pass: &mut Pass, directives: &Directives) -> Result<()> {
        let (Some(address), Work::Draw(draw)) = (&directives.vertex, &mut pass.work) else { return Ok(()) };
        let path = self.locate(address, local_path(&address.text));
        let vertex = self.files.source(&path).map_err(|error| error.at(address.origin.clone()))?;
        let sources = vec![prelude::source(directives, std::slice::from_ref(&vertex)), vertex];
        pass.shaders.insert(0, Shader { stage: Stage::Vertex, sources });
        draw.geometry = Geometry::Vertices(Formula::Number(3.0));
        draw.clear = Some(Draw::BLACK);
        Ok(())
    }

    fn input(&mut self, channel: &Channel, address: &Address, reader: &Source) -> Result<Input> {
        let written = local_path(&address.text);
        let input = if written == "self" {
            Input::target(self.visit(reader.clone())?)
        } else if files::is_audio(Path::new(written)) {
            let file = Some(self.locate(address, written)).filter(|file| self.files.exists(file));
            if file.is_none() {
                let warning = Error::new("there is no such file here, so this channel reads the soundtrack");
                self.sketch.warnings.push(warning.at(address.origin.clone()).into_warning());
            }
            return Ok(Input { origin: Some(address.origin.clone()), ..Input::audio(Layout::Shadertoy, file) });
        } else if written.contains("://") {
            let warning = Error::new("nothing is downloaded, so a generated image stands in for this one");
            let warning = warning.at(address.origin.clone()).hint("save it beside the shader, and name the file");
            self.sketch.warnings.push(warning.into_warning());
            Input::generated(Generated::Landscape)
        } else if channel.is_cube && written.contains("{}") {
            Input::new(Content::Image(Image { files: self.faces(address, written)?, ..Image::default() }))
        } else {
            let path = self.locate(address, written);
            if let Some(warning) = parts::missing_media(&path, self.files) {
                self.sketch.warnings.push(warning.at(address.origin.clone()).into_warning());
            }
            match parts::media(&path) {
                Some(input) => input,
                None => self.shader_input(&path)?,
            }
        };
        Ok(Input { sampling: channel.sampling, origin: Some(address.origin.clone()), ..input })
    }

    fn shader_input(&mut self, path: &Path) -> Result<Input> {
        if !SHADER_EXTENSIONS.contains(&files::extension(path).as_str()) {
            return Err(Error::in_file(path, "is not a shader, nor a kind of image, audio or video that can be read"));
        }
        let source = self.files.source(path)?;
        self.visit(source).map(Input::target)
    }

    fn faces(&mut self, address: &Address, pattern: &str) -> Result<Vec<PathBuf>> {
        let sets = FACES.map(|faces| faces.map(|face| self.locate(address, &pattern.replace("{}", face))));
        sets.into_iter().find(|paths| self.files.exists(&paths[0])).map(Vec::from).ok_or_else(|| {
            let names = FACES.map(|faces| faces.join("/")).join(", ");
            Error::new(format!("there are no files `{pattern}`")).hint(format!("`{{}}` stands for one of {names}"))
        })
    }

    /// Looks beside the file that names it, and then in the `-I` folders, which stand for the workspace.
    fn locate(&mut self, address: &Address, written: &str) -> PathBuf {
        let beside = files::resolve(files::folder_of(Path::new(&address.origin.file)), written);
        let others = self.request.source.include_folders.iter().map(|folder| files::resolve(folder, written));
        [beside.clone()].into_iter().chain(others).find(|path| self.files.exists(path)).unwrap_or(beside)
    }
}

fn local_path(address: &str) -> &str {
    address.strip_prefix("file://").unwrap_or(address)
}

fn pass(name: &str, directives: &Directives, kind: PassKind) -> Pass {
    let mut sources = vec![prelude::source(directives, &directives.sources)];
    sources.extend(directives.sources.first().cloned());
    let top_level = TopLevel::new(directives.sources.iter().map(|source| source.text.as_str()));
    let has_main = top_level.globals().contains("main");

    let mut pass = glsl::pass(name, vec![Shader { stage: Stage::Fragment, sources }], Work::Draw(Draw::over(name)));
    if directives.is_strict || !has_main {
        shadertoy::wrap(&mut pass, kind, [ViewDimension::D2; 4]);
    }
    // The extension runs on WebGL 1 or 2, and lets a shader use the names of both.
    pass.options.rules = Rules::Declared;
    pass.options.include_once = true;
    pass.options.defines.push(("SHADER_TOY".into(), "1".into()));
    prelude::feed(&mut pass, directives);
    pass
}

//! Reads shadepad's own kind of sketch: a folder with a manifest.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shaderc_core::reflect::ViewDimension;
use shaderc_core::{Code, Diagnostic, Location, Shader, Source, Stage};
use toml::{Spanned, Value};
use wgpu_types::TextureSampleType;

use super::embedded::{Embedded, Embedding, is_first_to_draw};
use super::fitting::{self, Upstream};
use super::glslviewer::CUBE_MAP;
use super::recognition::{is_json, stack_input};
use super::shadertoy::{self, PassKind};
use super::uniforms::{FILTER_INPUTS, ISF_INPUT, PREVIOUS};
use super::{glsl, parts, single_file, transition};
use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::mesh;
use crate::model::manifest::{self, MEDIA_FOLDER, Manifest, PassEntry, REPEAT_LIMIT, TextureEntry, Textures};
use crate::model::{
    Content, DefaultSite, Dialect, Draw, Format, Formula, Generated, Geometry, Image, Input, Mesh, Pass, Schedule,
    Sketch, Stream, Target, Topology, Work, control_prefix, is_user_defined,
};
use crate::places::Places;
use crate::request::{Request, SketchSource, TextureChoice};

pub(crate) fn find_manifest(folder: &Path, files: &mut Files) -> Result<PathBuf> {
    let path = files::resolve(folder, manifest::FILE_NAME);
    if files.exists(&path) {
        return Ok(path);
    }
    Err(Error::in_file(folder, format_args!("this folder has no {}", manifest::FILE_NAME))
        .hint("name a shader file, browse the folder with `shadepad DIR`, or start a sketch with `shadepad new`"))
}

/// `import` names the author of a project in the manifest's first line.
fn credits(manifest: &Manifest, source: &shaderc_core::Source) -> Vec<String> {
    let first_line = source.text.lines().next().and_then(|line| line.strip_prefix("# "));
    let origin = first_line.filter(|line| line.starts_with("From Shadertoy")).map(String::from);
    let author = manifest.author.as_ref().map(|author| format!("By {author}"));
    let license = manifest.license.as_ref().map(|license| format!("Licence: {license}"));
    [author, origin, license].into_iter().flatten().collect()
}

pub(crate) fn read(path: &Path, request: &Request, files: &mut Files) -> Result<Sketch> {
    request.source.refuse_companions()?;
    let source = Arc::new(files.source(path)?);
    let manifest = Manifest::parse(&source)?;
    let folder = files::folder_of(path);
    let name = manifest.name.clone().unwrap_or_else(|| files::stem(&folder.join(".")));
    let media = [folder.join(MEDIA_FOLDER)].into_iter().chain(request.source.media.iter().cloned()).collect();
    let (credits, warnings) = (credits(&manifest, &source), Vec::from_iter(stray_values(&manifest, path, files)));
    let sketch = Sketch { name, credits, warnings, ..Sketch::default() };
    let places = Places::new(&source);
    Reader {
        manifest: &manifest,
        source: &source,
        request,
        folder,
        media,
        files,
        sketch,
        places,
        pass_names: HashSet::new(),
        is_screen_opaque: false,
        upstream: Upstream::default(),
    }
    .read()
}

/// A warning for a shader that has become a pass, and whose own values file is therefore no longer read.
fn stray_values(manifest: &Manifest, path: &Path, files: &mut Files) -> Option<Diagnostic> {
    let shaders = manifest.passes.iter().filter_map(|pass| pass.get_ref().fragment.as_ref());
    // A shader in another folder is shared, and still has a use for its values.
    let shaders = shaders.filter(|shader| !shader.get_ref().contains(['/', '\\']));
    let paths = shaders.map(|shader| files::resolve(files::folder_of(path), shader.get_ref()));
    let stray = paths.map(|path| path.with_added_extension(manifest::VALUES_EXTENSION)).find(|path| path.is_file())?;
    let own = path.with_extension(manifest::VALUES_EXTENSION);
    let error = Error::in_file(&stray, "is for its shader alone, and this sketch does not use it");
    let hint = format!("to keep those values and keys, rename it to {}", own.file_name()?.display());
    (!files.exists(&own)).then(|| error.hint(hint).into_warning())
}

struct Reader<'a> {
    manifest: &'a Manifest,
    source: &'a Arc<Source>,
    request: &'a Request,
    folder: &'a Path,
    media: Vec<PathBuf>,
    files: &'a mut Files,
    sketch: Sketch,
    places: Places<'a>,
    pass_names: HashSet<String>,
    /// Whether the last pass to draw to the screen is of a dialect that ignores alpha.
    is_screen_opaque: bool,
    /// What the passes so far give a filter.
    upstream: Upstream,
}

impl Reader<'_> {
    fn read(mut self) -> Result<Sketch> {
        let manifest = self.manifest;
        if manifest.passes.is_empty() {
            let start = self.places.of(0..0);
            return Err(Error::new("the sketch has no pass")
                .at(start)
                .hint("add a `[[pass]]` with `fragment = \"FILE\"`"));
        }
        for (name, image) in &manifest.images {
            let size = image.get_ref().size.clone();
            let origin = Some(self.place(image));
            self.sketch.add_target(Target { size, origin, ..Target::new(name) });
        }
        // All targets come first, as the type of a Shadertoy channel depends on the shape of what it reads.
        let works = manifest.passes.iter().map(|entry| self.work(entry)).collect::<Result<Vec<_>>>()?;
        let shaders = manifest.passes.iter().map(|entry| self.shaders(entry.get_ref())).collect::<Result<Vec<_>>>()?;
        self.sketch.screen =
            manifest.screen.as_ref().map(|name| name.get_ref().clone()).or_else(|| self.last_drawn(&works, &shaders));
        self.sketch.inputs = self.inputs(&manifest.textures)?;
        for ((entry, work), shaders) in manifest.passes.iter().zip(works).zip(shaders) {
            self.add_passes(entry, work, shaders)?;
        }
        if self.sketch.screen.is_none() && self.sketch.passes.iter().all(|pass| matches!(pass.work, Work::Sound)) {
            shadertoy::add_scope(&mut self.sketch);
        }
        if self.is_screen_opaque
            && let Some(screen) = self.sketch.screen.clone()
        {
            parts::show_opaque(&mut self.sketch, &screen);
        }

        self.sketch.step_rate = manifest.step_rate;
        if let Some(camera) = &manifest.camera {
            if !camera.get_ref().is_usable() {
                return Err(self.error(camera, "the camera needs an eye apart from its target, and a fov below 180"));
            }
            self.sketch.camera = *camera.get_ref();
        }
        if let Some(screen) = &manifest.screen {
            self.sketch.places.insert("screen".into(), self.place(screen));
        }
        for (name, elements) in &manifest.buffers {
            self.sketch.buffers.insert(name.clone(), elements.get_ref().clone());
            self.sketch.places.insert(name.clone(), self.place(elements));
        }
        for (name, numbers) in &manifest.values {
            self.sketch.hints.entry(name.clone()).or_default().default = Some(numbers.get_ref().0.clone());
            self.sketch.default_sites.insert(name.clone(), DefaultSite::value(self.source, numbers.span()));
            self.sketch.places.insert(name.clone(), self.place(numbers));
        }
        Ok(self.sketch)
    }

    /// The last 2D target that a pass draws to.
    fn last_drawn(&self, works: &[Work], shaders: &[Vec<Shader>]) -> Option<String> {
        for ((entry, work), shaders) in self.manifest.passes.iter().zip(works).zip(shaders).rev() {
            if let Work::Draw(draw) = work
                && entry_point(entry.get_ref(), shaders) != Some(PassKind::Sound)
                && let Some(name) = draw.outputs.first()
                && self.shape_of(name) == ViewDimension::D2
            {
                return Some(name.clone());
            }
        }
        None
    }

    /// What a pass draws or computes. Also declares the targets that the pass is the first to name.
    fn work(&mut self, spanned: &Spanned<PassEntry>) -> Result<Work> {
        let entry = spanned.get_ref();
        let geometries = [entry.vertices.is_some(), entry.shape.is_some(), entry.mesh.is_some()];
        let geometries = geometries.into_iter().filter(|&given| given).count();
        let problem = match (&entry.vertex, &entry.fragment, &entry.compute) {
            (.., None) if entry.has_companions() => return self.draw(spanned).map(Work::Draw),
            _ if entry.dialect.as_ref().is_some_and(|dialect| *dialect.get_ref() != Dialect::Glsl)
                && (entry.vertex.is_some() || entry.compute.is_some()) =>
            {
                "a pass with `compute`, `vertices` or `shape` can only have the dialect `glsl`"
            }
            (None, None, None) => "a pass needs `fragment`, `vertex` or `compute`",
            (None, None, Some(_)) if geometries > 0 || entry.outputs.is_some() || entry.format.is_some() => {
                "a compute pass has no geometry, `outputs` or `format`: its shader says what it writes"
            }
            (None, None, Some(_)) => return Ok(Work::Compute(entry.size.as_ref().map(|size| size.get_ref().clone()))),
            (_, _, Some(_)) => "a compute pass cannot also have `vertex` or `fragment`",
            (Some(_), ..) if geometries != 1 => "a pass with `vertex` needs one of `vertices`, `shape` and `mesh`",
            (None, ..) if geometries > 1 => "a pass can have only one of `vertices`, `shape` and `mesh`",
            (None, ..) if geometries > 0 && entry.dialect.as_ref().is_some_and(|it| *it.get_ref() != Dialect::Glsl) => {
                "a pass of this dialect cannot have geometry"
            }
            (None, ..) if entry.vertices.is_some() => "a pass with `vertices` needs `vertex`",
            _ => return self.draw(spanned).map(Work::Draw),
        };
        Err(self.error(spanned, problem))
    }

    fn draw(&mut self, spanned: &Spanned<PassEntry>) -> Result<Draw> {
        let entry = spanned.get_ref();
        let geometry = match (&entry.vertices, entry.shape, &entry.mesh) {
            (Some(count), ..) => Geometry::Vertices(count.clone()),
            (_, Some(shape), _) => Geometry::Mesh(Mesh::Shape(shape)),
            (_, _, Some(file)) => Geometry::Mesh(Mesh::File(files::resolve(self.folder, file.get_ref()))),
            _ => Geometry::Fullscreen,
        };
        let outputs = entry.outputs();
        let is_new = outputs.iter().all(|name| self.target(name).is_none());
        let mut targets =
            outputs.iter().map(|name| self.declare(name, spanned)).collect::<Result<Vec<_>>>()?.into_iter();
        let first = targets.next().ok_or_else(|| self.error(spanned, "`outputs` needs at least one name"))?;
        if targets.any(|other| other.size != first.size || other.shape != first.shape || other.name == first.name) {
            return Err(self.error(spanned, "the outputs of a pass must be different targets of one size and kind"));
        }

        let depth = entry.depth.unwrap_or(matches!(geometry, Geometry::Mesh(_))).then(|| first.depth());
        let depth_name = depth.as_ref().map(|depth| depth.name.clone());
        if let Some(depth) = depth {
            self.sketch.add_target(depth);
        }
        let default_clear = (is_new && geometry != Geometry::Fullscreen).then_some(Draw::BLACK);
        let is_point_cloud =
            matches!(&geometry, Geometry::Mesh(Mesh::File(path)) if mesh::is_point_cloud(path, self.files));
        Ok(Draw {
            tile: None,
            placement: None,
            material: None,
            outputs,
            depth: depth_name,
            geometry,
            instances: entry.instances.clone().unwrap_or(Formula::Number(1.0)),
            topology: if is_point_cloud && entry.topology == Topology::default() {
                Topology::Points
            } else {
                entry.topology
            },
            cull: entry.cull,
            blend: entry.blend,
            clear: entry.clear.map_or(default_clear, |clear| clear.0),
        })
    }

    fn declare(&mut self, name: &str, spanned: &Spanned<PassEntry>) -> Result<Target> {
        let entry = spanned.get_ref();
        let size = entry.size.as_ref().map(|size| size.get_ref().clone());
        let format = entry.format.as_ref().map(|format| *format.get_ref());
        if let Some(known) = self.target(name) {
            if size.is_some_and(|size| size != known.size) || format.is_some_and(|format| Some(format) != known.format)
            {
                let error = self.error(spanned, format!("`{name}` already has another size or format"));
                return Err(error.hint("give them only where the target is first named"));
            }
            return Ok(known.clone());
        }
        let default = Target::new(name);
        let origin = Some(entry.size.as_ref().map_or_else(|| self.place(spanned), |size| self.place(size)));
        let target =
            Target { size: size.unwrap_or(default.size), format, shape: entry.kind.map(Into::into), origin, ..default };
        self.sketch.add_target(target.clone());
        Ok(target)
    }

    /// Adds the passes that one entry stands for: none if it is bypassed, and several for some dialects.
    fn add_passes(&mut self, spanned: &Spanned<PassEntry>, work: Work, shaders: Vec<Shader>) -> Result<()> {
        let entry = spanned.get_ref();
        let mut pass = self.native_pass(spanned, work, shaders)?;
        if entry.bypass {
            self.bypass(entry, pass);
            return Ok(());
        }
        let draws_screen = pass.draw().zip(self.sketch.screen.as_ref()).is_some_and(|(it, to)| it.outputs.contains(to));
        let is_in_frame = pass.is_in_frame();
        let own = match entry.fragment.as_ref() {
            Some(file) => self.as_own_sketch(entry, &pass).map_err(|error| error.at(self.place(file)))?,
            None => None,
        };
        let transition = entry.transition.as_ref().map(|file| self.transition(file, &pass)).transpose()?;
        let is_isf = matches!(own, Some((_, Dialect::Isf)));
        if entry.standalone || is_isf {
            pass.control_prefix = Some(control_prefix(&pass.name));
        }
        let Embedded { passes, is_opaque } = match own {
            Some((own, _)) => {
                if is_isf && self.upstream.has_filter {
                    pass.chained_inputs = &FILTER_INPUTS[..2];
                }
                let place = entry.fragment.as_ref().map(|file| self.place(file));
                let embedding =
                    Embedding { own, native: pass, entry, upstream: self.upstream, sketch: &mut self.sketch };
                let mut embedded = embedding.embed().map_err(|error| error.at(place))?;
                for pass in embedded.passes.iter_mut().filter(|pass| is_user_defined(&pass.name)) {
                    pass.options.defines.extend(defines(entry));
                }
                embedded
            }
            None => Embedded { passes: vec![pass], is_opaque: false },
        };
        if draws_screen {
            self.is_screen_opaque = is_opaque;
        }
        if is_in_frame {
            let is_filter = passes.iter().any(fitting::is_fitting);
            self.upstream = Upstream { has_image: true, is_isf, has_filter: self.upstream.has_filter || is_filter };
        }
        let [before, after] = transition.map_or([None, None], |passes| passes.map(Some));
        for mut pass in before.into_iter().chain(passes).chain(after) {
            pass.feeds.extend(self.manifest.feeds.clone());
            self.sketch.passes.push(pass);
        }
        Ok(())
    }

    fn transition(&mut self, file: &Spanned<String>, scene: &Pass) -> Result<[Pass; 2]> {
        let source = self.files.source(&files::resolve(self.folder, file.get_ref()));
        let passes = source.and_then(|source| transition::scenes::around(scene, source, &mut self.sketch));
        passes.map_err(|error| error.at(self.place(file)))
    }

    /// The entry as plain GLSL, or as Shadertoy's if it has one of the site's entry points.
    fn native_pass(&mut self, spanned: &Spanned<PassEntry>, work: Work, shaders: Vec<Shader>) -> Result<Pass> {
        let entry = spanned.get_ref();
        let name = entry.name();
        if !self.pass_names.insert(name.clone()) {
            let error = self.error(spanned, format!("there is already a pass named `{name}`"));
            return Err(error.hint("give this one a `name`"));
        }
        let mut pass = glsl::pass(name, shaders, work);
        pass.inputs = self.inputs(&entry.textures)?;
        pass.filter_inputs = &FILTER_INPUTS;
        pass.chained_inputs = if self.upstream.has_image { &[PREVIOUS] } else { &[] };
        pass.adds_mipmaps = true;
        pass.schedule = self.schedule(entry)?;
        pass.origin = Some(entry.mesh.as_ref().map_or_else(|| self.place(spanned), |mesh| self.place(mesh)));
        pass.options.defines.extend(defines(entry));
        if let Some(kind) = self.shadertoy_kind(entry, &pass) {
            shadertoy::wrap(&mut pass, kind, shadertoy::CHANNELS.map(|channel| self.channel_shape(entry, channel)));
        }
        Ok(pass)
    }

    /// A pass that would begin an image passes on its input: a filter's image or video, or else the pass before it.
    /// Any other pass is left out.
    fn bypass(&mut self, entry: &PassEntry, pass: Pass) {
        let Some(draw) = pass.draw().filter(|draw| is_first_to_draw(draw, &self.sketch)) else { return };
        let target = self.sketch.targets[&draw.outputs[0]].clone();
        let is_float =
            |format: Format| matches!(format.0.sample_type(None, None), Some(TextureSampleType::Float { .. }));
        if self.shape_of(&target.name) != ViewDimension::D2 || !target.format.is_none_or(is_float) {
            return;
        }
        let footage = self.footage(entry, &pass);
        // The pass's own size and format would change the image that it passes on.
        let names_target = |it: &&Spanned<PassEntry>| it.get_ref().outputs().contains(&target.name);
        if self.manifest.passes.iter().filter(names_target).count() == 1 {
            let before = if footage.is_some() { None } else { self.last_image() };
            let size = before.map_or_else(|| Target::new(&target.name).size, |before| before.size.clone());
            self.sketch.targets[&target.name] = Target { size, format: None, ..target.clone() };
        }
        if let Some((sampler, input)) = footage {
            let passes = fitting::unfiltered(&pass, sampler, input, &draw.outputs[0], &mut self.sketch);
            self.sketch.passes.extend(passes);
            let has_filter = self.upstream.has_filter || sampler == ISF_INPUT;
            self.upstream = Upstream { has_image: true, is_isf: true, has_filter };
        } else {
            let copy = parts::bypass(pass.name.clone(), &target.name, self.upstream.has_image);
            self.sketch.passes.push(Pass { origin: pass.origin, ..copy });
        }
    }

    /// The 2D target of the last pass so far that draws one.
    fn last_image(&self) -> Option<&Target> {
        let draws = self.sketch.passes.iter().rev().filter(|pass| pass.part_of.is_none()).filter_map(Pass::draw);
        let mut images = draws.filter_map(|draw| self.target(draw.outputs.first()?));
        images.find(|target| self.shape_of(&target.name) == ViewDimension::D2)
    }

    /// For a filter that begins a stack, its sampler and the image or video that this reads. After another pass, only
    /// ISF tells the image to work on from a lookup texture.
    fn footage(&self, entry: &PassEntry, pass: &Pass) -> Option<(&'static str, Input)> {
        let sampler = stack_input(entry, &pass.sources().last()?.text)?;
        if self.upstream.has_image && sampler != ISF_INPUT {
            return None;
        }
        if let Some(bound) = entry.textures.get(sampler).or(self.manifest.textures.get(sampler)) {
            return if bound.get_ref().is_footage() { Some((sampler, self.input(bound).ok()?)) } else { None };
        }
        let is_chosen = |choice: &TextureChoice| {
            let is_for = |pass: &String| choice.pass.as_ref().map_or(!self.upstream.has_image, |chosen| chosen == pass);
            let samplers = fitting::image_samplers(&pass.name, sampler);
            samplers.iter().any(|(pass, sampler)| choice.sampler == *sampler && is_for(pass))
        };
        self.request.overrides.texture_choices().any(is_chosen).then(|| (sampler, Input::generated(Generated::Nothing)))
    }

    /// The sketch that the entry's fragment shader is by itself, unless the shader is to stay the `native` pass.
    fn as_own_sketch(&mut self, entry: &PassEntry, native: &Pass) -> Result<Option<(Sketch, Dialect)>> {
        let Some(file) = &entry.fragment else { return Ok(None) };
        let path = files::resolve(self.folder, file.get_ref());
        let fragment = self.files.source(&path)?;
        let companions = entry.vertex.iter().chain(&entry.mesh).map(|it| files::resolve(self.folder, it.get_ref()));
        let (companions, media) = (companions.collect(), self.media.clone());
        let source = SketchSource { path, companions, media, project: None, ..self.request.source.clone() };
        if is_json(&fragment.text) {
            let first = shadertoy::read_projects(&fragment, &source.into())?.into_iter().next();
            return Ok(first.map(|project| (project, Dialect::Shadertoy)));
        }
        let Some(dialect) = self.other_dialect(entry, native, &fragment) else { return Ok(None) };
        let mut request = Request::from(SketchSource { dialect: Some(dialect), ..source });
        // Macros and an environment map can decide which passes the shader has.
        request.overrides.defines.extend(defines(entry).chain(self.request.overrides.defines.iter().cloned()));
        let is_bound = [&entry.textures, &self.manifest.textures].iter().any(|it| it.contains_key(CUBE_MAP));
        if is_bound || self.request.overrides.texture_choices().any(|choice| choice.sampler == CUBE_MAP) {
            request.overrides.textures.push(TextureChoice {
                pass: None,
                sampler: CUBE_MAP.into(),
                file: PathBuf::new(),
            });
        }
        Ok(Some((single_file::read(fragment, &request, self.files)?, dialect)))
    }

    /// The dialect of a pass, if it is neither plain GLSL nor Shadertoy's. `native` is the pass read as one of those
    /// two.
    ///
    /// Without a `dialect` key, a shader that compiles as it is stays as it is. Its `uniform float time` is a control,
    /// and taking it for another tool's uniform would change what the manifest means.
    fn other_dialect(&mut self, entry: &PassEntry, native: &Pass, fragment: &Source) -> Option<Dialect> {
        match entry.dialect.as_ref().map(|dialect| *dialect.get_ref()) {
            Some(Dialect::Glsl | Dialect::Shadertoy) if !entry.has_companions() => return None,
            Some(dialect) => return Some(dialect),
            None if entry.vertex.is_some() || entry.needs_mesh_vertex_shader() => return None,
            None => {}
        }
        let dialect = single_file::recognise_incomplete(&fragment.text)?;
        let mut options = native.options.clone();
        options.defines.extend(self.request.overrides.defines.iter().cloned());
        shaderc_core::compile(&native.shaders, &options, self.files).program.is_none().then_some(dialect)
    }

    fn shaders(&mut self, entry: &PassEntry) -> Result<Vec<Shader>> {
        let stages =
            [(Stage::Vertex, &entry.vertex), (Stage::Fragment, &entry.fragment), (Stage::Compute, &entry.compute)];
        let mut shaders = Vec::new();
        if entry.needs_mesh_vertex_shader() {
            shaders.push(Shader::new(Stage::Vertex, glsl::mesh_vertex_shader()));
        }
        for (stage, file) in stages {
            let Some(file) = file else { continue };
            let mut sources = Vec::new();
            let common = if entry.standalone { None } else { self.manifest.common.as_ref() };
            for file in common.into_iter().chain([file]) {
                let source = self.files.source(&files::resolve(self.folder, file.get_ref()));
                let code = || Code::UnreadableFile(file.get_ref().clone());
                sources.push(source.map_err(|error| error.at(self.place(file)).code(code()))?);
            }
            shaders.push(Shader { stage, sources });
        }
        Ok(shaders)
    }

    fn schedule(&self, entry: &PassEntry) -> Result<Schedule> {
        match &entry.repeat {
            None => Ok(if entry.once { Schedule::Once } else { Schedule::EachFrame(1) }),
            Some(repeat) if entry.once => Err(self.error(repeat, "a pass that runs `once` cannot `repeat`")),
            Some(repeat) if (1..=REPEAT_LIMIT).contains(repeat.get_ref()) => Ok(Schedule::EachFrame(*repeat.get_ref())),
            Some(repeat) => Err(self.error(repeat, format!("`repeat` must be from 1 to {REPEAT_LIMIT}"))),
        }
    }

    /// The kind of Shadertoy pass that this is, if it has one of the site's entry points in place of `main`.
    fn shadertoy_kind(&self, entry: &PassEntry, pass: &Pass) -> Option<PassKind> {
        let output = pass.draw().filter(|draw| draw.geometry == Geometry::Fullscreen)?.outputs.first()?;
        Some(match entry_point(entry, &pass.shaders)? {
            _ if self.shape_of(output) == ViewDimension::Cube => PassKind::Cube,
            PassKind::Image if self.sketch.screen.as_ref() != Some(output) => PassKind::Buffer,
            kind => kind,
        })
    }

    fn channel_shape(&self, entry: &PassEntry, channel: &str) -> ViewDimension {
        match entry.textures.get(channel).or(self.manifest.textures.get(channel)).map(Spanned::get_ref) {
            Some(TextureEntry { kind: Some(kind), .. }) => (*kind).into(),
            Some(TextureEntry { pass: Some(pass), .. }) => self.shape_of(pass),
            _ => ViewDimension::D2,
        }
    }

    fn inputs(&self, entries: &Textures) -> Result<BTreeMap<String, Input>> {
        entries.iter().map(|(name, entry)| Ok((name.clone(), self.input(entry)?))).collect()
    }

    fn input(&self, spanned: &Spanned<TextureEntry>) -> Result<Input> {
        let entry = spanned.get_ref();
        let written = entry.file.iter().chain(&entry.files);
        let files: Vec<PathBuf> = written.map(|file| files::resolve(self.folder, file)).collect();
        let mut input = match (files.is_empty(), &entry.pass, entry.builtin, &entry.stock) {
            (false, None, None, None) if let [file] = &files[..] => Input::file(file.clone()),
            (false, None, None, None) => Input::new(Content::Image(Image { files, ..Image::default() })),
            (true, Some(pass), None, None) => Input::target(pass),
            (true, None, Some(builtin), None) => builtin.input(),
            (true, None, None, Some(name)) => {
                shadertoy::stock(name, entry.kind.map_or(ViewDimension::D2, Into::into), &self.media)
            }
            _ => {
                return Err(
                    self.error(spanned, "a texture needs one of `file`, `files`, `pass`, `builtin` and `stock`")
                );
            }
        };
        if let Some(flip) = entry.flip {
            input.set_flip(flip);
        }
        if let Content::Image(Image { srgb, red_only, .. }) | Content::Stream(Stream::Video { srgb, red_only, .. }) =
            &mut input.content
        {
            *srgb = entry.srgb;
            *red_only = entry.red_only;
        }
        input.sampling.adjust(entry.filter, entry.mipmaps, entry.wrap);
        Ok(Input { origin: Some(self.place(spanned)), ..input })
    }

    fn target(&self, name: &str) -> Option<&Target> {
        self.sketch.targets.get(name)
    }

    fn shape_of(&self, target: &str) -> ViewDimension {
        self.target(target).and_then(|target| target.shape).unwrap_or(ViewDimension::D2)
    }

    fn place<T>(&self, value: &Spanned<T>) -> Location {
        self.places.of(value.span())
    }

    fn error<T>(&self, value: &Spanned<T>, message: impl Into<String>) -> Error {
        Error::new(message).at(self.place(value))
    }
}

/// The Shadertoy entry point that a pass's shader has, or that its `dialect` says it has.
fn entry_point(entry: &PassEntry, shaders: &[Shader]) -> Option<PassKind> {
    let sources = &shaders.first()?.sources;
    if is_json(&sources.last()?.text) {
        return None;
    }
    if entry.sound {
        return Some(PassKind::Sound);
    }
    let whole = || sources.iter().map(|source| source.text.as_str()).collect::<Vec<_>>().join("\n");
    let recognised = || shadertoy::recognise(&sources.last()?.text).or_else(|| shadertoy::recognise(&whole()));
    match entry.dialect.as_ref().map(Spanned::get_ref) {
        None => recognised(),
        Some(Dialect::Shadertoy) => recognised().or(Some(PassKind::Image)),
        Some(_) => None,
    }
}

fn defines(entry: &PassEntry) -> impl Iterator<Item = (String, String)> {
    entry.defines.iter().map(|(name, value)| match value {
        Value::String(text) => (name.clone(), text.clone()),
        Value::Boolean(flag) => (name.clone(), u8::from(*flag).to_string()),
        other => (name.clone(), other.to_string()),
    })
}

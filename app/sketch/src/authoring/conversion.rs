//! Turns a single shader or a Shadertoy project into a folder with a manifest, so that it can get more passes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use shaderc_core::Stage;
use toml_edit::{InlineTable, TableLike, Value};

use super::manifest_document::{ManifestDocument, add_nested, set};
use super::pass_edit::{name_for_pass, written_path};
use crate::dialect;
use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::model::{
    Content, Dialect, Geometry, Mesh, Pass, Sketch, Work, Wrap, control_prefix, is_user_defined, manifest, nested_name,
};
use crate::plan::Plan;
use crate::project::{self, ProjectData, Renaming};
use crate::request::Request;

/// The name under which the built-in vertex shader for meshes is written.
const MESH_VERTEX_FILE: &str = "mesh.vert";

/// What a shader's folder needs to draw the same as the shader does alone.
pub struct Conversion {
    /// The manifest, and any other file that it names.
    pub new_files: Vec<(PathBuf, Vec<u8>)>,
    /// From the names in the shader's values file to those in the folder's.
    pub renaming: Renaming,
}

impl Conversion {
    /// The request's companion files, macros and dialect go into the manifest.
    pub fn of(request: &Request) -> Result<Self> {
        let (path, mut files) = (&request.source.path, request.source.files());
        let sketch = dialect::open(&request.source.clone().into(), &mut files)?;
        let main = sketch.passes.iter().rfind(|pass| is_user_defined(&pass.name));
        let main = main.ok_or_else(|| Error::in_file(path, "holds no shader"))?;
        let source = files.source(path)?;
        let dialect = match main.work {
            Work::Compute(_) => Dialect::Glsl,
            _ => dialect::dialect_of(&source, request, &mut files)?,
        };

        let mut document = ManifestDocument::parse(&format!("format = {}\n", manifest::FORMAT))?;
        let (folder, name) = (files::folder_of(path), name_for_pass(&files::stem(path)));
        let has_sound = dialect::has_image_and_sound(&sketch);
        document.arrange_passes(if has_sound { &[None, None] } else { &[None] });
        let mut passes = document.passes();
        if has_sound {
            let sound = passes.remove(0);
            set(sound, "name", Some(format!("{name} sound").into()));
            set(sound, "fragment", Some(written_path(folder, path)?.into()));
            set(sound, "sound", Some(true.into()));
        }
        let pass = passes.remove(0);
        set(pass, "name", (name != files::stem(path)).then(|| name.as_str().into()));
        let mut new_files = Vec::new();
        // Without a mesh, the vertex shader gets matrices that only its dialect knows.
        let is_native = dialect == Dialect::Glsl && !main.draw().is_some_and(|draw| draw.geometry == Geometry::QUAD)
            || !main.shaders.iter().any(|shader| shader.stage == Stage::Fragment);
        if is_native {
            write_stages(pass, main, folder, &mut new_files)?;
        } else {
            set(pass, "fragment", Some(written_path(folder, path)?.into()));
            for file in &request.source.companions {
                let key = [("vertex", dialect::is_vertex(file)), ("mesh", files::is_mesh(file))];
                if let Some((key, _)) = key.into_iter().find(|(_, fits)| *fits) {
                    set(pass, key, Some(written_path(folder, file)?.into()));
                }
            }
        }
        if request.source.dialect.is_some() || !(is_native || dialect == Dialect::Shadertoy) {
            set(pass, "dialect", Some(dialect.name().into()));
        }
        // Alone, plain GLSL clears the screen, which shows where it discards.
        let fills_screen = main.draw().is_some_and(|draw| draw.geometry == Geometry::Fullscreen);
        let mut discards =
            || shaderc_core::compile(&main.shaders, &main.options, &mut files).program.is_some_and(|it| it.discards);
        if dialect == Dialect::Glsl && fills_screen && discards() {
            set(pass, "clear", Some(true.into()));
        }
        for (name, value) in &request.overrides.defines {
            add_nested(pass, ["defines", name], value.into());
        }
        bind_companions(pass, &sketch, request)?;
        new_files.push((manifest::FILE_NAME.into(), document.text().into_bytes()));
        let prefixed =
            if dialect == Dialect::Isf { control_names(request, &sketch, &mut files) } else { BTreeSet::new() };
        Ok(Self { new_files, renaming: renaming(&sketch, main, &name, &prefixed) })
    }
}

/// The files of a new `folder` for Shadertoy's JSON, with the values that were `saved` for it.
pub fn import(
    request: &Request,
    saved: &ProjectData,
    folder: &Path,
    files: &mut Files,
) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut contents = dialect::shadertoy::import(request, files)?;
    // Of a bulk export, the first project is the one that played.
    let manifest = contents.iter().map(|(name, _)| name).find(|name| name.ends_with(manifest::FILE_NAME));
    if let Some(manifest) = manifest
        && *saved != ProjectData::default()
    {
        let name = manifest.with_extension(manifest::VALUES_EXTENSION);
        let text = project::text_for_new_file(saved, &folder.join(&name))?;
        contents.push((name, text.into_bytes()));
    }
    Ok(contents)
}

fn write_stages(
    pass: &mut dyn TableLike,
    main: &Pass,
    folder: &Path,
    new_files: &mut Vec<(PathBuf, Vec<u8>)>,
) -> Result<()> {
    for shader in &main.shaders {
        let file = match shader.sources.iter().rfind(|source| is_user_defined(&source.name)) {
            Some(source) => written_path(folder, Path::new(&source.name))?,
            None => {
                new_files.push((MESH_VERTEX_FILE.into(), dialect::MESH_VERTEX_SHADER.into()));
                MESH_VERTEX_FILE.into()
            }
        };
        let key = match shader.stage {
            Stage::Vertex => "vertex",
            Stage::Fragment => "fragment",
            Stage::Compute => "compute",
        };
        set(pass, key, Some(file.into()));
    }
    match main.draw().map(|draw| &draw.geometry) {
        Some(Geometry::Mesh(Mesh::File(mesh))) => set(pass, "mesh", Some(written_path(folder, mesh)?.into())),
        Some(Geometry::Mesh(Mesh::Shape(_))) => {
            set(pass, "shape", Some("quad".into()));
            set(pass, "depth", Some(false.into()));
        }
        _ => {}
    }
    Ok(())
}

fn bind_companions(pass: &mut dyn TableLike, sketch: &Sketch, request: &Request) -> Result<()> {
    for choice in &request.overrides.textures {
        let file = written_path(files::folder_of(&request.source.path), &choice.file)?;
        add_nested(pass, ["textures", &choice.sampler], file.into());
    }
    for (sampler, input) in &sketch.inputs {
        // A dialect may have added a pass that prepares the file.
        let is_preparing = |pass: &&Pass| matches!(&input.content, Content::Target(name) if *name == pass.name);
        let input = sketch.passes.iter().find(is_preparing).and_then(|it| it.inputs.values().next()).unwrap_or(input);
        if let Some(file) = input.source_file().filter(|file| request.source.companions.contains(file)) {
            let file = written_path(files::folder_of(&request.source.path), file)?;
            let mut texture = InlineTable::from_iter([("file", file)]);
            if input.sampling.wrap == Wrap::Clamp {
                texture.insert("wrap", Value::from("clamp"));
            }
            if matches!(input.content, Content::Image(_)) && input.sampling.mipmaps.is_none() {
                texture.insert("mipmaps", Value::from(false));
            }
            add_nested(pass, ["textures", sampler], texture.into());
        }
    }
    Ok(())
}

/// The names that the sketch's controls have or begin with.
fn control_names(request: &Request, sketch: &Sketch, files: &mut Files) -> BTreeSet<String> {
    let plan = Plan::open(&request.source.clone().into(), files, |_| {}).0;
    let controls = plan.iter().flat_map(|plan| plan.controls.values()).filter(|control| control.is_adjustable);
    // The header names the inputs of a shader that does not compile.
    sketch.hints.keys().chain(controls.map(|control| &control.name)).cloned().collect()
}

/// In the manifest, the names in `controls` get the pass's name in front.
fn renaming(sketch: &Sketch, main: &Pass, name: &str, controls: &BTreeSet<String>) -> Renaming {
    let outputs = main.draw().into_iter().flat_map(|draw| draw.outputs.first());
    let own = outputs.chain([&main.name]).map(|old| [old.clone(), name.into()]);
    let parts = sketch.passes.iter().map(|pass| &pass.name).chain(sketch.targets.keys());
    let passes = own.chain(parts.map(|old| [old.clone(), nested_name(name, old)])).collect();
    let prefixed = |old: &String| [old.clone(), format!("{}.{old}", control_prefix(name))];
    Renaming { passes, controls: controls.iter().map(prefixed).collect(), keeps_old: false }
}

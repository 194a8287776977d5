//! Lists the sketches in a folder, or the projects in a bulk Shadertoy export, for browsing.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;

use crate::authoring::IncludeLine;
use crate::dialect::{self, shadertoy};
use crate::error::{Error, Result};
use crate::files::{self, Files, Stamp};
use crate::model::{Geometry, Input, Mesh, Pass, manifest};
use crate::project;
use crate::request::{Request, SketchSource};

const SKETCH_EXTENSIONS: [&str; 7] = ["frag", "fs", "fsh", "glsl", "comp", "shader", "json"];
/// Other files that a sketch's text may be in.
const PART_EXTENSIONS: [&str; 3] = ["vert", "vs", "toml"];

/// A sketch, or a folder that may hold more.
#[derive(Clone, Debug)]
pub struct Entry {
    pub path: PathBuf,
    /// Its id in a bulk export.
    pub project: Option<String>,
    pub name: String,
    /// It is a folder without a manifest.
    pub is_collection: bool,
    /// The code of a project in a bulk export, which would be slow to read again.
    code: Option<Arc<str>>,
}

/// What tells one sketch from another: its path, and its id in a bulk export.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EntryId {
    pub path: PathBuf,
    pub project: Option<String>,
}

/// Whether a path is a folder to browse, and not a sketch.
pub fn is_collection(path: &Path) -> bool {
    path.is_dir() && !files::resolve(path, manifest::FILE_NAME).is_file()
}

/// The entries of a folder by name, with its collections first; or the projects of a JSON file in their own order. No
/// file of a folder is read.
pub fn list(path: &Path) -> Result<Vec<Entry>> {
    if !path.is_dir() {
        let projects = shadertoy::summaries(&Files::default().source(path)?)?;
        let entry = |[id, name, code]: [String; 3]| Entry {
            project: Some(id),
            name,
            code: Some(code.into()),
            ..Entry::new(path.into())
        };
        return Ok(projects.into_iter().map(entry).collect());
    }
    let listed = path.read_dir().map_err(|error| Error::in_file(path, format_args!("cannot be listed: {error}")))?;
    let mut entries = Vec::new();
    for listed in listed.flatten().filter(|listed| !listed.file_name().as_encoded_bytes().starts_with(b".")) {
        let path = listed.path();
        // The type comes with the listing, so only links and folders cost a further call.
        let is_file = listed.file_type().is_ok_and(|kind| kind.is_file()) || path.is_file();
        if !is_file && path.is_dir() {
            let name = listed.file_name().to_string_lossy().into_owned();
            entries.push(Entry { is_collection: is_collection(&path), name, ..Entry::new(path) });
        } else if is_file && SKETCH_EXTENSIONS.contains(&files::extension(&path).as_str()) {
            entries.push(Entry::new(path));
        }
    }
    entries.sort_by_cached_key(|entry| (!entry.is_collection, entry.name.to_lowercase(), entry.path.clone()));
    // A shader and the folder that was made of it have one name, which the extension tells apart.
    let twins =
        HashSet::<_>::from_iter(entries.array_windows().filter(|[a, b]| a.name == b.name).map(|[a, _]| a.name.clone()));
    for entry in entries.iter_mut().filter(|entry| twins.contains(&entry.name)) {
        entry.name = entry.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    }
    Ok(entries)
}

impl Entry {
    pub fn new(path: PathBuf) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self { path, project: None, name, is_collection: false, code: None }
    }

    pub fn id(&self) -> EntryId {
        EntryId { path: self.path.clone(), project: self.project.clone() }
    }

    /// Whether the two have one id.
    pub fn is_same_sketch(&self, other: &Self) -> bool {
        self.path == other.path && self.project == other.project
    }

    pub fn source(&self) -> SketchSource {
        SketchSource { path: self.path.clone(), project: self.project.clone(), ..SketchSource::default() }
    }

    /// Reads the title of a Shadertoy project that has a file of its own, as such files are named by their ids.
    pub fn read_title(&self) -> Option<String> {
        if self.project.is_some() || files::extension(&self.path) != "json" {
            return None;
        }
        let mut projects = shadertoy::summaries(&Files::default().source(&self.path).ok()?).ok()?;
        if projects.len() == 1 { projects.pop().map(|[_, title, _]| title) } else { None }
    }

    /// Whether each of the words, which are in lower case, is in the name or in the text. This reads the sketch's files.
    pub fn contains_all(&self, words: &[String]) -> bool {
        let mut text = self.name.clone();
        match &self.code {
            Some(code) => text += code,
            None => text.extend(self.files().iter().filter_map(|file| Some(Files::default().source(file).ok()?.text))),
        }
        let text = text.to_lowercase();
        words.iter().all(|word| text.contains(word))
    }

    /// A number that changes whenever the sketch's own files, their includes, its values or its media do.
    pub fn version(&self, include_folders: &[PathBuf]) -> u64 {
        let request = Request::from(self.source());
        let values = project::values_path(&request);
        let media = self.media(&request, &values);
        let read = with_includes(self.files(), include_folders).into_iter().chain(media).chain([values]);
        files::digest(&(
            files::absolute(&self.path),
            &self.project,
            Vec::from_iter(read.map(|file| (Stamp::of(&file), file))),
        ))
    }

    /// The images, videos and meshes that the sketch or its values file names.
    fn media(&self, request: &Request, values: &Path) -> Vec<PathBuf> {
        let mut saved = project::read(values, &mut Files::default()).unwrap_or_default();
        let mut media = Vec::from_iter(saved.paths_mut().map(|path| path.clone()));
        // Shadertoy's JSON names only stock media, and a bulk export would be slow to read again.
        if files::extension(&self.path) != "json"
            && let Ok(sketch) = dialect::open(request, &mut Files::default())
        {
            let inputs = sketch.passes.iter().flat_map(|pass| pass.inputs.values()).chain(sketch.inputs.values());
            media.extend(inputs.filter_map(Input::source_file).cloned());
            for draw in sketch.passes.iter().filter_map(Pass::draw) {
                if let Geometry::Mesh(Mesh::File(mesh)) = &draw.geometry {
                    media.push(mesh.clone());
                }
            }
        }
        media
    }

    fn files(&self) -> Vec<PathBuf> {
        let listed = match self.path.read_dir() {
            Ok(_) if self.is_collection => return Vec::new(),
            Ok(listed) => listed.flatten().map(|listed| listed.path()),
            Err(_) => {
                let vertex = dialect::isf_vertex_beside(&self.path, &mut Files::default());
                return [self.path.clone()].into_iter().chain(vertex).collect();
            }
        };
        let is_text = |path: &PathBuf| {
            let extension = files::extension(path);
            SKETCH_EXTENSIONS.iter().chain(&PART_EXTENSIONS).any(|known| *known == extension)
        };
        let mut texts = Vec::from_iter(listed.filter(is_text));
        texts.sort();
        texts
    }
}

/// The files, and those that they may include from beside themselves or from one of the `folders`.
fn with_includes(files: Vec<PathBuf>, folders: &[PathBuf]) -> IndexSet<PathBuf> {
    /// A library is not followed to its end.
    const MAX_FILES: usize = 64;
    let mut all = IndexSet::from_iter(files);
    for index in 0..MAX_FILES {
        let Some(file) = all.get_index(index).cloned() else { break };
        if files::extension(&file) != "json"
            && let Ok(source) = Files::default().source(&file)
        {
            for line in IncludeLine::all(&source.text) {
                let folders = [files::folder_of(&file)].into_iter().chain(folders.iter().map(PathBuf::as_path));
                all.extend(folders.map(|folder| line.file_in(&source.text, folder)).find(|file| file.is_file()));
            }
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn project(id: &str, name: &str, code: &str) -> serde_json::Value {
        serde_json::json!({ "info": { "id": id, "name": name }, "renderpass": [{ "type": "image", "code": code }] })
    }

    #[test]
    fn a_folder_lists_its_sketches_and_finds_them_by_name_and_text() {
        let folder = tempfile::tempdir().unwrap();
        let bulk = serde_json::json!([project("x1", "Sea", "waves"), project("x2", "Sky", "clouds")]).to_string();
        for (name, text) in [
            ("b.FS", "Voronoi"),
            ("Ab12.json", &project("Ab12", "Fire", "").to_string()),
            ("zoo/a.frag", ""),
            ("demo/Shadepad.toml", ""),
            ("demo/x.frag", "voronoi cells"),
            ("bulk.json", &bulk),
            ("b.FS.values.toml", ""),
            (".hidden.frag", ""),
            ("photo.png", ""),
        ] {
            files::write(&folder.path().join(name), text.as_bytes()).unwrap();
        }
        let entries = list(folder.path()).unwrap();
        assert_eq!(Vec::from_iter(entries.iter().map(|it| &it.name)), ["zoo", "Ab12", "b", "bulk", "demo"]);
        assert_eq!(Vec::from_iter(entries.iter().map(|it| it.is_collection)), [true, false, false, false, false]);
        assert_eq!(Vec::from_iter(entries.iter().filter_map(Entry::read_title)), ["Fire"]);
        let found = |entries: &[Entry], words: &[&str]| {
            let words = Vec::from_iter(words.iter().map(|word| word.to_string()));
            Vec::from_iter(entries.iter().filter(|it| it.contains_all(&words)).map(|it| it.name.clone()))
        };
        assert_eq!(found(&entries, &["voronoi"]), ["b", "demo"]);
        assert_eq!(found(&entries, &["voronoi", "demo"]), ["demo"]);

        let projects = list(&folder.path().join("bulk.json")).unwrap();
        assert_eq!(found(&projects, &["clouds"]), ["Sky"]);
        assert_eq!(projects[1].source().project.as_deref(), Some("x2"));

        let before = entries[4].version(&[]);
        files::write(&folder.path().join("demo/x.frag"), b"changed").unwrap();
        assert_ne!(entries[4].version(&[]), before);
    }

    #[test]
    fn a_shaders_version_follows_its_includes_its_vertex_shader_and_its_media() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| files::write(&folder.path().join(name), text.as_bytes()).unwrap();
        write("a.frag", "#include \"lib/b.glsl\"");
        write("lib/b.glsl", "#include \"c.glsl\"");
        write("a.frag.values.toml", "format = 1\n[textures]\nphoto = 'photo.png'");
        write("demo/shadepad.toml", "format = 1\ntextures.t = 'media/t.png'\npass = [{ fragment = '../a.frag' }]");
        let libraries = [folder.path().join("library")];
        for (sketch, name, matters) in [
            ("a.frag", "library/c.glsl", true),
            ("a.frag", "lib/c.glsl", true),
            ("a.frag", "a.vert", true),
            ("a.frag", "photo.png", true),
            ("a.frag", "other.frag", false),
            ("demo", "demo/media/t.png", true),
        ] {
            let entry = Entry::new(folder.path().join(sketch));
            let before = entry.version(&libraries);
            write(name, "// new");
            assert_eq!(entry.version(&libraries) != before, matters, "{name}");
        }
    }
}

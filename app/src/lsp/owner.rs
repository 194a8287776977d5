//! Finds the sketch that a file is part of. An include or Common code makes sense only there.

use std::path::{Path, PathBuf};

use shadepad_sketch::assist::{self, SourcePosition};
use shadepad_sketch::dialect;
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::model::manifest;
use shadepad_sketch::request::{Dialect, Request};

/// How many folders are looked at, from the file's own upwards.
const FOLDERS: usize = 3;
/// How many of a folder's shaders are tried.
const NEIGHBOURS: usize = 200;
const EXTENSIONS: [&str; 8] = ["frag", "fs", "glsl", "fsh", "shader", "vert", "vs", "comp"];

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Owner {
    pub path: PathBuf,
    dialect: Option<Dialect>,
    /// The file has no entry point and nothing includes it, so it is checked by itself.
    pub is_stray: bool,
}

impl Owner {
    /// A manifest that uses the file comes first, then the file itself, and then a shader nearby that includes it.
    pub(super) fn of(file: &Path, base: &Request) -> Self {
        let plain = |path: PathBuf| Self { path, dialect: None, is_stray: false };
        if matches!(files::extension(file).as_str(), "toml" | "json") {
            return plain(file.into());
        }
        let text = |path: &Path| {
            Files::default()
                .with_unsaved(base.source.unsaved.clone())
                .source(path)
                .map(|it| it.text)
                .unwrap_or_default()
        };
        let is_shader = |text: &str| dialect::extension_for(text).is_some();
        let reads_it = |owner: &Self| {
            let position = SourcePosition { file, tab: None, byte: 0 };
            assist::ask(&owner.request(base), position, |cursor, files| cursor.completions(files)).is_some()
        };
        let (folders, own) = (file.ancestors().skip(1).take(FOLDERS), text(file));
        let manifests = folders.clone().map(|folder| folder.join(manifest::FILE_NAME)).filter(|path| path.is_file());
        let includers = folders.flat_map(shaders_in).filter(|path| {
            let text = text(path);
            text.contains("include") && is_shader(&text)
        });
        let found = manifests.map(plain).find(reads_it).or_else(|| is_shader(&own).then(|| plain(file.into())));
        found.or_else(|| includers.map(plain).find(reads_it)).unwrap_or_else(|| Self {
            path: file.into(),
            dialect: Some(dialect::guess_for_library(&own)),
            is_stray: true,
        })
    }

    pub(super) fn request(&self, base: &Request) -> Request {
        let mut request = base.clone();
        request.source.path = self.path.clone();
        request.source.dialect = base.source.dialect.or(self.dialect);
        request
    }
}

fn shaders_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut shaders =
        Vec::from_iter(entries.filter(|path| EXTENSIONS.contains(&files::extension(path).as_str()) && path.is_file()));
    shaders.sort();
    shaders.truncate(NEIGHBOURS);
    shaders
}

//! Gives each file its place in a copy, and rewrites the paths in the texts to match.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use shadepad_sketch::files::{self, FileContent, Stamp, built_in};

use super::contents::{Contents, Entry, Reference};
use crate::edit::free_path::{first_free, is_free};
use crate::edit::stored::StoredFile;

/// The folder of a copy for the files that the original had elsewhere.
const OUTSIDE: &str = "outside";
/// Where a sketch with a manifest finds Shadertoy's stock media first.
const STOCK: &str = "media";
/// Takes the place of each text that is left out. The `#include` lines stay, as some dialects are recognised by them.
const PLACEHOLDER: (&str, &str) = ("unused.glsl", "// This stands for files from which the sketch used nothing.\n");

pub(super) enum Content {
    Bytes(Vec<u8>),
    /// A video may be larger than memory.
    CopyOf(PathBuf),
}

impl FileContent for Content {
    fn write_to(&self, file: &mut File) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => file.write_all(bytes),
            Self::CopyOf(original) => io::copy(&mut File::open(original)?, file).map(drop),
        }
    }
}

impl Content {
    fn is_at(&self, path: &Path) -> bool {
        let has_length = |length: u64| Stamp::of(path).is_some_and(|stamp| stamp.length == length);
        match self {
            Self::Bytes(bytes) => {
                has_length(bytes.len() as u64) && StoredFile::read_bytes(path).as_ref() == Some(bytes)
            }
            Self::CopyOf(original) if *original == files::identity(path) => true,
            Self::CopyOf(original) => {
                Stamp::of(original).is_some_and(|stamp| has_length(stamp.length))
                    && StoredFile::read_bytes(original).is_some_and(|bytes| Self::Bytes(bytes).is_at(path))
            }
        }
    }
}

pub(super) struct Layout<'a> {
    contents: &'a Contents<'a>,
    folder: PathBuf,
    /// By identity, and relative to `folder`.
    places: BTreeMap<&'a Path, PathBuf>,
    placeholder: PathBuf,
    /// For the copy of a single file, the folder for what would clash with the files that are there already.
    spare: Option<PathBuf>,
}

impl<'a> Layout<'a> {
    /// The layout for a sketch with a manifest.
    pub(super) fn in_folder(contents: &'a Contents, folder: &Path) -> Self {
        let mut layout =
            Self { contents, folder: folder.into(), places: BTreeMap::new(), placeholder: PathBuf::new(), spare: None };
        let mut files = Vec::from_iter(&contents.files);
        files.sort_by_key(|(_, entry)| entry.is_outside);
        for (file, entry) in files {
            let place = layout.unused_place(layout.wanted_place(file, entry));
            layout.places.insert(file, place);
        }
        layout.placeholder = layout.unused_place(Path::new(OUTSIDE).join(PLACEHOLDER.0));
        layout
    }

    /// The layout for a single shader, which becomes `target`.
    pub(super) fn beside(contents: &'a Contents, target: &Path) -> Self {
        let mut layout = Self::in_folder(contents, files::folder_of(target));
        let name = PathBuf::from(target.file_name().unwrap_or_default());
        let old_name = layout.places.insert(contents.sketch, name.clone()).unwrap_or_default();
        // ISF finds a vertex shader by the name of its fragment shader.
        for file in contents.files.keys() {
            let place = &layout.places[file.as_path()];
            if !layout.is_named(file)
                && file != contents.sketch
                && place.with_extension("") == old_name.with_extension("")
            {
                layout.places.insert(file, name.with_extension(place.extension().unwrap_or_default()));
            }
        }
        let stem = files::stem(target);
        let spare = first_free(|number| match number {
            1 => layout.folder.join(format!("{stem}-files")),
            _ => layout.folder.join(format!("{stem}-files-{number}")),
        });
        layout.spare = spare.file_name().map(PathBuf::from);
        layout
    }

    /// A file keeps its place within the sketch's folder, even if it is only a link there.
    fn wanted_place(&self, file: &Path, entry: &Entry) -> PathBuf {
        let (home, path) = (&self.contents.spelled_home, files::normalised(&entry.path));
        if let Ok(inner) = path.strip_prefix(home).or(file.strip_prefix(&self.contents.home.folder)) {
            return inner.into();
        }
        if self.contents.is_stock(&entry.path) {
            return Path::new(STOCK).join(path.file_name().unwrap_or_default());
        }
        // A copy is handed over, so it tells no more of the user's folders than it must.
        if self.is_named(file) && (files::is_image(file) || files::is_video(file) || files::is_audio(file)) {
            return Path::new(OUTSIDE).join(path.file_name().unwrap_or_default());
        }
        // `../lib/noise.glsl` becomes `outside/lib/noise.glsl`, so the files of a library stay together.
        let user = std::env::home_dir().filter(|user| path.starts_with(user) && !home.starts_with(user));
        let relative = files::relative(user.as_deref().unwrap_or(home), &path);
        Path::new(OUTSIDE)
            .join(PathBuf::from_iter(relative.components().filter(|it| matches!(it, Component::Normal(_)))))
    }

    /// The place itself, or else the same within a numbered folder. Some systems ignore the case of letters.
    fn unused_place(&self, place: PathBuf) -> PathBuf {
        let is_taken = |place: &Path| self.places.values().any(|it| it.as_os_str().eq_ignore_ascii_case(place));
        let numbered = (2..u32::MAX).map(|number| Path::new(OUTSIDE).join(number.to_string()).join(&place));
        [place.clone()].into_iter().chain(numbered).find(|place| !is_taken(place)).unwrap_or_default()
    }

    /// Whether a text, the values file or the command line names a file. Any other file is found by where it lies.
    fn is_named(&self, file: &Path) -> bool {
        let mut references = self.contents.files.values().flat_map(|entry| &entry.references);
        self.contents.files[file].is_chosen || references.any(|it| it.target == file && !it.written.contains("{}"))
    }

    /// Where the file of this identity is in the copy.
    pub(super) fn path_of(&self, file: &Path) -> Option<PathBuf> {
        self.places.get(file).map(|place| self.folder.join(place))
    }

    /// The files to create. An include or an image that is there already with the same content is shared.
    pub(super) fn new_files(&mut self) -> Vec<(PathBuf, Content)> {
        // Moving a file changes the texts that name it, which may then clash too.
        while let Some((file, place)) = self.next_clash() {
            self.places.insert(file, place);
        }
        let mut new_files = Vec::new();
        for (file, entry) in &self.contents.files {
            let (path, content) = (self.folder.join(&self.places[file.as_path()]), self.content(file, entry));
            let must_be_new = file == self.contents.sketch || files::extension(file) == "toml";
            if must_be_new || !content.is_at(&path) {
                new_files.push((path, content));
            }
        }
        let mut references = self.contents.files.values().flat_map(|entry| &entry.references);
        let placeholder = (self.folder.join(&self.placeholder), Content::Bytes(PLACEHOLDER.1.into()));
        if references.any(|it| self.needs_placeholder(it)) && !placeholder.1.is_at(&placeholder.0) {
            new_files.push(placeholder);
        }
        new_files
    }

    /// A file at the destination that an `#include` of the copy would find in place of the built-in library's.
    pub(super) fn file_that_hides_library(&self) -> Option<PathBuf> {
        for (file, entry) in &self.contents.files {
            let folder = self.folder.join(files::folder_of(&self.places[file.as_path()]));
            for reference in entry.references.iter().filter(|reference| built_in::is_library(&reference.target)) {
                let path = files::resolve(&folder, &reference.written);
                let is_alike = |bytes: &[u8]| Content::Bytes(bytes.into()).is_at(&path);
                if path.is_file() && !built_in::read(&reference.target).is_some_and(is_alike) {
                    return Some(path);
                }
            }
        }
        None
    }

    /// A file whose place is taken by another, and its place in the spare folder.
    fn next_clash(&self) -> Option<(&'a Path, PathBuf)> {
        let spare = self.spare.as_ref()?;
        for (file, entry) in &self.contents.files {
            let place = &self.places[file.as_path()];
            let path = self.folder.join(place);
            // A glTF file names its buffers, which are not moved with it.
            let can_move =
                file != self.contents.sketch && files::extension(file) != "gltf" && !place.starts_with(spare);
            let is_sketchs = self.places.get(self.contents.sketch) == Some(place);
            if can_move
                && (is_sketchs || !is_free(&path) && !self.content(file, entry).is_at(&path))
                && self.is_named(file)
            {
                return Some((file, spare.join(place)));
            }
        }
        None
    }

    /// An image that is left out needs no placeholder, as the values file unbinds its sampler.
    fn needs_placeholder(&self, Reference { target, .. }: &Reference) -> bool {
        self.contents.left_out.contains(target) && !files::is_image(target) && !files::is_video(target)
    }

    fn content(&self, file: &Path, entry: &Entry) -> Content {
        let Some(stored) = &entry.text else {
            return built_in::read(file).map_or(Content::CopyOf(file.into()), |bytes| Content::Bytes(bytes.into()));
        };
        let mut references = Vec::from_iter(&entry.references);
        references.sort_by_key(|reference| std::cmp::Reverse(reference.bytes.start));
        let mut changes = BTreeMap::new();
        for reference in references {
            if let Some(path) = self.rewritten(reference, files::folder_of(&self.places[file])) {
                let tab = reference.tab.as_deref();
                let text = changes.entry(tab).or_insert_with(|| stored.part(tab).unwrap_or_default().to_owned());
                text.replace_range(reference.bytes.clone(), &path);
            }
        }
        if changes.is_empty() {
            return Content::Bytes(stored.bytes.clone());
        }
        Content::Bytes(stored.encode(&stored.text_with(&Vec::from_iter(changes))))
    }

    /// What a text in `folder` must say in place of `reference`, unless that still leads to the right file.
    fn rewritten(&self, reference: &Reference, folder: &Path) -> Option<String> {
        let written = PathBuf::from(reference.written.replace('\\', "/"));
        let mut place = match self.needs_placeholder(reference) {
            true => self.placeholder.clone(),
            false => self.places.get(reference.target.as_path())?.clone(),
        };
        if reference.written.contains("{}") {
            place.set_file_name(written.file_name()?);
        }
        let relative = files::relative(folder, &place);
        let is_right = written.components().filter(|part| *part != Component::CurDir).eq(relative.components());
        (!is_right).then(|| relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

//! Writes a sketch, with its edits, to another place, where it needs nothing of the original.
//!
//! `contents` finds the files that the sketch uses and the paths by which they name each other. `layout` gives each
//! file its place in the copy, and rewrites the paths that would no longer lead there.

mod contents;
mod layout;
mod original;
mod references;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{self, Files, built_in};
use shadepad_sketch::model::{Builtin, Generated, manifest};
use shadepad_sketch::project::{self, ProjectData};
use shadepad_sketch::request::{Request, SketchSource};

use self::contents::Contents;
use self::layout::{Content, Layout};
pub(crate) use self::original::Original;
use self::original::compiles;
use super::free_path::is_free;
use super::workspace::Workspace;

/// A copy that has been written.
pub(crate) struct Copied {
    /// The request that opens the copy.
    pub request: Request,
    /// The new path of each file, by its identity.
    pub moves: BTreeMap<PathBuf, PathBuf>,
    pub from_outside: Vec<PathBuf>,
    /// Files from outside that the sketch names, but uses nothing from.
    pub left_out: Vec<PathBuf>,
    /// Media that the last build read, and that have gone since.
    pub missing: Vec<PathBuf>,
    /// What the command line gave that no file of the copy can hold.
    pub arguments: Vec<String>,
    pub has_errors: bool,
}

impl Copied {
    /// Whether the user should be shown more than the copy's path.
    pub(crate) fn needs_report(&self) -> bool {
        self.from_outside.len() + self.left_out.len() + self.missing.len() + self.arguments.len() > 0
    }
}

impl Workspace {
    /// An unused path beside the sketch, or in the working folder if the sketch has no folder.
    pub(crate) fn free_path_for_copy(&self) -> PathBuf {
        self.free_path_with(self.folder().unwrap_or(self.sketch()).extension().unwrap_or_default())
    }

    /// The same with another extension, which is empty for a folder.
    pub(crate) fn free_path_with(&self, extension: &OsStr) -> PathBuf {
        let original = self.folder().unwrap_or(self.sketch());
        let folder = Some(files::folder_of(original)).filter(|folder| folder.is_dir()).unwrap_or(Path::new(""));
        let stem = files::stem(original);
        let name = |number: u32| if number == 1 { stem.clone() } else { format!("{stem}-{number}") };
        let mut paths = (1..u32::MAX).map(|number| folder.join(name(number)).with_added_extension(extension));
        let is_free = |path: &PathBuf| is_free(path) && is_free(&path.with_added_extension(manifest::VALUES_EXTENSION));
        files::absolute(&paths.find(is_free).unwrap_or_default())
    }

    /// Writes a copy, and ties the documents to its files. No file is replaced. `chosen` is the new file, or for a
    /// sketch with a manifest the new folder.
    pub(crate) fn move_to_copy(&mut self, original: &Original, chosen: &Path) -> Result<Copied> {
        let mut copied = self.write_copy(original, chosen)?;
        let moved = |file: &PathBuf| copied.moves.get(file).map(|new| files::identity(new));
        self.sketch = files::identity(&copied.request.source.path);
        for document in &mut self.documents {
            if let Some(file) = moved(&document.address.file) {
                document.move_to(file);
            }
        }
        self.files.retain(|file, _| !copied.moves.contains_key(file));
        self.media = self.media.iter().filter_map(|path| moved(&files::identity(path))).collect();
        for file in Vec::from_iter(self.documents.iter().map(|document| document.address.file.clone())) {
            self.read_or_empty(&file);
        }
        copied.request.source.unsaved = self.unsaved();
        copied.has_errors = !copied.missing.is_empty() || !compiles(&copied.request, Files::default());
        Ok(copied)
    }

    /// Writes a copy of the sketch that `read` has just built into a new folder.
    pub(crate) fn copy_of_build(original: &Original, read: &Files, folder: &Path) -> Result<Copied> {
        let mut workspace = Self::new(original.request);
        workspace.sync_with_build(&read.texts, &read.media, true);
        for (file, text) in original.request.source.unsaved.iter() {
            workspace.update_file(file, text.as_bytes().into());
        }
        let name = if workspace.folder().is_none() { workspace.sketch.file_name() } else { None };
        workspace.write_copy(original, &name.map_or(folder.into(), |name| folder.join(name)))
    }

    fn write_copy(&self, original: &Original, chosen: &Path) -> Result<Copied> {
        let target = self.copy_target(chosen)?;
        let saved = with_command_line(original);
        let contents = Contents::collect(self, original, &saved)?;
        let mut layout = match self.folder() {
            Some(_) => Layout::in_folder(&contents, &target),
            None => Layout::beside(&contents, &target),
        };
        let mut new_files = layout.new_files();
        if let Some(path) = layout.file_that_hides_library() {
            return Err(Error::in_file(&path, "would take the place of the built-in library; choose another folder"));
        }

        let mut request = original.request.clone();
        request.overrides.textures.clear();
        request.overrides.soundtrack = None;
        request.source.path = layout.path_of(&self.sketch).unwrap_or(target);
        for companion in &mut request.source.companions {
            *companion = layout.path_of(&files::identity(companion)).unwrap_or(companion.clone());
        }
        let saved = for_copy(saved, &contents, &layout);
        saved.apply_to_request(&mut request);
        // A new folder is not there yet to be recognised as one.
        let main_file = if layout.path_of(&self.sketch).is_some() {
            request.source.path.clone()
        } else {
            request.source.path.join(manifest::FILE_NAME)
        };
        let values_file = project::values_path(&SketchSource { path: main_file, ..request.source.clone() }.into());
        if saved != ProjectData::default() {
            let text = project::text_for_copy(&saved, original.values_file, &values_file)?;
            new_files.push((values_file, Content::Bytes(text.into())));
        } else if !is_free(&values_file) {
            // The copy would take on another sketch's values.
            return Err(files::already_exists(&values_file));
        }
        files::create_all(Path::new(""), &new_files)?;

        Ok(Copied {
            arguments: further_arguments(&request),
            request,
            moves: contents.files.keys().filter_map(|file| Some((file.clone(), layout.path_of(file)?))).collect(),
            from_outside: contents.files.iter().filter(|(_, it)| it.is_outside).map(|(file, _)| file.clone()).collect(),
            left_out: contents.left_out.iter().cloned().collect(),
            missing: contents.missing.iter().cloned().collect(),
            has_errors: false,
        })
    }

    fn copy_target(&self, chosen: &Path) -> Result<PathBuf> {
        if chosen.file_name().is_none() || built_in::contains(chosen) {
            return Err(Error::new("the copy needs a name"));
        }
        let mut target = files::absolute(chosen);
        if self.folder().is_none() && target.is_dir() {
            target.push(self.sketch.file_name().unwrap_or_default());
        } else if self.folder().is_none() && target.extension().is_none() {
            target.set_extension(self.sketch.extension().unwrap_or_default());
        }
        if self.files.contains_key(&files::identity(&target)) && !is_free(&target) {
            return Err(Error::in_file(&target, "is a file of this sketch; choose another name"));
        }
        Ok(target)
    }
}

/// The user's choices with `--texture` and `--audio` among them, as the copy is to draw the same without those.
fn with_command_line(Original { request, saved, .. }: &Original) -> ProjectData {
    let mut saved = ProjectData::clone(saved);
    for choice in &request.overrides.textures {
        let is_other = |pass: &Option<String>| choice.pass.is_some() && *pass != choice.pass;
        saved.textures.retain(|(pass, sampler), _| *sampler != choice.sampler || is_other(pass));
        saved.textures.insert((choice.pass.clone(), choice.sampler.clone()), choice.file.clone());
    }
    saved.timeline.soundtrack = request.overrides.soundtrack.clone().or(saved.timeline.soundtrack);
    saved
}

/// What the command line needs after the sketch's path to open it in the same way.
fn further_arguments(request: &Request) -> Vec<String> {
    let companions = request.source.companions.iter().map(|path| path.display().to_string());
    companions.chain(request.reading_arguments()).collect()
}

/// The same choices with the copy's paths. A sampler whose file is left out reads nothing, so it reports no error.
fn for_copy(mut saved: ProjectData, contents: &Contents, layout: &Layout) -> ProjectData {
    saved.textures.retain(|_, path| !contents.left_out.contains(&files::identity(path)));
    for path in saved.paths_mut() {
        *path = layout.path_of(&files::identity(path)).unwrap_or_else(|| files::absolute(path));
    }
    for sampler in &contents.unused_samplers {
        saved.wiring.entry(sampler.clone()).or_default().builtin = Some(Builtin::Generated(Generated::Nothing));
    }
    saved
}

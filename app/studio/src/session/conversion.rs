//! Writes the open sketch in another form: as a folder with a manifest, or as one file for Shadertoy.

use std::path::{Path, PathBuf};

use shadepad_engine::Engine;
use shadepad_engine::bake::{Baked, PageOptions};
use shadepad_sketch::authoring::{self, Conversion};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::built_in;
use shadepad_sketch::model::manifest;
use shadepad_sketch::project::{self, ProjectData};
use shadepad_sketch::{files, listing};

use super::Session;
use crate::edit::Copied;
use crate::export;
use crate::handover::Format;
use crate::widgets::Notice;

/// Makes `folder` hold the sketch, with a manifest and with its unsaved work. The original stays. Returns the copy that
/// this has taken, if any, and what the window has to open next.
pub(crate) fn make_folder(session: &mut Session, folder: &Path) -> Result<(Option<Copied>, Option<PathBuf>)> {
    let had_errors = session.engine.sketch.is_out_of_date;
    let made = write_folder(session, folder)?;
    // The user is in the middle of an edit, and need not be told of its errors as if the copy had caused them.
    if had_errors {
        session.notice = Notice::default();
    }
    Ok(made)
}

fn write_folder(session: &mut Session, folder: &Path) -> Result<(Option<Copied>, Option<PathBuf>)> {
    if session.editor.workspace.manifest().is_some() {
        return Ok((Some(session.save_copy(folder)?), None));
    }
    let folder = files::absolute(folder);
    let manifest = files::resolve(&folder, manifest::FILE_NAME);
    let values_file = manifest.with_extension(manifest::VALUES_EXTENSION);
    if let Some(taken) = [&manifest, &values_file].into_iter().find(|path| path.exists()) {
        return Err(files::already_exists(taken));
    }
    session.commit();
    session.engine.sketch.request.source.unsaved = session.editor.workspace.unsaved();
    let copied = if session.editor.workspace.is_json() {
        import(session, &folder).map(|()| None)
    } else {
        convert_shader(session, &folder, &values_file)
    }?;
    session.is_converted = true;
    session.editor.discard();
    session.engine.project.discard_unsaved();
    Ok((copied, Some(folder)))
}

/// The folder starts with empty buffers, so a painting goes along as its take.
fn data_with_painting(engine: &Engine) -> ProjectData {
    let mut data = engine.project.data().clone();
    if engine.playback.has_unsaved_painting() {
        data.timeline.take = engine.take_with_logged_gestures();
    }
    data
}

fn import(session: &Session, folder: &Path) -> Result<()> {
    let mut request = session.engine.sketch.request.clone();
    if request.source.project.is_none() {
        let projects = listing::list(&request.source.path).unwrap_or_default();
        request.source.project = projects.into_iter().next().and_then(|first| first.project);
    }
    let contents =
        authoring::import(&request, &data_with_painting(&session.engine), folder, &mut request.source.files())?;
    files::create_all(folder, &contents)
}

/// If the shader is in `folder` already, only the manifest and the values file are new.
fn convert_shader(session: &mut Session, folder: &Path, values_file: &Path) -> Result<Option<Copied>> {
    // A shader that cannot be converted is not copied either.
    Conversion::of(&session.engine.sketch.request)?;
    let shader = session.editor.workspace.sketch().to_owned();
    let mut copied = None;
    if files::identity(folder) == files::folder_of(&shader) {
        session.editor.save()?;
    } else {
        let name = if built_in::is_untitled(&shader) {
            shader.with_file_name("image").with_extension(files::extension(&shader))
        } else {
            shader
        };
        copied = Some(session.save_copy(&folder.join(name.file_name().unwrap_or_default()))?);
    }

    let (request, project) = (&session.engine.sketch.request, &session.engine.project);
    let Conversion { mut new_files, renaming } = Conversion::of(request)?;
    let mut data = data_with_painting(&session.engine);
    renaming.apply_to(&mut data);
    if data != ProjectData::default() {
        new_files.push((values_file.into(), project::text_for_copy(&data, project.path(), values_file)?.into_bytes()));
    }
    files::create_all(folder, &new_files)?;
    if let Some(copied) = &mut copied {
        // The copy's own values file was written a moment ago, and the manifest holds its arguments.
        _ = std::fs::remove_file(project.path());
        copied.arguments.clear();
    }
    Ok(copied)
}

/// The sketch as one file for Shadertoy, with its unsaved text and its controls as they are now.
pub(crate) fn bake(session: &Session) -> Result<Baked> {
    let mut handover = export::handover(&session.engine, Format::ShadertoyFile, PageOptions::default());
    handover.request.source.unsaved = session.editor.workspace.unsaved();
    match handover.bake(Format::ShadertoyFile) {
        Ok((baked, _)) => Ok(baked),
        Err(error) => Err(Error::new(format!("the sketch cannot be baked: {}", error.message()))),
    }
}

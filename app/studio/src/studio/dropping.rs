//! Handles files that are dropped on the window, and text that is pasted into it.

use std::path::{Path, PathBuf};

use egui::{Context, Event};
use shadepad_sketch::authoring::PassEdit;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::{Geometry, Pass};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::project::{Edit, Sampler};
use shadepad_sketch::{dialect, files};

use crate::command::devices::Action::UseSoundtrack;
use crate::command::{Command, explore, passes, remote};
use crate::controls;
use crate::session::Session;
use crate::widgets::{Notice, typed_path};

/// No system reports where a file is dropped. The pointer is seen again only afterwards, within so many seconds.
const POINTER_DELAY: f64 = 0.25;

/// A part of the window that takes a dropped file for itself.
#[derive(Clone)]
pub(super) enum DropTarget {
    Sampler(Sampler),
    /// The Explore tab, which fits the controls to an image.
    Fit,
}

#[derive(Default)]
pub(super) struct Drops {
    /// A file and the time at which it was dropped, until the pointer's position is known.
    pending: Option<(PathBuf, f64)>,
}

impl Drops {
    /// An image, a video or an audio file goes to what is `hovered`, if that takes it. Any other file is opened.
    pub(super) fn handle(
        &mut self,
        context: &Context,
        hovered: Option<DropTarget>,
        notice: &mut Notice,
        commands: &mut Vec<Command>,
    ) {
        let (now, has_pointer) = context.input(|input| (input.time, input.pointer.has_pointer()));
        let paths =
            context.input(|input| Vec::from_iter(input.raw.dropped_files.iter().map(|file| file.path().to_owned())));
        if let [first, others @ ..] = &paths[..] {
            self.pending = Some((first.clone(), now));
            if !others.is_empty() {
                notice
                    .report_prominently(Err(Error::in_file(first, "is taken, and no other; drop one file at a time")));
            }
        }
        let Some((path, since)) = self.pending.take() else { return };
        if !fits_a_sampler(&path) {
            commands.push(Command::Open(path));
        } else if !has_pointer && now - since <= POINTER_DELAY {
            self.pending = Some((path, since));
            context.request_repaint();
        } else {
            commands.push(command_for(path, hovered));
        }
    }
}

/// What a file does that is dropped or pasted while the pointer is over a part of the window.
fn command_for(path: PathBuf, hovered: Option<DropTarget>) -> Command {
    match hovered {
        Some(DropTarget::Sampler(sampler)) if fits_a_sampler(&path) => {
            Command::Edit(Edit::SetTexture(sampler, Some(path)))
        }
        Some(DropTarget::Fit) if files::is_image(&path) => Command::Explore(explore::Action::FitImage(path)),
        _ => Command::Open(path),
    }
}

/// A shader that is pasted outside of any text field is opened. A pasted path counts as a dropped file.
pub(super) fn handle_paste(
    context: &Context,
    hovered: Option<DropTarget>,
    notice: &mut Notice,
    commands: &mut Vec<Command>,
) {
    let text = |event: &Event| if let Event::Paste(text) = event { Some(text.clone()) } else { None };
    match context.input(|input| input.events.iter().find_map(text)) {
        _ if context.text_edit_focused() => {}
        Some(text) if dialect::extension_for(&text).is_some() => commands.push(Command::OpenText(text)),
        // Windows puts a copied path between quotation marks.
        Some(text) => match typed_path(text.trim().trim_matches('"')) {
            path if path.exists() => commands.push(command_for(path, hovered)),
            _ => notice
                .report(Err(Error::new("what was pasted is neither a shader nor Shadertoy's JSON, nor a file's path"))),
        },
        None => {}
    }
}

/// Whether a file is added to the open sketch, instead of being opened as a sketch.
pub(super) fn is_attachment(path: &Path) -> bool {
    fits_a_sampler(path) || files::is_mesh(path) || files::extension(path) == "rocket"
}

/// An audio file becomes the soundtrack, and an image or a video goes to the first sampler.
pub(super) fn attach(path: PathBuf, session: &mut Session, commands: &mut Vec<Command>) -> Result<()> {
    if files::is_mesh(&path) && session.editor.workspace.manifest().is_some() {
        let pass = session.engine.sketch.plan.as_deref().and_then(first_mesh_pass);
        let pass =
            pass.ok_or_else(|| Error::new("the mesh is left out: no pass of the sketch has a `shape` or a `mesh`"))?;
        commands.push(Command::Passes(passes::Action::Edit(PassEdit::SetMesh(pass, path))));
    } else if files::is_mesh(&path) {
        session.try_mesh(path);
    } else if files::is_audio(&path) {
        session.engine.apply(Edit::SetSoundtrack(Some(path)))?;
    } else if fits_a_sampler(&path) {
        let plan = session.engine.sketch.plan.as_deref();
        let plan = plan.ok_or_else(|| Error::new("the sketch has to compile before it can take an image"))?;
        let sampler = controls::first_sampler(plan);
        let (name, sampler) = sampler.ok_or_else(|| Error::new("an image needs a `uniform sampler2D` to go to"))?;
        let text =
            format!("{name} now reads {}, which stays where it is", path.file_name().unwrap_or_default().display());
        session.engine.apply(Edit::SetTexture(sampler, Some(path)))?;
        if !session.engine.sketch.is_out_of_date {
            session.notice.info(text);
        }
    } else {
        commands.push(Command::Remote(remote::Action::Import(path)));
    }
    Ok(())
}

/// The name of the first pass that draws a mesh, or a shape other than the quad that fills the image.
fn first_mesh_pass(plan: &Plan) -> Option<String> {
    let has_mesh = |pass: &&Pass| {
        pass.draw().is_some_and(|draw| matches!(draw.geometry, Geometry::Mesh(_)) && draw.geometry != Geometry::QUAD)
    };
    let pass = plan.passes().iter().map(|pass| &pass.desc).find(has_mesh)?;
    Some(pass.part_of.as_ref().unwrap_or(&pass.name).clone())
}

/// Only a build loads a file that the user chooses, so choosing one while the sketch has errors has no visible effect.
pub(super) fn notify_if_delayed(command: &Command, session: &mut Session) {
    if let Command::Open(path)
    | Command::Edit(Edit::SetTexture(_, Some(path)))
    | Command::Devices(UseSoundtrack(Some(path))) = command
        && fits_a_sampler(path)
        && session.engine.sketch.is_out_of_date
    {
        session.notice.info(format!("{} will be used once the sketch compiles", files::stem(path)));
    }
}

fn fits_a_sampler(path: &Path) -> bool {
    files::is_image(path) || files::is_video(path) || files::is_audio(path)
}

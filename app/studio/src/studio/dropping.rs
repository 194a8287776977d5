//! What is dropped or pasted on the window.

use std::path::{Path, PathBuf};

use egui::Event;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::{dialect, files};

use super::Studio;
use crate::command::sound::Action::UseSoundtrack;
use crate::command::{Command, Sampler, remote};
use crate::controls;

/// No system tells where a file is dropped. The pointer is seen again only afterwards, within so many seconds.
const POINTER_DELAY: f64 = 0.25;

impl Studio {
    /// A picture, a video or a sound goes to the `target` under the pointer. All else is opened.
    pub(super) fn take_drop(&mut self, target: Option<Sampler>) {
        let (now, has_pointer) = self.context.input(|input| (input.time, input.pointer.has_pointer()));
        let paths = self
            .context
            .input(|input| Vec::from_iter(input.raw.dropped_files.iter().map(|file| file.path().to_owned())));
        if let [first, others @ ..] = &paths[..] {
            self.dropped = Some((first.clone(), now));
            if !others.is_empty() {
                self.notice.refuse(Err(Error::in_file(first, "is taken, and no other; drop one file at a time")));
            }
        }
        let is_placed =
            |(path, since): &mut (PathBuf, f64)| !fits_a_sampler(path) || has_pointer || now - *since > POINTER_DELAY;
        match (self.dropped.take_if(is_placed), target) {
            (Some((path, _)), Some(sampler)) if fits_a_sampler(&path) => {
                self.commands.push(Command::BindImage(sampler, Some(path)))
            }
            (Some((path, _)), _) => self.commands.push(Command::Open(path)),
            (None, _) if self.dropped.is_some() => self.context.request_repaint(),
            (None, _) => {}
        }
    }

    /// A sound is the soundtrack, and a picture or a video goes to the first sampler.
    pub(super) fn attach(&mut self, path: PathBuf) -> Result<()> {
        if files::is_mesh(&path) {
            self.session.try_mesh(path);
        } else if files::is_audio(&path) {
            self.session.use_soundtrack(Some(&path));
        } else if fits_a_sampler(&path) {
            let sampler = self.session.sketch.plan.as_deref().and_then(controls::first_sampler);
            let sampler = sampler.ok_or_else(|| Error::new("a picture needs a `uniform sampler2D` to go to"))?;
            self.session.bind_image(&sampler, Some(path));
        } else {
            self.commands.push(Command::Remote(remote::Action::Import(path)));
        }
        Ok(())
    }

    /// Only a build brings in a file that the user chooses.
    pub(super) fn tell_if_delayed(&mut self, command: &Command) {
        if let Command::Open(path) | Command::BindImage(_, Some(path)) | Command::Sound(UseSoundtrack(Some(path))) =
            command
            && fits_a_sampler(path)
            && self.session.sketch.is_out_of_date
        {
            self.notice.info(format!("{} will be used once the sketch compiles", files::stem(path)));
        }
    }

    /// A shader that is pasted outside of any text field is opened.
    pub(super) fn take_paste(&mut self) {
        let text = |event: &Event| if let Event::Paste(text) = event { Some(text.clone()) } else { None };
        let pasted = self.context.input(|input| input.events.iter().find_map(text));
        match pasted.filter(|_| !self.context.text_edit_focused() && self.question.is_none()) {
            Some(text) if dialect::extension_for(&text).is_some() => self.commands.push(Command::OpenText(text)),
            Some(_) => {
                self.notice.complain(Err(Error::new("what was pasted is neither a shader nor Shadertoy's JSON")))
            }
            None => {}
        }
    }
}

/// Whether it joins the sketch that is open, and is not one itself.
pub(super) fn is_attachment(path: &Path) -> bool {
    fits_a_sampler(path) || files::is_mesh(path) || files::extension(path) == "rocket"
}

fn fits_a_sampler(path: &Path) -> bool {
    files::is_image(path) || files::is_video(path) || files::is_audio(path)
}

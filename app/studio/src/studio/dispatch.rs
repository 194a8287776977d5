//! Hands each command to the part that it is for.

use egui::ViewportCommand;
use shadepad_sketch::error::Result;
use shadepad_sketch::files;

use super::dropping::is_attachment;
use super::question::Answer;
use super::{Studio, filing};
use crate::command::{Command, Status, Tweak, editor};
use crate::palette::Palette;
use crate::settings::Settings;

impl Studio {
    pub(super) fn status(&self, command: &Command) -> Status {
        match command {
            Command::Play(action) => action.status(&self.playback),
            Command::Stage(action) => self.stage.status(action, &self.playback),
            Command::Debug(action) => self.debugger.status(action),
            Command::Timeline(action) => self.timeline.status(action, &self.playback),
            Command::Sound(action) => self.sound.status(action, &self.session),
            Command::Remote(action) => self.remote.status(action, &self.playback),
            Command::ChooseExport => {
                Status::ready_if(self.session.sketch.plan.is_some() && self.exporter.running().is_none())
            }
            Command::RunAgain => Status::ready_if(self.session.sketch.is_held()),
            Command::Editor(action) => self.editor.status(action),
            Command::WriteValues if self.session.sketch.is_out_of_date => Status::Idle,
            Command::WriteValues => self.status(&Command::Tweak(Tweak::ResetAll)),
            Command::Save => Status::ready_if(self.has_unsaved_changes()),
            Command::Tweak(step @ (Tweak::Undo | Tweak::Redo))
                if self.editor.can_undo_or_redo(*step == Tweak::Undo) =>
            {
                Status::Ready
            }
            Command::Tweak(tweak) => Status::ready_if(self.session.sketch.plan.as_ref().is_some_and(|plan| {
                self.session.tweaks.allows(tweak, plan, &self.playback.player.input.controls.values)
            })),
            Command::SaveStill | Command::ChooseStillPath | Command::TogglePresenting => {
                Status::ready_if(self.session.sketch.plan.is_some())
            }
            Command::ToggleTransparent => {
                Status::checked_if(self.session.sketch.request.overrides.saved.is_transparent)
            }
            Command::ToggleInspector => Status::checked_if(self.memory.now.inspector.open),
            Command::ToggleGallery => Status::checked_if(self.gallery.is_open),
            _ => Status::Ready,
        }
    }

    pub(super) fn execute(&mut self, command: Command) -> Result<()> {
        self.tell_if_delayed(&command);
        match command {
            Command::Play(action) => action.apply(&mut self.playback),
            Command::Stage(action) => self.stage.execute(action, &mut self.playback),
            Command::Debug(action) => self.debug(action),
            Command::Timeline(action) => self.animate(action),
            Command::Sound(action) => self.sound.execute(action, &mut self.session, &self.dialogs)?,
            Command::Remote(action) => {
                let told = self.remote.execute(action, &mut self.session, &self.dialogs)?;
                told.into_iter().for_each(|text| self.notice.info(text));
            }
            Command::TogglePresenting => self.toggle_presenting(),
            Command::ChooseExport if self.status(&command) == Status::Idle => {}
            Command::ChooseExport => {
                let suggestion = files::absolute(&self.free_path(&self.exporter.extension()));
                self.exporter.ask(&suggestion, &self.playback);
            }
            Command::UseExportPath(path) => self.exporter.use_path(&path),
            Command::RunAgain => self.session.sketch.run_again(),
            Command::Editor(action) => self.edit(action)?,
            Command::Tweak(step @ (Tweak::Undo | Tweak::Redo)) if self.editor.can_undo_or_redo(step == Tweak::Undo) => {
                self.editor.undo_or_redo(step == Tweak::Undo);
            }
            Command::Tweak(tweak) => self.session.tweak(tweak, &mut self.playback)?,
            Command::ToggleUi => (self.shows_ui, self.is_bare) = (!self.shows_ui, false),
            Command::ToggleTransparent => self.session.toggle_transparent(),
            Command::ToggleInspector => self.memory.now.inspector.open ^= true,
            Command::ToggleGallery => self.gallery.is_open ^= true,
            Command::ShowPalette => {
                self.was_in_editor |= self.editor.has_focus(&self.context);
                self.palette = Some(Palette::default());
            }
            Command::ToggleFullScreen => {
                let is_full = self.context.input(|input| input.viewport().fullscreen == Some(true));
                self.context.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
            }
            Command::ChooseSketch => self.dialogs.choose_sketch(),
            Command::Open(path) if is_attachment(&path) => self.attach(path)?,
            Command::Quit | Command::Open(_) | Command::New | Command::OpenText(_) if self.asks_first(&command) => {}
            Command::Quit => self.is_quitting = true,
            Command::Open(path) => self.open(path),
            Command::New => self.open_text(filing::TEMPLATE),
            Command::OpenText(text) => self.open_text(&text),
            Command::Save => self.save(None)?,
            Command::WriteValues => self.write_values()?,
            Command::ChooseCopyPath => self.ask_for_copy_path(None),
            Command::SaveCopy(path) => self.answer(Answer::CopyTo(path))?,
            Command::SaveStill => self.save_still(self.free_path("png"))?,
            Command::ChooseStillPath => self.dialogs.choose_still_path(&files::absolute(&self.free_path("png"))),
            Command::SaveStillAs(path) => self.save_still(path)?,
            Command::ChooseImage(sampler) => self.dialogs.choose_image(sampler),
            Command::BindImage(sampler, file) => self.session.bind_image(&sampler, file),
            Command::Wire(sampler, wiring) => self.session.wire(&sampler, &wiring),
            Command::ChooseMedia => self.dialogs.choose_media(),
            Command::UseMedia(folder) => {
                self.session.use_media(folder.clone());
                Settings::remember_media(&folder)?;
                self.notice.info(format!("Stock media are in {}", folder.display()));
            }
            Command::Restore(texts) => {
                self.playback.history.keep_present();
                self.editor.restore(&texts);
            }
        }
        Ok(())
    }

    fn edit(&mut self, action: editor::Action) -> Result<()> {
        // An editor that is open but hidden is not closed, but shown.
        let is_hidden = !self.shows_ui && (self.is_bare || !self.editor.layout.overlay);
        self.editor.layout.open &= !(is_hidden && action == editor::Action::Toggle);
        let told = self.editor.execute(action, &self.all_problems())?;
        told.into_iter().for_each(|text| self.notice.info(text));
        if self.editor.layout.open {
            self.is_bare = false;
            self.shows_ui |= !self.editor.layout.overlay;
        }
        Ok(())
    }
}

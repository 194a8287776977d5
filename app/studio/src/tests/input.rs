//! What the user, and the world around the studio, can do to the fixture.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;
use shadepad_engine::render::Gpu;

use super::{Fixture, PLAIN, SPOT};
use crate::command::{CTRL, Command};

impl Fixture {
    #[track_caller]
    pub(super) fn click(&mut self, label: &str) {
        self.wait(label, |fixture| fixture.query_by_label(label).is_some());
        self.get_by_label(label).click();
        self.run_steps(3);
    }

    pub(super) fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.key_press_modifiers(modifiers, key);
        self.run_steps(3);
    }

    pub(super) fn edit_on_disk(&self, code: &str) {
        shadepad_sketch::files::write(&self.path("a.frag"), code.as_bytes()).unwrap();
    }

    pub(super) fn send(&mut self, event: Event) {
        self.event(event);
        self.run_steps(3);
    }

    pub(super) fn write(&mut self, text: &str) {
        self.send(Event::Text(text.into()));
    }

    /// Selects the next `old` by searching, and types over it.
    pub(super) fn retype(&mut self, old: &str, new: &str) {
        self.press(CTRL, Key::F);
        self.write(old);
        self.press(PLAIN, Key::Escape);
        self.write(new);
    }

    pub(super) fn pause(&mut self) {
        self.click("Play or pause");
        self.rest();
    }

    pub(super) fn set_number(&mut self, label: &str, value: f64) {
        self.get_by_label(label).set_value_accesskit(value);
        self.run_steps(3);
    }

    pub(super) fn sweep(&mut self, [from, to]: [Pos2; 2], button: PointerButton, modifiers: Modifiers) {
        for (pos, pressed) in [(from, true), (to, false)] {
            self.hover_at(pos);
            self.event(Event::PointerButton { pos, button, pressed, modifiers });
        }
        self.run_steps(3);
    }

    /// Types over what a dialog's field holds.
    pub(super) fn fill(&mut self, label: &str, text: &str) {
        self.get_by_role_and_label(Role::TextInput, label).focus();
        self.run_steps(2);
        self.press(CTRL, Key::A);
        self.write(text);
    }

    pub(super) fn command(&mut self, command: Command) {
        self.studio_mut().commands.push(command);
        self.run_steps(3);
    }

    pub(super) fn set(&mut self, role: Role, label: &str, value: f64) {
        self.get_by_role_and_label(role, label).set_value_accesskit(value);
        self.run_steps(3);
    }

    /// Carries out the palette's first find.
    pub(super) fn ask(&mut self, query: &str) {
        self.press(CTRL, Key::P);
        self.get_by_label("Find a command").type_text(query);
        self.run_steps(2);
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub(super) fn drop_file(&mut self, name: &str) {
        self.drop_file_at(name, SPOT);
    }

    /// As on every system, the pointer is seen only after the drop.
    pub(super) fn drop_file_at(&mut self, name: &str, at: Pos2) {
        #[derive(Debug)]
        struct Dropped(std::path::PathBuf);
        impl egui::DroppedFile for Dropped {
            fn path(&self) -> &std::path::Path {
                &self.0
            }
            fn bytes(&self) -> Result<Vec<u8>, String> {
                std::fs::read(&self.0).map_err(|error| error.to_string())
            }
        }
        let file = std::sync::Arc::new(Dropped(self.path(name)));
        self.send(Event::PointerGone);
        self.input_mut().dropped_files.push(file);
        self.step();
        self.hover_at(at);
        self.run_steps(2);
    }

    pub(super) fn lose_device(&mut self) {
        let studio = self.studio_mut();
        studio.session.engine.playback.player.gpu.device.destroy();
        self.run_steps(3);
        self.wait("the loss", |fixture| fixture.studio().session.engine.playback.player.gpu.is_lost());
        self.studio_mut().move_to(Gpu::headless(&Default::default()).expect("a graphics adapter")).unwrap();
        self.says("The graphics device was reset");
        self.wait("its build", |fixture| fixture.studio().session.engine.sketch.can_run_again());
    }
}

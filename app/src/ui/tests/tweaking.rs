use egui::Key;
use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;

use super::{Desk, shader};
use crate::ui::command::CTRL;

const VALUES: &str = "a.frag.values.toml";

#[test]
fn a_change_is_drawn_saved_reset_and_undone() {
    let mut desk = Desk::open(&[("a.frag", &shader("uniform bool lit;", "lit, 0, 0, 1"))]);
    desk.get_by_role_and_label(Role::CheckBox, "lit").click();
    desk.shows([1.0, 0.0, 0.0, 1.0]);
    desk.wait("the save", |desk| desk.read(VALUES) == "format = 1\n\n[values]\nlit = true\n");
    desk.click("Reset all");
    desk.shows([0.0, 0.0, 0.0, 1.0]);
    desk.press(CTRL, Key::Z);
    desk.shows([1.0, 0.0, 0.0, 1.0]);
}

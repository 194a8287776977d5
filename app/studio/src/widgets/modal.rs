//! Dialogs within the window, which have to be answered first.

use std::path::{Path, PathBuf};

use egui::{Align, Align2, Button, Context, Id, Key, Layout, Modal, ModalResponse, RichText, TextEdit, Ui};

use crate::theme;

/// The key of the number of the latest pass of egui that has shown a dialog.
const SHOWN_IN: &str = "dialog shown in";
const WIDTH: f32 = 440.0;
/// A dialog of this height is in the middle of the window.
const USUAL_HEIGHT: f32 = 520.0;

pub(crate) fn modal<R>(context: &Context, name: &str, content: impl FnOnce(&mut Ui) -> R) -> ModalResponse<R> {
    let frame = theme::card(theme::LINE).fill(theme::PANEL).inner_margin(18);
    let pass = context.cumulative_pass_nr();
    context.data_mut(|data| data.insert_temp(Id::unique(SHOWN_IN), pass));
    // A dialog that hangs from a fixed height keeps its rows under the pointer when its content changes.
    let top = ((context.content_rect().height() - USUAL_HEIGHT) / 2.0).max(0.0);
    let area = Modal::default_area(Id::unique(name)).anchor(Align2::CENTER_TOP, [0.0, top]);
    Modal::new(Id::unique(name)).area(area).frame(frame).show(context, |ui| {
        ui.set_width(WIDTH.min(context.content_rect().width() - 64.0).max(0.0));
        ui.spacing_mut().item_spacing.y = 10.0;
        content(ui)
    })
}

/// Whether [`modal`] was called in the last frame.
pub(crate) fn is_dialog_open(context: &Context) -> bool {
    let shown_in = context.data(|data| data.get_temp::<u64>(Id::unique(SHOWN_IN)));
    shown_in.is_some_and(|pass| pass + 1 >= context.cumulative_pass_nr())
}

/// Shows a dialog's buttons, from the right. The first is the default answer.
pub(crate) fn answers<A, const N: usize>(ui: &mut Ui, answers: [(&str, A); N], takes_focus: bool) -> Option<A> {
    let size = egui::vec2(ui.available_width(), theme::ROW_HEIGHT);
    let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        let mut chosen = None;
        for (index, (label, answer)) in answers.into_iter().enumerate() {
            let text = if index == 0 { RichText::new(label).color(theme::ACCENT) } else { label.into() };
            let response = ui.add(Button::new(text));
            if index == 0 && takes_focus {
                response.request_focus();
            }
            chosen = chosen.or(response.clicked().then_some(answer));
        }
        chosen
    });
    row.inner
}

/// Shows a text field, and why the last answer did not work. Says whether Enter was pressed in it.
pub(crate) fn answer_field(
    ui: &mut Ui,
    label: &str,
    text: &mut String,
    refusal: Option<&str>,
    takes_focus: bool,
) -> bool {
    let label = ui.label(label);
    let field = ui.add(TextEdit::singleline(text).desired_width(f32::INFINITY).margin(6.0)).labelled_by(label.id);
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if takes_focus || is_entered {
        field.request_focus();
    }
    if let Some(refusal) = refusal {
        ui.label(RichText::new(refusal).color(theme::ERROR));
    }
    is_entered
}

/// A path as the user has typed it, with `~` for the home folder.
pub(crate) fn typed_path(text: &str) -> PathBuf {
    let typed = Path::new(text.trim());
    typed.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(typed.into(), |(rest, home)| home.join(rest))
}

/// A path as the user would type it.
pub(crate) fn short_path(path: &Path) -> String {
    let within_home = std::env::home_dir().and_then(|home| Some(Path::new("~").join(path.strip_prefix(home).ok()?)));
    within_home.as_deref().unwrap_or(path).display().to_string()
}

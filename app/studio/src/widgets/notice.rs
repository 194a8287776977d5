//! The brief message over the viewport that reports the result of a command.

use egui::{Align2, Area, Context, Id, Label, Order, Rect, vec2};
use shadepad_sketch::error::{Result, print_diagnostics};

use crate::theme;

const SECONDS: f64 = 6.0;

#[derive(Debug, Default)]
pub(crate) struct Notice {
    latest: Option<Message>,
    is_new: bool,
}

#[derive(Debug)]
struct Message {
    outcome: Result<String>,
    /// The message shows even while the panels are hidden.
    is_always_shown: bool,
    /// When the message disappears. Its time runs from its first frame, so one for a hidden window is still seen.
    ends: Option<f64>,
}

impl Notice {
    pub(crate) fn info(&mut self, text: String) {
        self.post(Ok(text), false);
    }

    /// Shows an error, if there is one, while the panels are shown.
    pub(crate) fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.post(Err(error), false);
        }
    }

    /// Shows and logs the error of something that the user has just asked for, and must not take to be done.
    pub(crate) fn report_prominently(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            print_diagnostics(&[error.clone().into_warning()]);
            self.post(Err(error), true);
        }
    }

    /// Takes away a message that a save or an undo may have made untrue. An error stays.
    pub(crate) fn withdraw_info(&mut self) {
        self.latest.take_if(|message| message.outcome.is_ok());
    }

    fn post(&mut self, outcome: Result<String>, is_always_shown: bool) {
        self.latest = Some(Message { outcome, is_always_shown, ends: None });
        self.is_new = true;
    }

    /// Whether a message has been posted since the last call, and so needs another frame.
    pub(crate) fn take_is_new(&mut self) -> bool {
        std::mem::take(&mut self.is_new)
    }

    pub(crate) fn show(&mut self, context: &Context, image: Rect, has_panels: bool) {
        let (Some(message), now) = (&mut self.latest, context.input(|input| input.time)) else { return };
        let left = *message.ends.get_or_insert(now + SECONDS) - now;
        if left <= 0.0 || !(has_panels || message.is_always_shown) {
            return;
        }
        let (text, color) = match &message.outcome {
            Ok(text) => (text.as_str(), theme::ACCENT),
            Err(error) => (error.message(), theme::ERROR),
        };
        let area = Area::new(Id::unique("notice")).order(Order::Foreground).interactable(false);
        area.pivot(Align2::CENTER_TOP).fixed_pos(image.center_top() + vec2(0.0, 16.0)).show(context, |ui| {
            ui.set_max_width((image.width() - 64.0).clamp(200.0, 640.0));
            theme::card(color).inner_margin(vec2(12.0, 8.0)).show(ui, |ui| ui.add(Label::new(text).wrap()));
        });
        context.request_repaint_after_secs(left as f32);
    }
}

//! What the stage does for the debugger.

use shadepad_engine::player::Player;

use super::{Annotations, Stage, Subject};

impl Stage {
    /// The target that is on show, unless the picture or an input is.
    pub(crate) fn viewed_target(&self) -> Option<&String> {
        self.view.subject.target()
    }

    pub(crate) fn viewed_layer(&self) -> u32 {
        self.view.layer
    }

    /// Shows a target until [`Self::end_visit`], or until the user chooses another.
    pub(crate) fn visit(&mut self, name: &String, player: &Player) {
        let subject = player.plan().map(|plan| Subject::of_target(&plan, name));
        if let Some(subject) = subject.filter(|subject| *subject != self.view.subject) {
            let home = self.view.home.take().unwrap_or_else(|| self.view.subject.clone());
            self.view.turn_to(subject, player);
            self.view.home = Some(home);
        }
    }

    pub(crate) fn end_visit(&mut self, player: &Player) {
        let exists = |home: &Subject| player.plan().is_some_and(|plan| home.name(&plan).is_some());
        if let Some(home) = self.view.home.take().filter(exists) {
            self.view.turn_to(home, player);
        }
    }

    /// An input has no pass to look into, so the picture takes its place.
    pub(crate) fn annotate(&mut self, annotations: Annotations, player: &Player) {
        let is_looking = annotations.veil.is_some() || annotations.marker.is_some();
        if is_looking && matches!(self.view.subject, Subject::Input(_)) {
            self.view.turn_to(Subject::Screen, player);
        }
        self.view.annotations = annotations;
    }

    /// The pixel that has been clicked or dragged to since the last call, from the bottom left.
    pub(crate) fn take_pick(&mut self) -> Option<[u32; 2]> {
        self.viewport.pick.take()
    }
}

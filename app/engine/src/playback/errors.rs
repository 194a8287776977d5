//! An error that pauses playback for as long as it lasts.

use shaderc_core::Diagnostic;

use super::transport::Transport;

#[derive(Default)]
pub(super) struct AutoPause {
    pub error: Option<Diagnostic>,
    /// The sketch was playing when the error came, so it plays on once the error is gone.
    resumes: bool,
}

impl AutoPause {
    pub(super) fn set(&mut self, error: Option<Diagnostic>, transport: &mut Transport) {
        if error.is_some() {
            self.resumes |= std::mem::take(&mut transport.is_playing);
        } else {
            transport.is_playing |= std::mem::take(&mut self.resumes);
        }
        self.error = error;
    }
}

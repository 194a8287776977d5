//! Whether a command can be given now.

/// How a command's entry looks now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Status {
    /// The command would do nothing.
    Disabled,
    Ready,
    /// The command toggles something that is on.
    Checked,
}

impl Status {
    pub(crate) fn ready_if(is_ready: bool) -> Self {
        if is_ready { Self::Ready } else { Self::Disabled }
    }

    pub(crate) fn checked_if(is_on: bool) -> Self {
        if is_on { Self::Checked } else { Self::Ready }
    }
}

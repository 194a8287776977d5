//! What opening any of the windows takes.

use shadepad_sketch::error::Error;
use winit::window::{Icon, WindowAttributes};

pub(super) fn common(attributes: WindowAttributes) -> WindowAttributes {
    // Desktops find the icon and the entry in their menu by this name, on X11 and on Wayland alike.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "shadepad", "shadepad");
    attributes.with_window_icon(icon())
}

fn icon() -> Option<Icon> {
    let image = image::load_from_memory(include_bytes!("../../../../assets/icon.png")).ok()?.into_rgba8();
    let (width, height) = image.dimensions();
    Icon::from_rgba(image.into_raw(), width, height).ok()
}

pub(super) fn no_display(cause: impl std::fmt::Display) -> Error {
    // winit begins its message with a place in its own source.
    let cause = cause.to_string();
    Error::new(format!("cannot open a window: {}", cause.rsplit(": ").next().unwrap_or_default()))
        .hint("without a display, `shadepad render PATH -o image.png` draws to a file")
}

//! Puts the window where it was, and notes where it is.

use winit::dpi::{LogicalSize, PhysicalPosition};
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowAttributes;

use crate::memory::Placement;

/// A position on a screen that has gone is left to the system.
pub(super) fn restore(placement: Placement, event_loop: &ActiveEventLoop) -> WindowAttributes {
    let size = placement.size.unwrap_or([1280, 720]).map(|side| side.clamp(200, 16384));
    let attributes = WindowAttributes::default().with_inner_size(LogicalSize::<u32>::from(size));
    let is_on_screen = |&[x, y]: &[i32; 2]| {
        event_loop.available_monitors().any(|monitor| {
            let (corner, size) = (monitor.position(), monitor.size().cast::<i32>());
            (corner.x..corner.x + size.width).contains(&x) && (corner.y..corner.y + size.height).contains(&y)
        })
    };
    // With its title bar, the first window would run off a low screen.
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let height = monitor.map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()).height);
    let is_cramped = placement.size.is_none() && height.is_some_and(|height| height < 800);
    match placement.position.filter(is_on_screen) {
        Some(position) => attributes.with_position(PhysicalPosition::<i32>::from(position)),
        None => attributes,
    }
    .with_maximized(placement.maximised || is_cramped)
}

/// On macOS, winit takes the position in the attributes for that of the content, below the title bar. The saved one is
/// the frame's, so the window would rise by its title bar at each start.
pub(super) fn correct_position(window: &winit::window::Window, attributes: &WindowAttributes) {
    if let Some(position) = attributes.position
        && cfg!(target_os = "macos")
        && !attributes.maximized
    {
        window.set_outer_position(position);
    }
}

/// Records the size and position of the normal window, which is what un-maximising goes back to.
pub(super) fn note(window: &winit::window::Window, placement: &mut Placement) {
    if window.fullscreen().is_some() || window.is_minimized() == Some(true) {
        return;
    }
    placement.maximised = window.is_maximized();
    if !placement.maximised {
        placement.size = Some(window.inner_size().to_logical::<u32>(window.scale_factor()).into());
        placement.position = window.outer_position().ok().map(Into::into);
    }
}

//! The window system's events, and when to draw.

use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{WindowAttributes, WindowId};

use super::command::Command;
use super::memory::{Memory, Placement};
use super::studio::Studio;
use super::window::{SHORTEST_FRAME, Window};
use super::{Launch, keys};
use crate::fault::{Fault, Result};

/// A frame is wanted by then.
struct Wake(Instant);

/// Opens the window and returns when it is closed.
pub(crate) fn run(launch: Launch) -> Result<()> {
    let event_loop = EventLoop::with_user_event().build().map_err(no_display)?;
    let keeps_placement = launch.size.is_none();
    let mut app = App {
        launch: Some(launch),
        keeps_placement,
        events: event_loop.create_proxy(),
        open: None,
        next_frame: None,
        outcome: Ok(()),
    };
    event_loop.run_app(&mut app).map_err(|error| Fault::new(format!("the window system failed: {error}")))?;
    app.outcome
}

pub(super) fn no_display(cause: impl std::fmt::Display) -> Fault {
    // winit begins its message with a place in its own source.
    let cause = cause.to_string();
    Fault::new(format!("cannot open a window: {}", cause.rsplit(": ").next().unwrap_or_default()))
        .hint("without a display, `shadepad render PATH -o picture.png` draws to a file")
}

struct App {
    /// Until the window has been opened.
    launch: Option<Launch>,
    /// A size from the command line is for this run only.
    keeps_placement: bool,
    events: EventLoopProxy<Wake>,
    open: Option<(Studio, Window)>,
    /// `None` while nothing moves.
    next_frame: Option<Instant>,
    outcome: Result<()>,
}

impl App {
    fn open(&self, event_loop: &ActiveEventLoop, launch: Launch) -> Result<(Studio, Window)> {
        let (context, events, own) = (egui::Context::default(), self.events.clone(), std::thread::current().id());
        // A frame's output has only what was asked for during its pass, and not what the studio's update asks after it.
        context.set_request_repaint_callback(move |request| {
            let least = if std::thread::current().id() == own { SHORTEST_FRAME } else { Duration::ZERO };
            Instant::now()
                .checked_add(request.delay.max(least))
                .into_iter()
                .for_each(|due| _ = events.send_event(Wake(due)));
        });
        let memory = Memory::load(&launch.state_folder);
        let attributes = match launch.size {
            Some(size) => WindowAttributes::default().with_inner_size(PhysicalSize::<u32>::from(size)),
            None => restore(memory.now.window, event_loop),
        };
        let (window, gpu) = Window::new(event_loop, attributes, launch.graphics.clone(), &context)?;
        Ok((Studio::new(gpu, memory, launch, &context)?, window))
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) {
        let Some((studio, window)) = &mut self.open else { return };
        match window.redraw(studio) {
            Ok(_) if studio.is_quitting => self.stop(event_loop, Ok(())),
            Ok(next_frame) => self.next_frame = next_frame,
            Err(fault) => self.stop(event_loop, Err(fault)),
        }
    }

    fn stop(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        self.outcome = outcome;
        event_loop.exit();
    }
}

impl ApplicationHandler<Wake> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.launch.take().map(|launch| self.open(event_loop, launch)) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(fault)) => self.stop(event_loop, Err(fault)),
            None => {}
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Wake(due): Wake) {
        self.next_frame = Some(self.next_frame.map_or(due, |next| next.min(due)));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((studio, window)) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested => {
                studio.commands.push(Command::Quit);
                studio.update();
                if studio.is_quitting { self.stop(event_loop, Ok(())) } else { window.request_redraw() }
            }
            WindowEvent::Destroyed => self.stop(event_loop, Ok(())),
            WindowEvent::RedrawRequested => self.redraw(event_loop),
            event => {
                if self.keeps_placement && matches!(event, WindowEvent::Moved(_) | WindowEvent::Resized(_)) {
                    note_placement(&window.window, &mut studio.memory.now.window);
                }
                keys::forward(&event, studio);
                window.handle(&event);
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((_, window)) = &self.open
            && self.next_frame.take_if(|due| *due <= Instant::now()).is_some()
        {
            // A hidden window may never be told to draw.
            if window.is_hidden() { self.redraw(event_loop) } else { window.request_redraw() }
        }
        event_loop.set_control_flow(self.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// The surface and the clipboard must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some((studio, _)) = &mut self.open {
            studio.settle();
            studio.memory.save();
        }
        self.open = None;
    }
}

/// A position on a screen that has gone is left to the system.
fn restore(placement: Placement, event_loop: &ActiveEventLoop) -> WindowAttributes {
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

/// The size and position are those of the plain window, which is what un-maximising goes back to.
fn note_placement(window: &winit::window::Window, placement: &mut Placement) {
    if window.fullscreen().is_some() || window.is_minimized() == Some(true) {
        return;
    }
    placement.maximised = window.is_maximized();
    if !placement.maximised {
        placement.size = Some(window.inner_size().to_logical::<u32>(window.scale_factor()).into());
        placement.position = window.outer_position().ok().map(Into::into);
    }
}

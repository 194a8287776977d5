//! The window. Nothing outside this folder knows egui or winit.

mod bars;
mod command;
mod controls;
mod dialogs;
mod history;
mod inspector;
mod keys;
mod presets;
mod problems;
mod studio;
mod theme;
mod thumbnails;
mod tweaks;
mod viewport;
mod window;

use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use crate::build::Build;
use crate::dialect::Request;
use crate::fault::{Fault, Result};
use crate::player::Start;
use command::Command;
use studio::Studio;
use window::Window;

pub(crate) struct Launch {
    pub request: Request,
    /// Of the whole window, in physical pixels.
    pub size: Option<[u32; 2]>,
    pub start: Start,
    pub shows_ui: bool,
}

/// What other threads tell the event loop.
enum Event {
    Built(Box<Request>, Box<Build>),
    ValuesFileChanged,
    Command(Command),
    Failed(Fault),
}

/// Opens the window and returns when it is closed.
pub(crate) fn run(launch: Launch) -> Result<()> {
    let event_loop = EventLoop::with_user_event().build().map_err(no_display)?;
    let mut app =
        App { launch: Some(launch), events: event_loop.create_proxy(), open: None, next_frame: None, outcome: Ok(()) };
    event_loop.run_app(&mut app).map_err(|error| Fault::new(format!("the window system failed: {error}")))?;
    app.outcome
}

fn no_display(cause: impl std::fmt::Display) -> Fault {
    // winit begins its message with a place in its own source.
    let cause = cause.to_string();
    Fault::new(format!("cannot open a window: {}", cause.rsplit(": ").next().unwrap_or_default()))
        .hint("without a display, `shadepad render PATH -o picture.png` draws to a file")
}

struct App {
    /// Until the window has been opened.
    launch: Option<Launch>,
    events: EventLoopProxy<Event>,
    open: Option<(Studio, Window)>,
    /// `None` while nothing moves.
    next_frame: Option<Instant>,
    outcome: Result<()>,
}

impl App {
    fn open(&self, event_loop: &ActiveEventLoop, launch: Launch) -> Result<(Studio, Window)> {
        let window = Window::new(event_loop, launch.size)?;
        Ok((Studio::new(window.gpu.clone(), launch, self.events.clone())?, window))
    }

    fn stop(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        self.outcome = outcome;
        event_loop.exit();
    }
}

impl ApplicationHandler<Event> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.launch.take().map(|launch| self.open(event_loop, launch)) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(fault)) => self.stop(event_loop, Err(fault)),
            None => {}
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, event: Event) {
        let Some((studio, _)) = &mut self.open else { return };
        match event {
            Event::Built(request, build) => studio.receive(&request, *build),
            Event::ValuesFileChanged => studio.refresh_tweaks(),
            Event::Command(command) => studio.commands.push(command),
            Event::Failed(fault) => studio.announce(Err(fault)),
        }
        self.next_frame = Some(Instant::now());
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((studio, window)) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.stop(event_loop, Ok(())),
            WindowEvent::RedrawRequested => match window.redraw(studio) {
                Ok(_) if studio.is_quitting => self.stop(event_loop, Ok(())),
                Ok(next_frame) => self.next_frame = next_frame,
                Err(fault) => self.stop(event_loop, Err(fault)),
            },
            event => {
                keys::forward(&event, studio);
                window.handle(&event);
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((_, window)) = &self.open
            && self.next_frame.take_if(|due| *due <= Instant::now()).is_some()
        {
            window.request_redraw();
        }
        event_loop.set_control_flow(self.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// The surface and the clipboard must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some((studio, _)) = &mut self.open {
            studio.settle();
        }
        self.open = None;
    }
}

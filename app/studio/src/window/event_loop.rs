//! The window system's events, and when to draw.

use std::time::{Duration, Instant};

use shadepad_sketch::error::{Error, Result};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{WindowAttributes, WindowId};

use super::attributes::no_display;
use super::main_window::{SHORTEST_FRAME, Window};
use super::placement;
use super::visibility::REDRAW_TIMEOUT;
use crate::Launch;
use crate::memory::Memory;
use crate::studio::Studio;

enum Wake {
    /// A frame is wanted by then.
    Frame(Instant),
    #[cfg(unix)]
    Signal(i32),
}

/// Opens the window and returns when it is closed.
pub fn run(launch: Launch) -> Result<()> {
    let mut builder = EventLoop::with_user_event();
    // winit's menu would take Cmd+Q, and end the program without asking about unsaved text.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(no_display)?;
    let events = event_loop.create_proxy();
    let keeps_placement = launch.size.is_none();
    let mut app = App {
        launch: Some(launch),
        keeps_placement,
        events,
        open: None,
        next_frame: None,
        next_sync: None,
        #[cfg(unix)]
        signal: None,
        outcome: Ok(()),
    };
    event_loop.run_app(&mut app).map_err(|error| Error::new(format!("the window system failed: {error}")))?;
    #[cfg(unix)]
    if let Some(signal) = app.signal {
        crate::signals::exit(signal);
    }
    app.outcome
}

struct App {
    /// Present until the window has been opened.
    launch: Option<Launch>,
    /// A size from the command line is for this run only.
    keeps_placement: bool,
    events: EventLoopProxy<Wake>,
    open: Option<(Studio, Window)>,
    /// When the next frame is due, or `None` while nothing moves.
    next_frame: Option<Instant>,
    /// When the output window next looks for monitors, which takes no frame.
    next_sync: Option<Instant>,
    /// The signal that has closed the window, and is to end the program.
    #[cfg(unix)]
    signal: Option<i32>,
    outcome: Result<()>,
}

impl App {
    fn open(&self, event_loop: &ActiveEventLoop, launch: Launch) -> Result<(Studio, Window)> {
        let (context, events, own) = (egui::Context::default(), self.events.clone(), std::thread::current().id());
        // A frame's output has only what was asked for during its pass, and not what the studio's update asks after it.
        context.set_request_repaint_callback(move |request| {
            let least = if std::thread::current().id() == own { SHORTEST_FRAME } else { Duration::ZERO };
            if let Some(due) = Instant::now().checked_add(request.delay.max(least)) {
                _ = events.send_event(Wake::Frame(due));
            }
        });
        let memory = Memory::load(&launch.state_folder);
        let attributes = match launch.size {
            Some(size) => WindowAttributes::default().with_inner_size(PhysicalSize::<u32>::from(size)),
            None => placement::restore(memory.now.window, event_loop),
        };
        let (mut window, gpu) = Window::new(event_loop, attributes, launch.graphics.clone(), &context)?;
        let mut studio = Studio::new(gpu, memory, launch, &context)?;
        window.sync_output(event_loop, &mut studio);
        #[cfg(unix)]
        {
            let events = self.events.clone();
            let close = move |signal| _ = events.send_event(Wake::Signal(signal));
            // If this fails, a signal ends the program at once, and only the last moment of typing is lost.
            _ = crate::signals::listen(close, studio.session.drafts.flusher());
        }
        Ok((studio, window))
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) {
        let Some((studio, window)) = &mut self.open else { return };
        let drawn = window.redraw(studio);
        window.deliver_input(studio);
        self.next_sync = window.sync_output(event_loop, studio);
        match drawn {
            Ok(_) if studio.is_quitting => self.stop(event_loop, Ok(())),
            Ok(next_frame) => self.next_frame = next_frame,
            Err(error) => self.stop(event_loop, Err(error)),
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
            Some(Err(error)) => self.stop(event_loop, Err(error)),
            None => {}
        }
    }

    #[cfg_attr(not(unix), expect(unused_variables))]
    fn user_event(&mut self, event_loop: &ActiveEventLoop, wake: Wake) {
        match wake {
            Wake::Frame(due) => self.next_frame = Some(self.next_frame.map_or(due, |next| next.min(due))),
            #[cfg(unix)]
            Wake::Signal(signal) => {
                self.signal = Some(signal);
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some((studio, window)) = &mut self.open else { return };
        match event {
            _ if id != window.window.id() => {
                if window.handle_output(id, event, studio) {
                    self.next_frame = Some(Instant::now());
                }
            }
            WindowEvent::Destroyed => self.stop(event_loop, Ok(())),
            WindowEvent::RedrawRequested => {
                window.visibility.note_redraw();
                self.redraw(event_loop);
            }
            event => {
                if self.keeps_placement && matches!(event, WindowEvent::Moved(_) | WindowEvent::Resized(_)) {
                    placement::note(&window.window, &mut studio.panels.memory.now.window);
                }
                window.handle(event, studio);
                if studio.is_quitting {
                    self.stop(event_loop, Ok(()));
                }
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((studio, window)) = &mut self.open
            && self.next_sync.is_some_and(|due| due <= Instant::now())
        {
            self.next_sync = window.sync_output(event_loop, studio);
        }
        if let Some((_, window)) = &mut self.open
            && self.next_frame.take_if(|due| *due <= Instant::now()).is_some()
        {
            // A hidden window may never get a redraw event.
            if window.is_hidden() {
                self.redraw(event_loop);
            } else {
                window.request_redraw();
                self.next_frame = Some(Instant::now() + REDRAW_TIMEOUT);
            }
        }
        let due = self.next_frame.into_iter().chain(self.next_sync).min();
        event_loop.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// The surface and the clipboard must go before the connection to the display does. After a Quit from macOS's
    /// Dock, this is also the last that runs, so the values are saved, or go to the draft, now.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some((studio, _)) = &mut self.open {
            studio.session.commit();
            studio.panels.memory.save();
        }
        self.open = None;
    }
}

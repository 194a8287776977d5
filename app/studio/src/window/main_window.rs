//! Passes input to egui and the sketch, draws frames, and recovers from a lost device.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Pos2, Rect, ViewportId, vec2};
use shadepad_engine::render::{AdapterOptions, Gpu};
use shadepad_sketch::error::{Error, Result, catch_panic};
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, OwnedDisplayHandle};
use winit::window::{Icon, WindowAttributes};

use super::keys::HeldKeys;
use super::placement;
use super::surface::Surface;
use crate::command::Command;
use crate::studio::{InputQueue, Studio};

/// Keeps a driver that does not wait for the display from spinning.
pub(super) const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// How often a window that is hidden or cannot be drawn to is tried again.
const RETRY: Duration = Duration::from_millis(100);
/// A window that has had no redraw event this long after asking for one is taken to be hidden.
pub(super) const LONGEST_ANSWER: Duration = Duration::from_millis(300);
/// How long a driver may take to come back after it has lost the device.
const LONGEST_RESET: Duration = Duration::from_secs(20);

pub(super) struct Window {
    /// The surface, or else the moment when its device was lost.
    surface: Result<Surface, Instant>,
    options: AdapterOptions,
    display: OwnedDisplayHandle,
    input: egui_winit::State,
    /// Events that wait for earlier input to take effect.
    deferred: VecDeque<WindowEvent>,
    held_keys: HeldKeys,
    pub window: Arc<winit::window::Window>,
    title: String,
    is_occluded: bool,
    /// When the window first asked for the redraw event that has not come yet.
    pub requested: Option<Instant>,
}

impl Window {
    /// Opens the window, and a device that can draw to it.
    pub(super) fn new(
        event_loop: &ActiveEventLoop,
        attributes: WindowAttributes,
        options: AdapterOptions,
        context: &egui::Context,
    ) -> Result<(Self, Gpu)> {
        // Desktops find the icon and the entry in their menu by this name, on X11 and on Wayland alike.
        #[cfg(target_os = "linux")]
        let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "shadepad", "shadepad");
        let attributes = attributes.with_title("shadepad").with_window_icon(icon());
        let window = Arc::new(event_loop.create_window(attributes.clone()).map_err(no_display)?);
        placement::correct_position(&window, &attributes);
        let display = event_loop.owned_display_handle();
        let surface = Surface::new(&options, display.clone(), Arc::clone(&window))?;
        let gpu = surface.gpu.clone();
        let input = egui_winit::State::new(context.clone(), ViewportId::ROOT, &window, None, None, None);
        let mut window = Self {
            surface: Ok(surface),
            options,
            display,
            input,
            deferred: VecDeque::new(),
            held_keys: HeldKeys::default(),
            window,
            title: String::new(),
            is_occluded: false,
            requested: None,
        };
        window.keep_within(&gpu);
        Ok((window, gpu))
    }

    /// Neither the window nor egui's textures may be larger than the device allows.
    fn keep_within(&mut self, gpu: &Gpu) {
        let side = gpu.device.limits().max_texture_dimension_2d;
        self.input.set_max_texture_side(side as usize);
        self.window.set_max_inner_size(Some(PhysicalSize::new(side, side)));
    }

    pub(super) fn request_redraw(&mut self) {
        self.requested.get_or_insert_with(Instant::now);
        self.window.request_redraw();
    }

    /// Raises the window for a question, as the user may have closed it from the taskbar.
    fn raise(&mut self) {
        if self.is_hidden() {
            self.window.set_minimized(false);
            self.window.focus_window();
        }
        self.request_redraw();
    }

    pub(super) fn handle(&mut self, event: WindowEvent, studio: &mut Studio) {
        match &event {
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            // On X11, winit takes up a new setting only when the window is next placed, and resizes it both times.
            WindowEvent::ScaleFactorChanged { scale_factor, inner_size_writer }
                if cfg!(target_os = "linux") && *scale_factor != self.window.scale_factor() =>
            {
                _ = inner_size_writer.clone().request_inner_size(self.window.inner_size());
                if let Ok(position) = self.window.outer_position() {
                    self.window.set_outer_position(position);
                }
            }
            WindowEvent::ScaleFactorChanged { .. } | WindowEvent::Resized(_) | WindowEvent::Moved(_) => {}
            _ => {
                self.deferred.push_back(event);
                return self.deliver_input(studio);
            }
        }
        self.pass_to_egui(&event);
    }

    fn pass_to_egui(&mut self, event: &WindowEvent) {
        if self.input.on_window_event(&self.window, event).repaint {
            self.request_redraw();
        }
    }

    /// Hands on the deferred events, in order, as far as they need not wait.
    pub(super) fn deliver_input(&mut self, studio: &mut Studio) {
        while let Some(event) = self.deferred.pop_front() {
            if self.must_wait(&event) {
                self.deferred.push_front(event);
                return self.request_redraw();
            }
            if event == WindowEvent::CloseRequested {
                studio.commands.push(Command::Quit);
                studio.update();
                if !studio.is_quitting {
                    self.raise();
                }
            } else {
                let keyboard = &mut studio.session.engine.playback.player.input.keyboard;
                self.held_keys.forward(&event, keyboard, studio.is_typing);
                self.pass_to_egui(&event);
            }
        }
    }

    /// The [`InputQueue`] orders what egui gets, but these events also act at once. A key goes to the sketch unless a
    /// control has the focus, and Ctrl+V reads the clipboard; closing and dropping ask about unsaved text.
    fn must_wait(&self, event: &WindowEvent) -> bool {
        let new = &self.input.egui_input().events;
        let is_due = |queue: &mut InputQueue| match event {
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() && !event.repeat => {
                queue.is_ready_for_key(new)
            }
            WindowEvent::CloseRequested | WindowEvent::DroppedFile(_) => queue.is_idle() && new.is_empty(),
            _ => true,
        };
        // A hidden window runs no frames that could empty the queue.
        self.input.egui_ctx().with_plugin(is_due) == Some(false) && self.surface.is_ok() && !self.is_hidden()
    }

    /// Each window system reports this in its own way. Wayland does not, but withholds redraw events.
    pub(super) fn is_hidden(&self) -> bool {
        let is_withheld = self.requested.is_some_and(|requested| requested.elapsed() >= LONGEST_ANSWER);
        self.is_occluded || is_withheld || self.window.is_minimized() == Some(true)
    }

    /// Draws a frame, and says when the next is due.
    pub(super) fn redraw(&mut self, studio: &mut Studio) -> Result<Option<Instant>> {
        if let Err(lost) = self.surface {
            return self.recover(studio, lost).map(|()| Some(Instant::now() + RETRY));
        }
        let is_lost = |window: &Self| window.surface.as_ref().is_ok_and(|surface| surface.gpu.is_lost());
        // wgpu and egui's painter answer some uses of a lost device with a panic.
        let drawn = (!is_lost(self)).then(|| catch_panic(|| self.draw(studio)).flatten());
        match drawn {
            Some(Ok(next)) => Ok(next),
            Some(Err(error)) if !is_lost(self) => Err(error),
            _ => {
                // The window takes a new surface only once the old one has gone.
                let old = std::mem::replace(&mut self.surface, Err(Instant::now()));
                _ = catch_panic(|| drop(old));
                Ok(Some(Instant::now()))
            }
        }
    }

    fn recover(&mut self, studio: &mut Studio, lost: Instant) -> Result<()> {
        let mut surface = match Surface::new(&self.options, self.display.clone(), Arc::clone(&self.window)) {
            Ok(surface) => surface,
            Err(_) if lost.elapsed() < LONGEST_RESET => return Ok(()),
            Err(error) => return Err(error.hint("the graphics device was lost, and did not come back")),
        };
        self.keep_within(&surface.gpu);
        surface.adopt_glyphs(self.input.egui_ctx());
        studio.move_to(surface.gpu.clone())?;
        self.surface = Ok(surface);
        Ok(())
    }

    fn draw(&mut self, studio: &mut Studio) -> Result<Option<Instant>> {
        let began = Instant::now();
        let is_hidden = self.is_hidden();
        let target = match &mut self.surface {
            Ok(surface) if !is_hidden => surface.acquire()?,
            _ => None,
        };
        // Events are handled only now, as waiting for the display may have taken most of a frame, in which a build may
        // have come.
        studio.handle_events();
        studio.session.engine.playback.is_hidden = target.is_none();
        let Some(target) = target else {
            // Builds, controllers and audio go on.
            studio.update();
            return Ok(Some(began + RETRY));
        };
        let context = self.input.egui_ctx().clone();
        let input = self.take_input(&target.texture);
        let mut output = context.run_ui(input, |ui| studio.show(ui));
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        let is_moving = studio.update();
        self.apply_output(studio.title(), &context, &mut output);

        let delay = output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        if let Ok(surface) = &mut self.surface {
            if surface.gpu.is_lost() {
                output.drop_without_applying_deltas();
                return Ok(Some(began));
            }
            surface.paint(
                &mut studio.panels.viewport,
                &studio.session.engine.playback,
                &context,
                output,
                &target.texture,
            );
            self.window.pre_present_notify();
            surface.gpu.queue.present(target);
        }
        // While a window is moved or resized, Windows runs a loop of its own, in which only this brings another frame.
        if cfg!(windows) && is_moving {
            self.request_redraw();
        }
        Ok(began.checked_add(if is_moving { SHORTEST_FRAME } else { delay.max(SHORTEST_FRAME) }))
    }

    fn take_input(&mut self, target: &wgpu::Texture) -> egui::RawInput {
        let mut input = self.input.take_egui_input(&self.window);
        self.held_keys.match_releases(&mut input.events);
        input.viewports.entry(ViewportId::ROOT).or_default().fullscreen = Some(self.window.fullscreen().is_some());
        // The window may have been resized since, or be larger than a texture can be.
        let density = egui_winit::pixels_per_point(self.input.egui_ctx(), &self.window);
        input.screen_rect =
            Some(Rect::from_min_size(Pos2::ZERO, vec2(target.width() as f32, target.height() as f32) / density));
        input
    }

    fn apply_output(&mut self, title: String, context: &egui::Context, output: &mut egui::FullOutput) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let commands = output.viewport_output.values_mut().flat_map(|viewport| viewport.commands.drain(..));
        egui_winit::process_viewport_commands(
            context,
            &mut Default::default(),
            commands,
            &self.window,
            &mut Vec::new(),
        );
    }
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

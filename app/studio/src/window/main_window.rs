//! Passes input to egui and the sketch, draws frames, and recovers from a lost device.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Pos2, Rect, ViewportId, vec2};
use shadepad_engine::render::{AdapterOptions, Gpu};
use shadepad_sketch::error::{Result, catch_panic};
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, OwnedDisplayHandle};
use winit::keyboard::{Key, NamedKey};
use winit::window::{WindowAttributes, WindowId};

use super::attributes::{self, no_display};
use super::keys::HeldKeys;
use super::output_window::OutputWindow;
use super::placement;
use super::surface::Surface;
use super::visibility::Visibility;
use crate::command::Command;
use crate::studio::{InputQueue, Studio};

/// Keeps a driver that does not wait for the display from spinning.
pub(super) const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// How often a window that is hidden or cannot be drawn to is tried again.
const RETRY: Duration = Duration::from_millis(100);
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
    pub visibility: Visibility,
    output: Option<OutputWindow>,
}

impl Window {
    /// Opens the window, and a device that can draw to it.
    pub(super) fn new(
        event_loop: &ActiveEventLoop,
        attributes: WindowAttributes,
        options: AdapterOptions,
        context: &egui::Context,
    ) -> Result<(Self, Gpu)> {
        let attributes = attributes::common(attributes).with_title("shadepad");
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
            visibility: Visibility::default(),
            output: None,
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
        self.visibility.request_redraw(&self.window);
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
            WindowEvent::Occluded(is_occluded) => self.visibility.is_occluded = *is_occluded,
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
                // With a lost device, drawing may panic, which is after the command has been carried out.
                _ = catch_panic(|| studio.update());
                if !studio.is_quitting {
                    self.raise();
                }
            } else {
                let earlier = self.input.egui_input().events.len();
                self.pass_to_egui(&event);
                let is_shortcut = self.input.egui_input().events.iter().skip(earlier).any(Command::is_reserved);
                let keyboard = &mut studio.session.engine.playback.player.input.keyboard;
                self.held_keys.forward(&event, keyboard, studio.is_typing || is_shortcut);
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

    pub(super) fn is_hidden(&self) -> bool {
        self.visibility.is_hidden(&self.window)
    }

    /// Opens, moves or closes the output window, as the studio wants. Returns when to call this again.
    pub(super) fn sync_output(&mut self, event_loop: &ActiveEventLoop, studio: &mut Studio) -> Option<Instant> {
        let live = &mut studio.panels.live;
        let before = (live.output.size, live.output.monitors.clone());
        if live.output.is_wanted && self.output.is_none() {
            let opened = OutputWindow::open(event_loop, &self.window).map(|output| self.output = Some(output));
            live.output.is_wanted = opened.is_ok();
            studio.session.notice.report_prominently(opened);
        } else if !live.output.is_wanted {
            (self.output, live.output.size) = (None, None);
        }
        let due = self.output.as_mut().map(|output| output.sync(live));
        if (live.output.size, &live.output.monitors) != (before.0, &before.1) {
            self.request_redraw();
        }
        due
    }

    /// Handles an event of another window than this one. Says whether it calls for a frame.
    pub(super) fn handle_output(&mut self, id: WindowId, event: WindowEvent, studio: &mut Studio) -> bool {
        let Some(output) = self.output.as_mut().filter(|output| output.id() == id) else { return false };
        let is_escape = matches!(&event, WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
            if event.state.is_pressed() && event.logical_key == Key::Named(NamedKey::Escape));
        match event {
            _ if is_escape => studio.panels.live.output.is_wanted = false,
            WindowEvent::CloseRequested | WindowEvent::Destroyed => studio.panels.live.output.is_wanted = false,
            // Shortcuts work whichever window has the focus.
            WindowEvent::KeyboardInput { .. } | WindowEvent::ModifiersChanged(_) => self.handle(event, studio),
            WindowEvent::Focused(false) => {
                self.held_keys.forward(&event, &mut studio.session.engine.playback.player.input.keyboard, false);
            }
            _ => return output.handle(&event),
        }
        true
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
                _ = catch_panic(|| self.output.as_mut().map(OutputWindow::forget_graphics));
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
        surface.painter.adopt_glyphs(self.input.egui_ctx());
        studio.move_to(surface.gpu.clone())?;
        self.surface = Ok(surface);
        Ok(())
    }

    fn draw(&mut self, studio: &mut Studio) -> Result<Option<Instant>> {
        let began = Instant::now();
        let [target, output_target] = self.acquire(studio)?;
        // Events are handled only now, as waiting for the display may have taken most of a frame, in which a build may
        // have come.
        studio.handle_events();
        studio.session.engine.playback.is_hidden = target.is_none() && output_target.is_none();
        let Some(target) = target else {
            // Builds, controllers and audio go on, and so does the output.
            let Some(output_target) = output_target else {
                studio.update();
                return Ok(Some(began + RETRY));
            };
            let is_moving = studio.update_unattended(std::mem::take(&mut self.input.egui_input_mut().events));
            self.present_output(Some(output_target), studio);
            return Ok(Some(began + if is_moving { SHORTEST_FRAME } else { RETRY }));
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
            surface.paint(studio, (&context, output), &target.texture);
            self.window.pre_present_notify();
            surface.gpu.queue.present(target);
        }
        self.present_output(output_target, studio);
        // While a window is moved or resized, Windows runs a loop of its own, in which only this brings another frame.
        if cfg!(windows) && is_moving {
            self.request_redraw();
        }
        Ok(began.checked_add(if is_moving { SHORTEST_FRAME } else { delay.max(SHORTEST_FRAME) }))
    }

    /// The textures of this window and of the output window, for those that can be seen. If the output fails, it closes.
    fn acquire(&mut self, studio: &mut Studio) -> Result<[Option<wgpu::SurfaceTexture>; 2]> {
        let is_hidden = self.is_hidden();
        let Ok(Surface { swapchain, gpu, .. }) = &mut self.surface else { return Ok([None, None]) };
        let output_target = match self.output.as_mut().map(|output| output.acquire(swapchain)) {
            Some(Err(error)) if !gpu.is_lost() => {
                studio.panels.live.output.is_wanted = false;
                studio.session.notice.report_prominently(Err(error));
                None
            }
            acquired => acquired.transpose()?.flatten(),
        };
        swapchain.set_waits_for_display(output_target.is_none());
        Ok([if is_hidden { None } else { swapchain.acquire()? }, output_target])
    }

    fn present_output(&mut self, target: Option<wgpu::SurfaceTexture>, studio: &mut Studio) {
        if let Some((output, target)) = self.output.as_mut().zip(target) {
            output.present(target, studio);
        }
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

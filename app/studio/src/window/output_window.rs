//! The output window, which shows an audience the mixer's image and nothing else, but for the code if that is asked for.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Pos2, Rect, vec2};
use shadepad_engine::mixer::MixerView;
use shadepad_sketch::error::Result;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event::{ElementState, MouseButton, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, ResizeDirection, Window, WindowId};

use super::attributes::{self, no_display};
use super::egui_painter::EguiPainter;
use super::monitors::{self, Place};
use super::swapchain::Swapchain;
use super::visibility::Visibility;
use crate::live::Live;
use crate::studio::Studio;
use crate::theme;

/// The size of the window while it is not full screen, unless that is more than half its monitor's width.
const SIZE: LogicalSize<f64> = LogicalSize::new(960.0, 540.0);
/// No event tells of a monitor that is plugged in or pulled out.
const SCAN_INTERVAL: Duration = Duration::from_secs(1);
/// The window has no border. A drag from within so many pixels of its bottom right corner resizes it.
const CORNER: f64 = 40.0;
/// Text is laid out as if the window were this many points high, so that it is as large on any projector.
const HEIGHT_IN_POINTS: f32 = 540.0;

pub(super) struct OutputWindow {
    /// `None` until the first frame, and after the device is lost.
    canvas: Option<Canvas>,
    window: Arc<Window>,
    visibility: Visibility,
    place: Option<Place>,
    scanned: Option<Instant>,
    monitors: Vec<(String, winit::monitor::MonitorHandle)>,
    /// The main window's monitor when the output was opened. It is not followed, or the two would chase each other.
    main_monitor: Option<String>,
    had_several_monitors: bool,
    pointer: PhysicalPosition<f64>,
}

/// All that belongs to one device.
struct Canvas {
    swapchain: Swapchain,
    view: MixerView,
    painter: EguiPainter,
    context: egui::Context,
}

impl OutputWindow {
    pub(super) fn open(event_loop: &ActiveEventLoop, main: &Window) -> Result<Self> {
        let widest = main.current_monitor().map_or(f64::MAX, |it| f64::from(it.size().width) / it.scale_factor() / 2.0);
        let scale = (widest / SIZE.width).clamp(0.1, 1.0);
        let attributes = attributes::common(Window::default_attributes())
            .with_title("shadepad output")
            .with_inner_size(LogicalSize::new(SIZE.width * scale, SIZE.height * scale))
            .with_decorations(false)
            .with_active(false);
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_display)?);
        window.set_cursor_visible(false);
        let monitors = monitors::named(window.available_monitors());
        let main_monitor =
            monitors.iter().find(|(_, it)| Some(it) == main.current_monitor().as_ref()).map(|(name, _)| name.clone());
        Ok(Self {
            canvas: None,
            window,
            visibility: Visibility::default(),
            place: None,
            scanned: None,
            monitors,
            main_monitor,
            had_several_monitors: false,
            pointer: PhysicalPosition::default(),
        })
    }

    pub(super) fn id(&self) -> WindowId {
        self.window.id()
    }

    pub(super) fn forget_graphics(&mut self) {
        self.canvas = None;
    }

    /// Puts the window where it belongs, and tells the studio of it. Returns when to call this again at the latest.
    pub(super) fn sync(&mut self, Live { options, output, .. }: &mut Live) -> Instant {
        self.scanned.take_if(|scanned| scanned.elapsed() >= SCAN_INTERVAL);
        let scanned = *self.scanned.get_or_insert_with(|| {
            self.monitors = monitors::named(self.window.available_monitors());
            self.had_several_monitors |= self.monitors.len() > 1;
            output.monitors = self.monitors.iter().map(|(name, _)| name.clone()).collect();
            Instant::now()
        });
        let main = self.main_monitor.as_ref().filter(|name| output.monitors.contains(name));
        let place = monitors::place(options, &output.monitors, main, self.had_several_monitors);
        if self.place.as_ref() != Some(&place) {
            let monitor = self.monitors.iter().find(|(name, _)| Some(name) == place.monitor.as_ref()).map(|(_, it)| it);
            self.window.set_fullscreen(place.is_full_screen.then(|| Fullscreen::Borderless(monitor.cloned())));
            if !place.is_full_screen
                && let Some(monitor) = monitor
            {
                // The bottom left covers neither the menus nor the inspector.
                let top = monitor.size().height.saturating_sub(self.window.outer_size().height) as i32;
                self.window.set_outer_position(PhysicalPosition::new(monitor.position().x, monitor.position().y + top));
            }
            output.is_full_screen = place.is_full_screen;
            self.place = Some(place);
        }
        let PhysicalSize { width, height } = self.window.inner_size();
        let limit =
            self.canvas.as_ref().map_or(u32::MAX, |it| it.swapchain.gpu.device.limits().max_texture_dimension_2d);
        output.size =
            Some([width, height].map(|side| side.min(limit))).filter(|size| !size.contains(&0)).or(output.size);
        scanned + SCAN_INTERVAL
    }

    /// Says whether the event calls for a frame.
    pub(super) fn handle(&mut self, event: &WindowEvent) -> bool {
        match *event {
            WindowEvent::RedrawRequested => return !self.visibility.note_redraw(),
            WindowEvent::Occluded(is_occluded) => self.visibility.is_occluded = is_occluded,
            WindowEvent::CursorMoved { position, .. } => self.pointer = position,
            WindowEvent::MouseInput { state: ElementState::Pressed, button: MouseButton::Left, .. }
                if self.window.fullscreen().is_none() =>
            {
                let size = self.window.inner_size().cast::<f64>();
                let is_in_corner = size.width - self.pointer.x < CORNER && size.height - self.pointer.y < CORNER;
                // Not every window system lets a program move its windows.
                _ = if is_in_corner {
                    self.window.drag_resize_window(ResizeDirection::SouthEast)
                } else {
                    self.window.drag_window()
                };
            }
            _ => {}
        }
        matches!(event, WindowEvent::Resized(_) | WindowEvent::Occluded(_))
    }

    /// `None` if the window cannot be seen now.
    pub(super) fn acquire(&mut self, main: &Swapchain) -> Result<Option<wgpu::SurfaceTexture>> {
        if self.visibility.is_hidden(&self.window) {
            return Ok(None);
        }
        let canvas = match &mut self.canvas {
            Some(canvas) => canvas,
            None => {
                let (swapchain, context) = (main.for_another(Arc::clone(&self.window))?, egui::Context::default());
                theme::apply(&context);
                let (view, painter) =
                    (MixerView::new(&main.gpu, swapchain.format()), EguiPainter::new(&main.gpu, swapchain.format()));
                self.canvas.insert(Canvas { swapchain, view, painter, context })
            }
        };
        canvas.swapchain.acquire()
    }

    pub(super) fn present(&mut self, target: wgpu::SurfaceTexture, studio: &mut Studio) {
        let Some(Canvas { swapchain: Swapchain { gpu, .. }, view, painter, context }) = &mut self.canvas else {
            return;
        };
        let (Live { mixer, options, .. }, editor) = (&studio.panels.live, &mut studio.session.editor);
        let size = glam::vec2(target.texture.width() as f32, target.texture.height() as f32);
        let density = (size.y / HEIGHT_IN_POINTS).clamp(0.5, 8.0);
        let mut input = egui::RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(size.x, size.y) / density)),
            ..Default::default()
        };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(density);
        let code = context.run_ui(input, |ui| {
            if options.shows_code && !mixer.is_blackout {
                editor.show_to_audience(ui);
            }
        });
        painter.paint((context, code), (&target.texture, gpu.encoder()), |pass| {
            view.draw(gpu, mixer, [glam::Vec2::ZERO, size], pass)
        });
        self.window.pre_present_notify();
        gpu.queue.present(target);
        self.visibility.request_redraw(&self.window);
    }
}

//! The viewport, which shows the sketch: its size, the zoom, other textures in its place, and what is drawn over it.

mod blank_frame;
mod camera_input;
mod display_rows;
mod former_sizes;
mod history_tab;
mod overlay;
mod painter;
mod pointer_input;
mod position;
mod readout;
mod rewinding;
mod size_lock;
mod sizing;
mod timings;
mod transport;
mod view;
mod zoom;

use egui::emath::GuiRounding;
use egui::{Event, Pos2, Rect, Sense, Ui, Vec2};
use shadepad_engine::Engine;
use shadepad_engine::mixer::Mixer;
use shadepad_engine::playback::Playback;
use shadepad_engine::player::Player;
use shadepad_engine::render::{Channel, Graph, Region};
use shadepad_sketch::error::Result;
use shadepad_sketch::project::{Edit, EditSource, Shape};

use self::blank_frame::BlankFrame;
use self::former_sizes::FormerSizes;
pub(crate) use self::painter::Painter;
use self::pointer_input::PointerInput;
use self::readout::Readout;
use self::size_lock::SizeLock;
use self::sizing::{Sizing, letterbox, to_vec};
use self::timings::Timings;
use self::view::View;
pub(crate) use self::view::{Annotations, DebugLayer, MARKS};
use super::command::viewport::{Action, EXPORT_SIZE, offered_shapes};
use super::command::{Command, Status};
use super::texture_ref::TextureRef;
use super::thumbnails::Thumbnails;

#[derive(Default)]
pub(crate) struct Viewport {
    pub thumbnails: Thumbnails,
    /// While the output window is open, the sketch is drawn to fit that, and the viewport scales the image.
    pub output_size: Option<[u32; 2]>,
    /// The editor is open beside or under the viewport, so the automatic shape is that of an export.
    pub is_beside_editor: bool,
    /// The shape of sketches that have none, from the window's file. Choosing a shape ends it.
    pub default_shape: Shape,
    /// The panels are hidden, as for a presentation.
    has_audience: bool,
    sizing: Sizing,
    size_lock: SizeLock,
    former_sizes: FormerSizes,
    view: View,
    pointer_input: PointerInput,
    readout: Readout,
    timings: Timings,
    blank_frame: BlankFrame,
    /// The playback's generation when the viewport last looked, to notice another sketch.
    generation: u64,
}

impl Viewport {
    /// A remembered shape that the menu does not offer is dropped, as it may be too large to draw.
    pub(crate) fn new(shape: Shape) -> Self {
        let default_shape = offered_shapes().find(|offered| *offered == shape).unwrap_or_default();
        Self { default_shape, ..Self::default() }
    }

    pub(crate) fn shape(&self) -> Shape {
        self.sizing.shape
    }

    /// Call this after a build may have been installed. Another sketch gets a fresh view.
    pub(crate) fn sync_with_build(&mut self, Engine { sketch, playback, project, .. }: &Engine) {
        // The earlier sketch keeps its shape while the next one is built.
        if sketch.plan.is_some() || playback.player.plan().is_none() {
            self.sizing.shape = project.data().shape.or(self.default_shape);
        }
        if self.generation != playback.generation() {
            let mut thumbnails = std::mem::take(&mut self.thumbnails);
            thumbnails.invalidate();
            let Self { output_size, is_beside_editor, default_shape, has_audience, sizing, .. } = *self;
            // The first frame may be drawn before the viewport is next shown.
            let area = self.view.area;
            *self = Self {
                thumbnails,
                output_size,
                is_beside_editor,
                default_shape,
                has_audience,
                sizing,
                generation: playback.generation(),
                ..Self::default()
            };
            self.view.area = area;
            self.expect_resize();
        }
        if let Some(plan) = playback.player.plan() {
            self.view.sync_with_build(&plan);
            self.timings.sync_with_build(&plan);
            self.blank_frame.sync_with_build(&plan);
            self.pointer_input.camera.sync_with_build(plan.navigation);
        }
    }

    /// Lets even a simulation take the window's size for a moment, while the window system is changing that.
    pub(crate) fn expect_resize(&mut self) {
        self.size_lock = SizeLock::Settling(None);
    }

    pub(crate) fn reset_view(&mut self) {
        self.view.reset();
    }

    pub(crate) fn forget_graphics(&mut self) {
        self.thumbnails = Thumbnails::default();
        self.readout.forget_graphics();
        self.blank_frame.forget_graphics();
    }

    /// Whether plain keys go to the sketch now, and not to shortcuts.
    pub(crate) fn has_keys(&self, player: &Player) -> bool {
        self.pointer_input.is_pointed_at && player.graph().is_some_and(Graph::reads_keyboard)
    }

    pub(crate) fn is_moving_camera(&self) -> bool {
        self.pointer_input.camera.is_moving()
    }

    /// Whether a change of size is the next thing to undo, or else to redo.
    pub(crate) fn is_resize_next(&self, is_undo: bool, engine: &Engine) -> bool {
        self.former_sizes.is_next(is_undo, engine.project.last_user_step())
    }

    /// How many changes of size can be undone.
    pub(crate) fn resize_count(&self) -> usize {
        self.former_sizes.count()
    }

    /// Gives the viewport the space that is left, and returns it. The [`Painter`] draws the image there, beneath egui.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        (playback, mixer): (&mut Playback, &Mixer),
        has_captions: bool,
        commands: &mut Vec<Command>,
    ) -> Rect {
        self.has_audience = !has_captions;
        let progress = playback.slow_progress();
        let Playback { player, history, .. } = playback;
        let response = ui.allocate_rect(ui.available_rect_before_wrap(), Sense::DRAG);
        let area = (response.rect * ui.pixels_per_point()).round_to_pixels(1.0);
        self.view.area = Rect::from_min_size(area.min, area.size().max(Vec2::splat(1.0)));
        if player.renderer.frames_drawn() > 0 {
            let is_press =
                |event: &Event| matches!(event, Event::Key { pressed: true, .. } | Event::PointerButton { .. });
            ui.input(|input| self.size_lock.tick(input.time, input.events.iter().any(is_press)));
        }
        self.lay_out(player);
        player.input.pixel_density = (ui.pixels_per_point() * self.sizing.scale).into();
        self.pointer_input.handle(ui, &response, &mut self.view, player);
        self.pointer_input.camera.apply(ui, &response, player, commands);
        // An audience sees black around the image, and a sketch that fades out may be wider than the next.
        overlay::frame(ui, &self.view, player, has_captions && !self.shows_mixer(mixer));
        overlay::marker(ui, &self.view, player);
        if let Some(comparison) = &mut history.comparison {
            overlay::wipe(ui, response.rect, comparison, commands);
        }
        self.readout.show(ui, &response, &self.view, player, history.comparison.as_ref());
        if has_captions {
            overlay::caption(ui, response.rect, &self.view, player, commands);
            overlay::progress(ui, response.rect, progress, player);
            if self.pointer_input.camera.is_flying {
                overlay::flying(ui, response.rect, commands);
            } else if let Some(message) = self.blank_frame.update(ui.ctx(), player) {
                self.blank_frame.is_dismissed = overlay::hint(ui, response.rect, message);
            }
        }
        if has_captions || playback.run_up_progress().is_some() {
            rewinding::show(ui.ctx(), response.rect, playback, commands);
        }
        playback.has_keyboard_focus = self.has_keys(&playback.player);
        response.rect
    }

    /// Lets a simulation take the chosen shape again, after a rewind to before that was chosen.
    pub(crate) fn restore_shape(&mut self, player: &mut Player) {
        let (_, fitting) = self.place(player);
        if player.renderer.simulation_size().is_some_and(|size| !self.sizing.allows(size, fitting)) {
            self.size_lock = SizeLock::Released;
            self.lay_out(player);
        }
    }

    /// Where the image would lie, and its resolution, if no simulation had to keep its size.
    fn place(&self, player: &Player) -> (Rect, [u32; 2]) {
        let output = self.output_size.map(|size| Rect::from_min_size(Pos2::ZERO, to_vec(size)));
        let usual = if self.is_beside_editor { Shape::Ratio(EXPORT_SIZE) } else { Shape::Automatic };
        let automatic = if output.is_none() { player.automatic_shape().or(usual) } else { Shape::Automatic };
        Sizing { shape: self.sizing.shape.or(automatic), ..self.sizing }.place(output.unwrap_or(self.view.area))
    }

    /// Sets the sketch's resolution, and the rectangle that its image fills.
    fn lay_out(&mut self, player: &mut Player) {
        let (frame, fitting) = self.place(player);
        let resolution = self.size_lock.resolution(fitting, player.renderer.simulation_size());
        player.input.resize(resolution);
        self.view.is_size_locked = resolution != fitting;
        self.view.frame = if resolution == fitting && self.output_size.is_none() {
            frame
        } else {
            letterbox(self.view.area, to_vec(resolution))
        };
    }

    /// Shows the bar below the viewport, without the status at its right end.
    pub(crate) fn show_transport(
        &self,
        ui: &mut Ui,
        playback: &mut Playback,
        is_probing: bool,
        commands: &mut Vec<Command>,
    ) {
        let (sizes, is_locked) =
            ((playback.player.input.screen, playback.player.photo_size()), self.view.is_size_locked);
        let show_size = |ui: &mut Ui, commands: &mut _| self.sizing.show(ui, sizes, is_locked, commands);
        transport::show(ui, playback, show_size, is_probing, commands);
    }

    pub(crate) fn show_display_rows(&mut self, ui: &mut Ui, player: &Player, commands: &mut Vec<Command>) {
        display_rows::show(ui, player, &mut self.view, &mut self.timings, commands);
    }

    pub(crate) fn is_viewing(&self, texture_ref: &TextureRef) -> bool {
        self.view.texture_ref == *texture_ref
    }

    /// Shows a texture, or the screen again if that texture is being shown.
    pub(crate) fn toggle_view(&mut self, texture_ref: &TextureRef, player: &Player) {
        self.view
            .switch_to(if self.is_viewing(texture_ref) { TextureRef::Screen } else { texture_ref.clone() }, player);
    }

    /// The time that a pass of the plan takes together with its `parts`, and its colour in the plot.
    pub(crate) fn pass_time(&self, pass: usize, parts: &[usize]) -> Option<(String, egui::Color32)> {
        Some((self.timings.text(Some(&[parts, &[pass]].concat()))?, timings::color(pass)))
    }

    /// Shows the inspector's History tab.
    pub(crate) fn show_history(&mut self, ui: &mut Ui, playback: &Playback, commands: &mut Vec<Command>) {
        history_tab::show(ui, &playback.history, &playback.player, &mut self.thumbnails, commands);
    }

    pub(crate) fn status(&self, action: &Action, playback: &Playback) -> Status {
        match *action {
            Action::Shape(shape) => Status::checked_if(self.sizing.shape == shape),
            Action::RenderScale(scale) => Status::checked_if(self.sizing.scale == scale),
            Action::Channel(channel) => Status::checked_if(self.view.display.channel == channel),
            Action::ToggleNanMarks => Status::checked_if(self.view.display.marks.is_some()),
            Action::ToggleReadout => Status::checked_if(self.readout.is_always_on),
            Action::Fit | Action::ZoomOut => Status::ready_if(!self.view.zoom.is_fitted()),
            Action::ResetView => Status::ready_if(!self.view.is_plain()),
            Action::UndoResize => Status::ready_if(self.resize_count() > 0),
            Action::ToggleFlying if !playback.player.plan().is_some_and(|plan| plan.uses_camera()) => Status::Disabled,
            Action::ToggleFlying => Status::checked_if(self.pointer_input.camera.is_flying),
            Action::StopComparing => Status::ready_if(playback.history.comparison.is_some()),
            _ => Status::ready_if(playback.player.graph().is_some()),
        }
    }

    pub(crate) fn execute(&mut self, action: Action, engine: &mut Engine) -> Result<()> {
        let (shape_before, is_choice) = (self.sizing.shape, matches!(action, Action::Shape(_)));
        let (view, playback) = (&mut self.view, &mut engine.playback);
        let (layout, pointer) = (view.layout(&playback.player), self.pointer_input.hover);
        match action {
            Action::ZoomIn | Action::ZoomOut => view.zoom.step(layout, action == Action::ZoomIn, pointer),
            Action::ActualSize => view.zoom.set(layout, 1.0, pointer),
            Action::Fit => view.zoom.fit(),
            Action::Shape(shape) => self.resize(Sizing { shape, ..self.sizing }, engine),
            Action::RenderScale(scale) => self.resize(Sizing { scale, ..self.sizing }, engine),
            Action::UndoResize => {
                let Some(former) = self.former_sizes.undo(self.sizing) else { return Ok(()) };
                self.sizing = former.sizing;
                let has_state = former.step_time.is_some_and(|time| playback.undo_resizes(time));
                self.size_lock = if has_state { SizeLock::Locked } else { SizeLock::Released };
                view.zoom.fit();
            }
            Action::RedoResize => {
                let Some(sizing) = self.former_sizes.redo(step_time(playback), self.sizing) else { return Ok(()) };
                (self.sizing, self.size_lock) = (sizing, SizeLock::Released);
                view.zoom.fit();
            }
            Action::ToggleFlying => self.pointer_input.camera.is_flying ^= true,
            Action::Channel(channel) if channel == view.display.channel => view.display.channel = Channel::Rgb,
            Action::Channel(channel) => view.display.channel = channel,
            Action::ToggleNanMarks => view.toggle_marks(),
            Action::ToggleReadout => self.readout.is_always_on ^= true,
            Action::ResetView => view.reset(),
            Action::Compare(number) => {
                playback.history.compare(number);
                playback.request_redraw();
            }
            Action::StopComparing => playback.history.stop_comparing(),
        }
        if is_choice || self.sizing.shape != shape_before {
            self.default_shape = Shape::Automatic;
            engine.apply_from(Edit::SetShape(self.sizing.shape), EditSource::Viewport)?;
        }
        Ok(())
    }

    fn resize(&mut self, sizing: Sizing, Engine { playback, project, .. }: &mut Engine) {
        playback.note_chosen_size();
        let step_time = step_time(playback);
        if step_time.is_some() || sizing.shape != self.sizing.shape {
            self.former_sizes.push(self.sizing, step_time, project.last_user_step());
        }
        self.sizing = sizing;
        self.size_lock = SizeLock::Released;
        self.view.zoom.fit();
    }

    /// Has the playback draw, and reads back the timings and the texel that are shown. Says whether another frame
    /// should follow at once.
    pub(crate) fn update(&mut self, playback: &mut Playback) -> bool {
        if playback.is_hidden || playback.player.graph().is_none() {
            return playback.update(None);
        }
        // A command may have restarted the sketch or chosen a resolution since the viewport was shown.
        if playback.transport.is_playing {
            self.restore_shape(&mut playback.player);
        }
        self.lay_out(&mut playback.player);
        if self.timings.prepare(&mut playback.player) {
            playback.request_redraw();
        }
        let debug_target = self.view.annotations.debug_layer.as_ref().map(|debug_layer| &debug_layer.target);
        playback.update(debug_target.or(self.view.texture_ref.target()))
            | self.timings.collect(&mut playback.player)
            | self.readout.update(&playback.player, playback.history.compared())
    }

    /// Draws the viewed texture into `pass`, whose target has `size`.
    pub(crate) fn paint(
        &self,
        painter: &mut Painter,
        (playback, mixer): (&Playback, &Mixer),
        size: [u32; 2],
        pass: &mut wgpu::RenderPass,
    ) {
        if self.shows_mixer(mixer) {
            painter.draw_mixer(&self.view, (&playback.player.gpu, mixer), size, pass);
        } else if !(self.has_audience && playback.player.renderer.is_screen_partial()) {
            painter.draw(&self.view, playback, size, pass);
        }
    }

    /// Without an output window, the viewport is what an audience sees, so it shows a cross-fade between sketches.
    fn shows_mixer(&self, mixer: &Mixer) -> bool {
        self.output_size.is_none() && mixer.has_two_sketches()
    }

    /// The render target that is viewed in place of the sketch's image, if any.
    pub(crate) fn viewed_target(&self) -> Option<&String> {
        self.view.texture_ref.target()
    }

    pub(crate) fn viewed_layer(&self) -> u32 {
        self.view.layer
    }

    /// Shows a render target for the debugger, until [`Self::restore_view`] or until the user chooses another.
    pub(crate) fn show_for_debugger(&mut self, name: &String, player: &Player) {
        let Some(plan) = player.plan() else { return };
        let texture_ref = TextureRef::of_target(&plan, name);
        if texture_ref != self.view.texture_ref {
            let home = self.view.home.take().unwrap_or_else(|| self.view.texture_ref.clone());
            self.view.switch_to(texture_ref, player);
            self.view.home = Some(home);
        }
    }

    /// Goes back to the texture that the user was viewing before [`Self::show_for_debugger`].
    pub(crate) fn restore_view(&mut self, player: &Player) {
        let exists = |home: &TextureRef| player.plan().is_some_and(|plan| home.name(&plan).is_some());
        if let Some(home) = self.view.home.take().filter(exists) {
            self.view.switch_to(home, player);
        }
    }

    /// Sets what the debugger draws. An input texture has no pass to debug, so the sketch's image takes its place.
    pub(crate) fn annotate(&mut self, annotations: Annotations, player: &Player) {
        let is_debugging = annotations.debug_layer.is_some() || annotations.marker.is_some();
        if is_debugging && matches!(self.view.texture_ref, TextureRef::Input(_)) {
            self.view.switch_to(TextureRef::Screen, player);
        }
        self.view.annotations = annotations;
    }

    /// The pixel that has been clicked or dragged to since the last call, from the bottom left.
    pub(crate) fn take_pick(&mut self) -> Option<[u32; 2]> {
        self.pointer_input.pick.take()
    }

    /// Whether a plain click or drag on the sketch's image selects a region, and does not go to the sketch.
    pub(crate) fn select_regions(&mut self, is_on: bool) {
        self.pointer_input.selects_region = is_on && self.shows_screen();
    }

    pub(crate) fn shows_screen(&self) -> bool {
        self.view.texture_ref == TextureRef::Screen
    }

    /// The region that has been selected since the last call.
    pub(crate) fn take_region(&mut self) -> Option<Region> {
        self.pointer_input.region.take()
    }

    pub(crate) fn dragged_region(&self) -> Option<Region> {
        self.pointer_input.dragged_corners.map(|[start, end]| Region::between(start, end))
    }

    /// The rectangle that the whole viewed texture covers, in the window's pixels.
    pub(crate) fn image(&self, player: &Player) -> Rect {
        self.view.image(player)
    }
}

/// The time of the latest step, if the sketch is a simulation that has a size.
fn step_time(playback: &Playback) -> Option<f64> {
    playback.player.renderer.simulation_size().and(playback.step_time())
}

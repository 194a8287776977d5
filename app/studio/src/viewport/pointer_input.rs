//! What the pointer does over the image. Plain drags and scrolls go to the sketch; with Ctrl they move the view.

use egui::{CursorIcon, Event, PointerButton, Pos2, Rect, Response, Ui, Vec2};
use shadepad_engine::player::{FrameInput, Player};
use shadepad_engine::render::Region;

use super::camera_input::CameraInput;
use super::view::{View, flip_y};
use super::zoom::{Layout, Zoom};

const BUTTONS: [PointerButton; 3] = [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle];

/// Positions are in the window's pixels.
#[derive(Default)]
pub(super) struct PointerInput {
    pub is_pointed_at: bool,
    /// The centre of the pixel under the pointer.
    pub hover: Option<Pos2>,
    /// The button that is dragging the view, and how far it has come.
    pan: Option<(PointerButton, Pos2)>,
    /// A drag that picks pixels is under way.
    is_picking: bool,
    /// The texel that was last picked, as `texelFetch` takes it.
    pub pick: Option<[u32; 2]>,
    /// A plain click or drag selects a region, and does not go to the sketch.
    pub selects_region: bool,
    /// The corners of the region that is being dragged out, as fractions of the image from its bottom left.
    pub dragged_corners: Option<[glam::Vec2; 2]>,
    /// The region that was last selected.
    pub region: Option<Region>,
    pub camera: CameraInput,
    /// Where the pointer was last seen, in points.
    last_position: Option<Pos2>,
}

impl PointerInput {
    /// Pans, zooms or picks a pixel, or else passes the pointer on to the sketch.
    pub(super) fn handle(&mut self, ui: &Ui, response: &Response, view: &mut View, player: &mut Player) {
        let density = ui.pixels_per_point();
        self.is_pointed_at = response.hovered();
        self.hover = response.hover_pos().map(|at| at * density + Vec2::splat(0.5));

        let layout = view.layout(player);
        // Events are handled one by one, since a single frame may hold a move, a press, a drag and a release.
        if response.hovered() || response.is_pointer_button_down_on() || response.drag_stopped() {
            for event in ui.input(|input| input.events.clone()) {
                let is_taken = self.pans(&event, density, layout, &mut view.zoom)
                    || self.picks(&event, density, view, player)
                    || self.selects(&event, view.zoom.image(layout) / density);
                if !is_taken {
                    self.drags_camera(&event, view.zoom.image(layout).height() / density, player.input.pointer.buttons);
                    forward_to_sketch(&event, density, view.zoom.image(layout), &mut player.input);
                }
            }
        }
        self.pan.take_if(|(button, _)| !ui.input(|input| input.pointer.button_down(*button)));
        self.is_picking &= ui.input(|input| input.pointer.primary_down());
        self.dragged_corners.take_if(|_| !ui.input(|input| input.pointer.primary_down()));
        let is_aiming = view.annotations.is_picking || self.selects_region || ui.input(|input| input.modifiers.alt);
        if self.pan.is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        } else if response.hovered() && is_aiming {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
        if response.hovered() {
            let factor = ui.input(egui::InputState::zoom_delta);
            if factor != 1.0 {
                view.zoom.multiply(layout, factor, self.hover);
            }
        }
    }

    /// `height` is that of the image, in points.
    fn drags_camera(&mut self, event: &Event, height: f32, buttons: [bool; 3]) {
        let (Event::PointerMoved(to) | Event::PointerButton { pos: to, .. }) = *event else { return };
        let Some(from) = self.last_position.replace(to) else { return };
        if !buttons.contains(&true) {
            return;
        }
        let drag = if buttons[0] { &mut self.camera.turn } else { &mut self.camera.pan };
        *drag += glam::vec2(to.x - from.x, to.y - from.y) / height;
    }

    /// Says whether the event belongs to the picking of a pixel.
    fn picks(&mut self, event: &Event, density: f32, view: &View, player: &Player) -> bool {
        let at = match *event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers } => {
                self.is_picking = view.annotations.is_picking || modifiers.alt;
                pos
            }
            Event::PointerButton { button: PointerButton::Primary, .. } => return std::mem::take(&mut self.is_picking),
            Event::PointerMoved(at) => at,
            _ => return false,
        };
        if self.is_picking
            && let Some((cell, texture)) = view.cell_at(player, at * density).zip(view.texture_ref.resolve(player))
        {
            self.pick = Some(flip_y(texture, cell));
        }
        self.is_picking
    }

    /// Says whether the event belongs to the selection of a region. `image` is in points.
    fn selects(&mut self, event: &Event, image: Rect) -> bool {
        /// A shorter drag, in points, is a click.
        const CLICK: f32 = 4.0;
        let size = glam::vec2(image.width(), image.height());
        let fraction = |at: Pos2| glam::vec2(at.x - image.left(), image.bottom() - at.y) / size;
        match (event, &mut self.dragged_corners) {
            (&Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. }, _)
                if self.selects_region =>
            {
                self.dragged_corners = Some([fraction(pos); 2]);
            }
            (&Event::PointerMoved(at), Some([_, end])) => *end = fraction(at),
            (&Event::PointerButton { pos, button: PointerButton::Primary, .. }, &mut Some([start, _])) => {
                let is_click = ((fraction(pos) - start) * size).length() < CLICK;
                self.region = Some(Region::between(start, if is_click { start } else { fraction(pos) }));
                self.dragged_corners = None;
            }
            _ => return false,
        }
        true
    }

    /// Says whether the event belongs to a drag of the view.
    fn pans(&mut self, event: &Event, density: f32, layout: Layout, zoom: &mut Zoom) -> bool {
        match (event, &mut self.pan) {
            (&Event::PointerButton { pos, button, pressed: true, modifiers }, None) if !zoom.is_fitted() => {
                self.pan = (modifiers.command || button == PointerButton::Middle).then_some((button, pos * density));
                self.pan.is_some()
            }
            (&Event::PointerMoved(to), Some((_, from))) => {
                zoom.pan(layout, to * density - std::mem::replace(from, to * density));
                true
            }
            (Event::PointerButton { button, pressed: false, .. }, Some(_)) => {
                self.pan.take_if(|(held, _)| held == button).is_some()
            }
            _ => false,
        }
    }
}

/// Passes a pointer event to the sketch. `image` is the rectangle that the sketch's whole image covers.
fn forward_to_sketch(event: &Event, density: f32, image: Rect, input: &mut FrameInput) {
    let screen = input.screen.map(f64::from);
    // The position of an event is the top left corner of its pixel. This is the centre of the image's pixel there.
    let to_image = |at: Pos2| {
        let centre = (at * density).round() + Vec2::splat(0.5);
        let offset = [centre.x - image.left(), image.bottom() - centre.y];
        [0, 1].map(|axis| (f64::from(offset[axis]) * screen[axis] / f64::from(image.size()[axis])).floor() + 0.5)
    };
    match *event {
        Event::PointerMoved(at) => input.pointer.move_to(to_image(at)),
        Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => {
            // The signs of `iMouse.zw` say whether a press lasts, so one beside the image counts as on its edge.
            let at = to_image(pos);
            input.pointer.press([0, 1].map(|axis| at[axis].floor().clamp(0.0, screen[axis] - 1.0)));
            input.pointer.move_to(at);
        }
        Event::PointerButton { button, pressed, .. } => {
            if let Some(index) = BUTTONS.iter().position(|&other| other == button) {
                input.pointer.buttons[index] = pressed;
            }
        }
        _ => {}
    }
}

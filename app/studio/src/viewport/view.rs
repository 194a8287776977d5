//! Which texture is viewed, where, and in which colours. None of it changes what the sketch draws.

use egui::{Color32, Pos2, Rect, Vec2};
use shadepad_engine::player::Player;
use shadepad_engine::render::{DisplayOptions, Texture};
use shadepad_sketch::plan::Plan;

use super::sizing::{letterbox, to_vec};
use super::zoom::{Layout, Zoom};
use crate::texture_ref::TextureRef;

/// The colours that mark non-finite values. They have to stand out from any image, which no colour of the theme does.
pub(crate) const MARKS: [(&str, Color32); 3] =
    [("NaN", Color32::MAGENTA), ("+inf", Color32::CYAN), ("−inf", Color32::YELLOW)];
const FACES: [&str; 6] = ["+X", "−X", "+Y", "−Y", "+Z", "−Z"];

/// What the debugger adds to the view.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Annotations {
    pub debug_layer: Option<DebugLayer>,
    /// A texel to point out, as `texelFetch` takes it.
    pub marker: Option<[u32; 2]>,
    /// A plain click picks a pixel, and does not go to the sketch.
    pub is_picking: bool,
}

/// A debug view's render target, which is drawn over the viewed texture and has its size.
#[derive(Clone, PartialEq)]
pub(crate) struct DebugLayer {
    pub target: String,
    pub display: DisplayOptions,
    /// The names of its channels, for the readout. With none it has only marks, and the viewed texture shows through.
    pub channels: Vec<&'static str>,
}

pub(super) struct View {
    pub annotations: Annotations,
    pub texture_ref: TextureRef,
    /// What the user was looking at, while the debugger shows something else.
    pub home: Option<TextureRef>,
    /// The array layer, the face of a cube, or the slice of a volume.
    pub layer: u32,
    pub display: DisplayOptions,
    pub zoom: Zoom,
    /// In the window's pixels: the room that there is, and the part of it that the sketch's image takes.
    pub area: Rect,
    pub frame: Rect,
    /// A simulation keeps a resolution that does not fit the viewport.
    pub is_size_locked: bool,
}

impl Default for View {
    fn default() -> Self {
        let area = Rect::from_min_size(Pos2::ZERO, Vec2::splat(1.0));
        Self {
            annotations: Annotations::default(),
            texture_ref: TextureRef::Screen,
            home: None,
            layer: 0,
            display: DisplayOptions::default(),
            zoom: Zoom::default(),
            area,
            frame: area,
            is_size_locked: false,
        }
    }
}

impl View {
    /// Whether the view shows the sketch's whole image, as the sketch draws it.
    pub(super) fn is_plain(&self) -> bool {
        self.texture_ref == TextureRef::Screen
            && self.layer == 0
            && self.display == DisplayOptions::default()
            && self.zoom.is_fitted()
    }

    pub(super) fn reset(&mut self) {
        *self = Self { annotations: self.annotations.clone(), area: self.area, frame: self.frame, ..Self::default() };
    }

    /// Views another texture. The zoom stays if it has the same size, and the range if it has the same scalar type.
    pub(super) fn switch_to(&mut self, texture_ref: TextureRef, player: &Player) {
        let range = |texture_ref: &TextureRef| {
            texture_ref.resolve(player).map_or(DisplayOptions::default().range, DisplayOptions::usual_range)
        };
        if range(&texture_ref) != range(&self.texture_ref) {
            self.display.range = range(&texture_ref);
        }
        let size = self.layout(player).size;
        self.texture_ref = texture_ref;
        self.home = None;
        self.layer = 0;
        if self.layout(player).size != size {
            self.zoom.fit();
        }
    }

    /// Goes back to the sketch's image if a new build lacks the viewed texture.
    pub(super) fn sync_with_build(&mut self, plan: &Plan) {
        if self.texture_ref.name(plan).is_none() {
            self.reset();
        }
    }

    /// The debugger's image, if it hides the viewed texture.
    pub(super) fn opaque_layer(&self) -> Option<&DebugLayer> {
        self.annotations.debug_layer.as_ref().filter(|debug_layer| !debug_layer.channels.is_empty())
    }

    /// Where a cell lies, in the window's pixels. A cell is a texel that is counted from the top left.
    pub(super) fn rect_of(&self, player: &Player, cell: [u32; 2]) -> Option<Rect> {
        let image = self.image(player);
        let size = image.size() / flat_size(self.texture_ref.resolve(player)?);
        Some(Rect::from_min_size(image.min + to_vec(cell) * size, size))
    }

    pub(super) fn toggle_marks(&mut self) {
        self.display.marks = self.display.marks.is_none().then_some(MARKS.map(|(_, color)| color.to_array()));
    }

    pub(super) fn layout(&self, player: &Player) -> Layout {
        match self.texture_ref.resolve(player).map(flat_size) {
            Some(size) if self.texture_ref != TextureRef::Screen => Layout { frame: letterbox(self.area, size), size },
            _ => Layout { frame: self.frame, size: to_vec(player.input.screen.map(|side| side.max(1))) },
        }
    }

    /// The rectangle that the whole viewed texture covers, in the window's pixels.
    pub(super) fn image(&self, player: &Player) -> Rect {
        self.zoom.image(self.layout(player))
    }

    /// The texel that one of the window's pixels shows, counted from the top left.
    pub(super) fn cell_at(&self, player: &Player, pixel: Pos2) -> Option<[u32; 2]> {
        let (image, size) = (self.image(player), flat_size(self.texture_ref.resolve(player)?));
        let cell = ((pixel.round() + Vec2::splat(0.5) - image.min) * (size / image.size())).floor();
        (cell.min_elem() >= 0.0 && cell.x < size.x && cell.y < size.y).then_some([cell.x as u32, cell.y as u32])
    }
}

/// Converts a cell to the texel's coordinates as a shader counts them, and back.
pub(super) fn flip_y(texture: &Texture, [x, y]: [u32; 2]) -> [u32; 2] {
    [x, if texture.is_cube() { y } else { (texture.size()[1] - 1).saturating_sub(y) }]
}

pub(super) fn flat_size(texture: &Texture) -> Vec2 {
    let [width, height, _] = texture.size();
    to_vec([width, height])
}

/// What the layers of a texture are called.
pub(super) fn layer_noun(texture: &Texture) -> &'static str {
    match (texture.is_cube(), texture.layers.is_empty()) {
        (true, _) => "Face",
        (false, true) => "Slice",
        (false, false) => "Layer",
    }
}

pub(super) fn layer_name(texture: &Texture, layer: u32) -> String {
    match (texture.is_cube(), FACES[layer as usize % 6]) {
        (true, face) if texture.size()[2] > 6 => format!("{face} of {}", layer / 6),
        (true, face) => face.into(),
        (false, _) => layer.to_string(),
    }
}

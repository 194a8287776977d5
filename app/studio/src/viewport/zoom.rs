//! Which part of an image is shown, and how large. Everything here is in the window's pixels.

use egui::{Pos2, Rect, Vec2};

/// The most window pixels for one of the image's.
const CLOSEST: f32 = 256.0;

/// An image of `size`, and the `frame` that it fills when it is not zoomed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub frame: Rect,
    pub size: Vec2,
}

impl Layout {
    fn fitted_scale(self) -> f32 {
        self.frame.width() / self.size.x
    }
}

/// With `None`, the image fits the frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Zoom(Option<Zoomed>);

#[derive(Clone, Copy, Debug)]
struct Zoomed {
    /// Window pixels for one of the image's.
    scale: f32,
    /// The point at the middle of the frame, as a fraction of the image.
    centre: Vec2,
}

impl Zoom {
    pub(super) fn is_fitted(self) -> bool {
        self.0.is_none()
    }

    pub(super) fn fit(&mut self) {
        self.0 = None;
    }

    pub(super) fn scale(self, layout: Layout) -> f32 {
        self.0.map_or(layout.fitted_scale(), |zoomed| zoomed.scale)
    }

    /// The rectangle that the whole image covers.
    pub(super) fn image(self, layout: Layout) -> Rect {
        let exact = self.exact(layout);
        Rect::from_min_size(exact.min.round(), exact.size())
    }

    /// Sets the scale, and keeps the point under `anchor`, or else the one in the middle, where it is.
    pub(super) fn set(&mut self, layout: Layout, scale: f32, anchor: Option<Pos2>) {
        let (anchor, before) = (anchor.unwrap_or(layout.frame.center()), self.exact(layout));
        let centre = (anchor - before.min) / before.size() + (layout.frame.center() - anchor) / (layout.size * scale);
        self.0 = (scale != layout.fitted_scale()).then_some(Zoomed { scale, centre }.confined(layout));
    }

    pub(super) fn multiply(&mut self, layout: Layout, factor: f32, anchor: Option<Pos2>) {
        self.set_within_limits(layout, self.scale(layout) * factor, anchor);
    }

    /// Zooms to the next power of two, at which all pixels are of one size.
    pub(super) fn step(&mut self, layout: Layout, is_inwards: bool, anchor: Option<Pos2>) {
        let scale = self.scale(layout);
        let power = if is_inwards { (scale.log2() + 0.01).ceil() } else { (scale.log2() - 0.01).floor() };
        self.set_within_limits(layout, power.exp2(), anchor);
    }

    /// Zooming out ends where the image fits.
    fn set_within_limits(&mut self, layout: Layout, scale: f32, anchor: Option<Pos2>) {
        let fitted = layout.fitted_scale();
        self.set(layout, scale.min(CLOSEST.max(fitted)).max(self.scale(layout).min(fitted)), anchor);
    }

    /// The image follows the drag.
    pub(super) fn pan(&mut self, layout: Layout, drag: Vec2) {
        self.0 = self.0.map(|zoomed| {
            let centre = zoomed.confined(layout).centre - drag / (layout.size * zoomed.scale);
            Zoomed { centre, ..zoomed }.confined(layout)
        });
    }

    fn exact(self, layout: Layout) -> Rect {
        self.0.map_or(layout.frame, |zoomed| {
            let size = layout.size * zoomed.scale;
            Rect::from_min_size(layout.frame.center() - zoomed.confined(layout).centre * size, size)
        })
    }
}

impl Zoomed {
    /// The image covers the frame if it is large enough, and is otherwise in its middle.
    fn confined(self, layout: Layout) -> Self {
        let margin = (layout.frame.size() / (2.0 * self.scale * layout.size)).min(Vec2::splat(0.5));
        Self { centre: self.centre.clamp(margin, Vec2::splat(1.0) - margin), ..self }
    }
}

#[cfg(test)]
mod tests {
    use egui::{pos2, vec2};

    use super::*;

    const LAYOUT: Layout =
        Layout { frame: Rect::from_min_max(pos2(10.0, 20.0), pos2(410.0, 220.0)), size: vec2(200.0, 100.0) };

    #[test]
    fn the_point_under_the_anchor_stays_through_many_small_steps() {
        let (mut zoom, anchor) = (Zoom::default(), pos2(110.0, 170.0));
        for _ in 0..200 {
            zoom.multiply(LAYOUT, 1.02, Some(anchor));
        }
        let texel = (anchor - zoom.image(LAYOUT).min) / zoom.scale(LAYOUT);
        assert!(zoom.scale(LAYOUT) > 100.0 && (texel - vec2(50.0, 75.0)).length() < 0.02, "{texel:?}");
        for _ in 0..201 {
            zoom.multiply(LAYOUT, 1.0 / 1.02, Some(anchor));
        }
        assert!(zoom.is_fitted());
    }

    #[test]
    fn panning_stops_at_the_edges_and_a_small_image_is_centred() {
        let mut zoom = Zoom::default();
        zoom.step(LAYOUT, true, None);
        zoom.pan(LAYOUT, vec2(1e4, -1e4));
        assert_eq!(zoom.image(LAYOUT), Rect::from_min_max(pos2(10.0, -180.0), pos2(810.0, 220.0)));
        zoom.set(LAYOUT, 1.0, Some(Pos2::ZERO));
        assert_eq!(zoom.image(LAYOUT), Rect::from_center_size(LAYOUT.frame.center(), LAYOUT.size));
    }
}

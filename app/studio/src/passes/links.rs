//! Draws the lines from each pass to those that read it, in the margin beside the list.

use egui::{Color32, Painter, Pos2, Rangef, Shape, Stroke, pos2};

use crate::theme;

/// The width that the lines have.
pub(super) const MARGIN: f32 = 30.0;
const LANE_WIDTH: f32 = 6.0;
const CORNER: f32 = 3.0;

pub(super) struct Link {
    /// The dot of the pass that writes, and that of the sampler that reads.
    pub ends: [Pos2; 2],
    /// The reader gets the previous frame.
    pub is_feedback: bool,
    pub is_highlighted: bool,
}

impl Link {
    fn span(&self) -> Rangef {
        Rangef::new(self.ends[0].y, self.ends[1].y).as_positive()
    }
}

pub(super) fn paint(painter: &Painter, links: &mut [Link]) {
    links.sort_by(|a, b| a.span().span().total_cmp(&b.span().span()));
    let lanes = lanes(links);
    let count = lanes.iter().max().map_or(1, |most| most + 1);
    let lane_width = LANE_WIDTH.min((MARGIN - 12.0) / count as f32);
    for (link, lane) in links.iter().zip(lanes) {
        let [from, to] = link.ends;
        let x = from.x.min(to.x) - 9.0 - lane as f32 * lane_width;
        let turn = CORNER.copysign(to.y - from.y);
        let corners = [pos2(x + CORNER, from.y), pos2(x, from.y + turn), pos2(x, to.y - turn), pos2(x + CORNER, to.y)];
        let points = Vec::from_iter([from].into_iter().chain(corners).chain([to]));
        let stroke = Stroke::new(1.4, color(link.is_highlighted));
        if link.is_feedback {
            painter.extend(Shape::dashed_line(&points, stroke, 4.0, 3.0));
        } else {
            painter.line(points, stroke);
        }
    }
}

pub(super) fn color(is_highlighted: bool) -> Color32 {
    if is_highlighted { theme::ACCENT } else { theme::DIM }
}

/// Gives each link the innermost lane that is free along its span. Links of one kind from one pass may share a lane.
fn lanes(links: &[Link]) -> Vec<usize> {
    let mut lanes = Vec::<usize>::new();
    for link in links {
        let is_in_the_way = |other: &Link| {
            other.span().intersects(link.span())
                && (other.ends[0], other.is_feedback) != (link.ends[0], link.is_feedback)
        };
        let is_free = |lane: &usize| !links.iter().zip(&lanes).any(|(other, its)| its == lane && is_in_the_way(other));
        lanes.push((0..links.len()).find(is_free).unwrap_or(0));
    }
    lanes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_overlap_get_lanes_of_their_own_unless_they_come_from_one_pass() {
        let link = |[from, to]: [f32; 2]| Link {
            ends: [pos2(0.0, from), pos2(0.0, to)],
            is_feedback: to < from,
            is_highlighted: false,
        };
        assert_eq!(
            lanes(&[[0.0, 15.0], [20.0, 35.0], [0.0, 40.0], [50.0, 5.0], [60.0, 70.0]].map(link)),
            [0, 0, 1, 2, 0]
        );
        assert_eq!(lanes(&[[0.0, 15.0], [0.0, 40.0]].map(link)), [0, 0]);
    }
}

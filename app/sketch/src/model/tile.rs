//! Makes a sketch draw one part of a larger picture.

use super::{Feed, Sketch, Work};

/// In pixels, from the bottom left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    pub corner: [u32; 2],
    /// The screen must have this size.
    pub size: [u32; 2],
    pub whole: [u32; 2],
}

impl Tile {
    /// Its corner and its size, as shares of the whole.
    pub fn shares(self) -> [[f64; 2]; 2] {
        [self.corner, self.size].map(|pair| [0, 1].map(|axis| f64::from(pair[axis]) / f64::from(self.whole[axis])))
    }

    /// The shaders see the coordinates and the resolution of the whole.
    pub fn apply(self, sketch: &mut Sketch) {
        let ([x, y], [width, height]) = (self.corner, self.whole.map(f64::from));
        for pass in &mut sketch.passes {
            let follows_screen = |name: &String| sketch.targets.find(name).is_some_and(|it| it.size.follows_screen());
            // A dialect's own pass only copies the tile.
            let is_tiled =
                !pass.name.starts_with('<') && pass.draw().is_some_and(|draw| draw.outputs.iter().any(follows_screen));
            for feed in pass.feeds.values_mut() {
                if is_tiled && *feed == Feed::Resolution {
                    *feed = Feed::constant(&[width, height, 1.0]);
                }
            }
            if let Work::Draw(draw) = &mut pass.work
                && is_tiled
            {
                draw.tile = Some(self);
                pass.options.defines.push(("gl_FragCoord".into(), format!("(gl_FragCoord + vec4({x}, {y}, 0, 0))")));
            }
        }
    }
}

//! Draws one frame of a sketch many times with other numbers: to rank them by their influence, to show what each one
//! affects, to offer variations, and to fit them to a target.
//!
//! An [`Explorer`] has its own copy of the sketch and of its buffers, so it disturbs no simulation. It draws with the
//! live pipelines, which read their numbers from a buffer. Another number then costs one run of the compiler and a few
//! thousand pixels, and no work of the driver's.

mod earlier_builds;
mod explorer;
mod fit;
mod frame_reader;
mod influence;
mod least_squares;
mod literal_groups;
mod number;
mod pixels;
mod previews;
mod snapshot;
mod variant;

pub use self::earlier_builds::EarlierBuilds;
pub use self::explorer::Explorer;
pub use self::fit::{Fitted, Target, fit};
pub use self::influence::{Influence, Mask, Ranking, affected_pixels, rank};
pub use self::number::{Literal, Number};
pub use self::pixels::Pixels;
pub use self::previews::{Preview, variations};
pub use self::snapshot::Snapshot;

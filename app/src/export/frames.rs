//! Draws the frames of an export, and brings them back one behind the GPU.

use image::Rgba32FImage;

use super::Settings;
use crate::fault::Result;
use crate::player::{Clock, Player, Turn};
use crate::render::Camera;

/// How many frames that nobody looks at may be queued on the GPU. Without a bound, memory would grow with their number.
const FRAMES_IN_FLIGHT: u32 = 8;

#[derive(Clone, Copy)]
pub(super) struct Frames {
    pub settings: Settings,
    /// Otherwise only the last is wanted.
    pub keeps_all: bool,
    /// Whether values are held to 0 to 1 before they are averaged, so that bright edges are smooth too.
    pub clips: bool,
}

impl Frames {
    /// `tell` is given the number of frames that are done.
    pub(super) fn draw(
        &self,
        player: &mut Player,
        tell: &mut dyn FnMut(u32) -> Result<()>,
        mut deliver: impl FnMut(u32, Rgba32FImage) -> Result<()>,
    ) -> Result<()> {
        let Settings { size, frames, supersample, motion_blur, .. } = self.settings;
        player.state.screen = size.map(|side| side.saturating_mul(supersample));
        player.state.pointer.scale(supersample.into());
        let (mut camera, mut blur) = (Camera::new(size, self.clips), Blur::default());
        let mut hand_over = |exposure: Option<(u32, Rgba32FImage)>| {
            let complete = exposure.and_then(|(frame, picture)| Some((frame, blur.add(picture, *self)?)));
            complete.map_or(Ok(()), |(frame, picture)| deliver(frame, picture))
        };
        for frame in 0..frames {
            tell(frame)?;
            if !self.keeps_all && frame + 1 < frames {
                draw(player, Clock::steady(self.settings.start, self.settings.fps, frame), Turn::Next)?;
                if frame.is_multiple_of(FRAMES_IN_FLIGHT) {
                    player.await_reports()?.runaway.map_or(Ok(()), Err)?;
                }
                continue;
            }
            for moment in 0..motion_blur {
                let (clock, turn) = self.moment(frame, moment);
                draw(player, clock, turn)?;
                let earlier = camera.develop(&player.gpu)?;
                // This has the word on the earlier picture, and asks for that on the new one.
                player.poll_reports().runaway.map_or(Ok(()), Err)?;
                camera.expose(&player.gpu, player.screen()?, frame)?;
                hand_over(earlier)?;
            }
        }
        player.await_reports()?.runaway.map_or(Ok(()), Err)?;
        hand_over(camera.develop(&player.gpu)?)?;
        tell(frames)
    }

    /// The moments of a frame lie evenly around its time. All go on from the same frame before, so a simulation takes
    /// one step however many there are.
    fn moment(&self, frame: u32, moment: u32) -> (Clock, Turn) {
        let Settings { start, fps, motion_blur, shutter, .. } = self.settings;
        let mut clock = Clock::steady(start, fps, frame);
        clock.time += ((f64::from(moment) + 0.5) / f64::from(motion_blur) - 0.5) * shutter / fps;
        let turn = match (motion_blur, moment) {
            (1, _) => Turn::Next,
            (_, 0) => Turn::Held,
            _ => Turn::Again,
        };
        (clock, turn)
    }
}

pub(super) fn draw(player: &mut Player, clock: Clock, turn: Turn) -> Result<()> {
    player.state.clock = clock;
    player.draw_as(turn).into_iter().next().map_or(Ok(()), Err)
}

/// The sum of a frame's moments so far.
#[derive(Default)]
struct Blur {
    sum: Option<Rgba32FImage>,
    count: u32,
}

impl Blur {
    /// Gives the mean when it has them all.
    fn add(&mut self, picture: Rgba32FImage, frames: Frames) -> Option<Rgba32FImage> {
        let wanted = frames.settings.motion_blur;
        if wanted == 1 {
            return Some(picture);
        }
        let sum = self.sum.get_or_insert_with(|| Rgba32FImage::new(picture.width(), picture.height()));
        let clip = |value: f32| if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) };
        let share = |value: f32| if frames.clips { clip(value) } else { value } / wanted as f32;
        sum.iter_mut().zip(picture.iter()).for_each(|(sum, &value)| *sum += share(value));
        self.count = (self.count + 1) % wanted;
        self.sum.take_if(|_| self.count == 0)
    }
}

//! Draws a still that is larger than the adapter's largest texture, one tile at a time.

use image::{DynamicImage, GenericImage};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::{Content, Geometry, Tile};
use shadepad_sketch::plan::{LinkedPass, Plan, is_user_defined};

use super::frames::Frames;
use super::images::Destination;
use super::progress::{ProgressReporter, Stage};
use super::settings::Settings;
use crate::player::Loaded;
use crate::render::Gpu;

/// The side of a tile as it is drawn, before supersampling is averaged.
const TILE_SIDE: u32 = 4096;
const MAX_BYTES: u64 = 4 << 30;

fn side_limit(gpu: &Gpu) -> u32 {
    let own = gpu.device.limits().max_texture_dimension_2d;
    gpu.options.side_limit.map_or(own, |limit| limit.min(own))
}

pub(super) fn are_needed(gpu: &Gpu, settings: Settings) -> bool {
    settings.size.iter().any(|side| side.saturating_mul(settings.supersample) > side_limit(gpu))
}

pub(super) fn draw(
    mut sketch: Loaded,
    settings: Settings,
    to: &Destination,
    progress: &mut ProgressReporter,
) -> Result<()> {
    let ([width, height], factor, limit) = (settings.size, settings.supersample, side_limit(&sketch.player.gpu));
    let refuse = |cause: &str| {
        let [width, height] = settings.size.map(|side| u64::from(side) * u64::from(factor));
        Error::new(format!("{width}x{height} is beyond this graphics adapter's limit of {limit} pixels a side"))
            .hint(cause)
    };
    if to.is_sequence() {
        return Err(refuse("only a still can be drawn in tiles"));
    }
    if u64::from(width) * u64::from(height) * if to.is_float() { 16 } else { 4 } > MAX_BYTES {
        return Err(refuse(&format!(
            "in tiles it would take more than the limit of {} GiB of memory",
            MAX_BYTES >> 30
        )));
    }
    if let Some(cause) = sketch.player.plan().as_deref().and_then(why_not_tileable) {
        return Err(refuse(&format!("it cannot be drawn in tiles, as {cause}")));
    }

    // An even side keeps the pairs of pixels that derivatives are taken between.
    let side = ((limit.min(TILE_SIDE) / factor) & !1).max(1);
    let starts = |length: u32| (0..length).step_by(side as usize);
    let corners = Vec::from_iter(starts(height).flat_map(|y| starts(width).map(move |x| [x, y])));
    let mut whole =
        if to.is_float() { DynamicImage::new_rgba32f(width, height) } else { DynamicImage::new_rgba8(width, height) };
    let input = sketch.player.input.clone();
    for (index, &[x, y]) in corners.iter().enumerate() {
        let size = [side.min(width - x), side.min(height - y)];
        let [corner, drawn, all] = [[x, y], size, settings.size].map(|pair| pair.map(|length| length * factor));
        sketch.request.options.tile = Some(Tile { corner, size: drawn, whole: all });
        sketch.rebuild().map_err(|diagnostics| {
            let cause = diagnostics.last().map_or("", |it| &it.message);
            refuse(&format!("it cannot be drawn in tiles: {cause}"))
        })?;
        let player = &mut sketch.player;
        player.restart();
        player.input = input.clone();
        player.input.tiled_image = Some(all);
        let averaging = to.averaging(settings.is_transparent);
        let frames = Frames { settings: Settings { size, ..settings }, range: settings.last_frame(), averaging };
        frames.draw(
            &mut sketch,
            &mut |_, _, _| progress.report(Stage::Frames, index as u32, corners.len() as u32),
            |_, tile| {
                let top = height - y - size[1];
                let placed = match &mut whole {
                    DynamicImage::ImageRgba32F(whole) => whole.copy_from(&tile, x, top),
                    whole => whole.copy_from(&to.convert(tile, settings.is_transparent), x, top),
                };
                placed.map_err(|error| Error::new(error.to_string()))
            },
        )?;
    }
    to.write_whole(0, whole)
}

/// Why the sketch cannot be drawn in tiles, which is so if a pixel could depend on other tiles.
fn why_not_tileable(plan: &Plan) -> Option<String> {
    let follows_screen = |name: &String| plan.target(name).is_some_and(|desc| desc.size.depends_on_screen());
    let obstacle_in = |pass: &LinkedPass| {
        let name = &pass.desc.name;
        let reads = pass.textures().find_map(|(texture, input)| match &input.content {
            Content::Target(target) if texture.used && follows_screen(target) => Some(target),
            _ => None,
        });
        let covers = pass.desc.draw().is_some_and(|draw| draw.geometry == Geometry::Fullscreen)
            && pass.written_buffers().count() == 0;
        match reads {
            Some(target) if is_user_defined(name) => {
                Some(format!("`{name}` reads `{target}`, which is as large as the image"))
            }
            _ if pass.writes.iter().any(follows_screen) && !covers => {
                Some(format!("`{name}` is not a plain fragment shader"))
            }
            _ => None,
        }
    };
    plan.all_passes.iter().find_map(obstacle_in)
}

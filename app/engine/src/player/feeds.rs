//! Computes the values that the renderer asks for from a frame's input.

use std::sync::Arc;

use glam::{Mat3, Vec3};
use shadepad_sketch::model::{Feed, Light, Scope};
use shadepad_sketch::plan::{Control, LinkedPass, Plan};
use shaderc_core::inspect::Aim;

use super::input::FrameInput;
use super::media_inputs::FrameMedia;
use crate::render::{FrameValues, PassRun, Passes, Region};

pub(super) struct Feeds<'a> {
    pub input: &'a FrameInput,
    pub media: &'a FrameMedia,
    pub plan: &'a Plan,
}

impl Feeds<'_> {
    fn value_of(&self, name: &str) -> Option<&[f64]> {
        self.plan.control(name).map(|control| self.input.controls.played(control).unwrap_or(&control.default))
    }

    fn position_of(&self, light: &Light) -> Vec3 {
        match self.value_of(&light.control) {
            Some(&[x, y, z, ..]) => [x, y, z].map(|number| number as f32).into(),
            _ => light.default,
        }
    }
}

impl Scope for Feeds<'_> {
    fn screen(&self) -> [u32; 2] {
        self.input.screen
    }

    fn control(&self, name: &str) -> f64 {
        self.value_of(name).and_then(|numbers| numbers.first().copied()).unwrap_or(0.0)
    }
}

/// Targets are as large as a tile, but a shader gets the size of the whole image.
struct WholeImage<'a>(&'a Feeds<'a>);

impl Scope for WholeImage<'_> {
    fn screen(&self) -> [u32; 2] {
        self.0.input.image_size()
    }

    fn control(&self, name: &str) -> f64 {
        self.0.control(name)
    }
}

impl FrameValues for Feeds<'_> {
    fn tweaked(&self, control: &Control) -> Option<&[f64]> {
        self.input.controls.played(control)
    }

    fn feed(&self, feed: &Feed, run: &PassRun, values: &mut Vec<f64>) {
        let FrameInput { clock, date, pointer, controls, pixel_density, .. } = self.input;
        let (timeline, levels) = (&controls.timeline, self.media.levels);
        let screen = self.input.image_size();
        let fraction = || pointer.hover.map(|hover| [0, 1].map(|axis| hover[axis] / f64::from(screen[axis])));
        let camera = || controls.played_camera(self.plan);
        // A tile has the proportions of the whole image.
        let [width, height] = if run.size[..2] == self.input.screen { screen } else { [run.size[0], run.size[1]] };
        let aspect = width as f32 / height as f32;
        let projection = || camera().projection(aspect);
        let overlap = |pass| timeline.overlap(self.plan, pass, clock.time).unwrap_or_default();
        match feed {
            Feed::Time => values.push(clock.time),
            Feed::Delta => values.push(clock.delta),
            Feed::DeltaAfterFirst => values.push(if clock.frame == 0 { 0.0 } else { clock.delta }),
            Feed::Frame => values.push(clock.frame.into()),
            Feed::FrameCount => values.push(f64::from(clock.frame) + 1.0),
            Feed::FrameRate => values.push(clock.rate),
            Feed::Beat => values.push(timeline.tempo.beat(clock.time)),
            Feed::Tempo => values.push(timeline.tempo.bpm),
            Feed::Level => values.push(levels.all.into()),
            Feed::Bands => append(values, levels.bands),
            Feed::Date => values.extend(date.components(0)),
            Feed::CalendarDate => values.extend(date.components(1)),
            Feed::Resolution => append(values, run.size),
            Feed::TexelSize => append(values, run.size.map(|side| f64::from(side).recip())),
            Feed::ScreenResolution => append(values, screen),
            Feed::PixelDensity => values.push(*pixel_density),
            Feed::Pointer => values.extend(pointer.hover.unwrap_or_default()),
            Feed::PointerShare => values.extend(fraction().unwrap_or_default()),
            Feed::PointerShareCentred => values.extend(fraction().unwrap_or([0.5; 2])),
            Feed::Drag => values.extend(pointer.drag()),
            Feed::Buttons => append(values, pointer.held()),
            Feed::Iteration => values.push(run.iteration.into()),
            Feed::Layer => values.push(run.layer.into()),
            Feed::Eye => append(values, camera().eye),
            Feed::CameraTarget => append(values, camera().target),
            Feed::CameraDistance => values.push(camera().distance().into()),
            Feed::ViewSize => append(values, [aspect, 1.0].map(|share| share * camera().view_height())),
            Feed::NearClip => values.push(camera().near_clip().into()),
            Feed::FarClip => values.push(camera().far_clip().into()),
            Feed::CameraRays => append(values, camera().rays().to_cols_array()),
            Feed::Model => append(values, run.model.to_cols_array()),
            Feed::View => append(values, camera().view().to_cols_array()),
            Feed::Projection => append(values, projection().to_cols_array()),
            Feed::InverseView => append(values, camera().view().inverse().to_cols_array()),
            Feed::InverseProjection => append(values, projection().inverse().to_cols_array()),
            Feed::ModelView => append(values, (camera().view() * run.model).to_cols_array()),
            Feed::ModelViewProjection => append(values, (projection() * camera().view() * run.model).to_cols_array()),
            // The model matrix neither rotates nor shears, so the view's rotation is all that normals need.
            Feed::NormalMatrix => append(values, Mat3::from_mat4(camera().view()).to_cols_array()),
            Feed::Light(light, matrix) => {
                append(values, light.matrix(*matrix, self.position_of(light), run.model).to_cols_array())
            }
            Feed::Harmonics(_) => append(values, run.harmonics.iter().copied()),
            Feed::Overlap(pass) => values.push(overlap(pass).progress),
            Feed::IsLeaving(pass) => values.push(overlap(pass).is_leaving.into()),
            Feed::TextureSize(sampler) => append(values, (run.texture_size)(sampler)),
            Feed::IsBound(sampler) => values.push(((run.texture_size)(sampler)[0] > 0).into()),
            Feed::Media(sampler, value) => {
                let source = (run.stream_source)(sampler);
                values.push(source.map_or(0.0, |source| source.value(*value, clock.media_time())));
            }
            Feed::Formulas(formulas) => values.extend(formulas.iter().map(|formula| formula.value(&WholeImage(self)))),
            Feed::List(feeds) => {
                for feed in feeds {
                    self.feed(feed, run, values);
                }
            }
        }
    }

    fn runs(&self, pass: &str) -> bool {
        let (timeline, time) = (&self.input.controls.timeline, self.input.clock.time);
        self.input.passes.include(self.plan, pass)
            && timeline.runs(pass, time)
            && !timeline.is_idle_transition(self.plan, pass, time)
    }

    fn passes(&self) -> Passes {
        self.input.passes
    }

    fn cross_fade(&self, pass: &LinkedPass) -> Option<f64> {
        self.input.controls.timeline.cross_fade(self.plan, pass, self.input.clock.time)
    }

    fn aim(&self) -> Aim {
        self.input.aim
    }

    fn region(&self) -> Option<Region> {
        self.input.region
    }

    fn keyboard(&self) -> &[u8] {
        self.input.keyboard.texels()
    }

    fn stream_texels(&self, index: usize) -> Option<&Arc<[u8]>> {
        self.media.texels.get(index)?.as_ref()
    }
}

fn append(values: &mut Vec<f64>, more: impl IntoIterator<Item = impl Into<f64>>) {
    values.extend(more.into_iter().map(Into::into));
}

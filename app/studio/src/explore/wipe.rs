//! Keeps the other side of a wipe up to date, where that takes a build.

use shadepad_engine::Engine;
use shadepad_engine::playback::Compared;
use shadepad_sketch::files::Texts;
use shadepad_sketch::model::ConstantValues;

use super::worker::Job;

/// What the other side has been built with, or is about to be.
#[derive(Default)]
pub(super) struct Wipe {
    /// For a preset or a variation, the code.
    texts: Texts,
    /// For an earlier build, its number and the values of its constants.
    constants: Option<(u32, ConstantValues)>,
}

impl Wipe {
    /// Call this when a comparison with other values is asked for.
    pub(super) fn note_code(&mut self, engine: &Engine) {
        self.texts.clone_from(&engine.sketch.texts);
    }

    /// The job that gives other values the current code, or an earlier build the current constants, if one is due.
    pub(super) fn next_job(&mut self, engine: &Engine) -> Option<Job> {
        let (history, known) = (&engine.playback.history, self.constants.take());
        if let Compared::Values { name, values } = &history.comparison.as_ref()?.with {
            let is_outdated = self.texts != engine.sketch.texts;
            return is_outdated.then(|| {
                self.note_code(engine);
                Job::RebuildValues(name.clone(), values.clone())
            });
        }
        let (version, plan) = history.compared_build()?;
        let known = known.filter(|(number, _)| *number == version.number);
        let (_, values) =
            self.constants.insert(known.unwrap_or_else(|| (version.number, plan.constant_values.clone())));
        let mut controls = engine.controls().clone();
        controls.values = history.compared_values(&controls.values)?;
        controls
            .update_constants(plan, values)
            .then(|| Job::RebuildVersion(version.number, version.texts.clone(), values.clone()))
    }
}

//! What the user chooses for the sketch, and the builds that this calls for.

use std::path::{Path, PathBuf};

use shadepad_engine::build::Build;
use shadepad_engine::playback::Playback;
use shadepad_sketch::error::{Error, Result, print_diagnostics};
use shadepad_sketch::files;
use shadepad_sketch::model::{Geometry, Mesh, Wiring};
use shaderc_core::Severity;

use super::Session;
use crate::command::{Sampler, Tweak};

impl Session {
    /// Follows the values file.
    pub(crate) fn refresh_tweaks(&mut self, playback: &mut Playback) {
        self.tweaks.refresh(&mut playback.player.input.controls.values);
        self.follow_choices();
    }

    /// Builds again if other pictures, other wiring or another soundtrack have been chosen.
    fn follow_choices(&mut self) {
        if self.tweaks.values_file.live.inform(&mut self.sketch.request) {
            self.sketch.rebuild();
        }
    }

    pub(crate) fn tweak(&mut self, tweak: Tweak, playback: &mut Playback) -> Result<()> {
        let Some(plan) = &self.sketch.plan else { return Ok(()) };
        // These would otherwise leave a keyed control in hand, with a value that nobody has chosen for it.
        if matches!(tweak, Tweak::Undo | Tweak::Redo | Tweak::ResetAll) {
            playback.player.input.controls.overridden.clear();
        }
        self.tweaks.execute(tweak, plan, &mut playback.player.input.controls.values)
    }

    /// Makes the changes so far one step, and saves them.
    pub(crate) fn settle(&mut self, playback: &Playback) -> Result<()> {
        let refusal =
            self.sketch.plan.as_ref().and_then(|_| self.tweaks.settle(&playback.player.input.controls.values));
        self.follow_choices();
        refusal.map_or(Ok(()), Err)
    }

    pub(crate) fn toggle_transparent(&mut self) {
        self.tweaks.values_file.live.is_transparent ^= true;
        self.tweaks.is_touched = true;
        self.follow_choices();
    }

    /// Takes back the changes that could not be saved.
    pub(crate) fn discard_unsaved(&mut self, playback: &mut Playback) {
        self.tweaks.discard_unsaved(&mut playback.player.input.controls.values);
        self.follow_choices();
    }

    /// It takes the place of one from the command line too.
    pub(crate) fn use_soundtrack(&mut self, file: Option<&Path>) {
        self.tweaks.edit_timeline(|timeline| timeline.soundtrack = file.map(files::absolute));
        if self.sketch.request.overrides.soundtrack.take().is_some() {
            self.sketch.rebuild();
        }
    }

    /// With `None`, it goes back to what the sketch says.
    pub(crate) fn bind_image(&mut self, sampler: &Sampler, file: Option<PathBuf>) {
        if file.is_none() {
            sampler.keys().for_each(|key| _ = self.tweaks.values_file.live.wiring.remove(&key));
        }
        self.choose_image(sampler, file);
    }

    pub(crate) fn wire(&mut self, sampler: &Sampler, wiring: &Wiring) {
        for key in sampler.keys() {
            let chosen = self.tweaks.values_file.live.wiring.entry(key).or_default();
            *chosen = wiring.after(chosen);
        }
        self.tweaks.is_touched = true;
        if wiring.has_source() { self.choose_image(sampler, None) } else { self.follow_choices() }
    }

    fn choose_image(&mut self, sampler: &Sampler, file: Option<PathBuf>) {
        let Some(plan) = &self.sketch.plan else { return };
        self.tweaks.choose_image(plan, sampler, file.as_deref());
        self.sketch.request.overrides.textures.retain(|choice| !sampler.is_chosen_by(choice));
        self.tweaks.values_file.live.inform(&mut self.sketch.request);
        self.sketch.rebuild();
    }

    /// The mesh joins the shader as on the command line, in place of any other. Its build decides whether it stays.
    pub(crate) fn try_mesh(&mut self, mesh: PathBuf) {
        self.former_companions.get_or_insert_with(|| self.sketch.request.source.companions.clone());
        self.sketch.request.source.companions.retain(|path| !files::is_mesh(path));
        self.sketch.request.source.companions.push(mesh);
        self.sketch.rebuild();
    }

    /// Takes out again a mesh that is being tried, if its build is not to be played.
    pub(crate) fn judge_mesh(&mut self, build: &Build) -> Result<()> {
        let Some((companions, cause)) = self.former_companions.take().zip(mesh_refusal(build)) else { return Ok(()) };
        let error = Error::new(format!("the mesh is left out: {cause}"));
        print_diagnostics(&[error.clone().into_warning()]);
        self.sketch.request.source.companions = companions;
        self.sketch.rebuild();
        Err(error)
    }

    /// A value that equals its default would otherwise hide every later edit of that default.
    pub(super) fn drop_written_values(&mut self, playback: &mut Playback) -> Result<()> {
        let Some(plan) = self.sketch.plan.as_ref().filter(|_| self.expects_defaults && !self.sketch.is_out_of_date)
        else {
            return Ok(());
        };
        let values = &mut playback.player.input.controls.values;
        values.adopt(plan, &values.clone());
        (self.expects_defaults, self.tweaks.is_touched) = (false, true);
        self.settle(playback)
    }

    pub(crate) fn use_media(&mut self, folder: PathBuf) {
        self.sketch.request.source.media = vec![folder];
        self.sketch.rebuild();
    }
}

/// Why a build with a new mesh is not to be played.
fn mesh_refusal(build: &Build) -> Option<&str> {
    let error = build.diagnostics.iter().find(|problem| problem.severity == Severity::Error);
    let mut draws = build.graph.iter().flat_map(|graph| &graph.plan.steps).filter_map(|step| step.pass.draw());
    let is_drawn = draws.any(|draw| matches!(draw.geometry, Geometry::Mesh(Mesh::File(_))));
    error.map(|error| error.message.as_str()).or((!is_drawn).then_some("this kind of shader takes none"))
}

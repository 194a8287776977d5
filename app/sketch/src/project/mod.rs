//! The one owner of all that the user can change outside the source text: values, presets, the timeline, textures,
//! wiring and MIDI bindings.
//!
//! Panels, controllers and the keyframe recorder send [`Edit`]s to [`Project::apply`]. Undo and saving follow from
//! those edits, and whoever draws the sketch watches [`Project::revision`].
//!
//! The project is stored in the values file beside the sketch. A text editor or a second window may change that file
//! too, so neither side ever replaces the other's state. Only differences travel: from the project into the file as it
//! is now, and from the file into the project.

pub(crate) mod cue_curves;
mod cue_keyframes;
mod data;
mod document;
mod edit;
mod entries;
mod history;
mod location;
mod preset;
mod renaming;
mod sampler;
mod schema;
mod shape;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use shaderc_core::{Diagnostic, Source};

pub use self::data::ProjectData;
pub use self::document::{text_for_copy, text_for_new_file};
pub use self::edit::Edit;
pub use self::history::EditSource;
use self::history::History;
pub use self::location::{Home, values_path};
pub use self::preset::{Look, Preset};
pub use self::renaming::Renaming;
pub use self::sampler::Sampler;
pub use self::schema::read;
pub use self::shape::Shape;
use crate::diff::OnConflict;
use crate::error::{Error, Result};
use crate::files::{self, Files, built_in};
use crate::plan::Plan;
use crate::timeline::Modulation;
use crate::values::Values;

/// What controllers change is saved no more often than this.
const CONTROLLER_SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// Changes that could not be saved, as a draft keeps them: the text of a values file before and after.
#[derive(Clone, Debug, Hash, Deserialize, Serialize)]
pub struct UnsavedValues {
    base: String,
    text: String,
}

/// The edits that wait for [`Project::commit`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Uncommitted {
    Nothing,
    /// They are due as soon as the user lets go of the control.
    UserEdits,
    ControllerEdits {
        due: Instant,
    },
}

pub struct Project {
    /// Of the values file.
    path: PathBuf,
    /// Gives edits the names, types and defaults of the controls. `None` until the sketch has compiled.
    plan: Option<Arc<Plan>>,
    data: ProjectData,
    /// `data` without the changes that are still to be saved. Unlike the file, it has the command line's values.
    base: ProjectData,
    /// What the file is known to hold. `None` until it could be read.
    on_disk: Option<ProjectData>,
    /// The states before and after each edit that is left out of the file until the source text has been saved.
    provisional: Vec<[ProjectData; 2]>,
    history: History,
    revision: u64,
    uncommitted: Uncommitted,
    read_error: Option<Diagnostic>,
    save_error: Option<Error>,
    /// The changes that the last attempt left unsaved, or that a draft has brought back.
    unsaved: Option<UnsavedValues>,
    is_recovered: bool,
}

impl Project {
    /// Reads the values file at `path`. If that is missing or damaged, the project begins empty.
    pub fn open(path: PathBuf) -> Self {
        let mut project = Self {
            path,
            plan: None,
            data: ProjectData::default(),
            base: ProjectData::default(),
            on_disk: None,
            provisional: Vec::new(),
            history: History::default(),
            revision: 0,
            uncommitted: Uncommitted::Nothing,
            read_error: None,
            save_error: None,
            unsaved: None,
            is_recovered: false,
        };
        project.reload();
        project
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The project as it is now, with all edits, saved or not.
    pub fn data(&self) -> &ProjectData {
        &self.data
    }

    /// Rises whenever [`Self::data`] changes, whatever the cause.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Edits that name controls or samplers refer to this plan from now on.
    pub fn set_plan(&mut self, plan: Arc<Plan>) {
        self.plan = Some(plan);
    }

    /// Makes an edit of the user's. Edits that a drag repeats are one undo step until [`Self::commit`].
    pub fn apply(&mut self, edit: Edit) -> Result<()> {
        self.apply_from(edit, EditSource::User)
    }

    pub fn apply_from(&mut self, edit: Edit, source: EditSource) -> Result<()> {
        if !edit.is_continuous() {
            self.history.end_step();
        }
        let mut data = self.data.clone();
        edit.apply_to(&mut data, self.plan.as_deref())?;
        if data == self.data {
            return Ok(());
        }
        if matches!(source, EditSource::User | EditSource::Controller) {
            self.history.record(self.data.clone(), data.clone(), source);
        }
        self.set_data(data);
        if matches!(source, EditSource::User | EditSource::Viewport) {
            self.uncommitted = Uncommitted::UserEdits;
        } else if self.uncommitted == Uncommitted::Nothing {
            self.uncommitted = Uncommitted::ControllerEdits { due: Instant::now() + CONTROLLER_SAVE_INTERVAL };
        }
        Ok(())
    }

    /// Makes an edit that follows from the source text. The file keeps what it has until [`Self::confirm_provisional`],
    /// since that text may yet be discarded.
    pub fn apply_provisionally(&mut self, edit: Edit, source: EditSource) -> Result<()> {
        let before = self.data.clone();
        self.apply_from(edit, source)?;
        if self.data != before {
            self.base.merge(&before, &self.data, OnConflict::Keep);
            self.provisional.push([before, self.data.clone()]);
        }
        Ok(())
    }

    pub fn has_provisional(&self) -> bool {
        !self.provisional.is_empty()
    }

    /// Has the next commit save the provisional edits. Call this when the source text is saved.
    pub fn confirm_provisional(&mut self) {
        for [before, after] in self.provisional.drain(..).rev() {
            self.base.merge(&after, &before, OnConflict::Keep);
            self.uncommitted = Uncommitted::UserEdits;
        }
    }

    /// The only place where the data changes.
    fn set_data(&mut self, data: ProjectData) {
        self.revision += u64::from(data != self.data);
        self.data = data;
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// What Undo, or else Redo, would change, such as a control's name or `keyframes`.
    pub fn describe_next(&self, is_undo: bool) -> Option<String> {
        self.history.describe_next(is_undo)
    }

    /// Identifies the step that would be undone next, so that a caller can put its own steps in order among these. It
    /// is 0 if there is none.
    pub fn last_step(&self) -> u64 {
        self.history.last_step()
    }

    /// Like [`Self::last_step`], for the steps that the user has made in the window.
    pub fn last_user_step(&self) -> u64 {
        self.history.last_user_step()
    }

    /// How many undo steps there have been. Undo and Redo do not change this.
    pub fn steps_made(&self) -> u64 {
        self.history.ended_steps()
    }

    pub fn undo(&mut self) {
        self.move_in_history(History::undo);
    }

    pub fn redo(&mut self) {
        self.move_in_history(History::redo);
    }

    fn move_in_history(&mut self, undo_or_redo: fn(&mut History, &mut ProjectData)) {
        // What others have changed is to be kept, even if no watcher has reported it yet.
        self.reload();
        let mut data = self.data.clone();
        undo_or_redo(&mut self.history, &mut data);
        if data != self.data {
            self.set_data(data);
            self.uncommitted = Uncommitted::UserEdits;
        }
    }

    /// Takes values that are not to be saved unless they change, such as those from the command line. Unsaved changes
    /// from a draft take precedence.
    pub fn set_start_values(&mut self, values: Values, modulation: Modulation) {
        let mut data = ProjectData { values, ..self.base.clone() };
        data.timeline.modulation = modulation;
        data.merge(&self.base, &self.data, OnConflict::Overwrite);
        self.base.merge(&self.data, &data, OnConflict::Overwrite);
        self.set_data(data);
    }

    /// Merges in what others have changed in the values file. That is no undo step.
    pub fn reload(&mut self) {
        // A file that has gone with its folder has not been emptied.
        if !built_in::contains(&self.path) && files::require_folder(&self.path).is_err() {
            self.read_error = None;
            return;
        }
        let fresh = match schema::read(&self.path, &mut Files::default()) {
            Ok(fresh) => fresh,
            Err(error) => {
                self.read_error = Some(error.into());
                return;
            }
        };
        let is_first_read = self.on_disk.is_none();
        let known = self.on_disk.take().unwrap_or_default();
        let mut data = self.data.clone();
        data.merge(&known, &fresh, OnConflict::Overwrite);
        if is_first_read {
            // Edits that were made while the file could not be read are newer than all that it holds.
            data.merge(&self.base, &self.data, OnConflict::Overwrite);
        }
        self.set_data(data);
        self.base.merge(&known, &fresh, OnConflict::Overwrite);
        self.on_disk = Some(fresh);
        // Edits that the damage held back can now be saved.
        if self.read_error.take().is_some() && !self.is_recovered {
            self.uncommitted = Uncommitted::UserEdits;
        }
    }

    /// Why the values file cannot be read. A damaged file is never written.
    pub fn read_error(&self) -> Option<&Diagnostic> {
        self.read_error.as_ref()
    }

    pub fn uncommitted(&self) -> Uncommitted {
        self.uncommitted
    }

    /// Ends the undo step and saves it, with any that could not be saved before. A failure is returned once, and not
    /// again for every further edit.
    pub fn commit(&mut self) -> Result<()> {
        if self.uncommitted == Uncommitted::Nothing && self.save_error.is_none() {
            return Ok(());
        }
        let earlier = self.save_error.take();
        match self.save() {
            Err(error) if earlier.is_some_and(|earlier| earlier.message() == error.message()) => Ok(()),
            result => result,
        }
    }

    /// Ends the undo step and writes all unsaved changes, including those from a draft.
    pub fn save(&mut self) -> Result<()> {
        self.history.end_step();
        self.uncommitted = Uncommitted::Nothing;
        let result = self.write().map_err(|error| Error::new(format!("changes are not saved: {}", error.message())));
        self.save_error = result.clone().err();
        self.unsaved = self.unsaved_changes();
        self.is_recovered &= self.unsaved.is_some();
        result
    }

    fn write(&mut self) -> Result<()> {
        // Looking around a built-in sketch is no work that the user should be asked to save.
        if built_in::contains(&self.path)
            && let Some(plan) = &self.plan
        {
            self.base.shape = self.data.shape;
            for control in plan.camera_controls().into_iter().flatten() {
                self.base.values.copy_control_from(control, &self.data.values);
            }
        }
        if self.data != self.base {
            document::update(&self.path, &self.base, &self.data)?;
            self.on_disk.get_or_insert_default().merge(&self.base, &self.data, OnConflict::Overwrite);
            self.base = self.data.clone();
        }
        Ok(())
    }

    fn unsaved_changes(&self) -> Option<UnsavedValues> {
        if self.data == self.base {
            return None;
        }
        Some(UnsavedValues {
            base: text_for_new_file(&self.base, &self.path).ok()?,
            text: text_for_new_file(&self.data, &self.path).ok()?,
        })
    }

    /// The changes that could not be saved, for a draft to keep.
    pub fn unsaved(&self) -> Option<&UnsavedValues> {
        self.unsaved.as_ref()
    }

    /// Whether closing the project would lose changes that it has tried to save.
    pub fn has_unsaved(&self) -> bool {
        self.unsaved.is_some() || self.save_error.is_some()
    }

    /// Makes the changes of a draft again, over whatever the file holds now. They are not saved unasked.
    pub fn recover(&mut self, UnsavedValues { base, text }: UnsavedValues) -> Result<()> {
        let parse = |text| schema::parse(&Source::new("the draft", text), &self.path);
        let mut data = self.data.clone();
        data.merge(&parse(base)?, &parse(text)?, OnConflict::Overwrite);
        self.set_data(data);
        self.unsaved = self.unsaved_changes();
        self.is_recovered = self.unsaved.is_some();
        Ok(())
    }

    /// Whether there are changes from a draft that the user has neither kept nor discarded.
    pub fn is_recovered(&self) -> bool {
        self.is_recovered
    }

    /// The changes from a draft are saved with the next commit.
    pub fn keep_recovered(&mut self) {
        self.is_recovered = false;
        self.uncommitted = Uncommitted::UserEdits;
    }

    /// Takes back all changes that are not saved.
    pub fn discard_unsaved(&mut self) {
        self.confirm_provisional();
        self.set_data(self.base.clone());
        self.save_error = None;
        self.unsaved = None;
        self.is_recovered = false;
    }

    /// Goes on with the same values file at another `path`, after its folder has moved. `new_path` says where each
    /// file that the project names is now.
    pub fn move_to(&mut self, path: PathBuf, new_path: impl Fn(&Path) -> PathBuf) {
        self.path = path;
        let mut data = self.data.clone();
        let snapshots = [&mut data, &mut self.base].into_iter().chain(&mut self.on_disk);
        let snapshots = snapshots.chain(self.provisional.iter_mut().flatten());
        for path in snapshots.chain(self.history.snapshots_mut()).flat_map(ProjectData::paths_mut) {
            *path = new_path(path);
        }
        self.set_data(data);
    }
}

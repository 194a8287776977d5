//! What the user has done that is no part of the project, and would end with the sketch unless it is made one.

use shadepad_engine::Engine;
use shadepad_sketch::error::Result;
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::Selection;

use crate::timeline::keyframes_at;

/// How many overridden controls are named.
const MOST_NAMES: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TransientWork {
    /// A simulation's strokes.
    Gestures,
    /// These controls override their keyframes.
    Overrides(Vec<String>),
    /// Values that cues hide. A preset of this name would hold them.
    Look(String),
}

impl TransientWork {
    pub(super) fn of(engine: &Engine) -> Vec<Self> {
        let overridden =
            Vec::from_iter(engine.shown_look().overridden_keyframes().map(|(control, _)| control.name.clone()));
        let gestures = engine.playback.has_unsaved_painting().then_some(Self::Gestures);
        let overrides = (!overridden.is_empty()).then_some(Self::Overrides(overridden));
        let look = engine
            .shown_look()
            .will_be_hidden_by_cues()
            .then(|| Self::Look(engine.project.data().free_preset_name("Kept")));
        // Keeping gestures ends all overrides, so it comes last.
        [look, overrides, gestures].into_iter().flatten().collect()
    }

    /// What there is, and how it can be kept.
    pub(super) fn describe(&self) -> [String; 2] {
        match self {
            Self::Gestures => {
                ["The simulation holds gestures that are not saved.".into(), "Save them as a take".into()]
            }
            Self::Overrides(names) => {
                let more = if names.len() > MOST_NAMES { " and others" } else { "" };
                let names = names[..names.len().min(MOST_NAMES)].join(", ");
                [
                    format!("Your values override the keyframes of {names}{more}."),
                    "Add them as keyframes where I set them".into(),
                ]
            }
            Self::Look(name) => {
                ["You have changed a look that the cues will replace.".into(), format!("Save it as the preset {name}")]
            }
        }
    }

    /// Whether keeping it changes what has been arranged on the timeline.
    pub(super) fn changes_curves(&self) -> bool {
        matches!(self, Self::Overrides(_))
    }

    pub(super) fn keep(&self, engine: &mut Engine) -> Result<()> {
        match self {
            Self::Gestures => engine.keep_logged_input(),
            Self::Look(name) => engine.apply(Edit::SavePreset(name.clone())),
            Self::Overrides(_) => {
                let (timeline, mut add) = (&engine.project.data().timeline, Selection::default());
                for (control, beat) in engine.shown_look().overridden_keyframes() {
                    add.add_all(&keyframes_at(beat, control, engine.controls(), timeline));
                }
                engine.apply(Edit::Keyframes { remove: Selection::default(), add })
            }
        }
    }
}

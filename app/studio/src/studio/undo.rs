//! Decides which of the window's histories Undo and Redo apply to.

use shadepad_sketch::error::Result;

use crate::command::viewport::Action;
use crate::session::Session;
use crate::viewport::Viewport;

#[derive(Clone, Copy)]
pub(super) enum History {
    /// What was typed counts if the user has worked in the editor last. Other edits of the text take their turn.
    Text,
    /// A change of a simulation's resolution, which has no Redo.
    Resize,
    Passes,
    Project,
}

impl History {
    /// The first that has something to undo, or to redo.
    pub(super) fn next(is_undo: bool, session: &Session, viewport: &Viewport) -> Option<Self> {
        let Session { engine, editor, structure, .. } = session;
        if editor.is_typing_next(is_undo) {
            Some(Self::Text)
        } else if is_undo && viewport.is_resize_next_to_undo(engine) {
            Some(Self::Resize)
        } else if editor.is_batch_next(is_undo, session.undo_position()) {
            Some(Self::Text)
        } else if structure.is_next(is_undo, engine, editor) {
            Some(Self::Passes)
        } else {
            (if is_undo { engine.project.can_undo() } else { engine.project.can_redo() }).then_some(Self::Project)
        }
    }
}

/// What Undo, or else Redo, would change, to follow its name in the menu.
pub(super) fn describe_next(is_undo: bool, session: &Session, viewport: &Viewport) -> Option<String> {
    match History::next(is_undo, session, viewport)? {
        History::Text => Some("the source text".into()),
        History::Resize => Some("the size".into()),
        History::Passes => Some("passes and includes".into()),
        History::Project => session.engine.project.describe_next(is_undo),
    }
}

pub(super) fn undo_or_redo(is_undo: bool, session: &mut Session, viewport: &mut Viewport) -> Result<()> {
    let history = History::next(is_undo, session, viewport);
    let Session { engine, editor, structure, .. } = session;
    match history {
        Some(History::Text) => editor.undo_or_redo(is_undo),
        Some(History::Resize) => viewport.execute(Action::UndoResize, engine),
        Some(History::Passes) => structure.undo_or_redo(is_undo, engine, editor)?,
        Some(History::Project) if is_undo => engine.undo(),
        Some(History::Project) => engine.redo(),
        None => {}
    }
    Ok(())
}

//! Makes the window's histories act as one, in the order in which their steps were made.

use shadepad_sketch::error::Result;

use crate::command::History;
use crate::command::viewport::Action;
use crate::edit::UndoPosition;
use crate::session::Session;
use crate::viewport::Viewport;

pub(super) fn position(session: &Session, viewport: &Viewport) -> UndoPosition {
    UndoPosition {
        project_step: session.engine.project.last_user_step(),
        pass_steps: session.structure.step_count(),
        resizes: viewport.resize_count(),
        project_steps_made: session.engine.project.steps_made(),
    }
}

/// The history whose step is next to undo, or else to redo. A step of the text, the size or the passes is next only
/// while the histories that are asked after it are where they were when it was made.
pub(super) fn next(is_undo: bool, session: &Session, viewport: &Viewport) -> Option<History> {
    let Session { engine, editor, structure, .. } = session;
    if let Some(document) = editor.next_document(is_undo, position(session, viewport)) {
        Some(History::Text(document))
    } else if viewport.is_resize_next(is_undo, engine) {
        Some(History::Resize)
    } else if structure.is_next(is_undo, engine, editor) {
        Some(History::Passes)
    } else {
        (if is_undo { engine.project.can_undo() } else { engine.project.can_redo() }).then_some(History::Project)
    }
}

/// What Undo, or else Redo, would change, to follow its name in the menu.
pub(super) fn describe_next(is_undo: bool, session: &Session, viewport: &Viewport) -> Option<String> {
    match next(is_undo, session, viewport)? {
        History::Text(document) => Some(session.editor.workspace.documents[document].title()),
        History::Resize => Some("the size".into()),
        History::Passes => Some("passes and includes".into()),
        History::Project => session.engine.project.describe_next(is_undo),
    }
}

pub(super) fn undo_or_redo(is_undo: bool, session: &mut Session, viewport: &mut Viewport) -> Result<()> {
    let history = next(is_undo, session, viewport);
    let Session { engine, editor, structure, .. } = session;
    match history {
        Some(History::Text(document)) => editor.undo_or_redo(document, is_undo),
        Some(History::Resize) if is_undo => viewport.execute(Action::UndoResize, engine)?,
        Some(History::Resize) => viewport.execute(Action::RedoResize, engine)?,
        Some(History::Passes) => structure.undo_or_redo(is_undo, engine, editor)?,
        Some(History::Project) if is_undo => engine.undo(),
        Some(History::Project) => engine.redo(),
        None => {}
    }
    Ok(())
}

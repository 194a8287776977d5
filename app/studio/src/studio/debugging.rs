//! Connects the debugger to the editor and to builds.

use crate::command::{Command, debug, editor};
use crate::debug::Debugger;
use crate::memory::Memory;
use crate::session::Session;
use crate::viewport::Viewport;

pub(super) fn execute(action: debug::Action, debugger: &mut Debugger, memory: &mut Memory, session: &mut Session) {
    if debugger.execute(action) {
        memory.now.inspector.show_debugger();
    }
    if !debugger.shows_value() {
        session.editor.unpick();
    }
}

/// Call this before each frame. Edited text and the debug views that point into it must go to the same build.
pub(super) fn update_request(
    debugger: &mut Debugger,
    viewport: &mut Viewport,
    memory: &mut Memory,
    session: &mut Session,
) {
    let Session { editor, engine, .. } = session;
    let unsaved = editor.update();
    let picked = editor.picked().map(|pick| (pick.file.clone(), pick.bytes.clone()));
    if debugger.toggle_value_view(picked, viewport, &engine.playback.player) {
        memory.now.inspector.prefer_debugger();
    }
    debugger.sync_with_editor(editor.visible_source(), viewport, &engine.playback.player);
    debugger.has_errors = engine.sketch.is_out_of_date;
    debugger.prepare(viewport, &mut engine.playback);
    session.update_request(unsaved, debugger.debug_views(viewport));
}

/// Call this after each frame, to show a new trace in the editor. Returns whether there is anything new to show.
pub(super) fn show_results(debugger: &mut Debugger, session: &mut Session, commands: &mut Vec<Command>) -> bool {
    let Session { editor, engine, .. } = session;
    let has_results = debugger.collect(&mut engine.playback);
    commands.extend(debugger.take_origin_line());
    let Some(probe) = debugger.take_probe_update() else { return has_results };
    editor.show_trace(probe.traced);
    if let Some(location) = probe.entrance
        && !editor.shows_trace()
    {
        editor.layout.open = true;
        if engine.sketch.plan.as_ref().is_some_and(|plan| plan.passes().len() > 1) {
            commands.push(Command::Editor(editor::Action::Show(location)));
        }
    }
    true
}

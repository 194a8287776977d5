//! The one list of commands with their labels and shortcuts, which the menus, the keyboard and the palette all use.

use std::sync::LazyLock;

use egui::{Context, Key, KeyboardShortcut, Modifiers};
use shadepad_engine::render::Channel;
use shadepad_sketch::authoring::{NewPass, PassTemplate, Template};
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::Easing;

use super::kinds::Command;
use super::{browser, debug, devices, editor, explore, live, passes, play, remote, timeline, viewport};
use crate::edit::{Keystroke, LiteralKind, Motion};

pub(crate) const CTRL: Modifiers = Modifiers::COMMAND;
pub(crate) const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
const ALT: Modifiers = Modifiers::ALT;
const ALT_SHIFT: Modifiers = Modifiers::ALT.plus(Modifiers::SHIFT);
const NONE: Modifiers = Modifiers::NONE;
const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

/// Ctrl on macOS too, where Cmd with Space or Tab is the system's.
const CONTROL: Modifiers = Modifiers::CTRL;

pub(crate) const MENUS: [&str; 9] = ["File", "Edit", "Code", "View", "Play", "Demo", "Live", "Inputs", "Debug"];

pub(crate) const ADD_PASS_MENU: &str = "Edit/Add pass";

/// A command with its label and its shortcut.
pub(crate) struct Entry {
    pub command: Command,
    pub label: String,
    /// The menu's title, and that of a submenu after a slash: `View/Size`.
    pub menu: &'static str,
    /// A separator is drawn above the entry.
    pub begins_group: bool,
    pub(super) shortcut: Option<KeyboardShortcut>,
    /// A shortcut that works only in the editor or the timeline. The menu shows it, and that panel handles it.
    local_shortcut: Option<KeyboardShortcut>,
    /// Holding the shortcut repeats the command.
    pub(super) repeats: bool,
}

impl Entry {
    fn new(menu: &'static str, label: impl Into<String>, command: Command) -> Self {
        Self {
            command,
            label: label.into(),
            menu,
            begins_group: false,
            shortcut: None,
            local_shortcut: None,
            repeats: false,
        }
    }

    fn key(self, modifiers: Modifiers, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    fn local_key(self, modifiers: Modifiers, key: Key) -> Self {
        Self { local_shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    fn begin_group(self) -> Self {
        Self { begins_group: true, ..self }
    }

    pub(crate) fn shortcut_text(&self, context: &Context) -> Option<String> {
        let text = context.format_shortcut(&self.shortcut.or(self.local_shortcut)?);
        // At other times, these two keys save a still.
        let remark =
            if matches!(self.command, Command::Save | Command::ChooseCopyPath) { " while editing" } else { "" };
        Some(text.replace("Slash", "/").replace("OpenBracket", "[").replace("CloseBracket", "]") + remark)
    }
}

impl Command {
    pub(crate) fn entry(&self) -> Option<&'static Entry> {
        ENTRIES.iter().find(|entry| entry.command == *self)
    }
}

/// In the order of the menus.
pub(crate) static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let edit = [
        Entry::new("Edit", "Undo", Command::Undo).key(CTRL, Key::Z),
        Entry::new("Edit", "Redo", Command::Redo).key(CTRL_SHIFT, Key::Z),
        Entry::new("Edit", "Reset all", Command::Edit(Edit::ResetAllValues)).begin_group(),
        Entry::new("Edit", "Randomise", Command::Explore(explore::Action::Randomise)).key(CTRL, Key::D),
        Entry::new("Edit", "What controls this?", Command::Explore(explore::Action::Show))
            .key(NONE, Key::F4)
            .begin_group(),
        Entry::new("Edit", "Make variations", Command::Explore(explore::Action::Vary)).key(CTRL_SHIFT, Key::D),
        Entry::new("Edit", "Fit to an image…", Command::Explore(explore::Action::ChooseReference)),
        Entry::new("Edit", "Write values into the source", Command::WriteValues).begin_group(),
    ];
    let view = [
        Entry::new("View", "Command palette…", Command::ShowPalette).key(CTRL, Key::P),
        Entry::new("View", "Gallery", Command::ToggleGallery).key(CTRL, Key::G).begin_group(),
        Entry::new("View", "Browser", Command::Browser(browser::Action::Toggle)).key(CTRL_SHIFT, Key::B),
        Entry::new("View", "Inspector", Command::ToggleInspector).key(CTRL, Key::I),
        Entry::new("View", "Timeline", Command::Timeline(timeline::Action::Toggle)).key(CTRL, Key::T),
        Entry::new("View", "Hide the panels", Command::ToggleUi).key(Modifiers::NONE, Key::F1),
        Entry::new("View", "Full screen", Command::ToggleFullScreen).key(Modifiers::NONE, Key::F11),
        Entry::new("View", "Transparent background", Command::ToggleTransparent).begin_group(),
        Entry::new("View", "Highlight what a number affects", Command::Explore(explore::Action::ToggleHighlight)),
    ];
    file_entries()
        .into_iter()
        .chain(edit)
        .chain(pass_entries())
        .chain(editor_entries())
        .chain(view)
        .chain(viewport_entries())
        .chain(play_entries())
        .chain([Entry::new("Play", "Run it again", Command::RunAgain).begin_group()])
        .chain(timeline_entries())
        .chain(device_entries())
        .chain(remote_entries())
        .chain([Entry::new("Demo", "Present", Command::TogglePresenting).key(CTRL, Key::F11).begin_group()])
        .chain(live_entries())
        .chain(debug_entries())
        .collect()
});

fn file_entries() -> Vec<Entry> {
    let mut entries = vec![Entry::new("File/New", "New shader", Command::New).key(CTRL, Key::N)];
    entries
        .extend(Template::ALL.map(|template| Entry::new("File/New", template.title, Command::Open(template.path()))));
    entries[1].begins_group = true;
    entries.extend([
        Entry::new("File", "Open…", Command::ChooseSketch).key(CTRL, Key::O),
        Entry::new("File", "Browse a folder…", Command::Browser(browser::Action::ChooseFolder)),
        Entry::new("File", "Save", Command::Save).local_key(CTRL, Key::S).begin_group(),
        Entry::new("File", "Save a copy…", Command::ChooseCopyPath).local_key(CTRL_SHIFT, Key::S),
        Entry::new("File", "Import into a folder…", Command::MakeFolder),
        Entry::new("File", "Save a still", Command::SaveStill).key(CTRL, Key::S).begin_group(),
        Entry::new("File", "Save a still as…", Command::ChooseStillPath).key(CTRL_SHIFT, Key::S),
        Entry::new("File", "Export…", Command::ChooseExport).key(CTRL, Key::M),
        Entry::new("File", "Bake one file for Shadertoy…", Command::Bake),
        Entry::new("File", "Choose the media folder…", Command::ChooseMedia).begin_group(),
        Entry::new("File", "Quit", Command::Quit).key(CTRL, Key::Q).begin_group(),
    ]);
    entries
}

fn pass_entries() -> Vec<Entry> {
    use passes::{Action, Naming};
    let entry = |label: &str, action| Entry::new(ADD_PASS_MENU, label, Command::Passes(action));
    let mut entries = Vec::new();
    for templates in [&PassTemplate::BLANKS[..], &PassTemplate::EFFECTS] {
        let mut group =
            templates.iter().map(|&template| entry(template.title(), Action::add(NewPass::Template(template))));
        entries.extend(group.next().map(Entry::begin_group).into_iter().chain(group));
    }
    entries.push(entry("Shader file…", Action::ChooseFile).begin_group());
    entries.push(entry("Include file…", Action::AskForName(Naming::NewInclude)));
    entries
}

fn editor_entries() -> Vec<Entry> {
    use editor::{Action, Mode};
    let entry = |label, action| Entry::new("Code", label, Command::Editor(action));
    let under = |menu, label, action| Entry::new(menu, label, Command::Editor(action));
    let stroke = |menu, label, stroke| under(menu, label, Action::Keystroke(stroke));
    vec![
        entry("Editor", Action::Toggle).key(CTRL, Key::E),
        entry("Over the viewport", Action::ToggleOverlay).key(CTRL_SHIFT, Key::E),
        entry("Show the WGSL", Action::ToggleWgsl).key(CTRL, Key::U),
        entry("Wrap long lines", Action::ToggleWrap),
        entry("Larger text", Action::ResizeText(1)),
        entry("Smaller text", Action::ResizeText(-1)),
        entry("Compile as you type", Action::ToggleLive).begin_group(),
        entry("Compile now", Action::Compile).key(CTRL, Key::Enter),
        entry("Fix this line", Action::FixAtCaret).key(ALT, Key::Enter),
        entry("Complete the word", Action::Complete).key(CONTROL, Key::Space).begin_group(),
        entry("Rename a symbol…", Action::Rename).key(NONE, Key::F2),
        stroke("Code", "Format the text", Keystroke::Format).key(ALT_SHIFT, Key::F),
        entry("Show this value", Action::ShowValue).key(NONE, Key::F6),
        entry("Pick a colour…", Action::PickColour).key(ALT_SHIFT, Key::C),
        entry("Make this number a control…", Action::MakeControl(LiteralKind::Number)),
        entry("Make this colour a control…", Action::MakeControl(LiteralKind::Colour)),
        under("Code/Search", "Find…", Action::Search(Mode::Find)).key(CTRL, Key::F).begin_group(),
        under("Code/Search", "Replace…", Action::Search(Mode::Replace)).key(CTRL, Key::H),
        under("Code/Search", "Find in all tabs…", Action::Search(Mode::FindInAllTabs)).key(CTRL_SHIFT, Key::F),
        under("Code/Search", "Find references", Action::FindReferences).key(Modifiers::SHIFT, Key::F12),
        under("Code/Go", "Go to the definition", Action::GoToDefinition).key(NONE, Key::F12),
        under("Code/Go", "Go to a symbol…", Action::GoToSymbol).key(CTRL_SHIFT, Key::O),
        under("Code/Go", "Go to a line…", Action::Search(Mode::Line)).local_key(CTRL, Key::G),
        stroke("Code/Go", "Go to the matching bracket", Keystroke::Go(Motion::Bracket)).local_key(CTRL, Key::B),
        under("Code/Go", "Go back", Action::Jump { is_back: true }).key(ALT, Key::ArrowLeft).begin_group(),
        under("Code/Go", "Go forwards", Action::Jump { is_back: false }).key(ALT, Key::ArrowRight),
        under("Code/Go", "Next tab", Action::SwitchTab(1)).key(CONTROL, Key::Tab).begin_group(),
        under("Code/Go", "Previous tab", Action::SwitchTab(-1)).key(CONTROL | Modifiers::SHIFT, Key::Tab),
        stroke("Code/Carets", "Select the next match", Keystroke::SelectNextMatch).local_key(CTRL, Key::D),
        stroke("Code/Carets", "Select all matches", Keystroke::SelectAllMatches).local_key(CTRL_SHIFT, Key::L),
        stroke("Code/Carets", "Add a caret above", Keystroke::AddCaret(-1)).local_key(CTRL | ALT, Key::ArrowUp),
        stroke("Code/Carets", "Add a caret below", Keystroke::AddCaret(1)).local_key(CTRL | ALT, Key::ArrowDown),
        stroke("Code/Carets", "Add carets to the line ends", Keystroke::AddCaretsAtLineEnds).key(ALT_SHIFT, Key::I),
        stroke("Code/Lines", "Comment or uncomment", Keystroke::ToggleComment).local_key(CTRL, Key::Slash),
        stroke("Code/Lines", "Copy the lines up", Keystroke::CopyLinesUp).local_key(ALT_SHIFT, Key::ArrowUp),
        stroke("Code/Lines", "Copy the lines down", Keystroke::CopyLinesDown).local_key(ALT_SHIFT, Key::ArrowDown),
        stroke("Code/Lines", "Move the lines up", Keystroke::MoveLinesUp).local_key(ALT, Key::ArrowUp),
        stroke("Code/Lines", "Move the lines down", Keystroke::MoveLinesDown).local_key(ALT, Key::ArrowDown),
        stroke("Code/Lines", "Delete the lines", Keystroke::DeleteLines).local_key(CTRL_SHIFT, Key::K),
        stroke("Code/Folding", "Fold", Keystroke::Fold).local_key(CTRL_SHIFT, Key::OpenBracket),
        stroke("Code/Folding", "Unfold", Keystroke::Unfold).local_key(CTRL_SHIFT, Key::CloseBracket),
        stroke("Code/Folding", "Fold all", Keystroke::FoldAll),
        stroke("Code/Folding", "Unfold all", Keystroke::UnfoldAll),
        entry("Revert to the saved text", Action::Revert).begin_group(),
    ]
}

fn viewport_entries() -> Vec<Entry> {
    use viewport::{Action, RENDER_SCALES, offered_shapes, percent, shape_name};
    let entry = |menu, label: &str, action| Entry::new(menu, label, Command::Viewport(action));
    let channel = |label, channel| entry("View/Channel", label, Action::Channel(channel));
    let mut entries = vec![
        entry("View/Zoom", "Zoom in", Action::ZoomIn).key(NONE, Key::Plus).repeating().begin_group(),
        entry("View/Zoom", "Zoom out", Action::ZoomOut).key(NONE, Key::Minus).repeating(),
        entry("View/Zoom", "Zoom to fit", Action::Fit).key(NONE, Key::Num0),
        entry("View/Zoom", "Actual size", Action::ActualSize).key(CTRL, Key::Num1),
    ];
    entries.extend(offered_shapes().map(|shape| entry("View/Size", &shape_name(shape), Action::Shape(shape))));
    entries.extend(RENDER_SCALES.map(|scale| entry("View/Resolution", &percent(scale), Action::RenderScale(scale))));
    entries.extend([
        channel("All colours", Channel::Rgb),
        channel("Red channel", Channel::Red).key(ALT, Key::R),
        channel("Green channel", Channel::Green).key(ALT, Key::G),
        channel("Blue channel", Channel::Blue).key(ALT, Key::B),
        channel("Alpha channel", Channel::Alpha).key(ALT, Key::A),
        entry("View", "Mark NaN and infinity", Action::ToggleNanMarks).key(ALT, Key::N),
        entry("View", "Pixel values", Action::ToggleReadout).key(ALT, Key::V),
        entry("View", "Stop comparing", Action::StopComparing).begin_group(),
        entry("View", "Reset the view", Action::ResetView).key(ALT, Key::Num0),
        entry("View", "Undo the change of size", Action::UndoResize),
        entry("View", "Fly the camera", Action::ToggleFlying).key(ALT, Key::W).begin_group(),
    ]);
    entries
}

fn play_entries() -> Vec<Entry> {
    use play::Action;
    let entry = |menu, label: &str, action| Entry::new(menu, label, Command::Play(action));
    let mut entries = vec![
        Entry::new("View", "Reset the camera", Command::Edit(Edit::ResetCamera)).key(CTRL_SHIFT, Key::R),
        entry("Play", "Play or pause", Action::Toggle).key(NONE, Key::Space),
        entry("Play", "Restart", Action::Restart).key(CTRL, Key::R),
        entry("Play", "Replay with the current code and values", Action::Replay).key(ALT, Key::P),
        entry("Play/Run-up", "Stop here", Action::CancelRunUp).local_key(NONE, Key::Escape),
        entry("Play/Run-up", "Skip ahead", Action::SkipRunUp),
        entry("Play", "Step forwards", Action::StepForwards).key(NONE, Key::Period).repeating().begin_group(),
        entry("Play", "Step back", Action::StepBack).key(NONE, Key::Comma).repeating(),
    ];
    entries.extend(SPEEDS.map(|speed| entry("Play/Speed", &format!("{speed}×"), Action::Speed(speed))));
    entries.extend([
        entry("Play", "Loop", Action::ToggleLoop).key(ALT, Key::L).begin_group(),
        entry("Play", "Start the loop here", Action::MarkLoop(0)).key(ALT, Key::I),
        entry("Play", "End the loop here", Action::MarkLoop(1)).key(ALT, Key::O),
    ]);
    entries
}

fn timeline_entries() -> Vec<Entry> {
    use timeline::Action;
    let entry = |menu, label: &str, action| Entry::new(menu, label, Command::Timeline(action));
    let mut entries = vec![
        entry("Demo", "Record moves", Action::ToggleRecording).key(ALT, Key::K),
        entry("Demo", "Keep what I just did", Action::Keep).key(ALT, Key::J),
        entry("Demo", "Remove the take", Action::RemoveTake),
        entry("Demo", "Remove the cues", Action::RemoveCues),
        entry("Demo", "Key this view", Action::KeyView).key(ALT, Key::C),
        entry("Demo", "Key an orbit", Action::KeyOrbit),
        entry("Demo", "Snap to the grid", Action::ToggleSnap).begin_group(),
        entry("Demo", "Release all overrides", Action::Release(None)),
        entry("Demo", "Go to the next keyframe", Action::Skip { is_forwards: true })
            .key(ALT, Key::Period)
            .begin_group(),
        entry("Demo", "Go to the previous keyframe", Action::Skip { is_forwards: false }).key(ALT, Key::Comma),
        entry("Demo/Keyframes", "Select all keyframes", Action::SelectAll).local_key(CTRL, Key::A),
        entry("Demo/Keyframes", "Cut keyframes", Action::Cut).local_key(CTRL, Key::X),
        entry("Demo/Keyframes", "Copy keyframes", Action::Copy).local_key(CTRL, Key::C),
        entry("Demo/Keyframes", "Paste keyframes at the playhead", Action::Paste(None)).local_key(CTRL, Key::V),
        entry("Demo/Keyframes", "Delete keyframes", Action::Delete).local_key(NONE, Key::Delete),
    ];
    entries.extend(
        Easing::ALL.map(|it| entry("Demo/Keyframes", &format!("Make keyframes {}", it.name()), Action::Ease(it))),
    );
    entries
}

fn device_entries() -> [Entry; 6] {
    use devices::Action;
    let entry = |menu, label, action| Entry::new(menu, label, Command::Devices(action));
    [
        entry("Demo", "Choose a soundtrack…", Action::ChooseSoundtrack).begin_group(),
        entry("Demo", "Remove the soundtrack", Action::UseSoundtrack(None)),
        entry("Play", "Mute", Action::ToggleMute).key(ALT, Key::M).begin_group(),
        entry("Inputs", "Microphone", Action::ToggleMicrophone),
        entry("Inputs", "Webcam", Action::ToggleWebcam),
        entry("Inputs", "Choose a webcam…", Action::ChooseWebcam),
    ]
}

fn remote_entries() -> [Entry; 6] {
    use remote::Action;
    let entry = |menu, label, action| Entry::new(menu, label, Command::Remote(action));
    [
        entry("Inputs", "Listen for OSC…", Action::ToggleOsc).begin_group(),
        entry("Inputs", "Connect to GNU Rocket…", Action::ConnectRocket).begin_group(),
        entry("Inputs", "Keep Rocket's tracks", Action::KeepRocket),
        entry("Inputs", "Disconnect from Rocket", Action::DisconnectRocket),
        entry("Demo", "Import a .rocket file…", Action::ChooseImport).begin_group(),
        entry("Demo", "Export a .rocket file…", Action::ChooseExport),
    ]
}

fn live_entries() -> Vec<Entry> {
    use live::{Action, Choice, Target};
    const DIGITS: [Key; 9] =
        [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];
    let entry = |label: &str, action| Entry::new("Live", label, Command::Live(action));
    let mut entries = vec![
        entry("Output window", Action::ToggleOutput).key(Modifiers::SHIFT, Key::F11),
        entry("Show the code in the output", Action::ToggleCode),
        entry("Blackout", Action::ToggleBlackout).key(NONE, Key::F9),
        entry("Freeze", Action::ToggleFreeze).key(NONE, Key::F10),
        entry("Hold", Action::ToggleHold).key(ALT, Key::H),
        entry("Next sketch", Action::Cue(Target::Step { is_forwards: true })).key(NONE, Key::PageDown).begin_group(),
        entry("Previous sketch", Action::Cue(Target::Step { is_forwards: false })).key(NONE, Key::PageUp),
        entry("Choose a set…", Action::ChooseSet),
    ];
    entries.extend((1..).zip(DIGITS).map(|(number, key)| {
        let command = Command::Live(Action::Cue(Target::Preset(Choice::Numbered(number))));
        Entry::new("Live/Presets", format!("Cue preset {number}"), command).key(NONE, key)
    }));
    entries.extend([
        entry("Tap the tempo", Action::Tap).key(ALT, Key::T).begin_group(),
        entry("Nudge the beat earlier", Action::Nudge(-Action::NUDGE)).key(ALT, Key::OpenBracket).repeating(),
        entry("Nudge the beat later", Action::Nudge(Action::NUDGE)).key(ALT, Key::CloseBracket).repeating(),
        entry("Follow MIDI clock", Action::ToggleMidiClock),
        entry("Find the soundtrack's tempo", Action::FindTempo),
        entry("Use the sketch's tempo", Action::DropLiveTempo),
    ]);
    entries
}

fn debug_entries() -> Vec<Entry> {
    use debug::Action;
    let entry = |label, action| Entry::new("Debug", label, Command::Debug(action));
    vec![
        entry("Probe a pixel", Action::ToggleProbe).key(NONE, Key::F5),
        entry("Why is this pixel black?", Action::ToggleOrigins).key(NONE, Key::F7),
        entry("Find where the NaN began", Action::FollowBack { is_nan: true }),
        entry("Cost map", Action::ToggleCost).key(NONE, Key::F8),
        entry("Back to the sketch's output", Action::CloseDebugView).begin_group(),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_entries_share_a_shortcut_or_a_name() {
        for (index, entry) in ENTRIES.iter().enumerate() {
            for other in &ENTRIES[..index] {
                assert!(entry.shortcut.is_none() || entry.shortcut != other.shortcut, "{}", entry.label);
                assert_ne!((entry.menu, &entry.label), (other.menu, &other.label));
            }
        }
    }
}

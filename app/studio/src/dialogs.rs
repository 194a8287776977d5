//! The system's file dialogs. The sketch plays on while one is open, and its answer comes back as a command.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rfd::{AsyncFileDialog, FileHandle};
use shadepad_sketch::authoring::{NewPass, PassEdit};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{AUDIO_EXTENSIONS, IMAGE_EXTENSIONS, VIDEO_EXTENSIONS};
use shadepad_sketch::project::{Edit, Sampler};
use shadepad_sketch::threads;

use super::command::{Command, browser, devices, explore, live, passes, remote};
use super::events::{Event, EventSender};

/// A dialog that could not be shown is reported as cancelled, but sooner than anyone could cancel it.
const QUICKEST_CANCEL: Duration = Duration::from_millis(300);
const NO_DIALOG: &str =
    "No file dialog: install zenity or a desktop portal. You can also drop a file, or paste its path into the window";

pub(crate) struct Dialogs(EventSender);

impl Dialogs {
    pub(crate) fn new(events: EventSender) -> Self {
        Self(events)
    }

    pub(crate) fn choose_sketch(&self) {
        self.ask(
            AsyncFileDialog::new().set_title("Open a shader, a manifest or Shadertoy JSON").pick_file(),
            Command::Open,
        );
    }

    pub(crate) fn choose_pass(&self) {
        self.ask(AsyncFileDialog::new().set_title("Choose a shader to add as a pass").pick_file(), |path| {
            Command::Passes(passes::Action::add(NewPass::File(path)))
        });
    }

    pub(crate) fn choose_transition(&self, pass: String) {
        self.ask(AsyncFileDialog::new().set_title("Choose a GL Transition").pick_file(), |path| {
            Command::Passes(passes::Action::Edit(PassEdit::SetTransition(pass, Some(path))))
        });
    }

    /// The browser has a path field, so it needs no dialog.
    pub(crate) fn choose_folder_to_browse(&self) {
        let dialog = AsyncFileDialog::new().set_title("Choose a folder of shaders").pick_folder();
        let hint = Command::ReportInfo("Type the folder's path into the browser's first field".into());
        self.ask_or(dialog, |path| Command::Browser(browser::Action::Show(path)), Event::Command(hint));
    }

    pub(crate) fn choose_set(&self) {
        self.ask(
            AsyncFileDialog::new().set_title("Choose a folder of sketches to step through").pick_folder(),
            |path| Command::Live(live::Action::UseSet(path)),
        );
    }

    pub(crate) fn choose_image(&self, sampler: Sampler) {
        let extensions = in_both_cases(&[IMAGE_EXTENSIONS, VIDEO_EXTENSIONS, AUDIO_EXTENSIONS].concat());
        let dialog = AsyncFileDialog::new().set_title(format!("Choose what {} reads", sampler.name));
        self.ask(dialog.add_filter("Images, video and audio", &extensions).pick_file(), |path| {
            Command::Edit(Edit::SetTexture(sampler, Some(path)))
        });
    }

    pub(crate) fn choose_reference(&self) {
        let dialog = AsyncFileDialog::new().set_title("Choose an image to fit the controls to");
        self.ask(dialog.add_filter("Images", &in_both_cases(IMAGE_EXTENSIONS)).pick_file(), |path| {
            Command::Explore(explore::Action::FitImage(path))
        });
    }

    pub(crate) fn choose_soundtrack(&self) {
        let dialog = AsyncFileDialog::new().set_title("Choose a soundtrack");
        let extensions = in_both_cases(&[AUDIO_EXTENSIONS, VIDEO_EXTENSIONS].concat());
        self.ask(dialog.add_filter("Audio and video", &extensions).pick_file(), |path| {
            Command::Devices(devices::Action::UseSoundtrack(Some(path)))
        });
    }

    pub(crate) fn choose_rocket_file(&self) {
        let dialog = AsyncFileDialog::new().set_title("Import tracks");
        self.ask(dialog.add_filter("GNU Rocket", &in_both_cases(&["rocket", "xml"])).pick_file(), |path| {
            Command::Remote(remote::Action::Import(path))
        });
    }

    pub(crate) fn choose_rocket_path(&self, sketch: &Path) {
        let dialog = saving("Export the tracks", &sketch.with_extension("rocket"));
        self.ask(dialog, |path| Command::Remote(remote::Action::Export(path)));
    }

    pub(crate) fn choose_export_path(&self, suggestion: &Path) {
        self.ask(saving("Export", suggestion), Command::UseExportPath);
    }

    pub(crate) fn choose_still_path(&self, suggestion: &Path) {
        self.ask(saving("Save as PNG, JPEG or EXR", suggestion), Command::SaveStillAs);
    }

    pub(crate) fn choose_copy_path(&self, suggestion: &Path) {
        self.ask(saving("Save as", suggestion), Command::SaveCopy);
    }

    pub(crate) fn choose_media(&self) {
        self.ask(
            AsyncFileDialog::new().set_title("Choose the folder of Shadertoy's stock media").pick_folder(),
            Command::UseMedia,
        );
    }

    fn ask(
        &self,
        dialog: impl Future<Output = Option<FileHandle>> + Send + 'static,
        answer: impl FnOnce(PathBuf) -> Command + Send + 'static,
    ) {
        self.ask_or(dialog, answer, Event::Failed(Error::new(NO_DIALOG)));
    }

    /// The dialog is made on the main thread, as macOS demands, and waited for on another.
    fn ask_or(
        &self,
        dialog: impl Future<Output = Option<FileHandle>> + Send + 'static,
        answer: impl FnOnce(PathBuf) -> Command + Send + 'static,
        without_dialog: Event,
    ) {
        let events = self.0.clone();
        let wait = move || {
            let asked = Instant::now();
            let event = match pollster::block_on(dialog) {
                Some(file) => Event::Command(answer(file.path().into())),
                None if cfg!(target_os = "linux") && asked.elapsed() < QUICKEST_CANCEL => without_dialog,
                None => return,
            };
            events.post(event);
        };
        if let Err(error) = threads::spawn("dialog", wait) {
            self.0.post(Event::Failed(error));
        }
    }
}

/// The system's dialog has asked about replacing the name as it was typed, and not about this one.
pub(crate) fn with_added_extension(mut path: PathBuf, extension: &str) -> Result<PathBuf> {
    path.add_extension(extension);
    if path.exists() {
        Err(Error::in_file(&path, "is there already; give its whole name to replace it"))
    } else {
        Ok(path)
    }
}

/// Some systems match extensions by letter case, and cameras write them in capitals.
fn in_both_cases(extensions: &[&str]) -> Vec<String> {
    extensions.iter().flat_map(|&extension| [extension.into(), extension.to_uppercase()]).collect()
}

fn saving(title: &str, suggestion: &Path) -> impl Future<Output = Option<FileHandle>> + Send + use<> {
    let name = suggestion.file_name().unwrap_or_default().to_string_lossy().into_owned();
    // The folder of a sequence is made only when that is exported.
    let folder = suggestion.ancestors().skip(1).find(|it| it.is_dir()).unwrap_or(Path::new(".")).to_owned();
    AsyncFileDialog::new().set_title(title.to_owned()).set_directory(folder).set_file_name(name).save_file()
}

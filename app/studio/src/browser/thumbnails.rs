//! Shows the thumbnails of sketches. Only those that are painted are made, and only the latest are kept in memory.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use egui::{Align2, Context, Image, Rect, TextStyle, TextureHandle, TextureOptions, Ui};
use shadepad_sketch::listing::{Entry, EntryId};
use shadepad_sketch::{files, threads};

use super::renderer::{Outcome, Renderer};
use crate::theme;

/// At 144 KiB each, these take 56 MiB.
const MAX_TEXTURES: usize = 400;

/// A texture, or the reason why there is none.
type Thumbnail = Result<TextureHandle, &'static str>;

pub(crate) struct SketchThumbnails {
    renderer: Option<Renderer>,
    /// The thread starts when the first thumbnail is wanted.
    thread: Option<RenderThread>,
    /// Each comes with the last frame that has painted it.
    known: RefCell<HashMap<EntryId, (Thumbnail, u64)>>,
    /// What this frame has painted without a thumbnail, and what the thread was last asked for.
    wanted: RefCell<Vec<Entry>>,
    requested: Vec<EntryId>,
}

struct RenderThread {
    requests: Sender<Vec<Entry>>,
    results: Receiver<(EntryId, Outcome)>,
    handle: JoinHandle<()>,
}

impl SketchThumbnails {
    pub(super) fn new(renderer: Option<Renderer>) -> Self {
        Self { renderer, thread: None, known: RefCell::default(), wanted: RefCell::default(), requested: Vec::new() }
    }

    pub(crate) fn paint(&self, ui: &Ui, entry: &Entry, rect: Rect) {
        let mut known = self.known.borrow_mut();
        let Some((thumbnail, painted)) = known.get_mut(&entry.id()) else {
            return self.wanted.borrow_mut().push(entry.clone());
        };
        *painted = ui.ctx().cumulative_frame_nr();
        match thumbnail {
            Ok(texture) => Image::new(&*texture).corner_radius(theme::RADIUS).paint_at(ui, rect),
            Err(reason) => {
                ui.painter().text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    reason,
                    TextStyle::Small.resolve(ui.style()),
                    theme::DIM,
                );
            }
        }
    }

    /// Has a sketch's thumbnail looked up again, as its files may have changed.
    pub(crate) fn forget(&mut self, sketch: &Path) {
        let paths = [files::absolute(sketch), files::identity(sketch)];
        self.known.get_mut().retain(|id, _| !paths.contains(&id.path));
    }

    pub(crate) fn forget_all(&mut self) {
        self.known.get_mut().clear();
    }

    /// Call this at the end of each frame.
    pub(super) fn update(&mut self, context: &Context) {
        let wanted = self.wanted.take();
        if self.thread.is_none() && !wanted.is_empty() {
            self.thread = self.renderer.take().and_then(|renderer| RenderThread::start(renderer, context.clone()));
        }
        let Some(thread) = &self.thread else { return };
        let keys = Vec::from_iter(wanted.iter().map(Entry::id));
        if keys != self.requested {
            self.requested = keys;
            _ = thread.requests.send(wanted);
        }

        let known = self.known.get_mut();
        for (key, outcome) in thread.results.try_iter() {
            let thumbnail = match outcome {
                Outcome::Image(image) => Ok(context.load_texture("thumbnail", image, TextureOptions::LINEAR)),
                Outcome::Failed => Err("Does not draw"),
                Outcome::TooSlow => Err("Too slow"),
            };
            known.insert(key, (thumbnail, context.cumulative_frame_nr()));
            context.request_repaint();
        }
        if known.len() > MAX_TEXTURES {
            let mut frames = Vec::from_iter(known.values().map(|(_, painted)| *painted));
            let (_, &mut oldest_kept, _) = frames.select_nth_unstable(MAX_TEXTURES / 4);
            known.retain(|_, (_, painted)| *painted >= oldest_kept);
        }
    }
}

impl RenderThread {
    fn start(renderer: Renderer, context: Context) -> Option<Self> {
        let ((requests, requested), (delivered, results)) = (mpsc::channel(), mpsc::channel());
        let deliver = move |entry: &Entry, outcome| {
            _ = delivered.send((entry.id(), outcome));
            context.request_repaint();
        };
        let handle = threads::spawn("thumbnails", move || renderer.serve(&requested, deliver)).ok()?;
        Some(Self { requests, results, handle })
    }
}

/// The thread ends its processes, which would otherwise outlive the window.
impl Drop for SketchThumbnails {
    fn drop(&mut self) {
        if let Some(RenderThread { requests, handle, .. }) = self.thread.take() {
            drop(requests);
            _ = handle.join();
        }
    }
}

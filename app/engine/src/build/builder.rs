//! Builds a sketch on other threads, and again whenever one of its files changes.

use std::sync::mpsc::{self, Receiver};

use shadepad_sketch::error::Result;
use shadepad_sketch::request::Request;

use super::build::{Build, Usage};
use super::file_watcher::Reloader;
use super::scheduler::{PipelineScheduler, SchedulerHandle, TypingDelay};
use crate::render::{Cache, Gpu, Graph};

/// It takes requests and is polled for builds, and knows nothing of whoever plays them.
pub(crate) struct Builder {
    gpu: Gpu,
    reloader: Reloader<Request>,
    scheduler: SchedulerHandle,
    builds: Receiver<Build>,
}

impl Builder {
    /// Starts to build `request`. `wake` is called on another thread each time that a build can be polled.
    pub(crate) fn new(gpu: Gpu, request: Request, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let (sender, builds) = mpsc::channel();
        let scheduler = PipelineScheduler::start(gpu.clone(), TypingDelay::default(), move |build| {
            _ = sender.send(build);
            wake();
        })?;
        let (handle, device, mut cache) = (scheduler.handle(), gpu.clone(), Cache::default());
        let mut path = request.source.path.clone();
        let reloader = Reloader::start(request.options.polls, request, move |request| {
            let draft = Build::draft(&device, request.clone(), request.source.files(), &mut cache, Usage::HotReload);
            // Spares make undoing an edit fast. Those of another sketch would only hold the driver's memory.
            if std::mem::replace(&mut path, request.source.path.clone()) != path {
                cache.drop_spare_pipelines();
                release_free_memory();
            }
            let dependencies = draft.files.dependencies().clone();
            scheduler.submit(draft);
            dependencies
        })?;
        Ok(Self { gpu, reloader, scheduler: handle, builds })
    }

    /// Builds this from now on. A build that has not finished yet is overtaken.
    pub(crate) fn request(&self, request: Request) {
        self.reloader.open(request);
    }

    /// The oldest finished build that has not been taken yet.
    pub(crate) fn poll(&self) -> Option<Build> {
        self.builds.try_recv().ok()
    }

    /// Compiles, when nothing else is waiting, the pipelines that a graph can run without: constant ones for faster
    /// frames, and live ones for faster edits of numbers.
    pub(crate) fn complete_in_background(&self, graph: &Graph) {
        self.scheduler.defer(&self.gpu, graph);
    }
}

/// glibc keeps the pages that a driver's compiler has freed, in a heap for each thread. Over many sketches that adds up.
fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        #[expect(unsafe_code, reason = "a C function, which may be called with any argument on any thread")]
        unsafe extern "C" {
            safe fn malloc_trim(padding: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

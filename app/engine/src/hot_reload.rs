//! Keeps a playback running the latest good build of a sketch.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use shadepad_sketch::error::Result;
use shadepad_sketch::files::{self, Files, Texts};
use shadepad_sketch::plan::{Control, Plan};
use shadepad_sketch::project::ProjectData;
use shadepad_sketch::request::Request;
use shaderc_core::Diagnostic;

use crate::build::{Build, Builder};
use crate::playback::Playback;
use crate::player::Start;
use crate::render::Gpu;

/// The sketch that is open. Before each frame, give every build from [`Self::poll`] to [`Self::offer`], and then call
/// [`Engine::install_builds`](crate::Engine::install_builds).
pub struct OpenSketch {
    /// Call [`Self::rebuild`] after changing it.
    pub request: Request,
    /// The plan of the build that plays. While it is `None`, the playback may still show an earlier sketch.
    pub plan: Option<Arc<Plan>>,
    /// The texts that `plan` was built from.
    pub texts: Texts,
    /// The record of the files that it has read.
    inputs: Files,
    /// The latest build has failed, so an earlier one is playing.
    pub is_out_of_date: bool,
    /// The latest build's errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    builder: Builder,
    /// Builds the sketch that is expected to be opened next. When it is, the two builders trade places, as ending one
    /// would have to wait for the driver.
    upcoming: Option<SideBuilder>,
    /// While the files have an error, builds the texts that play again with the constants' new values.
    last_good: Option<SideBuilder>,
    /// The request of the build that plays, with the constants' latest values.
    playing: Option<Request>,
    /// A build that was made ahead of time, and is the next to be polled.
    prebuilt: Option<Build>,
    wake: Arc<dyn Fn() + Send + Sync>,
    /// Present until the first build plays.
    start: Option<Start>,
    /// Builds that wait to be installed: at most a good one, and then a failed one.
    offered: Vec<Build>,
    hold: Hold,
    /// The constants' values in the request of the latest build.
    built_constants: BTreeMap<String, Vec<f64>>,
    /// The builder has been asked for the remaining pipelines of the build that plays.
    is_being_completed: bool,
}

/// A builder whose builds the editor is not told of.
struct SideBuilder {
    builder: Builder,
    /// `None` while the builder still has the sketch that was open before.
    request: Option<Request>,
    latest: Option<Build>,
}

impl SideBuilder {
    /// Reuses the builder in `slot`, if there is one.
    fn start(slot: &mut Option<Self>, gpu: &Gpu, request: Request, wake: &Arc<dyn Fn() + Send + Sync>) -> Result<()> {
        let builder = match slot.take() {
            Some(Self { builder, .. }) => {
                builder.request(request.clone());
                builder
            }
            None => builder(gpu.clone(), &request, wake)?,
        };
        *slot = Some(Self { builder, request: Some(request), latest: None });
        Ok(())
    }

    fn poll(&mut self) {
        while let Some(build) = self.builder.poll() {
            if self.is_for(&build.request) {
                self.latest = Some(build);
            }
        }
    }

    fn is_for(&self, request: &Request) -> bool {
        self.request.as_ref().is_some_and(|own| is_same_sketch(own, request))
    }
}

/// After the device is lost, the code that may have caused that does not run again unasked.
#[derive(Default)]
enum Hold {
    #[default]
    None,
    /// The next build will be of that code.
    Awaited,
    Withheld(Box<Build>),
}

/// What installing the offered builds has done.
#[derive(Default)]
pub struct Reloaded {
    /// A build has arrived, whether it succeeded or not.
    pub has_new_diagnostics: bool,
    /// The sketch has begun to play.
    pub has_started: bool,
    /// The build was made from unsaved text.
    pub is_unsaved: bool,
    /// The build only has other values for constants, and has the same diagnostics as the one before it.
    pub is_repeat: bool,
    /// The constants whose values have been edited in the source, as they were before.
    pub edited_constants: Vec<Control>,
    /// Whether a build that is replaced is still wanted, and then the playback in which it goes on.
    keeps_outgoing: bool,
    pub(crate) outgoing: Option<Playback>,
}

impl Reloaded {
    fn offer_outgoing(&mut self, playback: Option<Playback>) {
        if self.keeps_outgoing && playback.is_some() {
            (self.keeps_outgoing, self.outgoing) = (false, playback);
        }
    }
}

impl OpenSketch {
    /// Starts the first build. `wake` is called on another thread whenever a build can be polled.
    pub fn new(gpu: Gpu, request: Request, start: Start, wake: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let wake: Arc<dyn Fn() + Send + Sync> = Arc::new(wake);
        Ok(Self {
            builder: builder(gpu, &request, &wake)?,
            upcoming: None,
            last_good: None,
            playing: None,
            prebuilt: None,
            request,
            plan: None,
            texts: Texts::new(),
            inputs: Files::default(),
            is_out_of_date: false,
            diagnostics: Vec::new(),
            wake,
            start: Some(start),
            offered: Vec::new(),
            hold: Hold::None,
            built_constants: BTreeMap::new(),
            is_being_completed: false,
        })
    }

    /// Opens another sketch. The last one stays on the screen until the new one has been built.
    pub fn open(&mut self, request: Request) {
        self.prebuilt = None;
        if let Some(upcoming) = self.upcoming.as_mut().filter(|upcoming| upcoming.is_for(&request)) {
            upcoming.poll();
            std::mem::swap(&mut self.builder, &mut upcoming.builder);
            upcoming.request = None;
            let latest = upcoming.latest.take();
            if request.source.unsaved.is_empty() {
                self.prebuilt = latest;
            }
        }
        self.request = request;
        (self.plan, self.playing) = (None, None);
        self.is_out_of_date = false;
        self.diagnostics.clear();
        self.start = Some(Start::default());
        self.offered.clear();
        self.hold = Hold::None;
        self.rebuild();
    }

    pub(crate) fn build_ahead(&mut self, gpu: &Gpu, request: Request) -> Result<()> {
        SideBuilder::start(&mut self.upcoming, gpu, request, &self.wake)
    }

    /// Whether the sketch that is being built ahead has compiled. `None` until that is known.
    pub fn has_built_ahead(&self) -> Option<bool> {
        Some(self.upcoming.as_ref()?.latest.as_ref()?.graph.is_some())
    }

    pub fn rebuild(&self) {
        self.builder.request(self.request.clone());
    }

    /// Fails if the build that plays has read `output`, which writing would then destroy.
    pub fn protect_from(&self, output: &Path) -> Result<()> {
        self.inputs.protect_from(output)
    }

    pub fn name(&self) -> String {
        self.plan.as_ref().map_or_else(|| files::stem(&self.request.source.path), |plan| plan.name.clone())
    }

    /// The options for the first frame, until that has been set up.
    pub fn start_mut(&mut self) -> Option<&mut Start> {
        self.start.as_mut()
    }

    /// Goes on with a new device after the old one is lost. The sketch stays stopped until its code changes or
    /// [`Self::run_again`] is called.
    pub fn move_to(&mut self, gpu: Gpu, playback: &mut Playback) -> Result<()> {
        playback.move_to(gpu.clone());
        self.offered.clear();
        (self.upcoming, self.last_good, self.prebuilt) = (None, None, None);
        self.hold = Hold::Awaited;
        self.builder = builder(gpu, &self.request, &self.wake)?;
        Ok(())
    }

    /// Whether the sketch is stopped because the device was lost.
    pub fn is_held(&self) -> bool {
        !matches!(self.hold, Hold::None)
    }

    /// Whether [`Self::run_again`] has a build to play.
    pub fn can_run_again(&self) -> bool {
        matches!(self.hold, Hold::Withheld(_))
    }

    pub fn run_again(&mut self) {
        if let Hold::Withheld(build) = std::mem::take(&mut self.hold) {
            self.offer(*build);
        }
    }

    /// The next finished build. Those of a sketch that is no longer open are skipped.
    pub fn poll(&mut self) -> Option<Build> {
        if let Some(upcoming) = &mut self.upcoming {
            upcoming.poll();
        }
        let mut builds = self.prebuilt.take().into_iter().chain(std::iter::from_fn(|| self.builder.poll()));
        builds.find(|build| is_same_sketch(&build.request, &self.request))
    }

    /// A good build takes the place of all that are waiting. A failed one leaves the last good one waiting.
    pub fn offer(&mut self, build: Build) {
        self.offered.retain(|earlier| earlier.graph.is_some() && build.graph.is_none());
        self.offered.push(build);
    }

    /// Installs the builds that were offered, if the playback is ready for them. The first starts from `saved`.
    /// With `keeps_outgoing`, the build that they replace goes on in a playback of its own.
    pub(crate) fn install_offered(
        &mut self,
        playback: &mut Playback,
        saved: &ProjectData,
        keeps_outgoing: bool,
    ) -> Reloaded {
        let mut reloaded = Reloaded { keeps_outgoing, ..Reloaded::default() };
        let is_delayed =
            self.offered.last().and_then(|build| build.graph.as_ref()).is_some_and(|it| playback.must_defer(it));
        if !is_delayed && !playback.player.gpu.is_lost() {
            for build in std::mem::take(&mut self.offered) {
                self.install(build, playback, saved, &mut reloaded);
            }
        }
        self.update_last_good(playback);
        // The driver is left alone until the user has seen the new build.
        if !self.is_being_completed
            && playback.has_drawn_current_build()
            && let Some(graph) = playback.player.graph()
        {
            self.builder.complete_in_background(graph);
            self.is_being_completed = true;
        }
        reloaded
    }

    fn install(&mut self, build: Build, playback: &mut Playback, saved: &ProjectData, reloaded: &mut Reloaded) {
        self.is_out_of_date = build.graph.is_none();
        let constants = &build.request.overrides.constants.numbers;
        reloaded.is_repeat = self.built_constants != *constants && self.diagnostics == build.diagnostics;
        self.built_constants.clone_from(constants);
        self.diagnostics.clone_from(&build.diagnostics);
        if self.may_have_lost_the_device(&build) {
            self.hold = Hold::Withheld(Box::new(build));
            return;
        }
        reloaded.has_new_diagnostics = true;
        reloaded.is_unsaved = !build.request.source.unsaved.is_empty();
        if self.plan.is_none() {
            reloaded.offer_outgoing(playback.clear());
        }
        let Some(graph) = build.graph else {
            // Without a first build there would be no control with which to take back a value that the driver refuses.
            if self.plan.is_none() && !std::mem::take(&mut self.request.overrides.constants.numbers).is_empty() {
                self.rebuild();
            }
            return;
        };
        self.hold = Hold::None;
        self.is_being_completed = false;
        let graph = match playback.player.preflight(graph) {
            Ok(graph) => graph,
            Err(runaway) => {
                self.is_out_of_date = true;
                self.diagnostics.push(runaway.into());
                return;
            }
        };
        let plan = Arc::clone(&graph.plan);
        reloaded.offer_outgoing(playback.install(graph, &build.files.texts, reloaded.keeps_outgoing));
        if let Some(start) = self.start.take() {
            reloaded.has_started = true;
            if let Err(error) = start.apply(&self.request, saved, &plan, &mut playback.player.input) {
                self.diagnostics.push(error.into());
            }
            playback.transport.is_playing &= !start.is_paused;
            if start.is_cold {
                playback.start_cold();
            }
        }
        if let Some(old) = &self.plan
            && self.texts != build.files.texts
        {
            let is_edited = |old: &&Control| plan.control(&old.name).is_some_and(|new| old.default != new.default);
            reloaded.edited_constants.extend(old.constants().filter(is_edited).cloned());
        }
        self.plan = Some(plan);
        self.playing = Some(build.request);
        self.inputs = build.files;
        self.texts = std::mem::take(&mut self.inputs.texts);
    }

    /// Keeps the constants' controls working while the latest build has failed. The diagnostics stay those of that build.
    fn update_last_good(&mut self, playback: &mut Playback) {
        if let Some(side) = &mut self.last_good {
            side.poll();
            if !self.is_out_of_date {
                side.latest = None;
            }
        }
        if !self.is_out_of_date || self.is_held() || playback.player.gpu.is_lost() {
            return;
        }
        let is_ready = |build: &mut Build| build.graph.as_ref().is_none_or(|graph| !playback.must_defer(graph));
        if let Some(Build { graph: Some(graph), files, .. }) =
            self.last_good.as_mut().and_then(|side| side.latest.take_if(is_ready))
            && self.plan.is_some()
            && files.texts == self.texts
            && let Ok(graph) = playback.player.preflight(graph)
        {
            self.plan = Some(Arc::clone(&graph.plan));
            playback.install(graph, &self.texts, false);
            self.is_being_completed = false;
        }
        if let Some(playing) = &mut self.playing
            && playing.overrides.constants != self.request.overrides.constants
        {
            playing.overrides.constants.clone_from(&self.request.overrides.constants);
            playing.source.unsaved = files::by_identity(&self.texts);
            let started = SideBuilder::start(&mut self.last_good, &playback.player.gpu, playing.clone(), &self.wake);
            self.diagnostics.extend(started.err().map(Diagnostic::from));
        }
    }

    fn may_have_lost_the_device(&self, build: &Build) -> bool {
        match &self.hold {
            Hold::None => false,
            Hold::Awaited => true,
            Hold::Withheld(withheld) => withheld.files.texts == build.files.texts,
        }
    }
}

fn is_same_sketch(Request { source: a, .. }: &Request, Request { source: b, .. }: &Request) -> bool {
    (&a.path, &a.project, &a.companions) == (&b.path, &b.project, &b.companions)
}

fn builder(gpu: Gpu, request: &Request, wake: &Arc<dyn Fn() + Send + Sync>) -> Result<Builder> {
    let wake = Arc::clone(wake);
    Builder::new(gpu, request.clone(), move || wake())
}

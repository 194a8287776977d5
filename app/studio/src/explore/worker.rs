//! The thread on which the sketch is explored, one job at a time.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use shadepad_engine::explore::{
    self, EarlierBuilds, Explorer, Fitted, Mask, Number, Pixels, Preview, Ranking, Snapshot, Target,
};
use shadepad_engine::playback::Compared;
use shadepad_engine::render::{Graph, Region};
use shadepad_sketch::error::{Result, catch_panic};
use shadepad_sketch::files::Texts;
use shadepad_sketch::model::ConstantValues;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::threads;
use shadepad_sketch::values::Values;

pub(super) const VARIATIONS: usize = 9;

pub(super) enum Job {
    Rank(Region),
    Vary {
        unlocked: Vec<String>,
        amount: f64,
        seed: u64,
    },
    Fit {
        target: FitTarget,
        free: Vec<String>,
    },
    Compare(String, Values),
    /// Builds the values that are being compared into the current code.
    RebuildValues(String, Values),
    /// Builds the version with this number again, with other constants.
    RebuildVersion(u32, Texts, ConstantValues),
    Mask(Number),
    /// Draws the latest variations again, at the snapshot's time.
    RedrawVariations,
    PresetImage(String, Values),
}

#[derive(Clone)]
pub(super) enum FitTarget {
    File(PathBuf),
    Color(Region, [f32; 3]),
}

pub(super) enum Report {
    /// The plan is the one that the ranking's places refer to.
    Ranking(Ranking, Arc<Plan>),
    /// The values and the image of the variation with this index.
    Variation(usize, Values, Pixels),
    /// The fraction that is done, and the lowest error so far.
    FitProgress(f32, f64),
    /// With the names of the controls that were free.
    Fitted(Fitted, Vec<String>),
    Graph(Compared, Box<Graph>),
    Rebuilt(Compared, Box<Graph>),
    Mask(Number, Mask),
    PresetImage(String, Pixels),
    /// The last report of every job.
    Done(Result<()>),
}

struct Task {
    snapshot: Snapshot,
    job: Job,
    is_cancelled: Arc<AtomicBool>,
}

pub(super) struct Worker {
    /// `None` only while the worker is being dropped.
    tasks: Option<Sender<Task>>,
    pub reports: Receiver<Report>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    /// `wake` is called after each report.
    pub(super) fn start(wake: impl Fn() + Send + 'static) -> Result<Self> {
        let ((tasks, inbox), (outbox, reports)) = (mpsc::channel::<Task>(), mpsc::channel());
        let serve = move || {
            let report = &|report| {
                _ = outbox.send(report);
                wake();
            };
            let mut state = State::default();
            for task in inbox {
                report(Report::Done(catch_panic(|| state.run(task, report)).flatten()));
            }
        };
        Ok(Self { tasks: Some(tasks), reports, thread: Some(threads::spawn("explore", serve)?) })
    }

    /// Returns the flag that cancels the job.
    pub(super) fn begin(&self, snapshot: Snapshot, job: Job) -> Arc<AtomicBool> {
        let is_cancelled = Arc::<AtomicBool>::default();
        if let Some(tasks) = &self.tasks {
            // The thread ends only when this sender is dropped.
            _ = tasks.send(Task { snapshot, job, is_cancelled: Arc::clone(&is_cancelled) });
        }
        is_cancelled
    }
}

/// The thread must not be in the driver when the program ends.
impl Drop for Worker {
    fn drop(&mut self) {
        self.tasks = None;
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

/// What the thread keeps from one job to the next.
#[derive(Default)]
struct State {
    explorer: Option<Explorer>,
    variations: Vec<Preview>,
    earlier_builds: EarlierBuilds,
}

impl State {
    fn run(&mut self, Task { snapshot, job, is_cancelled }: Task, report: &dyn Fn(Report)) -> Result<()> {
        let Self { explorer, variations, earlier_builds } = self;
        let open = |snapshot| reopen(explorer, snapshot, is_cancelled);
        match job {
            Job::Rank(region) => {
                let explorer = open(snapshot)?;
                let plan = Arc::clone(explorer.plan());
                let send = &mut |ranking: &Ranking| report(Report::Ranking(ranking.clone(), Arc::clone(&plan)));
                let ranking = explore::rank(explorer, region, send)?;
                send(&ranking);
            }
            Job::Vary { unlocked, amount, seed } => {
                variations.clear();
                explore::variations(
                    open(snapshot)?,
                    (&unlocked, amount),
                    (VARIATIONS, seed),
                    &mut |preview, image| {
                        report(Report::Variation(variations.len(), preview.values.clone(), image.clone()));
                        variations.push(preview);
                    },
                )?;
            }
            Job::RedrawVariations => {
                let explorer = open(snapshot)?;
                for (index, preview) in variations.iter_mut().enumerate() {
                    let image = preview.draw(explorer)?;
                    report(Report::Variation(index, preview.values.clone(), image));
                }
            }
            Job::Fit { target, free } => {
                let target = match target {
                    FitTarget::File(path) => Target::Image(Pixels::read(&path)?),
                    FitTarget::Color(region, color) => Target::Color(region, color.into()),
                };
                let progress = &mut |fraction, error| report(Report::FitProgress(fraction, error));
                report(Report::Fitted(explore::fit(open(snapshot)?, &target, &free, progress)?, free));
            }
            Job::Compare(name, values) => {
                let graph = Box::new(open(snapshot)?.graph_with(&values)?);
                report(Report::Graph(Compared::Values { name, values }, graph));
            }
            Job::RebuildValues(name, values) => {
                let graph = Box::new(open(snapshot)?.graph_with(&values)?);
                report(Report::Rebuilt(Compared::Values { name, values }, graph));
            }
            Job::RebuildVersion(number, texts, constants) => {
                let graph = Box::new(earlier_builds.build(snapshot, &texts, constants)?);
                report(Report::Rebuilt(Compared::Build(number), graph));
            }
            Job::Mask(number) => {
                let mask = explore::affected_pixels(open(snapshot)?, &number)?;
                report(Report::Mask(number, mask));
            }
            Job::PresetImage(name, values) => {
                report(Report::PresetImage(name, Preview::new(values).draw(open(snapshot)?)?));
            }
        }
        Ok(())
    }
}

/// Puts an explorer of `snapshot` in the place of the last one.
fn reopen(last: &mut Option<Explorer>, snapshot: Snapshot, is_cancelled: Arc<AtomicBool>) -> Result<&mut Explorer> {
    let mut explorer = Explorer::open(snapshot, last.take())?;
    explorer.is_cancelled = is_cancelled;
    Ok(last.insert(explorer))
}

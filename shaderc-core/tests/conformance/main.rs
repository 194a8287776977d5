//! Runs the GLSL ES cases of the Khronos conformance suite, which are not part of this repository.

#[allow(dead_code, unused_imports, reason = "the cases need only a part of the harness")]
#[path = "../harness/mod.rs"]
mod harness;
#[path = "../khronos/mod.rs"]
mod khronos;

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, io, thread};

use harness::glsl::Compiled;
use harness::gpu::Gpu;
use khronos::{Case, Expect};

const USAGE: &str = "usage: cargo test --test conformance -- [FOLDER] [FILTER] [--verbose]

FOLDER      holds the `.test` files, at any depth; leave it out if KHRONOS_CASES names it
FILTER      runs only the cases whose name contains it, such as es300.switch
--verbose   prints the sources, diagnostics and WGSL of each case";

const VALID_GOAL: f64 = 99.5;
const INVALID_GOAL: f64 = 98.0;

struct Arguments {
    folder: PathBuf,
    filter: String,
    verbose: bool,
}

impl Arguments {
    fn from_env() -> Option<Self> {
        let (flags, mut words): (Vec<_>, Vec<_>) = env::args().skip(1).partition(|word| word.starts_with('-'));
        let folder = match words.first() {
            Some(first) if Path::new(first).is_dir() => words.remove(0).into(),
            _ => env::var_os("KHRONOS_CASES")?.into(),
        };
        let filter = words.pop().unwrap_or_default();
        let understood = words.is_empty() && flags.iter().all(|flag| flag == "--verbose" || flag == "-v");
        understood.then_some(Self { folder, filter, verbose: !flags.is_empty() })
    }
}

fn main() -> ExitCode {
    let Some(arguments) = Arguments::from_env() else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    match conforms(&arguments) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{}: {error}", arguments.folder.display());
            ExitCode::from(2)
        }
    }
}

fn conforms(arguments: &Arguments) -> io::Result<bool> {
    let mut cases = load(&arguments.folder, "")?;
    cases.retain(|case| case.name.contains(&arguments.filter));
    if cases.is_empty() {
        return Err(io::Error::other("there is no such case"));
    }
    let (cases, skipped): (Vec<_>, Vec<_>) = cases.into_iter().partition(|case| case.applies);
    let failures = run_all(&cases, arguments.verbose);
    for (case, cause) in &failures {
        println!("FAILED {} {cause}", case.name);
    }

    let score = |invalid: bool, what: &str| {
        let counts = |case: &Case| (case.expect == Expect::Refusal) == invalid;
        let total = cases.iter().filter(|case| counts(case)).count();
        let good = total - failures.iter().filter(|(case, _)| counts(case)).count();
        let percent = if total == 0 { 100.0 } else { 100.0 * good as f64 / total as f64 };
        println!("{good} of {total} {what} ({percent:.2}%)");
        percent
    };
    let (valid, invalid) = (score(false, "valid cases pass"), score(true, "invalid cases are refused"));
    println!("{} skipped as meant for other implementations", skipped.len());
    Ok(valid >= VALID_GOAL && invalid >= INVALID_GOAL)
}

/// The cases under `folder`, named by their path: `es300.switch.basic`.
fn load(folder: &Path, prefix: &str) -> io::Result<Vec<Case>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    let mut cases = Vec::new();
    for path in paths {
        let name = format!("{prefix}{}", path.file_stem().unwrap_or_default().display());
        if path.is_dir() {
            cases.extend(load(&path, &format!("{name}."))?);
        } else if path.extension().is_some_and(|extension| extension == "test") {
            let text = String::from_utf8_lossy(&fs::read(&path)?).replace("\r\n", "\n");
            cases.extend(khronos::parse(&name, &text).map_err(io::Error::other)?);
        }
    }
    Ok(cases)
}

/// The cases that fail, in order, with their causes.
fn run_all(cases: &[Case], verbose: bool) -> Vec<(&Case, String)> {
    let next = AtomicUsize::new(0);
    let work = || {
        // A device each, because a software driver compiles shaders on its queue's one thread.
        let gpu = Gpu::open();
        let share = std::iter::from_fn(|| cases.get(next.fetch_add(1, Ordering::Relaxed)));
        share.filter_map(|case| Some((case, run_one(&gpu, case, verbose).err()?))).collect::<Vec<_>>()
    };
    let count = thread::available_parallelism().map_or(1, usize::from).min(cases.len());
    let mut failures: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("every worker has a device")).collect()
    });
    failures.sort_by_key(|&(case, _)| &case.name);
    failures
}

fn run_one(gpu: &Gpu, case: &Case, verbose: bool) -> Result<(), String> {
    let show = |compiled: &Compiled<'_>| {
        if verbose {
            println!("==== {}\n{compiled}", case.name);
        }
    };
    panic::catch_unwind(AssertUnwindSafe(|| khronos::run(gpu, case, show))).unwrap_or_else(|_| Err("panicked".into()))
}

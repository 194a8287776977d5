//! The command line. Results go to standard output and all else to standard error.

mod adapters;
mod bake;
mod check;
mod compile;
mod controls;
mod create;
mod explore;
mod glslviewer_arguments;
mod language;
mod lsp;
mod options;
mod output;
mod planned;
mod player;
mod probe;
mod progress;
mod render;
mod run;
mod webcams;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use shadepad_engine::playback::DEFAULT_REWIND_BYTES;
use shadepad_sketch::error::{Error, Result, print_diagnostics, print_to_stderr, printable};
use shadepad_sketch::files::TemporaryFolder;
use shadepad_sketch::gallery;
use shadepad_sketch::threads::STACK_SIZE;
use shadepad_studio::settings;

use self::options::{PlayOptions, ReadOptions};
use self::output::{print_bytes, report};

const WRONG_CALL: u8 = 2;

/// A playground for GLSL: save a file and the image changes.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
#[command(after_help = examples(&["", "sketch.frag", "project.json", "new trails", "render trails -o trails.png"]))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    open: Open,
}

#[derive(Args)]
struct Open {
    /// A shader, a sketch folder or its manifest, Shadertoy JSON, or a folder to browse [default: the built-in gallery]
    path: Option<PathBuf>,
    /// Show only the image
    #[arg(long)]
    no_ui: bool,
    /// Play it once from start to end, full screen, and exit
    #[arg(long)]
    present: bool,
    /// Also open the output window, which shows only the image, on the other monitor if there is one
    #[arg(long)]
    projector: bool,
    /// Read the files four times a second, for network drives that report changes late or never
    #[arg(long)]
    poll: bool,
    /// The memory in which a simulation keeps snapshots for rewinding
    #[arg(long, value_name = "MIB", default_value_t = (DEFAULT_REWIND_BYTES >> 20) as u32)]
    rewind_memory: u32,
    /// Turn on this webcam, by its number in `shadepad webcams` or by a part of its name; the window remembers it
    #[arg(long, value_name = "NUMBER|NAME")]
    webcam: Option<String>,
    #[command(flatten)]
    playing: PlayOptions,
    #[command(flatten)]
    reading: ReadOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Render to an image, a numbered sequence, a video or an audio file, without a window
    #[command(after_help = examples(&["render sketch.frag -o still.png --size 3840x2160 --time 12", "render trails -o trails.mp4 --duration 10 --audio tune.wav"]))]
    Render(Box<render::Render>),
    /// Compile every pass and validate its WGSL; needs no GPU and no media
    #[command(after_help = examples(&["check sketch.frag trails", "check --json --target msl,hlsl project.json"]))]
    Check(check::Check),
    /// Print a shader as WGSL, SPIR-V, MSL or HLSL
    #[command(after_help = examples(&["compile sketch.frag", "compile trails --pass trails --target spirv -o trails.spv"]))]
    Compile(compile::Compile),
    /// Print a shader's interface as JSON
    #[command(after_help = examples(&["reflect sketch.frag"]))]
    Reflect(compile::Reflect),
    /// Print, as JSON, the variables in scope each time that a line runs for a pixel
    #[command(after_help = examples(&["probe sketch.frag --pixel 640,360 --line 8"]))]
    Probe(Box<probe::Probe>),
    /// Print a sketch's uniforms, constants and switches as JSON; needs no GPU
    #[command(after_help = examples(&["controls sketch.frag"]))]
    Controls(Box<controls::ListControls>),
    /// Rank the controls and numbers by how much they change a pixel or the whole image, as JSON
    #[command(after_help = examples(&["influence sketch.frag --pixel 640,360"]))]
    Influence(Box<explore::Influence>),
    /// Find the values of some controls that bring the image nearest to a target, and print them as JSON
    #[command(after_help = examples(&["fit sketch.frag --target photo.png --free tint,rings"]))]
    Fit(Box<explore::Fit>),
    /// Start a sketch from a template
    #[command(after_help = examples(&["new trails", "new scene --template ray-marcher"]))]
    New(create::New),
    /// Turn Shadertoy JSON into a sketch that can be edited
    #[command(after_help = examples(&["import project.json -o project"]))]
    Import(create::Import),
    /// Write a sketch as a web page, a program, or code for Shadertoy, with its values and keyframes folded in
    #[command(after_help = examples(&["bake sketch.frag -o page.html", "bake sketch.frag -o image.glsl"]))]
    Bake(Box<bake::Bake>),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp(lsp::Lsp),
    /// List the graphics adapters, with their features and limits
    #[command(after_help = examples(&["adapters", "adapters --baseline --json"]))]
    Adapters(adapters::Adapters),
    /// List the cameras that `--webcam` can choose from
    #[command(after_help = examples(&["webcams"]))]
    Webcams,
    /// Print a script that completes shadepad's commands and options in a shell
    #[command(after_help = examples(&[
        "completions bash > ~/.local/share/bash-completion/completions/shadepad",
        "completions fish > ~/.config/fish/completions/shadepad.fish",
    ]))]
    Completions { shell: Shell },
}

fn examples(calls: &[&str]) -> String {
    calls.iter().fold("Examples:".into(), |text, call| format!("{text}\n  shadepad {call}").trim_end().into())
}

/// The status is 1 for an error in the input and 2 for a wrong call.
fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off,shadepad=warn"))
        .format(|out, record| {
            writeln!(out, "[{:<5} {}] {}", record.level(), record.target(), printable(&record.args().to_string()))
        })
        .init();
    let (arguments, player_state) = match player::arguments() {
        Ok(arguments) => arguments,
        Err(error) => return report(&[error.into()]),
    };
    let (arguments, warnings) = glslviewer_arguments::translate(arguments, is_command);
    print_diagnostics(&warnings);
    let cli = match (Cli::try_parse_from(arguments), unknown_command()) {
        (Ok(cli), None) => cli,
        // Without options that belong to a command, the word may as well have been meant as a path.
        (Ok(_), Some(error)) => return report(&[error.into()]),
        (Err(_), Some(error)) => {
            print_diagnostics(&[error.into()]);
            return ExitCode::from(WRONG_CALL);
        }
        // The message quotes the argument, which may be a file's name that the shell has expanded.
        (Err(error), None) if error.use_stderr() => {
            print_to_stderr(&error.render().to_string());
            return ExitCode::from(WRONG_CALL);
        }
        (Err(help), None) => help.exit(),
    };
    let threads = rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build_global();
    let outcome = threads.map_err(|error| Error::new(format!("cannot start threads: {error}")));
    let outcome = outcome.and_then(|()| match cli.command {
        // Commands run in the pool for the sake of its stacks. A window must stay on the main thread.
        Some(command) => rayon::scope(|_| command.run()),
        None => cli.open.run(player_state.as_ref().map(TemporaryFolder::path)),
    });
    outcome.unwrap_or_else(|error| report(&[error.into()]))
}

fn is_command(word: &str) -> bool {
    word == "help" || Cli::command().find_subcommand(word).is_some()
}

/// A first word that is no command is taken for a path, so clap would blame whatever follows it.
fn unknown_command() -> Option<Error> {
    let word = std::env::args_os().nth(1)?.into_string().ok()?;
    let cli = Cli::command();
    let commands: Vec<&str> = cli.get_subcommands().map(clap::Command::get_name).chain(["help"]).collect();
    if !word.chars().all(char::is_alphabetic) || commands.contains(&word.as_str()) || Path::new(&word).exists() {
        return None;
    }
    let error = Error::new(format!("there is no command or file named `{word}`"));
    Some(error.hint(format!("the commands are {}", commands.join(", "))))
}

impl Command {
    fn run(self) -> Result<ExitCode> {
        match self {
            Self::Render(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Compile(command) => command.run(),
            Self::Reflect(command) => command.run(),
            Self::Probe(command) => command.run(),
            Self::Controls(command) => command.run(),
            Self::Influence(command) => command.run(),
            Self::Fit(command) => command.run(),
            Self::New(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Bake(command) => command.run(),
            Self::Lsp(command) => command.run(),
            Self::Adapters(command) => command.run(),
            Self::Webcams => webcams::run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "shadepad", &mut script);
                print_bytes(&script).map(|()| ExitCode::SUCCESS)
            }
        }
    }
}

impl Open {
    /// `player_state` is a player's folder for what the window remembers.
    fn run(self, player_state: Option<&Path>) -> Result<ExitCode> {
        if let Some(path) = self.path.as_ref().filter(|path| !path.exists()) {
            return Err(Error::in_file(path, "there is no such file").hint("`shadepad new DIR` starts a sketch"));
        }
        let shows_gallery = self.path.is_none();
        let mut request = self.playing.request(&self.reading, self.path.unwrap_or_else(gallery::first))?;
        request.options.polls = self.poll;
        if player_state.is_none() {
            self.reading.remember_folders(&request.source.path);
        }
        shadepad_studio::run(shadepad_studio::Launch {
            request,
            size: self.playing.size,
            start: self.playing.start(),
            remote: self.playing.remote(),
            graphics: self.playing.graphics.adapter_options(),
            shows_ui: !self.no_ui,
            shows_gallery,
            presents: self.present,
            opens_output: self.projector,
            rewind_bytes: u64::from(self.rewind_memory) << 20,
            microphone: self.playing.microphone,
            webcam: self.webcam.as_deref().map(webcams::find).transpose()?,
            state_folder: player_state.map_or_else(settings::state_folder, |folder| Ok(folder.into()))?,
            program: std::env::current_exe().ok(),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

//! A sketch as a program: a zip with a copy of the sketch, a copy of shadepad, and the file that has one play the other.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};
use shadepad_engine::audio;
use shadepad_engine::bake::Baked;
use shadepad_engine::player::Loaded;
use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{self, TemporaryFolder};
use shadepad_sketch::model::{Content, Stream, manifest};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::project::{self, ProjectData};
use shadepad_sketch::request::Request;
use shaderc_core::Diagnostic;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::edit::{Original, Workspace};

const PLAYER_FILE: &str = "player.toml";
const SKETCH_FOLDER: &str = "sketch";
/// The player is a copy of shadepad, so its licence goes with it.
const LICENSE: (&str, &str) = ("player-license.txt", include_str!("../../../LICENSE-MIT"));
/// The licences of shadepad's dependencies: their name in the zip, and where the release archive has them, from the binary.
const THIRD_PARTY_LICENSES: (&str, &str) = ("third-party-licenses.txt", "../share/doc/shadepad/THIRD-PARTY-LICENSES");

/// The file beside a player.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct PlayerFile {
    format: i64,
    /// What follows `shadepad --present`. Paths count from the player's folder.
    pub arguments: Vec<String>,
}

impl PlayerFile {
    /// The file beside the running program, and its folder. `None` unless the program is a player.
    pub fn find() -> Result<Option<(Self, PathBuf)>> {
        let path = env::current_exe().map(|program| program.with_file_name(PLAYER_FILE));
        let Some(path) = path.ok().filter(|path| path.is_file()) else { return Ok(None) };
        let file = manifest::parse(&files::Files::default().source(&path)?, "the player's file")?;
        Ok(Some((file, files::folder_of(&path).into())))
    }
}

/// The program plays with the values and the timeline of `controls`. The rest of its values file is from `saved`.
pub(crate) fn bake(sketch: &Loaded, controls: &Controls, saved: &ProjectData) -> Result<Baked> {
    let failed = |error: io::Error| Error::new(format!("cannot write the program: {error}"));
    let (plan, scratch) = (sketch.plan()?, TemporaryFolder::new_in(&env::temp_dir()).map_err(failed)?);
    let mut saved = ProjectData { values: controls.values.clone(), ..saved.clone() };
    saved.timeline.take.clone_from(&controls.timeline.take);
    saved.timeline.modulation.clone_from(&controls.timeline.modulation);
    // These include the curves of the cues, which then leave those controls alone.
    saved.timeline.tracks.clone_from(&controls.timeline.tracks);

    let (request, values_file) = (&sketch.request, &project::values_path(&sketch.request));
    let original = Original { request, saved: &saved, values_file, plan: Some(&plan) };
    let copied = Workspace::copy_of_build(&original, &sketch.files, &scratch.path().join(SKETCH_FOLDER))?;
    let mut arguments = arguments(&copied.request, scratch.path());
    arguments.extend(fixed_values(&plan, controls));
    let text = toml::to_string(&PlayerFile { format: manifest::FORMAT, arguments });
    files::write(&scratch.path().join(PLAYER_FILE), text.map_err(io::Error::other).map_err(failed)?.as_bytes())?;
    let bytes = pack(scratch.path()).map_err(failed)?;
    Ok(Baked { bytes, from_outside: copied.from_outside, warnings: Vec::from_iter(ffmpeg_notice(&plan)) })
}

/// The command line that opens the copy from `folder`.
fn arguments(request @ Request { source, options, .. }: &Request, folder: &Path) -> Vec<String> {
    let paths = [&source.path].into_iter().chain(&source.companions);
    let mut arguments = Vec::from_iter(paths.map(|path| portable(path, folder)));
    arguments.extend(request.reading_arguments());
    arguments.extend(options.loop_budget.map(|budget| format!("--loop-budget={budget}")));
    arguments
}

/// The values that a values file cannot give: those in place of keyframes or of a built-in value.
fn fixed_values<'a>(plan: &'a Plan, controls: &'a Controls) -> impl Iterator<Item = String> {
    let fixed = plan.controls.values().filter(|it| !it.is_adjustable || controls.overridden.contains(&it.name));
    fixed.filter_map(|control| {
        let numbers = Vec::from_iter(controls.tweaked(control)?.iter().map(f64::to_string));
        Some(format!("--set={}={}", control.name, numbers.join(",")))
    })
}

fn portable(path: &Path, folder: &Path) -> String {
    Vec::from_iter(files::relative(folder, path).iter().map(|part| part.to_string_lossy())).join("/")
}

fn ffmpeg_notice(plan: &Plan) -> Option<Diagnostic> {
    let inputs = plan.passes().iter().flat_map(|pass| pass.textures()).filter(|(texture, _)| texture.used);
    let streams = inputs.filter_map(|(_, input)| match &input.content {
        Content::Stream(Stream::Audio { file, .. } | Stream::Video { file, .. }) => file.as_ref(),
        _ => None,
    });
    let name = streams.chain(&plan.soundtrack).find(|path| audio::needs_ffmpeg(path))?.file_name()?.display();
    Some(Error::new(format!("the program plays {name} only where ffmpeg is installed")).into_warning())
}

/// The player and all that is in `folder`.
fn pack(folder: &Path) -> io::Result<Vec<u8>> {
    // Without optimisation, compressing the player would take minutes.
    let method = if cfg!(debug_assertions) { CompressionMethod::Stored } else { CompressionMethod::Deflated };
    let (mut zip, options) = (ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default());
    let mut add = |name: String, mode, bytes: &[u8]| {
        zip.start_file(name, options.compression_method(method).unix_permissions(mode))?;
        zip.write_all(bytes)
    };
    let mut player = fs::read(env::current_exe()?)?;
    hide_console(&mut player);
    add(format!("play{}", env::consts::EXE_SUFFIX), 0o755, &player)?;
    add(LICENSE.0.into(), 0o644, LICENSE.1.as_bytes())?;
    if let Ok(text) = fs::read(env::current_exe()?.with_file_name(THIRD_PARTY_LICENSES.1)) {
        add(THIRD_PARTY_LICENSES.0.into(), 0o644, &text)?;
    }
    let mut paths = vec![folder.to_owned()];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(&path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?);
            paths.sort_by(|a, b| b.cmp(a));
        } else {
            add(portable(&path, folder), 0o644, &fs::read(&path)?)?;
        }
    }
    Ok(zip.finish()?.into_inner())
}

/// Marks a Windows program as one that has no console window. Any other file stays as it is.
fn hide_console(program: &mut [u8]) -> Option<()> {
    const HEADER_POINTER: usize = 0x3c;
    const SUBSYSTEM: usize = 92;
    const WINDOWED: u8 = 2;
    let header = u32::from_le_bytes(*program.get(HEADER_POINTER..)?.first_chunk()?) as usize;
    if program.starts_with(b"MZ") && program.get(header..)?.starts_with(b"PE\0\0") {
        *program.get_mut(header + SUBSYSTEM)? = WINDOWED;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_subsystem_of_a_windows_program_changes() {
        let mut program = vec![0; 512];
        for (offset, bytes) in [(0, &b"MZ"[..]), (0x3c, &[0x80]), (0x80, b"PE\0\0"), (0x80 + 4 + 20 + 68, &[3])] {
            program[offset..offset + bytes.len()].copy_from_slice(bytes);
        }
        let (mut wanted, mut other) = (program.clone(), [b"\x7fE", &program[2..]].concat());
        wanted[0xdc] = 2;
        hide_console(&mut program);
        hide_console(&mut other);
        assert_eq!((program, other[0xdc]), (wanted, 3));
    }
}

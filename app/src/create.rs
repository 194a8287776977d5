//! `shadepad new` and `shadepad import`, which both write a sketch folder and never over an existing file.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use include_dir::{Dir, include_dir};
use shadepad_sketch::dialect::shadertoy;
use shadepad_sketch::error::{Result, print_diagnostics, printable_path, report_outside_files};
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::model::manifest;
use shadepad_sketch::project::{self, ProjectData};

use super::options::ReadOptions;
use super::output::print;

static TEMPLATE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../assets/template");

#[derive(Args)]
pub(crate) struct New {
    /// The folder to create
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl New {
    pub(crate) fn run(self) -> Result<ExitCode> {
        create(&self.folder, &Vec::from_iter(TEMPLATE.files().map(|file| (file.path().into(), file.contents().into()))))
    }
}

#[derive(Args)]
pub(crate) struct Import {
    /// Shadertoy JSON: one project or a bulk export
    file: PathBuf,
    /// The folder to create
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    reading: ReadOptions,
}

impl Import {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let request = self.reading.request_with_media(self.file)?;
        let mut inputs = Files::default();
        let mut contents = shadertoy::import(&request, &mut inputs)?;
        let saved = project::read(&project::values_path(&request), &mut Files::default());
        let saved = saved
            .map_err(|error| print_diagnostics(&[error.hint("it is not imported").into_warning()]))
            .unwrap_or_default();
        // Of a bulk export, the first project is the one that played.
        let manifest = contents.iter().map(|(name, _)| name).find(|name| name.ends_with(manifest::FILE_NAME));
        if let Some(manifest) = manifest
            && saved != ProjectData::default()
        {
            let name = manifest.with_extension(manifest::VALUES_EXTENSION);
            let text = project::text_for_new_file(&saved, &self.output.join(&name))?;
            contents.push((name, text.into_bytes()));
        }
        let status = create(&self.output, &contents)?;
        let home = project::Home::of(&request);
        let outside = inputs.media.iter().filter(|file| home.excludes(file));
        report_outside_files(&Vec::from_iter(outside.map(|file| files::identity(file))));
        Ok(status)
    }
}

/// Writes the files into a new folder, and prints the path of each.
fn create(folder: &Path, contents: &[(PathBuf, Vec<u8>)]) -> Result<ExitCode> {
    files::create_all(folder, contents)?;
    print(contents.iter().map(|(name, _)| printable_path(&folder.join(name)) + "\n").collect::<String>())?;
    Ok(ExitCode::SUCCESS)
}

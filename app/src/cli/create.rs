//! `shadepad new` and `shadepad import`, which both write a sketch folder and never over an existing file.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use include_dir::{Dir, include_dir};

use super::options::Reading;
use super::print;
use crate::dialect::shadertoy;
use crate::fault::Result;
use crate::files;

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
    reading: Reading,
}

impl Import {
    pub(crate) fn run(self) -> Result<ExitCode> {
        create(&self.output, &shadertoy::import(&self.reading.request_with_media(self.file)?)?)
    }
}

/// Prints the path of each file.
fn create(folder: &Path, contents: &[(PathBuf, Vec<u8>)]) -> Result<ExitCode> {
    files::create_all(folder, contents)?;
    print(contents.iter().map(|(name, _)| format!("{}\n", folder.join(name).display())).collect::<String>())?;
    Ok(ExitCode::SUCCESS)
}

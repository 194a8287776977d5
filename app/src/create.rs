//! `shadepad new` and `shadepad import`, which both write a sketch folder and never over an existing file.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser};
use shadepad_sketch::authoring::{self, Template};
use shadepad_sketch::error::{Result, print_diagnostics, printable_path, report_outside_files};
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::project;

use super::options::ReadOptions;
use super::output::print;

#[derive(Args)]
pub(crate) struct New {
    /// The folder to create
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What to start from
    #[arg(long, value_name = "NAME", default_value = "feedback", ignore_case = true, value_parser = template_names())]
    template: String,
}

fn template_names() -> PossibleValuesParser {
    Template::ALL.map(|template| PossibleValue::new(template.name).help(template.title)).into()
}

impl New {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let chosen = Template::ALL.into_iter().filter(|template| template.name.eq_ignore_ascii_case(&self.template));
        create(&self.folder, &Vec::from_iter(chosen.flat_map(Template::files)))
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
        let saved = project::read(&project::values_path(&request), &mut Files::default());
        let saved = saved
            .map_err(|error| print_diagnostics(&[error.hint("it is not imported").into_warning()]))
            .unwrap_or_default();
        let contents = authoring::import(&request, &saved, &self.output, &mut inputs)?;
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

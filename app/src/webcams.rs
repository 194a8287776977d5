//! `shadepad webcams`, and the choice that `--webcam` makes among them.

use std::process::ExitCode;

use shadepad_engine::media::cameras;
use shadepad_sketch::error::{Error, Result, print_diagnostics};
use shadepad_sketch::named::by_number_or_name;

use super::output::print;

pub(super) fn run() -> Result<ExitCode> {
    let names = names()?;
    if names.is_empty() {
        print_diagnostics(&[Error::new("no webcam is connected").into_warning()]);
    }
    print(String::from_iter((1..).zip(names).map(|(number, name)| format!("{number}  {name}\n"))))?;
    Ok(ExitCode::SUCCESS)
}

/// The whole name of the camera that the user means.
pub(super) fn find(wanted: &str) -> Result<String> {
    let mut names = names()?;
    let Some(index) = by_number_or_name(&names, wanted) else {
        return Err(Error::new(format!("there is no webcam `{wanted}`")).hint("`shadepad webcams` lists them"));
    };
    Ok(names.swap_remove(index))
}

fn names() -> Result<Vec<String>> {
    Ok(cameras::list()?.into_iter().map(|camera| camera.name).collect())
}

//! Writes a command's results to standard output or a file, and its diagnostics to standard error.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use serde::Serialize;
use shadepad_sketch::error::{Error, Result, has_errors, print_diagnostics, printable};
use shadepad_sketch::files::{self, Files};
use shaderc_core::Diagnostic;

/// Prints diagnostics, and returns the exit status that they call for.
pub(crate) fn report(diagnostics: &[Diagnostic]) -> ExitCode {
    print_diagnostics(diagnostics);
    if has_errors(diagnostics) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// Writes a result to `output`, which must be none of the `inputs`, or else prints it.
pub(crate) fn deliver(bytes: &[u8], output: Option<&Path>, inputs: &Files) -> Result<()> {
    let Some(path) = output else { return print_bytes(bytes) };
    inputs.protect_from(path)?;
    files::write(path, bytes)
}

/// Prints JSON on one line.
pub(crate) fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string(value).map_err(|error| Error::new(error.to_string()))? + "\n")
}

/// Prints text, with its control characters escaped.
pub(crate) fn print(text: impl AsRef<str>) -> Result<()> {
    print_bytes(printable(text.as_ref()).as_bytes())
}

/// Prints generated code, which may be binary. A reader that has closed the pipe, as `head` does, is no error.
pub(crate) fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

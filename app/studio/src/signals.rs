//! Ends the program in good order on SIGINT, SIGHUP and SIGTERM.

use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use shadepad_sketch::{files, threads};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::low_level::{emulate_default_handler, pipe};

/// How long the program gets to end by itself. It may be waiting for a driver that never answers, and whoever sent
/// the signal may follow it with SIGKILL after a few seconds.
const GRACE: Duration = Duration::from_secs(3);

/// `close` is given the signal, on another thread. If the process still runs after a while, or at a second signal, that
/// thread calls `last_resort`, removes the temporary files and ends the process.
pub fn listen(
    close: impl Fn(i32) + Clone + Send + 'static,
    last_resort: impl Fn() + Clone + Send + 'static,
) -> io::Result<()> {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // That is how `nohup` asks for a program to outlive its terminal.
        if signal == SIGHUP && is_ignored(signal) {
            continue;
        }
        let ((mut reader, writer), close, last_resort) = (UnixStream::pair()?, close.clone(), last_resort.clone());
        threads::builder("signal").spawn(move || {
            if reader.read_exact(&mut [0]).is_ok() {
                close(signal);
                _ = reader.set_read_timeout(Some(GRACE)).and_then(|()| reader.read_exact(&mut [0]));
                last_resort();
                exit(signal);
            }
        })?;
        pipe::register(signal, writer)?;
    }
    Ok(())
}

/// Ends the process as the signal would have.
pub fn exit(signal: i32) {
    files::clean_up_and_exit(|| _ = emulate_default_handler(signal));
}

#[expect(unsafe_code, reason = "only `sigaction` reveals how a signal is handled")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and without a new action the call only fills in the current one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

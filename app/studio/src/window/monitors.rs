//! Which monitor the output window belongs on.

use winit::monitor::MonitorHandle;

use crate::live::Options;

/// Where the output window is to be. The monitor is given by its name.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Place {
    /// `None` if the window system does not say which there are.
    pub monitor: Option<String>,
    pub is_full_screen: bool,
}

/// Monitors with the same name are told apart by a number.
pub(super) fn named(monitors: impl Iterator<Item = MonitorHandle>) -> Vec<(String, MonitorHandle)> {
    let mut named: Vec<(String, MonitorHandle)> = Vec::new();
    for (index, monitor) in monitors.enumerate() {
        let name = monitor.name().unwrap_or_else(|| "Monitor".into());
        let is_taken = named.iter().any(|(other, _)| *other == name);
        named.push((if is_taken { format!("{name} ({})", index + 1) } else { name }, monitor));
    }
    named
}

/// `main` is the monitor of the main window. The output never covers that because another has been unplugged, which
/// `had_several` tells.
pub(super) fn place(options: &Options, names: &[String], main: Option<&String>, had_several: bool) -> Place {
    let main = main.or(names.first());
    let (monitor, is_fallback) = match &options.monitor {
        Some(chosen) if names.contains(chosen) => (Some(chosen), false),
        Some(_) => (main, true),
        None => names.iter().find(|name| Some(*name) != main).map_or((main, had_several), |other| (Some(other), false)),
    };
    Place { monitor: monitor.cloned(), is_full_screen: !is_fallback && options.full_screen.unwrap_or(monitor != main) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_output_fills_the_other_monitor_and_shrinks_while_that_is_unplugged() {
        let (both, mut options) = (["laptop".to_owned(), "projector".to_owned()], Options::default());
        let at = |options: &Options, count: usize, had_several| {
            let Place { monitor, is_full_screen } = place(options, &both[..count], both[..count].first(), had_several);
            format!("{} {is_full_screen}", monitor.unwrap_or_default())
        };
        assert_eq!([0, 1, 2].map(|count| at(&options, count, false)), [" false", "laptop false", "projector true"]);
        options.full_screen = Some(true);
        assert_eq!([false, true].map(|had_several| at(&options, 1, had_several)), ["laptop true", "laptop false"]);
        options.monitor = Some("projector".into());
        assert_eq!([1, 2].map(|count| at(&options, count, false)), ["laptop false", "projector true"]);
    }
}

//! Lists the system's cameras, and says how ffmpeg opens each.

use std::path::Path;

use shadepad_sketch::error::{Error, Result};

use super::ffmpeg::Ffmpeg;

#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// No two cameras have the same name. A choice is remembered by name, because numbers change as cameras are plugged
    /// in.
    pub name: String,
    /// The identifier that ffmpeg opens the camera by.
    device: String,
}

#[derive(Clone, Copy)]
pub(super) enum CaptureApi {
    AvFoundation,
    DirectShow,
    Video4Linux,
}

impl CaptureApi {
    pub(super) const NATIVE: Self = if cfg!(target_os = "macos") {
        Self::AvFoundation
    } else if cfg!(windows) {
        Self::DirectShow
    } else {
        Self::Video4Linux
    };

    /// ffmpeg's input options.
    pub(super) fn input(self, Camera { device, .. }: &Camera) -> Vec<String> {
        let options: &[&str] = match self {
            // Many cameras lack avfoundation's default rate, which is 29.97.
            Self::AvFoundation => &["-f", "avfoundation", "-framerate", "30", "-i", device],
            // dshow's default buffer of 3 MB is smaller than one 1080p frame.
            Self::DirectShow => &["-f", "dshow", "-rtbufsize", "64M", "-i", &format!("video={device}")],
            Self::Video4Linux => &["-f", "v4l2", "-i", device],
        };
        options.iter().map(|&option| option.into()).collect()
    }
}

/// The cameras, in the system's order. This waits for ffmpeg.
pub fn list() -> Result<Vec<Camera>> {
    let listing = |format| Ffmpeg::info_lines(Ffmpeg::command().args(["-f", format, "-list_devices", "1", "-i", ""]));
    Ok(with_distinct_names(match CaptureApi::NATIVE {
        CaptureApi::AvFoundation => from_avfoundation(&listing("avfoundation")?),
        CaptureApi::DirectShow => from_directshow(&listing("dshow")?),
        CaptureApi::Video4Linux => from_sysfs(Path::new("/sys/class/video4linux")),
    }))
}

/// The camera of that name, or without a name the first. Another camera never stands in for a missing one, as it may
/// show something private.
pub(super) fn named(cameras: Vec<Camera>, name: Option<&str>) -> Result<Camera> {
    let found = cameras.into_iter().find(|camera| name.is_none_or(|name| camera.name == name));
    found.ok_or_else(|| match name {
        Some(name) => Error::new(format!("the webcam `{name}` is not connected; choose another under Inputs")),
        None => Error::new("no webcam is connected"),
    })
}

fn with_distinct_names(cameras: Vec<Camera>) -> Vec<Camera> {
    let mut distinct = cameras.clone();
    for (index, camera) in distinct.iter_mut().enumerate() {
        let namesakes = cameras[..index].iter().filter(|other| other.name == camera.name).count();
        if namesakes > 0 {
            camera.name += &format!(" ({})", namesakes + 1);
        }
    }
    distinct
}

/// Lines such as `[0] FaceTime HD Camera`. Screens are listed as cameras, and microphones after them.
fn from_avfoundation(lines: &[String]) -> Vec<Camera> {
    let video = lines.iter().take_while(|line| !line.starts_with("AVFoundation audio devices"));
    let entries = video.filter_map(|line| line.strip_prefix('[')?.split_once("] "));
    let cameras = entries.filter(|(_, name)| !name.starts_with("Capture screen "));
    cameras.map(|(index, name)| Camera { name: name.into(), device: index.into() }).collect()
}

/// Pairs of lines: `"NAME" (video)` and `Alternative name "DEVICE"`. Before version 5, ffmpeg gives no kinds and
/// lists microphones last. A virtual camera that is not running has the kind `none`.
fn from_directshow(lines: &[String]) -> Vec<Camera> {
    let end = lines.iter().position(|line| line.starts_with("DirectShow audio devices")).unwrap_or(lines.len());
    let camera = |pair: &[String]| {
        let (name, kinds) = pair[0].trim().strip_prefix('"')?.rsplit_once('"')?;
        let device = pair[1].trim().strip_prefix("Alternative name \"")?.strip_suffix('"')?;
        (kinds.trim() != "(audio)").then(|| Camera { name: name.into(), device: device.into() })
    };
    lines[..end].windows(2).filter_map(camera).collect()
}

/// A USB camera has a second node, with index 1, which gives only metadata.
fn from_sysfs(class: &Path) -> Vec<Camera> {
    let nodes = class.read_dir().into_iter().flatten().flatten();
    let mut numbers: Vec<u32> =
        nodes.filter_map(|node| node.file_name().to_str()?.strip_prefix("video")?.parse().ok()).collect();
    numbers.sort_unstable();
    let camera = |number: u32| {
        let attribute = |name| std::fs::read_to_string(class.join(format!("video{number}")).join(name)).ok();
        let (name, device) = (attribute("name")?.trim().into(), format!("/dev/video{number}"));
        (attribute("index")?.trim() == "0").then_some(Camera { name, device })
    };
    numbers.into_iter().filter_map(camera).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<String> {
        text.lines().map(Into::into).collect()
    }

    /// Each camera's name, and the options that open it.
    fn described(api: CaptureApi, cameras: Vec<Camera>) -> Vec<String> {
        with_distinct_names(cameras).iter().map(|it| format!("{}: {}", it.name, api.input(it).join(" "))).collect()
    }

    #[test]
    fn windows_cameras_are_opened_by_their_unique_names_in_old_and_new_listings() {
        let new = "\"Cam: \"HD\"\" (video)\n  Alternative name \"@a\"\n\"Mic\" (audio)\n  Alternative name \"@m\"\n\
                   \"Cam: \"HD\"\" (audio, video)\n  Alternative name \"@b\"";
        let old = "DirectShow video devices (some may be both)\n \"Cam: \"HD\"\"\n    Alternative name \"@a\"\n \
                   \"Cam: \"HD\"\"\n    Alternative name \"@b\"\nDirectShow audio devices\n \"Mic\"\n    Alternative name \"@m\"";
        for listing in [new, old] {
            assert_eq!(
                described(CaptureApi::DirectShow, from_directshow(&lines(listing))),
                [
                    "Cam: \"HD\": -f dshow -rtbufsize 64M -i video=@a",
                    "Cam: \"HD\" (2): -f dshow -rtbufsize 64M -i video=@b"
                ]
            );
        }
    }

    #[test]
    fn screens_and_microphones_are_no_cameras_on_macos() {
        let listing = "AVFoundation video devices:\n[0] Built-in\n[1] 4K [USB]\n[2] Capture screen 0\n\
                       AVFoundation audio devices:\n[0] Microphone";
        assert_eq!(
            described(CaptureApi::AvFoundation, from_avfoundation(&lines(listing))),
            ["Built-in: -f avfoundation -framerate 30 -i 0", "4K [USB]: -f avfoundation -framerate 30 -i 1"]
        );
    }

    #[test]
    fn linux_has_one_camera_for_each_device_and_a_missing_one_is_not_replaced() {
        let class = tempfile::tempdir().unwrap();
        for (node, name, index) in
            [("video10", "Loop\n", "0\n"), ("video2", "USB\n", "0\n"), ("video3", "USB\n", "1\n")]
        {
            for (attribute, text) in [("name", name), ("index", index)] {
                shadepad_sketch::files::write(&class.path().join(node).join(attribute), text.as_bytes()).unwrap();
            }
        }
        let cameras = from_sysfs(class.path());
        assert_eq!(
            described(CaptureApi::Video4Linux, cameras.clone()),
            ["USB: -f v4l2 -i /dev/video2", "Loop: -f v4l2 -i /dev/video10"]
        );
        let chosen = |name| named(cameras.clone(), name).map(|camera| camera.device).ok();
        assert_eq!(
            [None, Some("Loop"), Some("Gone")].map(chosen),
            [Some("/dev/video2".into()), Some("/dev/video10".into()), None]
        );
    }
}

//! Drives Chromium by its DevTools protocol, over a pipe. `CHROMIUM` names the program, if it is not Debian's.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbaImage;
use serde_json::{Value, json};

use crate::support::Folder;

const FLAGS: &str = "--headless --no-sandbox --remote-debugging-pipe --no-first-run --disable-background-networking \
                     --disable-component-update --enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader \
                     --use-webgpu-adapter=swiftshader --use-angle=swiftshader --enable-unsafe-swiftshader \
                     --use-fake-device-for-media-stream --use-fake-ui-for-media-stream";
const PATIENCE: Duration = Duration::from_secs(240);
/// The page's player, in a script.
pub(crate) const PLAYER: &str = "document.querySelector('shadepad-player')";

fn program() -> PathBuf {
    std::env::var_os("CHROMIUM").map_or("/usr/lib/chromium/chromium".into(), PathBuf::from)
}

/// The Vulkan driver that the browser draws with.
pub(crate) fn swiftshader() -> String {
    program().with_file_name("vk_swiftshader_icd.json").display().to_string()
}

/// The share of the pixels that are within 8 levels.
pub(crate) fn share_alike(image: &RgbaImage, wanted: &RgbaImage) -> f64 {
    assert_eq!(image.dimensions(), wanted.dimensions());
    let alike = image.pixels().zip(wanted.pixels()).filter(|(a, b)| (0..4).all(|it| a[it].abs_diff(b[it]) <= 8));
    alike.count() as f64 / wanted.pixels().len() as f64
}

pub(crate) struct Browser {
    process: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    calls: u64,
    /// Errors and warnings on the console, and requests for anything but the page itself.
    complaints: Vec<Value>,
}

impl Browser {
    pub(crate) fn start(folder: &Folder) -> Self {
        // Chromium takes its pipe on the descriptors 3 and 4.
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#]).arg(program());
        command.args(FLAGS.split_whitespace()).arg(format!("--user-data-dir={}", folder.path("browser").display()));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("a shell");
        let (output, (sender, messages)) = (BufReader::new(process.stdout.take().expect("a pipe")), mpsc::channel());
        std::thread::spawn(move || {
            let mut texts = output.split(0).map_while(Result::ok);
            texts.try_for_each(|text| sender.send(serde_json::from_slice(&text).expect("JSON")))
        });
        let mut browser = Self { process, messages, session: None, calls: 0, complaints: Vec::new() };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attached =
            browser.call("Target.attachToTarget", json!({ "targetId": target["targetId"], "flatten": true }));
        browser.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        let screen = json!({ "width": 640, "height": 360, "deviceScaleFactor": 1, "mobile": false });
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        browser
    }

    #[track_caller]
    pub(crate) fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let mut reply = self.wait_for(|message| message["id"] == id);
        assert!(reply.get("error").is_none(), "{method}: {reply}");
        reply["result"].take()
    }

    fn send(&mut self, method: &str, params: Value) -> u64 {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        let pipe = self.process.stdin.as_mut().expect("a pipe");
        pipe.write_all(format!("{message}\0").as_bytes()).expect("Chromium is installed");
        self.calls
    }

    #[track_caller]
    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.messages.recv_timeout(PATIENCE).expect("Chromium is installed, and answers");
            let params = &message["params"];
            let is_complaint = match message["method"].as_str().unwrap_or_default() {
                "Runtime.exceptionThrown" | "Runtime.consoleAPICalled" => true,
                "Log.entryAdded" => params["entry"]["level"] == "error",
                "Network.requestWillBeSent" => {
                    let url = params["request"]["url"].as_str().unwrap_or_default();
                    params["type"] != "Document" && !url.starts_with("data:") && !url.starts_with("blob:")
                }
                _ => false,
            };
            if is_wanted(&message) {
                return message;
            }
            self.complaints.extend(is_complaint.then_some(message));
        }
    }

    pub(crate) fn open(&mut self, page: &Path, query: &str) {
        self.send("Page.navigate", json!({ "url": format!("file://{}?{query}", page.display()) }));
        self.wait_for(|message| message["method"] == "Page.loadEventFired");
    }

    /// The value of an expression, or of the promise that it gives.
    #[track_caller]
    pub(crate) fn evaluate(&mut self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut outcome = self.call("Runtime.evaluate", params);
        assert!(outcome.get("exceptionDetails").is_none(), "{expression}: {}", outcome["result"]["description"]);
        outcome["result"]["value"].take()
    }

    /// The current frame. It fails if the page has logged an error or asked for a file.
    #[track_caller]
    pub(crate) fn snapshot(&mut self) -> RgbaImage {
        let url = self.evaluate(&format!("{PLAYER}.snapshot()"));
        assert!(self.complaints.is_empty(), "{:?}", self.complaints);
        decode(&url)
    }

    /// The whole page as it is shown.
    pub(crate) fn screenshot(&mut self) -> RgbaImage {
        let shot = self.call("Page.captureScreenshot", json!({}));
        decode(&json!(format!("data:image/png;base64,{}", shot["data"].as_str().expect("an image"))))
    }

    /// Waits until the top left pixel is as wanted.
    #[track_caller]
    pub(crate) fn await_corner(&mut self, is_wanted: impl Fn([u8; 4]) -> bool) {
        let start = Instant::now();
        while let corner = self.snapshot()[(0, 0)].0
            && !is_wanted(corner)
        {
            assert!(start.elapsed() < PATIENCE / 4, "the corner stays {corner:?}");
        }
    }

    /// The last of a Shadertoy project's first `frames`, as WebGL 2 draws it.
    #[track_caller]
    pub(crate) fn shadertoy_frame(&mut self, project: &Value, [width, height]: [u32; 2], frames: u32) -> RgbaImage {
        let script = include_str!("../../web/test/shadertoy.js");
        decode(&self.evaluate(&format!("{{ {script}\n drawProject({project}.Shader, {width}, {height}, {frames}) }}")))
    }

    /// Presses the mouse on a part of the player, at a fraction of its width, and lets go unless `holds`.
    #[track_caller]
    pub(crate) fn press(&mut self, selector: &str, fraction: f64, holds: bool) {
        let part = format!("{PLAYER}.shadowRoot.querySelector(`{selector}`).getBoundingClientRect()");
        let place = self.evaluate(&format!("(it => [it.x + {fraction} * it.width, it.y + it.height / 2])({part})"));
        let events = [("mouseMoved", 0), ("mousePressed", 1), ("mouseReleased", 0)];
        for (kind, buttons) in events.into_iter().take(if holds { 2 } else { 3 }) {
            let button = if kind == "mouseMoved" { "none" } else { "left" };
            let event = json!({ "type": kind, "x": place[0], "y": place[1], "button": button, "buttons": buttons, "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }
}

/// Chromium exits when its pipe is closed.
impl Drop for Browser {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        _ = self.process.wait();
    }
}

fn decode(url: &Value) -> RgbaImage {
    let png = url.as_str().and_then(|url| url.strip_prefix("data:image/png;base64,")).expect("a PNG");
    image::load_from_memory(&BASE64_STANDARD.decode(png).expect("base64")).expect("an image").into_rgba8()
}

//! What the extension declares for a shader.

use std::fmt::Write;

use shaderc_core::Source;

use super::directives::{CHANNELS, Directives};
use crate::dialect::clues::Clues;
use crate::dialect::sandbox;
use crate::dialect::top_level::TopLevel;
use crate::model::{Feed, Pass};

/// Type, name and array size.
const UNIFORMS: [(&str, &str, &str); 12] = [
    ("vec3", "iResolution", ""),
    ("float", "iTime", ""),
    ("float", "iTimeDelta", ""),
    ("int", "iFrame", ""),
    ("vec4", "iDate", ""),
    ("vec4", "iMouse", ""),
    ("vec4", "iMouseButton", ""),
    ("mat4", "iViewMatrix", ""),
    ("float", "iSampleRate", ""),
    ("vec3", "iChannelResolution", "[10]"),
    ("float", "iGlobalTime", ""),
    ("int", "iGlobalFrame", ""),
];

/// In the order of the keyboard texture's rows.
const KEY_STATES: [&str; 4] = ["Down", "Pressed", "Toggled", "Released"];

/// Runs of JavaScript key codes: the first code, and the names in order. The misspellings are the extension's.
const KEYS: [(u32, &str); 15] = [
    (8, "Backspace Tab"),
    (13, "Enter"),
    (16, "Shift Ctrl Alt Pause Caps"),
    (27, "Escape"),
    (32, "Space PageUp PageDown End Home LeftArrow UpArrow RightArrow DownArrow"),
    (45, "Insert Delete"),
    (48, "0 1 2 3 4 5 6 7 8 9"),
    (65, "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z LeftWindow RightWindows Select"),
    (96, "Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9"),
    (106, "NumpadMultiply NumpadAdd"),
    (109, "NumpadSubtract NumpadPeriod NumpadDivide"),
    (112, "F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"),
    (144, "NumLock ScrollLock"),
    (186, "SemiColon Equal Comma Dash Period ForwardSlash GraveAccent"),
    (219, "OpenBracket BackSlash CloseBraket SingleQuote"),
];

pub(super) fn channel_name(index: usize) -> String {
    format!("iChannel{index}")
}

/// The prelude for a stage made of `sources`. It leaves out what they declare for themselves.
pub(super) fn source(directives: &Directives, sources: &[Source]) -> Source {
    let texts = || sources.iter().map(|source| source.text.as_str());
    let own = TopLevel::new(texts()).globals();
    let clues = Vec::from_iter(texts().map(Clues::new));
    let mut text = String::from("precision highp float;\nprecision highp int;\n");
    let mut declare = |ty: &str, name: &str, array: &str| {
        if !own.contains(name) {
            _ = writeln!(text, "uniform {ty} {name}{array};");
        }
    };

    for (ty, name, array) in UNIFORMS {
        declare(ty, name, array);
    }
    for uniform in &directives.uniforms {
        declare(uniform.ty, &uniform.name, "");
    }
    for index in 0..CHANNELS {
        let (name, channel) = (channel_name(index), directives.channels.get(&index));
        if channel.is_some() || clues.iter().any(|clues| clues.mentions(&name)) {
            let is_cube = channel.is_some_and(|channel| channel.is_cube);
            declare(if is_cube { "samplerCube" } else { "sampler2D" }, &name, "");
        }
    }
    if directives.has_keyboard {
        declare("sampler2D", "iKeyboard", "");
        text += &keyboard(|name| !own.contains(name));
    }
    Source::new("<shader-toy prelude>", text)
}

fn keyboard(is_free: impl Fn(&str) -> bool) -> String {
    let keys = KEYS.into_iter().flat_map(|(first, names)| (first..).zip(names.split(' ')));
    let keys = keys.map(|(code, key)| (code, format!("Key_{key}"))).filter(|(_, name)| is_free(name));
    let mut text: String = keys.map(|(code, name)| format!("const int {name} = {code};\n")).collect();
    for (row, state) in KEY_STATES.iter().enumerate() {
        _ = writeln!(
            text,
            "bool isKey{state}(int key) {{ return texelFetch(iKeyboard, ivec2(key, {row}), 0).r > 0.5; }}"
        );
    }
    text
}

/// Adds the feeds that the extension has beyond Shadertoy's.
pub(super) fn feed(pass: &mut Pass, directives: &Directives) {
    let sizes = (0..CHANNELS).map(|index| Feed::TextureSize(channel_name(index)));
    pass.feed(sandbox::FEEDS);
    pass.feed([
        ("iChannelResolution", Feed::List(sizes.collect())),
        ("iMouseButton", Feed::Buttons),
        ("iViewMatrix", if directives.has_camera { Feed::InverseView } else { Feed::identity(4) }),
    ]);
    pass.feeds.retain(|name, _| directives.uniforms.iter().all(|uniform| uniform.name != *name));
}

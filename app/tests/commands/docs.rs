//! The commands, shaders and files that the manual and the help show, run as they stand.
//!
//! A block whose fence names a file, as in `glsl a.frag`, is saved under that name. With `+a.frag` it is appended.

use std::fs;

use shadepad_sketch::authoring::{NewPass, PassEdit, PassTemplate};

use crate::in_repository;
use crate::support::{Folder, Outcome, RED, shader};

/// The examples render large images and long videos, so these options are given smaller values.
const SMALL: [(&str, &str); 5] = [
    ("--size", "32x18"),
    ("--duration", "0.1"),
    ("--cross-fade", "0.05"),
    ("--supersample", "2"),
    ("--motion-blur", "2"),
];

struct Block<'a> {
    language: &'a str,
    file: Option<&'a str>,
    text: &'a str,
}

/// The path in the repository and the text of the README and of each page of the manual.
fn pages() -> Vec<(String, String)> {
    let mut paths = vec!["README.md".to_string()];
    for group in in_repository("docs").read_dir().expect("the manual").flatten() {
        for file in group.path().read_dir().expect("docs/ holds only folders of pages").flatten() {
            paths.push(format!("docs/{}/{}", group.file_name().display(), file.file_name().display()));
        }
    }
    paths.into_iter().map(|path| (path.clone(), page(&path))).collect()
}

fn page(path: &str) -> String {
    fs::read_to_string(in_repository(path)).expect("a page")
}

fn blocks(page: &str) -> impl Iterator<Item = Block<'_>> {
    page.split("```").skip(1).step_by(2).map(|block| {
        let (fence, text) = block.split_once('\n').expect("a line for the fence");
        let mut words = fence.split(' ');
        Block { language: words.next().unwrap_or_default(), file: words.next(), text }
    })
}

/// The arguments of each line that calls shadepad, without a comment or a redirection.
fn calls(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().filter_map(|line| line.trim_start_matches([' ', '$']).strip_prefix("shadepad"));
    lines.filter(|rest| rest.is_empty() || rest.starts_with(' ')).filter_map(|rest| rest.split(['#', '>']).next())
}

fn help(folder: &Folder, command: &str) -> String {
    folder.run(&format!("{command} --help")).succeeds().stdout
}

fn commands(folder: &Folder) -> Vec<String> {
    let help = help(folder, "");
    let list = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    list.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").map(Into::into).collect()
}

/// A folder with the files that the examples assume. `sketch.frag` comes from the README.
fn example_folder() -> Folder {
    let code = "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }";
    let project = serde_json::json!({ "renderpass": [{ "type": "image", "code": code }] }).to_string();
    let folder = Folder::with(&[("project.json", &project), ("poster.frag", &shader("", "uv, 0, 1"))]);
    folder.write("demo/a.frag", shader("", "1"));
    folder.write("demo/shadepad.toml", "format = 1\n[[pass]]\nfragment = 'a.frag'");
    folder.write_image("photo.png", 2, &[[200, 100, 50, 255]; 4]);
    folder.write_audio("tune.wav", 8000, 1.0, |time| [time.sin(); 2]);
    for block in blocks(&page("README.md")) {
        save(&folder, &block);
    }
    folder
}

fn save(folder: &Folder, block: &Block) {
    match block.file.map(|file| (file, file.strip_prefix('+'))) {
        Some((_, Some(file))) => {
            folder.write(file, fs::read_to_string(folder.path(file)).expect("a file") + block.text)
        }
        Some((file, None)) => folder.write(file, block.text),
        None => {}
    }
}

/// A call that would open the window has to get as far as looking for a display, and its sketch has to draw.
fn run(folder: &Folder, call: &str, commands: &[String]) -> Outcome {
    let mut words = Vec::from_iter(call.split_whitespace());
    for (option, value) in SMALL {
        if let Some(at) = words.iter().position(|word| *word == option) {
            words[at + 1] = value;
        }
    }
    match words.first() {
        Some(&"render") if !words.contains(&"--size") => words.extend(["--size", "32x18"]),
        Some(first) if commands.iter().any(|command| command == first) => {}
        path => {
            // A folder without a manifest opens the browser, and has no image of its own.
            let is_browsed =
                |path: &str| folder.path(path).is_dir() && !folder.path(path).join("shadepad.toml").exists();
            if let Some(path) = path.filter(|path| !is_browsed(path)) {
                folder.render(path);
            }
            // Other systems always have a display.
            let is_opened = cfg!(target_os = "linux");
            return if is_opened { folder.run(call).fails(&["display"]) } else { folder.run("--help") };
        }
    }
    folder.run(&words.join(" ")).succeeds()
}

#[test]
fn every_command_in_the_manual_runs_and_prints_what_is_shown() {
    let (commands, mut count) = (commands(&Folder::with(&[])), 0);
    for (path, page) in pages().into_iter().filter(|(path, _)| path != "docs/guide/tutorial.md") {
        let folder = example_folder();
        for block in blocks(&page).inspect(|block| save(&folder, block)) {
            if !["sh", "console"].contains(&block.language) {
                continue;
            }
            for call in calls(block.text) {
                println!("{path}: shadepad{call}");
                let printed = run(&folder, call, &commands).stdout;
                assert!(block.language == "sh" || block.text.ends_with(&printed), "{printed}");
                count += 1;
            }
        }
    }
    assert!(count > 10, "only {count} were found");
}

#[test]
fn every_example_in_the_help_runs() {
    let commands = commands(&Folder::with(&[]));
    for command in commands.iter().map(String::as_str).filter(|&command| command != "lsp").chain([""]) {
        let folder = example_folder();
        let help = help(&folder, command);
        let examples = help.split_once("Examples:").unwrap_or_else(|| panic!("`{command}` has no example")).1;
        if !examples.contains("new trails") {
            folder.run("new trails").succeeds();
        }
        for call in calls(examples) {
            run(&folder, call, &commands);
        }
    }
}

#[test]
fn the_tutorial_ends_in_a_video_with_its_keyframes_and_its_music() {
    let folder = example_folder();
    let (commands, page) = (commands(&folder), page("docs/guide/tutorial.md"));
    // The steps that the tutorial takes in the window.
    folder.run("new . --template ray-marcher").succeeds();
    for template in [PassTemplate::Bloom, PassTemplate::Sound] {
        let edit = PassEdit::Add(NewPass::Template(template));
        let edited = edit.apply(&folder.path("shadepad.toml"), None, &mut Default::default()).unwrap();
        shadepad_sketch::files::create_all(&folder.path(""), &edited.new_files).unwrap();
        folder.write("shadepad.toml", edited.text);
    }
    for block in blocks(&page).inspect(|block| save(&folder, block)).filter(|block| block.language == "sh") {
        for call in calls(block.text) {
            let outcome = run(&folder, call, &commands);
            assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
        }
    }
    let streams = folder.streams("scene.mp4");
    assert!(streams[0]["nb_read_frames"] == "480" && streams[1]["codec_type"] == "audio", "{streams:?}");
    let red = |time| folder.render(&format!(". --time {time} --size 32x18")).0.pixels().map(|it| it[0]).sum::<f32>();
    let [dim, bright] = [0, 4].map(red);
    assert!(bright > 1.2 * dim, "{dim}, {bright}");
}

#[test]
fn the_manuals_shaders_and_files_are_valid() {
    let (mut shaders, mut files) = (0, 0);
    for (path, page) in pages() {
        for Block { language, text, .. } in blocks(&page).filter(|block| block.file.is_none()) {
            let folder = Folder::with(&[]);
            let outcome = match language {
                "glsl" => {
                    shaders += 1;
                    folder.write("a.frag", completed(text));
                    folder.run("check a.frag")
                }
                "toml" if text.contains("[[pass]]") => {
                    files += 1;
                    check_manifest(&folder, text)
                }
                "toml" if text.contains("format = ") => {
                    files += 1;
                    folder.write("a.frag.values.toml", text);
                    folder.write("a.frag", shader("", "1"));
                    folder.write_audio("tune.ogg", 8000, 0.1, |_| [0.0; 2]);
                    folder.run("render a.frag --size 1x1 -o a.png")
                }
                _ => continue,
            };
            assert_eq!(outcome.status, Some(0), "{path}:\n{text}\n{}", outcome.stderr);
        }
    }
    assert!(shaders >= 2 && files >= 4, "only {shaders} and {files} were found");
}

/// Makes a whole shader of an excerpt, which shows declarations, the headers of loops, or a whole shader already.
fn completed(excerpt: &str) -> String {
    if excerpt.contains("void main") {
        return excerpt.into();
    }
    let (declarations, loops) = if excerpt.starts_with("for") { ("", excerpt) } else { (excerpt, "") };
    let loops = loops.replace('\n', "\n{ d *= 0.5; }\n");
    format!(
        "uniform int steps;\n{declarations}\nvoid mainImage(out vec4 c, vec2 p) {{ float d = p.x;\n{loops} c = vec4(d); }}"
    )
}

/// Checks a manifest, with a stub for each file that it names.
fn check_manifest(folder: &Folder, text: &str) -> Outcome {
    for name in text.split('"').skip(1).step_by(2) {
        match name.rsplit('.').next() {
            Some("frag") => folder.write(name, shader("", "1")),
            Some("vert") => folder.write(name, "void main() { gl_Position = vec4(0); }"),
            Some("comp") => folder.write(name, "layout(local_size_x = 1) in; void main() {}"),
            Some("png") => folder.write_image(name, 1, &[RED]),
            _ => {}
        }
    }
    folder.write("shadepad.toml", if text.contains("format = ") { text.into() } else { format!("format = 1\n{text}") });
    folder.run("check .")
}

#[test]
fn the_manual_has_every_command_and_option() {
    let (folder, manual) = (Folder::with(&[]), String::from_iter(pages().into_iter().map(|(_, page)| page)));
    for command in commands(&folder).into_iter().chain([String::new()]) {
        assert!(manual.contains(&format!("`shadepad {command}")), "{command}");
        let help = help(&folder, &command);
        let options = help.split(|c: char| !c.is_alphabetic() && c != '-').filter(|word| word.starts_with("--"));
        for option in options {
            assert!(manual.contains(option), "{command} {option}");
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |line: &str| {
        let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
        Some(title.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-"))
    };
    for (path, text) in pages() {
        let prose = String::from_iter(text.split('`').step_by(2));
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { in_repository(&path) } else { in_repository(&path).with_file_name("").join(file) };
            let has_heading =
                || fs::read_to_string(&target).unwrap().lines().filter_map(anchor).any(|it| it == heading);
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{path}: {link}");
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    let readme = page("README.md");
    for (path, _) in pages().into_iter().filter(|(path, _)| path != "README.md") {
        assert!(readme.contains(&format!("]({path}) |")), "{path}");
    }
}
